/* The vectoriser: what it writes, what it leaves alone, and that the results stay the same. */
#include "base/array.h"
#include "tests/support/simulate.h"
#include "tests/support/vectorising.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void element_loop_becomes_copies_and_vector_calls(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{1, 1}, {3, 11}, {1, 2048}, {7, 1001}};
    g_autoptr(Draft) draft = rewritten((struct variant){.fixture = "element_loop"});

    assert_says(draft, "tiles.Load(tiles.At(0), src[i], iCount);");
    assert_says(draft, "Muls(tiles.At(0), tiles.At(0), 2.0f, iCount);");
    assert_says(draft, "TPipe pipe;");
    assert_lacks(draft, "++i");
    assert_lacks(draft, "Gather");
    assert_false(draft_rewrite(draft, IDEA));
    if (is_full_run())
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void only_a_choice_that_keeps_nan_becomes_max(void **state)
{
    (void)state;
    g_autoptr(Draft) keeps =
        rewritten(with_body("float v = src(i); dst(i) = v < 0.0f ? 0.0f : v;"));
    g_autoptr(Draft) drops =
        rewritten(with_body("float v = src(i); dst(i) = v > 0.0f ? v : 0.0f;"));

    assert_says(keeps, "Maxs(");
    assert_lacks(drops, "Maxs(");
    assert_says(drops, "CMPMODE::GT, tiles.Whole(iCount))");
}

static void helper_that_is_folded_in_goes(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = rewritten((struct variant){
        "element_loop",
        {BODY, "dst(i) = Twice(src(i));", "private:",
         "private:\n    __aicore__ inline float Twice(float v) const { return v + v; }"}});

    assert_lacks(draft, "float Twice(");
}

static void integers_are_copied_as_they_are(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        rewritten((struct variant){"element_loop", {BODY, "dst(i) = src(i);", "float", "int64_t"}});

    assert_says(draft, "i += VECTOR_LENGTH / 2");
    assert_says(draft, "tiles.Store(dst[i], tiles.At(0).ReinterpretCast<int64_t>(), iCount);");
}

static void fill_of_ub_is_one_call(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = rewritten(
        (struct variant){"element_loop",
                         {HEAD, "LocalTensor<float> row = buf.Get<float>();\n        " HEAD, BODY,
                          "row(i) = 0.0f;", MEMBERS, MEMBERS " TPipe pipe; TBuf<> buf;",
                          LAST_BINDING, LAST_BINDING " pipe.InitBuffer(buf, 4096);"}});

    assert_says(draft, "Duplicate(row, 0.0f, total);");
    assert_lacks(draft, "VectorTiles");
}

static void tensors_at_addresses_of_their_own_get_calls_but_no_tiles(void **state)
{
    (void)state;
    const char *sum = "float v = a(i); b(i) = static_cast<half>(v + static_cast<float>(b(i)));";
    const char *head = "LocalTensor<half> a(TPosition::VECCALC, 0, 64);\n"
                       "LocalTensor<half> b(TPosition::VECCALC, %d, 64);\n" HEAD;
    g_autofree char *apart = g_strdup_printf(head, 128);
    g_autofree char *overlapping = g_strdup_printf(head, 96);
    g_autoptr(Draft) draft = rewritten((struct variant){"element_loop", {HEAD, apart, BODY, sum}});

    assert_says(draft, "Add(b, a, b, total);");
    assert_lacks(draft, "VectorTiles");
    assert_not_offered((struct variant){"element_loop", {HEAD, overlapping, BODY, sum}}, IDEA);
    assert_not_offered((struct variant){"element_loop", {HEAD, apart}}, IDEA);
}

static void buffers_of_any_size_keep_the_old_loop_for_when_ub_is_full(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = rewritten(
        (struct variant){"element_loop",
                         {MEMBERS, MEMBERS " TPipe own; TBuf<> buf;", LAST_BINDING,
                          LAST_BINDING "\n        own.InitBuffer(buf, width * sizeof(float));"}});

    assert_says(draft, "if (width * sizeof(float) <= MAX_BUFFER_BYTES) {");
    assert_says(draft, "tiles.Init(own);");
    assert_says(draft, "if (tiles.IsReady()) {");
    assert_says(draft, BODY);
}

