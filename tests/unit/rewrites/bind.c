/* TQueBind: a kernel that only moves tiles keeps one queue. */
#include "tests/support/rewriting.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ID "bind-queues:Affine"
#define COMPUTE "Muls(b, a, 2.0f, count);\n        Adds(b, b, 1.0f, count);"
#define MOVE "Adds(b, a, 0.0f, count);"

static void assert_copies(const struct draft *draft)
{
    enum { ROWS = 27, WIDTH = 13 };
    g_autofree char *host = g_strconcat("#define EXEC_KERNEL_CMD LAUNCH\n", draft->host, NULL);
    g_autoptr(Simulation) simulation = simulate_sources(draft->kernel, host);
    float x[ROWS * WIDTH];
    for (size_t i = 0; i < G_N_ELEMENTS(x); i++)
        x[i] = (float)i;
    assert_clean(SIMULATE(simulation, ARRAY(OPTIM_FLOAT32, x, ROWS, WIDTH)));
    assert_memory_equal(simulate_result(simulation, 0), x, sizeof x);
}

static void the_tile_is_stored_from_where_it_was_loaded(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){"rows", {COMPUTE, MOVE}});
    assert_rewritten(draft, ID);
    assert_says(draft, "TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> moveQueue;");
    assert_says(draft, "InitBuffer(moveQueue, 2,");
    assert_says(draft,
                "moveQueue.EnQue(a);\n        LocalTensor<float> b = moveQueue.DeQue<float>();\n"
                "        DataCopyPad(");
    assert_lacks(draft, "BUFFER_NUM");
    assert_copies(draft);
}

static void a_function_that_only_moved_goes(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows",
        {COMPUTE, MOVE, "a = in.DeQue",
         "Pass(count);\nStore(at, run);\n}\n__aicore__ inline void Pass(uint32_t count) {\n"
         "LocalTensor<float> a = in.DeQue",
         "b = out.DeQue",
         "}\n__aicore__ inline void Store(uint32_t at, DataCopyExtParams run) {\n"
         "LocalTensor<float> b = out.DeQue"}});
    assert_rewritten(draft, ID);
    assert_lacks(draft, "Pass");
}

static void anything_more_than_a_move_is_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {.fixture = "rows"},
        {"rows", {COMPUTE, "if (count > 8) { " MOVE " }"}},
        {"rows", {COMPUTE, MOVE, "out, BUFFER_NUM, width", "out, BUFFER_NUM, 2 * width"}},
        /* Other work may count on the queues' waits. */
        {"rows",
         {COMPUTE, MOVE "Duplicate(spare.Get<float>(), 0.0f, 8);", "TPipe pipe;",
          "TPipe pipe; TBuf<> spare;"}},
        /* Two tiles are under way at once. */
        {"rows", {COMPUTE, MOVE, "out.FreeTensor(b);", "if (at) { out.FreeTensor(b); }"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], ID);
}

/* It loads into the output queue, and does `between` before the store. */
static struct variant through_one_queue(const char *between)
{
    static const char passing[] =
        "in.EnQue(a);\n        a = in.DeQue<float>();\n"
        "        LocalTensor<float> b = out.AllocTensor<float>();\n        " COMPUTE
        "\n        in.FreeTensor(a);";

    return (struct variant){"rows",
                            {"a = in.AllocTensor", "a = out.AllocTensor", passing,
                             internf("%s\nLocalTensor<float> b = a;", between), "NUM = 1",
                             "NUM = 2"}};
}

static void a_queue_that_is_loaded_and_stored_is_bound(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(through_one_queue("PipeBarrier<PIPE_ALL>();"));
    assert_rewritten(draft, "two-way-queue:out");
    assert_says(draft, "TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> out;");
    assert_lacks(draft, "PIPE_ALL");
    assert_lacks(draft, "MTE2_MTE3");
    assert_copies(draft);

    static const char *const others[] = {
        "",
        "PipeBarrier<PIPE_ALL>(); Abs(a, a, count);",
        "PipeBarrier<PIPE_ALL>(); a.SetValue(0, 1);",
        "PipeBarrier<PIPE_ALL>(); in.EnQue(in.AllocTensor<float>());",
        "PipeBarrier<PIPE_ALL>(); SetFlag<HardEvent::MTE3_MTE2>(0);",
        ("PipeBarrier<PIPE_ALL>(); auto id = pipe.FetchEventID(HardEvent::MTE3_MTE2);"
         "SetFlag<HardEvent::MTE3_MTE2>(id); WaitFlag<HardEvent::MTE3_MTE2>(id);"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_not_offered(through_one_queue(others[i]), "two-way-queue:out");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tile_is_stored_from_where_it_was_loaded),
        cmocka_unit_test(a_function_that_only_moved_goes),
        cmocka_unit_test(anything_more_than_a_move_is_left_alone),
        cmocka_unit_test(a_queue_that_is_loaded_and_stored_is_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
