/* A review as JSON. Users' scripts depend on these keys: add to them, never change them. */
#include "checkers/design_review.h"
#include "orchestrator/profile/inference.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/review.h"
#include "orchestrator/report/sections.h"

void json_add_prospect(cJSON *object, const struct finding *finding)
{
    cJSON_AddNumberToObject(object, "expected_speedup", finding->expected_speedup);
    json_add_string(object, "basis",
                    finding->basis == BASIS_NONE ? NULL : basis_names[finding->basis]);
    if (finding->basis != BASIS_NONE)
        cJSON_AddTrueToObject(object, "simulated");
    cJSON_AddBoolToObject(object, "fixable", finding->is_fixable);
    if (finding->fix_speedup > 0)
        cJSON_AddNumberToObject(object, "fix_speedup", finding->fix_speedup);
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
