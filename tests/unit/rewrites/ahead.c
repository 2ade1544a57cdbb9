/* Loading ahead: what moves, and what a load may not overtake. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define FREE "in.FreeTensor(a);"
#define TAKE "LocalTensor<float> next = in.AllocTensor<float>();"

static void loads_run_ahead_with_one_slot_or_two(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{3, 5}, {8, 64}, {43, 17}, {43, 200}};
    g_autoptr(Draft) draft =
        draft_new((struct variant){"read_back", {"(in, BUFFER_NUM,", "(in, width < 100 ? 2 : 1,"}});
    assert_rewritten(draft, "load-ahead");
    assert_says(draft, "row = GetBlockIdx(), nextLoad = row;");
    assert_says(draft, "for (; nextLoad < rows && in.HasIdleBuffer(); nextLoad += GetBlockNum())");
    assert_says(draft, "at = nextLoad * width;");
    assert_says(draft, "at = row * width;");
    assert_says(draft, "VECIN, 2> in;");
    assert_false(draft_rewrite(draft, "load-ahead"));
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_load_in_the_loop_itself_takes_its_locals_along(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(
        (struct variant){"read_back",
                         {"CopyIn(at);", TAKE "\nDataCopy(next, src[at], width);\nin.EnQue(next);",
                          "CopyOut(at);", "CopyOut(row * width);"}});
    assert_rewritten(draft, "load-ahead");
    assert_says(draft, "at = nextLoad * width;");
    assert_lacks(draft, "at = row * width;");
}

static void a_store_that_has_ended_is_no_obstacle(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "read_back",
        {"factor, 32);", "factor, 32); DataCopy(src, factor.Get<float>(), 8); SyncAll();"}});
    assert_rewritten(draft, "load-ahead");
}

static void a_second_slot_comes_first(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){"read_back", {"NUM = 2", "NUM = 1"}});
    assert_false(draft_rewrite(draft, "load-ahead"));
    assert_rewritten(draft, "double-buffer");
    assert_rewritten(draft, "load-ahead");
}

static void loads_that_depend_on_the_turn_before_stay(void **state)
{
    (void)state;
    static const char *const swaps[][4] = {
        {"src[from]", "dst[from]"},
        {FREE, FREE " width--;"},
        {FREE, FREE " src.SetGlobalBuffer(src[8].GetPhyAddr());"},
        {"Compute();", "Compute(); Shorten(rows);",
         "private:", "private: __aicore__ void Shorten(uint32_t &n) { n--; }"},
        {"CopyIn(at);", "CopyIn(steps[0]); Step(steps);", "TPipe pipe;",
         "TPipe pipe; uint32_t steps[1]; __aicore__ void Step(uint32_t *p) { p[0]++; }"},
        {"Compute();", "Compute(); uint32_t &alias = width; alias = 8;"},
        {"at = row * width;", "at = factor.Get<uint32_t>().GetValue(0);"},
        {"Compute();", "Compute(); SyncAll();"},
        {"Compute();", "Compute(); if (row == 9) break;"},
        {"CopyIn(at);", "if (row == 9) continue; CopyIn(at);"},
        {TAKE, TAKE " width = 8;"},
        {"Compute();", "Compute(); SetPadValue(1.0f);"},
        {"Compute();", "Compute(); Shorten(width, 1U);", "private:",
         "private: __aicore__ void Shorten(uint32_t n, float by) {} "
         "template <class T> __aicore__ void Shorten(T &n, T by) { n -= by; }"},
        {"Compute();", "Compute(); CrossCoreWaitFlag(1);"},
        {"Compute();", "if (in.HasTensorInQue()) { Compute(); }"},
        {"Compute();", "Compute(); std::swap(width, columns);"},
        {"CopyIn(at);", "CopyIn(*p); columns++;", "width = columns;",
         "width = 8; uint32_t *p = &columns;"},
        {"CopyIn(at);", "CopyIn(AT);", "class Affine", "#define AT (row * width)\nclass Affine"},
        {"CopyIn(at);", "PipeBarrier<PIPE_ALL>(); CopyIn(at);", "factor, 32);",
         "factor, 32); DataCopy(src, factor.Get<float>(), 8);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        assert_not_offered(
            (struct variant){"read_back", {swaps[i][0], swaps[i][1], swaps[i][2], swaps[i][3]}},
            "load-ahead");
    }
}

static void loads_whose_queue_is_used_otherwise_stay(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        {"two.GetValue(0)", "2.0f"}, /* nothing holds the next load back */
        {"CopyIn(at);", "if (row > 9) { CopyIn(at); }"},
        {TAKE, "if (from > 9) return; " TAKE},
        {"CopyIn(at);", "CopyIn(at); CopyIn(at);"},
        {"CopyIn(at);", "in.FreeTensor(in.DeQue<float>()); CopyIn(at);"},
        {FREE, FREE " Add(b, b, a, width);"},
        {FREE, "DataCopy(dst, a, 8); " FREE},
        {"CopyIn(at);", "DataCopy(factor.Get<float>(), src, 8); CopyIn(at);"},
        {FREE,
         FREE " SetFlag<HardEvent::MTE2_V>(EVENT_ID0); WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);"},
        {"NUM = 2", "NUM = 3"}, /* more than its depth would be */
        {"CopyIn(at);", TAKE " DataCopy(next, src[at], 8); in.EnQue(next); Abs(next, next, 8);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++)
        assert_not_offered((struct variant){"read_back", {swaps[i][0], swaps[i][1]}}, "load-ahead");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_run_ahead_with_one_slot_or_two),
        cmocka_unit_test(a_load_in_the_loop_itself_takes_its_locals_along),
        cmocka_unit_test(a_store_that_has_ended_is_no_obstacle),
        cmocka_unit_test(a_second_slot_comes_first),
        cmocka_unit_test(loads_that_depend_on_the_turn_before_stay),
        cmocka_unit_test(loads_whose_queue_is_used_otherwise_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
