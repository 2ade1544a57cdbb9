/* Telling a complaint in what a program prints. */
#include "orchestrator/program/printed.h"

#include "tests/support/playground.h"

static const char *complaint(const char *text)
{
    g_autoptr(GString) printed = g_string_new(text);

    return printed_complaint(printed);
}

static void a_count_of_none_is_no_complaint(void **state G_GNUC_UNUSED)
{
    static const char *const lines[] = {
        "0 checks failed",        "8 passed, 0 failed", "8 passed 0 failed",
        "found 0 mismatches",     "No mismatch found",  "[INFO] 0 failed",
        "mismatch count: 0 / 64", "failed = 0.00%",     "passed: 4, failed: 0, mismatches: 0"};

    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        if (complaint(lines[i]))
            fail_msg("%s", lines[i]);
}

static void a_zero_does_not_hide_a_complaint(void **state G_GNUC_UNUSED)
{
    static const char *const lines[] = {"case 0 failed",          "core 0 check failed",
                                        "mismatch at index: 0",   "10 failed",
                                        "0 failed, 3 mismatches", "[ERROR] wrong sum, failures: 0",
                                        "mismatch ratio: 0.25",   "check failed: 0x7fc0"};

    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        if (g_strcmp0(complaint(lines[i]), lines[i]) != 0)
            fail_msg("%s", lines[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_count_of_none_is_no_complaint),
        cmocka_unit_test(a_zero_does_not_hide_a_complaint),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
