/* The review as a whole, and rule files from elsewhere. */
#include "base/files.h"
#include "checkers/guards/guards.h"
#include "checkers/rule.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char host[] = "void op(at::Tensor x) {\n"
                           "    uint32_t blockDim = 8;\n"
                           "    EXEC_KERNEL_CMD(op, blockDim, x);\n"
                           "}\n";

static const char kernel[] =
    "class Kernel {\n"
    "    __aicore__ void Run(int n) {\n"
    "        pipe.InitBuffer(inQueue_, 1, n);\n"
    "        pipe.InitBuffer(spareA, n);\n"
    "        pipe.InitBuffer(spareB, n);\n"
    "        DataCopy(inQueue_.AllocTensor<half>(), x[GetBlockIdx()], n);\n"
    "    }\n"
    "    TPipe pipe;\n"
    "    TQue<TPosition::VECIN, 1> inQueue_;\n"
    "    TBuf<TPosition::VECCALC> spareA, spareB;\n"
    "    GlobalTensor<half> x;\n"
    "};\n";

static const char team_rule[] = "id: T1\n"
                                "stage: guards\n"
                                "title: No printing\n"
                                "pattern:\n"
                                "  in: kernel\n"
                                "  match: printf\n"
                                "messages:\n"
                                "  match: {en: '{match} is slow', zh: '{match} 很慢'}\n"
                                "advice: Remove it.\n"
                                "source: our team\n"
                                "examples: {match: [{}], no_match: [{}]}\n";

struct fixture {
    struct rule_base *rules;
    struct source_model *source;
    struct subject subject;
    struct review review;
    const char *folder;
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
    f->folder = folder_temporary(NULL);
    return !f->rules || !f->folder;
}

