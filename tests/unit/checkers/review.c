/* The review as a whole: states, ranking, suppression, and what a team makes of the rule base. */
#include "base/files.h"
#include "checkers/examples/examples.h"
#include "checkers/guards/guards.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define RULE_FILE "optim-rules/print.yaml"

static const char host[] = "void op(at::Tensor x) {\n"
                           "    uint32_t blockDim = 8;\n"
                           "    EXEC_KERNEL_CMD(op, blockDim, x);\n"
                           "}\n";

static const char kernel[] =
    "class Kernel {\n"
    "    __aicore__ void Run(int n) {\n"
    "        pipe.InitBuffer(inQueue_, 1, n);\n"
    "        DataCopy(inQueue_.AllocTensor<half>(), x[GetBlockIdx()], n);\n"
    "    }\n"
    "    TPipe pipe;\n"
    "    TQue<TPosition::VECIN, 1> inQueue_;\n"
    "    GlobalTensor<half> x;\n"
    "};\n";

static const char team_rule[] = "id: T1\n"
                                "stage: api\n"
                                "title: No printing\n"
                                "pattern:\n"
                                "  in: kernel\n"
                                "  match: printf\n"
                                "messages:\n"
                                "  match: {en: '{match} is slow', zh: '{match} 很慢'}\n"
                                "advice: Remove it.\n"
                                "examples: {match: ['printf();'], no_match: ['/* printf */']}\n";

struct fixture {
    struct rule_base *rules;
    struct source_model *source;
    struct subject subject;
    struct review review;
    const char *root;
    GError *error;
};

static struct source_model *parse(const char *kernel_text)
{
    struct source_text texts[] = {{"op_host/op.cpp", host, .is_host = true},
                                  {"op_kernel/op.cpp", kernel_text, .is_kernel = true}};
    return source_model_parse(texts, G_N_ELEMENTS(texts));
}

static int set_up(void **state)
{
    struct fixture *f = *state = g_new0(struct fixture, 1);

    f->rules = rule_base_load(NULL);
    f->source = parse(kernel);
    f->subject = (struct subject){.source = f->source, .chip = chip_find(CHIP_DEFAULT, NULL)};
    f->root = folder_temporary(NULL);
    return !f->rules || !f->root;
}

static int tear_down(void **state)
{
    struct fixture *f = *state;

    record_clear(&review_type, &f->review);
    rule_base_free(f->rules);
    source_model_free(f->source);
    g_clear_error(&f->error);
    path_remove(f->root);
    g_free(f);
    return 0;
}

static const char *rules_of(const GArray *findings)
{
    g_autoptr(GArray) ids = NULL;

    EACH (const struct finding, finding, findings)
        strings_add(&ids, finding->rule);
    return strings_join(ids, " ");
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in: %s", part, text);
}

static const char *notes_of(const struct review *review)
{
    g_autoptr(GArray) notes = NULL;

    EACH (const struct text, note, review->notes)
        strings_add(&notes, note->in[LANGUAGE_EN]);
    return strings_join(notes, "\n");
}

static int count_states(const struct review *review, const char *id)
{
    int states = strings_contain(review->clean, id) + strings_contain(review->not_applicable, id) +
                 strings_contain(review->unknown, id);

    EACH (const struct finding, finding, review->findings)
        states += strcmp(finding->rule, id) == 0;
    return states;
}

/* `settings` is what stands under `rules:` in optim.yaml. */
static bool load(struct fixture *f, const char *settings)
{
    const char *path = path_join(f->root, "optim.yaml");

    assert_true(file_write_text(path, settings, NULL));
    g_autoptr(Node) node = yaml_file_load(path, "optim.yaml", NULL);

    assert_non_null(node);
    g_clear_error(&f->error);
    rule_base_free(f->rules);
    f->rules = rule_base_load_for(f->root, node, &f->error);
    return f->rules != NULL;
}

/* Adds the team's rule, with `old` changed to `new` in its file. */
static bool load_team_rule(struct fixture *f, const char *old, const char *new)
{
    g_autoptr(GString) text = g_string_new(team_rule);

    assert_true(!*old || g_string_replace(text, old, new, 0) > 0);
    assert_true(file_write_text(path_join(f->root, RULE_FILE), text->str, NULL));
    return load(f, "");
}

static void assert_refused(const struct fixture *f, const char *file, int line, const char *says)
{
    assert_non_null(f->error);
    assert_int_equal(error_status(f->error), STATUS_BAD_INPUT);
    assert_has(f->error->message, says);
    assert_string_equal(error_location(f->error).file, file);
    assert_int_equal(error_location(f->error).line, line);
}

