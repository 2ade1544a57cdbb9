#include "orchestrator/report/sarif.h"

#include "base/files.h"
#include "checkers/design_review.h"
#include "checkers/rule.h"
#include "orchestrator/report/json.h"
#include "orchestrator/report/phrases.h"
#include "orchestrator/report/sections.h"

#include <string.h>

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_ID "SRCROOT"

void sarif_open(struct sarif *sarif, enum language language)
{
    *sarif = (struct sarif){.language = language, .log = cJSON_CreateObject()};
    json_add_string(sarif->log, "$schema", SCHEMA);
    json_add_string(sarif->log, "version", "2.1.0");
    cJSON *run = json_append(cJSON_AddArrayToObject(sarif->log, "runs"));
    cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");

    json_add_string(driver, "name", "optim");
    json_add_string(driver, "version", OPTIM_VERSION);
    json_add_string(run, "language", language == LANGUAGE_ZH ? "zh-CN" : "en-US");
    json_add_string(run, "columnKind", "unicodeCodePoints");
    sarif->rules = cJSON_AddArrayToObject(driver, "rules");
    sarif->invocation = json_append(cJSON_AddArrayToObject(run, "invocations"));
    cJSON_AddTrueToObject(sarif->invocation, "executionSuccessful");
    sarif->notifications = cJSON_AddArrayToObject(sarif->invocation, "toolExecutionNotifications");
    sarif->results = cJSON_AddArrayToObject(run, "results");
}

void sarif_clear(struct sarif *sarif)
{
    cJSON_Delete(sarif->log);
    g_clear_pointer(&sarif->rule_ids, g_array_unref);
    g_clear_pointer(&sarif->fingerprints, g_array_unref);
}

/* In SARIF's messages a brace starts a placeholder, and "](" makes a link. */
static void add_message(const struct sarif *sarif, cJSON *object, const char *key, struct text text)
{
    g_autoptr(GString) words = g_string_new(text.in[sarif->language]);

    g_string_replace(words, "{", "{{", 0);
    g_string_replace(words, "}", "}}", 0);
    g_string_replace(words, "](", "] (", 0);
    json_add_string(cJSON_AddObjectToObject(object, key), "text", words->str);
}

/* Yields its position among the log's rules. */
static guint add_rule(struct sarif *sarif, const struct rule_base *rules, const char *id)
{
    for (guint i = 0; i < LENGTH(sarif->rule_ids); i++)
        if (strcmp(*AT(sarif->rule_ids, const char *, i), id) == 0)
            return i;
    const struct rule *rule = rule_find(rules, id);
    cJSON *entry = json_append(sarif->rules);

    json_add_string(entry, "id", id);
    add_message(sarif, entry, "shortDescription", rule->title);
    add_message(sarif, entry, "fullDescription", rule->why.in[0] ? rule->why : rule->title);
    add_message(sarif, entry, "help", say_then(rule->advice, say_page(id, rule->page)));
    json_add_string(cJSON_AddObjectToObject(entry, "defaultConfiguration"), "level", "warning");
    const char *tags[] = {stage_names[rule->stage], "performance"};

    cJSON_AddItemToObject(cJSON_AddObjectToObject(entry, "properties"), "tags",
                          cJSON_CreateStringArray(tags, rule->stage == STAGE_GUARDS ? 1 : 2));
    strings_add(&sarif->rule_ids, id);
    return sarif->rule_ids->len - 1;
}

static void add_region(cJSON *physical, int line, const char *excerpt)
{
    cJSON *region = cJSON_AddObjectToObject(physical, "region");

    cJSON_AddNumberToObject(region, "startLine", line);
    if (!excerpt)
        return;
    for (const char *at = excerpt; *at; at++)
        line += *at == '\n';
    cJSON_AddNumberToObject(region, "endLine", line);
    json_add_string(cJSON_AddObjectToObject(region, "snippet"), "text", excerpt);
}

/* Appends a location to the list `key`, unless its file is unknown. `excerpt` may be NULL. */
static void add_place(cJSON *object, const char *key, struct location at, const char *excerpt)
{
    if (!at.file)
        return;
    cJSON *list = cJSON_GetObjectItem(object, key);
    cJSON *place = json_append(list ? list : cJSON_AddArrayToObject(object, key));
    cJSON *physical = cJSON_AddObjectToObject(place, "physicalLocation");
    cJSON *artifact = cJSON_AddObjectToObject(physical, "artifactLocation");
    g_autofree char *uri = g_uri_escape_string(at.file, "/", false);

    json_add_string(artifact, "uri", g_path_is_absolute(at.file) ? internf("file://%s", uri) : uri);
    if (!g_path_is_absolute(at.file))
        json_add_string(artifact, "uriBaseId", ROOT_ID);
    if (at.line > 0)
        add_region(physical, at.line, excerpt);
}

