/* Fills of GM that all cores wait for, and ranges that differ between cores. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define FIRST_BUFFER "pipe.InitBuffer(in,"

/* The output starts as ones, and 2x is added to it. */
static struct variant with_fill(const char *fill)
{
    return (struct variant){
        "rows",
        {FIRST_BUFFER, internf("%s\n" FIRST_BUFFER, fill), "Adds(b, b, 1.0f, count);", "",
         "DataCopyPad(dst[at], b, run);",
         "SetAtomicAdd<float>(); DataCopyPad(dst[at], b, run); SetAtomicNone();"}};
}

static void the_shares_cover_the_whole_range(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{1, 1}, {8, 256}, {7, 293}, {9, 1001}};
    g_autoptr(Draft) draft =
        draft_new(with_fill("InitGlobalMemory(dst, rows * width, 1.0f);\nSyncAll();"));
    assert_rewritten(draft, "share-fill");
    assert_says(draft, "fillPart = dst[fillStart];");
    assert_false(draft_rewrite(draft, "share-fill"));
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_fill_by_the_first_core_is_shared(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(
        with_fill("if (GetBlockIdx() == 0) {\nInitOutput<float>(dst, rows, 1);\n}\nSyncAll();"));
    assert_rewritten(draft, "share-fill");
    assert_says(draft, "InitOutput<float>(fillPart,");
    assert_lacks(draft, "GetBlockIdx() == 0");
}

static void other_fills_are_left_alone(void **state)
{
    (void)state;
    static const char *const fills[] = {
        "InitOutput(dst, rows, 1.0f);",
        "InitOutput(dst, rows, 1.0f); dst.SetValue(0, 2); SyncAll();",
        "InitOutput(dst[GetBlockIdx() * rows], rows, 1.0f); SyncAll();",
        "InitOutput(dst, rows, (float)GetBlockIdx()); SyncAll();",
        "uint32_t n = 0; if (GetBlockIdx() == 3) n = rows; InitOutput(dst, n, 1.0f); SyncAll();",
        "GlobalTensor<float> own; own.SetGlobalBuffer((__gm__ float *)y + GetBlockIdx() * rows);"
        "InitOutput(own, rows, 1.0f); SyncAll();",
        "GlobalTensor<float> own; if (GetBlockIdx() == 0) own.SetGlobalBuffer((__gm__ float *)y);"
        "if (GetBlockIdx() == 0) InitOutput(own, rows, 1.0f); SyncAll();",
        "if (GetBlockIdx() == 0) { InitOutput(dst, rows, 1.0f); dst.SetValue(0, 2); } SyncAll();",
        "if (GetBlockIdx() < 2) { InitOutput(dst, rows, 1.0f); SyncAll(); } else { SyncAll(); }",
        "dst.SetValue(0, 2); InitOutput(dst, rows, 1.0f); SyncAll();",
        "float old = dst.GetValue(0); if (GetBlockIdx() == 0) InitOutput(dst, rows, 1.0f); "
        "SyncAll();",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(fills); i++)
        assert_not_offered(with_fill(fills[i]), "share-fill");
}

static void a_record_that_each_core_picks_is_not_shared(void **state)
{
    (void)state;
    struct variant parts = with_fill(
        "const Part &part = ((Part *)x)[GetBlockIdx()]; InitOutput(dst, part.n, 1.0f); SyncAll();");

    parts.swaps[6] = "class Affine";
    parts.swaps[7] = "struct Part { uint32_t n; };\nvoid Plan(Part &p) { p.n = 8; }\nclass Affine";
    assert_not_offered(parts, "share-fill");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shares_cover_the_whole_range),
        cmocka_unit_test(a_fill_by_the_first_core_is_shared),
        cmocka_unit_test(other_fills_are_left_alone),
        cmocka_unit_test(a_record_that_each_core_picks_is_not_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
