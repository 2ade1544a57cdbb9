/* optim profile */
#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/program/program.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/reports.h"
#include "orchestrator/report/sections.h"

/* One entry of each list for each case. */
struct profile {
    GArray *cases;    /* struct run_case */
    GArray *evidence; /* struct evidence */
    GArray *problems; /* struct text: why its time may mean nothing, or no text */
    const char *shrunk_from;
};

static void add_case(struct profile *profile, struct run_case shown, const struct outcome *outcome,
                     struct text problem)
{
    struct evidence evidence;

    record_copy(&evidence_type, &evidence, &outcome->evidence);
    APPEND(&profile->cases, &shown);
    APPEND(&profile->evidence, &evidence);
    APPEND(&profile->problems, &problem);
}

static bool profile_program(struct session *session, struct profile *profile, GError **err)
{
    g_auto(ProgramExam) exam = {0};

    if (!program_examine(session, ON_TIMED_CHIP, &exam, err))
        return false;
    if (exam.outcome.status != CALL_FINISHED)
        return fail(err, STATUS_REJECTED, "%s", program_failure(&exam).in[session->language]);
    add_case(profile, (struct run_case){.shapes = "-", .dtypes = "-"}, &exam.outcome,
             program_failure(&exam));
    return true;
}

static bool profile_operator(struct session *session, struct profile *profile, GError **err)
{
    g_auto(Baseline) baseline = {.perf.skips_other_chip = true};

    if (!command_measure(session, &baseline, false, err))
        return false;
    profile->shrunk_from = baseline_shrunk_from(&baseline);
    EACH (const struct sample, sample, baseline.perf.samples) {
        const struct grade *grade = &sample->baseline[0];
        const struct fault *fault = faults_first_error(grade->outcome.faults);
        struct text problem =
            grade->verdict == VERDICT_WRONG ? text_plain(grade->message) : (struct text){0};

        if (grade->outcome.status != CALL_FINISHED)
            return baseline_check(&baseline, err);
        add_case(
            profile,
            (struct run_case){.shapes = sample_shapes(sample), .dtypes = sample_dtypes(sample)},
            &grade->outcome, fault ? say_at(fault->at, text_plain(fault->message)) : problem);
    }
    return true;
}

static void report_profile(struct document *document, const struct session *session,
                           const struct profile *profile)
{
    const struct backend_facts *backend = &session->backend.facts;

    add_performance_title(document, session->op.name, backend, "title.profile");
    add_shrunk_note(document, profile->shrunk_from);
    for (guint i = 0; i < LENGTH(profile->problems); i++)
        if (AT(profile->problems, struct text, i)->in[0])
            add_bullet(document, SAY("bench.problem", WITH("case", "%u", i),
                                     WITH_TEXT("why", *AT(profile->problems, struct text, i))));
    add_breakdown(document, profile->cases, profile->evidence, backend);
}

static void add_lines(cJSON *object, const GArray *sites)
{
    cJSON *lines = cJSON_AddArrayToObject(object, "lines");

    EACH (const struct site_stats, site, sites) {
        cJSON *line = json_append(lines);

        json_add_string(line, "file", site->at.file);
        cJSON_AddNumberToObject(line, "line", site->at.line);
        json_add_string(line, "api", site->api);
        cJSON_AddNumberToObject(line, "calls", (double)site->calls);
        cJSON_AddNumberToObject(line, "bytes", (double)site->bytes);
        cJSON_AddNumberToObject(line, "busy_us", site->busy_us);
    }
}

static void add_evidence(cJSON *object, const struct evidence *evidence)
{
    cJSON_AddNumberToObject(object, "latency_us", evidence->time_us);
    cJSON_AddNumberToObject(object, "floor_us", evidence->floor_us);
    cJSON_AddNumberToObject(object, "launch_us", evidence->launch_us);
    cJSON_AddNumberToObject(object, "host_us", evidence->host_us);
    cJSON_AddNumberToObject(object, "launches", evidence->launches);
    cJSON_AddNumberToObject(object, "cores_busy", evidence->cores_busy);
    cJSON_AddNumberToObject(object, "ub_peak_bytes", (double)evidence->ub_peak_bytes);

    cJSON *pipes = cJSON_AddObjectToObject(object, "pipe_us");

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        cJSON_AddNumberToObject(pipes, pipe_names[pipe], evidence->pipe_us[pipe]);
    add_lines(object, evidence->sites);
}

static void add_json(cJSON *json, const struct session *session, const struct profile *profile)
{
    json_add_string(json, "op", session->op.name);
    json_add_backend(json, &session->backend.facts);
    json_add_shrunk(json, profile->shrunk_from);
    json_add_strings(json, "checks_not_run", session->backend.facts.checks_not_run);

    cJSON *cases = cJSON_AddArrayToObject(json, "cases");

    for (guint i = 0; i < LENGTH(profile->evidence); i++) {
        cJSON *entry = json_append(cases);

        cJSON_AddNumberToObject(entry, "case", i);
        json_add_string(entry, "message",
                        AT(profile->problems, struct text, i)->in[session->language]);
        add_evidence(entry, AT(profile->evidence, struct evidence, i));
    }
}

bool command_profile(const struct options *options, cJSON *json, enum status *status, GError **err)
{
    if (options->from)
        return command_profile_from(options, json, status, err);
    g_auto(Session) session = {0};
    g_auto(Document) document = {0};
    struct profile profile = {0};

    if (!command_open(&session, options, err))
        return false;
    if (!session_is_simulated(&session))
        return bench_measured(&session, options, json, status, err);
    bool profiled = session.op.recipe.layout == LAYOUT_PROGRAM
                        ? profile_program(&session, &profile, err)
                        : profile_operator(&session, &profile, err);

    if (profiled) {
        add_json(json, &session, &profile);
        report_profile(&document, &session, &profile);
    }
    if (profiled && !options->json)
        command_print(&document, session.language);
    g_clear_pointer(&profile.cases, g_array_unref);
    g_clear_pointer(&profile.problems, g_array_unref);
    record_list_free(&evidence_type, &profile.evidence);
    return profiled;
}
