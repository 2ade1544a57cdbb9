/* Rule 1.7: the work is split along an axis that has fewer items than the chip has cores. */
#include "checkers/facts/core_split.h"
#include "checkers/stages/tiling/core_count.h"

static enum verdict review_runs(struct check *check)
{
    struct core_diagnosis found = core_diagnosis_of(check, CAUSE_SHORT_AXIS);

    if (found.at.file)
        check_report(check, found.at, found.prospect.speedup,
                     MESSAGE(check, "few_rows", WITH("case", "%zu", found.prospect.best_index),
                             WITH("used", "%d", found.used),
                             WITH("available", "%d", cores_available(check->subject)),
                             WITH("core_us", "%.1f", found.prospect.best->core_us)));
    return found.verdict;
}

static enum verdict review_axis(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (!work_may_be_split(check->subject) || matmul_sets_cores(source))
        return VERDICT_NOT_APPLICABLE;
    /* How long an axis is, only a case shows. */
    return check->subject->evidence_count ? review_runs(check) : VERDICT_UNKNOWN;
}

const struct check_type short_axis_check = {"short_axis", review_axis, .messages = "few_rows"};
