/* Sharing a loop among cores: what is written, and the dependences that forbid it. */
#include "base/array.h"
#include "rewrites/spread/parts.h"
#include "tests/support/rewriting.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ROWS "for (uint32_t row = 0; row < rows_; ++row) {"
#define COLUMNS "for (uint32_t col = 0; col < width_; ++col) {"
#define STORE "dst_.SetValue(base + col, value + offset);"
#define START "float offset = 1.0f;"
#define BLOCK_PER_ROW "blockDim = 1", "blockDim = rows", ROWS, "{ uint32_t row = GetBlockIdx();"
/* Turns the fixture "rows" into one whose cores all do every row. */
#define EVERY_ROW "GetBlockIdx(); row < rows; row += GetBlockNum()", "0; row < rows; row++"
#define WITH_SCRATCH "TPipe pipe;", "TPipe pipe; TBuf<TPosition::VECCALC> calc;"
#define SCALE "Muls(b, a, 2.0f, count);"
#define SCRATCH "LocalTensor<float> t = calc.Get<float>(); "
#define STREAM "Stream(row * width, width);"

static const int64_t shapes[][2] = {{0, 3}, {1, 1}, {3, 1001}, {47, 33}, {100, 8}, {301, 7}};

static void assert_spread(struct variant variant, unsigned choice, const char *text)
{
    g_autoptr(Draft) draft = draft_new(variant);
    draft->choice = choice;
    assert_rewritten(draft, "spread");
    assert_says(draft, text);
}

static void rows_that_move_by_copies_are_taken_in_turn(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){"rows", {EVERY_ROW}});
    assert_rewritten(draft, "spread");
    assert_says(draft, "row = GetBlockIdx(); row < rows; row += GetBlockNum()");
    assert_says(draft, "GetCoreNumAiv()");
    assert_lacks(draft, "CACHE_LINE_BYTES");
    assert_false(draft_rewrite(draft, "spread"));
    if (is_full_run())
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_loop_in_steps_of_a_tile_keeps_its_step(void **state)
{
    (void)state;
    assert_spread(
        (struct variant){
            "rows",
            {"GetBlockIdx(); row < rows; row += GetBlockNum()",
             "0; row < rows * width; row += width", STREAM,
             "uint32_t n = rows * width - row; if (n > width) n = width; Stream(row, n);"}},
        0, "row += GetBlockNum() * width");
}

static void scalar_stores_keep_whole_lines_at_every_depth(void **state)
{
    (void)state;
    for (unsigned choice = !is_full_run(); choice < 2; choice++) {
        g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "elements"});
        draft->choice = choice;
        assert_rewritten(draft, "spread");
        assert_says(draft, choice ? "col = colBegin; col < colEnd" : "coreTurns * width_ * sizeof");
        assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
    }
}

static void without_the_rounding_cores_would_share_lines(void **state)
{
    (void)state;
    static const float x[47 * 33] = {1};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "elements"});
    assert_rewritten(draft, "spread");
    g_autoptr(GString) kernel = g_string_new(draft->kernel);
    assert_int_equal(g_string_replace(kernel, "++coreTurns;", "break;", 0), 1);
    g_autofree char *host = g_strconcat("#define EXEC_KERNEL_CMD LAUNCH\n", draft->host, NULL);
    g_autoptr(Simulation) simulation = simulate_sources(kernel->str, host);
    assert_fault(SIMULATE(simulation, ARRAY(OPTIM_FLOAT32, x, 47, 33)), FAULT_CORE_RACE);
}

static void a_kernel_that_stops_all_but_its_first_core_no_longer_does(void **state)
{
    (void)state;
    static const char *const guards[] = {
        "if (GetBlockIdx() != 0) { return; }\n" START,
        "uint32_t core = GetBlockIdx();\nif (core > 0) return;\n" START,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(guards); i++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"elements", {START, guards[i]}});
        assert_rewritten(draft, "spread");
        assert_lacks(draft, "return;");
        assert_lacks(draft, "uint32_t core ");
    }
}

