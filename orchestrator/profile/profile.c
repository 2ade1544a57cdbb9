#include "orchestrator/profile/profile.h"

#include "base/parallel.h"
#include "orchestrator/gate/baseline.h"
#include "orchestrator/profile/what_if.h"
#include "orchestrator/program/program.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/phrases.h"

#include <math.h>

/* Heat is a mean over the cores, so a line that holds up just one of them looks cool. Where cores
 * are uneven, more lines are tried than are shown. */
enum { HOT_LINES = 6, MOST_TRIED_LINES = 20, TIMELINE_SLICES = 24000 };

struct profiler {
    struct session *session;
    struct profile_request request;
    struct baseline baseline; /* empty for a stand-alone program */
    struct profile *profile;
};

static bool check_index(const struct profiler *profiler, guint count, GError **err)
{
    return profiler->request.case_index < count ||
           fail(err, STATUS_BAD_INPUT, "%s has no case %" G_GINT64_FORMAT ". Its last is case %u",
                profiler->session->op.name, profiler->request.case_index, count - 1);
}

static void add_case(const struct profiler *profiler, struct profile_case each,
                     const struct evidence *evidence)
{
    struct profile *profile = profiler->profile;

    record_copy(&evidence_type, &each.evidence, evidence);
    each.lines = hot_lines_find(evidence, profiler->session->project.root,
                                cores_are_uneven(evidence) ? MOST_TRIED_LINES : HOT_LINES);
    APPEND(&profile->cases, &each);
    if (evidence->time_us > profile_focus(profile)->evidence.time_us)
        profile->focus = profile->cases->len - 1;
}

static bool time_program(const struct profiler *profiler, GError **err)
{
    g_auto(ProgramExam) exam = {0};

    if (!check_index(profiler, 1, err) ||
        !program_examine(profiler->session, ON_TIMED_CHIP, &exam, err))
        return false;
    struct text problem = program_failure(&exam);

    if (exam.outcome.status != CALL_FINISHED)
        return fail(err, STATUS_REJECTED, "%s", problem.in[profiler->session->language]);
    add_case(profiler, (struct profile_case){.shapes = "-", .dtypes = "-", .problem = problem},
             &exam.outcome.evidence);
    return true;
}

static struct text problem_of(const struct grade *grade)
{
    const struct fault *fault = faults_first_error(grade->outcome.faults);

    if (fault)
        return say_at(fault->at, text_plain(fault->message));
    return grade->verdict == VERDICT_WRONG ? text_plain(grade->message) : (struct text){0};
}

/* A case's values depend on its position, so all are run even if only one is asked for. */
static bool time_operator(struct profiler *profiler, GError **err)
{
    struct session *session = profiler->session;
    struct baseline *baseline = &profiler->baseline;
    int64_t wanted = profiler->request.case_index;

    baseline->perf.skips_other_chip = true;
    baseline->perf.timing.only = profiler->profile->is_unchecked = profiler->request.is_timing_only;
    if (!baseline_open(baseline, session, err) ||
        !baseline_build(baseline, session, session->project.root, false, err) ||
        !check_index(profiler, baseline->cases->len, err) ||
        !baseline_measure(baseline, session, err))
        return false;
    profiler->profile->shrunk_from = baseline_shrunk_from(baseline);
    for (guint i = 0; i < baseline->perf.samples->len; i++) {
        const struct sample *sample = AT(baseline->perf.samples, struct sample, i);
        const struct grade *grade = &sample->baseline[0];

        if (wanted >= 0 && wanted != i)
            continue;
        if (grade->outcome.status != CALL_FINISHED)
            return baseline_check(baseline, err) &&
                   fail(err, STATUS_REJECTED, "case %u did not finish", i);
        add_case(profiler,
                 (struct profile_case){.index = i,
                                       .shapes = sample_shapes(sample),
                                       .dtypes = sample_dtypes(sample),
                                       .problem = problem_of(grade)},
                 &grade->outcome.evidence);
    }
    return true;
}

static bool replay_case(void *context, size_t position, GError **err)
{
    const struct profiler *profiler = context;
    const struct baseline *baseline = &profiler->baseline;
    struct profile *profile = profiler->profile;
    struct profile_case *each = AT(profile->cases, struct profile_case, position);
    struct timing_request request = {.timeline_slices =
                                         position == profile->focus ? TIMELINE_SLICES : 0};
    const char *pipes[PIPE_COUNT], *lines[MOST_TRIED_LINES] = {0};
    struct outcome outcome;

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        pipes[pipe] = what_if_pipe_free(&request, (enum pipe)pipe);
    for (guint i = 0; i < LENGTH(each->lines); i++)
        if (AT(each->lines, struct hot_line, i)->at.file)
            lines[i] = what_if_lines_free(&request, &AT(each->lines, struct hot_line, i)->at, 1);
    bool ran = baseline->build ? what_if_replay(profiler->session, baseline->build, &baseline->perf,
                                                each->index, request, &outcome, err)
                               : program_time(profiler->session, request, &outcome, err);

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        each->speedup_if_free[pipe] = what_if_speedup(&outcome, pipes[pipe]);
    for (guint i = 0; i < LENGTH(each->lines); i++)
        AT(each->lines, struct hot_line, i)->speedup_if_free = what_if_speedup(&outcome, lines[i]);
    hot_lines_rank(each->lines, each->evidence.time_us, HOT_LINES);
    each->limit = limit_by_gain(&each->evidence, each->speedup_if_free);
    if (ran && outcome.status != CALL_FINISHED)
        progress_note(SAY("profile.no_replay", WITH("case", "%u", each->index),
                          WITH_TEXT("why", say_known(outcome.message))));
    else if (request.timeline_slices)
        record_copy(&timeline_type, &profile->timeline, &outcome.timeline);
    record_clear(&outcome_type, &outcome);
    record_clear(&timing_request_type, &request);
    return ran;
}

bool profile_take(struct session *session, struct profile_request request, struct profile *profile,
                  GError **err)
{
    struct profiler profiler = {session, request, .profile = profile};

    *profile = (struct profile){0};
    bool taken = session->op.recipe.layout == LAYOUT_PROGRAM ? time_program(&profiler, err)
                                                             : time_operator(&profiler, err);

    if (taken)
        progress_step(text_lookup("profile.replaying"));
    taken = taken && parallel_for(profile->cases->len, session->project.config.jobs, replay_case,
                                  &profiler, err);
    baseline_clear(&profiler.baseline);
    return taken;
}

void profile_clear(struct profile *profile)
{
    EACH (struct profile_case, each, profile->cases) {
        record_clear(&evidence_type, &each->evidence);
        g_clear_pointer(&each->lines, g_array_unref);
    }
    g_clear_pointer(&profile->cases, g_array_unref);
    record_clear(&timeline_type, &profile->timeline);
}

const struct profile_case *profile_focus(const struct profile *profile)
{
    return AT(profile->cases, struct profile_case, profile->focus);
}

struct bottleneck profile_bottleneck(const struct profile *profile)
{
    struct bottleneck found = {0};

    EACH (const struct profile_case, each, profile->cases)
        bottleneck_add(&found, &each->evidence, each->limit);
    return found;
}
