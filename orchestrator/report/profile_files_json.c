/* A card's profile as JSON. Users' scripts depend on these keys: add to them, never change them. */
#include "orchestrator/report/json.h"
#include "orchestrator/report/profile_files.h"

#include <math.h>

static void add_path(cJSON *object, const struct profile_report *report, const char *path)
{
    json_add_string(object, "file",
                    profile_report_place(report->root, (struct location){path, 0}).file);
}

static void add_coverage(cJSON *object, int64_t launches, const struct coverage *coverage)
{
    json_add_count(object, "launches", launches);
    cJSON_AddNumberToObject(object, "total_us", coverage->sum_us);
    cJSON_AddNumberToObject(object, "union_us", coverage->union_us);
    cJSON_AddNumberToObject(object, "span_us", coverage->span_us);
}

static void add_pipes(cJSON *object, const double ratios[COUNTER_COUNT])
{
    cJSON *pipes = cJSON_AddObjectToObject(object, "pipes");

    for (int i = 0; i < COUNTER_COUNT; i++)
        cJSON_AddNumberToObject(pipes, counter_names[i], ratios[i]);
    json_add_string(object, "busiest_pipe", counter_names[counters_busiest(ratios)]);
}

static void add_replay(cJSON *object, const struct replay_facts *replay)
{
    json_add_count(object, "cores", replay->cores);
    cJSON_AddNumberToObject(object, "fastest_core_us", replay->fastest_us);
    cJSON_AddNumberToObject(object, "mean_core_us", replay->mean_us);
    cJSON_AddNumberToObject(object, "slowest_core_us", replay->slowest_us);
    cJSON_AddNumberToObject(object, "bank_conflict_ratio", replay->conflicts);
    cJSON_AddNumberToObject(object, "clock_mhz", replay->clock_mhz);
    cJSON_AddNumberToObject(object, "rated_clock_mhz", replay->rated_mhz);
}

static void add_kernels(cJSON *object, const struct card_profile *profile)
{
    json_add_count(object, "kernel_count", profile->kernel_count);
    cJSON *kernels = cJSON_AddArrayToObject(object, "kernels");

    EACH (const struct kernel_summary, kernel, profile->kernels) {
        cJSON *entry = json_append(kernels);

        json_add_string(entry, "name", kernel->name);
        json_add_string(entry, "type", kernel->type);
        json_add_string(entry, "core", kernel->core);
        json_add_string(entry, "shapes", kernel->shapes);
        cJSON_AddNumberToObject(entry, "launches", (double)kernel->launches);
        cJSON_AddNumberToObject(entry, "total_us", kernel->total_us);
        cJSON_AddNumberToObject(entry, "median_us", kernel->median_us);
        cJSON_AddNumberToObject(entry, "longest_us", kernel->longest_us);
        json_add_count(entry, "block_dim", kernel->block_dim);
        add_pipes(entry, kernel->ratios);
        if (profile->family == FAMILY_REPLAY)
            add_replay(entry, &kernel->replay);
    }
}

static void add_parts(cJSON *object, const struct card_profile *profile)
{
    cJSON *cores = cJSON_AddArrayToObject(object, "core_types");
    cJSON *steps = cJSON_AddArrayToObject(object, "steps");

    EACH (const struct core_summary, core, profile->cores) {
        cJSON *entry = json_append(cores);

        json_add_string(entry, "core", core->name);
        cJSON_AddNumberToObject(entry, "launches", (double)core->launches);
        cJSON_AddNumberToObject(entry, "total_us", core->total_us);
    }
    EACH (const struct step_summary, step, profile->steps) {
        cJSON *entry = json_append(steps);

        cJSON_AddNumberToObject(entry, "step", step->step);
        add_coverage(entry, step->launches, &step->coverage);
    }
}

static void add_clue(cJSON *object, const struct profile_report *report, const struct clue *clue,
                     enum language language)
{
    g_autoptr(GArray) rules = profile_report_rules(report, clue);

    json_add_string(object, "kind", clue_types[clue->kind].name);
    json_add_string(object, "kernel", clue->kernel ? clue->kernel->name : NULL);
    json_add_string(object, "measured", clue->measured.in[language]);
    json_add_string(object, "inferred", clue->inferred.in[language]);
    json_add_strings(object, "rules", rules);
}

static void add_sources(cJSON *object, const struct profile_report *report)
{
    cJSON *files = cJSON_AddArrayToObject(object, "files");
    cJSON *infos = cJSON_AddArrayToObject(object, "profiler_info");

    EACH (const struct profile_file, file, report->profile->files) {
        cJSON *entry = json_append(files);

        add_path(entry, report, file->path);
        json_add_string(entry, "kind", table_kind_names[file->kind]);
        json_add_string(entry, "use", file_use_names[file->use]);
    }
    EACH (const struct capture_info, info, report->profile->infos) {
        cJSON *entry = json_append(infos);

        add_path(entry, report, info->path);
        json_add_string(entry, "level", info->level);
        json_add_string(entry, "metrics", info->metrics);
        json_add_string(entry, "cann_version", info->cann_version);
        json_add_string(entry, "torch_npu_version", info->torch_npu_version);
        json_add_string(entry, "rank", info->rank);
        cJSON_AddRawToObject(entry, "schedule", info->schedule ? info->schedule : "null");
    }
}

void json_add_profile_files(cJSON *object, const struct profile_report *report,
                            enum language language)
{
    const struct card_profile *profile = report->profile;

    cJSON_AddFalseToObject(object, "simulated");
    json_add_string(object, "source", table_family_names[profile->family]);
    json_add_string(object, "focus", profile->focus);
    add_coverage(object, profile->launches, &profile->coverage);
    cJSON_AddNumberToObject(object, "median_us", profile->median_us);
    cJSON_AddNumberToObject(object, "longest_us", profile->longest_us);
    json_add_string(object, "longest_kernel", profile->longest_name);
    add_pipes(object, profile->ratios);
    add_clue(cJSON_AddObjectToObject(object, "bottleneck"), report, array_begin(report->clues),
             language);

    cJSON *findings = cJSON_AddArrayToObject(object, "findings");
    cJSON *warnings = cJSON_AddArrayToObject(object, "warnings");

    EACH (const struct clue, clue, report->clues)
        add_clue(json_append(findings), report, clue, language);
    EACH (const struct profile_warning, warning, profile->warnings) {
        cJSON *entry = json_append(warnings);

        add_path(entry, report, warning->at.file);
        json_add_count(entry, "line", warning->at.line);
        json_add_string(entry, "message", warning->text.in[language]);
    }
    add_kernels(object, profile);
    add_parts(object, profile);
    add_sources(object, report);
}
