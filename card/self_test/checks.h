/* The self-test's checks. Each sets `found`; or fails, and the error is what was seen. */
#pragma once

#include "card/caller.h"
#include "card/self_test/self_test.h"

/* What the checks leave for one another. */
struct self_test {
    struct card *card;
    const char *folder;          /* near */
    struct installation *probes; /* optim_card/probes.py; its folder also serves for scripts */
    struct caller *cloning;      /* two processes that have them */
    struct caller *probing;
    GArray *series; /* of the probes that return */
};

typedef bool self_check(struct self_test *test, struct assumption *found, GError **err);

self_check check_round_trip, check_sharing, check_poison, check_timeout; /* calls.c */
self_check check_profiler, check_columns, check_attribution, check_eviction_untimed,
    check_eviction_works, check_host_time, check_graph; /* timing.c */
self_check check_versions, check_soc, check_pip, check_build_tools, check_build_cann,
    check_scratch; /* machine.c */

/* The cases of optim_card/probes.py. */
enum probe {
    PROBE_SMALL,
    PROBE_THREE_KERNELS,
    PROBE_LARGE,
    PROBE_STALLED,
    PROBE_UNWRITTEN,
    PROBE_CLONE
};

/* Yields true, for `return conclude(...)`. */
bool conclude(struct assumption *found, bool holds, struct text seen);
/* Ends its processes, and removes its far folders. */
void self_test_release(struct self_test *test);
