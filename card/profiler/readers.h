/* A reader for each family of tables. Each takes the profile's files that are to be read, and adds
 * to its warnings. */
#pragma once

#include "card/profiler/tally.h"

typedef bool family_reader(struct card_profile *profile, struct tally *tally, GError **err);
family_reader read_launch_tables; /* views.c */
family_reader read_total_tables;  /* totals.c */
family_reader read_replay_tables; /* replay.c */

/* totals.c: the launches that an op_statistic counts; 0 if it cannot be read. */
int64_t totals_launches(const char *path);

/* info.c: adds what the capture's profiler_info says, if it has one. */
void read_capture_info(struct card_profile *profile, const char *capture);
bool is_capture_info(const char *path);
