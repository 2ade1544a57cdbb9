/* What messages quote of a program's output. */
#include "base/printout.h"

#include "tests/support/playground.h"

#include <string.h>

static void the_last_lines_have_no_blanks_colours_or_broken_characters(void **state)
{
    (void)state;
    assert_string_equal(printout_tail("one\n  two\r\n\n\x1b[31mthree\x1b[0m \xff\n \n", 2),
                        "  two\nthree \xef\xbf\xbd");
    assert_string_equal(printout_tail("\none\ntwo", 5), "one\ntwo");
    assert_string_equal(printout_tail("one", 5), "one");
    assert_string_equal(printout_tail(" \n\n", 5), "");
}

static void a_long_line_is_cut_between_characters(void **state)
{
    g_autoptr(GString) line = g_string_new(NULL);

    (void)state;
    for (int i = 0; i < 5000; i++)
        g_string_append(line, "错");
    const char *tail = printout_tail(line->str, 1);

    assert_true(g_str_has_suffix(tail, "错...") && strlen(tail) < line->len / 2);
}

static void silence_is_said_to_be_so(void **state)
{
    (void)state;
    assert_string_equal(printout_after("it failed", "\n"), "it failed, and printed nothing");
    assert_string_equal(printout_after("it failed", "why\n"), "it failed. Its last lines:\nwhy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_lines_have_no_blanks_colours_or_broken_characters),
        cmocka_unit_test(a_long_line_is_cut_between_characters),
        cmocka_unit_test(silence_is_said_to_be_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
