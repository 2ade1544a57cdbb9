/* Runs the examples in every rule file. docs/rules.md says how they are written. */
#include "checkers/examples/examples.h"
#include "checkers/examples/specimen.h"
#include "checkers/review.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void print_refusal(const GError *error)
{
    print_error("%s:%d: %s\n", error_location(error).file, error_location(error).line,
                error->message);
}

static int count_failures(const struct rule_base *rules, const struct rule *rule)
{
    g_auto(Examples) examples = {0};
    g_autoptr(GError) error = NULL;
    int failures = 0;

    if (!examples_load(&examples, rule, &error)) {
        print_refusal(error);
        return 1;
    }
    EACH (const struct example, example, examples.list) {
        const char *failure = example_run(rules, rule, example).in[LANGUAGE_EN];
        const char *why = example->why.in[LANGUAGE_EN];

        if (failure)
            print_error("%s:%d: %s: %s\n", example->own->at.file, example->own->at.line,
                        why ? why : "", failure);
        failures += failure != NULL;
    }
    return failures;
}

static void every_rule_finds_what_its_file_says_and_nothing_else(void **state)
{
    g_autoptr(GError) error = NULL;
    struct rule_base *rules = rule_base_load(&error);
    int failures = rules ? 0 : 1;

    (void)state;
    if (!rules)
        print_refusal(error);
    EACH (const struct rule, rule, rules ? rules->rules : NULL)
        failures += count_failures(rules, rule);
    rule_base_free(rules);
    assert_int_equal(failures, 0);
}

static bool is_shown(const struct rule_base *rules, const struct rule *rule,
                     const struct example *example)
{
    g_auto(Specimen) specimen = {0};
    struct review review;

    assert_true(specimen_make(&specimen, example, true, NULL));
    review_run_one(&review, rules, rule, &specimen.subject);

    bool has_finding = review.findings != NULL;

    record_clear(&review_type, &review);
    return has_finding;
}

static void a_static_review_shows_each_match_unless_it_says_that_it_is_minor(void **state)
{
    struct rule_base *rules = rule_base_load(NULL);
    int failures = 0;

    (void)state;
    assert_non_null(rules);
    EACH (const struct rule, rule, rules->rules) {
        g_auto(Examples) examples = {0};

        if (rule->stage == STAGE_GUARDS || rule->is_minor)
            continue;
        assert_true(examples_load(&examples, rule, NULL));
        EACH (const struct example, example, examples.list) {
            const char *why = example->why.in[LANGUAGE_EN];
            bool is_minor = why && g_str_has_prefix(why, "minor without a run");

            if (!example->must_match || node_get(example->own, "run") ||
                is_shown(rules, rule, example) != is_minor)
                continue;
            print_error("%s:%d: it is %s\n", example->own->at.file, example->own->at.line,
                        is_minor ? "shown" : "not shown");
            failures++;
        }
    }
    rule_base_free(rules);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_finds_what_its_file_says_and_nothing_else),
        cmocka_unit_test(a_static_review_shows_each_match_unless_it_says_that_it_is_minor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
