/* More cores: every spelling of the count, and the splits that would break. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define FIXED "uint32_t blockDim = 8;"
#define IN_TURN "for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum())"
#define CLAMPED "begin + share < total ? begin + share : total"

static const int64_t no_rows[][2] = {{0, 3}};
static const int64_t shapes[][2] = {{1, 3}, {47, 33}, {100, 9}, {301, 1001}};

static void every_spelling_of_the_count_is_replaced(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {.fixture = "rows"},
        {"rows", {FIXED, "", "affine, blockDim", "affine, 8"}},
        {"rows",
         {FIXED, "uint32_t blockDim = CORES;", "at::Tensor affine",
          "#define CORES 8\nat::Tensor affine"}},
        {"rows", {FIXED, "uint32_t blockDim = rows > 8 ? 8 : rows;"}},
        {"rows", {FIXED, "uint32_t blockDim = std::min(rows, 8U);"}},
        {"rows",
         {FIXED, "const uint32_t most = 8;\n    uint32_t blockDim = std::min(most, rows);"}},
        {"rows", {FIXED, "uint32_t blockDim = rows;\n    if (blockDim > 8) {\n blockDim = 8;\n }"}},
        {"rows",
         {FIXED, "uint32_t blockDim = Lesser(rows, 8);", "at::Tensor affine",
          "int Lesser(int a, int b) { return a < b ? a : b; }\nat::Tensor affine"}},
        {"rows",
         {FIXED, "uint32_t blockDim = 8;\n    if (rows < blockDim) blockDim = rows;", IN_TURN,
          "uint32_t cores = GetBlockNum();\nif (cores == 0) cores = 1;\n"
          "for (uint32_t row = GetBlockIdx(); row < rows; row += cores)"}},
        {.fixture = "chunks"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "cores");
        assert_says(draft, "#include \"tiling/platform/platform_ascendc.h\"");
        assert_says(draft, "GetCoreNumAiv()");
        assert_lacks(draft, " 8");
        assert_false(draft_rewrite(draft, "cores"));
    }
}

static void of_several_numbers_the_one_that_holds_the_count_down_is_replaced(void **state)
{
    (void)state;
    static const char *const clamps[][2] = {
        {"uint32_t blockDim = rows;\nif (blockDim < 12) blockDim = 12;\nif (blockDim > 8) blockDim "
         "= 8;",
         "blockDim = 12"},
        {"if (rows > 65535) rows = 65535;\nuint32_t blockDim = std::min(rows, 8U);",
         "rows = 65535"},
        {"uint32_t run = 4096;\nif (width == 1) run = 1;\nuint32_t blockDim = std::min(rows / run, "
         "8U);",
         "run = 4096"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(clamps); i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"rows", {FIXED, clamps[i][0]}});
        assert_rewritten(draft, "cores");
        assert_says(draft, clamps[i][1]);
        assert_lacks(draft, " 8");
    }
}

static void a_count_that_is_spelled_again_for_the_tiling_changes_there_too(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"tiling_data",
                                   {"size / 8", "size", "turn = 0; turn < 4; turn++",
                                    "turn = GetBlockIdx(); turn < 64; turn += data.coreNum",
                                    " + data.portion * GetBlockIdx()", ""}});
    assert_rewritten(draft, "cores");
    assert_says(draft, "set_coreNum(blockDim)");
    assert_says(draft, "SetBlockDim(blockDim)");
}

static void blocks_beyond_the_cores_become_one_for_each(void **state)
{
    (void)state;
    struct evidence evidence = {.time_us = 30, .core_us = 10, .block_dim = 40, .cores_busy = 40};
    g_autoptr(Draft) draft =
        draft_new((struct variant){"rows", {FIXED, "uint32_t blockDim = std::min(rows, 65535U);"}});
    draft->evidence = &evidence;
    assert_false(draft_rewrite(draft, "cores"));

    evidence.block_dim = 1000;
    assert_rewritten(draft, "cores");
    assert_says(draft, "std::min(rows, coreNum)");
}

static void clamped_shares_that_move_in_whole_blocks_are_rounded(void **state)
{
    (void)state;
    static const int64_t whole_blocks[][2] = {{8, 8}, {1000, 64}};
    g_autoptr(Draft) draft = draft_new((struct variant){
        "chunks",
        {"DataCopyPad(a, src[at], run, DataCopyPadExtParams<float>{false, 0, 0, 0})",
         "DataCopy(a, src[at], count)", "DataCopyPad(dst[at], b, run)",
         "DataCopy(dst[at], b, count)", CLAMPED,
         "begin < total ? (begin + share < total ? begin + share : total) : begin", "Stream(at,",
         "if (at >= begin) Stream(at,"}});
    assert_rewritten(draft, "cores");
    assert_says(draft, "SHARE_ALIGN = 128");
    assert_lacks(draft, "while");
    assert_computes(draft, whole_blocks, G_N_ELEMENTS(whole_blocks));
}

static void a_raised_cap_can_leave_each_core_several_rows(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"rows", {FIXED, "uint32_t blockDim = std::min(rows, 8U);"}},
        {"rows",
         {FIXED, "const uint32_t most = 8;\n    uint32_t blockDim = std::min(most, rows);"}},
        {"rows", {FIXED, "uint32_t blockDim = rows;\n    if (blockDim > 8) {\n blockDim = 8;\n }"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        draft->choice = 1;
        assert_rewritten(draft, "cores");
        assert_says(draft, "rows / MIN_CORE_WORK");
        assert_lacks(draft, " 8");
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
    }
}

static void a_share_that_sizes_a_buffer_never_grows(void **state)
{
    (void)state;
    g_autoptr(Draft) tiled = draft_new(
        (struct variant){"chunks", {"tile = 1024", "tile = std::min<uint32_t>(share, x.size(0))"}});
    assert_rewritten(tiled, "cores");
    assert_says(tiled, "MIN_CORE_WORK");

    g_autoptr(Draft) whole = draft_new((struct variant){"chunks", {"tile = 1024", "tile = share"}});
    assert_rewritten(whole, "cores");
    assert_lacks(whole, "MIN_CORE_WORK");

    struct variant asking = {
        "chunks",
        {"    uint32_t share",
         "uint32_t cores = "
         "platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv();"
         "\nuint32_t share",
         "CORE_COUNT - 1) / CORE_COUNT", "cores - 1) / cores", "affine, CORE_COUNT",
         "affine, cores"}};
    g_autoptr(Draft) bounded = draft_new(asking);
    assert_rewritten(bounded, "least-work");
    asking.swaps[6] = "tile = 1024";
    asking.swaps[7] = "tile = share";
    assert_not_offered(asking, "least-work");
}

static void safe_splits_stay_right_on_more_cores(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"rows", {FIXED, "uint32_t blockDim = std::min(rows, 8U);"}},
        {"rows",
         {IN_TURN, "uint32_t base = rows / GetBlockNum(), extra = rows % GetBlockNum();\n"
                   "uint32_t core = GetBlockIdx();\n"
                   "uint32_t first = core * base + (core < extra ? core : extra);\n"
                   "for (uint32_t row = first; row < first + base + (core < extra); row++)"}},
        {"rows",
         {IN_TURN, "uint32_t big = (rows + GetBlockNum() - 1) / GetBlockNum(), small = big - 1;\n"
                   "uint32_t core = GetBlockIdx(), bigs = rows - small * GetBlockNum();\n"
                   "uint32_t first = core * small + (core < bigs ? core : bigs);\n"
                   "for (uint32_t row = first; row < first + small + (core < bigs); row++)"}},
        {.fixture = "chunks"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "cores");
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
    }
}

static void a_count_that_the_host_works_out_from_the_share_is_safe(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "chunks",
        {"EXEC_KERNEL_CMD(affine, CORE_COUNT",
         "uint32_t used = (total + share - 1) / share;\nEXEC_KERNEL_CMD(affine, used", CLAMPED,
         "GetBlockIdx() + 1 == GetBlockNum() ? total : begin + share"}});
    assert_rewritten(draft, "cores");
    assert_lacks(draft, "CORE_COUNT");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_subtracted_tail_never_meets_a_core_without_work(void **state)
{
    (void)state;
    static const char last_takes_the_rest[] =
        "uint32_t share = (rows + GetBlockNum() - 1) / GetBlockNum(), first = share * "
        "GetBlockIdx();\n"
        "uint32_t mine = GetBlockIdx() + 1 == GetBlockNum() ? rows - first : share;\n"
        "for (uint32_t row = first; row < first + mine; row++)";
    static const struct variant variants[] = {
        {"rows", {IN_TURN, last_takes_the_rest}},
        {"rows",
         {IN_TURN, last_takes_the_rest, FIXED,
          "uint32_t blockDim = rows < 8 ? rows : 8;\nblockDim += !blockDim;"}},
        {"chunks", {CLAMPED, "begin + (total - begin < share ? total - begin : share)"}},
        {"chunks",
         {CLAMPED, "begin + (total - begin < share ? total - begin : share)",
          "uint32_t tile = 1024", "share = (share + 511) / 512 * 512;\n    uint32_t tile = 1024"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "cores");
        assert_says(draft, "only the cores that get work");
        assert_computes(draft, no_rows, 1);
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
    }
}

static void a_split_without_a_tail_gets_a_count_that_divides_the_work(void **state)
{
    (void)state;
    static const int64_t eights[][2] = {{0, 3}, {8, 3}, {8 * 53, 9}, {200, 33}, {960, 5}};
    g_autoptr(Draft) rows = draft_new((struct variant){
        "rows",
        {IN_TURN, "uint32_t share = rows / GetBlockNum(), first = share * GetBlockIdx();\n"
                  "for (uint32_t row = first; row < first + share; row++)"}});
    assert_rewritten(rows, "cores");
    assert_says(rows, "while (coreNum > 8 && rows % coreNum != 0)");
    assert_computes(rows, eights, G_N_ELEMENTS(eights));

    /* A branch on the turn keeps it from being tiled anew. */
    static const int64_t whole_tiles[][2] = {{8, 64}, {1000, 512}, {53, 8192}};
    g_autoptr(Draft) tiles =
        draft_new((struct variant){"even_tiles", {"Apply();", "if (i >= 0) Apply();"}});
    assert_false(draft_rewrite(tiles, "retile"));
    assert_rewritten(tiles, "cores");
    assert_says(tiles, "SHARE_GRAIN = 1024");
    assert_computes(tiles, whole_tiles, G_N_ELEMENTS(whole_tiles));
}

