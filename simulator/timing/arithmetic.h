/* The time of the arithmetic that a kernel's own code does between events. What leads up to an
 * access to one element goes into that access's tally (tally.h); this charges the rest. */
#pragma once

#include "simulator/arithmetic.h"
#include "simulator/device/event.h"

/* Empties the counters, ahead of an event that is no such access. No tally may be in use. */
void arithmetic_settle(enum event_kind next);
/* Adds the steps for a share of `counts`. */
void arithmetic_add_steps(int site, const uint64_t counts[ARITHMETIC_COUNT], double share);
/* Whether that constant is the cost of a kind of arithmetic. */
bool arithmetic_costs(enum model_constant constant);
