/* Sharing a loop in kernels that have more than that: tails, other paths and running offsets. */
#include "tests/support/rewriting.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LOOP                                                                                       \
    "for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {\n"                     \
    "            Stream(row * width, width);\n        }"
#define EACH_ROW(body) "for (uint32_t row = 0; row < rows; row++) {\n" body "\n}\n"
#define ALL_BUT_LAST(body) "for (uint32_t row = 0; row < rows - 1; row++) {\n" body "\n}\n"
#define ROW "Stream(row * width, width);"
#define RUNNING(body) "uint32_t at = 0;\n" EACH_ROW(body)
#define ONE_CORE "if (GetBlockIdx() != 0) {"

static const int64_t shapes[][2] = {{1, 1}, {3, 1001}, {47, 33}, {101, 1}};

static struct variant rows_with(const char *loop)
{
    return (struct variant){"rows",
                            {(LOOP), loop, "blockDim = 8", "blockDim = 1", "TPipe pipe;",
                             "TPipe pipe; TBuf<TPosition::VECCALC> calc; uint32_t mode;"}};
}

static void assert_spread(struct variant variant, const char *text, bool is_run)
{
    g_autoptr(Draft) draft = draft_new(variant);
    assert_rewritten(draft, "spread");
    assert_says(draft, text);
    if (is_run)
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_tail_beyond_the_loop_goes_to_the_last_core(void **state G_GNUC_UNUSED)
{
    assert_spread(rows_with(ALL_BUT_LAST(ROW) "Stream((rows - 1) * width, width);"),
                  "if (GetBlockIdx() != GetBlockNum() - 1) {", is_full_run());
}

static void a_path_that_cannot_be_shared_stays_on_one_core(void **state G_GNUC_UNUSED)
{
    assert_spread(rows_with("if (rows == 1) {\nStream(0, width);\nreturn;\n}\n" EACH_ROW(ROW)),
                  ONE_CORE, is_full_run());
    assert_spread(
        rows_with("if (width == 1) {\nStream(0, 1);\n}\nif (width == 2) {" EACH_ROW(ROW) "}"),
        ONE_CORE, false);
}

static void turns_that_a_steady_test_ties_together_stay_on_one_core(void **state G_GNUC_UNUSED)
{
    assert_spread(rows_with("mode = rows;\n" EACH_ROW(
                      "if (mode == 1) { Stream(0, width); } else { " ROW " }")),
                  "if (mode == 1) {\n    coreTurns = rows;", is_full_run());
}

static void only_the_last_turn_may_reach_further(void **state G_GNUC_UNUSED)
{
#define LONGER_IF(test) EACH_ROW("if (" test ") { Stream(row * width, mode); } else { " ROW " }")
    assert_spread(rows_with(LONGER_IF("row == rows - 1")), "row += GetBlockNum()", false);
    assert_not_offered(rows_with(LONGER_IF("row == rows - 2")), "spread");
    assert_not_offered(rows_with(LONGER_IF("row != rows - 1")), "spread");
    assert_not_offered(rows_with(LONGER_IF("row == rows - 1 || mode > 0")), "spread");
}

static void the_tiles_of_a_row_are_shared_if_none_leaves_it(void **state G_GNUC_UNUSED)
{
#define TILES(limit)                                                                               \
    "uint32_t tiles = (width + 63) / 64;\n"                                                        \
    "for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {\n"                     \
    "for (uint32_t t = 0; t < tiles; t++) {\nuint32_t n = 64;\n"                                   \
    "if (t * 64 + n > " limit ") n = " limit " - t * 64;\nStream(row * width + t * 64, n);\n}\n}"
    assert_spread(
        (struct variant){"rows", {LOOP, TILES("width"), "blockDim = 8", "blockDim = rows"}},
        "t += partCount", is_full_run());
    assert_not_offered(
        (struct variant){"rows", {LOOP, TILES("2 * width"), "blockDim = 8", "blockDim = rows"}},
        "spread");
}

static void every_core_keeps_a_running_offset(void **state G_GNUC_UNUSED)
{
    assert_spread(rows_with(RUNNING("Stream(at, width);\nat += width;")),
                  "if (taskIndex++ % GetBlockNum() == GetBlockIdx()) {", true);
}

static void what_could_meet_another_core_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const loops[] = {
        /* Tails. */
        EACH_ROW(ROW) "Stream((rows - 1) * width, width);",
        "Stream(rows * width, width);\n" EACH_ROW(ROW),
        EACH_ROW(ROW) "dst.SetValue(rows * width, 0.0f);",
        "LocalTensor<float> kept = calc.Get<float>();\n" EACH_ROW(
            ROW "Duplicate(kept, 1.0f * row, 8);") "DataCopy(dst[rows * width], kept, 8);",
        /* Both paths may run, or the other cores would leave a flag set. */
        "if (width == 1) { Stream(0, 1); }\nif (rows == 2) {" EACH_ROW(ROW) "}",
        "SetFlag<HardEvent::V_S>(EVENT_ID0);\nif (rows == 1) { Stream(0, width); } else {" EACH_ROW(
            ROW) "}\nWaitFlag<HardEvent::V_S>(EVENT_ID0);",
        EACH_ROW("if (row > mode) { Stream(0, width); } else { " ROW " }"),
        /* Running offsets. */
        RUNNING("Stream(at, width);\nat += width - 1;"),
        RUNNING("Stream(at + 1, width);\nat += width;"),
        RUNNING("Stream(at, width);\nat += width;\nif (at > 99) at = 0;"),
        RUNNING("Stream(at, width);\nif (row % 2) at += width;"),
        RUNNING("Stream(at, width);\nif (row % 2) continue;\nat += width;"),
        RUNNING("mode = src.GetValue(at);\nStream(at, mode);\nat += mode;"),
        RUNNING("LocalTensor<float> t = in.AllocTensor<float>();\n"
                "{ Stream(at, width); in.FreeTensor(t); }\nat += width;"),
        EACH_ROW("if (true) { Stream(0, width); }"),
        RUNNING("dst.SetValue(at, 1.0f);\nat += 1;"),
        "LocalTensor<float> sum = calc.Get<float>();\n" RUNNING(
            "Adds(sum, sum, 1.0f, 8);\nDataCopy(dst[at], sum, 8);\nat += 8;"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(loops); i++)
        assert_not_offered(rows_with(loops[i]), "spread");
}

static void
a_tiling_for_one_block_stays_and_the_launch_follows_its_turns(void **state G_GNUC_UNUSED)
{
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "one_block"});
    assert_rewritten(draft, "spread");
    assert_says(draft, "uint32_t blocks = 1;\n    AffineTilingData");
    assert_says(draft, "kernelTurns = std::max<int64_t>(tiling.get_rows(), 1);");
    assert_says(draft, "src.SetGlobalBuffer((__gm__ float *)x);");

    assert_spread(
        (struct variant){"one_block", {"Size() / blocks", "Size() / context->GetBlockDim()"}},
        "GetShapeSize() / 1U", false);
    assert_spread(
        (struct variant){"one_block",
                         {"SetValue(row * data.width + i,", "SetValue(row * data.width + row,"}},
        "* (data.width + 1) *", false);
    assert_not_offered(
        (struct variant){
            "one_block",
            {"AffineTilingData tiling;",
             "if (!shape.GetDim(0)) return ge::GRAPH_SUCCESS;\nAffineTilingData tiling;"}},
        "spread");
}

