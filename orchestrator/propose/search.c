/* The search over the rewrites' ideas and their knobs.
 *
 * Every idea gets its best guess screened. The rest of the budget climbs from the best candidates,
 * one knob at a time. Batches have a fixed size, so the result does not depend on --jobs.
 * Screening only times; the full check is for the leader, and for the next if that one fails. */
#include "base/parallel.h"
#include "orchestrator/progress.h"
#include "orchestrator/propose/screen.h"
#include "workspace/tree.h"

#include <math.h>
#include <string.h>

enum { BATCH = 4, ATTEMPTS = 3 };

/* An earlier candidate is the plainer one, and a later one must beat it by this much. */
#define WORTH_SWITCHING 1.01

struct search {
    const struct brief *brief;
    guint budget;
    const GArray *ideas; /* struct idea */
    GArray *candidates;  /* struct candidate: those from `screened` on wait for their turn */
    guint screened;
    GArray *seen; /* variants, also those that made no candidate */
};

static bool is_allowed(const struct search *search, const struct idea *idea)
{
    const struct brief *brief = search->brief;
    const struct config *config = &brief->session->project.config;

    if (brief->idea)
        return strcmp(brief->idea, idea->id) == 0;
    return !strings_contain(brief->failed_ideas, idea->id) &&
           !strings_contain(config->skip, idea->rule) &&
           (LENGTH(config->only) == 0 || strings_contain(config->only, idea->rule));
}

static guint room(const struct search *search)
{
    return MIN(search->screened + BATCH, search->budget) - LENGTH(search->candidates);
}

static bool same_changes(const GArray *a, const GArray *b)
{
    bool same = LENGTH(a) == LENGTH(b);

    for (guint i = 0; same && i < LENGTH(a); i++)
        same = g_bytes_equal(AT(a, struct file_change, i)->content,
                             AT(b, struct file_change, i)->content);
    return same;
}

/* Queues one choice of values, unless it is known already or makes no new source. */
static bool queue(struct search *search, const struct idea *idea, const guint *choice)
{
    struct candidate candidate = {.idea = idea, .variant = idea->id};
    int64_t values[IDEA_MAX_KNOBS] = {0};

    for (size_t i = 0; i < idea->knob_count; i++) {
        candidate.choice[i] = choice[i];
        values[i] = *AT(idea->knobs[i].values, int64_t, choice[i]);
        candidate.variant =
            internf("%s %s=%" G_GINT64_FORMAT, candidate.variant, idea->knobs[i].name, values[i]);
    }
    if (room(search) == 0 || strings_contain(search->seen, candidate.variant) ||
        strings_contain(search->brief->failed_variants, candidate.variant))
        return false;
    strings_add(&search->seen, candidate.variant);
    bool is_new = idea->render(idea, values, &candidate.changes, &candidate.plan);

    EACH (const struct candidate, known, search->candidates)
        is_new = is_new && !same_changes(known->changes, candidate.changes);
    if (is_new)
        APPEND(&search->candidates, &candidate);
    else
        file_changes_free(&candidate.changes);
    return is_new;
}

/* Queues up to `count` candidates that differ from `from` in one knob, better values first. */
static void queue_neighbours(struct search *search, const struct idea *idea, const guint *from,
                             guint count)
{
    bool has_more = true;

    for (guint value = 0; has_more; value++) {
        has_more = false;
        for (size_t knob = 0; knob < idea->knob_count && count > 0; knob++) {
            guint choice[IDEA_MAX_KNOBS];

            if (value >= idea->knobs[knob].values->len)
                continue;
            memcpy(choice, from, sizeof choice);
            choice[knob] = value;
            count -= queue(search, idea, choice);
            has_more = true;
        }
    }
}

static bool is_sure_gain(const struct candidate *candidate)
{
    return !candidate->problem && candidate->speed.verdict == SPEED_FASTER;
}

static bool is_worth_a_round(const struct candidate *candidate)
{
    return is_sure_gain(candidate) ||
           (!candidate->problem && candidate->speed.verdict == SPEED_NEEDS_CARD);
}

