/* Loops that the vectoriser could get wrong for a shape, a value or a build that no case has. */
#include "base/array.h"
#include "tests/support/vectorising.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void code_that_is_not_in_plain_sight_is_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"element_loop", {BODY, BODY "\n#ifdef NEGATE\n dst(i) = -dst(i);\n#endif\n"}},
        {"element_loop",
         {BODY, "dst(i) = F(src(i));", "private:",
          "__aicore__ inline float F(float v) {\n#if SOME\n v += 1.0f;\n#endif\n return v * 2.0f; "
          "}"}},
        {"element_loop",
         {BODY, "dst(i) = src(Place(i));", "private:",
          "__aicore__ inline uint32_t Place(int32_t at) { return at; }\n"
          "__aicore__ inline uint32_t Place(uint32_t at) { return at / 2; }"}},
        {"element_loop", {BODY, BODY " SyncAll();"}},
        {"element_loop", {HEAD, "\n#if SOME\n#else\n dst.SetValue(0, 1.0f);\n#endif\n" HEAD}},
        {"element_loop",
         {"Affine op;", "KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY); Affine op;"}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], IDEA);
}

static void input_that_is_the_output_is_not_read_at_another_index(void **state)
{
    (void)state;
    const char *body = "dst(i + 1) = src(i) * 2.0f;";
    const char *in_place = "void Def() { Input(\"x\"); Output(\"x\"); }\nREGISTER(";
    g_autoptr(Draft) apart = rewritten(with_body(body));

    assert_says(apart, "tiles.Store(");
    assert_not_offered((struct variant){"element_loop", {BODY, body, "REGISTER(", in_place}}, IDEA);
}

static void limit_that_would_compare_otherwise_is_left_alone(void **state)
{
    (void)state;
    static const char *const heads[] = {
        "for (uint32_t i = 0; i < total * 0.5f; ++i) {",
        "int32_t n = total - 8; for (uint32_t i = 0; (int32_t)i < n; ++i) {",
        "int32_t n = total - 8; for (int32_t i = 0; i < total; ++i) { if (i >= n) { break; }",
    };
    g_autoptr(Draft) capped =
        rewritten((struct variant){"element_loop", {HEAD, HEAD " if (i >= width) { break; }"}});

    assert_says(capped, "i < (width < total ? width : total);");
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++)
        assert_not_offered((struct variant){"element_loop", {HEAD, heads[i]}}, IDEA);
}

static void spaced_counter_goes_no_further_than_it_did(void **state)
{
    (void)state;
    const char *loops =
        "float sum = 0.0f;\n"
        "for (uint32_t i = 0; i < 4096 * width; i += width) { sum += src(i) * src(i); }\n"
        "for (uint32_t i = 1; i < 4096 * width; i += width) { sum += src(i) * src(i); }\n" HEAD;
    g_autoptr(Draft) draft = rewritten((struct variant){
        "element_loop", {HEAD, loops, "src(i) * src(i)", "src(i) * src(i) * src(i) + src(i)"}});

    assert_says(draft, "i += iCount * width)");
    assert_says(draft, "i += iCount2 * width)");
}

static void period_that_may_be_zero_makes_no_passes(void **state)
{
    (void)state;
    const char *body = "float sum = 0.0f; for (uint32_t k = 0; k < width; ++k) { "
                       "if (i % rows == 0) { sum += src(k * total + i / rows); } } "
                       "dst(i) = sum;";
    g_autoptr(Draft) draft = rewritten(with_body(body));
    g_autoptr(Draft) guarded =
        draft_new((struct variant){"element_loop", {BODY, body, "if (i %", "if (rows > 0 && i %"}});

    assert_says(draft, "iPhase");
    draft_rewrite(guarded, IDEA);
    assert_lacks(guarded, "iPhase");
}

static void what_a_kept_test_may_guard_is_not_done_for_all_lanes(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        ("float v = src(i); bool has = false; if (i + 1 < total) { has = true; } "
         "dst(i) = has ? src(i + 1) : v;"),
        "float v = src(i); const bool has = rows > 1 && v > 0.0f; dst(i) = has ? src(i + 1) : v;",
        "float v = src(i); dst(i) = rows > 1 ? v * (width / (rows - 1)) : v;",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(Draft) draft = draft_new(with_body(bodies[i]));

        draft_rewrite(draft, IDEA);
        assert_lacks(draft, "src[i + 1]");
        assert_lacks(draft, "v, static_cast<float>(width / (rows - 1))");
    }
}

static void names_keep_their_meaning(void **state)
{
    (void)state;
    g_autoptr(Draft) hidden = draft_new((struct variant){
        "element_loop",
        {BODY, "dst(i) = Scale(src(i));", "class Affine",
         "constexpr float width = 2.0f;\n"
         "__aicore__ inline float Scale(float v) { return v * width; }\nclass Affine"}});
    g_autoptr(Draft) shifted = rewritten((struct variant){
        "element_loop",
        {HEAD, "LocalTensor<float> a = one.Get<float>(), b = two.Get<float>();\n" HEAD, BODY,
         "b(i + width) = a(i);", MEMBERS, MEMBERS " TPipe pipe; TBuf<> one, two;", LAST_BINDING,
         LAST_BINDING " pipe.InitBuffer(one, 4096); pipe.InitBuffer(two, 8192);"}});

    draft_rewrite(hidden, IDEA);
    assert_says(hidden, "return v * width;");
    assert_says(shifted, "tiles.Write(b, i + width, a[i], iCount);");
    assert_not_offered(
        with_body("float v = src(i); const float &same = v; v *= 2.0f; dst(i) = same;"), IDEA);
}

