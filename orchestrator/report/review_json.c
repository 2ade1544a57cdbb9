/* A review as JSON. Users' scripts depend on these keys: add to them, never change them. */
#include "orchestrator/report/json.h"

static void add_finding(cJSON *entry, const struct finding *finding, enum language language)
{
    json_add_string(entry, "rule", finding->rule);
    json_add_string(entry, "title", finding->title.in[language]);
    json_add_location(entry, finding->at);
    json_add_string(entry, "excerpt", finding->excerpt);
    json_add_string(entry, "message", finding->message.in[language]);
    json_add_string(entry, "advice", finding->advice.in[language]);
    cJSON_AddNumberToObject(entry, "expected_speedup", finding->expected_speedup);
    json_add_string(entry, "basis",
                    finding->basis == BASIS_NONE ? NULL : basis_names[finding->basis]);
    cJSON_AddBoolToObject(entry, "fixable", finding->is_fixable);
    json_add_string(entry, "page", finding->page);
    cJSON *also = cJSON_AddArrayToObject(entry, "also");

    EACH (const struct location, place, finding->also)
        json_add_location(json_append(also), *place);
}

static void add_findings_array(cJSON *object, const char *key, const GArray *findings,
                               enum language language)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);

    EACH (const struct finding, finding, findings)
        add_finding(json_append(array), finding, language);
}

void json_add_review(cJSON *object, const struct review *review, enum language language)
{
    g_autoptr(GArray) notes = NULL;

    add_findings_array(object, "findings", review->findings, language);
    add_findings_array(object, "negligible", review->negligible, language);
    add_findings_array(object, "suppressed", review->suppressed, language);
    json_add_strings(object, "clean", review->clean);
    json_add_strings(object, "not_applicable", review->not_applicable);
    json_add_strings(object, "unknown", review->unknown);
    add_findings_array(object, "guards", review->breaches, language);
    EACH (const struct text, note, review->notes)
        strings_add(&notes, note->in[language]);
    json_add_strings(object, "notes", notes);
}
