/* Peepholes and hoisting: what is saved, and who else may read or write it. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define BODY "// body"
#define SCALED_SUM "Abs(y, x, n); Muls(t, x, 2.0f, n); Add(y, y, t, n);"

static const int64_t shapes[][2] = {{1, 1}, {3, 1001}};

struct example {
    const char *body, *result;
};

static void assert_become(const char *idea, const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"passes", {BODY, examples[i].body}});
        assert_rewritten(draft, idea);
        assert_says(draft, examples[i].result);
    }
}

static void assert_stay(const char *idea, const char *const *bodies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_not_offered((struct variant){"passes", {BODY, bodies[i]}}, idea);
}

static void a_fill_becomes_a_scalar(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"Duplicate(t, T(3), n); Max(y, t, x, n);", "Maxs(y, x, T(3), n);"},
        {"Duplicate(y, T(3), n); Mul(y, x, y, n);", "Muls(y, x, T(3), n);"},
        {"Duplicate<T>(t, 3, TILE); Add(y, x, t, 8);", "Adds(y, x, static_cast<T>(3), 8);"},
        {"float m = x.GetValue(0); Duplicate(t, (T)m, n); Sub(y, x, t, n);",
         "Adds(y, x, (T)-m, n);"},
        {"Duplicate(t, x.GetValue(0), n); Min(y, x, t, n);", "Mins(y, x, x.GetValue(0), n);"},
        {"Duplicate(t, 0.0f, n); auto bits = x.template ReinterpretCast<uint8_t>();\n"
         "Compare(bits, y, t, CMPMODE::LT, n);\n"
         "Select(y, bits, y, t, SELMODE::VSEL_TENSOR_TENSOR_MODE, n);",
         "CompareScalar(bits, y, 0.0f, CMPMODE::LT, n);\n"
         "Select(y, bits, y, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, n);"},
    };
    static const char *const bodies[] = {
        "Duplicate(t, 1.0f, n); Div(y, t, x, n);",
        "Duplicate(t, 1.0f, n); Sub(y, t, x, n);",
        "Duplicate(t, 1.0f, n); Add(y, x, t, n); Div(y, t, y, n);",
        "Duplicate(t, 1.0f, n); Add(y, t, t, n);",
        "Duplicate(t, 1.0f, 8); Add(y, x, t, n);",
        "Duplicate(t, 1.0f, n); t.SetValue(0, 2.0f); Add(y, x, t, n);",
        "if (n > 8) { Abs(x, x, n); Duplicate(t, 1.0f, n); } Add(y, x, t, n);",
        "float v = 1; Duplicate(t, v, n); v = 2; Add(y, x, t, n);",
        "{ float v = x.GetValue(0); Duplicate(t, v, n); } Add(y, x, t, n);",
        "Duplicate(t, x.GetValue(0), n); Abs(x, x, n); Add(y, x, t, n);",
        "T v = x.GetValue(0); Duplicate(t, v, n); Sub(y, x, t, n);",
        "Duplicate(t.template ReinterpretCast<int32_t>(), 1, n); Add(y, x, t, n);",
    };
    assert_become("fewer-passes", examples, G_N_ELEMENTS(examples));
    assert_stay("fewer-passes", bodies, G_N_ELEMENTS(bodies));
}

static void a_product_joins_its_neighbour(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {SCALED_SUM, "Axpy(y, x, 2.0f, n);"},
        {"Abs(y, x, n); Muls(x, x, 0.5f, n); Sub(y, y, x, n);", "Axpy(y, x, -0.5f, n);"},
        {"Muls(t, x, -1.0f, n); Abs(y, x, n); Add(y, t, y, n);", "Sub(y, y, x, n);"},
        {"Muls(t, x, 0.3f, n); Muls(y, t, -1.0f, n);", "Muls(y, x, -0.3f, n);"},
    };
    static const char *const bodies[] = {
        SCALED_SUM " Mul(y, y, t, n);",
        "Muls(t, x, 2.0f, n); Add(y, x, t, n);",
        "Abs(y, x, n); Muls(t, x, 2.0f, n); Sub(y, t, y, n);",
        "Muls(t, x, 2.0f, n); Exp(x, x, n); Abs(y, x, n); Add(y, y, t, n);",
        "Abs(y, x, n); Muls(t, x, 2.0f, n); in.FreeTensor(x); Add(y, y, t, n);",
        "Abs(y, x, n); Muls(t, x, 2.0f, n); SetFlag<HardEvent::V_MTE2>(0); Add(y, y, t, n);",
        "Abs(y, x, n); Muls(t, y[8], 2.0f, n); Add(y, y, t, n);",
        "Muls(y, x, 0.3f, n); Muls(y, y, 0.7f, n);",
        "Muls(y, x, T(4096), n); Muls(y, y, T(4096), n);",
    };
    assert_become("fewer-passes", examples, G_N_ELEMENTS(examples));
    assert_stay("fewer-passes", bodies, G_N_ELEMENTS(bodies));
    /* Axpy takes no integers. */
    assert_not_offered(
        (struct variant){"passes",
                         {BODY, "Relu(y, x, n); Muls(t, x, T(2), n); Add(y, y, t, n);",
                          "Affine<float>", "Affine<DTYPE_X>"}},
        "fewer-passes");
}

