/* The four pipes of one core during one block, in cycles since the block began.
 *
 * The scalar unit issues everything in program order, and stops only for a result that it needs.
 * An instruction starts once it is issued, its pipe is free and its flags are set.
 *
 * The vendor's compiler makes a vector call wait for earlier ones whose memory it shares, and the
 * scalar unit wait for any pipe whose memory it shares. Either wait drains that pipe. Both are
 * charged even with the compiler's option off, since a correct kernel then has its own flags in the
 * same places. */
#pragma once

#include "simulator/observe/flag_order.h"
#include "simulator/replay/step.h"

#include <string.h>

struct lane {
    double free;       /* when it has room for another instruction; the scalar unit's next issue */
    double held;       /* no instruction starts before then */
    enum pipe held_by; /* the pipe that it waits for until then */
    double done;       /* when all of its results are there */
    double working;    /* cycles with an instruction under way */
    uint64_t count;    /* of its instructions */
};

struct pipes {
    struct lane lanes[PIPE_COUNT];
    double done_times[PIPE_COUNT][STEP_BACK_LIMIT]; /* of each one's latest instructions */
    double flag_times[FLAG_SLOTS];
};

/* What one step did to its pipe. */
struct effect {
    enum pipe pipe;
    double start; /* it was at work from then, and no earlier step was */
    double end;
    double stall; /* it was next on its pipe, which stood idle for so long */
    enum pipe stalled_on;
};

static inline void pipes_begin(struct pipes *pipes)
{
    memset(pipes->lanes, 0, sizeof pipes->lanes);
}

static inline double drained(const struct lane *lane)
{
    return MAX(lane->held, lane->done);
}

/* The pipe whose work ends last. */
static inline enum pipe pipes_last(const struct pipes *pipes)
{
    enum pipe last = PIPE_VECTOR;

    for (enum pipe pipe = PIPE_LOAD; pipe < PIPE_COUNT; pipe++)
        if (pipes->lanes[pipe].done > pipes->lanes[last].done)
            last = pipe;
    return last;
}

/* When everything is done. */
static inline double pipes_end(const struct pipes *pipes)
{
    return MAX(pipes->lanes[pipes_last(pipes)].done, pipes->lanes[PIPE_SCALAR].free);
}

/* When `pipe` will have done all that it was given. */
static inline double pipes_done(const struct pipes *pipes, enum pipe pipe)
{
    return MAX(drained(&pipes->lanes[pipe]), pipes->lanes[PIPE_SCALAR].free);
}

/* The scalar unit works for so long. */
static inline struct effect pipes_work(struct pipes *pipes, double cycles)
{
    struct lane *scalar = &pipes->lanes[PIPE_SCALAR];
    double start = scalar->free;

    scalar->free += cycles;
    scalar->working += cycles;
    return (struct effect){.pipe = PIPE_SCALAR, .start = start, .end = scalar->free};
}

/* It issues nothing before `time`, when `cause` lets it go on. */
static inline struct effect pipes_idle(struct pipes *pipes, double time, enum pipe cause)
{
    struct lane *scalar = &pipes->lanes[PIPE_SCALAR];
    double stall = MAX(time - scalar->free, 0);

    scalar->free += stall;
    return (struct effect){PIPE_SCALAR, scalar->free, scalar->free, stall, cause};
}

/* The same, and it then needs `cycles` to take up the result. That counts as its work. */
static inline struct effect pipes_read_back(struct pipes *pipes, double time, enum pipe cause,
                                            double cycles)
{
    struct effect effect = pipes_idle(pipes, time, cause);

    effect.end = pipes_work(pipes, MAX(time + cycles - effect.start, 0)).end;
    return effect;
}

static inline double done_time(const struct pipes *pipes, enum pipe pipe, int back)
{
    return pipes->done_times[pipe][(pipes->lanes[pipe].count - back) % STEP_BACK_LIMIT];
}

/* The same for the instruction `back` on `pipe`. */
static inline struct effect pipes_need(struct pipes *pipes, enum pipe pipe, int back, double cycles)
{
    if (done_time(pipes, pipe, back) + cycles <= pipes->lanes[PIPE_SCALAR].free)
        return (struct effect){0};
    return pipes_read_back(pipes, drained(&pipes->lanes[pipe]), pipe, cycles);
}

/* Nothing more starts on `pipe` before `time`. */
static inline void pipes_hold(struct pipes *pipes, enum pipe pipe, double time, enum pipe cause)
{
    struct lane *lane = &pipes->lanes[pipe];

    if (time > lane->held) {
        lane->held = time;
        lane->held_by = cause;
    }
}

/* An instruction that was just issued holds its pipe for `busy` cycles, and its result is there
 * `latency` cycles later. */
static inline struct effect pipes_run(struct pipes *pipes, const struct step *step, double busy,
                                      double latency)
{
    enum pipe pipe = step->pipe;
    struct lane *lane = &pipes->lanes[pipe];
    double next = MAX(pipes->lanes[PIPE_SCALAR].free, lane->free);

    if (step->back && done_time(pipes, pipe, step->back) > MAX(next, lane->held))
        pipes_hold(pipes, pipe, lane->done, pipe);

    double start = MAX(next, lane->held);
    struct effect effect = {pipe, MAX(start, lane->done), MAX(lane->done, start + busy + latency),
                            MAX(start - MAX(next, lane->done), 0), lane->held_by};

    lane->free = start + busy;
    lane->done = effect.end;
    lane->working += effect.end - effect.start;
    pipes->done_times[pipe][lane->count++ % STEP_BACK_LIMIT] = effect.end;
    return effect;
}
