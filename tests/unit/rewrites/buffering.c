/* Double buffering: which queues get a second slot, and how UB finds room for it. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TILE "uint32_t tile = 1024;"
#define UB_SIZE                                                                                    \
    "uint64_t ub = 0;\n"                                                                           \
    "platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreMemSize("                     \
    "platform_ascendc::CoreMemType::UB, ub);\n"

static const int64_t long_input[][2] = {{1, 500009}};

static void a_constant_that_only_counts_slots_is_changed(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "chunks"});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "BUFFER_NUM = 2;");
    assert_says(draft, TILE);
    assert_false(draft_rewrite(draft, "double-buffer"));
}

static void a_resident_parameter_keeps_its_one_slot(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "chunks",
        {"uint32_t begin =", "pipe.InitBuffer(resident, BUFFER_NUM, 32);\n"
                             "resident.EnQue(resident.AllocTensor<float>());\nuint32_t begin ="}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, " BUFFER_NUM = 1;");
    assert_says(draft, "InitBuffer(resident, BUFFER_NUM,");
    assert_says(draft, "InitBuffer(in, STREAM_BUFFER_NUM,");
}

static void a_tile_that_the_constant_divides_keeps_its_length(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){"even_tiles", {"DEPTH = 2", "DEPTH = 1"}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "DEPTH = 1");
    assert_says(draft, "InitBuffer(in, bufferNum,");
}

static void a_tile_that_fills_ub_is_shortened(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(
        (struct variant){"chunks", {TILE, "uint32_t tile = 16384;", ", BUFFER_NUM,", ", 1,"}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "tile = 8192;");
    assert_says(draft, "InitBuffer(out, 2,");
    assert_computes(draft, long_input, 1);
}

static void a_tile_that_is_rounded_and_clamped_needs_no_test(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "chunks",
        {TILE, "uint32_t tile = 16384;\ntile = tile / 64 * 64;\nif (tile > share) tile = share;"}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "tile = 8192;");
    assert_says(draft, "BUFFER_NUM = 2;");
}

static void the_budget_of_the_host_follows(void **state)
{
    (void)state;
    g_autoptr(Draft) twin = draft_new((struct variant){
        "chunks",
        {TILE, UB_SIZE "const int hostBuffers = 1;\nuint32_t tile = ub / 8 / hostBuffers;"}});
    assert_rewritten(twin, "double-buffer");
    assert_says(twin, "hostBuffers = 2;\nuint32_t tile = ub / 8 /");

    g_autoptr(Draft) folded = draft_new((struct variant){
        "chunks",
        {TILE,
         UB_SIZE "int64_t cost = x.element_size() * 2;\nuint32_t tile = ub / cost / 8 * 8;"}});
    assert_rewritten(folded, "double-buffer");
    assert_says(folded, "ub / cost / 8 / TILE_DIVISOR * 8;");
    assert_says(folded, "BUFFER_NUM = 2;");
}

static void a_budget_is_followed_through_helpers_and_templates(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "keyed"});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "blocks = ub / 32 / 2 / TILE_DIVISOR;");
    assert_says(draft, "InitBuffer(in_, 2,");
    assert_computes(draft, long_input, 1);
}

static void a_budget_that_cannot_be_divided_is_left_to_a_test(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        /* Others divide with that helper, too. */
        {"ub / 32 / 2", "Quotient(ub, 64)"},
        /* A count of rows could come to zero. */
        {"ub / 32 / 2", "ub / total"},
        /* So could a quotient this coarse. */
        {"ub / 32 / 2", "ub / 12 / 64 / 256 * 256"},
        /* A shorter tile would refuse shapes that work now. */
        {"uint32_t key =", "TORCH_CHECK(x.size(1) <= tile, \"too wide\");\nuint32_t key ="},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"keyed", {swaps[i][0], swaps[i][1]}});
        assert_rewritten(draft, "double-buffer");
        assert_lacks(draft, "TILE_DIVISOR");
        assert_says(draft, "doubleBufferBytes = 4 * tile_ * sizeof(T);");
    }
}

static void a_test_counts_every_buffer_and_the_larger_branch(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"rows",
                                   {"for (uint32_t row",
                                    "uint32_t late = rows * 4;\n"
                                    "if (rows > 9) { pipe.InitBuffer(sums, 3 * late); } else { "
                                    "pipe.InitBuffer(sums, late); }\n"
                                    "sums.Get<float>();\nfor (uint32_t row",
                                    "TPipe pipe;", "TPipe pipe; TBuf<> sums;"}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "= 4 * width * sizeof(float) + 12 * rows;");
}

static void streams_get_only_the_events_that_are_left(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "chunks",
        {"uint32_t begin =", "pipe.InitBuffer(resident, 7, 32);\n"
                             "resident.EnQue(resident.AllocTensor<float>());\nuint32_t begin ="}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "InitBuffer(in, BUFFER_NUM,");
    assert_says(draft, "InitBuffer(out, STREAM_BUFFER_NUM,");
}