static void moves_and_unread_results_go(void **state)
{
    (void)state;
    static const struct example examples[] = {
        {"Abs(y, x, n); Muls(y, y, 1.0f, n); Exp(y, y, n);", "Abs(y, x, n); Exp(y, y, n);"},
        {"DataCopy(t, x, n); Mul(y, t, t, n);", "Mul(y, x, x, n);"},
        {"Exp(x, x, n); Adds(y, x, 0.0f, n);", "Exp(y, x, n);"},
        {"Duplicate(y, 0.0f, n); Exp(y, x, n);",
         "{\n    LocalTensor<T> t = scratch.Get<T>();\n    Exp("},
    };
    static const char *const bodies[] = {
        "Adds(y, x, 0.0f, n);",
        "DataCopy(t, x, n); Exp(x, x, n); Add(y, x, t, n);",
        "Adds(x, x, 0.0f, n); Reciprocal(y, x, n);",
        "Duplicate(y, 0.0f, TILE); Exp(y, x, n);",
        "Duplicate(y, 0.0f, n); if (n > 8) { Exp(y, x, n); }",
        "Duplicate(y, 0.0f, n); Axpy(y, x, 2.0f, n);",
        "Duplicate(y, 0.0f, n); n /= 2; Exp(y, x, n);",
    };
    assert_become("fewer-passes", examples, G_N_ELEMENTS(examples));
    assert_stay("fewer-passes", bodies, G_N_ELEMENTS(bodies));
}

static void only_a_constant_is_taken_for_its_value(void **state)
{
    (void)state;
    assert_not_offered((struct variant){"passes",
                                        {BODY, "Muls(x, x, gain, n); Exp(y, x, n);", "TPipe pipe;",
                                         "TPipe pipe; float gain = 1;"}},
                       "fewer-passes");
}

