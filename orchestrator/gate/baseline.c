#include "orchestrator/gate/baseline.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/random.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/generate.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/model_cases.h"
#include "orchestrator/gate/presume.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/time_alone.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/progress.h"

static bool read_cases(struct baseline *baseline, const struct session *session, GError **err)
{
    const char *path = path_join(session->project.root, session->op.cases_file);

    baseline->cases_file = session->op.cases_file;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    baseline->cases_text = file_read(path, err);
    return baseline->cases_text &&
           cases_parse(baseline->cases_text, baseline->cases_file, &baseline->cases, err);
}

bool baseline_open(struct baseline *baseline, struct session *session, GError **err)
{
    if (!read_cases(baseline, session, err) || !session_start_backend(session, err))
        return false;
    baseline->backend = &session->backend;
    if (session->op.reference_file)
        session->reference = reference_open(session, err);
    return session->reference || !session->op.reference_file;
}

bool baseline_share_cases(struct baseline *baseline, const struct baseline *other, GError **err)
{
    baseline->cases_file = other->cases_file ? other->cases_file : baseline->cases_file;
    if (!other->cases)
        return true;
    baseline->cases_text = g_bytes_ref(other->cases_text);
    return cases_parse(baseline->cases_text, baseline->cases_file, &baseline->cases, err);
}

bool baseline_runs_cases(const struct baseline *baseline)
{
    return baseline->backend && baseline->backend->ops->run;
}

static struct build *build_tree(struct baseline *baseline, const struct session *session,
                                const char *tree, GError **err)
{
    int jobs = session->project.config.jobs;
    g_autoptr(GError) error = NULL;
    struct build *build = session_build(session, baseline->backend, tree, NULL, jobs, &error);

    if (build)
        return build;
    if (tree == session->project.root || !build_error_is_verdict(error)) {
        g_propagate_error(err, g_steal_pointer(&error));
        return NULL;
    }
    baseline->fallback_root = session->project.root;
    return session_build(session, baseline->backend, tree, baseline->fallback_root, jobs, err);
}

bool baseline_build(struct baseline *baseline, const struct session *session, const char *tree,
                    bool save, GError **err)
{
    progress_step(SAY(baseline->backend->facts.simulated ? "progress.build" : "progress.real_build",
                      WITH("op", "%s", session->op.name)));
    baseline->build = build_tree(baseline, session, tree, err);
    if (!baseline->build || baseline->cases || !baseline_runs_cases(baseline))
        return baseline->build != NULL;
    progress_step(text_lookup("progress.generate"));
    baseline->cases_text =
        (reference_is_model(session->reference) ? model_cases_generate
                                                : cases_generate)(session, baseline->build, err);
    if (!baseline->cases_text ||
        !cases_parse(baseline->cases_text, baseline->cases_file, &baseline->cases, err))
        return false;
    if (!save)
        return true;
    progress_note(SAY("progress.generated", WITH("count", "%u", baseline->cases->len),
                      WITH("file", "%s", baseline->cases_file)));
    return file_write(path_join(session->project.root, baseline->cases_file),
                      g_bytes_get_data(baseline->cases_text, NULL),
                      g_bytes_get_size(baseline->cases_text), err);
}

/* Otherwise the outputs that it leaves out would be checked against nothing, in silence. */
static bool check_reference_fits(const struct session *session, const struct sample *sample,
                                 GError **err)
{
    guint returned = 0, covered = sample->reference_count;

    EACH (const struct value, value, sample->baseline[0].outcome.results)
        if (value->writable || g_str_has_prefix(value->name, "output"))
            returned += LENGTH(value->tensors);
    if (!session->reference || sample->baseline[0].outcome.status != CALL_FINISHED ||
        covered >= returned)
        return true;
    return fail_at(err, STATUS_BAD_INPUT, session->op.reference_file, 0,
                   "the reference returns %u tensors, and the operator has %u outputs. Return what "
                   "it returns, and then the arguments that it writes",
                   covered, returned);
}

static bool check_cases(const GArray *cases, const struct schema *schema, GError **err)
{
    EACH (const struct case_spec, spec, cases) {
        if (case_size(spec) > CASE_ELEMENT_LIMIT)
            return fail_at(
                err, STATUS_BAD_INPUT, spec->at.file, spec->at.line,
                "this case is above the size limit of %d elements in all. Make it smaller",
                CASE_ELEMENT_LIMIT);
        if (!case_check_outputs(spec, schema, err))
            return false;
    }
    return true;
}

static guint find_original(const GArray *cases, const struct case_spec *spec)
{
    for (guint i = 0; AT(cases, struct case_spec, i) != spec; i++)
        if (AT(cases, struct case_spec, i)->json == spec->json)
            return i + 1;
    return 0;
}

static void add_samples(struct baseline *baseline, const struct session *session)
{
    struct random random = case_seeds(session);

    EACH (const struct case_spec, spec, baseline->cases)
        sample_set_add(&baseline->perf, spec, SAMPLE_PERF, random_next(&random))->original =
            find_original(baseline->cases, spec);
}

