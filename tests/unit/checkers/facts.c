/* The facts that several rules share, and what rules say when they could not find something out. */
#include "checkers/facts/addresses.h"
#include "checkers/facts/core_split.h"
#include "checkers/facts/workload.h"
#include "checkers/gain.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static struct source_model *parse(const char *host, const char *kernel)
{
    struct source_text texts[] = {{"op_host/op.cpp", host, .is_host = true},
                                  {"op_kernel/op.cpp", kernel, .is_kernel = true}};
    return source_model_parse(texts, G_N_ELEMENTS(texts));
}

static const char *entry_with(const char *body)
{
    return internf("__global__ __aicore__ void op(GM_ADDR x, int n) { GlobalTensor<half> xGm; %s }",
                   body);
}

static const struct syntax *first_loop(const struct source_model *source)
{
    return source_nodes(source, SYNTAX_FOR).items[0];
}

static void a_loops_turns_follow_from_both_ends_and_the_step(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *head, *most_and_fixed;
        bool may_repeat;
    } loops[] = {
        {"i = 0; i < 8; i++", "8 8", true},           {"i = 0; i <= 1; i++", "2 2", true},
        {"i = 3; i < 4; i++", "1 1", false},          {"i = 5; i < 4; i++", "0 0", false},
        {"i = 2; i < 9; i += 3", "3 3", true},        {"i = n; i < 8; i++", "8 nan", true},
        {"i = 0; i < min(n, 4); i++", "4 nan", true}, {"i = 0; i < n; i += n", "1 nan", false},
        {"i = 0; i < 8; i += n", "nan nan", true},    {"i = 0; i < n; i++", "inf nan", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++) {
        g_autoptr(SourceModel) source =
            parse("", entry_with(internf("for (int %s) {}", loops[i].head)));
        const struct syntax *loop = first_loop(source);

        assert_string_equal(internf("%g %g", fabs(loop_turns(loop)), fabs(loop_fixed_turns(loop))),
                            loops[i].most_and_fixed);
        assert_int_equal(loop_may_repeat(loop), loops[i].may_repeat);
    }
}

static void an_address_moves_only_by_what_a_turn_changes(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *before, *turn;
        bool moves;
    } cases[] = {
        {"", "Load(i);", true},
        {"", "for (int j = 0; j < n; j++) Load(j);", false},
        {"", "Load(next); Advance();", true},
        {"Advance();", "Load(next);", false},
        {"", "Load(xGm.GetValue(0));", true},
        {"int start = xGm.GetValue(0);", "Load(start);", false},
        {"__gm__ int *list = base;", "for (int j = 0; j < n; j++) Load(list[j]);", false},
        {"__gm__ int *list = base;", "Load(list[i]);", true},
        {"", "xGm.SetGlobalBuffer(base + i); Load(0);", true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(SourceModel) source = parse(
            "", internf("class Kernel { GlobalTensor<int> xGm; int next = 0;\n"
                        "__aicore__ void Advance() { next = next + 8; }\n"
                        "__aicore__ void Load(int at) { DataCopy(local, xGm[at], 8); }\n"
                        "__aicore__ void Run(int n) { %s for (int i = 0; i < n; i++) { %s } } };",
                        cases[i].before, cases[i].turn));
        const struct syntax *copy = source_calls(source, "DataCopy").items[0];

        assert_int_equal(address_moves_in(syntax_argument(copy, 1), first_loop(source)),
                         cases[i].moves);
    }
}

static void the_order_of_launches_does_not_hide_a_split(void **state G_GNUC_UNUSED)
{
    static const int counts[][2] = {{8, 1}, {1, 8}, {1, 1}};

    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(SourceModel) source =
            parse(internf("void run(at::Tensor x) { EXEC_KERNEL_CMD(op, %d, x, 1); "
                          "EXEC_KERNEL_CMD(op, %d, x, 1); }",
                          counts[i][0], counts[i][1]),
                  entry_with("Library(x, n);"));

        assert_int_equal(work_may_be_split(&(struct subject){.source = source}), i < 2);
    }
}

static int load_rules(void **state)
{
    *state = rule_base_load(NULL);
    return !*state;
}

static int free_rules(void **state)
{
    rule_base_free(*state);
    return 0;
}

static const char *verdict_of(const struct rule_base *rules, const char *id, const char *kernel,
                              const struct evidence *run)
{
    g_autoptr(SourceModel) source =
        parse("void run(at::Tensor x, int n) { EXEC_KERNEL_CMD(op, 8, x, n); }", kernel);
    struct subject subject = {.source = source,
                              .chip = chip_find(CHIP_DEFAULT, NULL),
                              .evidence = run,
                              .evidence_count = run != NULL};
    struct review review;

    review_run_one(&review, rules, rule_find(rules, id), &subject);

    const char *verdict = review.clean ? "clean" : review.unknown ? "unknown" : "other";

    record_clear(&review_type, &review);
    return verdict;
}

