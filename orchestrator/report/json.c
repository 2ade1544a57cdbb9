#include "orchestrator/report/json.h"

#include "base/redact.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

#include <math.h>

cJSON *json_new(void)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddNumberToObject(object, "format_version", JSON_FORMAT_VERSION);
    return object;
}

char *json_format(const cJSON *json)
{
    g_autoptr(cJSON) shown = cJSON_Duplicate(json, true);

    redact_json(shown);
    char *printed = cJSON_Print(shown);
    g_autofree char *valid = g_utf8_make_valid(printed, -1);

    cJSON_free(printed);
    return g_strconcat(valid, "\n", NULL);
}

void json_add_string(cJSON *object, const char *key, const char *string)
{
    cJSON_AddItemToObject(object, key, string ? cJSON_CreateString(string) : cJSON_CreateNull());
}

void json_add_strings(cJSON *object, const char *key, const GArray *strings)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);

    EACH (const char *, string, strings)
        cJSON_AddItemToArray(array, cJSON_CreateString(*string));
}

void json_add_count(cJSON *object, const char *key, int64_t count)
{
    cJSON_AddNumberToObject(object, key, count > 0 ? (double)count : NAN);
}

cJSON *json_append(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToArray(array, object);
    return object;
}

void json_add_location(cJSON *object, struct location at)
{
    json_add_string(object, "file", at.file);
    cJSON_AddItemToObject(object, "line",
                          at.line ? cJSON_CreateNumber(at.line) : cJSON_CreateNull());
}

void json_add_backend(cJSON *object, const struct backend_facts *backend)
{
    json_add_string(object, "backend", backend->name);
    json_add_string(object, "soc", backend->soc);
    json_add_string(object, "chip_file", backend->chip_file);
    json_add_string(object, "chip_digest", backend->chip_digest);
    cJSON_AddBoolToObject(object, "calibrated", backend->is_calibrated);
    cJSON_AddBoolToObject(object, "simulated", backend->simulated);
}

void json_add_method(cJSON *object, const struct backend_facts *backend,
                     const struct timing_settings *timing)
{
    cJSON *method = cJSON_AddObjectToObject(object, "method");

    json_add_string(method, "timer", backend->card.soc ? "kernel_interval_union" : "command");
    json_add_string(method, "regime", timing->graph ? "graph" : "eager");
    cJSON_AddNumberToObject(method, "warmup", timing->warmup);
    cJSON_AddNumberToObject(method, "samples", timing->samples);
    cJSON_AddNumberToObject(method, "sweeps", timing->sweeps);
    cJSON_AddItemToObject(object, "environment",
                          backend->card.soc ? record_to_json(&card_facts_type, &backend->card)
                                            : cJSON_CreateNull());
}

cJSON *json_append_case(cJSON *array, const struct time_row *row, guint position)
{
    cJSON *entry = json_append(array);

    cJSON_AddItemToObject(
        entry, "case", row->shapes ? cJSON_CreateNumber(position) : cJSON_CreateString(row->name));
    return entry;
}

void json_add_case_time(cJSON *object, const struct case_time *time)
{
    struct time_summary summary = time_summarise(time);

    json_add_string(object, "status", case_status_names[time->status]);
    json_add_string(object, "message", time->message);
    cJSON_AddNumberToObject(object, "latency_us", summary.median_us);
    cJSON_AddNumberToObject(object, "low_us", summary.low_us);
    cJSON_AddNumberToObject(object, "high_us", summary.high_us);
    cJSON_AddNumberToObject(object, "spread", summary.spread);
    cJSON_AddNumberToObject(object, "samples", summary.count);
    cJSON_AddNumberToObject(object, "sum_us", summary.sum_us);
    cJSON_AddNumberToObject(object, "host_wall_us", summary.host_us);
    json_add_count(object, "launches", time->launches);
    json_add_count(object, "block_dim", time->block_dim);
    cJSON *shares = cJSON_AddObjectToObject(object, "pipe_share");

    for (guint pipe = 0; pipe < PIPE_COUNT; pipe++)
        cJSON_AddNumberToObject(
            shares, pipe_names[pipe],
            pipe < LENGTH(time->pipe_shares) ? *AT(time->pipe_shares, double, pipe) : NAN);
}

void json_add_own_tests(cJSON *object, const struct own_tests *tests)
{
    if (tests->source)
        cJSON_AddItemToObject(object, "own_tests", record_to_json(&own_tests_type, tests));
}

/* Of a measurement of two builds; else null. */
static void add_interval(cJSON *object, const struct measurement *measurement)
{
    struct gain gain = measurement && measurement->after
                           ? series_gain(measurement->before, measurement->after)
                           : (struct gain){NAN, NAN, NAN};

    cJSON_AddNumberToObject(object, "speedup_low", gain.low);
    cJSON_AddNumberToObject(object, "speedup_high", gain.high);
}

void json_add_shrunk(cJSON *object, const char *shapes)
{
    cJSON_AddBoolToObject(object, "shrunk", shapes != NULL);
    json_add_string(object, "shrunk_from", shapes);
}

void json_add_error(cJSON *object, const GError *error)
{
    cJSON *entry = cJSON_AddObjectToObject(object, "error");
    struct location at = error_location(error);

    json_add_string(entry, "message", error->message);
    if (at.file)
        json_add_string(entry, "file", at.file);
    if (at.line)
        cJSON_AddNumberToObject(entry, "line", at.line);
}

