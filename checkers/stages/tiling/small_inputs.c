/* Rule 1.6: a small input gets more cores than it pays for, or fewer than it could use. */
#include "checkers/facts/core_split.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/stages/tiling/core_count.h"

static enum verdict review_runs(struct check *check)
{
    struct core_diagnosis found = core_diagnosis_of(check, CAUSE_SMALL_INPUT);

    if (found.at.file)
        check_report(check, found.at, found.prospect.speedup,
                     MESSAGE(check, found.better < found.used ? "too_many" : "too_few",
                             WITH("case", "%zu", found.prospect.best_index),
                             WITH("used", "%d", found.used), WITH("better", "%d", found.better),
                             WITH("launch_us", "%.1f", found.prospect.best->launch_us),
                             WITH("core_us", "%.1f", found.prospect.best->core_us)));
    return found.verdict;
}

/* The source shows no more than that the size of the input is never looked at. */
static enum verdict review_source(struct check *check)
{
    const struct subject *subject = check->subject;
    struct core_bounds bounds = core_bounds_of(subject->source);
    g_autoptr(GArray) numbers = fixed_core_counts(subject->source);

    if (subject->card && subject->card->time_us >= SHORT_CASE_US)
        return VERDICT_CLEAN;
    if (bounds.query && !numbers && !bounds.argument && !bounds.axis && !bounds.grain &&
        !bounds.other && !source_calls(subject->source, "GetCoreNumAic").count &&
        kernel_knows_its_core(subject->source))
        check_report(check, syntax_location(bounds.query), NAN,
                     MESSAGE(check, "always_all", WITH("used", "%d", cores_available(subject))));
    return VERDICT_UNKNOWN;
}

static enum verdict review_small_inputs(struct check *check)
{
    if (matmul_sets_cores(check->subject->source))
        return VERDICT_NOT_APPLICABLE;
    return check->subject->evidence_count ? review_runs(check) : review_source(check);
}

const struct check_type small_inputs_check = {"small_inputs", review_small_inputs,
                                              .messages = "too_many too_few always_all"};
