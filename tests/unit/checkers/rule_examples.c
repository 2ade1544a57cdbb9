/* Runs the examples in every rule file. docs/rules.md says how they are written. */
#include "checkers/guards/guards.h"
#include "checkers/rule.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define HOST_FILE "op_host/op.cpp"
#define KERNEL_FILE "op_kernel/op.cpp"

/* One version of an example's operator. */
struct version {
    GString *host, *kernel;
    struct source_model *source;
    struct evidence evidence;
    struct subject subject;
};

struct example {
    const struct rule_base *rules;
    const struct rule *rule;
    const struct node *given, *own;
};

#define check_that(example, condition, ...)                                                        \
    do {                                                                                           \
        if (!(condition))                                                                          \
            complain(example, internf(__VA_ARGS__));                                               \
    } while (0)

static int failures;

static void complain(const struct example *example, const char *words)
{
    g_assert(example->own);
    print_error("%s:%d: %s\n", example->own->at.file, example->own->at.line, words);
    failures++;
}

static const struct node *setting(const struct example *example, const char *key)
{
    const struct node *own = node_get(example->own, key);
    return own ? own : node_get(example->given, key);
}

static const char *string_of(const struct node *node)
{
    return node && node->scalar ? node->scalar : "";
}

static int line_of(const GString *text, const char *marker)
{
    const char *found = strstr(text->str, marker);
    int line = 1;

    for (const char *at = text->str; found && at < found; at++)
        line += *at == '\n';
    return found ? line : 0;
}

static void apply_edits(const struct example *example, struct version *version, const char *key)
{
    const struct node *edits = node_get(example->own, key);

    for (guint i = 0; edits && i + 1 < LENGTH(edits->children); i += 2) {
        const char *old = string_of(AT(edits->children, struct node, i));
        const char *new = string_of(AT(edits->children, struct node, i + 1));
        guint count = g_string_replace(version->host, old, new, 0) +
                      g_string_replace(version->kernel, old, new, 0);
        check_that(example, count > 0, "there is no '%s' to replace", old);
    }
}

static cJSON *json_of(const struct node *node, const GString *kernel)
{
    if (node->kind == NODE_SCALAR) {
        cJSON *value = cJSON_Parse(node->scalar);
        return value ? value : cJSON_CreateString(node->scalar);
    }
    if (node->kind == NODE_MAP && !LENGTH(node->children))
        return cJSON_CreateNull();
    cJSON *json = node->kind == NODE_LIST ? cJSON_CreateArray() : cJSON_CreateObject();
    EACH (const struct node, child, node->children) {
        if (node->kind == NODE_LIST) {
            cJSON_AddItemToArray(json, json_of(child, kernel));
        } else if (strcmp(child->key, "at") == 0 || strcmp(child->key, "other") == 0) {
            bool is_at = strcmp(child->key, "at") == 0;

            cJSON_AddStringToObject(json, is_at ? "file" : "other_file", KERNEL_FILE);
            cJSON_AddNumberToObject(json, is_at ? "line" : "other_line",
                                    line_of(kernel, child->scalar));
        } else {
            cJSON_AddItemToObject(json, child->key, json_of(child, kernel));
        }
    }
    return json;
}

static void read_run(const struct example *example, struct version *version, const struct node *run)
{
    const struct node *layers[] = {node_get(example->given, "run"), run};
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autoptr(GError) error = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
        EACH (const struct node, figure, layers[i] ? layers[i]->children : NULL) {
            cJSON_DeleteItemFromObject(json, figure->key);
            cJSON_AddItemToObject(json, figure->key, json_of(figure, version->kernel));
        }
    }
    if (!record_from_json(&evidence_type, &version->evidence, json, &error))
        complain(example, error->message);
    version->subject.evidence = &version->evidence;
    version->subject.evidence_count = 1;
}

static void version_init(struct version *version, const struct example *example, bool is_edited)
{
    *version = (struct version){.host = g_string_new(string_of(setting(example, "host"))),
                                .kernel = g_string_new(string_of(setting(example, "kernel")))};
    apply_edits(example, version, "before");
    if (is_edited)
        apply_edits(example, version, "edit");
    struct source_text texts[] = {{HOST_FILE, version->host->str, .is_host = true},
                                  {KERNEL_FILE, version->kernel->str, .is_kernel = true}};
    version->source = source_model_parse(texts, G_N_ELEMENTS(texts));
    version->subject =
        (struct subject){.source = version->source, .chip = chip_find(CHIP_DEFAULT, NULL)};
    const struct node *run = node_get(example->own, is_edited ? "run" : "run_before");
    if (run)
        read_run(example, version, run);
}

static void version_clear(struct version *version)
{
    g_string_free(version->host, TRUE);
    g_string_free(version->kernel, TRUE);
    source_model_free(version->source);
    record_clear(&evidence_type, &version->evidence);
}

static GArray *judge_change(const struct example *example, const struct version *after)
{
    struct version before;
    g_autoptr(GArray) paths = NULL;
    const struct node *folder = setting(example, "folder");

    version_init(&before, example, false);
    assert_true(node_strings(node_get(example->own, "paths"), &paths, NULL));
    struct guard_input input = {&before.subject, &after->subject, paths,
                                folder ? folder->scalar : "."};
    GArray *breaches = guards_judge(example->rules, &input);
    version_clear(&before);
    return breaches;
}

