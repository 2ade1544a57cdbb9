/* More cores for kernels that store scalars: no two of them may meet in a cache line. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define FIXED "uint32_t blockDim = 8;"
#define OWN_ROWS "for (uint32_t row = begin; row < end; row++)"
#define IN_TURN "for (uint32_t row = GetBlockIdx(); row < rows; row += GetBlockNum())"
#define PLACE "SetValue(row * width + column"
#define CLAMPED "begin + share < rows ? begin + share : rows"
#define SHARE                                                                                      \
    "const uint32_t share = (rows + GetBlockNum() - 1) / GetBlockNum();\n"                         \
    "        uint32_t begin = GetBlockIdx() * share;\n"                                            \
    "        uint32_t end = " CLAMPED ";\n        " OWN_ROWS

/* Rows of an odd number of floats, of half a line, and of whole lines. */
static const int64_t shapes[][2] = {{0, 3}, {1, 3}, {301, 1}, {100, 9}, {97, 8}, {53, 32}};

static void shares_grow_until_they_fill_lines(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){.fixture = "scalar_shares"});
    assert_rewritten(draft, "cores");
    assert_says(draft, "width * sizeof(float) % CACHE_LINE_BYTES != 0");
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void the_pitch_is_found_however_the_address_is_written(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"scalar_shares", {", rows * width);", ");"}},
        {"scalar_shares", {PLACE, "SetValue((row / 4 * 4 + row % 4) * width + column"}},
        {"scalar_shares",
         {PLACE, "SetValue(At(row, column)", "private:",
          "private:\n__aicore__ uint32_t At(uint32_t a, uint32_t b) { return a * width + b; }"}},
        {"scalar_shares",
         {OWN_ROWS,
          "if (begin > rows) begin = rows;\nuint32_t row = begin;\nfor (; row < end; ++row)"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autoptr(Draft) draft = draft_new(variants[i]);
        assert_rewritten(draft, "cores");
        assert_says(draft, "while (share * ");
    }
}

static void a_fixed_pitch_needs_a_constant_or_nothing(void **state)
{
    (void)state;
    g_autoptr(Draft) quarter =
        draft_new((struct variant){"scalar_shares", {"* width", "* 4", "< width", "< 4"}});
    assert_rewritten(quarter, "cores");
    assert_says(quarter, "SHARE_ALIGN = 4;");

    g_autoptr(Draft) whole =
        draft_new((struct variant){"scalar_shares", {"* width", "* 48", "< width", "< 48"}});
    assert_rewritten(whole, "cores");
    assert_says(whole, "const uint32_t share = (rows + GetBlockNum() - 1) / GetBlockNum();");
}

static void cores_that_take_turns_keep_doing_so_unless_there_was_one(void **state)
{
    (void)state;
    g_autoptr(Draft) eight = draft_new((struct variant){"scalar_shares", {SHARE, IN_TURN}});
    assert_rewritten(eight, "cores");
    assert_says(eight, IN_TURN);

    g_autoptr(Draft) one = draft_new(
        (struct variant){"scalar_shares", {SHARE, IN_TURN, FIXED, "uint32_t blockDim = 1;"}});
    assert_rewritten(one, "cores");
    assert_lacks(one, IN_TURN);
    assert_computes(one, shapes, G_N_ELEMENTS(shapes));
}

static void a_share_that_cannot_grow_keeps_the_old_count_for_odd_rows(void **state)
{
    (void)state;
    static const int64_t were_right[][2] = {{128, 3}, {64, 2}, {100, 32}};
    g_autoptr(Draft) draft = draft_new((struct variant){
        "scalar_shares",
        {CLAMPED, "begin + (GetBlockIdx() + 1 == GetBlockNum() ? rows - begin : share)"}});
    assert_rewritten(draft, "cores");
    assert_says(draft,
                "if (width * sizeof(float) % CACHE_LINE_BYTES != 0) {\n        coreNum = 8;");
    assert_computes(draft, were_right, G_N_ELEMENTS(were_right));
}

static void stores_that_may_meet_are_left_alone(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        /* The outputs of a core's rows do not lie side by side. */
        {"scalar_shares", {PLACE, "SetValue(column * rows + row"}},
        {"scalar_shares", {PLACE, "SetValue(row * width + column + 1", ", rows * width);", ");"}},
        {"scalar_shares", {SHARE, IN_TURN, PLACE, "SetValue(row % 8 * rows + row / 8"}},
        /* They go where the data says, to a slot for each core, or all to one place. */
        {"scalar_shares", {PLACE, "SetValue(row * width + (int)src.GetValue(column)"}},
        {"scalar_shares", {SHARE, IN_TURN, PLACE, "SetValue(GetBlockIdx() * 16"}},
        {"scalar_shares", {PLACE, "SetValue(column"}},
        /* On its one core, a row sees what the row before it left. */
        {"scalar_shares",
         {SHARE, "float sum = 0;\n" IN_TURN, FIXED, "uint32_t blockDim = 1;", "dst.SetValue",
          "sum += src.GetValue(column);\ndst.SetValue", "2 * src", "sum * src"}},
        {"scalar_shares",
         {SHARE, IN_TURN, FIXED, "uint32_t blockDim = 1;", "src.GetValue(row * width + column)",
          "dst.GetValue(column)"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "cores");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_grow_until_they_fill_lines),
        cmocka_unit_test(the_pitch_is_found_however_the_address_is_written),
        cmocka_unit_test(a_fixed_pitch_needs_a_constant_or_nothing),
        cmocka_unit_test(cores_that_take_turns_keep_doing_so_unless_there_was_one),
        cmocka_unit_test(a_share_that_cannot_grow_keeps_the_old_count_for_odd_rows),
        cmocka_unit_test(stores_that_may_meet_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
