/* Writes a call's steps for replay/trace.h. */
#pragma once

#include "simulator/replay/step.h"

/* Into a new file in `folder`. */
void trace_writer_begin(const char *folder);
void trace_writer_add(const struct step *steps, size_t count);
/* The file; NULL if it could not be written whole. */
const char *trace_writer_end(void);