static int tear_down(void **state)
{
    struct fixture *f = *state;

    record_clear(&review_type, &f->review);
    rule_base_free(f->rules);
    source_model_free(f->source);
    path_remove(f->folder);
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

/* Replaces the fixture's rules by the team's one, with `old` changed to `new` in its file. */
static bool load_team_rule(struct fixture *f, const char *old, const char *new, GError **err)
{
    g_autoptr(GString) text = g_string_new(team_rule);

    assert_int_equal(g_string_replace(text, old, new, 1), 1);
    assert_true(file_write_text(path_join(f->folder, "guards/T1-printing.yaml"), text->str, NULL));
    rule_base_free(f->rules);
    f->rules = rule_base_load_from(f->folder, err);
    return f->rules != NULL;
}

static void every_rule_ends_in_exactly_one_state(void **state)
{
    struct fixture *f = *state;

    review_run(&f->review, f->rules, &f->subject, NULL, NULL);
    EACH (const struct rule, rule, f->rules->rules) {
        int states = strings_contain(f->review.clean, rule->id) +
                     strings_contain(f->review.not_applicable, rule->id) +
                     strings_contain(f->review.unknown, rule->id);
        EACH (const struct finding, finding, f->review.findings)
            states += finding->rule == rule->id;
        assert_int_equal(states, rule->stage != STAGE_GUARDS);
    }
    assert_string_equal(rules_of(f->review.findings), "1.1 3.1 4.7");
    assert_string_equal(rules_of(f->review.breaches), "G8");
}

static void repeats_are_folded_into_one_finding(void **state)
{
    struct fixture *f = *state;
    g_autoptr(GArray) only = NULL;

    strings_add(&only, "4.7");
    review_run(&f->review, f->rules, &f->subject, only, NULL);
    assert_string_equal(rules_of(f->review.findings), "4.7");
    const struct finding *finding = AT(f->review.findings, struct finding, 0);
    assert_int_equal(finding->at.line, 4);
    assert_has(finding->message.in[LANGUAGE_EN], "Also at op.cpp:5.");
    assert_has(finding->message.in[LANGUAGE_ZH], "op.cpp:5");
}

static void a_skipped_rule_is_left_out_but_a_guard_cannot_be(void **state)
{
    struct fixture *f = *state;
    g_autoptr(GArray) skip = NULL;
    g_autoptr(GError) guard = NULL;
    g_autoptr(GError) slip = NULL;

    strings_add(&skip, "3.1");
    strings_add(&skip, "G8");
    review_run(&f->review, f->rules, &f->subject, NULL, skip);
    assert_string_equal(rules_of(f->review.findings), "1.1 4.7");
    assert_string_equal(rules_of(f->review.breaches), "G8");

    assert_true(rule_base_check_id(f->rules, "3.1", NULL));
    assert_false(rule_base_check_id(f->rules, "G8", &guard));
    assert_has(guard->message, "always apply");
    assert_false(rule_base_check_id(f->rules, "5,2", &slip));
    assert_has(slip->message, "did you mean 5.2");
}

static void gains_are_geometric_means_and_unknown_ones_come_last(void **state)
{
    struct fixture *f = *state;
    struct evidence cases[2] = {
        {.time_us = 4801, .launch_us = 1, .core_us = 4800, .pipe_us = {4800}},
        {.time_us = 2, .launch_us = 1, .core_us = 1},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        cases[i].block_dim = cases[i].cores_busy = 8;
    f->subject.evidence = cases;
    f->subject.evidence_count = G_N_ELEMENTS(cases);
    review_run(&f->review, f->rules, &f->subject, NULL, NULL);
    assert_string_equal(rules_of(f->review.findings), "1.1 3.1");
    assert_float_equal(AT(f->review.findings, struct finding, 0)->expected_speedup, sqrt(6), 0.02);
    assert_true(isnan(AT(f->review.findings, struct finding, 1)->expected_speedup));
}

static void the_notes_say_where_design_and_code_disagree(void **state)
{
    struct fixture *f = *state;
    struct design_notes design = {"design.md", "row", .core_tiling = "Rows are dealt out."};
    const struct planned_buffer rows[] = {
        {"in_queue", "n", 2, 11}, {"`spareA` (half only)", "n", 1, 12}, {"outQueue", "n", 2, 13}};

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        APPEND(&design.buffers, &rows[i]);
    f->subject.design = &design;
    review_run(&f->review, f->rules, &f->subject, NULL, NULL);
    g_array_unref(design.buffers);

    const char *notes = notes_of(&f->review);
    assert_has(notes, "a row-wise operator");
    assert_has(notes, "Rows are dealt out.");
    assert_int_equal(LENGTH(f->review.disagreements), 3);
}

static void a_bad_rule_file_is_refused_at_its_line(void **state)
{
    static const struct {
        const char *old, *new;
        int line;
        const char *says;
    } mistakes[] = {
        {"id: T1", "id: T2", 1, "file's name"},
        {"stage: guards", "stage: api", 2, "belongs in the folder"},
        {"stage: guards", "stage: final", 2, "one of tiling"},
        {"title:", "titel:", 3, "titel"},
        {"in: kernel", "in: device", 5, "one of kernel"},
        {"match: printf", "match: print(f", 6, "bad pattern"},
        {"pattern:\n  in: kernel\n  match: printf", "check: nothing", 4, "no check called"},
        {"pattern:\n  in: kernel\n  match: printf", "check: repeat_limit", 1, "'thresholds'"},
        {"'{match} 很慢'", "'很慢'", 8, "only one language"},
        {"advice: Remove it.", "thresholds: {size: 1}\nadvice: Remove it.", 9, "size"},
        {"source: our team\n", "", 1, "'source' is missing"},
        {"no_match: [{}]", "no_match: []", 11, "one or more"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(load_team_rule(*state, mistakes[i].old, mistakes[i].new, &error));
        assert_int_equal(error_status(error), STATUS_BAD_INPUT);
        assert_has(error->message, mistakes[i].says);
        assert_has(error_location(error).file, "T1-printing.yaml");
        assert_int_equal(error_location(error).line, mistakes[i].line);
    }
}

static GArray *judge_kernel(struct fixture *f, const char *kernel_text)
{
    g_autoptr(SourceModel) changed = parse(kernel_text);
    struct subject after = {.source = changed, .chip = f->subject.chip};

    return guards_judge(f->rules, &(struct guard_input){&f->subject, &after, NULL, "."});
}

static void a_guard_can_be_pure_yaml(void **state)
{
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "T1", "T1", NULL));
    assert_null(judge_kernel(f, kernel));
    g_autoptr(GArray) breaches =
        judge_kernel(f, "// \xb4\xf2 printf\r\n__aicore__ void f() { printf(\"printf\"); }\r\n");
    assert_string_equal(rules_of(breaches), "T1");
    assert_string_equal(AT(breaches, struct finding, 0)->message.in[LANGUAGE_EN], "printf is slow");
    assert_int_equal(AT(breaches, struct finding, 0)->at.line, 2);
}

static void a_runaway_pattern_is_named_and_lets_no_change_pass(void **state)
{
    struct fixture *f = *state;

    assert_true(load_team_rule(f, "match: printf", "match: '^(\\w+\\s?|\\W)+\\d{9}'", NULL));
    review_run(&f->review, f->rules, &f->subject, NULL, NULL);
    assert_has(notes_of(&f->review), "The pattern of T1 hit its match limit");
    g_autoptr(GArray) breaches = judge_kernel(f, kernel);
    assert_string_equal(rules_of(breaches), "T1");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_rule_ends_in_exactly_one_state),
        TEST(repeats_are_folded_into_one_finding),
        TEST(a_skipped_rule_is_left_out_but_a_guard_cannot_be),
        TEST(gains_are_geometric_means_and_unknown_ones_come_last),
        TEST(the_notes_say_where_design_and_code_disagree),
        TEST(a_bad_rule_file_is_refused_at_its_line),
        TEST(a_guard_can_be_pure_yaml),
        TEST(a_runaway_pattern_is_named_and_lets_no_change_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