static void blocks_that_start_anywhere_keep_their_scalars_on_one_core(void **state G_GNUC_UNUSED)
{
    assert_spread((struct variant){"one_block", {"blocks = 1", "blocks = shape.GetDim(2)"}},
                  "if (GetBlockNum() > data.partCount) {", false);
}

static void an_operator_in_place_may_use_one_of_its_names(void **state G_GNUC_UNUSED)
{
#define IN_PLACE "static ge::", "void Def() { Input(\"x\"); Output(\"x\"); }\nstatic ge::"
    assert_not_offered((struct variant){"one_block", {IN_PLACE}}, "spread");
    assert_spread((struct variant){"one_block", {IN_PLACE, "src.GetValue", "dst.GetValue"}},
                  "row = firstTurn", false);
}

static void objects_and_structs_are_followed_however_they_are_made(void **state G_GNUC_UNUSED)
{
#define SPECIALISED(primary)                                                                       \
    "class Affine\n", primary "template <> class Affine<1>\n", "Affine op;\n    op.Run",           \
        "Affine<1>().Run"
    assert_spread(
        (struct variant){"rows",
                         {LOOP, EACH_ROW(ROW), SPECIALISED("template <int> class Affine {};\n")}},
        "row += GetBlockNum()", false);
    assert_not_offered(
        (struct variant){
            "rows",
            {LOOP, EACH_ROW(ROW),
             SPECIALISED(
                 "template <int> class Affine { __aicore__ inline void Run(GM_ADDR x, GM_ADDR y, "
                 "uint32_t rows, uint32_t width) { GlobalTensor<float> g; "
                 "g.SetGlobalBuffer((__gm__ float *)y);" EACH_ROW(
                     "g.SetValue(row, 0);") "} };\n")}},
        "spread");
    assert_spread(
        (struct variant){"rows",
                         {LOOP,
                          "Sizes all = {.count = rows, .pitch = width};\nuint32_t n = "
                          "all.count\nASSERT(n > 0);\n"
                          "for (uint32_t i = 0; i < n; i++) { Stream(i * all.pitch, width); }",
                          "class Affine",
                          "struct Sizes { uint32_t count, pitch; };\nclass Affine"}},
        "i += GetBlockNum()", false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tail_beyond_the_loop_goes_to_the_last_core),
        cmocka_unit_test(a_path_that_cannot_be_shared_stays_on_one_core),
        cmocka_unit_test(turns_that_a_steady_test_ties_together_stay_on_one_core),
        cmocka_unit_test(only_the_last_turn_may_reach_further),
        cmocka_unit_test(the_tiles_of_a_row_are_shared_if_none_leaves_it),
        cmocka_unit_test(every_core_keeps_a_running_offset),
        cmocka_unit_test(what_could_meet_another_core_is_refused),
        cmocka_unit_test(a_tiling_for_one_block_stays_and_the_launch_follows_its_turns),
        cmocka_unit_test(blocks_that_start_anywhere_keep_their_scalars_on_one_core),
        cmocka_unit_test(an_operator_in_place_may_use_one_of_its_names),
        cmocka_unit_test(objects_and_structs_are_followed_however_they_are_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
