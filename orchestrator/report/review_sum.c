/* The JSON of several operators' reviews, summed up under the keys of one. */
#include "orchestrator/report/json.h"
#include "orchestrator/report/review.h"

#include <math.h>
#include <string.h>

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
