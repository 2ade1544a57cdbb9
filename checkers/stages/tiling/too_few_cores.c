/* Rule 1.1: a limit keeps the launch well below the chip's core count. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/core_split.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/checks.h"
#include "checkers/stages/tiling/core_count.h"

static enum verdict review_runs(struct check *check)
{
    struct core_diagnosis found = core_diagnosis_of(check, CAUSE_LOW_LIMIT);

    if (found.at.file)
        check_report(check, found.at, found.prospect.speedup,
                     MESSAGE(check, "idle", WITH("used", "%d", found.used),
                             WITH("available", "%d", cores_available(check->subject)),
                             WITH("case", "%zu", found.prospect.best_index),
                             WITH("core_us", "%.1f", found.prospect.best->core_us),
                             WITH("floor_us", "%.1f", found.prospect.best->floor_us)));
    return found.verdict;
}

/* The most cores that any launch can start; INT64_MAX if the source sets no limit. */
static int64_t launch_limit(const struct source_model *source)
{
    int64_t most = 0;
    int64_t bound = 0;

    EACH (const struct launch, launch, source_launches(source))
        most = MAX(most, flow_upper_bound(launch->block_dim, &bound) ? bound : INT64_MAX);
    return most;
}

/* A field's default is seldom what it holds: the framework fills such structs. */
static bool is_default(const struct fixed_number *number)
{
    const struct syntax *variable = syntax_enclosing(number->at, SYNTAX_VARIABLE);

    return variable && variable->symbol && variable->symbol->kind == SYMBOL_MEMBER &&
           !variable->symbol->type.is_const;
}

/* The host compares a tensor's size with it, so it counts work items and not cores. */
static bool is_demanded_size(const struct fixed_number *number)
{
    const struct syntax *target = target_of(number->at);
    struct syntax_list uses =
        target && target->symbol ? target->symbol->uses : (struct syntax_list){0};

    for (size_t i = 0; i < uses.count; i++) {
        const struct syntax *test = uses.items[i]->parent;

        while (syntax_is(test, SYNTAX_CAST, NULL))
            test = test->parent;
        if (test->kind == SYNTAX_BINARY && name_is_in(test->name, "== !=") && is_caller_sized(test))
            return true;
    }
    return false;
}

/* The constant that no launch exceeds, or NULL. */
static const struct fixed_number *highest_limit(const struct source_model *source,
                                                const GArray *numbers)
{
    const struct fixed_number *highest = NULL;
    struct core_bounds bounds = core_bounds_of(source);
    int64_t limit = launch_limit(source);

    EACH (const struct fixed_number, number, numbers) {
        if (is_default(number) && !bounds.query)
            return NULL;
        if (number->value > 0 && number->value <= limit && !is_default(number) &&
            (!highest || number->value > highest->value) && !is_demanded_size(number))
            highest = number;
    }
    if (highest && highest->value == 1 && !launches_one_core(source) &&
        source_calls(source, "GetCoreNumAiv").count)
        return NULL;
    if (!highest || highest->value == limit)
        return highest;
    /* "share = total / 8; blockDim = total / share" has no bound that flow can see. A fallback of
     * one core says nothing about the count that is computed otherwise. */
    return highest->value > 1 && !bounds.query && !bounds.other && !bounds.argument && !bounds.axis
               ? highest
               : NULL;
}

/* The query of the cube cores in an operator that has only vector work, or NULL. */
static const struct syntax *wrong_query(const struct subject *subject)
{
    struct core_bounds bounds = core_bounds_of(subject->source);
    g_autoptr(GArray) buffers = ub_buffers(subject->source);

    return is_api_call(bounds.query, "GetCoreNumAic") && buffers &&
                   !source_calls(subject->source, "GetCoreNumAiv").count &&
                   cores_available(subject) > subject->chip->cube_cores
               ? bounds.query
               : NULL;
}

/* One core's scalar loop whose length follows neither the core nor the count: further cores would
 * repeat it at an offset. */
static bool only_shifts_its_pointers(const struct subject *subject, const struct syntax *limit)
{
    const struct syntax *loop = independent_outer_loop(subject);
    g_autoptr(GArray) copies = gm_copies(subject);
    g_autoptr(GPtrArray) indices = kernel_calls(subject->source, "GetBlockIdx");

    for (guint i = 0; i < indices->len; i++)
        if (!is_api_call(syntax_enclosing(indices->pdata[i], SYNTAX_CALL), "SetGlobalBuffer"))
            return false;
    return loop && !LENGTH(copies) && !flow_from_call(loop->condition, "GetBlock") &&
           !depends_on(loop->condition, limit);
}

/* The source does not show how long an axis is, so the words have to hold for a short one too. */
static void report_limit(struct check *check, const struct syntax *at, const char *message,
                         int64_t used)
{
    const struct subject *subject = check->subject;
    const struct syntax *axis = only_split_axis(subject->source);
    bool is_timed = subject->card && !isnan(subject->card->time_us);
    bool is_small = !is_timed && share_fits_ub(subject);
    struct text words = MESSAGE(check, message, WITH("used", "%" G_GINT64_FORMAT, used),
                                WITH("available", "%d", cores_available(subject)));

    if (axis)
        words = text_join(words, (struct text){{" ", ""}},
                          MESSAGE(check, "one_axis", WITH("axis", "%s", syntax_summary(axis)),
                                  WITH("place", "%s", place_name(syntax_location(axis))),
                                  WITH("used", "%" G_GINT64_FORMAT, used)));
    report_place(check, at, !is_small && !(used == 1 && only_shifts_its_pointers(subject, at)),
                 words);
}

static enum verdict review_source(struct check *check)
{
    const struct subject *subject = check->subject;
    g_autoptr(GArray) numbers = fixed_core_counts(subject->source);
    const struct fixed_number *limit = highest_limit(subject->source, numbers);
    const struct syntax *query = limit ? NULL : wrong_query(subject);
    int available = cores_available(subject);
    int64_t used = limit ? limit->value : subject->chip->cube_cores;
    enum verdict verdict = VERDICT_UNKNOWN;

    if (!limit && !query)
        return core_bounds_of(subject->source).query ? VERDICT_CLEAN : VERDICT_UNKNOWN;
    if ((double)used >= check_threshold(check, "enough_share") * available)
        return VERDICT_CLEAN;
    /* One core is often chosen because the result spans the whole tensor. */
    if (may_need_more_cores(subject, &verdict) && (used > 1 || independent_outer_loop(subject)))
        report_limit(check, limit ? limit->at : query, limit ? "literal" : "cube_count", used);
    return verdict;
}

static enum verdict review_cores(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (!LENGTH(source_launches(source)))
        return VERDICT_UNKNOWN;
    /* Without a split, more cores would only repeat the work. */
    if (!work_may_be_split(check->subject) || matmul_sets_cores(source))
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count)
        return review_runs(check);
    return kernel_knows_its_core(source) ? review_source(check) : VERDICT_UNKNOWN;
}

const struct check_type too_few_cores_check = {"too_few_cores", review_cores,
                                               "idle literal cube_count one_axis", "enough_share"};