static void blocks_are_cut_into_parts(void **state)
{
    (void)state;
    /* With several rows, others than these would share lines already. */
    static const int64_t whole_lines[][2] = {{1, 1001}, {1, 3}, {5, 1600}, {31, 48}, {100, 16}};
    struct evidence evidence = {.time_us = 901, .launch_us = 1, .core_us = 900, .block_dim = 32};
    for (int is_measured = !is_full_run(); is_measured < 2; is_measured++) {
        g_autoptr(Draft) draft = draft_new((struct variant){"elements", {BLOCK_PER_ROW}});
        draft->evidence = is_measured ? &evidence : NULL;
        assert_rewritten(draft, "spread");
        assert_says(draft, "row = GetBlockIdx() / partCount_;");
        assert_says(draft, is_measured ? "nine tenths full" : "coreNum / blockDim");
        assert_says(draft, "stay on one core");
        assert_false(draft_rewrite(draft, "spread"));
        assert_computes(draft, whole_lines, G_N_ELEMENTS(whole_lines));
    }
}

static void more_blocks_than_cores_make_an_even_load(void **state)
{
    (void)state;
    for (int64_t cores = 40; cores <= 48; cores += 8) {
        for (int64_t blocks = 1; blocks < 1000; blocks++) {
            int64_t all = blocks * parts_count(blocks, cores, CUT_FOR_WAVES);
            int64_t waves = (all + cores - 1) / cores;
            assert_true(100 * waves * cores < 115 * all); /* the threshold of rule 1.3 */
            assert_true(blocks * parts_count(blocks, cores, CUT_FOR_CORES) <= MAX(blocks, cores));
        }
    }
    assert_int_equal(parts_count(5, 48, CUT_FOR_WAVES), 9);
    assert_int_equal(parts_count(32, 48, CUT_FOR_WAVES), 3);
}

static void a_buffer_keeps_the_size_that_the_old_blocks_gave_it(void **state)
{
    (void)state;
    assert_spread((struct variant){"elements",
                                   {BLOCK_PER_ROW, "uint32_t rows_,",
                                    "TPipe pipe; TBuf<> calc; uint32_t rows_,", "rows_ = rows;",
                                    "rows_ = rows; pipe.InitBuffer(calc, width / GetBlockNum());"}},
                  0, "width / (GetBlockNum() / partCount_)");
}

static void a_tiling_field_tells_the_kernel_its_parts(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "samples"});
    assert_rewritten(draft, "spread");
    assert_says(draft, "TILING_DATA_FIELD_DEF(uint32_t, partCount);");
    assert_says(draft, "tiling.set_partCount(partCount);\n    tiling.SaveToBuffer");
    assert_says(draft, "SetBlockDim(samples * partCount)");
    assert_says(draft, "(AscendC::GetBlockIdx() / data.partCount) * data.sampleSize");
}

static void lone_results_go_through_ub(void **state)
{
    (void)state;
    static const int64_t columns[][2] = {{0, 1}, {1, 1}, {47, 1}, {101, 1}};
    g_autoptr(Draft) draft =
        draft_new((struct variant){"elements",
                                   {COLUMNS, "float sum = 0;\n" COLUMNS, STORE "\n            }",
                                    "sum += value;\n}\ndst_.SetValue(row, sum + offset);"}});
    assert_rewritten(draft, "spread");
    assert_says(draft, "StoreResult(row, sum + offset);");
    assert_says(draft, "row += GetBlockNum()");
    assert_computes(draft, columns, G_N_ELEMENTS(columns));
}

static void an_inner_loop_is_shared_if_the_outer_one_carries_a_value(void **state)
{
    (void)state;
    assert_spread((struct variant){"elements", {ROWS, ROWS " offset += src_.GetValue(row);"}}, 0,
                  "col = colBegin");
}

static void what_each_turn_sets_up_for_itself_is_no_dependence(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"elements", {ROWS, ROWS " offset = src_.GetValue(row);"}},
        {"elements", {STORE, STORE " dst_.SetValue(base + col, dst_.GetValue(base + col) + 1);"}},
        {"elements",
         {STORE, "int32_t at = value; if (at < 0 || at >= width_) continue;\n"
                 "dst_.SetValue(base + at, value);"}},
        {"rows",
         {EVERY_ROW, WITH_SCRATCH, SCALE, SCRATCH "Abs(t, a, count); Add(b, t, a, count);"}},
        {"rows",
         {EVERY_ROW, WITH_SCRATCH, SCALE,
          SCRATCH "for (uint32_t i = 0; i < count; i++) { if (i % 2) t.SetValue(i, 1.0f); else "
                  "t.SetValue(i, 0.0f); } Add(b, t, a, count);"}},
        /* Weights in one part of a buffer, and scratch in another. */
        {"rows",
         {EVERY_ROW, WITH_SCRATCH, SCALE,
          SCRATCH "Abs(t[64], a, 8); Muls(b, a, t.GetValue(3), count);"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "spread");
        assert_lacks(draft, "row = 0");
    }
}

