/* The search over the rewrites' ideas and their knobs.
 *
 * Every idea gets its best guess screened. The rest of the budget climbs from the best candidates,
 * and looks for what they unlock. What goes into a batch never depends on --jobs, so neither does
 * the result. Screening only times; the full check is for the leader, and for the next if that one
 * fails. */
#include "base/parallel.h"
#include "orchestrator/progress.h"
#include "orchestrator/propose/leads.h"
#include "orchestrator/report/phrases.h"
#include "rewrites/knobs/stated.h"
#include "workspace/tree.h"

#include <math.h>
#include <string.h>

enum { ATTEMPTS = 3, SHORT_BUDGET = 4 };

GArray *search_ideas(const struct session *session, const struct subject *subject,
                     const struct review *review)
{
    GArray *ideas = ideas_find(subject, review);

    stated_knobs_offer(ideas, subject, session->op.knobs);
    return ideas;
}

/* A repair stays with the round's idea, and with its enabling edit if it has one. */
static bool is_wanted(const struct brief *brief, const struct idea *idea)
{
    return brief_allows(brief, idea) && (!idea->needs_card || brief->is_measured) &&
           (!brief->idea || strcmp(brief->idea, idea->id) == 0 ||
            g_str_has_prefix(brief->idea, internf("%s + ", idea->id)));
}

/* Returns how many ideas the limit leaves out. */
static int queue_first_guesses(struct search *search)
{
    const struct subject *subject = search->brief->subject;
    int left_out = 0;

    EACH (const struct idea, idea, search->ideas) {
        if (!is_wanted(search->brief, idea))
            continue;
        left_out += search->candidates->len >= search->limit;
        queue_first_guess(search,
                          search_add_lead(search, (struct lead){idea, .source = subject->source}));
    }
    return left_out;
}

static void report(const struct candidate *candidate)
{
    const struct speed *speed = &candidate->speed;
    const char *result =
        internf("%.3fx, %d faster, %d slower", speed->speedup, speed->faster, speed->slower);

    if (!candidate_is_sound(candidate))
        result = candidate->problem.in[LANGUAGE_EN];
    else if (speed->verdict == SPEED_NEEDS_CARD)
        result = internf("%s; needs a card (%.3fx with %s)", result, speed->doubted_speedup,
                         speed->doubt);
    progress_detail(text_plain(internf("  %s: %s", candidate->variant, result)));
}

static void take_note(struct search *search, const struct candidate *candidate)
{
    const struct lead *lead = candidate->lead;

    report(candidate);
    if (!candidate_is_sound(candidate)) {
        search->last_failure = candidate;
        bar_if_meaningful(search, lead);
    } else if (lead->is_preview && candidate_is_sure_gain(candidate)) {
        lead->base->outlook = MAX(lead->base->outlook, candidate->speed.speedup);
    }
}

static bool has_passed_a_check(const struct search *search, const struct lead *lead)
{
    for (guint i = 0; i < search->screened; i++) {
        const struct candidate *candidate = candidate_at(search, i);

        if (candidate->lead == lead && candidate->is_checked && candidate_is_sound(candidate))
            return true;
    }
    return false;
}

/* The best candidate, if it would be proposed but has not been checked; else NULL. It is checked
 * early, beside a batch, only to find out whether its idea is wrong, as the fastest often is. A
 * batch that may build on it reads what the check would write. */
static struct candidate *leader_to_check(const struct search *search, const GPtrArray *batch)
{
    struct candidate *best = search_best(search, NULL);

    if (!candidate_is_worth_a_round(best) || best->is_checked ||
        (batch->len && has_passed_a_check(search, best->lead)))
        return NULL;
    for (guint i = 0; i < batch->len; i++)
        if (((const struct candidate *)batch->pdata[i])->lead->base == best)
            return NULL;
    return best;
}

/* Those that wait for their turn, the first of each lead before the rest: it may need a compile,
 * and the rest would only wait for that. */
