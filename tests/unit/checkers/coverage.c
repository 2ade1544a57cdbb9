/* Code that was not read: what it does to a review, to the gate, and to a rule's examples. */
#include "checkers/coverage.h"

#include "base/files.h"
#include "checkers/examples/examples.h"
#include "checkers/guards/guards.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define UNREAD "Work(n @ 2);"

static int set_up(void **state)
{
    *state = rule_base_load(NULL);
    return !*state;
}

static int tear_down(void **state)
{
    rule_base_free(*state);
    return 0;
}

static struct source_model *parse(const char *body)
{
    return sources_parse("", internf("__global__ __aicore__ void op(int n) {\n%s\n}\n", body));
}

/* How a rule ends on a kernel with this body, which has run. */
static const char *state_after_run(const struct rule_base *rules, const char *id, const char *body)
{
    g_autoptr(SourceModel) source = parse(body);
    struct evidence evidence = {.time_us = 100, .core_us = 90, .block_dim = 1, .cores_busy = 1};
    struct subject subject = {.source = source,
                              .chip = chip_find(CHIP_DEFAULT, NULL),
                              .evidence = &evidence,
                              .evidence_count = 1};
    struct review review;

    review_run_one(&review, rules, rule_find(rules, id), &subject);

    const char *state = review.findings || review.negligible ? "found"
                        : review.unknown                     ? "unknown"
                                                             : "settled";

    record_clear(&review_type, &review);
    return state;
}

static void a_run_makes_up_for_a_gap_only_where_it_alone_is_judged(void **state)
{
    static const char *const by_source[] = {"3.1", "3.3", "3.4", "3.5", "3.9", "4.2",
                                            "4.3", "4.4", "4.5", "5.3", "5.4", "5.6"};
    static const char *const by_run[] = {"1.2", "2.1", "2.2", "2.4", "2.5",
                                         "2.7", "3.6", "4.8", "4.9"};

    for (size_t i = 0; i < G_N_ELEMENTS(by_source); i++) {
        assert_string_equal(state_after_run(*state, by_source[i], "Work(n);"), "settled");
        assert_string_equal(state_after_run(*state, by_source[i], UNREAD), "unknown");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(by_run); i++)
        assert_string_equal(state_after_run(*state, by_run[i], UNREAD), "settled");
}

static void an_absence_in_the_source_proves_nothing_beside_a_gap(void **state)
{
    g_autoptr(SourceModel) whole = parse("Work(n);");
    g_autoptr(SourceModel) partial = parse(UNREAD);
    struct subject subject = {.source = partial, .evidence_count = 1};

    assert_true(coverage_voids_findings(&subject, rule_find(*state, "4.7")));
    assert_false(coverage_voids_findings(&subject, rule_find(*state, "4.6")));
    assert_false(coverage_voids_findings(&subject, rule_find(*state, "5.4")));
    subject.evidence_count = 0;
    assert_true(coverage_voids_findings(&subject, rule_find(*state, "4.6")));
    subject.source = whole;
    assert_false(coverage_voids_findings(&subject, rule_find(*state, "4.7")));
}

static void a_small_gain_does_not_make_a_rule_with_a_gap_clean(void **state)
{
    struct review review = {0};

    APPEND(&review.findings, (&(struct finding){"3.3", .expected_speedup = 1, .has_gap = true}));
    APPEND(&review.findings, (&(struct finding){"5.4", .expected_speedup = 1.02, .has_gap = true}));
    review_rank(&review, *state);
    assert_null(review.clean);
    assert_string_equal(strings_join(review.unknown, " "), "3.3 5.4");
    record_clear(&review_type, &review);
}

/* The line at which the gate refuses the change, or 0. */
static int refused_line(const struct rule_base *rules, const char *old_body, const char *new_body)
{
    g_autoptr(SourceModel) old = parse(old_body);
    g_autoptr(SourceModel) new = parse(new_body);
    struct subject before = {.source = old, .chip = chip_find(CHIP_DEFAULT, NULL)};
    struct subject after = {.source = new, .chip = before.chip};
    g_autoptr(GArray) breaches =
        guards_judge(rules, &(struct guard_input){&before, &after, NULL, ".", false});

    return breaches ? AT(breaches, struct finding, 0)->at.line : 0;
}

static void a_new_gap_cannot_hide_behind_many_old_ones(void **state)
{
    g_autoptr(GString) body = g_string_new(NULL);

    for (int count = 0; count < 70; count++) {
        assert_int_equal(refused_line(*state, body->str, internf("Work(n);\n%s", body->str)), 0);
        assert_int_equal(refused_line(*state, body->str, internf("%s" UNREAD, body->str)),
                         count + 2);
        g_string_append_printf(body, "Old(n @ %d);\n", count);
    }
}

/* Why an example that must not match 5.6 fails, or "". */
static const char *failure_of(const struct rule_base *rules, const char *yaml, const char *body)
{
    const char *folder = folder_temporary(NULL);
    const char *path = path_join(folder, "example.yaml");

    assert_true(file_write_text(path, yaml, NULL));
    g_autoptr(Node) own = yaml_file_load(path, path, NULL);
    struct example example = {.own = own, .code = {"", internf("__aicore__ void f() {%s}", body)}};
    const char *failure = example_run(rules, rule_find(rules, "5.6"), &example).in[LANGUAGE_EN];

    path_remove(folder);
    return failure ? failure : "";
}

static void an_example_must_end_as_it_says_and_for_its_own_reason(void **state)
{
    assert_string_equal(failure_of(*state, "why: a", "SyncAll();"), "");
    assert_string_equal(failure_of(*state, "why: a", ""), "it ends as not_applicable");
    assert_string_equal(failure_of(*state, "verdict: not_applicable", ""), "");
    assert_string_equal(failure_of(*state, "{verdict: unknown, says: understand}", UNREAD), "");
    assert_non_null(strstr(failure_of(*state, "verdict: unknown", UNREAD), "was not read"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_makes_up_for_a_gap_only_where_it_alone_is_judged),
        cmocka_unit_test(an_absence_in_the_source_proves_nothing_beside_a_gap),
        cmocka_unit_test(a_small_gain_does_not_make_a_rule_with_a_gap_clean),
        cmocka_unit_test(a_new_gap_cannot_hide_behind_many_old_ones),
        cmocka_unit_test(an_example_must_end_as_it_says_and_for_its_own_reason),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
