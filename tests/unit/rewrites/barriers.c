/* Narrower barriers: what stands for a PIPE_ALL, and where it has to stay. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define ID "narrow-barriers"
#define ALL "PipeBarrier<PIPE_ALL>();"
#define SYNC(event) "SyncPipes<HardEvent::" event ">();"
#define STORE "DataCopyPad(dst[at], b, run);"

static const int64_t shapes[][2] = {{37, 101}, {3, 8}};

static void each_barrier_gives_way_to_the_orders_that_cross_it(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "drained"});
    assert_rewritten(draft, ID);
    assert_says(draft, SYNC("MTE2_V") " // loaded\n        Muls");
    assert_says(draft, "PipeBarrier<PIPE_V>(); // scaled\n        Adds");
    assert_says(draft, SYNC("V_MTE3") " // computed\n        DataCopyPad");
    /* The next turn overwrites both buffers. */
    assert_says(draft, SYNC("MTE3_V") " // stored\n        " SYNC("V_MTE2") "\n    }");
    assert_says(draft, "GetTPipePtr()->FetchEventID(event)");
    assert_lacks(draft, "PIPE_ALL");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_barrier_that_queues_cover_goes(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"rows", {"in.EnQue(a);", ALL "in.EnQue(a);"}});
    assert_rewritten(draft, ID);
    assert_lacks(draft, "PIPE_ALL");
    assert_lacks(draft, "MTE2_V");
}

static void the_older_spelling_is_kept(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"drained", {ALL, "pipe_barrier(PIPE_ALL);"}});
    assert_rewritten(draft, ID);
    assert_says(draft, "pipe_barrier(PIPE_V); // scaled");
}

static void a_branch_that_no_case_may_take_counts(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "drained", {"Muls(", "if (count == 12345) { at += a.GetValue(0) > 1e30f; }\nMuls("}});
    assert_rewritten(draft, ID);
    assert_says(draft, SYNC("MTE2_S") " // loaded");
}

static void a_store_that_is_loaded_again_is_waited_for(void **state)
{
    (void)state;
    g_autoptr(Draft) apart = draft_new((struct variant){"rows", {STORE, STORE ALL}});
    assert_rewritten(apart, ID);
    assert_lacks(apart, "MTE3_MTE2");
    /* Rounded-up stores may overlap. */
    assert_says(apart, "PipeBarrier<PIPE_MTE3>");

    g_autoptr(Draft) same =
        draft_new((struct variant){"rows", {STORE, STORE ALL, "float *)x", "float *)y"}});
    assert_rewritten(same, ID);
    assert_says(same, SYNC("MTE3_MTE2"));

    static const char *const in_place[][2] = {
        {"blockDim, x, y", "blockDim, x, x"},
        {"EXEC_KERNEL_CMD(", "def.Input(\"x\"); def.Output(\"x\");\nEXEC_KERNEL_CMD("},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(in_place); i++) {
        g_autoptr(Draft) draft =
            draft_new((struct variant){"rows", {STORE, STORE ALL, in_place[i][0], in_place[i][1]}});
        assert_rewritten(draft, ID);
        assert_says(draft, SYNC("MTE3_MTE2"));
    }
}

static void a_flag_needs_an_id_that_no_queue_holds(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "drained",
        {"TPipe pipe;", "TPipe pipe; TQue<TPosition::VECIN, 1> many;", "for (uint32_t row",
         "pipe.InitBuffer(many, 8, 32);\nfor (uint32_t row"}});
    assert_rewritten(draft, ID);
    assert_says(draft, ALL " // loaded");
    assert_says(draft, SYNC("V_MTE3"));
}

static void code_after_the_loop_counts(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "rows",
        {STORE, STORE ALL, "width);\n        }", "width);\n        }\nrows = dst.GetValue(0);"}});
    assert_rewritten(draft, ID);
    assert_says(draft, SYNC("MTE3_S"));
}

