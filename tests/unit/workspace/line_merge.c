/* Rounds are merged line by line when an earlier one has been dropped. */
#include "workspace/line_merge.h"
#include "tests/support/playground.h"

#include <git2.h>

static const char *merged(const char *base, const char *ours, const char *theirs)
{
    g_autoptr(GString) a = g_string_new(base);
    g_autoptr(GString) b = g_string_new(ours);
    g_autoptr(GString) c = g_string_new(theirs);
    g_autoptr(GString) result = line_merge(a, b, c);

    return result ? intern(result->str) : NULL;
}

static void edits_on_neighbouring_lines_both_stay(void **state)
{
    (void)state;
    assert_string_equal(merged("a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n"), "A\nB\nc\n");
    assert_string_equal(merged("a\nb\nc\n", "a\nc\n", "a\nb\nC\n"), "a\nC\n");
    assert_string_equal(merged("a\nb\n", "new\na\nb\n", "A\nb\nend"), "new\nA\nb\nend");
    assert_string_equal(merged("a\r\nb", "a\r\nB", "A\r\nb"), "A\r\nB");
}

static void edits_of_one_line_or_at_one_place_conflict(void **state)
{
    (void)state;
    assert_null(merged("a\nb\n", "a\nB\n", "a\nX\n"));
    assert_null(merged("a\nb\nc\n", "a\nc\n", "a\nB\nc\n"));
    assert_null(merged("a\nb\n", "a\none\nb\n", "a\ntwo\nb\n"));
    assert_null(merged("a\nb\nc\n", "X\n", "a\nb\nnew\nc\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_on_neighbouring_lines_both_stay),
        cmocka_unit_test(edits_of_one_line_or_at_one_place_conflict),
    };

    git_libgit2_init();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    git_libgit2_shutdown();
    return failed;
}
