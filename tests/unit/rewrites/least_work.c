/* A count that follows the input, and shares that start on a 512 B line. */
#include "tests/support/rewriting.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define QUERY "uint32_t cores = platform->GetCoreNumAiv();"
#define THRESHOLD "    if (total <= tile) {\n        cores = 1;\n    }\n"
#define CEILING "(total + cores - 1) / cores"
#define BOUND "cores = std::min<int64_t>(cores, usefulCores);"

static const int64_t lengths[][2] = {{1, 0}, {1, 1}, {1, 4097}, {1, 8193}, {1, 200003}};

static void the_input_bounds_the_count_and_decides_on_one_core(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "all_cores"});
    assert_rewritten(draft, "least-work");
    assert_says(draft,
                "usefulCores = static_cast<int64_t>(std::sqrt(total / CORE_START_LENGTH)) + 1;");
    assert_says(draft, BOUND "\n    if (total <= CORE_START_LENGTH) {");
    assert_false(draft_rewrite(draft, "least-work"));

    assert_rewritten(draft, "align-shares");
    assert_says(draft, "SHARE_ALIGN = 128");
    assert_false(draft_rewrite(draft, "align-shares"));
    assert_computes(draft, lengths, G_N_ELEMENTS(lengths));
}

static void the_count_is_found_however_the_host_gets_it(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"all_cores", {QUERY, "const " QUERY, THRESHOLD, ""}},
        {"all_cores", {QUERY, QUERY "\nif (cores == 0) cores = platform->GetCoreNum();"}},
        {"all_cores",
         {QUERY, "uint32_t cores;\nAsk(platform, cores);", "at::Tensor affine",
          "void Ask(P *from, uint32_t &count) { count = from->GetCoreNumAiv(); }\nat::Tensor "
          "affine"}},
        {"all_cores", {THRESHOLD, "cores = std::min(cores, total / 256 + 1);\n"}},
        {"all_cores",
         {THRESHOLD, "", "EXEC_KERNEL", "if (tile > share) tile = share;\nEXEC_KERNEL"}},
        {"all_cores", {"Affine op;", "GM_ADDR spare = GetUserWorkspace(x);\nAffine op;"}},
        {"all_cores",
         {"class Affine\n", "template <int N> class Affine\n", "Affine op;", "Affine<0> op;",
          "extern \"C\"",
          ("template <> class Affine<1> { __aicore__ inline void Run(GM_ADDR x, GM_ADDR y, "
           "uint32_t "
           "total, "
           "uint32_t share, uint32_t tile) { DataCopy(dst[share * GetBlockIdx()], a, 8); } "
           "GlobalTensor<float> dst; };\nextern \"C\"")}},
        {"all_cores", {"x.numel();", "1;\nfor (int i = 0; i < x.dim(); i++) total *= x.size(i);"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "least-work");
        assert_says(draft, BOUND);
        assert_lacks(draft, "const uint32_t cores");
    }
}

static void a_count_or_a_total_without_a_name_gets_one(void **state)
{
    (void)state;
    g_autoptr(Draft) passed = draft_new(
        (struct variant){"all_cores",
                         {QUERY, "", "    TORCH_CHECK(cores > 0, \"no cores\");\n", "", THRESHOLD,
                          "uint32_t cores = std::min(total, platform->GetCoreNumAiv());\n"}});
    assert_rewritten(passed, "least-work");
    assert_says(passed, "uint32_t aivNum = platform->GetCoreNumAiv();");
    assert_says(passed, "std::min(total, aivNum)");

    /* The count is asked for ahead of the tiling, and rows are dealt out. */
    struct variant rows = {
        "one_block",
        {"static ge::graphStatus TilingFunc",
         ("struct CompileInfo { uint32_t aiv; };\n"
          "int Parse(gert::TilingParseContext *context) { CompileInfo *info = Of(context); "
          "info->aiv = Platform(context).GetCoreNumAiv(); return 0; }\n"
          "static ge::graphStatus TilingFunc"),
         "uint32_t blocks = 1;",
         "const CompileInfo *info = Of(context);\n    uint32_t blocks = info->aiv;",
         "row = 0; row < data.rows; row++) {",
         "row = GetBlockIdx(); row < data.rows; row += GetBlockNum()) {"}};
    g_autoptr(Draft) draft = draft_new(rows);
    const char *const copies[][2] = {{"shape.GetShapeSize() / blocks", "0"},
                                     {" + data.portion * GetBlockIdx()", ""},
                                     {"dst.SetValue(", "Use("}};
    for (size_t i = 0; i < G_N_ELEMENTS(copies); i++) {
        char **text = i ? &draft->kernel : &draft->host;
        GString *changed = g_string_new(*text);
        assert_true(g_string_replace(changed, copies[i][0], copies[i][1], 0));
        g_free(*text);
        *text = g_string_free(changed, FALSE);
    }
    assert_rewritten(draft, "least-work");
    assert_says(draft, "*workShape = context->GetInputShape(0);\n    if (workShape != nullptr) {");
    assert_says(draft, "#include <algorithm>\n#include <cmath>\n\n#include");
}

