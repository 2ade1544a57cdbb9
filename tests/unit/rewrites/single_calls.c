/* Loops over UB that become one call each. */
#include "tests/support/vectorising.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define CALLS "single-calls"
#define NUMBERING "out.SetValue(i, static_cast<float>(i));"
#define FULL_BARRIER "PipeBarrier<PIPE_ALL>();\n"

static struct draft *replaced(const char *old, const char *new)
{
    struct draft *draft = draft_new((struct variant){"ub_loops", {old, new}});

    assert_rewritten(draft, CALLS);
    return draft;
}

static void each_kind_of_loop_gets_its_call_once(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = replaced(NULL, NULL);

    assert_says(draft, "CreateVecIndex(out, 0.0f, width);");
    assert_says(draft, ">= 8 && shift % 8 == 0) {");
    assert_says(draft, "DataCopy(out[shift], in, done);");
    assert_says(draft, "i = done; i < width - shift; ++i");
    assert_says(draft, "gap >= width - gap");
    assert_says(draft, "shift == 1) {");
    assert_says(draft, "Duplicate(numbers, 7, done);");
    assert_says(draft, "Muls(numbers, numbers, static_cast<int32_t>(-shift), width / shift);");
    assert_says(draft, "Gather(out, in, numbers.");
    assert_says(draft, "canSelect = 4 * bytes <= 183 * 1024;");
    assert_says(draft, "Select(out, numbers.ReinterpretCast<uint8_t>(), out, -2.0f,");
    assert_says(draft, "Select(narrow.ReinterpretCast<Lane>(),");
    assert_false(draft_rewrite(draft, CALLS));
}

static void barriers_come_unless_the_queues_order_the_calls(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        {"TQue<TPosition::VECOUT, 1>", "TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>"},
        {"outQueue.EnQue(out);", "DataCopy(dst, out, 8); outQueue.EnQue(out);"},
        {"Compute(row, mode);", "Compute(row, mode); DataCopy(outQueue.DeQue<float>(), src, 8);"},
    };
    g_autoptr(Draft) queued = replaced(NULL, NULL);

    assert_lacks(queued, FULL_BARRIER "            CreateVecIndex(out");
    assert_says(queued, FULL_BARRIER "                DataCopy(out, src[row * width], done);");
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        g_autoptr(Draft) draft = replaced(swaps[i][0], swaps[i][1]);

        assert_says(draft, FULL_BARRIER "            CreateVecIndex(out");
    }
}

static void copy_of_an_unnamed_dtype_is_whole_blocks_of_any(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "ub_loops",
        {"<float>", "<DTYPE_X>", "REGISTER(",
         "void Define(OpDef &op) { op.Input(\"x\").DataType({ge::DT_FLOAT}); }\nREGISTER("}});

    assert_rewritten(draft, CALLS);
    assert_says(draft, ">= 32 && shift == 1) {");
}

static void stores_that_no_call_makes_stay(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "out(i + 3) = 1.0f;",
        "out(2 * i) = 1.0f;",
        "out[shift](i) = 1.0f;",
        "out(i) = static_cast<uint8_t>(i);",
        "out(i) = static_cast<half>(in(i));",
        "const half v = in(i); out(i) = v;",
        "out(i) = numbers(i);",
        "out(i) = 100 / shift;",
        "out(i) = shift++;",
        "out(i) = in(0);",
        "out(i) = dst(i);",
        "out(i) += 1.0f;",
        "out(i) = in(i); in(i + 8) = 0.0f;",
        "out(i) = out(numbers(i));",
        "out(i) = in(numbers(i) + shift);",
        "narrow(i) = i;",
        "out(i) = 1.0f;\n#ifdef TWICE\n out(i) = 2.0f;\n#endif\n",
        "out(i) = src(i); }\n#if SOME\n#else\n src.SetValue(0, 1.0f);\n#endif\n {",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autoptr(Draft) draft = replaced(NUMBERING, bodies[i]);

        assert_says(draft, "narrowBuf.Get<bfloat16_t>();\n        for (int32_t i = 0; i < width;");
    }
}

static void bits_that_select_would_read_otherwise_stay(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        {"& 1) == 0", "& 1) != 0"},
        {"bits >> bit", "bits >> (31 - bit)"},
        {"bit < 32", "bit < 16"},
        {"word * 32 + bit", "word * 64 + bit"},
        {"bits == -1", "bits == 0"},
        {"const int32_t bits", "const int8_t bits"},
        {"(width + 31) / 32", "width / 32"},
        {"-2.0f", "in(at)"},
        {"numbers.GetValue(word)", "out.ReinterpretCast<int32_t>().GetValue(word)"},
        {"pipe.InitBuffer(narrowBuf, bytes)", "pipe.InitBuffer(narrowBuf, 188 * 1024)"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        g_autoptr(Draft) draft = replaced(swaps[i][0], swaps[i][1]);

        assert_lacks(draft, "Select(out");
    }
}

static void kernel_with_masks_or_pools_of_its_own_is_left_alone(void **state)
{
    (void)state;
    assert_not_offered((struct variant){"ub_loops", {"Rows op;", "SetMaskCount(); Rows op;"}},
                       CALLS);
    assert_not_offered(
        (struct variant){"ub_loops", {"shift = step;", "shift = step; pipe.Reset();"}}, CALLS);
    assert_not_offered(
        (struct variant){
            "ub_loops",
            {"shift = step;", "shift = step;\n#if SOME\n#else\nSetMaskCount();\n#endif\n"}},
        CALLS);
    assert_not_offered(
        (struct variant){
            "ub_loops",
            {"shift = step;", "shift = step;\n#if SOME\n#else\npipe.Reset();\n#endif\n"}},
        CALLS);
}

static void what_the_op_def_rules_out_stays(void **state)
{
    (void)state;
    g_autoptr(Draft) in_place =
        replaced("REGISTER(", "void Def() { Input(\"x\"); Output(\"x\"); }\nREGISTER(");
    g_autoptr(Draft) older = draft_new(
        (struct variant){"ub_loops",
                         {"DataCopyPad", "DataCopy", "REGISTER(",
                          "void Def() { AICore().AddConfig(\"ascend310p\"); }\nREGISTER("}});

    assert_lacks(in_place, "DataCopy(out, src[row * width], done);");
    assert_rewritten(older, CALLS);
    assert_lacks(older, "ShiftLeft");
}

static void every_call_stores_what_its_loop_did(void **state)
{
    (void)state;
    static const int64_t shapes[][3] = {
        {3, 131, 1}, {2, 70, 8}, {2, 1001, 3}, {1, 1, 1}, {1, 11800, 16}};

    if (!is_full_run())
        skip();
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "ub_loops"});
    g_autoptr(Simulation) before = simulation_of(draft);

    assert_rewritten(draft, CALLS);
    g_autoptr(Simulation) after = simulation_of(draft);

    for (int loop = 0; loop <= 5; loop++)
        for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
            assert_same_results((struct simulation *[]){before, after}, loop, shapes[i], NAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_loop_gets_its_call_once),
        cmocka_unit_test(barriers_come_unless_the_queues_order_the_calls),
        cmocka_unit_test(copy_of_an_unnamed_dtype_is_whole_blocks_of_any),
        cmocka_unit_test(stores_that_no_call_makes_stay),
        cmocka_unit_test(bits_that_select_would_read_otherwise_stay),
        cmocka_unit_test(kernel_with_masks_or_pools_of_its_own_is_left_alone),
        cmocka_unit_test(what_the_op_def_rules_out_stays),
        cmocka_unit_test(every_call_stores_what_its_loop_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
