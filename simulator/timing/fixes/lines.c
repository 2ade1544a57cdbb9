/* Fixes that make the calls of some lines cheaper or fewer. */
#include "simulator/timing/fixes/fixes.h"

#include <math.h>

void play_free_lines(struct player *player, const struct step *step)
{
    replay_step(player->replay, step, player_names(player, step));
}

void play_faster_lines(struct player *player, const struct step *step)
{
    double share = player_share(player, step);

    replay_weighted(player->replay, step,
                    isnan(share) ? FULL_WEIGHT : (struct weight){share, share, 1});
}

void play_rarer_lines(struct player *player, const struct step *step)
{
    double share = player_share(player, step);

    if (isnan(share))
        player_play(player, step);
    else if (step_is_wait(step))
        replay_step(player->replay, step, !player_takes(player, step, share));
    else
        replay_weighted(player->replay, step, (struct weight){share, share, share});
}

void play_spread_banks(struct player *player, const struct step *step)
{
    struct step spread = *step;

    if (step->kind == STEP_VECTOR && player_names(player, step))
        spread.vector.port_cycles -= step->vector.bank_cycles;
    player_play(player, &spread);
}