/* Whatever their means, a sure gain beats one that needs a card, and that beats one that could not
 * be kept. A run on a card asks for no scenarios, and so has only sure gains. */
static double merit(const struct candidate *candidate)
{
    if (!is_worth_a_round(candidate))
        return candidate->problem ? 0 : candidate->speed.speedup;
    return candidate->speed.speedup * (is_sure_gain(candidate) ? 1e12 : 1e6);
}

/* The best screened candidate of `idea`, or of any idea for NULL. */
static struct candidate *best_of(const struct search *search, const struct idea *idea)
{
    struct candidate *best = NULL;

    for (guint i = 0; i < search->screened; i++) {
        struct candidate *candidate = AT(search->candidates, struct candidate, i);

        if ((!idea || candidate->idea == idea) &&
            (!best || merit(candidate) > merit(best) * WORTH_SWITCHING))
            best = candidate;
    }
    return best;
}

/* An idea whose candidates were all unsound may only need other values, so it is not last. */
static double promise(const struct search *search, const struct idea *idea)
{
    const struct candidate *best = best_of(search, idea);

    return !best || best->problem ? 1 : best->speed.speedup;
}

static int most_promising_first(const void *a, const void *b, void *search)
{
    double first = promise(search, *(const struct idea *const *)a);
    double second = promise(search, *(const struct idea *const *)b);

    return (first < second) - (first > second);
}

static void queue_batch(struct search *search)
{
    static const guint first_choice[IDEA_MAX_KNOBS] = {0};
    g_autoptr(GPtrArray) order = g_ptr_array_new();

    EACH (struct idea, idea, search->ideas)
        if (is_allowed(search, idea))
            g_ptr_array_add(order, idea);
    /* First guesses may take half the budget, and more only if there is nothing to climb from. */
    const struct candidate *best = best_of(search, NULL);
    bool explores = search->screened < (search->budget + 1) / 2 || !best || merit(best) <= 1.01;

    for (guint i = 0; explores && i < order->len; i++)
        if (!best_of(search, order->pdata[i]) && !queue(search, order->pdata[i], first_choice))
            queue_neighbours(search, order->pdata[i], first_choice, 1);
    if (LENGTH(search->candidates) > search->screened)
        return;
    g_ptr_array_sort_with_data(order, most_promising_first, search);
    for (guint i = 0; i < order->len; i++) {
        guint from[IDEA_MAX_KNOBS];

        best = best_of(search, order->pdata[i]);
        memcpy(from, best ? best->choice : first_choice, sizeof from);
        queue_neighbours(search, order->pdata[i], from, i == 0 ? BATCH - 1 : 1);
    }
}

static void report(const struct candidate *candidate)
{
    const struct speed *speed = &candidate->speed;
    const char *result =
        internf("%.3fx, %d faster, %d slower", speed->speedup, speed->faster, speed->slower);

    if (candidate->problem)
        result = candidate->problem;
    else if (speed->verdict == SPEED_NEEDS_CARD)
        result = internf("%s; needs a card (%.3fx with %s)", result, speed->doubted_speedup,
                         speed->doubt);
    progress_detail(text_plain(internf("  %s: %s", candidate->variant, result)));
}

/* The best candidate, if it would be proposed but has not been checked; else NULL. */
static struct candidate *unchecked_leader(const struct search *search)
{
    struct candidate *best = best_of(search, NULL);

    return best && is_worth_a_round(best) && !best->is_checked ? best : NULL;
}

/* Those that wait for their turn, the first of each idea before the rest: it may need a compile,
 * and the rest would only wait for that. */
static GPtrArray *next_batch(const struct search *search)
{
    GPtrArray *batch = g_ptr_array_new();
    int firsts = 0;

    for (guint i = search->screened; i < LENGTH(search->candidates); i++) {
        struct candidate *candidate = AT(search->candidates, struct candidate, i);
        bool is_first = i == search->screened || candidate[-1].idea != candidate->idea;

        g_ptr_array_insert(batch, is_first ? firsts++ : -1, candidate);
    }
    return batch;
}