/* It outlasts edits elsewhere, new white space, another language and other figures. */
static const char *fingerprint(struct sarif *sarif, const char *op, const struct finding *finding)
{
    g_autoptr(GString) key = g_string_new("");
    const char *print = NULL;

    g_string_printf(key, "%s\n%s\n%s\n", finding->rule, op,
                    finding->at.file ? finding->at.file : "");
    for (const char *at = finding->excerpt; at && *at; at++)
        if (!g_ascii_isspace(*at))
            g_string_append_c(key, *at);
    for (int twin = 1; !print || strings_contain(sarif->fingerprints, print); twin++)
        print = internf("%.32s:%d", digest_bytes(key->str, key->len), twin);
    strings_add(&sarif->fingerprints, print);
    return print;
}

static void add_properties(cJSON *result, const char *op, const struct finding *finding)
{
    cJSON *properties = cJSON_AddObjectToObject(result, "properties");

    json_add_string(properties, "op", op);
    json_add_prospect(properties, finding);
}

/* `tail` follows the fact in the result's message. */
static cJSON *add_result(struct sarif *sarif, const struct review_report *report,
                         const struct finding *finding, const char *level, struct text tail)
{
    cJSON *result = json_append(sarif->results);

    json_add_string(result, "ruleId", finding->rule);
    cJSON_AddNumberToObject(result, "ruleIndex", add_rule(sarif, report->rules, finding->rule));
    json_add_string(result, "level", level);
    add_message(sarif, result, "message", say_then(finding->message, tail));
    /* Code scanning refuses a whole log for one result without a place. */
    add_place(result, "locations", finding->at.file ? finding->at : report->home, finding->excerpt);
    EACH (const struct location, place, finding->also)
        add_place(result, "relatedLocations", *place, NULL);
    json_add_string(cJSON_AddObjectToObject(result, "partialFingerprints"), "optim/v1",
                    fingerprint(sarif, report->op, finding));
    add_properties(result, report->op, finding);
    cJSON_AddArrayToObject(result, "suppressions");
    return result;
}

static cJSON *add_finding(struct sarif *sarif, const struct review_report *report,
                          const struct finding *finding, const char *level)
{
    return add_result(sarif, report, finding, level,
                      say_then(finding->advice, say_finding_gain(finding)));
}

static void add_suppressed(struct sarif *sarif, const struct review_report *report,
                           const struct finding *finding)
{
    cJSON *result = add_finding(sarif, report, finding, "warning");
    cJSON *suppression = json_append(cJSON_GetObjectItem(result, "suppressions"));

    json_add_string(suppression, "kind", "inSource");
    if (finding->waiver && *finding->waiver)
        json_add_string(suppression, "justification", finding->waiver);
}

static cJSON *notify(struct sarif *sarif, const char *level, const char *op, struct text text)
{
    cJSON *notification = json_append(sarif->notifications);

    json_add_string(notification, "level", level);
    add_message(sarif, notification, "message",
                text_join(text_plain(op), text_lookup("join.label"), text));
    return notification;
}

static void add_notifications(struct sarif *sarif, const struct review_report *report)
{
    const char *op = report->op;

    if (report->why_static.in[0])
        notify(sarif, "warning", op, SAY("review.fallback", WITH_TEXT("why", report->why_static)));
    if (report->failure.in[0])
        notify(sarif, "warning", op, report->failure);
    if (report->evidence)
        notify(sarif, "note", op, say_labelled("label.simulated", say_review_bottleneck(report)));
    EACH (const struct disagreement, disagreement, report->review->disagreements) {
        cJSON *notification = notify(sarif, "warning", op, disagreement->message);

        add_place(notification, "locations", disagreement->design, NULL);
        add_place(notification, "locations", disagreement->code, NULL);
    }
    EACH (const struct text, note, report->review->notes)
        notify(sarif, "note", op, *note);
}

void sarif_add_review(struct sarif *sarif, const struct review_report *report)
{
    const struct review *review = report->review;
    const GArray *without_finding[] = {review->clean, review->not_applicable, review->unknown};

    EACH (const struct finding, finding, review->findings)
        add_finding(sarif, report, finding, "warning");
    EACH (const struct finding, finding, report->shows_all ? review->negligible : NULL)
        add_finding(sarif, report, finding, "note");
    EACH (const struct finding, breach, review->breaches)
        add_result(sarif, report, breach, "warning", breach->advice);
    EACH (const struct finding, finding, review->suppressed)
        add_suppressed(sarif, report, finding);
    for (size_t i = 0; i < G_N_ELEMENTS(without_finding); i++)
        EACH (const char *, id, without_finding[i])
            add_rule(sarif, report->rules, *id);
    add_notifications(sarif, report);
}

void sarif_add_failure(struct sarif *sarif, const char *op, struct text why)
{
    notify(sarif, "error", op, why);
    cJSON_ReplaceItemInObject(sarif->invocation, "executionSuccessful", cJSON_CreateFalse());
}
