#include "simulator/timing/scenarios.h"

#include "simulator/replay/replay.h"
#include "simulator/timing/arithmetic.h"
#include "simulator/timing/sites.h"

#include <string.h>

struct player {
    const struct scenario *scenario;
    struct replay *replay;
    GArray *free_sites; /* bool, by number, for the sites so far */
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
    EACH (struct player, player, players) {
        replay_free(player->replay);
        g_clear_pointer(&player->free_sites, g_array_unref);
    }
    g_clear_pointer(&players, g_array_unref);
}

void scenarios_begin(const struct chip *chip, const GArray *scenarios)
{
    release();
    EACH (const struct scenario, scenario, scenarios)
        APPEND(&players, (&(struct player){scenario, replay_for(scenario, *chip), NULL}));
}

static bool is_free(struct player *player, int site)
{
    while ((int)LENGTH(player->free_sites) <= site) {
        struct location at = sites_at((int)LENGTH(player->free_sites))->at;
        bool is_named = false;

        EACH (const struct location, line, player->scenario->lines)
            is_named |= line->file == at.file && line->line == at.line;
        APPEND(&player->free_sites, &is_named);
    }
    return site != NO_SITE && *AT(player->free_sites, bool, site);
}

void scenarios_play(const struct step *steps, size_t count)
{
    EACH (struct player, player, players) {
        if (player->scenario->kind != SCENARIO_FREE_LINES) {
            replay_steps(player->replay, steps, count);
            continue;
        }
        for (size_t i = 0; i < count; i++)
            replay_step(player->replay, &steps[i], is_free(player, steps[i].site));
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