struct tasks {
    const struct brief *brief;
    struct candidate *leader; /* to check; or NULL */
    GPtrArray *batch;         /* struct candidate, to screen */
};

/* The check is the longest task, so it comes first. */
static bool run_task(void *context, size_t index, GError **err)
{
    const struct tasks *tasks = context;

    if (index == 0)
        return !tasks->leader || candidate_check(tasks->brief, tasks->leader, err);
    return candidate_screen(tasks->brief, tasks->batch->pdata[index - 1], err);
}

/* The leader so far mostly wins, and is checked beside the next batch. If it is wrong, as the
 * fastest often is, no more of the budget goes into climbing from it. */
static bool run_search(struct search *search, GError **err)
{
    const struct config *config = &search->brief->session->project.config;

    for (;;) {
        queue_batch(search);
        g_autoptr(GPtrArray) batch = next_batch(search);
        struct tasks tasks = {search->brief, unchecked_leader(search), batch};

        if (!batch->len && !tasks.leader)
            return true;
        progress_count(search->screened, search->budget);
        if (!parallel_for(1 + batch->len, config->jobs, run_task, &tasks, err))
            return false;
        if (tasks.leader && !is_sure_gain(tasks.leader))
            report(tasks.leader);
        for (; search->screened < search->candidates->len; search->screened++)
            report(AT(search->candidates, struct candidate, search->screened));
    }
}

static bool adopt(const struct brief *brief, const struct candidate *candidate,
                  struct proposal *proposal, GError **err)
{
    proposal->idea = intern(candidate->idea->id);
    proposal->variant = intern(candidate->variant);
    proposal->rule = intern(candidate->idea->rule);
    proposal->plan = candidate->plan;
    return tree_write(brief->tree, candidate->changes, err);
}

static bool propose_best(struct search *search, struct proposal *proposal, GError **err)
{
    progress_step(SAY("progress.search", WITH("round", "%d", search->brief->round)));
    if (!run_search(search, err))
        return false;
    const struct candidate *best = best_of(search, NULL);

    proposal->screened = (int)search->screened;
    if (!best || best->problem)
        return true;
    proposal->best_speedup = best->speed.speedup;
    proposal->best_title = best->plan.title;
    if (!is_worth_a_round(best))
        return true;
    proposal->expected_speedup = best->speed.speedup;
    return adopt(search->brief, best, proposal, err);
}

/* With no simulator to ask, the first idea's best guess goes to the gate. */
static bool propose_first(struct search *search, struct proposal *proposal, GError **err)
{
    queue_batch(search);
    return !search->candidates ||
           adopt(search->brief, array_begin(search->candidates), proposal, err);
}

static void search_clear(struct search *search)
{
    EACH (struct candidate, candidate, search->candidates)
        file_changes_free(&candidate->changes);
    g_clear_pointer(&search->candidates, g_array_unref);
    g_clear_pointer(&search->seen, g_array_unref);
}

bool search_gain(const struct brief *brief, const GArray *ideas, const char **idea, double *speedup,
                 GError **err)
{
    struct search search = {brief, BATCH, .ideas = ideas};
    bool done = run_search(&search, err);
    const struct candidate *best = best_of(&search, NULL);

    *idea = done && best && is_worth_a_round(best) ? intern(best->idea->id) : NULL;
    *speedup = *idea ? best->speed.speedup : NAN;
    search_clear(&search);
    return done;
}

static bool propose(const struct proposer *proposer, const struct brief *brief,
                    struct proposal *proposal, GError **err)
{
    GArray *ideas = ideas_find(brief->subject, brief->review);
    struct search search = {brief, (guint)brief->session->project.config.budget, .ideas = ideas};

    (void)proposer;
    *proposal = (struct proposal){.expected_speedup = NAN, .best_speedup = NAN};
    bool done = (brief->baseline ? propose_best : propose_first)(&search, proposal, err);

    search_clear(&search);
    ideas_free(ideas);
    return done;
}

const struct proposer search_proposer = {"rewrite", ATTEMPTS, propose, NULL};
