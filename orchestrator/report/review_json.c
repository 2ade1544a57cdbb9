/* A review as JSON. Users' scripts depend on these keys: add to them, never change them. */
#include "checkers/design_review.h"
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/review.h"
#include "orchestrator/report/sections.h"

#include <math.h>
#include <string.h>

void json_add_prospect(cJSON *object, const struct finding *finding)
{
    cJSON_AddNumberToObject(object, "expected_speedup", finding->expected_speedup);
    json_add_string(object, "basis",
                    finding->basis == BASIS_NONE ? NULL : basis_names[finding->basis]);
    cJSON_AddBoolToObject(object, "fixable", finding->is_fixable);
}

static void add_finding(cJSON *entry, const struct finding *finding, enum language language)
{
    json_add_string(entry, "rule", finding->rule);
    json_add_string(entry, "title", finding->title.in[language]);
    json_add_location(entry, finding->at);
    json_add_string(entry, "excerpt", finding->excerpt);
    json_add_string(entry, "message", finding->message.in[language]);
    json_add_string(entry, "advice", finding->advice.in[language]);
    json_add_prospect(entry, finding);
    json_add_string(entry, "page", finding->page);
    if (finding->waiver)
        json_add_string(entry, "reason", finding->waiver);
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

static void add_notes(cJSON *object, const struct review *review, enum language language)
{
    cJSON *disagreements = cJSON_AddArrayToObject(object, "disagreements");
    g_autoptr(GArray) notes = NULL;

    EACH (const struct text, note, review->notes)
        strings_add(&notes, note->in[language]);
    EACH (const struct disagreement, disagreement, review->disagreements) {
        cJSON *entry = json_append(disagreements);

        json_add_string(entry, "topic", disagreement->topic);
        json_add_string(entry, "message", disagreement->message.in[language]);
        json_add_location(cJSON_AddObjectToObject(entry, "design"), disagreement->design);
        json_add_location(cJSON_AddObjectToObject(entry, "code"), disagreement->code);
        strings_add(&notes, disagreement->message.in[language]);
    }
    json_add_strings(object, "notes", notes);
}

static void add_bottleneck(cJSON *object, const struct review_report *report,
                           enum language language)
{
    struct bottleneck found = {0};

    EACH (const struct evidence, each, report->evidence)
        bottleneck_add(&found, each, limit_of(each));
    cJSON_AddTrueToObject(object, "simulated");
    json_add_string(object, "kind", limit_key(found.limit));
    cJSON_AddNumberToObject(object, "cases", found.cases);
    cJSON_AddNumberToObject(object, "share", found.share);
    cJSON_AddNumberToObject(object, "above_floor", mean_above_floor(report->evidence, false));
    cJSON_AddBoolToObject(object, "near_limit", review_is_near_limit(report));
    json_add_string(object, "message", say_review_bottleneck(report).in[language]);
}

void json_add_review(cJSON *object, const struct review_report *report, enum language language)
{
    const struct review *review = report->review;

    json_add_string(object, "op", report->op);
    cJSON_AddBoolToObject(object, "static", !report->evidence);
    json_add_string(object, "why_static", report->why_static.in[language]);
    json_add_string(object, "failure", report->failure.in[language]);
    json_add_shrunk(object, report->shrunk_from);
    if (report->evidence) {
        json_add_backend(object, report->backend);
        add_bottleneck(cJSON_AddObjectToObject(object, "bottleneck"), report, language);
    } else {
        cJSON_AddNullToObject(object, "bottleneck");
    }
    if (report->measured)
        json_add_profile_files(cJSON_AddObjectToObject(object, "measured"), report->measured,
                               language);
    else
        cJSON_AddNullToObject(object, "measured");
    add_findings_array(object, "findings", review->findings, language);
    add_findings_array(object, "negligible", review->negligible, language);
    add_findings_array(object, "suppressed", review->suppressed, language);
    json_add_strings(object, "clean", review->clean);
    json_add_strings(object, "not_applicable", review->not_applicable);
    json_add_strings(object, "unknown", review->unknown);
    add_findings_array(object, "guards", review->breaches, language);
    add_notes(object, review, language);
}

/* ---- Several operators ---- */

static double gain_of(const void *entry)
{
    const cJSON *finding = *(const cJSON *const *)entry;

    return fmax(cJSON_GetNumberValue(cJSON_GetObjectItem(finding, "expected_speedup")), 0);
}

static int compare_gains(const void *left, const void *right)
{
    return (gain_of(left) < gain_of(right)) - (gain_of(left) > gain_of(right));
}

/* The operators' findings under `key` as one list, by gain, each with its `op`. */
static void merge_findings(cJSON *object, const cJSON *operators, const char *key)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    cJSON *merged = cJSON_AddArrayToObject(object, key);
    const cJSON *op, *finding;

    cJSON_ArrayForEach(op, operators)
    {
        const cJSON *findings = cJSON_GetObjectItem(op, key);

        cJSON_ArrayForEach(finding, findings)
        {
            cJSON *copy = cJSON_Duplicate(finding, true);

            json_add_string(copy, "op", cJSON_GetStringValue(cJSON_GetObjectItem(op, "op")));
            g_ptr_array_add(all, copy);
        }
    }
    g_ptr_array_sort(all, compare_gains);
    for (guint i = 0; i < all->len; i++)
        cJSON_AddItemToArray(merged, all->pdata[i]);
}

static int compare_ids(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* The rules that any operator lists under `key`, less those that are `placed`, which they join. */
static void merge_rules(cJSON *object, const cJSON *operators, const char *key, GArray **placed)
{
    g_autoptr(GArray) ids = NULL;
    const cJSON *op, *id;

    cJSON_ArrayForEach(op, operators)
    {
        const cJSON *listed = cJSON_GetObjectItem(op, key);

        cJSON_ArrayForEach(id, listed) if (!strings_contain(*placed, id->valuestring))
        {
            strings_add(placed, id->valuestring);
            strings_add(&ids, id->valuestring);
        }
    }
    if (ids)
        g_array_sort(ids, compare_ids);
    json_add_strings(object, key, ids);
}

void json_sum_up_reviews(cJSON *object)
{
    const cJSON *operators = cJSON_GetObjectItem(object, "operators"), *each;
    g_autoptr(GArray) placed = NULL;
    bool is_static = true;
    int failed = 0;

    cJSON_ArrayForEach(each, operators)
    {
        failed += cJSON_HasObjectItem(each, "error");
        is_static &= !cJSON_IsFalse(cJSON_GetObjectItem(each, "static"));
    }
    cJSON_AddNumberToObject(object, "reviewed", cJSON_GetArraySize(operators) - failed);
    cJSON_AddNumberToObject(object, "failed", failed);
    cJSON_AddBoolToObject(object, "static", is_static);
    merge_findings(object, operators, "findings");
    merge_findings(object, operators, "guards");
    const cJSON *findings = cJSON_GetObjectItem(object, "findings");

    cJSON_ArrayForEach(each, findings)
        strings_add_once(&placed, cJSON_GetStringValue(cJSON_GetObjectItem(each, "rule")));
    merge_rules(object, operators, "unknown", &placed);
    merge_rules(object, operators, "clean", &placed);
    merge_rules(object, operators, "not_applicable", &placed);
}
