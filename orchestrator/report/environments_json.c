/* The JSON of `optim env`. */
#include "orchestrator/report/environments.h"
#include "orchestrator/report/json.h"

/* A negative one is null. */
static void add_id(cJSON *object, const char *key, int id)
{
    cJSON_AddItemToObject(object, key, id < 0 ? cJSON_CreateNull() : cJSON_CreateNumber(id));
}

static void add_devices(cJSON *object, const GArray *devices)
{
    cJSON *array = cJSON_AddArrayToObject(object, "devices");

    EACH (const struct device, device, devices) {
        cJSON *entry = record_to_json(&device_type, device);

        add_id(entry, "device", device->number);
        add_id(entry, "npu", device->npu);
        add_id(entry, "chip", device->chip);
        add_id(entry, "logic_id", device->npu < 0 ? -1 : device->logic_id);
        cJSON_AddItemToObject(entry, "busy",
                              device->health ? cJSON_CreateBool(device_is_busy(device))
                                             : cJSON_CreateNull());
        cJSON_AddItemToArray(array, entry);
    }
}

/* Until a chip is known, no device has been chosen. */
static void add_facts(cJSON *object, const struct card_facts *facts)
{
    g_autoptr(cJSON) record = record_to_json(&card_facts_type, facts);

    if (!facts->soc)
        cJSON_ReplaceItemInObject(record, "device", cJSON_CreateNull());
    for (const cJSON *item = record->child; item; item = item->next)
        cJSON_AddItemToObject(object, item->string, cJSON_Duplicate(item, true));
}

static void add_environment(cJSON *object, const struct environment *environment,
                            enum language language)
{
    bool is_promising = environment_is_promising(environment);

    add_facts(object, &environment->facts);
    cJSON_AddItemToObject(object, "usable",
                          is_promising && environment->acquaintance != ENVIRONMENT_TRIED
                              ? cJSON_CreateNull()
                              : cJSON_CreateBool(is_promising));
    json_add_string(object, "problem", environment->problem.in[language]);
}

static void add_container(cJSON *object, const struct site *site, enum language language)
{
    json_add_string(object, "name", site->container);
    json_add_string(object, "cann_version", site->cann.version);
    json_add_string(object, "problem", site->problem.in[language]);
    add_devices(object, site->devices);
}

void json_add_survey(cJSON *object, const struct survey *survey, const struct environment *choice)
{
    const struct environment *shown = choice ? choice : survey_nearest(survey);
    const struct site *site = survey_site(survey, shown);
    g_autoptr(GArray) warnings = choice ? environment_warnings(choice) : NULL;
    struct card card = {0};

    survey_describe(survey, shown, &card);
    add_facts(object, &card.facts);
    record_clear(&card_facts_type, &card.facts);
    json_add_string(object, "npu_smi_version", site ? site->smi_version : NULL);
    add_devices(object, site ? site->devices : NULL);
    cJSON_AddBoolToObject(object, "usable", choice != NULL);
    json_add_string(object, "problem", choice ? NULL : survey_problem(survey).in[survey->language]);
    cJSON *lines = cJSON_AddArrayToObject(object, "warnings");
    cJSON *environments = cJSON_AddArrayToObject(object, "environments");
    cJSON *containers = cJSON_AddArrayToObject(object, "containers");

    EACH (const struct text, warning, warnings)
        cJSON_AddItemToArray(lines, cJSON_CreateString(warning->in[survey->language]));
    for (guint i = 0; i < survey->environments->len; i++)
        add_environment(json_append(environments), survey->environments->pdata[i],
                        survey->language);
    for (guint i = 0; i < survey->sites->len; i++)
        if (((const struct site *)survey->sites->pdata[i])->container)
            add_container(json_append(containers), survey->sites->pdata[i], survey->language);
}
