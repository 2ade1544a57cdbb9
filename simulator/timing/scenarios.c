#include "simulator/timing/scenarios.h"

#include "simulator/timing/arithmetic.h"
#include "simulator/timing/fixes/fixes.h"

/* Those that only change the chip have none. */
static step_player *const step_players[] = {
    [SCENARIO_FREE_LINES] = play_free_lines,
    [SCENARIO_FASTER_LINES] = play_faster_lines,
    [SCENARIO_RARER_LINES] = play_rarer_lines,
    [SCENARIO_VECTORISED] = play_vectorised,
    [SCENARIO_LARGER_TILES] = play_larger_tiles,
    [SCENARIO_MERGED_CALLS] = play_merged_calls,
    [SCENARIO_CORES] = play_cores,
    [SCENARIO_BYPASS_L2] = play_bypass_l2,
    [SCENARIO_L2_HITS] = play_l2_hits,
    [SCENARIO_ALIGNED] = play_aligned,
    [SCENARIO_STAGGERED] = play_staggered,
    [SCENARIO_SPREAD_BANKS] = play_spread_banks,
    [SCENARIO_KEPT_IN_UB] = play_kept_in_ub,
    [SCENARIO_EXACT_WAITS] = play_exact_waits,
    [SCENARIO_SECOND_BUFFER] = play_exact_waits,
};

static GArray *players;

static bool is_scaled(const struct scenario *scenario, const struct chip *chip,
                      enum model_constant constant)
{
    if (g_strcmp0(scenario->constant, chip->model[constant].key) == 0)
        return true;
    if (scenario->kind == SCENARIO_ARITHMETIC)
        return arithmetic_costs(constant);
    return scenario->kind == SCENARIO_SCALED && !scenario->constant &&
           !chip->model[constant].calibrated;
}

static struct replay *replay_for(const struct scenario *scenario, struct chip chip)
{
    for (enum model_constant constant = 0; constant < MODEL_COUNT; constant++)
        if (is_scaled(scenario, &chip, constant))
            chip.model[constant].value *= scenario->factor;
    return replay_new(&chip, scenario->kind == SCENARIO_FREE_PIPE ? scenario->pipe : PIPE_COUNT);
}

static void release(void)
{
    EACH (struct player, player, players)
        player_clear(player);
    g_clear_pointer(&players, g_array_unref);
}

bool scenarios_need_shares(const GArray *scenarios)
{
    EACH (const struct scenario, scenario, scenarios)
        if (step_players[scenario->kind] == play_exact_waits)
            return true;
    return false;
}

void scenarios_begin(const struct chip *chip, const GArray *scenarios)
{
    release();
    EACH (const struct scenario, scenario, scenarios)
        APPEND(&players,
               (&(struct player){
                   .scenario = scenario, .chip = chip, .replay = replay_for(scenario, *chip)}));
}

void scenarios_play(const struct step *steps, size_t count)
{
    EACH (struct player, player, players) {
        step_player *play = step_players[player->scenario->kind];

        if (!play)
            replay_steps(player->replay, steps, count);
        for (size_t i = 0; play && i < count; i++) {
            player_follow(player, &steps[i]);
            play(player, &steps[i]);
        }
    }
}

GArray *scenarios_end(void)
{
    GArray *times = NULL;

    EACH (const struct player, player, players)
        APPEND(&times,
               (&(struct scenario_time){player->scenario->name, replay_time_us(player->replay)}));
    release();
    return times;
}
