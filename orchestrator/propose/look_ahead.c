/* Reads the source of a few candidates, for the ideas that they unlock.
 *
 * An edit that gains nothing alone shares a round with the idea that it enables. One that gains has
 * a round of its own, unless that is the last. */
#include "orchestrator/propose/leads.h"

#include <string.h>

enum { MOST_NEUTRAL_BASES = 4, MOST_PAIRS = 3, MOST_RIVALS = 2 };

/* An enabling edit may cost this much by itself, as a smaller tile does. */
#define SLOWEST_BASE 0.75
/* Two ideas that are offered apart go together only if that beats the product of their gains. */
#define SYNERGY 1.01

static bool offers(const GArray *ideas, const struct idea *wanted)
{
    EACH (const struct idea, idea, ideas)
        if (strcmp(idea->id, wanted->id) == 0)
            return true;
    return false;
}

/* The best candidate of the same idea on the last kept round; or NULL. */
static const struct candidate *best_alone(const struct search *search, const struct idea *idea)
{
    for (guint i = 0; i < search->leads->len; i++) {
        const struct lead *lead = search->leads->pdata[i];

        if (lead->id == lead_id(NULL, idea))
            return search_best(search, lead);
    }
    return NULL;
}

static const struct outlook *look_out(struct search *search, struct candidate *candidate,
                                      GError **err)
{
    struct outlook *outlook = g_new0(struct outlook, 1);

    g_ptr_array_add(search->outlooks, outlook);
    return candidate_look_out(search->brief, candidate, outlook, err) ? outlook : NULL;
}

/* Two of the source's numbers that go together are one idea already. */
static bool may_follow(const struct search *search, const struct candidate *base,
                       const struct idea *idea)
{
    const struct brief *brief = search->brief;
    const char *id = lead_id(base, idea);

    return (!brief->idea || brief->idea == id) && brief_allows(brief, idea) &&
           !strings_contain(brief->failed_ideas, id) && !idea->needs_card &&
           strcmp(idea->id, base->lead->idea->id) != 0 &&
           !(idea->knobs[0].present && base->lead->idea->knobs[0].present);
}

static struct candidate *follow(struct search *search, struct candidate *base,
                                const struct outlook *outlook, const struct idea *idea,
                                bool is_preview)
{
    struct lead lead = {idea, NULL, outlook->source, base, is_preview};
    struct candidate *candidate = may_follow(search, base, idea)
                                      ? queue_first_guess(search, search_add_lead(search, lead))
                                      : NULL;

    if (candidate)
        candidate->to_beat = base->speed.speedup * SYNERGY;
    return candidate;
}

static bool is_tried_the_other_way(const struct search *search, const struct candidate *base,
                                   const struct idea *idea)
{
    for (guint i = 0; i < search->leads->len; i++) {
        const struct lead *lead = search->leads->pdata[i];

        if (lead->base && lead->base->lead->id == lead_id(NULL, idea) &&
            strcmp(lead->idea->id, base->lead->id) == 0)
            return true;
    }
    return false;
}

/* Ideas that each gain nothing may still do so together: a barrier hides a second buffer. */
static guint queue_pairs(struct search *search, struct candidate *base,
                         const struct outlook *outlook, guint most)
{
    guint queued = 0;

    EACH (const struct idea, idea, outlook->ideas) {
        const struct candidate *alone = best_alone(search, idea);

        if (queued == most || !offers(search->ideas, idea) || candidate_is_worth_a_round(alone) ||
            is_tried_the_other_way(search, base, idea))
            continue;
        struct candidate *pair = follow(search, base, outlook, idea, false);

        if (pair && candidate_is_sound(alone))
            pair->to_beat = MAX(base->speed.speedup, 1) * MAX(alone->speed.speedup, 1) * SYNERGY;
        queued += pair != NULL;
    }
    return queued;
}

/* The best candidate (struct candidate) of each lead on the last kept round, if it passes `test`.
 */
