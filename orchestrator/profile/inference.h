/* What optim reads from a call's evidence. None of it is counted or timed. */
#pragma once

#include "base/evidence.h"

/* What can bound a call: the pipes first, in the order of enum pipe. */
enum { LIMIT_MEMORY = PIPE_COUNT, LIMIT_LAUNCH, LIMIT_HOST, LIMIT_COUNT };
extern const char *const limit_names[LIMIT_COUNT];
const char *limit_key(int limit); /* as JSON has it */

/* The one that takes longest. */
int limit_of(const struct evidence *evidence);

/* The same, but of the pipes the one whose being free gains most: a busy one may hold up nothing.
 */
int limit_by_gain(const struct evidence *evidence, const double speedup_if_free[PIPE_COUNT]);

/* The limit that most cases have. All zero has none yet. */
struct bottleneck {
    int limit;
    int cases;                    /* that have it */
    double share;                 /* of their time, in the mean */
    int fewest_cores, most_cores; /* that are busy, in any case */
    int cases_by_limit[LIMIT_COUNT];
    double shares_by_limit[LIMIT_COUNT];
};
void bottleneck_add(struct bottleneck *bottleneck, const struct evidence *evidence, int limit);

/* Whether so many busy cores leave half of the chip's idle. */
bool cores_are_few(int cores_busy, int chip_cores);
/* The mean busy core's time, less its waits for other cores, over the slowest one's; NaN if no core
 * ran. */
double core_balance(const struct evidence *evidence);
bool cores_are_uneven(const struct evidence *evidence);
/* The time over the bandwidth floor; NaN if it has none. */
double above_floor(const struct evidence *evidence);
/* The mean size of the copies of those kinds; NaN if there is none. */
enum { COPIES_IN = 1 << SITE_COPY_IN, COPIES_OUT = 1 << SITE_COPY_OUT };
double bytes_per_copy(const struct evidence *evidence, unsigned kinds);

struct inference {
    const char *id;
    struct text text;
};
/* Why the call may be as slow as it is (struct inference), on a chip with so many cores. */
GArray *inferences_draw(const struct evidence *evidence, int chip_cores);

/* Within this of the floor and the launch together, a kernel has little left to gain. */
#define NEAR_LIMIT 1.35
