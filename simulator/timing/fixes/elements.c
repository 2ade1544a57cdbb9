/* Fixes that take elements away from the scalar unit. */
#include "simulator/timing/fixes/fixes.h"
#include "simulator/timing/sites.h"

#define MODEL(name) (player->chip->model[MODEL_##name].value)

/* The scalar unit's lines fill half of the smallest request to memory; a copy fills all of it. */
#define BULK_TRAFFIC 0.5

/* Of a repeat, the part that one call of the step's site fills. */
static double filled(const struct step *step)
{
    return CLAMP((double)sites_at(step->site)->max_bytes / REPEAT_BYTES, 1.0 / REPEAT_BYTES, 1);
}

/* What one of the step's `times` costs when it is done in bulk. */
static double bulk_cycles(const struct player *player, const struct step *step)
{
    switch (step->scalar.cycles) {
    case MODEL_SCALAR_MISS_CYCLES:
        return CHIP_CACHE_LINE_BYTES / MODEL(LOAD_MISS_BYTES_PER_CYCLE);
    case MODEL_SCALAR_DIVISION_CYCLES:
        return filled(step) * MODEL(DIVIDE_CYCLES);
    default:
        return filled(step) * MODEL(SIMPLE_CYCLES);
    }
}

/* The bulk work stays in the scalar unit's place, so none of it overlaps: the gain errs low. The
 * first access to GM pays for the latency of a copy. */
static void play_in_bulk(struct player *player, const struct step *step)
{
    struct weight weight = {1, 1, BULK_TRAFFIC};

    if (step->kind == STEP_SCALAR) {
        weight.work = bulk_cycles(player, step) / player->chip->model[step->scalar.cycles].value;
        if (sites_at(step->site)->kind == SITE_SCALAR_GM && !player_site(player, step)->calls++)
            pipes_work(replay_pipes(player->replay), MODEL(COPY_LATENCY_CYCLES));
    }
    replay_weighted(player->replay, step, weight);
}

/* Calls and waits on the same lines are made once for a repeat of floats, not for each element. */
void play_vectorised(struct player *player, const struct step *step)
{
    double rarity = (double)sizeof(float) / REPEAT_BYTES;

    if (!player->is_in_block || step->site == NO_SITE || !player_names(player, step))
        player_play(player, step);
    else if (step_is_element_work(step))
        play_in_bulk(player, step);
    else if (step_is_wait(step))
        replay_step(player->replay, step, !player_takes(player, step, rarity));
    else if (step->kind == STEP_SCALAR)
        replay_weighted(player->replay, step, (struct weight){1, rarity, 1});
    else
        replay_weighted(player->replay, step, (struct weight){filled(step), filled(step), 1});
}

static bool stops_scalar_unit(const struct step *step)
{
    return step->kind == STEP_READ_BACK ||
           (step->kind == STEP_WAIT_FLAG && step->flag.waiter == PIPE_SCALAR);
}

/* A call that depends on the one before it, and that the next depends on. It is not counted among
 * the pipe's instructions, since later steps name those by how far back they are. */
static void add_short_calls(struct player *player, double calls)
{
    struct pipes *pipes = replay_pipes(player->replay);

    pipes_work(pipes, calls * MODEL(CALL_CYCLES));
    pipes_hold(pipes, PIPE_VECTOR,
               pipes_done(pipes, PIPE_VECTOR) + calls * MODEL(VECTOR_LEAST_CYCLES) +
                   MODEL(VECTOR_LATENCY_CYCLES),
               PIPE_VECTOR);
}

void play_kept_in_ub(struct player *player, const struct step *step)
{
    bool is_named = player_names(player, step);

    if (is_named && step->kind == STEP_SCALAR && step->scalar.cycles == MODEL_SCALAR_UB_CYCLES)
        add_short_calls(player, step->scalar.times);
    else
        replay_step(player->replay, step, is_named && stops_scalar_unit(step));
}
