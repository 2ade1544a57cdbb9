/* The rule base is whole, and docs/rules/ tells of it as it is. */
#include "base/files.h"
#include "base/paths.h"
#include "orchestrator/report/rules.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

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

static bool is_translated(struct text text)
{
    return text.in[LANGUAGE_EN] && text.in[LANGUAGE_ZH] && !g_str_is_ascii(text.in[LANGUAGE_ZH]) &&
           text.in[LANGUAGE_EN] != text.in[LANGUAGE_ZH];
}

/* What the rule lacks, or NULL. Loading its examples makes sure of both kinds. */
static const char *lack_of(const struct rule *rule)
{
    g_auto(Examples) examples = {0};

    if (!rule)
        return "a file";
    if (!is_translated(rule->title) || !is_translated(rule->why) || !is_translated(rule->advice))
        return "its title, why and advice in both languages";
    EACH (const struct text, exception, rule->not_when)
        if (!is_translated(*exception))
            return "each not_when in both languages";
    const struct node *messages = node_get(rule->file, "messages");

    EACH (const struct node, message, messages ? messages->children : NULL)
        if (!is_translated(rule_message(rule, message->key)))
            return "each message in both languages";
    if (rule->stage != STAGE_GUARDS && (!rule->not_when || rule->fix == FIX_UNSTATED))
        return "not_when or fix";
    if (!rule->sources)
        return "a source";
    return examples_load(&examples, rule, NULL) ? NULL : "examples";
}

static void every_rule_and_guard_is_there_and_whole(void **state)
{
    static const int counts[STAGE_COUNT] = {8, 7, 10, 9, 6, 19};
    const struct rule_base *rules = *state;
    int total = 0;
    int lacking = 0;

    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        for (int i = 1; i <= counts[stage]; i++, total++) {
            const char *id =
                stage == STAGE_GUARDS ? internf("G%d", i) : internf("%d.%d", stage + 1, i);
            const char *lack = lack_of(rule_find(rules, id));

            if (lack)
                print_error("%s lacks %s\n", id, lack);
            lacking += lack != NULL;
        }
    }
    assert_int_equal(lacking, 0);
    assert_int_equal(LENGTH(rules->rules), total);
}

static void the_pages_are_current(void **state)
{
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        const char *path = internf(SOURCE_DIR "/docs/rules/%s.md", stage_names[stage]);
        g_autoptr(GBytes) page = file_read(path, NULL);
        g_auto(Document) document = {0};

        assert_true(report_rule_page(&document, *state, stage, NULL));
        g_autofree char *wanted = document_to_markdown(&document, LANGUAGE_EN);

        if (!page || strcmp(g_bytes_get_data(page, NULL), wanted) != 0)
            fail_msg("%s is out of date; run scripts/rule-pages", path);
    }
}

static void the_page_of_every_rule_ships_with_the_program(void **state)
{
    const struct rule_base *rules = *state;

    EACH (const struct rule, rule, rules->rules) {
        const char *file = internf("%.*s", (int)strcspn(rule->page, "#"), rule->page);
        g_autoptr(GBytes) page = file_read(paths_data(file), NULL);

        assert_non_null(page);
        assert_non_null(strstr(g_bytes_get_data(page, NULL), internf("\n## %s ", rule->id)));
    }
    assert_true(g_str_has_prefix(rule_find(rules, "G7")->page, "docs/rules/guards.md#g7-edit-"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_rule_and_guard_is_there_and_whole),
        cmocka_unit_test(the_pages_are_current),
        cmocka_unit_test(the_page_of_every_rule_ships_with_the_program),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
