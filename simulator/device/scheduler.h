/* Runs the blocks of a launch, one at a time and always in the same order. A block runs until it
 * ends or waits; `core` is that of the running one. */
#pragma once

#include "simulator/device/core.h"
#include "simulator/include/optim/launch.h"

struct launch {
    const char *name;
    struct optim_site entry;
    uint32_t block_dim;
    int blocks; /* on vector cores */
    struct optim_launch_extras extras;
    void (*body)(void *);
    void *arguments;
};

/* Returns once every block has ended, or scheduler_stop was called. */
void scheduler_run(struct launch *launch);
/* NULL outside a launch. */
struct launch *scheduler_launch(void);
/* Leaves every block for good. */
_Noreturn void scheduler_stop(void);
/* Forgets the launch: after scheduler_run, or after a signal has cut that short. */
void scheduler_leave(void);

enum { AWAITS_NOBODY = -1, AWAITS_ANYBODY = -2 };

/* Lets other blocks run for as long as `awaited` names a block, or anybody. If none can run, that
 * is a deadlock, whose message ends with `advice`. */
void scheduler_wait(int (*awaited)(const void *data), const void *data, const char *advice);
/* Gives the other blocks a turn. */
void scheduler_yield(void);
/* Reports that the running block waits in vain, and stops the launch. */
_Noreturn void scheduler_deadlock(int awaited, const char *advice);

/* Whether a block that overflows its stack, other than the thread's own, would touch `address`. */
bool scheduler_guards(const void *address);