static void a_helper_of_the_kernel_is_used_and_understood(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){
        "drained",
        {"class Affine",
         "template <HardEvent E> __aicore__ inline void Meet() {\n"
         "auto id = GetTPipePtr()->FetchEventID(E); SetFlag<E>(id); WaitFlag<E>(id); }\n"
         "class Affine",
         ALL " // loaded", "Meet<HardEvent::MTE2_V>(); " ALL}});
    assert_rewritten(draft, ID);
    assert_says(draft, "Meet<HardEvent::V_MTE3>();");
    assert_says(draft, "Meet<HardEvent::MTE2_V>(); \n");
    assert_lacks(draft, "SyncPipes");
}

static void barriers_stay_where_the_source_cannot_tell(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        /* A call that is not known may do anything. */
        {"Muls(b, a, 2.0f, count);", "Polish(b, a, src);"},
        /* The new flag could take the id of one that is set. */
        {"Muls(b, a, 2.0f, count);", "Muls(b, a, 2.0f, count); WaitFlag<HardEvent::MTE2_V>(0);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        g_autoptr(Draft) draft =
            draft_new((struct variant){"drained",
                                       {swaps[i][0], swaps[i][1], i ? "DataCopyPad(a," : NULL,
                                        "SetFlag<HardEvent::MTE2_V>(0); DataCopyPad(a,"}});
        assert_rewritten(draft, ID);
        assert_says(draft, i ? ALL " // loaded" : ALL " // scaled");
    }

    static const struct variant variants[] = {
        {"rows", {"for (uint32_t row", ALL "for (uint32_t row"}},
        {"drained",
         {"Adds(", "\n#if ORIG_DTYPE_X == DT_FLOAT\n#else\nAbs(a, a, 8);\n#endif\nAdds("}},
        {"drained", {"Adds(", "\n#if __CCE_AICORE__ == 200\nb.SetValue(0, 1);\n#endif\nAdds("}},
        /* Cores that meet by way of GM need their stores in order. */
        {"drained", {"for (uint32_t row", "while (!dst.GetValue(0)) {}\nfor (uint32_t row"}},
        {"drained", {"Adds(", "if (count) goto end; end: Adds("}},
        {"drained", {"Adds(", "auto again = [&] { Abs(a, a, 8); }; Adds("}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], ID);
}

static int line_of(const struct draft *draft, const char *text)
{
    int line = 1;
    for (const char *c = draft->kernel; c < strstr(draft->kernel, text); c++)
        line += *c == '\n';
    return line;
}

static void the_runs_must_agree_with_the_source(void **state)
{
    (void)state;
    for (enum site_kind kind = SITE_COPY_IN; kind <= SITE_COPY_OUT; kind++) {
        g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "drained"});
        const char *file = intern("op_kernel/op.cpp");
        g_autoptr(GArray) sites = NULL;
        struct site_stats barrier = {
            {file, line_of(draft, "// loaded")}, "PipeBarrier", SITE_SYNC, .calls = 9};
        struct site_stats copy = {
            {file, line_of(draft, "DataCopyPad(a")}, "DataCopyPad", kind, .calls = 9};
        APPEND(&sites, &copy);
        APPEND(&sites, &barrier);
        draft->evidence = &(struct evidence){.time_us = 50, .cores_busy = 1, .sites = sites};
        assert_int_equal(draft_rewrite(draft, ID), kind == SITE_COPY_IN);
        /* No case came to it. */
        assert_says(draft, ALL " // scaled");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_barrier_gives_way_to_the_orders_that_cross_it),
        cmocka_unit_test(a_barrier_that_queues_cover_goes),
        cmocka_unit_test(the_older_spelling_is_kept),
        cmocka_unit_test(a_branch_that_no_case_may_take_counts),
        cmocka_unit_test(a_store_that_is_loaded_again_is_waited_for),
        cmocka_unit_test(a_flag_needs_an_id_that_no_queue_holds),
        cmocka_unit_test(code_after_the_loop_counts),
        cmocka_unit_test(a_helper_of_the_kernel_is_used_and_understood),
        cmocka_unit_test(barriers_stay_where_the_source_cannot_tell),
        cmocka_unit_test(the_runs_must_agree_with_the_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
