/* optim review [<op>] */
#include "orchestrator/commands/review.h"

#include "base/process.h"
#include "checkers/excerpt.h"
#include "orchestrator/progress.h"
#include "orchestrator/review/review.h"
#include "workspace/inventory.h"

/* An operator that is to be reviewed. */
struct target {
    const char *name; /* as a command line has it */
    struct session session;
    GError *error; /* why it is not reviewed */
};

static void target_clear(void *item)
{
    struct target *target = item;

    session_clear(&target->session);
    g_clear_error(&target->error);
    *target = (struct target){0};
}

/* Guards that a run shows to be broken join those that the source does. */
static void add_broken_guards(struct review *review, const struct session *session,
                              const struct source_model *source, const GArray *faults)
{
    review_add_faults(review, session->rules, faults);
    EACH (struct finding, breach, review->breaches)
        if (!breach->excerpt)
            breach->excerpt = excerpt_at(source, breach->at);
}

static void give_review(struct review_output *output, const struct target *target,
                        const struct review *review, const struct observed *observed,
                        const struct profiled *profiled)
{
    const struct session *session = &target->session;
    struct review_report report = {
        .op = session->op.name,
        .operand = target->name,
        .rules = session->rules,
        .review = review,
        .shows_all = output->options->all,
        .evidence = observed->evidence,
        .cases = observed->cases,
        .case_numbers = observed->case_numbers,
        .backend = &session->backend.facts,
        .shrunk_from = observed->evidence ? baseline_shrunk_from(&observed->baseline) : NULL,
        .why_static = observed->why_static,
        .failure = observed->failure,
        .profile_path = output->options->from,
        .measured = profiled->is_found ? &profiled->report : NULL,
    };

    review_output_add(output, session->project.root, &session->op.recipe, &report);
}

static bool review_target(struct review_output *output, struct target *target, GError **err)
{
    const struct options *options = output->options;
    struct session *session = &target->session;
    g_autoptr(SourceModel) source =
        source_model_load(session->project.root, &session->op.recipe, err);
    g_auto(Profiled) profiled = {0};
    g_auto(Observed) observed = {0};
    struct review review = {0};

    if (!source ||
        (options->from && !review_read_profile(&profiled, session, source, options, err)) ||
        (!options->is_static && !review_observe(&observed, session, source, err)))
        return false;
    struct review_request request = {
        .source = source,
        .evidence = observed.evidence,
        .card = profiled.is_found ? &profiled.counters : NULL,
        .baseline = observed.cases ? &observed.baseline : NULL,
        .build = observed.baseline.build,
        .case_numbers = observed.case_numbers,
        .looks_for_fixes = true,
        .tree = observed.failure.in[0] ? NULL : session->project.root,
    };
    bool done = review_operator(session, &request, &review, err);

    if (done) {
        add_broken_guards(&review, session, source, observed.faults);
        review_output_rebase(output, session->project.root, &review);
        give_review(output, target, &review, &observed, &profiled);
    }
    record_clear(&review_type, &review);
    return done;
}

static GArray *list_names(const struct options *options, const char *start, GError **err)
{
    GArray *names = NULL;

    if (options->operand)
        strings_add(&names, options->operand);
    else
        names = project_list_operators(start);
    if (!names)
        (void)fail(
            err, STATUS_BAD_INPUT,
            "there is no operator to review: %s holds no folder with op_host/ and "
            "op_kernel/, and no kernel; run optim inside the project, or point to it with -C",
            start);
    return names;
}

/* struct target, each with its project open or with an error. */
static GArray *open_targets(const struct options *options, const char *start, GError **err)
{
    g_autoptr(GArray) names = list_names(options, start, err);
    GArray *targets = NULL;

    EACH (const char *, name, names) {
        struct target *target = APPEND(&targets, &(struct target){.name = *name});

        project_open_source(&target->session.project, &target->session.op, start, *name,
                            &target->error);
    }
    if (targets)
        g_array_set_clear_func(targets, target_clear);
    return targets;
}

/* A failure is left in `target`; only an interrupt ends the command. */
static bool take_turn(struct review_output *output, struct target *target, guint position,
                      guint count, GError **err)
{
    if (target->error || !command_prepare(&target->session, output->options, &target->error))
        return true;
    if (!output->options->operand) /* a simulation's own steps would replace a step */
        (output->options->is_static ? progress_step : progress_note)(
            SAY("project.progress", WITH("op", "%s", target->name),
                WITH("number", "%u", position + 1), WITH("count", "%u", count)));
    review_target(output, target, &target->error);
    return interrupt_check(err);
}

static bool review_targets(struct review_output *output, GArray *targets, GError **err)
{
    g_autoptr(GError) first_error = NULL;
    guint failed = 0;

    for (guint i = 0; i < targets->len; i++) {
        struct target *target = AT(targets, struct target, i);

        if (!take_turn(output, target, i, targets->len, err))
            return false;
        if (target->error && !output->options->operand)
            review_output_add_failure(output, target->name, target->session.project.root,
                                      target->error);
        failed += target->error != NULL;
        if (!first_error)
            first_error = g_steal_pointer(&target->error);
        target_clear(target);
    }
    if (failed == targets->len)
        g_propagate_error(err, g_steal_pointer(&first_error));
    return failed < targets->len;
}

static void open_output(struct review_output *output, const struct options *options,
                        const GArray *targets, cJSON *json)
{
    g_autoptr(GArray) roots = NULL;
    const char *configured = NULL;

    EACH (const struct target, target, targets) {
        if (target->session.project.root)
            strings_add_once(&roots, target->session.project.root);
        configured = configured ? configured : target->session.project.config.lang;
    }
    review_output_open(output, options, command_language(options, configured), roots, json);
}

bool command_review(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(ReviewOutput) output = {0};

    if (options->cases && !options->operand)
        return fail(err, STATUS_BAD_INPUT, "--cases needs the <op> that the cases are for");
    if (!command_check_start(options, err))
        return false;
    g_autoptr(GArray) targets = open_targets(options, command_path(options, "."), err);

    if (!targets)
        return false;
    open_output(&output, options, targets, json);
    if (!review_targets(&output, targets, err))
        return false;
    review_output_finish(&output, status);
    return true;
}
