/* optim review */
#include "orchestrator/review/review.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/program/program.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

/* What a run of the operator adds to its source. */
struct observed {
    GArray *evidence; /* struct evidence; NULL for a review of the source only */
    GArray *faults;   /* struct fault */
    struct text why_static;
    const char *shrunk_from;
    struct baseline baseline;
};

static void add_faults_of(struct observed *observed, const struct outcome *outcome)
{
    EACH (const struct fault, fault, outcome->faults)
        faults_add(&observed->faults, fault);
}

static bool gather_program_evidence(struct session *session, struct observed *observed,
                                    GError **err)
{
    g_auto(ProgramExam) exam = {0};
    g_autoptr(GError) error = NULL;

    if (program_examine(session, ON_TIMED_CHIP, &exam, &error)) {
        add_faults_of(observed, &exam.outcome);
        if (exam.outcome.status == CALL_FINISHED && exam.outcome.evidence.launches)
            record_copy(&evidence_type, APPEND(&observed->evidence, &(struct evidence){0}),
                        &exam.outcome.evidence);
        else
            observed->why_static = program_failure(&exam);
    } else if (error_status(error) == STATUS_UNSUPPORTED) {
        observed->why_static = say_at(error_location(error), text_plain(error->message));
    } else {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    return true;
}

/* What the simulator refuses, or has no cases for, is reviewed from its source, and `why_static`
 * says so. */
static bool gather_evidence(struct session *session, struct observed *observed, GError **err)
{
    struct baseline *baseline = &observed->baseline;
    g_autoptr(GError) error = NULL;

    if (session->op.recipe.layout == LAYOUT_PROGRAM)
        return gather_program_evidence(session, observed, err);
    if (command_measure(session, baseline, false, &error)) {
        observed->evidence = baseline_evidence(&baseline->perf);
        observed->shrunk_from = baseline_shrunk_from(baseline);
        EACH (const struct sample, sample, baseline->perf.samples)
            add_faults_of(observed, &sample->baseline[0].outcome);
        if (!observed->evidence)
            baseline_check(baseline, &error);
    } else if (error_status(error) != STATUS_UNSUPPORTED &&
               !(error_status(error) == STATUS_BAD_INPUT && baseline->build && !baseline->cases)) {
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    if (error)
        observed->why_static = say_at(error_location(error), text_plain(error->message));
    return true;
}

static void report_review(struct document *document, const struct session *session,
                          const struct review *review, const GArray *evidence,
                          struct text why_static)
{
    const struct backend_facts *backend = &session->backend.facts;

    add_heading(document, 1,
                SAY(evidence ? "title.review" : "title.static_review",
                    WITH("op", "%s", session->op.name), WITH_TEXT("clock", say_clock(backend)),
                    WITH_TEXT("soc", evidence ? say_chip(backend) : text_plain(""))));
    if (why_static.in[0])
        add_paragraph(document, SAY("review.fallback", WITH_TEXT("why", why_static)));
    if (evidence)
        add_paragraph(document,
                      say_then(SAY("insight.limit", WITH_TEXT("limit", say_bottleneck(evidence))),
                               say_floor(evidence)));
    add_heading(document, 2, text_lookup("heading.problems"));
    add_findings(document, review, NULL);
    add_heading(document, 2, text_lookup("heading.clean"));
    add_rule_states(document, session->rules, review);
    if (review->notes || review->breaches) {
        add_heading(document, 2, text_lookup("heading.notes"));
        add_review_notes(document, review);
    }
}

bool command_review(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Document) document = {0};
    struct observed observed = {0};
    struct review review;

    if (!command_open(&session, options, err))
        return false;
    if (!session_is_simulated(&session))
        session.choice = (struct backend_choice){&sim_backend, "backend.trace"};
    g_autoptr(SourceModel) source = session_read_source(&session, session.project.root, err);

    bool done = source && (options->is_static || gather_evidence(&session, &observed, err));
    const struct build *build = observed.baseline.build;
    struct review_request request = {source, observed.evidence,
                                     NULL,   build ? &observed.baseline : NULL,
                                     build,  session.project.root};

    done = done && review_operator(&session, &request, &review, err);
    baseline_clear(&observed.baseline);
    if (!done)
        return false;
    review_add_faults(&review, session.rules, observed.faults);
    if (options->strict && LENGTH(review.findings) > 0)
        *status = STATUS_REJECTED;
    json_add_string(json, "op", session.op.name);
    cJSON_AddBoolToObject(json, "static", !observed.evidence);
    json_add_string(json, "why_static", observed.why_static.in[session.language]);
    if (observed.evidence)
        json_add_backend(json, &session.backend.facts);
    json_add_shrunk(json, observed.shrunk_from);
    json_add_review(json, &review, session.language);
    report_review(&document, &session, &review, observed.evidence, observed.why_static);
    add_shrunk_note(&document, observed.shrunk_from);
    if (!options->json)
        command_print(&document, session.language);
    record_clear(&review_type, &review);
    record_list_free(&evidence_type, &observed.evidence);
    g_clear_pointer(&observed.faults, g_array_unref);
    return true;
}
