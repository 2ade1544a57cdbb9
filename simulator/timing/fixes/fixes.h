/* One function for each kind of scenario that stands for a fix (base/scenario.h). */
#pragma once

#include "simulator/timing/fixes/player.h"

/* Plays one step, or what the fix makes of it. */
typedef void step_player(struct player *player, const struct step *step);

/* lines.c */
step_player play_free_lines, play_faster_lines, play_rarer_lines, play_spread_banks;
/* elements.c */
step_player play_vectorised, play_kept_in_ub;
/* turns.c */
step_player play_larger_tiles, play_merged_calls, play_cores;
/* copies.c */
step_player play_bypass_l2, play_l2_hits, play_aligned, play_staggered;
/* waits.c: also for SCENARIO_SECOND_BUFFER */
step_player play_exact_waits;
