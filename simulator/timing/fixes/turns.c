/* Fixes that cut the same work into other pieces. What a call costs however little it does is paid
 * in full the first time, and a site's later calls pay their share. */
#include "simulator/timing/fixes/fixes.h"
#include "simulator/timing/sites.h"

/* A library routine makes up to so many instructions; more in a row from one site are a loop. */
enum { ROUTINE_INSTRUCTIONS = 32 };

/* Notes the step. Yields whether it is the first call of its site in the block. */
static bool count_call(struct player *player, const struct step *step)
{
    struct block_past *block = player_block(player);
    struct site_past *site = player_site(player, step);

    if (step_is_instruction(step)) {
        block->run = step->site == block->last_site ? block->run + 1 : 1;
        block->last_site = step->site;
    }
    if (step->kind == STEP_COPY) {
        block->copies++;
        block->turns = MAX(block->turns, site->calls + 1);
    }
    return site->calls++ == 0;
}

static bool is_call(const struct player *player, const struct step *step)
{
    return player->is_in_block && !step_is_element_work(step) &&
           (step_is_instruction(step) || step_is_wait(step) || step->kind == STEP_SCALAR);
}

/* Joined calls no longer round each piece up: a copy to sectors, a vector call to a repeat. */
static struct weight joined_weight(const struct step *step, double share, bool is_contiguous)
{
    double used = 1;

    if (step->kind == STEP_SCALAR)
        used = 0;
    else if (step->kind == STEP_VECTOR)
        used = MIN((double)sites_at(step->site)->max_bytes / REPEAT_BYTES, 1);
    else if (step->kind == STEP_COPY && is_contiguous)
        used = 1 - (double)step->copy.unasked / COPY_PARTS;

    double work = used + (1 - used) * share;

    return (struct weight){share, work, work};
}

void play_merged_calls(struct player *player, const struct step *step)
{
    if (is_call(player, step) && player_names(player, step) && !count_call(player, step))
        replay_weighted(player->replay, step,
                        joined_weight(step, 1 / player->scenario->factor, false));
    else
        player_play(player, step);
}

/* A site that runs again with no copy between is in a loop within the tile, which makes as many
 * turns as before. Queues and their flags belong to the tile. */
static bool is_once_a_tile(struct player *player, const struct step *step)
{
    const struct block_past *block = player_block(player);
    struct site_past *site = player_site(player, step);
    bool is_new = site->copies != block->copies + 1;

    site->copies = block->copies + 1;
    if (step->kind == STEP_VECTOR && block->run > 1)
        return block->run <= ROUTINE_INSTRUCTIONS && site->began_tile;
    site->began_tile = is_new;
    return is_new || step->site == NO_SITE;
}

/* Pipes overlap on all tiles but the first and the last, which are now longer. */
static void fill_and_drain(struct player *player)
{
    struct pipes *pipes = replay_pipes(player->replay);
    double turns = (double)player_block(player)->turns;
    double end = pipes_end(pipes), overlapped = -end;

    for (enum pipe pipe = PIPE_VECTOR; pipe < PIPE_COUNT; pipe++)
        overlapped += pipes->lanes[pipe].working;
    if (turns > 1 && overlapped > 0)
        pipes_idle(pipes,
                   end + overlapped * (MIN(player->scenario->factor, turns) - 1) / (turns - 1),
                   PIPE_SCALAR);
}

void play_larger_tiles(struct player *player, const struct step *step)
{
    struct weight weight = FULL_WEIGHT;

    if (step->kind == STEP_BLOCK_END)
        fill_and_drain(player);
    if (is_call(player, step)) {
        bool is_first = count_call(player, step);

        if (is_once_a_tile(player, step) && !is_first && player_names(player, step))
            weight = joined_weight(step, 1 / player->scenario->factor,
                                   step->kind == STEP_COPY && step->copy.bursts == 1);
    }
    replay_weighted(player->replay, step, weight);
}

/* However small its share, a core goes through the kernel once. A second replay times just that. */
void play_cores(struct player *player, const struct step *step)
{
    if (!player->first_calls) {
        player->first_calls = replay_new(player->chip, PIPE_COUNT);
        replay_share(player->replay, (int)player->scenario->factor, player->first_calls);
    }
    if (!is_call(player, step))
        replay_step(player->first_calls, step, step_is_element_work(step));
    else if (count_call(player, step) ||
             (step->kind == STEP_WAIT_FLAG && step->flag.waiter != PIPE_SCALAR))
        replay_weighted(player->first_calls, step,
                        (struct weight){1, step->kind == STEP_SCALAR && step->site != NO_SITE, 0});
    else
        replay_step(player->first_calls, step, true);
    player_play(player, step);
}