static void store_at_a_place_that_a_turn_moves_is_left_alone(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "element_loop",
        {BODY,
         "float sum = 0.0f; for (uint32_t k = 0; k < rows; ++k) { sum += src(k * total + i); } "
         "dst(i + Skipped()) = sum; width += 1;",
         "private:", "__aicore__ inline uint32_t Skipped() { return width; }"}});

    assert_rewritten(draft, IDEA);
    assert_says(draft, "Skipped()) = sum;");
}

static void length_that_changes_between_calls_picks_no_path(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(
        (struct variant){"element_loop",
                         {"op.Process();", "op.Process(); op.Shrink(); op.Process();",
                          "private:", "__aicore__ inline void Shrink() { rows = 1; }\nprivate:"}});

    draft->choice = 1;
    assert_rewritten(draft, IDEA);
    assert_lacks(draft, "MIN_VECTOR_LENGTH");
}

static void loop_that_the_cases_show_to_be_short_is_left_alone(void **state)
{
    (void)state;
    g_autoptr(GArray) sites = NULL;
    struct site_stats store = {
        {intern("op_kernel/op.cpp"), 21}, "SetValue", SITE_SCALAR_GM, .calls = 4, .busy_us = 1};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "element_loop"});

    APPEND(&sites, &store);
    draft->evidence = &(struct evidence){
        .time_us = 500, .core_us = 499, .mean_core_us = 499, .block_dim = 1, .sites = sites};
    assert_false(draft_rewrite(draft, IDEA));
    AT(sites, struct site_stats, 0)->calls = 4000;
    assert_rewritten(draft, IDEA);
}

static void index_that_doubles_at_every_name_is_given_up(void **state)
{
    (void)state;
    g_autoptr(GString) body = g_string_new("const uint32_t at0 = rows;");

    for (int i = 1; i <= 48; i++)
        g_string_append_printf(body, " const uint32_t at%d = at%d ^ at%d;", i, i - 1, i - 1);
    g_string_append(body, " dst(at48 + i) = src(i);");
    assert_not_offered(with_body(body->str), IDEA);
}

static struct variant with_branch_to(const char *body, const char *function)
{
    return (struct variant){"element_loop",
                            {BODY, body, "private:", function, "class Affine",
                             "constexpr float TABLE[] = {1, 2, 3};\nclass Affine"}};
}

static void function_runs_ahead_of_its_branch_only_if_any_lane_may_call_it(void **state)
{
    (void)state;
    const char *by_value = "const float v = src(i); dst(i) = v > 0.0f ? F(v) : v;";
    const char *sum = "__aicore__ inline float F(float a) { float s = a; "
                      "for (uint32_t k = 0; k < rows; ++k) { s += TABLE[k]; } return s; }";
    const struct variant unsafe[] = {
        with_branch_to(by_value,
                       "__aicore__ inline float F(float a) { float s = a; for (int k = 0; "
                       "k < 2; ++k) { s += TABLE[static_cast<int>(a)]; } return s; }"),
        with_branch_to(by_value,
                       "__aicore__ inline float F(float a) { float s = a; for (uint32_t k "
                       "= 0; k < rows; ++k) { s += src(k * 9); } return s; }"),
        with_branch_to("const float v = src(i); dst(i) = v > 0.0f && rows < 4 ? F(v) : v;", sum),
    };
    g_autoptr(Draft) safe = rewritten(with_branch_to(by_value, sum));

    assert_says(safe, "Adds(s, s, TABLE[k], iCount);");
    for (size_t i = 0; i < G_N_ELEMENTS(unsafe); i++) {
        g_autoptr(Draft) draft = draft_new(unsafe[i]);

        draft_rewrite(draft, IDEA);
        assert_says(draft, "? F(v");
    }
}

static void sign_is_not_stored_as_a_position(void **state)
{
    (void)state;
    const char *members = MEMBERS " GlobalTensor<uint32_t> out;";
    g_autoptr(Draft) draft = draft_new((struct variant){
        "element_loop",
        {BODY, "const float v = src(i); const int sign = v < 0.0f ? -1 : 1; out(i) = sign;",
         MEMBERS, members, LAST_BINDING, "out.SetGlobalBuffer((__gm__ uint32_t *)y);"}});

    draft_rewrite(draft, IDEA);
    assert_says(draft, "const int sign = ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_that_is_not_in_plain_sight_is_left_alone),
        cmocka_unit_test(input_that_is_the_output_is_not_read_at_another_index),
        cmocka_unit_test(limit_that_would_compare_otherwise_is_left_alone),
        cmocka_unit_test(spaced_counter_goes_no_further_than_it_did),
        cmocka_unit_test(period_that_may_be_zero_makes_no_passes),
        cmocka_unit_test(what_a_kept_test_may_guard_is_not_done_for_all_lanes),
        cmocka_unit_test(function_runs_ahead_of_its_branch_only_if_any_lane_may_call_it),
        cmocka_unit_test(sign_is_not_stored_as_a_position),
        cmocka_unit_test(names_keep_their_meaning),
        cmocka_unit_test(store_at_a_place_that_a_turn_moves_is_left_alone),
        cmocka_unit_test(length_that_changes_between_calls_picks_no_path),
        cmocka_unit_test(loop_that_the_cases_show_to_be_short_is_left_alone),
        cmocka_unit_test(index_that_doubles_at_every_name_is_given_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