static void big_and_small_cores_take_whole_lines(void **state)
{
    (void)state;
    static const int64_t whole_blocks[][2] = {{1, 8}, {1, 1280}, {101, 128}, {1601, 8}};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "big_small"});
    assert_rewritten(draft, "align-shares");
    assert_says(draft, "LINE_BLOCKS = 16");
    assert_says(draft, "blocks += shareGrain;");
    assert_false(draft_rewrite(draft, "align-shares"));
    if (is_full_run())
        assert_computes(draft, whole_blocks, G_N_ELEMENTS(whole_blocks));

    static const struct variant variants[] = {
        /* Something else knows that a big core has one block more. */
        {"big_small", {"(big - small)", "8"}},
        {"big_small", {"blocks += 1;", "uint32_t most = blocks + 1;\nblocks += 1;"}},
        {"big_small",
         {"(__gm__ float *)y + start",
          "(__gm__ float *)y + small * core + min(core, bigCores) * 8"}},
        {"big_small", {"TILE * sizeof", "big * sizeof"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "align-shares");
}

static void a_threshold_that_decides_more_than_the_count_stays(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"all_cores", {"cores = 1;", "cores = 1;\ntile = total;"}});
    assert_rewritten(draft, "least-work");
    assert_says(draft, "if (total <= tile)");

    g_autoptr(Draft) guarded = draft_new((struct variant){
        "all_cores",
        {THRESHOLD,
         "if (total <= tile) cores = 1;\nelse cores = std::min(cores, total / tile);\n"}});
    assert_rewritten(guarded, "least-work");
    assert_says(guarded, "if (total <= tile)");
}

static void a_host_that_needs_its_count_is_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        /* Part of the tiling would still see every core. */
        {"all_cores", {"room / 16;", "room / platform->GetCoreNumAiv();"}},
        {"all_cores", {QUERY, QUERY "\nroom /= cores;", THRESHOLD, ""}},
        /* The split has no tail, or the cores are not independent. */
        {"all_cores", {CEILING, "total / cores"}},
        {"all_cores", {"Adds(b, b, 1.0f, count);", "SyncAll();"}},
        {"all_cores", {"Adds(b, b, 1.0f, count);", "dst.SetValue(at, 1.0f);"}},
        /* One core would become none. */
        {"all_cores",
         {THRESHOLD, "uint32_t rest = cores - 1;\ntile = std::min(tile, total / rest);\n"}},
        {"all_cores", {THRESHOLD, "cores = cores & ~1U;\n"}},
        {"all_cores", {THRESHOLD, "if (total < 9999) cores /= 2;\n"}},
        {"all_cores", {THRESHOLD, "tile = std::min(tile, total / (cores - 1));\n"}},
        {"all_cores",
         {"src.SetGlobalBuffer((__gm__ float *)x",
          "src.SetGlobalBuffer((__gm__ float *)GetUserWorkspace(x)"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "least-work");
}

static void long_cases_on_every_core_ask_for_no_bound(void **state)
{
    (void)state;
    struct evidence evidence = {.time_us = 50, .launch_us = 2.8, .core_us = 40, .block_dim = 48};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "all_cores"});
    draft->evidence = &evidence;
    assert_false(draft_rewrite(draft, "least-work"));

    evidence.core_us = 0.4;
    assert_rewritten(draft, "least-work");
    assert_non_null(strstr(draft->plan.hypothesis.in[LANGUAGE_EN], "2.8 us to start"));
}

static void only_a_share_that_may_grow_gets_a_grain_of_its_own(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"all_cores", {CEILING, "(" CEILING " + 7) / 8 * 8"}});
    assert_rewritten(draft, "align-shares");
    assert_lacks(draft, "/ 8 * 8");

    static const struct variant variants[] = {
        {"all_cores", {CEILING, "total / cores"}},
        {"all_cores", {"begin + share < total ? begin + share : total", "begin + share"}},
        {"all_cores", {"total, share, tile);\n    return", "total, share, share);\n    return"}},
        {.fixture = "rows"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "align-shares");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_input_bounds_the_count_and_decides_on_one_core),
        cmocka_unit_test(the_count_is_found_however_the_host_gets_it),
        cmocka_unit_test(a_count_or_a_total_without_a_name_gets_one),
        cmocka_unit_test(big_and_small_cores_take_whole_lines),
        cmocka_unit_test(a_threshold_that_decides_more_than_the_count_stays),
        cmocka_unit_test(a_host_that_needs_its_count_is_left_alone),
        cmocka_unit_test(long_cases_on_every_core_ask_for_no_bound),
        cmocka_unit_test(only_a_share_that_may_grow_gets_a_grain_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
