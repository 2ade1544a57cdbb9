/* pipe_hazard: two pipes of one core use the same memory, and nothing makes one wait. */
#pragma once

#include "simulator/faults/conflict.h"

/* A block begins or resumes. */
void hazards_run_block(const struct event *event, bool auto_sync_off);
void hazards_instruction(const struct event *event);
/* A flag or a barrier, within the core or with others. */
void hazards_sync(const struct event *event);
/* Whether every store so far is done once `pipe` has drained. */
bool hazards_stores_are_done(enum pipe pipe);

/* Visits the bytes within [start, end) of GM that copies may still be writing, as the scalar unit
 * sees it. There are none where the compiler makes it wait. */
typedef void store_visitor(const struct actor *copy, uint64_t start, uint64_t end);
void hazards_each_running_store(uint64_t start, uint64_t end, store_visitor *visit);

/* Bytes of UB that the scalar unit may use without another look, until the next instruction. */
struct safe_window {
    uint64_t epoch;
    uint64_t start;
    uint64_t end;
};

enum { SAFE_WINDOWS = 1024, WINDOW_SPACING = 256 };
extern struct safe_window safe_windows[2][SAFE_WINDOWS]; /* for reading and writing, by address */
extern uint64_t safe_epoch;

void hazards_check_scalar(const struct event *event, struct safe_window *window);

SCALAR_PATH void hazards_scalar_ub(const struct event *event, const struct span *span)
{
    struct safe_window *window =
        &safe_windows[span->is_write][span->address / WINDOW_SPACING % SAFE_WINDOWS];

    if (G_UNLIKELY(window->epoch != safe_epoch || span->address < window->start ||
                   span->address + span->bytes > window->end))
        hazards_check_scalar(event, window);
}
