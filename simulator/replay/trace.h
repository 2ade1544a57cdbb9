/* A call's steps in a file, to be replayed many times with other constants. The file is good only
 * for the build that wrote it, and for a chip with the same cores and cache sizes. */
#pragma once

#include "base/chip.h"

struct trace;

struct trace *trace_load(const char *path, GError **err);
void trace_free(struct trace *trace);
typedef struct trace Trace; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* The time that the simulator would give the call on `chip`. Any thread. */
double trace_time_us(const struct trace *trace, const struct chip *chip);