static void loops_with_outputs_of_their_own_are_all_shared(void **state)
{
    (void)state;
    static const char fill[] = "for (uint32_t i = 0; i < rows_; ++i) { %s.SetValue(i, 0.0f); }\n";
    const char *to_another = internf(fill, "more_");
    g_autoptr(Draft) draft = draft_new((struct variant){
        "elements",
        {START, internf("%s" START, to_another), "src_, dst_", "src_, dst_, more_",
         "src_.SetGlobalBuffer", "more_.SetGlobalBuffer", "src_.GetValue(base + col)", "col"}});
    assert_rewritten(draft, "spread");
    assert_lacks(draft, "i = 0");
    assert_lacks(draft, "row = 0");

    const char *to_the_same = internf(fill, "dst_");
    assert_not_offered((struct variant){"elements", {START, internf("%s" START, to_the_same)}},
                       "spread");
    assert_spread(
        (struct variant){"elements",
                         {START, internf("if (width_ == 1) { %s return; }\n" START, to_the_same)}},
        0, "i = firstTurn");
}

static void scalars_and_stores_that_tie_turns_together_are_refused(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "offset += value; " STORE,
        STORE " offset = value;",
        "if (col == 0) offset = value; " STORE " offset = 2;",
        "Bump(offset); " STORE,
        "dst_.SetValue(next++, value);",
        STORE " if (value > 9) return;",
        "dst_.SetValue(base + static_cast<uint32_t>(value), value);",
        "dst_.SetValue(base + col, dst_.GetValue(base + col - 1));",
        STORE " dst_.SetValue(base + col + 1, 0.0f);",
        "dst_.SetValue(col * rows_ / 2 + row, value);",
        STORE " dst_.SetValue(0, value);",
        STORE " SyncAll();",
        STORE " Mystery(dst_);",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_not_offered(
            (struct variant){"elements",
                             {STORE, bodies[i], START, START " uint32_t next = 0;", "private:",
                              "private: __aicore__ inline void Bump(float &x) { x += 1; }"}},
            "spread");
}

static void what_surrounds_the_loop_can_forbid_it(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"elements", {START, START " dst_.SetValue(0, 0.0f);"}},
        {"elements", {START, "float offset = dst_.GetValue(0);"}},
        /* A row ends with a value that the next one starts from. */
        {"elements",
         {COLUMNS, "float shift = offset;\n" COLUMNS, "value + offset);",
          "shift); offset = value;"}},
        /* In place, an input is an output. */
        {"elements", {"blockDim, x, y", "blockDim, y, y", "GetValue(base + col)", "GetValue(0)"}},
        {"elements", {"at::empty_like(x)", "x.view({-1})"}},
        {"elements", {"at::empty_like(x)", "x.dim() > 2 ? x : at::empty_like(x)"}},
        /* The loop has a twin that is not read, or a macro has no end. */
        {"elements",
         {"    __aicore__ inline void Process()", "#ifdef FAST\n__aicore__ inline void Process()",
          "private:",
          "#else\n__aicore__ inline void Process() { " ROWS " dst_.SetValue(row, 0); } }\n#endif\n"
          "private:"}},
        {"elements", {"using namespace", "#define ONE (ONE + 1)\nusing namespace", "1.0f", "ONE"}},
        {"samples",
         {"channels * length)", "channels * length / 2)", "i++) {", "i++) { dst[0] = 0;"}},
        {"rows", {EVERY_ROW, STREAM, "SetAtomicAdd<float>(); " STREAM}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "spread");
}

