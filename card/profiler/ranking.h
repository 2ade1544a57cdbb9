/* Exact totals by name, in memory that does not grow with the names' length: every collective
 * operation has a name of its own, so a profile can hold a million. A name is known by its hash,
 * and spelled out only while it is among the leaders. */
#pragma once

#include "card/profiler/launches.h"

struct totals {
    int64_t launches;
    int64_t total_ps;
    int64_t longest_ps; /* negative if unknown */
};

struct leader {
    guint id;
    char *name, *type, *core, *shapes; /* of one of its launches */
    int64_t core_ps;                   /* the largest addition since, which `core` is of */
    struct totals totals;              /* set by ranking_finish */
};

struct ranking;

struct ranking *ranking_new(guint8 leaders);
void ranking_free(struct ranking *ranking);

/* Yields the name's id. Ids count up from 0. */
guint ranking_add(struct ranking *ranking, const char *name, const struct launch_row *example,
                  struct totals more);
guint ranking_size(const struct ranking *ranking);
/* struct leader, by total; borrowed. Nothing may be added afterwards. */
const GArray *ranking_finish(struct ranking *ranking);
int ranking_place(const struct ranking *ranking, guint id); /* in that list, or -1 */

/* 64 bits: among a million names, two share a hash once in thirty million profiles. */
uint64_t name_hash(const char *name);
uint64_t hash_mix(uint64_t hash, uint64_t word);
