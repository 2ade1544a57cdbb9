/* Loops of vector calls on short rows: the limits of repeats, and rows that depend on each other.
 */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define WHOLE "Muls(b, a, 2.0f, count);\n        Adds(b, b, 1.0f, count);"

/* The tile as `lines` rows of `n` elements. */
static struct variant with_rows(const char *body)
{
    return (struct variant){
        "rows",
        {WHOLE, internf("uint32_t n = count %% 72 == 0 ? 72 : 8, lines = count / n;\n"
                        "for (uint32_t i = 0; i < lines; i++) {\n%s\n}",
                        body)}};
}

static void rows_are_right_within_and_beyond_the_limits(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{2, 8}, {2, 2040}, {2, 2048}, {2, 4112}, {2, 216}};
    g_autoptr(Draft) draft = draft_new(
        with_rows("auto row = b[i * n];\nDuplicate(row, 1.0f, n);\nPipeBarrier<PIPE_V>();\n"
                  "Muls(a[n * i], a[n * i], 2.0f, n);\nAdd(row, row, a[i * n], n);"));
    assert_rewritten(draft, "row-repeats");
    assert_says(draft, "if (n > 0 && n * sizeof(float) <= 256) {");
    assert_says(draft, "Duplicate(row, 1.0f, n, rowRepeats, 1, rowStride);");
    assert_says(draft, "n, rowRepeats, {1, 1, 1, rowStride, rowStride, rowStride});");
    assert_false(draft_rewrite(draft, "row-repeats"));
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void pitches_are_tested_and_a_source_may_stand_still(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(with_rows("Mul(b[i * at], b[i * at], a, 16);"));
    assert_rewritten(draft, "row-repeats");
    assert_says(draft, "if (16 <= at && at * sizeof(float) <= 8160) {");
    assert_says(draft, "{1, 1, 1, rowStride, rowStride, 0}");
}

static void a_loop_whose_limits_are_shown_is_replaced(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new(with_rows("Abs(b[i * 16], b[(i + 1) * 16], 16);"));
    assert_rewritten(draft, "row-repeats");
    assert_lacks(draft, "i++");
}

static void other_loops_are_left_alone(void **state)
{
    (void)state;
    static const char *const bodies[] = {
        "Abs(b[(i + 1) * n], b[i * n], n);",
        "Add(b, b, a[i * n], n);",
        "Add(b[i * n], b[i * n], b, n);",
        "Abs(b[i * n], b[(i + 1) * n], n); Exp(b[i * n], b[i * n], n);",
        "Abs(b[i * n], a[i * n], n); Exp(a[i * n], b[i * n], 2 * n);",
        "auto same = b; Abs(b[(i + 1) * n], same[i * n], n);",
        "Muls(b[i * n], a[i * n], a.GetValue(0), n);",
        "Adds(b[i * n], a[i * n], i, n);",
        "Abs(b[i * n], a[i * n], i);",
        "Abs(b[i * 128], a[i * 128], 128);",
        "Abs(b[(lines - i) * n], a[i * n], n);",
        "Abs(b[at], a[at], n); at += n;",
        "Abs(b[i * n], a[i * n], n); SetVectorMask<float>(8);",
        "Abs(b[(uint8_t)(i * n)], a[i * n], n);",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++)
        assert_not_offered(with_rows(bodies[i]), "row-repeats");
}

static void what_the_loop_does_not_show_is_minded(void **state)
{
    (void)state;
    static const char *const swaps[][2] = {
        {"in.FreeTensor(a);", "Abs<float, false>(b, b, 64, 1, {1, 1, 8, 8}); in.FreeTensor(a);"},
        {"in.FreeTensor(a);", "vabs(p, p, 1, 1, 1, 8, 8); in.FreeTensor(a);"},
        {"class Affine", "#define FROM (i * i * 8)\nclass Affine"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(swaps); i++) {
        struct variant rows = with_rows("Abs(b[i * n], a[FROM], n);");

        rows.swaps[2] = swaps[i][0];
        rows.swaps[3] = swaps[i][1];
        assert_not_offered(rows, "row-repeats");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_right_within_and_beyond_the_limits),
        cmocka_unit_test(pitches_are_tested_and_a_source_may_stand_still),
        cmocka_unit_test(a_loop_whose_limits_are_shown_is_replaced),
        cmocka_unit_test(other_loops_are_left_alone),
        cmocka_unit_test(what_the_loop_does_not_show_is_minded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