/* A review of `code` by the rule `id`, or by all for NULL. */
static void review_code(struct fixture *f, const char *id, const char *code)
{
    g_autoptr(SourceModel) source = parse(code);
    g_autoptr(GArray) only = NULL;

    if (id)
        strings_add(&only, id);
    record_clear(&review_type, &f->review);
    review_run(&f->review, f->rules, &(struct subject){.source = source, .chip = f->subject.chip},
               only, NULL);
}

/* The lines of T1's finding in a kernel with this body, which starts on line 1. */
static const char *lines_found(struct fixture *f, const char *body)
{
    g_autoptr(GArray) lines = NULL;

    review_code(f, "T1", internf("__global__ __aicore__ void op() { %s\n}\n", body));
    assert_int_equal(count_states(&f->review, "T1"), 1);
    EACH (const struct finding, finding, f->review.findings) {
        strings_add(&lines, internf("%d", finding->at.line));
        EACH (const struct location, place, finding->also)
            strings_add(&lines, internf("%d", place->line));
    }
    return strings_join(lines, " ");
}

static void every_rule_ends_in_exactly_one_state(void **state)
{
    struct fixture *f = *state;
    const char *const kernels[] = {kernel, "", "}}} __aicore__ void f( { printf",
                                   internf("// optim-ignore-file all\n%s", kernel)};

    assert_true(load_team_rule(f, "", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        review_code(f, NULL, kernels[i]);
        EACH (const struct rule, rule, f->rules->rules)
            assert_int_equal(count_states(&f->review, rule->id), rule->stage != STAGE_GUARDS);
    }
}

static void a_skipped_rule_is_left_out_but_a_guard_cannot_be(void **state)
{
    struct fixture *f = *state;
    g_autoptr(GArray) skip = NULL;
    g_autoptr(GError) slip = NULL;

    strings_add(&skip, "3.1");
    strings_add(&skip, "G8");
    review_run(&f->review, f->rules, &f->subject, NULL, skip);
    assert_int_equal(count_states(&f->review, "3.1"), 0);
    assert_has(rules_of(f->review.breaches), "G8");

    assert_true(rule_base_check_id(f->rules, "3.1", NULL));
    assert_false(rule_base_check_id(f->rules, "G8", &f->error));
    assert_has(f->error->message, "always apply");
    assert_false(rule_base_check_id(f->rules, "5,2", &slip));
    assert_has(slip->message, "did you mean 5.2");
}

static void findings_rank_by_gain_and_then_by_priority(void **state)
{
    struct fixture *f = *state;
    const struct finding findings[] = {
        {.rule = "1.1", .expected_speedup = NAN},
        {.rule = "1.5", .expected_speedup = 1.04},
        {.rule = "2.1", .expected_speedup = NAN},
        {.rule = "2.3", .expected_speedup = 2},
        {.rule = "2.5", .expected_speedup = 1.001},
        {.rule = "4.7", .expected_speedup = 1.02},
        {.rule = "3.1", .expected_speedup = NAN, .is_minor = true},
    };

    assert_true(load(f, "tune: {1.1: {priority: 10}, 2.1: {priority: 11}}"));
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++)
        APPEND(&f->review.findings, &findings[i]);
    review_rank(&f->review, f->rules);
    assert_string_equal(rules_of(f->review.findings), "2.3 1.5 2.1 1.1");
    assert_string_equal(rules_of(f->review.negligible), "4.7 3.1");
    assert_string_equal(strings_join(f->review.clean, " "), "2.5 4.7");
    assert_string_equal(strings_join(f->review.unknown, " "), "3.1");

    assert_true(load(f, "negligible_percent: 1"));
    review_rank(&f->review, f->rules);
    assert_has(rules_of(f->review.findings), "2.3 1.5 4.7");
    assert_string_equal(strings_join(f->review.clean, " "), "2.5");
    assert_string_equal(strings_join(f->review.unknown, " "), "3.1");
}

static void the_notes_quote_the_design(void **state)
{
    struct fixture *f = *state;
    struct design_notes design = {"design.md", "row", .core_tiling = "Rows are dealt out."};

    f->subject.design = &design;
    review_run(&f->review, f->rules, &f->subject, NULL, NULL);
    assert_has(notes_of(&f->review), "a row-wise operator");
    assert_has(notes_of(&f->review), "Rows are dealt out.");
}