static void a_kernel_with_a_count_of_its_own_asks_for_it_instead(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"rows", {"row += GetBlockNum()", "row += 8"}},
        {"rows",
         {"row += GetBlockNum()", "row += USE_CORE_NUM", "class Affine",
          "constexpr int32_t USE_CORE_NUM = 8;\nclass Affine"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "cores");
        assert_says(draft, "row += GetBlockNum()");
        assert_lacks(draft, " 8");
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
    }
}

static void a_split_that_needs_its_count_is_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        /* Re-tiling does better, with every core at every length. */
        {.fixture = "even_tiles"},
        {.fixture = "host_split"},
        /* No count is known to give shares that a length of the input divides. */
        {"rows",
         {IN_TURN, "uint32_t share = rows / GetBlockNum(), groups = share / width;\n"
                   "for (uint32_t row = share * GetBlockIdx(); row < groups; row++)"}},
        /* The kernel needs its count at compile time, or ignores which core it is. */
        {"rows",
         {"row += GetBlockNum()", "row += CORE_NUM", "class Affine",
          "constexpr int CORE_NUM = 8, SLOTS = CORE_NUM * 2;\nclass Affine"}},
        {"rows", {IN_TURN, "for (uint32_t row = 0; row < rows; row++)"}},
        /* Cores depend on each other. */
        {"rows", {"Stream(row * width, width);", "Stream(row * width, width); SyncAll();"}},
        {"rows",
         {"EXEC_KERNEL_CMD(", "y = at::empty({blockDim, width}, x.options());\nEXEC_KERNEL_CMD("}},
        /* The number is a size as well, or the one core holds all of a sum. */
        {"rows", {FIXED, "if (rows > 8) rows = 8;\n    uint32_t blockDim = rows;"}},
        {"rows",
         {FIXED, "const uint32_t blockDim = 8;\n    TORCH_CHECK(width == blockDim, \"\");"}},
        {"chunks", {"CORE_COUNT = 8", "CORE_COUNT = 1", "dst[at]", "dst"}},
        /* On one core, the next row mends what a whole block has overwritten. */
        {"rows",
         {FIXED, "uint32_t blockDim = 1;", "DataCopyPad(dst[at], b, run)",
          "DataCopy(dst[at], b, (count + 7) / 8 * 8)"}},
        /* Fewer blocks would have shares that UB does not hold. */
        {"chunks", {"CORE_COUNT = 8", "CORE_COUNT = 256", "tile = 1024", "tile = share"}},
        /* The tiles would hold the count below one that divides the rows. */
        {"rows",
         {FIXED, "uint32_t blockDim = std::min((rows + 3) / 4, 8U);", IN_TURN,
          "uint32_t share = rows / GetBlockNum(), first = share * GetBlockIdx();\n"
          "for (uint32_t row = first; row < first + share; row++)"}},
        /* One path has a block for each row, or steps by a number of its own. */
        {"rows",
         {FIXED, "uint32_t blockDim = std::min(rows, 65535U);", IN_TURN,
          "if (width == 77) DataCopy(dst[GetBlockIdx() * width], out.DeQue<float>(), 8);\n"
          "else " IN_TURN}},
        {"rows",
         {IN_TURN, "#ifdef FAST\n" IN_TURN "\n#else\n"
                   "for (uint32_t row = GetBlockIdx(); row < rows; row += 8)\n#endif\n"}},
        /* A table has eight entries, or the eighth core has more to do. */
        {"rows",
         {FIXED, FIXED " uint32_t ends[8];\n"
                       "for (uint32_t i = 0; i < blockDim; i++) ends[i] = i;"}},
        {"rows", {IN_TURN, "uint32_t seen[8]; seen[GetBlockIdx()] = 1;\n" IN_TURN}},
        {"rows", {IN_TURN, "if (GetBlockIdx() == 7) Stream(0, width);\n" IN_TURN}},
        /* There are no more cores to have. */
        {"rows", {FIXED, "uint32_t blockDim = 48;"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "cores");
}