/* A product in UB, after calls that are nested `depth` deep and fan out by `calls`. */
static const char *product_after(int depth, const char *calls)
{
    g_autoptr(GString) kernel = g_string_new("__aicore__ void F0() {}\n");

    for (int i = 1; i <= depth; i++) {
        g_string_append_printf(kernel, "__aicore__ void F%d() { %s }\n", i, calls);
        g_string_replace(kernel, "@", internf("F%d();", i - 1), 0);
    }
    return internf("%s%s", kernel->str,
                   entry_with(internf("mm.SetTensorA(xGm); mm.IterateAll(xGm); F%d();", depth)));
}

static void a_walk_that_is_cut_short_is_not_clean(void **state)
{
    static const char *const ids[] = {"3.4", "4.2", "4.3", "4.4", "4.5"};

    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        assert_string_equal(verdict_of(*state, ids[i], product_after(3, "@@"), NULL), "clean");
        assert_string_equal(verdict_of(*state, ids[i], product_after(20, "@"), NULL), "unknown");
        assert_string_equal(verdict_of(*state, ids[i], product_after(8, "@@@@"), NULL), "unknown");
    }
}

static void an_offset_that_comes_too_long_a_way_is_not_clean(void **state)
{
    g_autoptr(GString) body = g_string_new("for (int i = 0; i < n; i++) { int a0 = 0; ");

    for (int i = 1; i <= 9; i++)
        g_string_append_printf(body, "int a%d = a%d + a%d; ", i, i - 1, i - 1);
    g_string_append(body, "mm.SetTensorA(xGm[a9 + i]); mm.IterateAll(y); }");
    assert_string_equal(verdict_of(*state, "4.3", entry_with(body->str), NULL), "unknown");
    g_string_replace(body, "a9 + i", "a1 + i", 1);
    assert_string_equal(verdict_of(*state, "4.3", entry_with(body->str), NULL), "clean");
}

static void launches_whose_cost_was_not_replayed_are_not_clean(void **state)
{
    const char *kernel = entry_with("KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);");
    struct evidence run = {.time_us = 12};

    APPEND(&run.launch_list, &(struct launch_stats){.name = intern("op")});
    assert_string_equal(verdict_of(*state, "3.10", kernel, &run), "clean");
    for (int i = 0; i < 7; i++)
        APPEND(&run.launch_list, &(struct launch_stats){.name = intern("op")});
    assert_string_equal(verdict_of(*state, "3.10", kernel, &run), "unknown");
    run.time_us = 500;
    assert_string_equal(verdict_of(*state, "3.10", kernel, &run), "unknown");
    record_clear(&evidence_type, &run);
}

static void tiles_of_which_one_size_was_not_replayed_are_not_clean(void **state)
{
    const char *kernel = entry_with("pipe.InitBuffer(queue, 2, n);");
    struct evidence run = {.time_us = 30, .cores_busy = 1, .ub_peak_bytes = 32768};
    struct scenario longest = {.kind = SCENARIO_LARGER_TILES, .factor = 6};
    struct scenario overlapping = {.kind = SCENARIO_LARGER_TILES, .factor = 3};

    APPEND(&run.sites,
           (&(struct site_stats){.kind = SITE_COPY_IN, .calls = 12, .bytes = 12 << 14}));
    APPEND(&run.scenarios, (&(struct scenario_time){scenario_name(&longest), 30}));
    assert_string_equal(verdict_of(*state, "1.5", kernel, &run), "unknown");
    APPEND(&run.scenarios, (&(struct scenario_time){scenario_name(&overlapping), 30}));
    assert_string_equal(verdict_of(*state, "1.5", kernel, &run), "clean");
    record_clear(&evidence_type, &run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loops_turns_follow_from_both_ends_and_the_step),
        cmocka_unit_test(an_address_moves_only_by_what_a_turn_changes),
        cmocka_unit_test(the_order_of_launches_does_not_hide_a_split),
        cmocka_unit_test(a_walk_that_is_cut_short_is_not_clean),
        cmocka_unit_test(an_offset_that_comes_too_long_a_way_is_not_clean),
        cmocka_unit_test(launches_whose_cost_was_not_replayed_are_not_clean),
        cmocka_unit_test(tiles_of_which_one_size_was_not_replayed_are_not_clean),
    };
    return cmocka_run_group_tests(tests, load_rules, free_rules);
}