static GPtrArray *next_batch(const struct search *search)
{
    GPtrArray *batch = g_ptr_array_new();
    int firsts = 0;

    for (guint i = search->screened; i < search->candidates->len; i++) {
        struct candidate *candidate = candidate_at(search, i);
        bool is_first =
            i == search->screened || candidate_at(search, i - 1)->lead != candidate->lead;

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

/* Knob values that make no difference to any case would each cost a check, with the same end. */
static void share_doubts(const struct search *search)
{
    for (guint i = 0; i < search->screened; i++) {
        const struct candidate *known = candidate_at(search, i);

        if (!known->is_checked || known->speed.verdict != SPEED_NEEDS_CARD)
            continue;
        for (guint j = 0; j < search->screened; j++) {
            struct candidate *twin = candidate_at(search, j);

            if (twin->lead == known->lead && !twin->is_checked && candidate_is_sure_gain(twin) &&
                fabs(twin->speed.speedup / known->speed.speedup - 1) < 1e-6)
                twin->speed = known->speed;
        }
    }
}

/* Screens what is queued, and climbs until the search has `climb_limit` candidates. Afterwards the
 * best is checked, or is not worth a round. */
static bool settle(struct search *search, guint climb_limit, GError **err)
{
    const struct config *config = &search->brief->session->project.config;
    guint limit = search->limit;

    for (;;) {
        share_doubts(search);
        search->limit = climb_limit;
        if (search->screened == search->candidates->len)
            queue_climb(search);
        search->limit = limit;
        g_autoptr(GPtrArray) batch = next_batch(search);
        struct tasks tasks = {search->brief, leader_to_check(search, batch), batch};
        guint first = search->screened;

        if (!batch->len && !tasks.leader)
            return true;
        progress_count(search->screened, limit);
        if (!parallel_for(1 + batch->len, config->jobs, run_task, &tasks, err))
            return false;
        search->screened = search->candidates->len;
        if (tasks.leader && !candidate_is_sure_gain(tasks.leader))
            take_note(search, tasks.leader);
        for (guint i = first; i < search->screened; i++)
            take_note(search, candidate_at(search, i));
    }
}

/* A third of the budget is held back for rules on the size and for looking ahead. What they leave
 * goes to climbing again. */
static bool run_search(struct search *search, GError **err)
{
    guint first_limit = search->limit - search->limit / 3;

    if (!settle(search, first_limit, err))
        return false;
    queue_size_rules(search);
    return settle(search, first_limit, err) && queue_unlocked(search, err) &&
           settle(search, search->limit, err);
}

/* Of an idea and its enabling edit, the one that the round goes by: that with more of the gain. */
static const struct candidate *main_part(const struct candidate *candidate)
{
    const struct candidate *base = candidate->lead->base;

    return base && pow(base->speed.speedup, 2) > candidate->speed.speedup ? base : candidate;
}

static struct plan whole_plan(const struct candidate *candidate)
{
    const struct plan *own = &candidate->plan;

    if (!candidate->lead->base)
        return *own;
    const struct plan *first = &candidate->lead->base->plan;

    return (struct plan){
        .title = main_part(candidate)->plan.title,
        .hypothesis = SAY("search.hypothesis", WITH_TEXT("first", first->hypothesis),
                          WITH_TEXT("then", own->hypothesis)),
        .change =
            SAY("search.change", WITH_TEXT("first", first->change), WITH_TEXT("then", own->change)),
        .risk = say_then(first->risk, own->risk),
    };
}

static bool adopt(const struct brief *brief, const struct candidate *candidate,
                  struct proposal *proposal, GError **err)
{
    proposal->idea = candidate->lead->id;
    proposal->variant = candidate->variant;
    proposal->rule = credited_rule(brief, main_part(candidate)->lead->idea);
    proposal->plan = whole_plan(candidate);
    return tree_write(brief->tree, candidate->changes, err);
}

static bool propose_best(struct search *search, struct proposal *proposal, GError **err)
{
    progress_step(SAY("progress.search", WITH("round", "%d", search->brief->round)));
    proposal->left_out = queue_first_guesses(search);
    if (!run_search(search, err))
        return false;
    const struct candidate *best = search_best(search, NULL);

    proposal->screened = (int)search->screened;
    if (search->last_failure) {
        proposal->failed_title = search->last_failure->plan.title;
        proposal->failure = search->last_failure->problem;
    }
    if (!candidate_is_sound(best))
        return true;
    proposal->best_speedup = best->speed.speedup;
    proposal->best_title = best->plan.title;
    if (!candidate_is_worth_a_round(best))
        return true;
    if (!best->lead->idea->needs_card)
        proposal->expected_speedup = best->speed.speedup;
    return adopt(search->brief, best, proposal, err);
}

/* With no simulator to ask, the first idea's best guess goes to the gate. */
static bool propose_first(struct search *search, struct proposal *proposal, GError **err)
{
    search->limit = 1;
    queue_first_guesses(search);
    return !search->candidates->len || adopt(search->brief, candidate_at(search, 0), proposal, err);
}

bool search_gain(const struct brief *brief, const GArray *ideas, const char **idea, double *speedup,
                 GError **err)
{
    struct search search;

    search_start(&search, brief, ideas);
    search.limit = SHORT_BUDGET;
    queue_first_guesses(&search);
    bool done = settle(&search, search.limit, err);
    const struct candidate *best = search_best(&search, NULL);

    *idea = done && candidate_is_worth_a_round(best) ? best->lead->id : NULL;
    *speedup = *idea ? best->speed.speedup : NAN;
    search_clear(&search);
    return done;
}

static bool propose(const struct proposer *proposer, const struct brief *brief,
                    struct proposal *proposal, GError **err)
{
    GArray *ideas = search_ideas(brief->session, brief->subject, brief->review);
    struct search search;

    (void)proposer;
    search_start(&search, brief, ideas);
    search.limit = (guint)brief->session->project.config.budget;
    *proposal = (struct proposal){.expected_speedup = NAN, .best_speedup = NAN};
    bool done = (brief->baseline ? propose_best : propose_first)(&search, proposal, err);

    search_clear(&search);
    ideas_free(ideas);
    return done;
}

/* A patch costs an exam, and the user a run on a card. */
static bool is_worth_a_patch(const struct brief *brief, const struct idea *idea)
{
    const char *rule = credited_rule(brief, idea);

    return review_has_finding(brief->review, rule) ||
           strings_contain(brief->session->project.config.only, rule);
}

static GArray *suggest(const struct brief *brief)
{
    GArray *ideas = search_ideas(brief->session, brief->subject, brief->review);
    GArray *suggestions = NULL;
    struct search search;

    search_start(&search, brief, ideas);
    search.limit = (guint)brief->session->project.config.budget;
    EACH (const struct idea, idea, ideas) {
        if (!idea->needs_card || !brief_allows(brief, idea) || !is_worth_a_patch(brief, idea))
            continue;
        const struct lead *lead = search_add_lead(&search, (struct lead){.idea = idea});
        struct candidate *candidate = queue_first_guess(&search, lead);

        if (candidate)
            APPEND(&suggestions,
                   (&(struct suggestion){lead->id, credited_rule(brief, idea), candidate->plan,
                                         g_steal_pointer(&candidate->changes)}));
    }
    search_clear(&search);
    ideas_free(ideas);
    return suggestions;
}

const struct proposer search_proposer = {"rewrite", ATTEMPTS, propose, .suggest = suggest};