static void a_pattern_yields_one_finding_with_all_its_places(void **state)
{
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "", ""));
    assert_string_equal(lines_found(f, "/* printf */ f(\"printf\");\nprintf(1);\nprintf(2);"),
                        "2 3");

    const struct finding *finding = AT(f->review.findings, struct finding, 0);

    assert_string_equal(finding->message.in[LANGUAGE_EN], "printf is slow Also at op.cpp:3.");
    assert_string_equal(finding->excerpt, "printf(1);");
    assert_null(finding->page);

    assert_true(load_team_rule(f, "match: printf", "match: '\\s*printf'\n  in_loop: true"));
    assert_string_equal(lines_found(f, "printf(1);\nfor (;;)\n  printf(2);"), "3");
    assert_true(load_team_rule(f, "in: kernel", "in: host"));
    assert_string_equal(lines_found(f, "printf(1);"), "");
}

static void code_that_was_not_read_is_never_called_clean(void **state)
{
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "", ""));
    assert_string_equal(lines_found(f, "\n#if 0\nprintf(1);\n#endif"), "");
    assert_string_equal(strings_join(f->review.clean, " "), "T1");
    assert_string_equal(lines_found(f, "\n@ ) ? ;"), "");
    assert_string_equal(strings_join(f->review.unknown, " "), "T1");
    assert_has(notes_of(&f->review), "op_kernel/op.cpp:2 was not read");
    assert_string_equal(lines_found(f, "\n@ ) ? ;\nprintf(1);"), "3");

    ((struct rule *)rule_find(f->rules, "T1"))->relies_on_absence = true;
    assert_string_equal(lines_found(f, "\nprintf(1);"), "2");
    assert_string_equal(lines_found(f, "\n@ ) ? ;\nprintf(1);"), "");
    assert_string_equal(strings_join(f->review.unknown, " "), "T1");
}

static void a_comment_suppresses_the_places_that_it_covers(void **state)
{
    static const struct {
        const char *body, *lines;
    } cases[] = {
        {"printf(1); // optim-ignore T1\nprintf(2);", "2"},
        {"printf(1);\nprintf(2); /* optim-ignore: t1 */\nprintf(3);", "1 3"},
        {"printf(1); // optim-ignore-next-line T1\n\n// why\nprintf(2);\nprintf(3);", "1 5"},
        {"\n// optim-ignore(3.1, T1) on a line of its own\nprintf(1);\nprintf(2);", "4"},
        {"printf(1,\n2); // optim-ignore 3.1 T1\nprintf(3);", "3"},
        {"printf(1); // optim-ignore 3.1，T1：调试用\r\nprintf(2);", "2"},
        {"printf(1); // optim-ignore T1 \xb5\xf7\xca\xd4\nprintf(2);", "2"},
        {"printf(1); // optim-ignore T1, since it was measured\nprintf(2);", "2"},
        {"printf(1);\nprintf(2);\n// optim-ignore-file all", ""},
        {"printf(1); // optim-ignore 3.1: T1 is another matter", "1"},
        {"printf(\"// optim-ignore T1\");", "1"},
    };
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "", ""));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(lines_found(f, cases[i].body), cases[i].lines);
        assert_string_equal(rules_of(f->review.suppressed), *cases[i].lines ? "" : "T1");
        assert_string_equal(notes_of(&f->review), "");
    }
    assert_string_equal(lines_found(f, "printf(1); /* optim-ignore T1 -- for the trace */"), "");
    assert_string_equal(AT(f->review.suppressed, struct finding, 0)->waiver, "for the trace");
}

static void a_mistaken_comment_is_noted_with_its_line(void **state)
{
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "", ""));
    assert_string_equal(lines_found(f, "printf(1); // optim-ignore 9.9\n"
                                       "printf(2); // optim-ignore\n"
                                       "printf(3); // optim-ignore-lines T1"),
                        "1 2 3");
    assert_has(notes_of(&f->review), "op_kernel/op.cpp:1: the comment names '9.9'");
    assert_has(notes_of(&f->review), "op_kernel/op.cpp:2: the comment names no rule");
    assert_has(notes_of(&f->review), "op_kernel/op.cpp:3: `optim-ignore-lines` suppresses nothing");
}

static bool gate_refuses(struct fixture *f, const char *id, const char *code, const char *path)
{
    g_autoptr(SourceModel) changed = parse(code);
    struct subject after = {.source = changed, .chip = f->subject.chip};
    g_autoptr(GArray) paths = NULL;

    strings_add(&paths, path);
    g_autoptr(GArray) breaches =
        guards_judge(f->rules, &(struct guard_input){&f->subject, &after, paths, ".", false});

    return strstr(rules_of(breaches), id) != NULL;
}