static void short_loops_may_stay_scalar(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "element_loop"});

    draft->choice = 1;
    assert_rewritten(draft, IDEA);
    assert_says(draft, "if (total >= MIN_VECTOR_LENGTH) {");
    assert_says(draft, BODY);
}

static void output_that_the_scalar_unit_also_writes_is_not_copied(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = rewritten((struct variant){
        "element_loop",
        {HEAD, "dst.SetValue(total, 0.0f);\n        " HEAD, BODY,
         "float sum = 0.0f; for (uint32_t k = 0; k < rows; ++k) { sum += src(k * total + i); } "
         "dst(i) = sum;"}});

    assert_says(draft, "tiles.Load(");
    assert_lacks(draft, "tiles.Store(");
}

static void turns_that_depend_on_each_other_are_left_alone(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "dst(i + 1) = dst(i) + src(i);",
        "dst(i) = dst(i + 1);",
        "dst(0) = src(i);",
        "dst(i / 2) = src(i);",
        "dst(static_cast<uint32_t>(src(i))) = 1.0f;",
        "dst(total - 1 - i) = src(i);",
        "if (src(i) > 0.0f) { dst(i) = 1.0f; }",
        "if (src(i) > 0.0f) { break; } dst(i) = 1.0f;",
        "dst(i) = src(i); width += 1; i += width;",
        "dst(i) = src(i * width); width += 1;",
        "dst(i) = src(i) * 0.1;",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_not_offered(with_body(bodies[i]), IDEA);
    assert_not_offered(
        (struct variant){"element_loop",
                         {HEAD, "float sum = 0.0f; " HEAD, BODY, "sum += src(i); dst(i) = sum;"}},
        IDEA);
    /* Where v is NaN this takes it, and then takes whatever comes next. */
    assert_not_offered((struct variant){"element_loop",
                                        {HEAD, "float most = 0.0f; " HEAD, BODY,
                                         "most = most > src(i) ? most : src(i);"}},
                       IDEA);
    assert_not_offered((struct variant){"element_loop",
                                        {BODY, "dst(i + 1) = src(i);", LAST_BINDING,
                                         "dst.SetGlobalBuffer((__gm__ float *)x);"}},
                       IDEA);
}

static void tensor_that_is_passed_twice_is_one_memory(void **state)
{
    (void)state;
    const char *shift = "dst(i + 1) = src(i);";
    g_autoptr(Draft) apart = rewritten(with_body(shift));

    assert_says(apart, "tiles.Store(dst[i + 1],");
    assert_not_offered(
        (struct variant){"element_loop", {BODY, shift, "blockDim, x, y,", "blockDim, y, y,"}},
        IDEA);
}

static void load_that_a_condition_may_guard_is_not_made_for_all_lanes(void **state)
{
    (void)state;
    assert_not_offered(with_body("dst(i) = rows > 1 ? src(i + width) : 0.0f;"), IDEA);
}

static void rows_that_may_overlap_are_stored_one_by_one(void **state)
{
    (void)state;
    const char *nest = "for (uint32_t k = 0; k < %s; ++k) { dst(i * width + k) = src(k); }";
    const char *head = "for (uint32_t i = GetBlockIdx(); i < rows; ++i) {";
    g_autofree char *apart = g_strdup_printf(nest, "width");
    g_autofree char *unknown = g_strdup_printf(nest, "rows");
    g_autoptr(Draft) block = rewritten((struct variant){"element_loop", {BODY, apart, HEAD, head}});
    g_autoptr(Draft) rows =
        rewritten((struct variant){"element_loop", {BODY, unknown, HEAD, head}});

    assert_says(block, "VECTOR_ROWS");
    assert_lacks(rows, "VECTOR_ROWS");
}

