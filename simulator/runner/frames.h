/* Finding the user's code on the stack. */
#pragma once

#include "simulator/include/optim/site.h"

#include <stdbool.h>
#include <stdint.h>

enum { FRAME_LIMIT = 64 };

/* Code addresses, innermost first, each within the instruction that was running or calling. */
struct frames {
    uintptr_t addresses[FRAME_LIMIT];
    int count;
    uintptr_t interrupted; /* the instruction that a signal stopped, or 0 */
};

/* The paths by which the user's libraries are about to be loaded. */
void frames_set_libraries(const char *kernel_library, const char *host_library);

/* Safe in a signal handler. On a broken stack it may fault; `frames` then holds what it found. */
void frames_capture(struct frames *frames);

/* The frames in the user's libraries, as a stack location (protocol.h); no file if none. */
struct optim_site frames_locate(const struct frames *frames);

/* Whether the signal stopped neither the runner's code nor the user's, but that of the C library or
 * another, whose state may be half changed. */
bool frames_interrupted_library(const struct frames *frames);
