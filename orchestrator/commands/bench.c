/* optim bench */
#include "base/redact.h"
#include "orchestrator/commands/bench_demo.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <math.h>
#include <string.h>

struct timing {
    const char *status; /* "pass", "fail" or "skip" */
    double latency_us;  /* NaN unless it passed: the time of a wrong answer means nothing */
    double floor_us;
    struct text problem;
};

static struct timing timing_of(const struct sample *sample)
{
    const struct grade *grade = &sample->baseline[0];
    const struct fault *fault = faults_first_error(grade->outcome.faults);
    struct text message = text_plain(grade->message);

    if (grade->verdict == VERDICT_REFUSED)
        return (struct timing){"skip", NAN, NAN, say_at(grade->outcome.at, message)};
    if (fault)
        return (struct timing){"fail", NAN, NAN, say_at(fault->at, text_plain(fault->message))};
    if (grade->verdict == VERDICT_WRONG)
        return (struct timing){"fail", NAN, NAN, message};
    return (struct timing){"pass", grade->outcome.evidence.time_us,
                           grade->outcome.evidence.floor_us, message};
}

static void report_bench(struct document *document, const struct session *session,
                         const struct sample_set *set)
{
    const GArray *samples = set->samples;
    g_autoptr(GArray) warnings = NULL;

    add_heading(document, 1,
                SAY("title.bench", WITH("op", "%s", session->op.name),
                    WITH_TEXT("clock", say_clock(&session->backend.facts)),
                    WITH_TEXT("soc", say_chip(&session->backend.facts))));
    add_table(document);
    add_number_column(document, "column.case");
    add_text_column(document, "column.shape");
    add_text_column(document, "column.dtype");
    add_text_column(document, "column.status");
    add_number_column(document, "column.time");
    add_number_column(document, "column.floor");
    for (guint i = 0; i < samples->len; i++) {
        const struct sample *sample = AT(samples, struct sample, i);
        struct timing timing = timing_of(sample);

        add_cellf(document, "%u", i);
        add_cellf(document, "%s", sample_shapes(sample));
        add_cellf(document, "%s", sample_dtypes(sample));
        add_cell(document, say_named("word", timing.status));
        add_cellf(document, "%s", say_time(timing.latency_us));
        add_cellf(document, "%s", say_time(timing.floor_us));
    }
    for (guint i = 0; i < samples->len; i++) {
        struct text problem = timing_of(AT(samples, struct sample, i)).problem;

        if (problem.in[0])
            add_bullet(document,
                       SAY("bench.problem", WITH("case", "%u", i), WITH_TEXT("why", problem)));
        EACH (const struct fault, fault, AT(samples, struct sample, i)->baseline[0].outcome.faults)
            if (fault->severity == SEVERITY_WARNING)
                faults_add(&warnings, fault);
    }
    add_faults(document, warnings);
    if (set->timing.only)
        add_paragraph(document, text_lookup("bench.timing_only"));
    else if (!session->reference)
        add_paragraph(document, text_lookup("bench.no_reference"));
}

/* The file has no place for a label, so stderr carries it, even under --quiet. */
void bench_print_csv_head(const struct session *session)
{
    struct text label = SAY("bench.clock", WITH_TEXT("clock", say_clock(&session->backend.facts)));

    progress_stop();
    fprintf(stderr, "%s\n", label.in[session->language]);
    puts("case,status,latency_us");
}

void bench_print_csv_row(const char *name, const char *status, double latency_us)
{
    g_autofree char *shown = redact_text(name);
    g_autoptr(GString) cell = g_string_new(shown);

    /* A spreadsheet takes text that begins like a formula for one. */
    if (*name && strchr("=+-@", *name))
        g_string_prepend_c(cell, '\'');
    if (strpbrk(name, ",;\"\r\n")) {
        g_string_replace(cell, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(cell, '"'), '"');
    }
    printf("%s,%s,%s\n", cell->str, status, isnan(latency_us) ? "" : internf("%.3f", latency_us));
}

