/* Re-tiling: what it recognises, what it leaves alone, and that the result is right. */
#include "tests/support/rewriting.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Empty, below one block, around a tile, with idle cores, and with several tiles on every core. */
static const int64_t odd_lengths[][2] = {{1, 0}, {1, 1}, {1, 4097}, {1, 12289}, {1, 500009}};

static void every_spelling_becomes_right_at_odd_lengths(void **state)
{
    (void)state;
    static const char *const fixtures[] = {"even_tiles", "host_split", "flat_loop"};
    for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){.fixture = fixtures[i]});
        assert_rewritten(draft, "retile");
        assert_says(draft, "GetCoreNumAiv()");
        assert_lacks(draft, "DataCopy(");
        assert_computes(draft, odd_lengths, G_N_ELEMENTS(odd_lengths));
        assert_false(draft_rewrite(draft, "retile"));
    }
}

static void a_chip_without_padded_copies_keeps_whole_blocks(void **state)
{
    (void)state;
#define OLD_CHIP                                                                                   \
    "REGISTER(", "template <class T> void Def(T &op) { op.AddConfig(\"ascend310p\"); }\nREGISTER("
    static const int64_t whole_blocks[][2] = {{1, 512}, {25, 512}, {977, 512}};
    g_autoptr(Draft) draft = draft_new((struct variant){"even_tiles", {OLD_CHIP}});
    assert_rewritten(draft, "retile");
    assert_says(draft, "#if __CCE_AICORE__ >= 220");
    assert_says(draft, "DataCopy(a, src[turn * this->piece], curLength);");
    if (is_full_run()) {
        GString *older = g_string_new(draft->kernel);
        g_string_replace(older, "__CCE_AICORE__ >= 220", "0", 0);
        g_free(draft->kernel);
        draft->kernel = g_string_free(older, FALSE);
        assert_computes(draft, whole_blocks, G_N_ELEMENTS(whole_blocks));
    }
    assert_not_offered(
        (struct variant){
            "even_tiles",
            {OLD_CHIP, "    EXEC_KERNEL_CMD",
             "TORCH_CHECK(size % (blockDim * 64) == 0, \"uneven\");\nEXEC_KERNEL_CMD"}},
        "retile");
}

static void cores_without_work_touch_nothing(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "even_tiles",
        {"blockDim = 8",
         "blockDim = platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv()"}});
    assert_rewritten(draft, "retile");
    assert_lacks(draft, "coreNum");
    assert_computes(draft, odd_lengths, G_N_ELEMENTS(odd_lengths));
}

static void the_same_arithmetic_is_found_however_it_is_written(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"even_tiles", {"this->portion / this->pieces / DEPTH", "portion / (DEPTH * pieces)"}},
        {"even_tiles", {"size / AscendC::GetBlockNum()", "(size + 7) / 8"}},
        {"even_tiles",
         {"this->portion / this->pieces / DEPTH", "256", "this->pieces * DEPTH",
          "portion / piece"}},
        {"even_tiles", {"AscendC::Adds(b, b, 1.0f,", "AscendC::DataCopy(b, a,"}},
        {"even_tiles",
         {"this->pieces = 4;", "this->pieces = 4; gain.SetGlobalBuffer((__gm__ float *)x);",
          "src, dst;", "src, dst, gain;", "2.0f", "gain.GetValue(0)"}},
        {"even_tiles", {"\n", "\r\n", "    ", "\t"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "retile");
        assert_lacks(draft, "pieces * DEPTH");
    }
}

#define ADD_ONE "AscendC::Adds(b, b, 1.0f, this->piece);"
#define EACH_ELEMENT "for (uint32_t j = 0; j < this->piece; j++) "