static void unused_buffers_are_given_back(void **state)
{
    (void)state;
    static const struct variant idle = {
        "chunks",
        {"uint32_t begin =", "pipe.InitBuffer(resident, 1, 176 * 1024);\nuint32_t begin ="}};
    static const char *const ideas[] = {"double-buffer", "free-ub"};
    for (size_t i = 0; i < G_N_ELEMENTS(ideas); i++) {
        g_autoptr(Draft) draft = draft_new(idle);
        assert_rewritten(draft, ideas[i]);
        assert_lacks(draft, "resident");
        assert_says(draft, TILE);
    }
    assert_not_offered((struct variant){.fixture = "chunks"}, "free-ub");
    assert_not_offered(
        (struct variant){"passes",
                         {"LocalTensor<T> t = scratch.Get<T>();", "", "extern",
                          ("template <class Base> struct More : Base { __aicore__ void Go() { "
                           "Elsewhere(this->scratch); } };\nextern"),
                          "Affine<float> op;", "More<Affine<float>> op;", "op.Process();",
                          "op.Go();"}},
        "free-ub");
}

static void queues_whose_one_slot_matters_keep_it(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        /* A running sum. */
        {"Muls(b, a, 2.0f, count);", "Add(b, b, a, count);"},
        /* The last row's result goes into this one's. */
        {"Muls(b, a, 2.0f, count);", "Add(a, a, b, count); Muls(b, a, 2.0f, count);"},
        /* It is worked out anew only now and then. */
        {"Muls(b, a, 2.0f, count);\n        Adds(b, b, 1.0f, count);",
         "if (at % 3 == 0) { Muls(b, a, 2.0f, count); }"},
        /* Padding that is zeroed once. */
        {"for (uint32_t row", "auto z = out.AllocTensor<float>(); Duplicate(z, 0.0f, 8);\n"
                              "out.FreeTensor(z);\nfor (uint32_t row"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"rows", {swaps[i][0], swaps[i][1]}});
        assert_rewritten(draft, "double-buffer");
        assert_says(draft, "InitBuffer(in, bufferNum,");
        assert_says(draft, "InitBuffer(out, BUFFER_NUM,");
    }
    /* Only the wait for the slot keeps the next load off a plain buffer. */
    assert_not_offered(
        (struct variant){"rows",
                         {"in.EnQue(a);", "DataCopy(side.Get<float>(), src, 8); in.EnQue(a);",
                          "Adds(b, b, 1.0f,", "Add(b, b, side.Get<float>(),", "TPipe pipe;",
                          "TPipe pipe; TBuf<> side;"}},
        "double-buffer");
}

static void rows_too_long_for_two_slots_still_work(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{19, 100}, {19, 11712}, {19, 11713}, {19, 24576}};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "rows"});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "MAX_DOUBLE_BUFFER_LENGTH = 11712;");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void rows_that_the_host_keeps_short_need_no_fallback(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows",
        {"EXEC_KERNEL_CMD(", "TORCH_CHECK(width <= 4096, \"too wide\");\nEXEC_KERNEL_CMD("}});
    assert_rewritten(draft, "double-buffer");
    assert_says(draft, "BUFFER_NUM = 2;");
}

static void queues_that_cannot_gain_or_fit_are_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {.fixture = "flat_loop"},
        {"rows",
         {"for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum())",
          "uint32_t row = GetBlockIdx();"}},
        /* The size is not known yet where the slots are counted. */
        {"rows", {"pipe.InitBuffer(out,", "width += rows;\npipe.InitBuffer(out,"}},
        /* The constant is the longest row, not a tile. */
        {"rows", {"width * sizeof(float)", "20000 * sizeof(float)"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "double-buffer");
}

static void kernels_of_different_keys_do_not_share_ub(void **state)
{
    (void)state;
    static const char entry[] = "    Affine op;\n    op.Run(x, y, rows, width);";
#define RUN " { Affine op; op.Run(x, y, rows, width); }\n"
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows",
        {entry, "TPipe pipe; if (TILING_KEY_IS(1))" RUN "if (TILING_KEY_IS(2))" RUN,
         "    TPipe pipe;\n", "TPipe &pipe = *GetTPipePtr();\n"}});
    assert_rewritten(draft, "double-buffer");
    assert_not_offered(
        (struct variant){"rows",
                         {entry,
                          "TPipe pipe; if (TILING_KEY_IS(1))" RUN "if (TILING_KEY_IS(1))" RUN,
                          "    TPipe pipe;\n", "TPipe &pipe = *GetTPipePtr();\n"}},
        "double-buffer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_that_only_counts_slots_is_changed),
        cmocka_unit_test(a_resident_parameter_keeps_its_one_slot),
        cmocka_unit_test(a_tile_that_the_constant_divides_keeps_its_length),
        cmocka_unit_test(a_tile_that_fills_ub_is_shortened),
        cmocka_unit_test(a_tile_that_is_rounded_and_clamped_needs_no_test),
        cmocka_unit_test(the_budget_of_the_host_follows),
        cmocka_unit_test(a_budget_is_followed_through_helpers_and_templates),
        cmocka_unit_test(a_budget_that_cannot_be_divided_is_left_to_a_test),
        cmocka_unit_test(a_test_counts_every_buffer_and_the_larger_branch),
        cmocka_unit_test(streams_get_only_the_events_that_are_left),
        cmocka_unit_test(unused_buffers_are_given_back),
        cmocka_unit_test(queues_whose_one_slot_matters_keep_it),
        cmocka_unit_test(rows_too_long_for_two_slots_still_work),
        cmocka_unit_test(rows_that_the_host_keeps_short_need_no_fallback),
        cmocka_unit_test(queues_that_cannot_gain_or_fit_are_left_alone),
        cmocka_unit_test(kernels_of_different_keys_do_not_share_ub),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