static void buffers_and_copies_that_tie_turns_together_are_refused(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        {SCALE, SCRATCH "Add(t, t, a, count); Muls(b, t, 2.0f, count);"},
        {SCALE, SCRATCH "Axpy(t, a, 2.0f, count); Muls(b, t, 2.0f, count);"},
        {SCALE, SCRATCH "if (at == 0) Abs(t, a, count); Add(b, t, a, count);"},
        /* The first block is left over from the row before. */
        {SCALE, SCRATCH "Abs(t[8], a, count); Add(b, t, a, count); Abs(t, a, 8);"},
        {SCALE, "if (at == 0) Duplicate(b, 0.0f, count); Add(b, b, a, count);"},
        /* A row that is rounded up runs into the next, which on one core is written later. */
        {"DataCopyPad(dst[at], b, run);", "DataCopy(dst[at], b, (count + 7) / 8 * 8);"},
        {"DataCopyPad(a, src[at]", "DataCopyPad(a, dst[at - count]"},
        {STREAM, "if (row > 0) WaitFlag<HardEvent::MTE3_V>(EVENT_ID0); " STREAM
                 " SetFlag<HardEvent::MTE3_V>(EVENT_ID0);"},
        {STREAM, "if (row == 0) PipeBarrier<PIPE_ALL>(); " STREAM},
        /* The padding is a value from the row before. */
        {"DataCopyPadExtParams<float>{false, 0, 0, 0});",
         "DataCopyPadExtParams<float>(true, 0, 1, last)); last = at;"},
        /* These fields are no lengths and gaps. */
        {"DataCopyPad(dst[at], b, run);",
         "Nz2NdParamsFull format{1, 0, 16, 16, 1, 16, 1}; DataCopy(dst[at], b, format);"},
        /* Each turn loads for the next. */
        {"in.EnQue(a);\n        a = in.DeQue<float>();",
         "LocalTensor<float> ahead = a; a = in.DeQue<float>(); in.EnQue(ahead);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++)
        assert_not_offered((struct variant){"rows",
                                            {EVERY_ROW, WITH_SCRATCH, "src, dst;",
                                             "src, dst; float last;", swaps[i][0], swaps[i][1]}},
                           "spread");
}

static void a_run_must_promise_a_gain_and_agree_with_the_source(void **state)
{
    (void)state;
    struct evidence evidence = {.time_us = 2, .launch_us = 1, .core_us = 1, .block_dim = 1};
    g_autoptr(GArray) sites = NULL;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "elements"});
    draft->evidence = &evidence;
    assert_false(draft_rewrite(draft, "spread"));

    evidence.time_us = evidence.core_us = 500;
    APPEND(&sites, (&(struct site_stats){
                       {intern("op_kernel/op.cpp"), 11}, "SetValue", .kind = SITE_SCALAR_GM}));
    evidence.sites = sites;
    assert_false(draft_rewrite(draft, "spread"));
    AT(sites, struct site_stats, 0)->at.line = 24;
    assert_rewritten(draft, "spread");

    g_autoptr(Draft) full = draft_new((struct variant){"elements", {BLOCK_PER_ROW}});
    full->evidence = &(struct evidence){.time_us = 500, .core_us = 499, .block_dim = 96};
    assert_false(draft_rewrite(full, "spread"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_that_move_by_copies_are_taken_in_turn),
        cmocka_unit_test(a_loop_in_steps_of_a_tile_keeps_its_step),
        cmocka_unit_test(scalar_stores_keep_whole_lines_at_every_depth),
        cmocka_unit_test(without_the_rounding_cores_would_share_lines),
        cmocka_unit_test(a_kernel_that_stops_all_but_its_first_core_no_longer_does),
        cmocka_unit_test(blocks_are_cut_into_parts),
        cmocka_unit_test(more_blocks_than_cores_make_an_even_load),
        cmocka_unit_test(a_buffer_keeps_the_size_that_the_old_blocks_gave_it),
        cmocka_unit_test(a_tiling_field_tells_the_kernel_its_parts),
        cmocka_unit_test(lone_results_go_through_ub),
        cmocka_unit_test(an_inner_loop_is_shared_if_the_outer_one_carries_a_value),
        cmocka_unit_test(what_each_turn_sets_up_for_itself_is_no_dependence),
        cmocka_unit_test(loops_with_outputs_of_their_own_are_all_shared),
        cmocka_unit_test(scalars_and_stores_that_tie_turns_together_are_refused),
        cmocka_unit_test(what_surrounds_the_loop_can_forbid_it),
        cmocka_unit_test(buffers_and_copies_that_tie_turns_together_are_refused),
        cmocka_unit_test(a_run_must_promise_a_gain_and_agree_with_the_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
