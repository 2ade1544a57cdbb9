/* One block on one core, in cycles since the block began.
 *
 * The scalar unit issues everything in program order, and stops only for a result that it needs.
 * An instruction starts once it is issued, its pipe is free and its flags are set. Each function
 * that replays an event yields the cycles for which it kept its pipe at work. */
#pragma once

#include "base/chip.h"
#include "simulator/device/event.h"

struct pipe_time {
    double free;    /* when its next instruction may start */
    double done;    /* when all of its results are there */
    double working; /* cycles with an instruction under way */
    uint64_t access_count;
};

extern struct pipe_time *scalar_lane; /* of the running block */

struct block_time {
    double cycles;
    double pipe_cycles[PIPE_COUNT];
};

/* The rest is about the block on this seat, until another is named. */
void replay_begin(const struct chip *on, int number);
void replay_resume(int number);
struct block_time replay_end(void);

/* It holds its pipe for `busy` cycles, and its result is there `latency` cycles later. */
double replay_instruction(const struct event *event, double busy, double latency);
/* Work of the scalar unit that needs nothing from another pipe. */
static inline double replay_scalar(double cycles)
{
    scalar_lane->free += cycles;
    scalar_lane->working += cycles;
    return cycles;
}

double replay_scalar_ub(const struct span *span);
/* A flag or a barrier. */
double replay_sync(const struct event *event);

/* When `pipe` will have done all that it was given. */
double replay_done(enum pipe pipe);
/* The scalar unit issues nothing before then. */
void replay_idle_until(double time);