static void a_value_is_followed_wherever_it_may_be_read(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        /* In the next turn, by the caller, and under another name. */
        {"passes", {BODY, "Abs(x, t, n);" SCALED_SUM}},
        {"passes",
         {BODY, SCALED_SUM, "out.EnQue(b);", "Add(b, b, scratch.Get<T>(), 8); out.EnQue(b);"}},
        {"passes", {BODY, SCALED_SUM " auto u = n > 8 ? x : t; Mul(y, y, u, n);"}},
        {"passes",
         {BODY, SCALED_SUM " LocalTensor<T> list[1]; list[0] = t; Mul(y, y, list[0], n);"}},
        {"passes", {BODY, "auto *p = t.GetPhyAddr();" SCALED_SUM " y.SetValue(0, *p);"}},
        {"passes", {BODY, SCALED_SUM " Elsewhere(t);"}},
        {"passes", {BODY, SCALED_SUM " [&] { Mul(y, y, t, n); }();"}},
        {"passes",
         {BODY, SCALED_SUM "\n#if ORIG_DTYPE_X == DT_FLOAT\n#else\nMul(y, y, t, n);\n#endif"}},
        /* By a class that derives from its template's parameter, and in a function that no call
         * is seen to lead to. */
        {"passes",
         {BODY, SCALED_SUM, "extern",
          "template <class Base> struct More : Base { __aicore__ void Go() { this->Process(); auto "
          "u = this->scratch.template Get<float>(); Exp(u[8], u, 8); Elsewhere(u[8]); } };\nextern",
          "Affine<float> op;", "More<Affine<float>> op;", "op.Process();", "op.Go();"}},
        {"passes",
         {BODY, SCALED_SUM, "private:", "__aicore__ ~Affine() { Elsewhere(scratch.Get<T>()); }"}},
        /* One of two callers passes a tensor that it still needs. */
        {"passes",
         {BODY, "Muls(x, x, 2.0f, n); Add(y, y, x, n);", "Compute(a, b, count);",
          "Compute(a, b, count); Compute(a, b, count);"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "fewer-passes");
}

#define IF_FLOAT "\n#if ORIG_DTYPE_X == DT_FLOAT\n"

static void no_branch_of_an_if_is_taken_for_granted(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"passes",
         {BODY, IF_FLOAT "Duplicate(t, 1.0f, n);\n#else\nDuplicate(t, 2.0f, n);\n#endif\n"
                         "Add(y, x, t, n);"}},
        {"passes", {BODY, "Duplicate(y, 0.0f, n);" IF_FLOAT "Exp(y, x, n);\n#endif"}},
        {"passes",
         {BODY, "Muls(x, x, GAIN, n); Exp(y, x, n);", "constexpr uint32_t TILE",
          IF_FLOAT "constexpr float GAIN = 1;\n#else\nconstexpr float GAIN = 2;\n#endif\n"
                   "constexpr uint32_t TILE"}},
        {"passes",
         {BODY, "Muls(x, x, GAIN, n); Exp(y, x, n);", "constexpr uint32_t TILE",
          IF_FLOAT "#define GAIN 1.0f\n#else\n#define GAIN 2.0f\n#endif\nconstexpr uint32_t TILE"}},
        {"passes",
         {BODY, SCALED_SUM " Finish();", "private:",
          IF_FLOAT "__aicore__ void Finish() {}\n#else\n"
                   "__aicore__ void Finish() { Elsewhere(scratch.Get<T>()); }\n#endif"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "fewer-passes");
}

static void nothing_moves_past_a_wait_or_a_signal(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        /* The next load into the plain buffer may wait for the queue's slot. */
        "Abs(y, x, n); Muls(t[TILE], t, 2.0f, TILE); in.FreeTensor(x); Add(y, y, t[TILE], TILE);",
        /* Padding that is zeroed for whoever takes the slot. */
        "auto z = out.AllocTensor<T>(); Duplicate(z, 0.0f, TILE); out.FreeTensor(z);",
    };
    static const struct example late = {
        "Duplicate(t, 1.0f, n); PipeBarrier<PIPE_ALL>(); DataCopy(y, t, n);",
        "PipeBarrier<PIPE_ALL>(); Duplicate(y, 1.0f, n);"};

    assert_stay("fewer-passes", bodies, G_N_ELEMENTS(bodies));
    assert_become("fewer-passes", &late, 1);
}

static void slices_of_one_buffer_are_told_apart(void **state)
{
    (void)state;
#define SLICES(second, n)                                                                          \
    "auto u = t[" second "]; Abs(u, x, " n "); Muls(t, x, 2.0f, " n "); Add(u, u, t, " n ");"      \
    "Exp(y, u, " n ");"
    static const struct example examples[] = {
        {SLICES("TILE", "TILE"), "Axpy(u, x,"},
        {SLICES("n", "n"), "Axpy(u, x,"},
        {"uint32_t m = min(n, TILE);" SLICES("TILE", "m"), "Axpy(u, x,"},
    };
    static const char *const bodies[] = {SLICES("TILE / 2", "TILE"), SLICES("8", "n")};
    assert_become("fewer-passes", examples, G_N_ELEMENTS(examples));
    assert_stay("fewer-passes", bodies, G_N_ELEMENTS(bodies));
}

