/* Rule 1.4: the kernel never asks which core it is on. */
#include "checkers/facts/core_split.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/checks.h"
#include "checkers/stages/tiling/core_count.h"

static enum verdict review_runs(struct check *check)
{
    struct core_diagnosis found = core_diagnosis_of(check, CAUSE_NO_SPLIT);

    if (found.at.file)
        check_report(check, found.at, found.prospect.speedup,
                     MESSAGE(check, found.used > 1 ? "repeated" : "alone",
                             WITH("used", "%d", found.used),
                             WITH("case", "%zu", found.prospect.best_index),
                             WITH("core_us", "%.1f", found.prospect.best->core_us),
                             WITH("available", "%d", cores_available(check->subject))));
    return found.verdict;
}

static enum verdict review_source(struct check *check)
{
    const struct subject *subject = check->subject;
    enum verdict verdict = VERDICT_UNKNOWN;

    /* A computed count suggests a split in a library. */
    if (!most_fixed_cores(subject->source, NULL) || !may_need_more_cores(subject, &verdict))
        return verdict;

    bool is_main = false;
    const struct syntax *loop =
        independent_outer_loop(subject) ? busiest_storing_loop(subject, &is_main) : NULL;
    int64_t cores = most_fixed_cores(subject->source, loop);

    if (loop)
        report_place(check, loop, is_main && !only_fills_an_axis(subject),
                     MESSAGE(check, cores == 1 ? "one_core" : "repeated",
                             WITH("used", "%" G_GINT64_FORMAT, cores),
                             WITH("available", "%d", cores_available(subject))));
    return verdict;
}

static enum verdict review_split(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (kernel_knows_its_core(source))
        return VERDICT_CLEAN;
    if (uses_cube(source))
        return VERDICT_NOT_APPLICABLE;
    return check->subject->evidence_count ? review_runs(check) : review_source(check);
}

const struct check_type no_split_check = {"no_split", review_split,
                                          .messages = "alone one_core repeated"};
