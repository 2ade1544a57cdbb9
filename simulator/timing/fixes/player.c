#include "simulator/timing/fixes/player.h"

#include "simulator/timing/sites.h"

#include <math.h>

void player_clear(struct player *player)
{
    replay_free(player->replay);
    replay_free(player->first_calls);
    g_clear_pointer(&player->shares, g_array_unref);
    for (int seat = 0; seat < SEAT_LIMIT; seat++)
        g_clear_pointer(&player->seats[seat].sites, g_array_unref);
}

void player_follow(struct player *player, const struct step *step)
{
    if (step->kind == STEP_BLOCK_END)
        player->is_in_block = false;
    if (step->kind != STEP_BLOCK && step->kind != STEP_RESUME)
        return;
    player->seat = step->block.seat;
    player->is_in_block = true;
    if (step->kind == STEP_BLOCK) {
        g_clear_pointer(&player_block(player)->sites, g_array_unref);
        *player_block(player) = (struct block_past){.last_site = NO_SITE};
    }
}

static double share_at(const struct scenario *scenario, struct location at)
{
    for (guint i = 0; i < LENGTH(scenario->lines); i++) {
        const struct location *line = AT(scenario->lines, struct location, i);

        if (line->file == at.file && line->line == at.line)
            return i < LENGTH(scenario->shares) ? *AT(scenario->shares, double, i)
                                                : scenario->factor;
    }
    return NAN;
}

double player_share(struct player *player, const struct step *step)
{
    const struct scenario *scenario = player->scenario;

    if (!scenario->lines)
        return scenario->kind == SCENARIO_FREE_LINES ? NAN : scenario->factor;
    if (step->site == NO_SITE)
        return NAN;
    while ((int)LENGTH(player->shares) <= step->site) {
        double share = share_at(scenario, sites_at((int)LENGTH(player->shares))->at);

        APPEND(&player->shares, &share);
    }
    return *AT(player->shares, double, step->site);
}

bool player_names(struct player *player, const struct step *step)
{
    return !isnan(player_share(player, step));
}

struct block_past *player_block(struct player *player)
{
    return &player->seats[player->seat];
}

struct site_past *player_site(struct player *player, const struct step *step)
{
    struct block_past *block = player_block(player);
    guint index = (guint)(step->site - NO_SITE);

    while (LENGTH(block->sites) <= index)
        APPEND(&block->sites, &(struct site_past){0});
    return AT(block->sites, struct site_past, index);
}

bool player_takes(struct player *player, const struct step *step, double share)
{
    struct site_past *site = player_site(player, step);

    site->credit += share;
    if (site->credit <= 0)
        return false;
    site->credit--;
    return true;
}

bool step_is_instruction(const struct step *step)
{
    return step->kind == STEP_COPY || step->kind == STEP_VECTOR;
}

bool step_is_wait(const struct step *step)
{
    return step->kind == STEP_READ_BACK || step->kind == STEP_WAIT_FLAG ||
           step->kind == STEP_BARRIER || step->kind == STEP_AWAIT || step->kind == STEP_POLL;
}

bool step_is_element_work(const struct step *step)
{
    if ((step->kind != STEP_SCALAR && step->kind != STEP_TRAFFIC) || step->site == NO_SITE)
        return false;

    enum site_kind kind = sites_at(step->site)->kind;

    return kind == SITE_SCALAR_GM || kind == SITE_SCALAR_UB;
}

void player_play(struct player *player, const struct step *step)
{
    replay_step(player->replay, step, false);
}

void player_skip(struct player *player, const struct step *step)
{
    replay_step(player->replay, step, true);
}
