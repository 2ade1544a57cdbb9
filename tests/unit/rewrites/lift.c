/* Leaving a knob to run time: candidates then share a source, and what must be constant stays so.
 */
#include "rewrites/knobs/lift.h"
#include "base/text.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static struct source_model *kernel_with(const char *template, int value)
{
    g_autoptr(GString) text = g_string_new(template);

    g_string_replace(text, "@", internf("%d", value), 0);
    return sources_parse("", text->str);
}

/* The lifted text once "@" has gone from 64 to `value`; NULL if nothing is lifted. */
static const char *lifted(const char *template, int value)
{
    g_autoptr(SourceModel) before = kernel_with(template, 64);
    g_autoptr(SourceModel) after = kernel_with(template, value);
    g_autoptr(GArray) values = NULL;
    struct build_knobs knobs;

    APPEND(&values, &(int64_t){value});
    GArray *changes = knobs_lift(before, after, values, &knobs);

    if (!changes)
        return NULL;
    size_t size = 0;
    const char *bytes = g_bytes_get_data(AT(changes, struct file_change, 0)->content, &size);
    const char *text = internf("%.*s", (int)size, bytes);

    assert_int_equal(knobs.count, 1);
    assert_int_equal(knobs.values[0], value);
    file_changes_free(&changes);
    return text;
}

static void every_value_of_a_knob_gives_the_same_source(void **state G_GNUC_UNUSED)
{
    static const char *const rows[][2] = {
        {"constexpr int TILE = @, SAME = 256;", "const int TILE = OPTIM_KNOB(0), SAME = 256;"},
        {"#define TILE @\nint f() { return TILE; }",
         "#define TILE OPTIM_KNOB(0)\nint f() { return TILE; }"},
        {"void f() { uint32_t tile = @U; }", "void f() { uint32_t tile = OPTIM_KNOB(0); }"},
        {"int f(int n) { return n ? n / @ : 4; }",
         "int f(int n) { return n ? n / OPTIM_KNOB(0) : 4; }"},
        {"struct K { static constexpr int TILE = @; };",
         "struct K { static inline const int TILE = OPTIM_KNOB(0); };"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        for (int value = 128; value <= 256; value *= 2)
            assert_string_equal(lifted(rows[i][0], value), rows[i][1]);
}

static void a_number_that_the_compiler_needs_stays_in_the_source(void **state G_GNUC_UNUSED)
{
    static const char *const uses[] = {
        "TQue<TPosition::VECIN, N> queue;",
        "float row[N * 2];",
        "constexpr int BYTES = N * 4;",
        "static_assert(N % 8 == 0);",
        "void f() { if constexpr (N > 100) f(); }",
        "void f(int n) { switch (n) { case N: break; } }",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        assert_null(lifted(internf("constexpr int N = @;\n%s", uses[i]), 128));
}

static void a_slot_count_goes_with_a_knob_but_never_alone(void **state G_GNUC_UNUSED)
{
    static const char text[] = "constexpr int SLOTS = %d;\nconstexpr int TILE = %d;\n"
                               "void f() { pipe.InitBuffer(queue, SLOTS, TILE); %s }";
    g_autoptr(SourceModel) before = sources_parse("", internf(text, 1, 64, ""));
    g_autoptr(SourceModel) doubled = sources_parse("", internf(text, 2, 64, ""));
    g_autoptr(SourceModel) retiled = sources_parse("", internf(text, 2, 32, ""));
    g_autoptr(SourceModel) divided = sources_parse("", internf(text, 2, 32, "n /= SLOTS;"));
    g_autoptr(GArray) values = NULL;
    struct build_knobs knobs;

    APPEND(&values, &(int64_t){32});
    assert_null(knobs_lift(before, doubled, values, &knobs));

    GArray *changes = knobs_lift(before, retiled, values, &knobs);
    assert_int_equal(knobs.values[0], 2);
    assert_int_equal(knobs.values[2], 32);
    file_changes_free(&changes);

    changes = knobs_lift(before, divided, values, &knobs);
    assert_int_equal(knobs.count, 1);
    assert_int_equal(knobs.values[0], 32);
    file_changes_free(&changes);
}

static void a_number_is_never_given_another_type(void **state G_GNUC_UNUSED)
{
    assert_string_equal(lifted("#define TILE @UL\n", 128),
                        "#define TILE static_cast<decltype(0UL)>(OPTIM_KNOB(0))\n");
    assert_string_equal(lifted("constexpr auto TILE = @U;", 128),
                        "const auto TILE = static_cast<decltype(0U)>(OPTIM_KNOB(0));");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_of_a_knob_gives_the_same_source),
        cmocka_unit_test(a_number_that_the_compiler_needs_stays_in_the_source),
        cmocka_unit_test(a_slot_count_goes_with_a_knob_but_never_alone),
        cmocka_unit_test(a_number_is_never_given_another_type),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
