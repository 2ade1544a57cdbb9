/* A call that is made for its time alone: it emits the events of a full one, without the data.
 *
 * Each byte of GM and UB is *known* if it holds what it would hold in the full call. Inputs and
 * fresh memory are not. What the host code uploads and the scalar unit writes is, and so is what
 * small instructions make of known bytes, as a table of offsets. Nothing that is not known may
 * steer the call, so the call is given up, to be made in full, when such a byte is read.
 *
 * The exception is an API call that says, after core_enter, that it is *blind*: its events and the
 * values that it returns do not depend on what it reads. It may then leave its work undone. An API
 * that says nothing is safe: the bounds checks stop it before it reads what is not known, and what
 * its events write is not known afterwards. */
#pragma once

#include "simulator/device/core.h"

extern bool hollow_is_on;

/* Ends the process, through the machine's `on_data_needed`. */
_Noreturn void hollow_give_up(void);

static inline void hollow_go_blind(void)
{
    core->is_blind = true;
}

/* Whether the API call that is under way may leave its work undone. */
static inline bool hollow_may_skip(void)
{
    return hollow_is_on && core->is_blind;
}

void hollow_begin_block(void);
/* Takes the place of the fault checks. */
void hollow_observe(const struct event *event);

/* Whether every byte of the span is known, as it always is in a full call. */
bool hollow_knows(const struct span *span);
/* For what steers, even in a blind call. */
void hollow_require(const struct span *span);
void hollow_require_gm(const void *address, size_t bytes);
void hollow_require_ub(uint64_t address, uint64_t bytes);

/* For an instruction that makes its destination from the spans that it reads, and from nothing else
 * that data could have changed. Asked before its event; if it is not skipped, it does its work and
 * then tells what it wrote. */
bool hollow_lacks_data(const struct event *instruction);
void hollow_learn(const struct span *span);
/* For work that is left undone, and that no event of its own tells of. */
void hollow_forget(const struct span *span);

static inline bool hollow_skips(const struct event *instruction)
{
    return hollow_may_skip() && hollow_lacks_data(instruction);
}

/* For GM that is written without an event of a kernel. */
void hollow_mark_gm(const void *address, size_t bytes, bool is_known);