void json_add_faults(cJSON *object, const GArray *faults)
{
    cJSON *array = cJSON_AddArrayToObject(object, "faults");

    EACH (const struct fault, fault, faults) {
        cJSON *entry = json_append(array);

        json_add_string(entry, "kind", fault_kind_names[fault->kind]);
        json_add_string(entry, "severity", severity_names[fault->severity]);
        json_add_string(entry, "guard", fault->guard);
        json_add_location(entry, fault->at);
        json_add_string(entry, "message", fault->message);
        cJSON_AddItemToObject(entry, "case",
                              fault->has_case ? cJSON_CreateNumber(fault->case_index)
                                              : cJSON_CreateNull());
    }
}

static void add_attempts(cJSON *object, const struct round *round, enum language language)
{
    cJSON *array = cJSON_AddArrayToObject(object, "failed_attempts");

    EACH (const struct attempt, attempt, round->failed_attempts) {
        cJSON *entry = json_append(array);

        json_add_string(entry, "title", attempt->title.in[language]);
        json_add_string(entry, "reason", reason_names[attempt->reason]);
        json_add_string(entry, "message", attempt->detail.in[language]);
        json_add_location(entry, attempt->at);
    }
}

void json_add_round(cJSON *object, const struct round *round, enum language language)
{
    const struct plan *plan = &round->proposal.plan;

    cJSON_AddNumberToObject(object, "round", round->number);
    json_add_string(object, "proposer", round->proposer);
    json_add_string(object, "rule", round->proposal.rule);
    json_add_string(object, "branch", round->branch);
    json_add_string(object, "commit", round->commit);
    cJSON_AddNumberToObject(object, "speedup", round->speedup);
    add_interval(object, &round->measured);
    json_add_count(object, "confirms_round", round->proposal.replays);
    json_add_own_tests(object, &round->precision.tests);
    json_add_string(object, "decision", decision_names[round->decision]);
    json_add_string(object, "reason", reason_names[round->reason]);
    json_add_string(object, "guard", round->guard);
    json_add_string(object, "message", round->detail.in[language]);
    json_add_location(object, round->at);
    json_add_faults(object, round->precision.faults);
    add_attempts(object, round, language);
    cJSON *entry = cJSON_AddObjectToObject(object, "plan");

    json_add_string(entry, "title", plan->title.in[language]);
    json_add_string(entry, "hypothesis", plan->hypothesis.in[language]);
    json_add_strings(entry, "files", round->files);
    json_add_string(entry, "change", plan->change.in[language]);
    cJSON_AddNumberToObject(entry, "expected_speedup", round->proposal.expected_speedup);
    json_add_string(entry, "risk", plan->risk.in[language]);
}

static void add_cases(cJSON *object, const struct run *run)
{
    g_autoptr(GArray) rows = run_rows(run);
    cJSON *cases = cJSON_AddArrayToObject(object, "cases");

    for (guint i = 0; i < LENGTH(rows); i++) {
        const struct time_row *row = AT(rows, struct time_row, i);
        cJSON *entry = json_append_case(cases, row, i);

        cJSON_AddNumberToObject(entry, "baseline_us", row->before_us);
        cJSON_AddNumberToObject(entry, "optimized_us", row->after_us);
        cJSON_AddNumberToObject(entry, "reference_us", row->reference_us);
        cJSON_AddNumberToObject(entry, "floor_us", row->floor_us);
        if (run->backend.simulated || !row->shapes)
            continue;
        cJSON_AddNumberToObject(entry, "simulated_baseline_us", evidence_time_us(run->evidence, i));
        cJSON_AddNumberToObject(entry, "simulated_optimized_us",
                                evidence_time_us(run_result_evidence(run), i));
    }
}

static void add_offered_patches(cJSON *object, const struct run *run, enum language language)
{
    cJSON *array = cJSON_AddArrayToObject(object, "patches");

    EACH (const struct offered_patch, patch, run->patches) {
        if (!patch->file)
            continue;
        cJSON *entry = json_append(array);

        json_add_string(entry, "file", patch->file);
        json_add_string(entry, "rule", patch->rule);
        json_add_string(entry, "title", patch->plan.title.in[language]);
        json_add_string(entry, "change", patch->plan.change.in[language]);
    }
}

void json_add_run(cJSON *object, const struct run *run, enum language language)
{
    g_autoptr(GArray) unchecked = run_checks_not_run(run);

    json_add_string(object, "op", run->op);
    cJSON_AddNumberToObject(object, "run", run->number);
    json_add_backend(object, &run->backend);
    json_add_shrunk(object, run->conditions.shrunk_from);
    cJSON_AddBoolToObject(object, "finished", run->state == STATE_DONE);
    cJSON_AddNumberToObject(object, "speedup", run_speedup(run));
    add_interval(object, run_measurement(run));
    json_add_count(object, "confirms", run->confirms);
    json_add_count(object, "confirmed_by", run->confirmed_by);
    if (!run->backend.simulated)
        json_add_method(object, &run->backend, &run->conditions.timing);
    json_add_string(object, "baseline_branch", run_branch(run, "baseline"));
    json_add_string(object, "result_branch", run_branch(run, "result"));
    json_add_string(object, "summary",
                    run->state == STATE_DONE ? run_file(run, SUMMARY_SUFFIX) : NULL);
    json_add_strings(object, "checks_not_run", unchecked);
    json_add_strings(object, "ignored_outputs", run_result_precision(run)->ignored_outputs);
    cJSON *rounds = cJSON_AddArrayToObject(object, "rounds");

    EACH (const struct round, round, run->rounds)
        if (round->decision != DECISION_OPEN)
            json_add_round(json_append(rounds), round, language);
    json_add_string(object, "stopped", say_stop(run).in[language]);
    add_offered_patches(object, run, language);
    add_cases(object, run);
    json_add_faults(object, run_result_precision(run)->faults);
}
