/* Runs the examples in every rule file. docs/rules.md says how they are written. */
#include "checkers/examples/examples.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_finds_what_its_file_says_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
