/* Varies one knob at a time from each lead's best candidate, while that lead could still win. */
#include "orchestrator/propose/leads.h"

#include <math.h>
#include <string.h>

enum { BATCH = 4, MOST_FAILURES = 3, IDLE_TRIES = 2 };

/* Other values seldom gain more than this over the best guess. A lead that is further behind gets
 * its turn in a later round. */
#define WITHIN_REACH 2.0

static guint count_screened(const struct search *search, const struct lead *lead)
{
    guint count = 0;

    for (guint i = 0; i < search->screened; i++)
        count += candidate_at(search, i)->lead == lead;
    return count;
}

static bool changes_no_time(const struct candidate *candidate)
{
    return candidate_is_sound(candidate) && fabs(candidate->speed.speedup - 1) < 1e-6;
}

static bool changes_buffers(const struct brief *brief, const struct candidate *candidate)
{
    for (guint i = 0; i < MIN(LENGTH(brief->evidence), LENGTH(candidate->evidence)); i++)
        if (AT(brief->evidence, struct evidence, i)->ub_peak_bytes !=
            AT(candidate->evidence, struct evidence, i)->ub_peak_bytes)
            return true;
    return false;
}

/* A number that only sizes a buffer changes no time at all, and nor does one on a path that no case
 * takes. But that may be a threshold, which gets another try. */
static bool is_idle(const struct search *search, const struct lead *lead)
{
    bool is_in_use = false;

    for (guint i = 0; i < search->screened; i++) {
        const struct candidate *candidate = candidate_at(search, i);

        if (candidate->lead != lead)
            continue;
        if (!changes_no_time(candidate))
            return false;
        is_in_use |= changes_buffers(search->brief, candidate);
    }
    return is_in_use || count_screened(search, lead) >= IDLE_TRIES;
}

static bool moves_one_constant(const struct idea *idea)
{
    return idea->knob_count == 1 && idea->knobs[0].present && !idea->is_stated;
}

/* The index of the value that is closest to the one in the source. */
static guint mildest_value(const struct knob *knob)
{
    guint mildest = 0;
    double least = INFINITY;

    for (guint i = 0; i < knob->values->len; i++) {
        double step = fabs(log((double)*AT(knob->values, int64_t, i) / (double)knob->present));

        if (step < least) {
            least = step;
            mildest = i;
        }
    }
    return mildest;
}

/* A tile may be wrong only beyond some length. What is wrong at the smallest step means something.
 */
void bar_if_meaningful(const struct search *search, const struct lead *lead)
{
    GArray **barred = search->brief->barred_ideas;

    if (!barred || lead->base || !moves_one_constant(lead->idea) ||
        candidate_is_sound(search_best(search, lead)))
        return;
    for (guint i = 0; i < search->screened; i++) {
        const struct candidate *candidate = candidate_at(search, i);

        if (candidate->lead == lead && candidate->changes_results &&
            candidate->choice[0] == mildest_value(&lead->idea->knobs[0]))
            strings_add_once(barred, lead->id);
    }
}

static bool could_win(const struct search *search, const struct lead *lead)
{
    const struct candidate *best = search_best(search, lead), *leader = search_best(search, NULL);

    if (lead->is_preview || lead->idea->needs_card || !brief_allows(search->brief, lead->idea))
        return false;
    if (lead->idea->is_stated && !lead->base)
        return true;
    if (!candidate_is_sound(best))
        return !lead->base && count_screened(search, lead) < MOST_FAILURES;
    if (moves_one_constant(lead->idea) && is_idle(search, lead))
        return false;
    if (lead->base && !(best->speed.speedup > MAX(best->to_beat, lead->base->speed.speedup)))
        return false;
    return !candidate_is_sure_gain(leader) ||
           best->speed.speedup * WITHIN_REACH >= leader->speed.speedup;
}

/* An idea whose candidates were all unsound may only need other values, so it is not last. */
static double promise(const struct search *search, const struct lead *lead)
{
    const struct candidate *best = search_best(search, lead);

    return candidate_is_sound(best) ? best->speed.speedup : 1;
}

static int most_promising_first(const void *a, const void *b, void *search)
{
    double first = promise(search, *(const struct lead *const *)a);
    double second = promise(search, *(const struct lead *const *)b);

    return (first < second) - (first > second);
}

/* Knobs may be coupled, so that no single step is right or gains. */
static void queue_combinations(struct search *search, const struct lead *lead, guint count)
{
    const struct idea *idea = lead->idea;
    guint choice[IDEA_MAX_KNOBS] = {0};

    for (size_t knob = 0; count > 0 && knob < idea->knob_count;) {
        if (search->candidates->len >= search->limit)
            return;
        count -= queue_choice(search, lead, choice) != NULL;
        for (knob = 0; knob < idea->knob_count && ++choice[knob] == idea->knobs[knob].values->len;)
            choice[knob++] = 0;
    }
}

static void climb(struct search *search, const struct lead *lead, guint count)
{
    const struct idea *idea = lead->idea;
    const struct candidate *best = search_best(search, lead);
    guint from[IDEA_MAX_KNOBS] = {0};

    if (best && !candidate_is_sound(best) && moves_one_constant(idea)) {
        if (queue_choice(search, lead, (const guint[IDEA_MAX_KNOBS]){mildest_value(idea->knobs)}))
            return;
        count = 1;
    }
    if (moves_one_constant(idea) && changes_no_time(best))
        count = 1;
    /* The first values of the user's knobs are those of the source. */
    if (best && (!idea->is_stated || candidate_is_worth_a_round(best)))
        memcpy(from, best->choice, sizeof from);
    count -= queue_neighbours(search, lead, from, count);
    if (idea->is_stated)
        queue_combinations(search, lead, count);
}

void queue_climb(struct search *search)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();

    for (guint i = 0; i < search->leads->len; i++)
        if (could_win(search, search->leads->pdata[i]))
            g_ptr_array_add(order, search->leads->pdata[i]);
    g_ptr_array_sort_with_data(order, most_promising_first, search);
    for (guint i = 0; i < order->len && search->candidates->len < search->screened + BATCH; i++)
        climb(search, order->pdata[i], search->candidates->len == search->screened ? BATCH - 1 : 1);
}