static GPtrArray *bests_that(const struct search *search, bool (*test)(const struct candidate *))
{
    GPtrArray *bests = g_ptr_array_new();

    for (guint i = 0; i < search->leads->len; i++) {
        const struct lead *lead = search->leads->pdata[i];
        struct candidate *best = search_best(search, lead);

        if (!lead->base && !lead->idea->needs_card && test(best))
            g_ptr_array_add(bests, best);
    }
    return bests;
}

static bool is_neutral(const struct candidate *candidate)
{
    return candidate_is_sound(candidate) && !candidate_is_sure_gain(candidate) &&
           candidate->speed.speedup >= SLOWEST_BASE;
}

static bool is_clear_gain(const struct candidate *candidate)
{
    return candidate_is_sure_gain(candidate) && candidate->speed.speedup >= SPEED_CERTAIN_FROM;
}

static bool has_room(const struct search *search)
{
    return search->candidates->len < search->limit;
}

static bool look_past_neutral_edits(struct search *search, GError **err)
{
    g_autoptr(GPtrArray) bases = bests_that(search, is_neutral);
    const struct outlook *outlooks[MOST_NEUTRAL_BASES];
    guint count = 0, pairs = 0;

    for (; count < MIN(bases->len, MOST_NEUTRAL_BASES) && has_room(search); count++) {
        outlooks[count] = look_out(search, bases->pdata[count], err);
        if (!outlooks[count])
            return false;
        EACH (const struct idea, idea, outlooks[count]->ideas)
            if (!offers(search->ideas, idea))
                follow(search, bases->pdata[count], outlooks[count], idea, false);
    }
    for (guint i = 0; i < count && !is_clear_gain(search_best(search, NULL)); i++)
        pairs += queue_pairs(search, bases->pdata[i], outlooks[i], MOST_PAIRS - pairs);
    return true;
}

static int fastest_first(const void *a, const void *b)
{
    double first = (*(const struct candidate *const *)a)->speed.speedup;
    double second = (*(const struct candidate *const *)b)->speed.speedup;

    return (first < second) - (first > second);
}

/* The leader may rule out a rival which, taken first, would leave room for more. */
static bool look_past_rival(struct search *search, const struct candidate *leader,
                            const struct outlook *after_leader, struct candidate *rival,
                            GError **err)
{
    const struct outlook *outlook = look_out(search, rival, err);

    EACH (const struct idea, idea, outlook ? outlook->ideas : NULL) {
        if (idea->knobs[0].present || offers(after_leader->ideas, idea))
            continue;
        struct candidate *next =
            follow(search, rival, outlook, idea, !search->brief->is_last_round);

        if (next)
            next->to_beat = leader->speed.speedup * SPEED_CERTAIN_FROM;
    }
    return outlook != NULL;
}

static bool look_past_gains(struct search *search, GError **err)
{
    struct candidate *leader = search_best(search, NULL);
    g_autoptr(GPtrArray) rivals = bests_that(search, is_clear_gain);
    bool is_last = search->brief->is_last_round;

    g_ptr_array_remove(rivals, leader);
    if (!candidate_is_sure_gain(leader) || !has_room(search) || (!rivals->len && !is_last))
        return true;
    const struct outlook *outlook = look_out(search, leader, err);

    if (!outlook)
        return false;
    EACH (const struct idea, idea, is_last ? outlook->ideas : NULL)
        if (!offers(search->ideas, idea))
            follow(search, leader, outlook, idea, false);
    g_ptr_array_sort(rivals, fastest_first);
    for (guint i = 0; i < MIN(rivals->len, MOST_RIVALS) && has_room(search); i++) {
        struct candidate *rival = rivals->pdata[i];

        if (!offers(outlook->ideas, rival->lead->idea) &&
            !look_past_rival(search, leader, outlook, rival, err))
            return false;
    }
    return true;
}

bool queue_unlocked(struct search *search, GError **err)
{
    return look_past_gains(search, err) && look_past_neutral_edits(search, err);
}