static void loops_and_choices_within_a_tile_follow_its_length(void **state)
{
    (void)state;
    static const int64_t lengths[][2] = {{1, 1}, {1, 4097}, {1, 12289}};
    g_autoptr(Draft) draft = draft_new((struct variant){
        "even_tiles",
        {ADD_ONE,
         "for (int k = 0; k < 2; ++k) AscendC::Adds(b, b, 0.25f, this->piece);\n"
         "AscendC::LocalTensor<uint8_t> mask = bits.Get<uint8_t>();\n"
         "AscendC::CompareScalar(mask, b, 0.0f, AscendC::CMPMODE::GT, this->piece);\n"
         "AscendC::Select(b, mask, b, 0.0f, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, "
         "this->piece);\n" EACH_ELEMENT "{ float v = b.GetValue(j); v += 0.5f; b.SetValue(j, v); }",
         "AscendC::TPipe pipe;", "AscendC::TPipe pipe;\nAscendC::TBuf<> bits;",
         "pipe.InitBuffer(in,", "pipe.InitBuffer(bits, this->piece / 8);\npipe.InitBuffer(in,"}});
    assert_rewritten(draft, "retile");
    assert_says(draft, "j < curLength");
    assert_says(draft, "GT, this->piece");
    assert_computes(draft, lengths, G_N_ELEMENTS(lengths));
}

static void a_total_that_only_the_host_knows_joins_the_tiling_data(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"tiling_data", {"    tiling.set_coreNum(8);\n", ""}});
    assert_rewritten(draft, "retile");
    assert_says(draft, "TILING_DATA_FIELD_DEF(uint32_t, totalLength);");
    assert_says(draft, "tiling.set_totalLength(size);");
    assert_says(draft, "data.totalLength - ");
}

static void nothing_unused_is_left_behind(void **state)
{
    (void)state;
    g_autoptr(Draft) members = draft_new((struct variant){.fixture = "even_tiles"});
    assert_rewritten(members, "retile");
    assert_lacks(members, "pieces");
    assert_says(members, "uint32_t portion, piece;");
    assert_says(members, "    }\n\n    // how many cores\n    auto ascendcPlatform");

    g_autoptr(Draft) parameters = draft_new((struct variant){.fixture = "host_split"});
    assert_rewritten(parameters, "retile");
    assert_lacks(parameters, "step_count");
    assert_lacks(parameters, "NUM_CORES");
    assert_lacks(parameters, "uneven");
}

static void only_demands_for_an_even_split_are_removed(void **state)
{
    (void)state;
    g_autoptr(Draft) joined =
        draft_new((struct variant){"host_split", {"128) == 0", "128) == 0 && x.dim() == 2"}});
    assert_rewritten(joined, "retile");
    assert_says(joined, "TORCH_CHECK(x.dim() == 2, ");
    assert_computes(joined, odd_lengths, G_N_ELEMENTS(odd_lengths));

    g_autoptr(Draft) other = draft_new((struct variant){
        "host_split",
        {"EXEC_KERNEL_CMD(", "TORCH_CHECK(y.numel() >= per_core, \"short\");\nEXEC_KERNEL_CMD("}});
    assert_rewritten(other, "retile");
    assert_says(other, "y.numel() >= per_core");
}

static void new_code_follows_the_style_of_the_file(void **state)
{
    (void)state;
    g_autoptr(Draft) snake = draft_new((struct variant){.fixture = "host_split"});
    assert_rewritten(snake, "retile");
    assert_says(snake, "int64_t core_offset_;");
    assert_says(snake, "process(at, cur_length);");
    assert_lacks(snake, "AscendC::");

    g_autoptr(Draft) constants = draft_new((struct variant){.fixture = "flat_loop"});
    assert_rewritten(constants, "retile");
    assert_says(constants, "kShareAlign");
    assert_lacks(constants, "kCores");
}

