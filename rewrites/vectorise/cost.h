/* Rough cycles, to choose between ways of vectorising a nest. The simulator has the last word. */
#pragma once

#include "rewrites/vectorise/nest.h"

enum { ELEMENT_CYCLES = 11 }; /* for the scalar unit to reach one in UB */

/* From the source, and no more than the cases show. */
double likely_turns(const struct kernel *kernel, const struct syntax *loop);
/* Of code as it stands, with its loops and the functions that it calls. It may be NULL. */
double scalar_cycles(const struct kernel *kernel, const struct syntax *code);
double nest_cycles(const struct nest *nest);
