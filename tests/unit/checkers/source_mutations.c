/* Whatever is done to a source, every rule still ends with a state, at a line that is there. The
 * sources are the rules' own examples, since those lead each check the furthest. */
#include "tests/support/playground.h"

#include "checkers/examples/examples.h"
#include "checkers/review.h"
#include "tests/support/simulate.h"
#include "tests/support/sources.h"

#include <string.h>

enum { SEED = 6, QUICK_ROUNDS = 1, FULL_ROUNDS = 40, MOST_CHANGES = 3, LONGEST_CUT = 24 };

static const char *const splinters[] = {
    "{",
    "}",
    "(",
    ")",
    "<",
    ">",
    "[",
    "]",
    ";",
    ",",
    "()",
    "::",
    "&",
    "*",
    "\"",
    "/*",
    "\\\n",
    "0",
    "-1",
    "/ 0",
    "9223372036854775807",
    "\n#if X\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define i i i\n",
    "template <",
    "auto ",
    "for (;;) ",
    "return;",
    "\xD6\xD0",
    "\xEF\xBB\xBF",
    "\r\n",
};

static gssize pick(GRand *random, size_t count)
{
    return g_rand_int_range(random, 0, (gint32)count);
}

/* Empties the brackets after `at`, or drops an argument: code that parses, and that checks do not
 * expect. */
static void drop_arguments(GString *text, gssize at, const char *starts)
{
    size_t open = (size_t)at + strcspn(text->str + at, starts);
    size_t first = open + (text->str[open] && text->str[open] != ',');

    if (text->str[open])
        g_string_erase(text, (gssize)first,
                       (gssize)(open + 1 - first + strcspn(text->str + open + 1, "(),<>{}")));
}

static void mutate(GString *text, GRand *random)
{
    gssize at = pick(random, text->len + 1);
    gssize length = pick(random, MIN(text->len - (size_t)at, (size_t)LONGEST_CUT) + 1);
    g_autofree char *piece = g_strndup(text->str + at, (size_t)length);

    switch (pick(random, 5)) {
    case 0:
        g_string_erase(text, at, length);
        break;
    case 1:
        g_string_insert(text, pick(random, text->len + 1), piece);
        break;
    case 2:
        g_string_insert(text, at, splinters[pick(random, G_N_ELEMENTS(splinters))]);
        break;
    default:
        drop_arguments(text, at, pick(random, 2) ? "(<{" : ",");
    }
}

static bool is_in_source(const struct source_model *model, struct location at)
{
    for (size_t i = 0; i < source_file_count(model); i++)
        if (source_file_at(model, i)->path == at.file)
            return at.line >= 1 && at.line <= source_file_at(model, i)->tree->last_line;
    return false;
}

static void check_findings(const struct source_model *model, const GArray *findings)
{
    EACH (const struct finding, finding, findings) {
        assert_true(is_in_source(model, finding->at));
        assert_true(g_utf8_validate(finding->message.in[LANGUAGE_EN], -1, NULL));
    }
}

static void review_mutant(const struct rule_base *rules, struct example_code code, GRand *random)
{
    g_autoptr(GString) host = g_string_new(code.host);
    g_autoptr(GString) kernel = g_string_new(code.kernel);

    for (gssize changes = pick(random, MOST_CHANGES); changes >= 0; changes--)
        mutate((size_t)pick(random, host->len + kernel->len + 1) < host->len ? host : kernel,
               random);
    g_autoptr(SourceModel) model = sources_parse(host->str, kernel->str);
    struct subject subject = {model, &(struct design_notes){0},
                              .chip = chip_find(CHIP_DEFAULT, NULL)};
    struct review review;

    review_run(&review, rules, &subject, NULL, NULL);
    check_findings(model, review.findings);
    check_findings(model, review.negligible);
    check_findings(model, review.breaches);
    EACH (const struct source_gap, gap, source_gaps(model))
        assert_true(is_in_source(model, gap->at));
    EACH (const struct rule, rule, rules->rules) {
        int states = strings_contain(review.clean, rule->id) +
                     strings_contain(review.unknown, rule->id) +
                     strings_contain(review.not_applicable, rule->id);

        EACH (const struct finding, finding, review.findings)
            states += strcmp(finding->rule, rule->id) == 0;
        assert_int_equal(states > 0, rule->stage != STAGE_GUARDS);
    }
    record_clear(&review_type, &review);
}

static void damaged_sources_are_reviewed_to_the_end(void **state G_GNUC_UNUSED)
{
    struct rule_base *rules = rule_base_load(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    int rounds = is_full_run() ? FULL_ROUNDS : QUICK_ROUNDS;

    assert_non_null(rules);
    EACH (const struct rule, rule, rules->rules) {
        g_auto(Examples) examples = {0};

        assert_true(examples_load(&examples, rule, NULL));
        EACH (const struct example, example, examples.list)
            for (int round = 0; round < rounds; round++)
                review_mutant(rules, example->code, random);
    }
    rule_base_free(rules);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damaged_sources_are_reviewed_to_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
