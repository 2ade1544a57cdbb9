#include "orchestrator/report/json.h"
#include "orchestrator/report/rules.h"

static void add_examples(cJSON *array, const struct examples *examples, enum language language)
{
    EACH (const struct example, example, examples->list) {
        cJSON *object = json_append(array);

        cJSON_AddBoolToObject(object, "must_match", example->must_match);
        json_add_string(object, "why", example->why.in[language]);
        json_add_string(object, "host", *example->code.host ? example->code.host : NULL);
        json_add_string(object, "kernel", *example->code.kernel ? example->code.kernel : NULL);
        json_add_strings(object, "paths", example->paths);
    }
}

void json_append_rule(cJSON *array, const struct rule *rule, const struct examples *examples,
                      enum language language)
{
    cJSON *object = json_append(array);
    const struct node *pattern = node_get(node_get(rule->file, "pattern"), "match");
    g_autoptr(GArray) not_when = NULL;

    EACH (const struct text, exception, rule->not_when)
        strings_add(&not_when, exception->in[language]);
    json_add_string(object, "id", rule->id);
    json_add_string(object, "stage", stage_names[rule->stage]);
    json_add_string(object, "title", rule->title.in[language]);
    json_add_string(object, "why", rule->why.in[language]);
    json_add_strings(object, "not_when", not_when);
    json_add_string(object, "advice", rule->advice.in[language]);
    json_add_string(object, "fix", fix_names[rule->fix]);
    json_add_count(object, "priority", rule->stage == STAGE_GUARDS ? 0 : rule->priority);
    cJSON_AddBoolToObject(object, "minor", rule->is_minor);
    cJSON_AddBoolToObject(object, "tuned", rule->is_tuned);
    cJSON_AddBoolToObject(object, "off", rule->is_off);
    json_add_string(object, "pattern", pattern ? pattern->scalar : NULL);

    cJSON *thresholds = cJSON_AddObjectToObject(object, "thresholds");

    EACH (const struct threshold, threshold, rule->thresholds)
        cJSON_AddNumberToObject(thresholds, threshold->name, threshold->value);
    json_add_strings(object, "source", rule->sources);
    json_add_string(object, "page", rule->page);
    json_add_string(object, "file", rule->is_teams ? rule->file->at.file : NULL);
    if (examples)
        add_examples(cJSON_AddArrayToObject(object, "examples"), examples, language);
}
