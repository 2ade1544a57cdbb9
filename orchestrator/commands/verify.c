/* optim verify */
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/panel.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

enum { FAILURES_SHOWN = 8 };

static struct text say_title(const struct session *session, bool passed)
{
    const struct backend *backend = &session->backend;
    struct blank op = WITH("op", "%s", session->op.name);

    if (!backend->facts.simulated)
        return SAY(passed ? "title.card_verify_passed" : "title.card_verify_failed", op,
                   WITH("backend", "%s", backend->facts.name),
                   WITH_TEXT("soc", say_chip(&backend->facts)));
    return SAY(passed ? "title.verify_passed" : "title.verify_failed", op,
               WITH_TEXT("clock", say_clock(&backend->facts)),
               WITH("cores", "%d", backend->chips[0]->vector_cores),
               WITH("other", "%d", backend->chips[1]->vector_cores));
}

/* Of the project's own tests, one must pass and none may fail: a skip is no pass. */
static bool has_passed(const struct precision *precision)
{
    struct precision_counts counts = precision_count(precision);
    const struct own_tests *tests = &precision->tests;

    if (tests->source && (own_tests_count(tests, CASE_FAIL) || !own_tests_count(tests, CASE_PASS)))
        return false;
    return counts.failed == 0 && (counts.run > 0 || (tests->source && !precision->rows));
}

static void report_verify(struct document *document, const struct session *session,
                          const struct precision *precision, bool passed, bool shows_all)
{
    struct precision_counts counts = precision_count(precision);

    add_heading(document, 1, say_title(session, passed));
    if (session->reference || !precision->rows)
        add_paragraph(document, say_precision(precision, session->op.reference_file));
    else
        add_paragraph(document,
                      say_then(SAY("verify.no_reference", WITH("count", "%d", counts.run),
                                   WITH("failed", "%d", counts.failed),
                                   WITH("file", "%s", op_test_file(&session->op, "_reference.py"))),
                               say_other_checks(precision)));
    add_precision_notes(document, precision);
    if (precision->faults) {
        add_heading(document, 2, text_lookup("heading.faults"));
        add_faults(document, precision->faults);
    }
    if (counts.failed) {
        add_heading(document, 2, text_lookup("heading.failures"));
        add_failures(document, precision, shows_all ? G_MAXINT : FAILURES_SHOWN);
    }
}

static void add_json(cJSON *json, const struct session *session, const struct precision *precision,
                     bool passed)
{
    struct precision_counts counts = precision_count(precision);

    json_add_string(json, "op", session->op.name);
    json_add_backend(json, &session->backend.facts);
    cJSON_AddBoolToObject(json, "passed", passed);
    cJSON_AddNumberToObject(json, "cases_run", counts.run);
    cJSON_AddNumberToObject(json, "cases_failed", counts.failed);
    cJSON_AddNumberToObject(json, "cases_left_out", counts.refused + counts.left_out);
    cJSON_AddNumberToObject(json, "distinct_shapes", counts.distinct_shapes);
    json_add_string(json, "oracle", session->reference && precision->rows ? "reference" : "none");
    json_add_strings(json, "ignored_outputs", precision->ignored_outputs);
    json_add_faults(json, precision->faults);
    json_add_own_tests(json, &precision->tests);
    if (!session->backend.facts.simulated) {
        g_autoptr(GArray) unchecked = NULL;

        precision_list_unchecked(precision, &unchecked);
        json_add_strings(json, "checks_not_run", unchecked);
    }
    cJSON *failures = cJSON_AddArrayToObject(json, "failures");

    for (guint i = 0; i < LENGTH(precision->rows); i++) {
        const struct precision_row *row = AT(precision->rows, struct precision_row, i);
        cJSON *entry = row->counted && !row->passed ? json_append(failures) : NULL;

        if (!entry)
            continue;
        cJSON_AddNumberToObject(entry, "case", i);
        json_add_string(entry, "shapes", row->shapes);
        json_add_string(entry, "dtypes", row->dtypes);
        json_add_string(entry, "message", row->message);
    }
}

bool command_verify(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Panel) panel = {0};
    g_auto(Document) document = {0};
    struct precision precision = {0};

    if (!command_open(&session, options, err))
        return false;
    if (session.op.recipe.layout == LAYOUT_PROGRAM && session_is_simulated(&session))
        return program_verify(&session, options, json, status, err);
    if (!panel_open(&panel, &session, err) ||
        !panel_establish(&panel, &session, session.project.root, err))
        return false;
    progress_step(text_lookup("progress.verify"));
    if (!panel_examine_baseline(&panel, &session, EXAM_VERIFY, &precision, err)) {
        record_clear(&precision_type, &precision);
        return false;
    }
    bool passed = has_passed(&precision);
    const char *shrunk_from = baseline_shrunk_from(panel_examiner(&panel));

    *status = passed ? STATUS_OK : STATUS_REJECTED;
    add_json(json, &session, &precision, passed);
    json_add_shrunk(json, shrunk_from);
    report_verify(&document, &session, &precision, passed, options->verbose);
    add_shrunk_note(&document, shrunk_from);
    if (!options->json)
        command_print(&document, session.language);
    record_clear(&precision_type, &precision);
    return true;
}
