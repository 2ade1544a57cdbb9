/* What a patch removes once its last reader is gone, and what it must leave. */
#include "rewrites/support/patch.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Once the call of Use() is gone. */
static bool seven_survives(const char *kernel)
{
    g_autoptr(SourceModel) model = sources_parse("", kernel);
    g_autoptr(Patch) patch = patch_new(model);
    GArray *changes = NULL;

    patch_replace(patch, source_calls(model, "Use").items[0], "Done()");
    assert_true(patch_finish(patch, &changes));
    size_t size = 0;
    const char *result = g_bytes_get_data(AT(changes, struct file_change, 0)->content, &size);
    bool is_there = memchr(result, '7', size);

    file_changes_free(&changes);
    return is_there;
}

static void only_what_nothing_reads_is_removed(void **state G_GNUC_UNUSED)
{
#define OTHER_CHIP(code) "\n#if __CCE_AICORE__ == 200\n" code "\n#endif\n"
#define CALLED "void f(int n) { Use(n); } void g() { f(7); }"
    static const struct {
        const char *kernel;
        bool stays;
    } rows[] = {
        {"void f() { int n = 7; Use(n); }" OTHER_CHIP("int n;"), false},
        {"void f() { int n = 7; Use(n);" OTHER_CHIP("Keep(n);") "}", true},
        {"const int N = 7; void f() { Use(N); }" OTHER_CHIP("int m = N;"), true},
        {CALLED, false},
        {CALLED OTHER_CHIP("void h() { f(1); }"), true},
        {CALLED " void h() { if (false) f(1); }", true},
        {CALLED " void f() { Other(); }", true},
        {"struct K { int n = 7; void f() { Use(n); } };\n"
         "template <class T> int h(T &k) { return k.n; }",
         true},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        if (seven_survives(rows[i].kernel) != rows[i].stays)
            fail_msg("wrongly %s in: %s", rows[i].stays ? "removed" : "left", rows[i].kernel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_what_nothing_reads_is_removed)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
