/* Loops of row copies: the gaps, the limits of the fields, and what else a loop may do. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define LOAD "DataCopyPad(tile[r * strip], src[r * width + column], one, {false, 0, 0, 0});"
#define STORE "DataCopyPad(dst[at], tile[strip * i], row);"

static struct variant with_load(const char *load)
{
    return (struct variant){"columns", {LOAD, load, STORE, ""}};
}

static void loads_and_stores_are_right_within_and_beyond_the_limits(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{1, 1}, {7, 24}, {33, 101}, {4095, 3}, {4096, 11}};
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "columns"});
    assert_rewritten(draft, "strided-copy");
    assert_says(draft, "DataCopyPad(tile, src[column], rowParams, {false, 0, 0, 0});");
    assert_says(draft, "DataCopyPad(dst[at], tile, rowParams);");
    assert_says(draft, "rows > 0 && rows <= 4095 && count <= width &&");
    assert_false(draft_rewrite(draft, "strided-copy"));
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void limits_that_the_source_shows_are_not_tested(void **state)
{
    (void)state;
    g_autoptr(Draft) draft =
        draft_new((struct variant){"columns",
                                   {LOAD, "DataCopy(tile[r * 16], src[(r + 2) * 100], 8);", STORE,
                                    "", "        for (uint32_t r = 0; r < rows;",
                                    "#pragma unroll\n        for (uint32_t r = 1; r <= 64;"}});
    assert_rewritten(draft, "strided-copy");
    assert_says(draft, "blockCount = 64;");
    assert_says(draft, "srcStride = 92 * sizeof(float);");
    assert_says(draft, "dstStride = 8 * sizeof(float) / 32;");
    assert_says(draft, "DataCopyPad(tile[16], src[300], rowParams, noPadding);");
    assert_lacks(draft, "else");
    assert_lacks(draft, "#pragma");
}

static void each_limit_that_it_does_not_show_is(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        {"DataCopy(tile[r * strip], src[r * width], count);", "count * sizeof(float) % 32 == 0"},
        {"DataCopy(tile[r * strip], src[r * width], rows);", "rows <= strip"},
        /* The text of one test may be part of another's. */
        {"DataCopy(tile[r * (width * 8)], src[r * width], count);", "count <= width &&"},
        {LOAD, "width <= UINT32_MAX / sizeof(float)"},
        {"uint64_t from = (uint64_t(r) + column) * width; DataCopy(tile[r * 8], src[from], 8);",
         "src[static_cast<uint64_t>(column) * width]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(Draft) draft = draft_new(with_load(examples[i][0]));
        assert_rewritten(draft, "strided-copy");
        assert_says(draft, examples[i][1]);
    }
}

static void padding_takes_room_in_ub(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(
        (struct variant){"columns",
                         {"one, {false, 0, 0, 0}", "one, pad", "tiles.Get<float>();",
                          "tiles.Get<float>(); DataCopyPadExtParams<float> pad{true, 0, 3, 0};"}});
    assert_rewritten(draft, "strided-copy");
    assert_says(draft, "(strip - (count + pad.rightPadding)) * sizeof(float) / 32");
}

static void other_loops_are_left_alone(void **state)
{
    (void)state;
    static const char *const loads[] = {
        "DataCopy(tile[r * 16], src[r * 8], 16);",
        "DataCopy(tile[r * 16], src[r * width], 12);",
        "DataCopy(tile[r * 8], src[(rows - r) * width], 8);",
        "DataCopy(tile[r * 8], src[r * r], 8);",
        "DataCopy(tile[r * 8], src[r / 2 * width], 8);",
        "DataCopy(tile, src[r * width], 8);",
        "DataCopy(tile[r * strip], src[r * width], 8 * r);",
        "DataCopy(tile[r * 8], src[(uint32_t)dst.GetValue(r)], 8);",
        "DataCopy(tile[r * 8], src[r * width], {2, 1, 0, 0});",
        "column += width; DataCopy(tile[r * 8], src[column], 8);",
        LOAD " count = r;",
        LOAD " UpdateParams();",
        LOAD " PipeBarrier<PIPE_MTE2>();",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(loads); i++)
        assert_not_offered(with_load(loads[i]), "strided-copy");
    /* The running offset is needed afterwards. */
    assert_not_offered((struct variant){"columns",
                                        {LOAD, "", "at += width;\n        }",
                                         "at += width;\n        }\ndst.SetValue(at, 0);"}},
                       "strided-copy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loads_and_stores_are_right_within_and_beyond_the_limits),
        cmocka_unit_test(limits_that_the_source_shows_are_not_tested),
        cmocka_unit_test(each_limit_that_it_does_not_show_is),
        cmocka_unit_test(padding_takes_room_in_ub),
        cmocka_unit_test(other_loops_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