bool baseline_measure(struct baseline *baseline, const struct session *session, GError **err)
{
    if (!baseline_runs_cases(baseline))
        return true;
    progress_step(SAY("progress.measure", WITH("count", "%u", baseline->cases->len)));
    if (!check_cases(baseline->cases, &session->op.schema, err) ||
        (reference_is_model(session->reference) &&
         !(model_cases_adopt(session, baseline->build, baseline->cases, err) &&
           check_cases(baseline->cases, &session->op.schema, err))))
        return false;
    if (!baseline->perf.samples)
        add_samples(baseline, session);
    if (baseline->perf.timing.only
            ? !time_alone(session, baseline->build, &baseline->perf, err)
            : !trial_establish(session, baseline->build, &baseline->perf, 0, err))
        return false;
    baseline->patience_s = 2 + 10 * baseline->perf.seconds;
    baseline->perf.pace = effort_pace(&baseline->perf);
    EACH (const struct sample, sample, baseline->perf.samples) {
        const struct grade *grade = &sample->baseline[0];

        if (outcome_is_too_large(&grade->outcome))
            return fail_at(
                err, STATUS_BAD_INPUT, sample->spec.at.file, sample->spec.at.line,
                "this case is above the simulator's instruction limit: it takes %s. Make "
                "it smaller",
                effort_excess(&grade->outcome));
        if (grade->verdict == VERDICT_UNSUPPORTED)
            return fail_at(err, STATUS_UNSUPPORTED, grade->outcome.at.file, grade->outcome.at.line,
                           "%s", grade->message);
        if (!baseline->perf.timing.only && !check_reference_fits(session, sample, err))
            return false;
    }
    return true;
}

/* What is done beside the build. */
struct head_start {
    struct baseline *baseline;
    const struct session *session;
    bool has_final_cases; /* else the build has a say in them */
};

static bool start_ahead(void *context, GError **err)
{
    const struct head_start *start = context;
    struct baseline *baseline = start->baseline;

    if (!baseline_runs_cases(baseline) || baseline->perf.timing.only)
        return true;
    if (!start->has_final_cases)
        return reference_warm_up(start->session, err);
    if (!check_cases(baseline->cases, &start->session->op.schema, err))
        return false;
    add_samples(baseline, start->session);
    return inputs_plan(start->session, &baseline->perf, 0, true, err);
}

bool baseline_establish(struct baseline *baseline, const struct session *session, const char *tree,
                        bool save, GError **err)
{
    struct head_start start = {baseline, session,
                               baseline->cases && !reference_is_model(session->reference)};
    struct side_task *ahead = side_task_start(start_ahead, &start, session->project.config.jobs);

    return side_task_finish(ahead, baseline_build(baseline, session, tree, save, err), err) &&
           baseline_measure(baseline, session, err);
}

/* As a sentence. A fault's message may be one already. */
static const char *describe_failure(const struct grade *grade, const struct fault *fault)
{
    const char *why =
        fault && fault->message != grade->message
            ? internf("%s; %s: %s", grade->message, fault_kind_names[fault->kind], fault->message)
            : grade->message;

    return g_str_has_suffix(why, ".") ? why : internf("%s.", why);
}

bool baseline_check(const struct baseline *baseline, GError **err)
{
    bool proves_something = false;

    for (guint i = 0; i < baseline->perf.samples->len; i++) {
        const struct sample *sample = AT(baseline->perf.samples, struct sample, i);
        bool fails_repeat = !baseline->backend->facts.simulated &&
                            grade_is_right(&sample->baseline[0]) &&
                            !grade_is_right(&sample->baseline[1]);
        const struct grade *grade = &sample->baseline[fails_repeat];
        const struct fault *fault = faults_first_error(grade->outcome.faults);
        struct location at = fault ? fault->at : sample->spec.at;

        proves_something |= grade_is_right(grade);
        if (grade->verdict == VERDICT_REFUSED)
            return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                           "the operator refuses case %u (%s): %s. Change or remove the case", i,
                           sample_label(sample), grade->message);
        if (grade->verdict == VERDICT_WRONG || grade->verdict == VERDICT_STOPPED)
            return fail_at(err, STATUS_REJECTED, at.file, at.line,
                           "the baseline fails case %u (%s): %s optim only speeds up an "
                           "operator that is right: mend it first (`optim verify` shows more)",
                           i, sample_label(sample), describe_failure(grade, fault));
    }
    return proves_something ||
           fail_at(err, STATUS_REJECTED, baseline->cases_file, 0,
                   "no case proves anything: every expected output is NaN or was never written. "
                   "Give the inputs a `range` in which the operator is defined, or mend it");
}

bool baseline_fail_control(const char *failure, GError **err)
{
    return fail(
        err, STATUS_ENVIRONMENT,
        "the baseline now fails what it passed before, so no change is blamed: %s\n"
        "Once the device and your commands are well again, go on with `optim run --resume`, "
        "or repeat `optim try`",
        failure);
}

const char *baseline_shrunk_from(const struct baseline *baseline)
{
    EACH (const struct case_spec, spec, baseline->cases)
        if (spec->shrunk_from)
            return spec->shrunk_from;
    return NULL;
}

void baseline_clear(struct baseline *baseline)
{
    build_free(baseline->build);
    g_clear_pointer(&baseline->cases_text, g_bytes_unref);
    record_list_free(&case_spec_type, &baseline->cases);
    sample_set_clear(&baseline->perf);
    sample_set_clear(&baseline->again);
    domain_clear(&baseline->domain);
    g_clear_pointer(&baseline->hangs, g_array_unref);
    g_clear_pointer(&baseline->unfit, g_array_unref);
    presume_forget(&baseline->proofs);
    *baseline = (struct baseline){0};
}
