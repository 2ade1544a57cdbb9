/* A simulated profile as JSON. */
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/profile.h"

/* The keys within a case that are not the timing model's figures. */
static const char *const counted_keys[] = {
    "launches",         "block_dim",      "cores_busy",      "ub_peak_bytes", "gm_read_bytes",
    "gm_written_bytes", "bytes_per_load", "bytes_per_store", "calls",         "bytes"};
static const char *const inferred_keys[] = {"bottleneck", "inferences"};

static void add_place(cJSON *object, struct location at)
{
    json_add_string(object, "file", at.file);
    cJSON_AddNumberToObject(object, "line", at.line);
}

static void add_line_figures(cJSON *object, const struct hot_line *line)
{
    const char *cause =
        line->stalled_on == PIPE_SCALAR ? "other_cores" : pipe_names[line->stalled_on];

    add_place(object, line->at);
    json_add_string(object, "api", line->apis);
    cJSON_AddNumberToObject(object, "calls", (double)line->calls);
    cJSON_AddNumberToObject(object, "bytes", (double)line->bytes);
    cJSON_AddNumberToObject(object, "busy_us", line->busy_us);
    cJSON_AddNumberToObject(object, "stall_us", line->stall_us);
    json_add_string(object, "waits_for", line->stall_us > 0 ? cause : NULL);
}

static void add_lines(cJSON *object, const struct profile_case *each)
{
    cJSON *all = cJSON_AddArrayToObject(object, "lines");
    cJSON *hot = cJSON_AddArrayToObject(object, "hot_lines");

    EACH (const struct site_stats, site, each->evidence.sites)
        add_line_figures(json_append(all), &(struct hot_line){.at = site->at,
                                                              .apis = site->api,
                                                              .calls = site->calls,
                                                              .bytes = site->bytes,
                                                              .busy_us = site->busy_us,
                                                              .stall_us = site->stall_us,
                                                              .stalled_on = site->stalled_on});
    EACH (const struct hot_line, line, each->lines) {
        cJSON *entry = json_append(hot);

        add_line_figures(entry, line);
        json_add_string(entry, "source", line->source);
        cJSON_AddNumberToObject(entry, "speedup_if_free", line->speedup_if_free);
    }
}

static void add_figures(cJSON *object, const struct evidence *evidence)
{
    const struct {
        const char *key;
        double value;
    } figures[] = {
        {"latency_us", evidence->time_us},
        {"floor_us", evidence->floor_us},
        {"above_floor", above_floor(evidence)},
        {"launch_us", evidence->launch_us},
        {"host_us", evidence->host_us},
        {"slowest_core_us", evidence->core_us},
        {"memory_us", evidence->memory_us},
        {"core_balance", core_balance(evidence)},
        {"hbm_bytes", (double)evidence->hbm_bytes},
        {"l2_bytes", (double)evidence->l2_bytes},
        {"launches", evidence->launches},
        {"block_dim", evidence->block_dim},
        {"cores_busy", evidence->cores_busy},
        {"ub_peak_bytes", (double)evidence->ub_peak_bytes},
        {"gm_read_bytes", (double)evidence->gm_read_bytes},
        {"gm_written_bytes", (double)evidence->gm_written_bytes},
        {"bytes_per_load", bytes_per_copy(evidence, COPIES_IN)},
        {"bytes_per_store", bytes_per_copy(evidence, COPIES_OUT)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        cJSON_AddNumberToObject(object, figures[i].key, figures[i].value);

    cJSON *cores = cJSON_AddArrayToObject(object, "core_us");

    EACH (const double, time_us, evidence->core_list)
        cJSON_AddItemToArray(cores, cJSON_CreateNumber(*time_us));
}

static void add_pipes(cJSON *object, const char *key, const double *figures, double divisor)
{
    cJSON *pipes = cJSON_AddObjectToObject(object, key);

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        cJSON_AddNumberToObject(pipes, pipe_names[pipe], figures[pipe] / divisor);
}

static void add_case(cJSON *object, const struct session *session, const struct profile_case *each)
{
    const struct evidence *evidence = &each->evidence;
    g_autoptr(GArray) inferences =
        inferences_draw(evidence, session->backend.chips[0]->vector_cores);

    cJSON_AddNumberToObject(object, "case", each->index);
    json_add_string(object, "shapes", each->shapes);
    json_add_string(object, "dtypes", each->dtypes);
    json_add_string(object, "message", each->problem.in[session->language]);
    add_figures(object, evidence);
    add_pipes(object, "pipe_us", evidence->pipe_us, 1);
    add_pipes(object, "pipe_share", evidence->pipe_us, evidence->time_us);
    add_pipes(object, "speedup_if_free", each->speedup_if_free, 1);
    json_add_string(object, "bottleneck", evidence->time_us > 0 ? limit_key(each->limit) : NULL);

    cJSON *list = cJSON_AddArrayToObject(object, "inferences");

    EACH (const struct inference, inference, inferences) {
        cJSON *entry = json_append(list);

        json_add_string(entry, "id", inference->id);
        json_add_string(entry, "message", inference->text.in[session->language]);
    }
    add_lines(object, each);
}

static void add_timeline(cJSON *object, const struct profile_report *report)
{
    const struct timeline *timeline = &report->profile->timeline;

    cJSON_AddNumberToObject(object, "case", profile_focus(report->profile)->index);
    json_add_string(object, "trace", report->trace);
    json_add_string(object, "svg", report->svg);
    cJSON_AddBoolToObject(object, "merged", tracks_are_merged(timeline->cores));
    cJSON_AddNumberToObject(object, "parts_left_out",
                            timeline->part_count - (int)LENGTH(timeline->parts));
}

void json_add_profile(cJSON *object, const struct profile_report *report)
{
    const struct session *session = report->session;
    struct bottleneck bottleneck = profile_bottleneck(report->profile);

    json_add_string(object, "op", session->op.name);
    json_add_backend(object, &session->backend.facts);
    json_add_shrunk(object, report->profile->shrunk_from);
    json_add_strings(object, "checks_not_run", session->backend.facts.checks_not_run);
    cJSON_AddBoolToObject(object, "timing_only", report->profile->is_unchecked);
    json_add_string(object, "bottleneck",
                    bottleneck.share > 0 ? limit_key(bottleneck.limit) : NULL);
    json_add_string(object, "message", say_profile_bottleneck(report).in[session->language]);
    cJSON_AddItemToObject(object, "counted_keys",
                          cJSON_CreateStringArray(counted_keys, G_N_ELEMENTS(counted_keys)));
    cJSON_AddItemToObject(object, "inferred_keys",
                          cJSON_CreateStringArray(inferred_keys, G_N_ELEMENTS(inferred_keys)));
    add_timeline(cJSON_AddObjectToObject(object, "timeline"), report);

    cJSON *cases = cJSON_AddArrayToObject(object, "cases");

    EACH (const struct profile_case, each, report->profile->cases)
        add_case(json_append(cases), session, each);
}