static void cores_are_not_added_to_a_kernel_that_is_over_at_once(void **state)
{
    (void)state;
    struct evidence evidence = {
        .time_us = 2, .launch_us = 1, .core_us = 0.5, .block_dim = 8, .cores_busy = 8};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "rows"});
    draft->evidence = &evidence;
    assert_false(draft_rewrite(draft, "cores"));

    evidence.time_us = evidence.core_us = 30;
    assert_rewritten(draft, "cores");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_the_count_is_replaced),
        cmocka_unit_test(of_several_numbers_the_one_that_holds_the_count_down_is_replaced),
        cmocka_unit_test(a_count_that_is_spelled_again_for_the_tiling_changes_there_too),
        cmocka_unit_test(blocks_beyond_the_cores_become_one_for_each),
        cmocka_unit_test(clamped_shares_that_move_in_whole_blocks_are_rounded),
        cmocka_unit_test(a_raised_cap_can_leave_each_core_several_rows),
        cmocka_unit_test(a_share_that_sizes_a_buffer_never_grows),
        cmocka_unit_test(safe_splits_stay_right_on_more_cores),
        cmocka_unit_test(a_count_that_the_host_works_out_from_the_share_is_safe),
        cmocka_unit_test(a_subtracted_tail_never_meets_a_core_without_work),
        cmocka_unit_test(a_split_without_a_tail_gets_a_count_that_divides_the_work),
        cmocka_unit_test(a_kernel_with_a_count_of_its_own_asks_for_it_instead),
        cmocka_unit_test(a_split_that_needs_its_count_is_left_alone),
        cmocka_unit_test(cores_are_not_added_to_a_kernel_that_is_over_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
