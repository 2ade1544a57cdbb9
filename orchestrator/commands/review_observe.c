/* Runs an operator for its review, or says why that cannot be done. */
#include "base/files.h"
#include "checkers/facts/cube.h"
#include "orchestrator/commands/review.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/program/program.h"
#include "orchestrator/report/phrases.h"

#include <string.h>

static void add_faults_of(struct observed *observed, const struct outcome *outcome)
{
    EACH (const struct fault, fault, outcome->faults)
        faults_add(&observed->faults, fault);
}

/* A compiler's words go on for pages, and its first line has the cause. */
static struct text say_error(const GError *error)
{
    return say_at(error_location(error),
                  text_plain(internf("%.*s", (int)strcspn(error->message, "\n"), error->message)));
}

static bool observe_program(struct observed *observed, struct session *session, GError **err)
{
    g_auto(ProgramExam) exam = {0};

    if (!program_examine(session, ON_TIMED_CHIP, &exam, err))
        return false;
    add_faults_of(observed, &exam.outcome);
    if (exam.outcome.status == CALL_FINISHED && exam.outcome.evidence.launches)
        record_copy(&evidence_type, APPEND(&observed->evidence, &(struct evidence){0}),
                    &exam.outcome.evidence);
    else
        observed->why_static = program_failure(&exam);
    return true;
}

static bool observe_operator(struct observed *observed, struct session *session, GError **err)
{
    struct baseline *baseline = &observed->baseline;
    g_autoptr(GError) failure = NULL;

    if (!command_measure(session, baseline, false, err))
        return false;
    observed->evidence = baseline_evidence(&baseline->perf);
    EACH (const struct sample, sample, baseline->perf.samples) {
        struct run_case ran = {.shapes = sample_shapes(sample), .dtypes = sample_dtypes(sample)};
        guint number = LENGTH(observed->cases);

        add_faults_of(observed, &sample->baseline[0].outcome);
        APPEND(&observed->cases, &ran);
        if (grade_finished(&sample->baseline[0]))
            APPEND(&observed->case_numbers, &number);
    }
    if (!baseline_check(baseline, &failure))
        *(observed->evidence ? &observed->failure : &observed->why_static) = say_error(failure);
    return true;
}

static bool has_oversized_case(const struct baseline *baseline)
{
    EACH (const struct case_spec, spec, baseline->cases)
        if (case_size(spec) > CASE_ELEMENT_LIMIT)
            return true;
    EACH (const struct sample, sample, baseline->perf.samples)
        if (outcome_is_too_large(&sample->baseline[0].outcome))
            return true;
    return false;
}

static bool is_in_file_for_optim(const struct session *session, const GError *error)
{
    const char *file = error_location(error).file;

    return file && (file == session->op.cases_file || file == session->op.reference_file) &&
           g_file_test(path_join(session->project.root, file), G_FILE_TEST_EXISTS);
}

/* The user's own mistake, or the machine's, must not pass for a limit of the simulator. */
static bool is_simulators_limit(const struct baseline *baseline, const struct session *session,
                                const struct source_model *source, const GError *error)
{
    if (error_status(error) != STATUS_BAD_INPUT)
        return error_status(error) == STATUS_UNSUPPORTED;
    if (has_oversized_case(baseline))
        return true;
    if (is_in_file_for_optim(session, error))
        return false;
    return baseline->build ? !baseline->cases : uses_cube(source);
}

bool review_observe(struct observed *observed, struct session *session,
                    const struct source_model *source, GError **err)
{
    bool is_program = session->op.recipe.layout == LAYOUT_PROGRAM;
    g_autoptr(GError) error = NULL;

    if (session->op.is_source_only || (session->op.uncallable && !is_program)) {
        observed->why_static = say_error(session->op.uncallable);
        return true;
    }
    if (!session_is_simulated(session))
        session->choice = (struct backend_choice){&sim_backend, "backend.trace"};
    if ((is_program ? observe_program : observe_operator)(observed, session, &error))
        return true;
    if (is_simulators_limit(&observed->baseline, session, source, error)) {
        observed->why_static = say_error(error);
        return true;
    }
    if (error_status(error) == STATUS_INTERRUPTED)
        g_propagate_error(err, g_steal_pointer(&error));
    else
        error_set(err, error_status(error), error_location(error),
                  "%s\nTo review the source alone, add --static.", error->message);
    return false;
}

void observed_clear(struct observed *observed)
{
    baseline_clear(&observed->baseline);
    record_list_free(&evidence_type, &observed->evidence);
    g_clear_pointer(&observed->cases, g_array_unref);
    g_clear_pointer(&observed->case_numbers, g_array_unref);
    g_clear_pointer(&observed->faults, g_array_unref);
}