/* An example's `what_if` is the speedup of every replay, or a map of them by kind of scenario. */
static void answer_questions(const struct example *example, struct version *version)
{
    const struct node *answers = setting(example, "what_if");
    GArray *questions = NULL;
    struct review review;

    version->subject.questions = &questions;
    review_run_one(&review, example->rules, example->rule, &version->subject);
    version->subject.questions = NULL;
    EACH (const struct question, question, answers ? questions : NULL) {
        const char *name = question->scenario.name;
        const char *kind = internf("%.*s", (int)strcspn(name, " "), name);
        const struct node *answer = answers->kind == NODE_MAP ? node_get(answers, kind) : answers;
        double speedup = 1;

        check_that(example, answer && node_double(answer, &speedup, NULL), "asks for %s", name);
        APPEND(&version->evidence.scenarios,
               (&(struct scenario_time){name, version->evidence.time_us / speedup}));
    }
    questions_free(&questions);
    record_clear(&review_type, &review);
}

static GArray *review_alone(const struct example *example, struct version *version)
{
    const char *id = example->rule->id;
    const struct node *wanted = node_get(example->own, "verdict");
    struct review review;

    answer_questions(example, version);
    review_run_one(&review, example->rules, example->rule, &version->subject);
    if (review.negligible && isnan(AT(review.negligible, struct finding, 0)->expected_speedup)) {
        review.findings = g_steal_pointer(&review.negligible);
        g_clear_pointer(&review.clean, g_array_unref);
    }
    const char *verdict = strings_contain(review.clean, id)            ? "clean"
                          : strings_contain(review.not_applicable, id) ? "not_applicable"
                          : strings_contain(review.unknown, id)        ? "unknown"
                                                                       : "found";
    check_that(example, !wanted || strcmp(wanted->scalar, verdict) == 0, "ends as %s", verdict);
    GArray *findings = g_steal_pointer(&review.findings);
    record_clear(&review_type, &review);
    return findings;
}

static void check_finding(const struct example *example, const struct version *version,
                          const struct finding *finding)
{
    const struct node *at = node_get(example->own, "at");
    const struct node *range = node_get(example->own, "speedup");
    double bounds[2] = {0};

    for (enum language language = 0; language < LANGUAGE_COUNT; language++)
        check_that(example,
                   !g_regex_match_simple("\\{[a-z_]+\\}", finding->message.in[language], 0, 0),
                   "a blank is left in: %s", finding->message.in[language]);
    const GString *text = g_strcmp0(finding->at.file, HOST_FILE) ? version->kernel : version->host;
    check_that(example, !at || finding->at.line == line_of(text, at->scalar), "is found at %s:%d",
               finding->at.file, finding->at.line);
    for (guint i = 0; range && i < 2; i++)
        assert_true(node_double(AT(range->children, struct node, i), &bounds[i], NULL));
    double speedup = finding->expected_speedup;
    check_that(example, !range || (bounds[0] <= speedup && speedup <= bounds[1]), "expects %.3fx",
               speedup);
    check_that(example, version->subject.evidence_count || isnan(speedup),
               "expects %.3fx without a run", speedup);
}

static void run_fault_example(const struct example *example, bool must_match)
{
    g_autoptr(GString) no_kernel = g_string_new(NULL);
    g_autoptr(cJSON) json = json_of(node_get(example->own, "fault"), no_kernel);
    struct fault fault;

    assert_true(record_from_json(&fault_type, &fault, json, NULL));
    check_that(example, must_match == (guard_of_fault(example->rules, &fault) == example->rule),
               "%s: goes to the wrong guard", string_of(node_get(example->own, "why")));
}

static void run_example(const struct example *example, bool must_match)
{
    static const char *const keys[] = {"why",        "host",    "kernel", "before",  "edit",
                                       "run_before", "run",     "folder", "paths",   "at",
                                       "speedup",    "verdict", "fault",  "what_if", NULL};
    struct version version;
    const struct finding *found = NULL;

    check_that(example, node_check_keys(example->own, keys, NULL), "has an unknown key");
    if (node_get(example->own, "fault")) {
        run_fault_example(example, must_match);
        return;
    }
    version_init(&version, example, true);
    g_autoptr(GArray) findings = example->rule->stage == STAGE_GUARDS
                                     ? judge_change(example, &version)
                                     : review_alone(example, &version);
    EACH (const struct finding, finding, findings)
        if (finding->rule == example->rule->id)
            found = finding;
    check_that(example, must_match == (found != NULL), "%s: %s",
               string_of(node_get(example->own, "why")),
               found ? found->message.in[LANGUAGE_EN] : "nothing is found");
    if (found)
        check_finding(example, &version, found);
    version_clear(&version);
}

static void run_examples(const char *key, bool must_match)
{
    struct rule_base *rules = NULL;
    g_autoptr(GError) error = NULL;

    rules = rule_base_load(&error);
    if (!rules) {
        fail_msg("%s:%d: %s", error_location(error).file, error_location(error).line,
                 error->message);
        return;
    }
    failures = 0;
    EACH (const struct rule, rule, rules->rules) {
        const struct node *examples = node_get(rule->file, "examples");
        EACH (const struct node, own, node_get(examples, key)->children)
            run_example(&(struct example){rules, rule, node_get(examples, "given"), own},
                        must_match);
    }
    rule_base_free(rules);
    assert_int_equal(failures, 0);
}

static void every_rule_finds_what_its_file_says_it_must(void **state)
{
    (void)state;
    run_examples("match", true);
}

static void no_rule_complains_of_what_its_file_calls_sound(void **state)
{
    (void)state;
    run_examples("no_match", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_finds_what_its_file_says_it_must),
        cmocka_unit_test(no_rule_complains_of_what_its_file_calls_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
