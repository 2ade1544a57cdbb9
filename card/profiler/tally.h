/* Gathers launches, from whichever table, and sums them up as a profile's figures. */
#pragma once

#include "card/profiler/card_profile.h"
#include "card/profiler/ranking.h"

/* A launch in a few dozen bytes. Unions, medians and a slow start need all the launches, in the
 * order of time, and files need not have them so. */
struct kept_launch {
    struct interval ran;
    guint kernel;
    int step;
    int block_dim;
    guint shapes; /* their hash */
    float ratios[COUNTER_COUNT];
};

struct tally {
    char *focus;
    struct ranking *kernels, *cores;
    struct totals all;
    bool lacks_time;
    GString *longest_name;
    int device, stream; /* the first that was seen, or -1 */
    bool has_several_devices, has_several_streams;
    GArray *launches;    /* struct kept_launch */
    GHashTable *replays; /* of an index into `launches`: its struct replay_facts */
};

/* `focus` is that of struct card_profile. Case and punctuation do not count in it. */
struct tally *tally_new(const char *focus);
void tally_free(struct tally *tally);
typedef struct tally Tally; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

/* One launch. `replay` may be NULL. */
void tally_launch(struct tally *tally, const struct launch_row *launch,
                  const struct replay_facts *replay);
/* Launches of which only totals are known. A negative total is unknown. */
void tally_totals(struct tally *tally, const struct launch_row *example, struct totals totals);

/* summary.c: sets the profile's figures, from `launches` on. Nothing may be added afterwards. */
void tally_sum_up(struct tally *tally, struct card_profile *profile);
