/* Rule 4.8: vector calls whose operands lie in the same banks of UB. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/gain.h"

struct conflict {
    struct site_stats site;
    double share; /* of the site's cycles on the vector unit */
};

static int compare_losses(const void *left, const void *right)
{
    const struct conflict *a = left, *b = right;
    double more = b->share * b->site.busy_us - a->share * a->site.busy_us;

    return (more > 0) - (more < 0);
}

/* struct conflict, the costliest first. */
static GArray *conflicts_of(const struct check *check, const struct evidence *evidence)
{
    g_autoptr(GArray) habits = habits_of_kind(evidence, HABIT_BANK_CONFLICT);
    GArray *conflicts = NULL;

    EACH (const struct habit, habit, habits) {
        const struct site_stats *site = site_at(evidence, habit->at, SITE_VECTOR);

        site = site ? site : site_at(evidence, habit->at, SITE_COPY_LOCAL);
        if (!site || !site->bytes)
            continue;

        struct conflict conflict = {*site, fmin((double)habit->bytes / (double)site->bytes, 1)};

        if (conflict.share >= check_threshold(check, "min_lost_share"))
            APPEND(&conflicts, &conflict);
    }
    if (conflicts)
        g_array_sort(conflicts, compare_losses);
    return conflicts;
}

static double spread_speedup(const struct check *check, const struct evidence *evidence,
                             const void *context)
{
    g_autoptr(GArray) conflicts = conflicts_of(check, evidence);
    g_autoptr(GArray) lines = NULL;

    (void)context;
    EACH (const struct conflict, conflict, conflicts)
        lines_add(&lines, conflict->site.at);
    if (!lines || is_element_case(evidence))
        return 1;
    return what_if(check, evidence,
                   (struct scenario){.kind = SCENARIO_SPREAD_BANKS, .lines = lines});
}

static enum verdict review_runs(struct check *check)
{
    struct prospect prospect = prospect_of(check, spread_speedup, NULL);
    g_autoptr(GArray) conflicts = conflicts_of(check, prospect.best);

    EACH (const struct conflict, conflict, conflicts)
        check_report(check, conflict->site.at, prospect.speedup,
                     MESSAGE(check, "run", WITH("api", "%s", conflict->site.api),
                             WITH("percent", "%.0f", 100 * conflict->share),
                             WITH("case", "%zu", prospect.best_index)));
    return VERDICT_CLEAN;
}

/* The first vector call in a loop, else the first of all, else NULL. */
static const struct syntax *main_vector_call(const struct source_model *source)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, NULL);
    const struct syntax *first = NULL;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];

        if (!is_bulk_call(call) || call->receiver || is_api_call(call, "DataCopy DataCopyPad"))
            continue;
        if (syntax_repeating_loop(call))
            return call;
        first = first ? first : call;
    }
    return first;
}

static enum verdict review_banks(struct check *check)
{
    const struct card_counters *card = check->subject->card;

    if (check->subject->evidence_count)
        return review_runs(check);

    const struct syntax *call = main_vector_call(check->subject->source);

    if (!call)
        return VERDICT_NOT_APPLICABLE;
    if (!card || isnan(card->bank_conflict_share))
        return VERDICT_UNKNOWN;
    if (card->bank_conflict_share >= check_threshold(check, "min_card_share") &&
        !(card->pipe_share[PIPE_VECTOR] < card->pipe_share[PIPE_LOAD]) &&
        !(card->pipe_share[PIPE_VECTOR] < card->pipe_share[PIPE_STORE]))
        check_report(
            check, syntax_location(call), NAN,
            MESSAGE(check, "card", WITH("percent", "%.0f", 100 * card->bank_conflict_share)));
    return VERDICT_CLEAN;
}

const struct check_type bank_conflict_check = {"bank_conflict", review_banks, "run card",
                                               "min_lost_share min_card_share"};
