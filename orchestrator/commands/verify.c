/* optim verify */
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/exam.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

enum { FAILURES_SHOWN = 8 };

static void report_verify(struct document *document, const struct session *session,
                          const struct precision *precision, bool passed, bool shows_all)
{
    struct precision_counts counts = precision_count(precision);

    add_heading(document, 1,
                SAY(passed ? "title.verify_passed" : "title.verify_failed",
                    WITH("op", "%s", session->op.name),
                    WITH_TEXT("clock", say_clock(&session->backend.facts)),
                    WITH("cores", "%d", session->backend.chips[0]->vector_cores),
                    WITH("other", "%d", session->backend.chips[1]->vector_cores)));
    if (session->reference)
        add_paragraph(document, say_precision(precision, session->op.reference_file));
    else
        add_paragraph(document,
                      SAY("verify.no_reference", WITH("count", "%d", counts.run),
                          WITH("failed", "%d", counts.failed),
                          WITH("file", "%s", op_test_file(&session->op, "_reference.py"))));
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
    json_add_string(json, "oracle", session->reference ? "reference" : "none");
    json_add_faults(json, precision->faults);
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
    g_auto(Baseline) baseline = {0};
    g_auto(Document) document = {0};
    struct precision precision = {0};

    if (!command_open(&session, options, err))
        return false;
    if (session.op.recipe.layout == LAYOUT_PROGRAM)
        return program_verify(&session, options, json, status, err);
    if (!command_measure(&session, &baseline, true, err))
        return false;
    progress_step(text_lookup("progress.verify"));
    if (!exam_baseline(&session, &baseline, EXAM_VERIFY, &precision, err))
        return false;
    struct precision_counts counts = precision_count(&precision);
    bool passed = counts.run > 0 && counts.failed == 0;

    *status = passed ? STATUS_OK : STATUS_REJECTED;
    add_json(json, &session, &precision, passed);
    json_add_shrunk(json, baseline_shrunk_from(&baseline));
    report_verify(&document, &session, &precision, passed, options->verbose);
    add_shrunk_note(&document, baseline_shrunk_from(&baseline));
    if (!options->json)
        command_print(&document, session.language);
    record_clear(&precision_type, &precision);
    return true;
}