static void a_kernel_that_is_not_a_plain_stream_is_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        /* The result depends on the tile. */
        {"even_tiles", {"AscendC::Adds(b, b, 1.0f,", "AscendC::ReduceSum(b, b, a,"}},
        {"even_tiles", {"2.0f", "1.0f / this->piece"}},
        {"even_tiles", {"2.0f", "a.GetValue(0)"}},
        {"even_tiles", {"2.0f", "src.GetValue(0)"}},
        {"even_tiles", {"Adds(b, b, 1.0f, this->piece)", "Adds(b, b, 1.0f, this->piece / 2)"}},
        {"even_tiles", {"Adds(b, b, 1.0f", "Adds(b[8], b[8], 1.0f"}},
        {"even_tiles", {ADD_ONE, EACH_ELEMENT "b.SetValue(j, (float)j);"}},
        {"even_tiles", {ADD_ONE, EACH_ELEMENT "b.SetValue(j, a.GetValue(j / 2));"}},
        {"even_tiles",
         {ADD_ONE, "float s = 0;" EACH_ELEMENT "{ s += a.GetValue(j); b.SetValue(j, s); }"}},
        {"even_tiles", {ADD_ONE, EACH_ELEMENT ADD_ONE}},
        {"even_tiles", {ADD_ONE, "for (int k = 0; k < this->piece / 8; ++k) " ADD_ONE}},
        {"even_tiles",
         {ADD_ONE,
          "AscendC::Select(b, a, b, b, AscendC::SELMODE::VSEL_CMPMASK_SPR, this->piece);"}},
        /* It depends on the core or the turn. */
        {"even_tiles", {"2.0f", "(float)AscendC::GetBlockIdx()"}},
        {"even_tiles", {"Apply();", "if (i > 0) Apply();"}},
        {"host_split",
         {"Add(y_local, x_local, x_local", "Add(ones_buffer_.Get<T>(), x_local, y_local"}},
        /* An input is broadcast, shifted, or addressed in bytes. */
        {"even_tiles", {"src[turn * this->piece]", "src[0]"}},
        {"even_tiles", {"src[turn * this->piece]", "src[turn * this->piece + 8]"}},
        {"even_tiles", {"x + AscendC::GetBlockIdx() * portion", "x"}},
        {"even_tiles",
         {"x + AscendC::GetBlockIdx() * portion", "(x + AscendC::GetBlockIdx() * portion)"}},
        /* The loop covers half the share, or a buffer would not grow with the tile. */
        {"even_tiles", {"turns = this->pieces * DEPTH", "turns = this->pieces"}},
        {"even_tiles", {"out, DEPTH, this->piece * sizeof(float)", "out, DEPTH, 4096"}},
        {.fixture = "rows"},
        /* A counter would wrap around, or a branch that is not read would keep its lengths. */
        {"even_tiles", {"for (int32_t i", "for (uint8_t i"}},
        {"even_tiles", {"Load(int32_t turn)", "Load(int16_t turn)"}},
        {"even_tiles", {ADD_ONE, "\n#ifdef FAST\n" ADD_ONE "\n#else\n" ADD_ONE "\n#endif\n"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "retile");
}

static void the_plan_cites_the_evidence_and_none_is_made_at_the_limit(void **state)
{
    (void)state;
    struct evidence evidence = {.time_us = 10.1, .launch_us = 1, .memory_us = 9, .block_dim = 8};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "even_tiles"});
    draft->evidence = &evidence;
    assert_false(draft_rewrite(draft, "retile"));

    evidence.time_us = 40;
    assert_rewritten(draft, "retile");
    assert_non_null(strstr(draft->plan.hypothesis.in[LANGUAGE_EN], "8 of 48"));
    assert_non_null(strstr(draft->plan.hypothesis.in[LANGUAGE_ZH], "48 个向量核中的 8 个"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_becomes_right_at_odd_lengths),
        cmocka_unit_test(a_chip_without_padded_copies_keeps_whole_blocks),
        cmocka_unit_test(cores_without_work_touch_nothing),
        cmocka_unit_test(the_same_arithmetic_is_found_however_it_is_written),
        cmocka_unit_test(loops_and_choices_within_a_tile_follow_its_length),
        cmocka_unit_test(a_total_that_only_the_host_knows_joins_the_tiling_data),
        cmocka_unit_test(nothing_unused_is_left_behind),
        cmocka_unit_test(only_demands_for_an_even_split_are_removed),
        cmocka_unit_test(new_code_follows_the_style_of_the_file),
        cmocka_unit_test(a_kernel_that_is_not_a_plain_stream_is_left_alone),
        cmocka_unit_test(the_plan_cites_the_evidence_and_none_is_made_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
