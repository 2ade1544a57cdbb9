#include "orchestrator/report/json.h"

#include "base/redact.h"
#include "orchestrator/report/reports.h"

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

cJSON *json_append(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_location(cJSON *object, struct location at)
{
    json_add_string(object, "file", at.file);
    cJSON_AddItemToObject(object, "line",
                          at.line ? cJSON_CreateNumber(at.line) : cJSON_CreateNull());
}

void json_add_backend(cJSON *object, const struct backend_facts *backend)
{
    json_add_string(object, "backend", backend->name);
    json_add_string(object, "soc", backend->soc);
    cJSON_AddBoolToObject(object, "simulated", backend->simulated);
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
        add_location(entry, fault->at);
        json_add_string(entry, "message", fault->message);
        cJSON_AddItemToObject(entry, "case",
                              fault->has_case ? cJSON_CreateNumber(fault->case_index)
                                              : cJSON_CreateNull());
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
    json_add_string(object, "decision", decision_names[round->decision]);
    json_add_string(object, "reason", reason_names[round->reason]);
    json_add_string(object, "guard", round->guard);
    json_add_string(object, "message", round->detail.in[language]);
    add_location(object, round->at);
    json_add_faults(object, round->precision.faults);
    cJSON *entry = cJSON_AddObjectToObject(object, "plan");

    json_add_string(entry, "title", plan->title.in[language]);
    json_add_string(entry, "hypothesis", plan->hypothesis.in[language]);
    json_add_strings(entry, "files", round->files);
    json_add_string(entry, "change", plan->change.in[language]);
    cJSON_AddNumberToObject(entry, "expected_speedup", round->proposal.expected_speedup);
    json_add_string(entry, "risk", plan->risk.in[language]);
}

void json_add_run(cJSON *object, const struct run *run, enum language language)
{
    json_add_string(object, "op", run->op);
    cJSON_AddNumberToObject(object, "run", run->number);
    json_add_backend(object, &run->backend);
    json_add_shrunk(object, run->conditions.shrunk_from);
    cJSON_AddBoolToObject(object, "finished", run->state == STATE_DONE);
    cJSON_AddNumberToObject(object, "speedup", run_speedup(run));
    json_add_string(object, "baseline_branch", run_branch(run, "baseline"));
    json_add_string(object, "result_branch", run_branch(run, "result"));
    json_add_string(object, "summary",
                    run->state == STATE_DONE ? run_file(run, SUMMARY_SUFFIX) : NULL);
    json_add_strings(object, "checks_not_run", run->backend.checks_not_run);
    cJSON *rounds = cJSON_AddArrayToObject(object, "rounds");
    cJSON *cases = cJSON_AddArrayToObject(object, "cases");

    EACH (const struct round, round, run->rounds)
        if (round->decision != DECISION_OPEN)
            json_add_round(json_append(rounds), round, language);
    for (guint i = 0; i < LENGTH(run->cases); i++) {
        const struct evidence *result = AT(run_result_evidence(run), struct evidence, i);
        cJSON *entry = json_append(cases);

        cJSON_AddNumberToObject(entry, "case", i);
        cJSON_AddNumberToObject(entry, "baseline_us",
                                AT(run->evidence, struct evidence, i)->time_us);
        cJSON_AddNumberToObject(entry, "optimized_us", result->time_us);
        cJSON_AddNullToObject(entry, "reference_us");
        cJSON_AddNumberToObject(entry, "floor_us", result->floor_us);
    }
    json_add_faults(object, run_result_precision(run)->faults);
}

static void add_findings_array(cJSON *object, const char *key, const GArray *findings,
                               enum language language)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);

    EACH (const struct finding, finding, findings) {
        cJSON *entry = json_append(array);

        json_add_string(entry, "rule", finding->rule);
        add_location(entry, finding->at);
        json_add_string(entry, "message", finding->message.in[language]);
        json_add_string(entry, "advice", finding->advice.in[language]);
        cJSON_AddNumberToObject(entry, "expected_speedup", finding->expected_speedup);
    }
}

void json_add_review(cJSON *object, const struct review *review, enum language language)
{
    g_autoptr(GArray) notes = NULL;

    add_findings_array(object, "findings", review->findings, language);
    json_add_strings(object, "clean", review->clean);
    json_add_strings(object, "not_applicable", review->not_applicable);
    json_add_strings(object, "unknown", review->unknown);
    add_findings_array(object, "guards", review->breaches, language);
    EACH (const struct text, note, review->notes)
        strings_add(&notes, note->in[language]);
    json_add_strings(object, "notes", notes);
}
