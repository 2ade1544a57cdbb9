/* Running the user's code so that a crash, a hang or exit() becomes a fault. */
#pragma once

#include <stdbool.h>

/* Sets the process's limits and signal handlers. The time-out is for one launch, and for the host
 * code before, between and after; 0 for none. */
void guard_install(double seconds);

/* Runs `body`. If that is cut short, reports the fault and returns false: the process is then fit
 * only to save its outcome and leave by _exit. */
bool guard_run(void (*body)(void *), void *data);

/* From now on host code that calls exit() only ends the body, after `on_status` has been told. */
void guard_expect_exit(void (*on_status)(int status));

/* Gives the running body its full time again. */
void guard_restart_clock(void);
/* Whether it was the time limit that cut the last body short. */
bool guard_timed_out(void);
