/* The steps before, between and after the rounds. */
#include "orchestrator/gate/exam.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/loop/steps.h"
#include "orchestrator/profile/what_if.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/review/review.h"

/* Enough for a picture, and little in the record. */
enum { PICTURE_SLICES = 576 };

static struct build *build_simulated(struct loop *loop, const char *commit, GError **err)
{
    const struct session *session = loop->session;
    const struct baseline *baseline = &loop->panel.simulated;

    return loop_checkout(loop, commit, err)
               ? session_build(session, baseline->backend, loop->tree, baseline->fallback_root,
                               session->project.config.jobs, err)
               : NULL;
}

/* Fixes are not screened here: the rounds do that. */
static bool review_commit(struct loop *loop, const char *commit, const GArray *evidence,
                          GError **err)
{
    const struct baseline *baseline = &loop->panel.simulated;
    g_autoptr(Build) changed = NULL;

    if (evidence && !loop_need_baseline(loop, err))
        return false;
    if (!baseline->build)
        evidence = NULL;
    if (evidence && commit != loop->run.baseline_commit &&
        !(changed = build_simulated(loop, commit, err)))
        return false;
    g_autoptr(SourceModel) source = loop_read_source(loop, commit, err);
    struct review_request request = {source, evidence, .baseline = baseline,
                                     .build = changed ? changed : baseline->build};

    if (!source)
        return false;
    record_clear(&review_type, &loop->run.review);
    return review_operator(loop->session, &request, &loop->run.review, err);
}

bool step_review(struct loop *loop, bool *passed, GError **err)
{
    struct run *run = &loop->run;

    (void)passed;
    if (run->has_edits && !run->git_folder)
        progress_note(text_lookup("progress.edits"));
    if (!loop_need_baseline(loop, err))
        return false;
    run->conditions.shrunk_from = baseline_shrunk_from(panel_examiner(&loop->panel));
    run->evidence = baseline_evidence(&loop->panel.simulated.perf);
    if (!review_commit(loop, run->baseline_commit, run->evidence, err))
        return false;
    record_copy(&review_type, &run->first_review, &run->review);
    return true;
}

/* Arguments are made contiguous, so their strides follow from their shapes. */
static const char *describe_strides(const struct sample *sample)
{
    g_autoptr(GArray) tensors = values_tensors(sample->call.arguments);
    g_autoptr(GArray) parts = NULL;

    EACH (const struct tensor, tensor, tensors) {
        g_autoptr(GArray) strides = g_array_new(FALSE, TRUE, sizeof(int64_t));
        int64_t stride = 1;

        for (guint i = LENGTH(tensor->shape); i-- > 0; stride *= *AT(tensor->shape, int64_t, i))
            g_array_prepend_val(strides, stride);
        strings_add(&parts, shape_format(strides));
    }
    return strings_join(parts, ", ");
}

bool step_baseline(struct loop *loop, bool *passed, GError **err)
{
    struct run *run = &loop->run;
    const struct baseline *examiner = panel_examiner(&loop->panel);

    (void)passed;
    progress_step(text_lookup("progress.baseline"));
    if (!panel_examine_baseline(&loop->panel, loop->session, EXAM_BASELINE, &run->precision, err) ||
        (!run->backend.simulated && !measure_baseline(loop, err)))
        return false;
    if (run->precision.rows && !loop->session->reference)
        strings_add(&run->backend.checks_not_run, "reference");
    EACH (const struct sample, sample, examiner->perf.samples) {
        g_autofree char *json = case_format(&sample->spec);
        struct run_case recorded = {sample_shapes(sample), sample_dtypes(sample),
                                    describe_strides(sample), intern(json)};

        APPEND(&run->cases, &recorded);
    }
    return repository_set_branch(loop->repository, run_branch(run, "baseline"),
                                 run->baseline_commit, err) &&
           repository_set_branch(loop->repository, run_branch(run, "result"), run->baseline_commit,
                                 err);
}

bool step_next_round(struct loop *loop, bool *passed, GError **err)
{
    const struct run *run = &loop->run;

    (void)err;
    *passed = (int)LENGTH(run->rounds) < run->round_limit &&
              !(run->until_gain && run_kept_count(run) > 0);
    return true;
}

bool step_review_again(struct loop *loop, bool *passed, GError **err)
{
    (void)passed;
    return review_commit(loop, run_result_commit(&loop->run), run_result_evidence(&loop->run), err);
}

static bool take_timeline(struct loop *loop, const struct build *build, struct timeline *timeline,
                          GError **err)
{
    struct outcome outcome;
    bool ran = what_if_replay(
        loop->session, build, &loop->panel.simulated.perf, (guint)loop->run.picture.case_index,
        (struct timing_request){.timeline_slices = PICTURE_SLICES}, &outcome, err);

    tracks_free(&outcome.timeline.cores);
    if (outcome.status == CALL_FINISHED)
        record_copy(&timeline_type, timeline, &outcome.timeline);
    record_clear(&outcome_type, &outcome);
    return ran;
}

static bool take_result_timeline(struct loop *loop, GError **err)
{
    g_autoptr(Build) build = build_simulated(loop, run_result_commit(&loop->run), err);

    return build && take_timeline(loop, build, &loop->run.picture.after, err);
}

/* Of the baseline's longest case, if the simulator has timed both sides. A card is not made to
 * build the baseline again for a picture. */
static bool take_picture(struct loop *loop, GError **err)
{
    struct run *run = &loop->run;
    struct run_picture *picture = &run->picture;
    const struct baseline *baseline = &loop->panel.simulated;

    if (picture->commit == run_result_commit(run) || !run->evidence || !run_result_evidence(run))
        return true;
    if (run->backend.simulated && !loop_need_baseline(loop, err))
        return false;
    if (!baseline->build)
        return true;
    record_clear(&run_picture_type, picture);
    picture->chip = say_chip(&baseline->backend->facts);
    for (guint i = 0; i < run->evidence->len; i++)
        if (evidence_time_us(run->evidence, i) >
            evidence_time_us(run->evidence, (guint)picture->case_index))
            picture->case_index = (int)i;
    if (!take_timeline(loop, baseline->build, &picture->before, err) ||
        (run_kept_count(run) > 0 && !take_result_timeline(loop, err)))
        return false;
    picture->commit = run_result_commit(run);
    return true;
}

bool step_report(struct loop *loop, bool *passed, GError **err)
{
    (void)passed;
    return take_picture(loop, err) && reports_write(loop->session, &loop->run, err);
}