static void a_teams_guard_holds_in_the_gate_whatever_the_change_says(void **state)
{
    static const char waived[] = "__aicore__ void f() { printf(1); } // optim-ignore T1\n";
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "stage: api", "stage: guards"));
    assert_false(gate_refuses(f, "T1", kernel, "op_kernel/op.cpp"));
    assert_true(gate_refuses(f, "T1", waived, "op_kernel/op.cpp"));
    assert_true(gate_refuses(f, "G7", kernel, RULE_FILE));
    assert_true(gate_refuses(f, "G7", kernel, "op_kernel/rules/print.yaml"));
    review_code(f, "T1", waived);
    assert_string_equal(rules_of(f->review.suppressed), "T1");
    review_code(f, "T1", "__aicore__ void f() { printf(1); } // optim-ignore all\n");
    assert_has(rules_of(f->review.breaches), "T1");
}

static void a_bad_rule_file_is_refused_at_its_line(void **state)
{
    static const struct {
        const char *old, *new;
        int line;
        const char *says;
    } mistakes[] = {
        {"id: T1", "id: G7", 1, "optim's own"},
        {"id: T1", "id: 9.1", 1, "optim's own"},
        {"id: T1", "id: api", 1, "name of a stage"},
        {"id: T1", "novelty: 1\nformat_version: 2", 2, "newer optim"},
        {"stage: api", "stage: final", 2, "one of tiling"},
        {"title:", "titel:", 3, "Did you mean title"},
        {"title: No printing\n", "", 1, "'title' is missing"},
        {"in: kernel", "in: device", 5, "one of kernel"},
        {"in: kernel", "in: changed_paths", 5, "only a guard"},
        {"  in: kernel", "\tin: kernel", 5, "not valid YAML"},
        {"match: printf", "match: print(f", 6, "bad pattern"},
        {"match: printf", "match:", 6, "is empty"},
        {"match: printf", "match: \"\\bprintf\"", 6, "single quotes"},
        {"pattern:\n  in: kernel\n  match: printf", "check: repeat_limit", 4, "unknown key"},
        {"'{match} 很慢'", "'很慢'", 8, "only one language"},
        {"{match}", "{name}", 8, "nothing fills"},
        {"advice:", "priority: 101\nadvice:", 9, "1 to 100"},
        {"advice:", "faults: [{kind: crash}]\nadvice:", 9, "unknown key"},
        {"['/* printf */']", "[]", 10, "one or more"},
        {"['printf();']", "[{edit: [a, b]}]", 10, "no 'a' to replace"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        assert_false(load_team_rule(*state, mistakes[i].old, mistakes[i].new));
        assert_refused(*state, RULE_FILE, mistakes[i].line, mistakes[i].says);
    }
}

static void a_rule_file_reads_alike_however_it_was_saved(void **state)
{
    static const char *const forms[][2] = {{"\n", "\r\n"},
                                           {"id:", "\xEF\xBB\xBFid:"},
                                           {"id:", "---\nformat_version: 1\nid:"},
                                           {"match: printf", "match: |\n    printf"}};
    struct fixture *f = *state;

    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        assert_true(load_team_rule(f, forms[i][0], forms[i][1]));
        assert_string_equal(lines_found(f, "printf(1);"), "1");
    }
    assert_true(file_write_text(path_join(f->root, "optim-rules/._print.yaml"), "\x01", NULL));
    assert_true(file_write_text(path_join(f->root, "more/sub/Twin.YML"), team_rule, NULL));
    assert_int_equal(symlink(".", path_join(f->root, "optim-rules/again")), 0);
    assert_true(load(f, "folders: [./optim-rules/]"));
    assert_false(load(f, "folders: more"));
    assert_refused(f, "more/sub/Twin.YML", 1, "taken by " RULE_FILE);
}

