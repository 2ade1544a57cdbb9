/* optim bench and optim profile, on a back end that measures. */
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/measure.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/measured.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

struct bench {
    struct baseline baseline;
    struct measurement measurement;
    GArray *rows; /* struct time_row */
};

static void bench_clear(struct bench *bench)
{
    baseline_clear(&bench->baseline);
    record_clear(&measurement_type, &bench->measurement);
    g_clear_pointer(&bench->rows, g_array_unref);
}
typedef struct bench Bench; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

/* The time of a wrong answer means nothing, and the user's command may not look at its answers. */
static bool apply_check(const struct build *build, GArray *series, GError **err)
{
    struct own_tests tests = {0};
    bool ran = build->backend->ops->test(build->program, &tests, err);

    EACH (const struct own_test, test, tests.tests)
        EACH (struct case_time, time, test->status == CASE_FAIL ? series : NULL)
            case_time_mark(time, CASE_FAIL, test->message);
    record_clear(&own_tests_type, &tests);
    return ran;
}

static bool take_times(struct session *session, struct bench *bench, GError **err)
{
    struct baseline *baseline = &bench->baseline;
    g_autoptr(GArray) cases = NULL;

    if (!command_measure(session, baseline, true, err))
        return false;
    progress_step(text_lookup("progress.time"));
    if (!measure(session, baseline, (struct contest){baseline->build, NULL, true},
                 &bench->measurement, err) ||
        (!baseline_runs_cases(baseline) &&
         !apply_check(baseline->build, bench->measurement.before, err)))
        return false;
    EACH (const struct sample, sample, baseline->perf.samples) {
        struct run_case shown = {.shapes = sample_shapes(sample), .dtypes = sample_dtypes(sample)};
        const struct fault *fault = faults_first_error(sample->baseline[0].outcome.faults);

        if (fault)
            case_time_mark(AT(bench->measurement.before, struct case_time, LENGTH(cases)),
                           CASE_FAIL, fault->message);
        APPEND(&cases, &shown);
    }
    bench->rows = measurement_rows(&bench->measurement, cases);
    return true;
}

static void add_json(cJSON *json, const struct session *session, const struct bench *bench)
{
    json_add_string(json, "op", session->op.name);
    json_add_backend(json, &session->backend.facts);
    json_add_method(json, &session->backend.facts, &session->project.config.timing);
    json_add_shrunk(json, baseline_shrunk_from(&bench->baseline));
    cJSON *cases = cJSON_AddArrayToObject(json, "cases");

    for (guint i = 0; i < LENGTH(bench->rows); i++) {
        const struct time_row *row = AT(bench->rows, struct time_row, i);
        cJSON *entry = json_append_case(cases, row, i);

        json_add_case_time(entry, AT(bench->measurement.before, struct case_time, i));
        cJSON_AddNumberToObject(entry, "reference_us", row->reference_us);
        cJSON_AddNullToObject(entry, "floor_us");
        json_add_string(entry, "shapes", row->shapes);
        json_add_string(entry, "dtypes", row->dtypes);
    }
}

static void report(struct document *document, const struct session *session,
                   const struct bench *bench)
{
    const struct backend_facts *backend = &session->backend.facts;

    add_heading(document, 1,
                SAY("title.bench", WITH("op", "%s", session->op.name),
                    WITH_TEXT("clock", say_clock(backend)), WITH_TEXT("soc", say_chip(backend))));
    add_shrunk_note(document, baseline_shrunk_from(&bench->baseline));
    add_measured_times(document, bench->rows, &bench->measurement);
    add_measured_pipes(document, bench->rows, bench->measurement.before);
    if (!session->reference && baseline_runs_cases(&bench->baseline))
        add_paragraph(document, text_lookup("bench.no_reference"));
    add_heading(document, 2, text_lookup("heading.conditions"));
    add_method(document, backend, &session->project.config.timing);
    add_environment(document, backend);
}

bool bench_measured(struct session *session, const struct options *options, cJSON *json,
                    enum status *status, GError **err)
{
    g_auto(Bench) bench = {.baseline.perf.skips_other_chip = true};
    g_auto(Document) document = {0};

    if (!take_times(session, &bench, err))
        return false;
    if (series_failure(bench.measurement.before, NULL) ||
        !series_has_pass(bench.measurement.before))
        *status = STATUS_REJECTED;
    add_json(json, session, &bench);
    report(&document, session, &bench);
    if (options->csv) {
        bench_print_csv_head(session);
        EACH (const struct time_row, row, bench.rows)
            bench_print_csv_row(row->name, case_status_names[row->status], row->after_us);
    } else if (!options->json) {
        command_print(&document, session->language);
    }
    return true;
}
