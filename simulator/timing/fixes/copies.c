/* Fixes that change how copies meet the memory system. */
#include "simulator/timing/fixes/fixes.h"

static bool is_named_copy(struct player *player, const struct step *step)
{
    return step->kind == STEP_COPY && player_names(player, step);
}

static bool is_cached_load(struct player *player, const struct step *step)
{
    return is_named_copy(player, step) && !step->copy.written && !step->copy.bypasses_l2;
}

/* What is gained is the room that the results then have in L2. */
void play_bypass_l2(struct player *player, const struct step *step)
{
    struct step mended = *step;

    if (step->kind == STEP_LAUNCH_END || step->kind == STEP_HOST) {
        mended.end.footprint_bytes -= MIN(player->bypassed_bytes, step->end.footprint_bytes);
    } else if (is_cached_load(player, step) &&
               player_takes(player, step, player_share(player, step))) {
        player->bypassed_bytes += step->copy.missed;
        mended.copy.missed += step->copy.hit;
        mended.copy.hit = 0;
        mended.copy.bypasses_l2 = true;
    }
    player_play(player, &mended);
}

void play_l2_hits(struct player *player, const struct step *step)
{
    struct step mended = *step;

    if (is_cached_load(player, step) && step->copy.missed &&
        player_takes(player, step, player_share(player, step))) {
        mended.copy.hit += step->copy.missed;
        mended.copy.missed = 0;
    }
    player_play(player, &mended);
}

void play_aligned(struct player *player, const struct step *step)
{
    double kept = is_named_copy(player, step) ? 1 - (double)step->copy.unaligned / COPY_PARTS : 1;

    replay_weighted(player->replay, step, (struct weight){1, kept, kept});
}

void play_staggered(struct player *player, const struct step *step)
{
    struct step mended = *step;

    if (is_named_copy(player, step))
        mended.copy.contested = 0;
    player_play(player, &mended);
}