static void a_team_tunes_rules_but_no_guard(void **state)
{
    static const char *const mistakes[][2] = {
        {"tune: {G3: off}", "is a guard"},
        {"tune: {G6: {thresholds: {max_repeat: 9999}}}", "is a guard"},
        {"tune: {9.9: off}", "there is no rule"},
        {"tune: {3.1: no}", "takes 'off'"},
        {"tune: {1.5: {thresholds: {nonsense: 1}}}", "unknown key"},
        {"tune: [3.1]", "must map"},
        {"folders: nowhere", "not a folder"},
        {"negligible_percent: -1", "from 0"},
    };
    struct fixture *f = *state;
    const char *name = AT(rule_find(f->rules, "1.5")->thresholds, struct threshold, 0)->name;

    assert_true(load(f, internf("tune: {3.1: off, 1.5: {thresholds: {%s: 0.0123}}}", name)));
    assert_float_equal(rule_threshold(rule_find(f->rules, "1.5"), name), 0.0123, 1e-9);
    review_code(f, NULL, kernel);
    assert_int_equal(count_states(&f->review, "3.1"), 0);
    assert_has(notes_of(&f->review), "turns off 3.1.\noptim.yaml tunes 1.5.");
    review_code(f, "3.1", kernel);
    assert_int_equal(count_states(&f->review, "3.1"), 1);
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        assert_false(load(f, mistakes[i][0]));
        assert_refused(f, "optim.yaml", 1, mistakes[i][1]);
    }
}

/* The second stays under PCRE2's own limit at each starting point. */
static void a_runaway_pattern_is_named_and_lets_no_change_pass(void **state)
{
    static const char *const patterns[] = {"^(\\w+\\s?|\\W)+\\d{9}", "(?:a|[ab]){14}\\d"};
    struct fixture *f = *state;
    g_autofree char *word = g_strnfill(2000, 'a');
    const char *code = internf("int %s;", word);

    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        assert_true(load_team_rule(f, "match: printf", internf("match: '%s'", patterns[i])));
        review_code(f, "T1", code);
        assert_string_equal(strings_join(f->review.unknown, " "), "T1");
        assert_has(notes_of(&f->review), "The pattern of T1 hit its match limit");
        assert_has(notes_of(&f->review), RULE_FILE ":6");
        ((struct rule *)rule_find(f->rules, "T1"))->stage = STAGE_GUARDS;
        assert_true(gate_refuses(f, "T1", code, "op_kernel/op.cpp"));
    }
}

static const char *example_failures(struct fixture *f, const char *old, const char *new)
{
    g_auto(Examples) examples = {0};
    g_autoptr(GArray) failures = NULL;

    assert_true(load_team_rule(f, old, new));
    const struct rule *rule = rule_find(f->rules, "T1");

    assert_true(examples_load(&examples, rule, NULL));
    EACH (const struct example, example, examples.list) {
        const char *failure = example_run(f->rules, rule, example).in[LANGUAGE_EN];

        strings_add(&failures, failure ? failure : "ok");
    }
    return strings_join(failures, "; ");
}

static void an_example_fails_when_its_rule_does_otherwise(void **state)
{
    struct fixture *f = *state;

    assert_string_equal(example_failures(f, "", ""), "ok; ok");
    assert_string_equal(example_failures(f, "stage: api", "stage: guards"), "ok; ok");
    assert_string_equal(example_failures(f, "printf();", "puts();"), "nothing is found; ok");
    assert_string_equal(example_failures(f, "/* printf */", "printf();"),
                        "ok; it is found: printf is slow");
    assert_has(example_failures(f, "'printf();'", "{kernel: \"f();\\nprintf();\", at: f();}"),
               "it is found at op_kernel/op.cpp:2");
    assert_has(example_failures(f, "'printf();'", "{kernel: printf();, says: fast}"), "another");
    assert_has(example_failures(f, "'/* printf */'", "{verdict: unknown}"), "it ends as clean");
    assert_string_equal(example_failures(f, "/* printf */", "@ ) ?"), "ok; ok");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_rule_ends_in_exactly_one_state),
        TEST(a_skipped_rule_is_left_out_but_a_guard_cannot_be),
        TEST(findings_rank_by_gain_and_then_by_priority),
        TEST(the_notes_quote_the_design),
        TEST(a_pattern_yields_one_finding_with_all_its_places),
        TEST(code_that_was_not_read_is_never_called_clean),
        TEST(a_comment_suppresses_the_places_that_it_covers),
        TEST(a_mistaken_comment_is_noted_with_its_line),
        TEST(a_teams_guard_holds_in_the_gate_whatever_the_change_says),
        TEST(a_bad_rule_file_is_refused_at_its_line),
        TEST(a_rule_file_reads_alike_however_it_was_saved),
        TEST(a_team_tunes_rules_but_no_guard),
        TEST(a_runaway_pattern_is_named_and_lets_no_change_pass),
        TEST(an_example_fails_when_its_rule_does_otherwise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
