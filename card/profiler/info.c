/* Reads profiler_info[_<rank>].json, in which torch_npu.profiler records its settings. */
#include "base/array.h"
#include "base/files.h"
#include "base/record.h"
#include "card/profiler/readers.h"
#include "workspace/encoding.h"

bool is_capture_info(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return g_pattern_match_simple("profiler_info*.json", name);
}

static cJSON *parse(const char *path)
{
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    g_autoptr(GString) text = bytes ? encoding_decode(bytes) : NULL;

    return text ? cJSON_Parse(text->str) : NULL;
}

/* A string as it is, and anything else as JSON: a rank is a string or a number. */
static const char *words_of(const cJSON *object, const char *key)
{
    const cJSON *item = cJSON_GetObjectItem(object, key);

    if (!item || cJSON_IsNull(item) || cJSON_IsString(item))
        return intern(cJSON_GetStringValue(item));
    char *printed = cJSON_PrintUnformatted(item);
    const char *words = intern(printed);

    cJSON_free(printed);
    return words;
}

static void read_info(struct card_profile *profile, const char *path)
{
    g_autoptr(cJSON) json = parse(path);
    const cJSON *config = cJSON_GetObjectItem(json, "config");
    const cJSON *common = cJSON_GetObjectItem(config, "common_config");
    const cJSON *experimental = cJSON_GetObjectItem(config, "experimental_config");
    struct capture_info info = {
        .path = path,
        .level = words_of(experimental, "_profiler_level"),
        .metrics = words_of(experimental, "_aic_metrics"),
        .cann_version = words_of(json, "cann_version"),
        .torch_npu_version = words_of(json, "torch_npu_version"),
        .rank = words_of(json, "rank_id"),
    };

    if (cJSON_IsObject(cJSON_GetObjectItem(common, "schedule")))
        info.schedule = words_of(common, "schedule");
    if (cJSON_IsObject(json))
        APPEND(&profile->infos, &info);
    else
        profile_warn(&profile->warnings, (struct location){path, 0},
                     text_lookup("profiler.warning.info"));
}

void read_capture_info(struct card_profile *profile, const char *capture)
{
    g_autoptr(GArray) names = folder_list(capture);

    EACH (const char *, name, names)
        if (is_capture_info(*name))
            read_info(profile, path_join(capture, *name));
}