static void the_result_is_right_and_leaves_nothing_unused(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "passes",
        {BODY, "Duplicate(t, T(-1), n);\n    Sub(y, x, t, n);\n    PipeBarrier<PIPE_V>();\n"
               "    Muls(t, x, T(-1), n);\n    PipeBarrier<PIPE_V>();\n    Sub(y, y, t, n);\n"
               "    Muls(t, x, 0.0f, n);\n    Add(y, y, t, n);"}});
    assert_rewritten(draft, "fewer-passes");
    assert_says(draft, "{\n    Adds(y, x, T(1), n);\n    PipeBarrier<PIPE_V>();\n"
                       "    Add(y, y, x, n);\n    Axpy(y, x, 0.0f, n);\n}");
    assert_lacks(draft, " scratch;");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_constant_fill_moves_to_the_setup(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "passes", {BODY, "Duplicate(t, T(-1), n);\n    Sub(y, t, x, n);\n    Sub(y, x, y, n);"}});
    assert_rewritten(draft, "hoist");
    assert_says(draft, "TILE * sizeof(T));\n    Duplicate(scratch.Get<T>(), T(-1), 2 * TILE);\n}");
    assert_lacks(draft, "Duplicate(t");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));

    static const char *const bodies[] = {
        "Duplicate(t, 1.0f, n); Div(t, t, x, n); Exp(y, t, n);",
        "Duplicate(t, x.GetValue(0), n); Div(y, t, x, n);",
        "Duplicate(y, 1.0f, n); Div(y, y, x, n);",
        "Duplicate(t, 1.0f, n); Div(y, t, x, n); Elsewhere(t);",
        "Duplicate(t, 1.0f, n); Div(y, t, x, n); pipe.Reset();",
        "if constexpr (sizeof(T) > 1) { Duplicate(t, T(1), n); Div(y, t, x, n); }",
    };
    assert_stay("hoist", bodies, G_N_ELEMENTS(bodies));
}

static void an_invariant_load_is_made_once(void **state)
{
    (void)state;
#define TURNS(limit, lines)                                                                        \
    "for (uint32_t i = 0; i < " limit "; i++) {\n" lines "\nPipeBarrier<PIPE_ALL>();\n"            \
    "Add(y, y, t, 8);\n}"
#define LOAD "DataCopy(t, src[8], 8);"
    static const struct example examples[] = {
        {TURNS("4", LOAD), LOAD "\n    for ("},
        {TURNS("n", LOAD), "if (i == 0) {"},
        {TURNS("4", "WaitFlag<HardEvent::V_MTE2>(0);\n" LOAD), "if (i == 0) {"},
    };
    static const char *const bodies[] = {
        TURNS("n", "DataCopy(t, src[8 * i], 8);"),
        TURNS("n", "DataCopy(t, dst[8], 8);"),
        TURNS("n", LOAD " Exp(t, t, 8);"),
        TURNS("n", "if (i == 0) { continue; }" LOAD),
    };
    assert_become("hoist", examples, G_N_ELEMENTS(examples));
    assert_stay("hoist", bodies, G_N_ELEMENTS(bodies));
}

static void only_calls_that_ran_and_take_time_are_offered(void **state)
{
    (void)state;
    static const struct {
        double busy_us;
        int calls;
        bool is_offered;
    } runs[] = {{10, 1, true}, {1, 1, false}, {10, 0, false}};

    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"passes", {BODY, SCALED_SUM}});
        g_autoptr(GArray) sites = NULL;
        struct location at = {intern("op_kernel/op.cpp"), 1};

        for (const char *c = draft->kernel; c < strstr(draft->kernel, SCALED_SUM); c++)
            at.line += *c == '\n';
        APPEND(&sites, (&(struct site_stats){at, "Muls", .calls = 1, .busy_us = runs[i].busy_us}));
        APPEND(&sites, (&(struct site_stats){at, "Add", .calls = runs[i].calls}));
        struct evidence evidence = {.time_us = 100, .sites = sites};

        draft->evidence = &evidence;
        assert_int_equal(draft_rewrite(draft, "fewer-passes"), runs[i].is_offered);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_becomes_a_scalar),
        cmocka_unit_test(a_product_joins_its_neighbour),
        cmocka_unit_test(moves_and_unread_results_go),
        cmocka_unit_test(only_a_constant_is_taken_for_its_value),
        cmocka_unit_test(a_value_is_followed_wherever_it_may_be_read),
        cmocka_unit_test(no_branch_of_an_if_is_taken_for_granted),
        cmocka_unit_test(nothing_moves_past_a_wait_or_a_signal),
        cmocka_unit_test(slices_of_one_buffer_are_told_apart),
        cmocka_unit_test(the_result_is_right_and_leaves_nothing_unused),
        cmocka_unit_test(a_constant_fill_moves_to_the_setup),
        cmocka_unit_test(an_invariant_load_is_made_once),
        cmocka_unit_test(only_calls_that_ran_and_take_time_are_offered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