static void print_csv(const struct session *session, const struct baseline *baseline)
{
    const GArray *samples = baseline->perf.samples;
    const char *own_shapes = baseline_shrunk_from(baseline);

    bench_print_csv_head(session);
    if (baseline->perf.timing.only)
        fprintf(stderr, "%s\n", text_lookup("bench.timing_only").in[session->language]);
    if (own_shapes)
        fprintf(stderr, "%s\n",
                SAY("cases.shrunk", WITH("shapes", "%s", own_shapes)).in[session->language]);
    for (guint i = 0; i < samples->len; i++) {
        struct timing timing = timing_of(AT(samples, struct sample, i));

        bench_print_csv_row(internf("%u", i), timing.status, timing.latency_us);
    }
}

static void add_json(cJSON *json, const struct session *session, const struct baseline *baseline)
{
    bool is_unchecked = baseline->perf.timing.only;

    json_add_string(json, "op", session->op.name);
    json_add_backend(json, &session->backend.facts);
    json_add_shrunk(json, baseline_shrunk_from(baseline));
    cJSON_AddBoolToObject(json, "timing_only", is_unchecked);

    cJSON *cases = cJSON_AddArrayToObject(json, "cases");

    for (guint i = 0; i < baseline->perf.samples->len; i++) {
        const struct sample *sample = AT(baseline->perf.samples, struct sample, i);
        const struct grade *grade = &sample->baseline[0];
        struct timing timing = timing_of(sample);
        cJSON *entry = json_append(cases);

        cJSON_AddNumberToObject(entry, "case", i);
        json_add_string(entry, "status", timing.status);
        cJSON_AddNumberToObject(entry, "latency_us", timing.latency_us);
        cJSON_AddNumberToObject(entry, "floor_us", timing.floor_us);
        json_add_string(entry, "message", timing.problem.in[session->language]);
        json_add_string(entry, "shapes", sample_shapes(sample));
        json_add_string(entry, "dtypes", sample_dtypes(sample));
        json_add_string(entry, "verdict",
                        is_unchecked && grade->verdict == VERDICT_PASS
                            ? "not_run"
                            : verdict_names[grade->verdict]);
        cJSON_AddBoolToObject(entry, "moved_data", !grade->outcome.is_timing_only);
        json_add_faults(entry, grade->outcome.faults);
    }
}

static bool refuse_timing_only(GError **err)
{
    return fail(err, STATUS_BAD_INPUT,
                "--timing-only is for an operator's cases on the simulator. Leave it out for a "
                "card, a demo or a stand-alone program");
}

bool command_bench(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    g_auto(Session) session = {0};
    g_auto(Baseline)
        baseline = {.perf = {.skips_other_chip = true, .timing.only = options->timing_only}};
    g_auto(Document) document = {0};
    g_autoptr(GError) error = NULL;

    if (bench_demo_is_asked(options))
        return options->timing_only ? refuse_timing_only(err)
                                    : command_bench_demo(options, json, status, err);
    if (!command_open(&session, options, &error)) {
        /* An error with a place is about a project's file, and not about the name. */
        if (!session.op.name && !error_location(error).file && !options->timing_only &&
            bench_demo_takes(options))
            return command_bench_demo(options, json, status, err);
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    if (options->timing_only &&
        (!session_is_simulated(&session) || session.op.recipe.layout == LAYOUT_PROGRAM))
        return refuse_timing_only(err);
    if (!session_is_simulated(&session))
        return bench_measured(&session, options, json, status, err);
    if (session.op.recipe.layout == LAYOUT_PROGRAM)
        return program_bench(&session, options, json, status, err);
    if (!command_measure(&session, &baseline, true, err))
        return false;
    add_json(json, &session, &baseline);
    EACH (const struct sample, sample, baseline.perf.samples)
        if (strcmp(timing_of(sample).status, "fail") == 0)
            *status = STATUS_REJECTED;
    report_bench(&document, &session, &baseline.perf);
    add_shrunk_note(&document, baseline_shrunk_from(&baseline));
    if (options->csv)
        print_csv(&session, &baseline);
    else if (!options->json)
        command_print(&document, session.language);
    return true;
}