static void kernel_with_a_state_of_its_own_is_left_alone(void **state)
{
    (void)state;
    static const char *const calls[] = {
        "SetAtomicAdd<float>(); " HEAD,
        "SetVectorMask<float>(8); " HEAD,
        "SetFlag<HardEvent::V_MTE2>(EVENT_ID0); " HEAD,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
        assert_not_offered((struct variant){"element_loop", {HEAD, calls[i]}}, IDEA);
}

static void unrolled_loop_goes_only_if_its_tail_does_the_same(void **state)
{
    (void)state;
    const char *head = "uint32_t i = 0;\n"
                       "        for (; i + 1 < total; i += 2) {\n"
                       "            dst(i) = src(i) * 2.0f + 1.0f;\n"
                       "            dst(i + 1) = 1.0f + src(i + 1) * 2.0f;\n"
                       "        }\n"
                       "        for (; i < total; ++i) {";
    g_autoptr(Draft) same = rewritten(
        (struct variant){"element_loop", {HEAD, head, BODY, "dst(i) = src(i) * 2.0f + 1.0f;"}});

    assert_lacks(same, "i += 2");
    assert_not_offered(
        (struct variant){"element_loop", {HEAD, head, BODY, "dst(i) = src(i) * 3.0f + 1.0f;"}},
        IDEA);
}

static void every_shape_of_loop_computes_what_it_did(void **state)
{
    (void)state;
    static const int loops[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 20, 21};
    static const int64_t shapes[][3] = {{37, 131, 2}, {70, 67, 1}, {3, 700, 11}, {1, 1, 1}};
    const float odd[] = {NAN, INFINITY, 1, 1};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "scalar_loops"});
    g_autoptr(Simulation) before = simulation_of(draft);

    assert_rewritten(draft, "vectorise:Loops");
    assert_lacks(draft, "total; ++i)");
    assert_says(draft, "tiles.Store(dst[row * outWidth + col], sum,");
    assert_says(draft, "colPhase");
    assert_says(draft, "Duplicate(sum, SERIES[0], iCount);");
    assert_lacks(draft, "float result = 0.0f;");
    assert_says(draft, "sumTile");
    assert_says(draft, "flatCount = tiles.Run(flatCount, flat, width);");
    assert_says(draft, "if (rows <= (1 << 24)) {");
    assert_says(draft, "ReinterpretCast<half>(), masks[i],");
    g_autoptr(Simulation) after = simulation_of(draft);

    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(shapes); j++)
            assert_same_results((struct simulation *[]){before, after}, loops[i], shapes[j],
                                odd[j]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(element_loop_becomes_copies_and_vector_calls),
        cmocka_unit_test(only_a_choice_that_keeps_nan_becomes_max),
        cmocka_unit_test(helper_that_is_folded_in_goes),
        cmocka_unit_test(integers_are_copied_as_they_are),
        cmocka_unit_test(fill_of_ub_is_one_call),
        cmocka_unit_test(tensors_at_addresses_of_their_own_get_calls_but_no_tiles),
        cmocka_unit_test(buffers_of_any_size_keep_the_old_loop_for_when_ub_is_full),
        cmocka_unit_test(short_loops_may_stay_scalar),
        cmocka_unit_test(output_that_the_scalar_unit_also_writes_is_not_copied),
        cmocka_unit_test(turns_that_depend_on_each_other_are_left_alone),
        cmocka_unit_test(tensor_that_is_passed_twice_is_one_memory),
        cmocka_unit_test(load_that_a_condition_may_guard_is_not_made_for_all_lanes),
        cmocka_unit_test(rows_that_may_overlap_are_stored_one_by_one),
        cmocka_unit_test(kernel_with_a_state_of_its_own_is_left_alone),
        cmocka_unit_test(unrolled_loop_goes_only_if_its_tail_does_the_same),
        cmocka_unit_test(every_shape_of_loop_computes_what_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
