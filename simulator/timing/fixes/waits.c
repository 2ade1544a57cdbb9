/* Fixes that let pipes overlap: the source's own waits give way to those that its addresses need.
 * An order that only memory in GM needs is not seen. */
#include "simulator/timing/fixes/fixes.h"
#include "simulator/timing/sites.h"

#include <string.h>

/* With twice the buffers, a place is written again one turn later than it is now. */
static void wait_for_shared(struct player *player, const struct step *step)
{
    struct pipes *pipes = replay_pipes(player->replay);
    double time = done_time(pipes, step->pipe, step->back);

    if (step->shares.overwrites && player->scenario->kind == SCENARIO_SECOND_BUFFER) {
        double *freed = &player_site(player, step)->freed[step->pipe];
        double earlier = *freed;

        *freed = time;
        time = earlier;
    }
    pipes_hold(pipes, step->shares.waiter, time, step->pipe);
}

/* The steps after a full barrier do not say what it had ordered among vector calls or for the
 * scalar unit, so those two still wait for it. */
static void narrow_barrier(struct player *player, const struct step *step)
{
    struct step narrow = *step;

    player_block(player)->owed = pipes_end(replay_pipes(player->replay));
    narrow.pipe = PIPE_VECTOR;
    player_play(player, &narrow);
}

static void pay_for_barrier(struct player *player)
{
    struct pipes *pipes = replay_pipes(player->replay);
    double owed = player_block(player)->owed;

    if (owed > pipes->lanes[PIPE_SCALAR].free)
        pipes_read_back(pipes, owed, pipes_last(pipes),
                        player->chip->model[MODEL_READ_BACK_CYCLES].value);
}

/* A queue's flags have no line. They go if any line that frees a buffer is named. */
static bool is_dropped(struct player *player, const struct step *step)
{
    if (step->kind == STEP_SCALAR && step->site != NO_SITE && player_names(player, step) &&
        strcmp(sites_at(step->site)->api, "FreeTensor") == 0)
        player->drops_queue_flags = true;
    return step->kind == STEP_WAIT_FLAG &&
           (player_names(player, step) || (step->site == NO_SITE && player->drops_queue_flags));
}

void play_exact_waits(struct player *player, const struct step *step)
{
    if (step->kind == STEP_SCALAR && step->scalar.cycles == MODEL_SCALAR_UB_CYCLES)
        pay_for_barrier(player);
    if (step->kind == STEP_SHARES)
        wait_for_shared(player, step);
    else if (step->kind == STEP_BARRIER && step->pipe == PIPE_COUNT && player_names(player, step))
        narrow_barrier(player, step);
    else
        replay_step(player->replay, step, is_dropped(player, step));
}
