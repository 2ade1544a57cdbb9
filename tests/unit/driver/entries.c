/* Finding kernel entries in preprocessed text. */
#include "simulator/driver/entries.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define GLOBAL " " ENTRY_MARKER " "

static const char *describe(const char *text)
{
    GArray *entries = entries_find(text, NULL);
    g_autoptr(GArray) lines = NULL;

    EACH (struct entry, entry, entries)
        strings_add(&lines,
                    internf("%s%s%s(%s)", entry->is_template ? "template " : "", entry->scope,
                            entry->name, strings_join(entry->parameters, ", ")));
    record_list_free(&entry_type, &entries);
    return strings_join(lines, "; ");
}

static void pointers_become_void_and_standard_scalars_keep_their_type(void **state G_GNUC_UNUSED)
{
    assert_string_equal(describe("extern \"C\"" GLOBAL
                                 "void f(uint8_t *x, const float *__restrict y,"
                                 "const uint32_t n, unsigned long, half h, ns::Pair<int, 2> p,"
                                 "float eps = g(1, 2 < 3)) {}"),
                        "::f(void *, void *, uint32_t, unsigned long, optim::LaunchValue, "
                        "optim::LaunchValue, float)");
    assert_string_equal(describe(GLOBAL "void f(void) {}" GLOBAL "void g() {}"), "::f(); ::g()");
}

static void declarations_and_literals_are_not_entries(void **state G_GNUC_UNUSED)
{
    assert_string_equal(describe(GLOBAL "void f(int a); char c = '\"'; int n = 1'000;"
                                        "auto s = \"\\\"" GLOBAL "void g() {\";"
                                        "auto r = R\"x()\"" GLOBAL "void h() {)x\";" GLOBAL
                                        "__attribute__((aligned(8))) void f(int a) {}"),
                        "::f(int)");
}

static void entries_are_found_in_namespaces(void **state G_GNUC_UNUSED)
{
    assert_string_equal(describe("namespace a::b { struct S {}; namespace { extern \"C\" {" GLOBAL
                                 "void f() { {} } } } } using namespace a;"
                                 "template <int n>" GLOBAL "void g() {}"),
                        "::a::b::f(); template ::g()");
}

static void an_entry_knows_its_file_and_line(void **state G_GNUC_UNUSED)
{
    GArray *entries = entries_find(
        "# 1 \"other.h\" 1\n# 7 \"a \\346\\240\\270.cpp\" 2\n#pragma once\n\n" GLOBAL "void f() {}",
        NULL);

    assert_int_equal(LENGTH(entries), 1);
    assert_string_equal(AT(entries, struct entry, 0)->at.file, "a 核.cpp");
    assert_int_equal(AT(entries, struct entry, 0)->at.line, 9);
    record_list_free(&entry_type, &entries);
}

static void text_that_breaks_off_anywhere_yields_no_false_entry(void **state G_GNUC_UNUSED)
{
    const char *text = "# 1 \"a\"\nauto r = R\"x(\n)x\"; namespace n {" GLOBAL
                       "__attribute__((a)) void f(int a = '\\'', T<U> b) {";

    for (size_t length = 0; length < strlen(text); length++) {
        g_autofree char *part = g_strndup(text, length);

        assert_string_equal(describe(part), "");
    }
    assert_string_equal(describe(text), "::n::f(int, optim::LaunchValue)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointers_become_void_and_standard_scalars_keep_their_type),
        cmocka_unit_test(declarations_and_literals_are_not_entries),
        cmocka_unit_test(entries_are_found_in_namespaces),
        cmocka_unit_test(an_entry_knows_its_file_and_line),
        cmocka_unit_test(text_that_breaks_off_anywhere_yields_no_false_entry),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
