/* When new code may call DataCopyPad. */
#include "rewrites/support/chips.h"
#include "tests/support/rewriting.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static void a_padded_copy_needs_every_listed_chip(void **state G_GNUC_UNUSED)
{
#define LISTS(chip) "void Def() { AICore().AddConfig(\"ascend910b\").AddConfig(" chip "); }"
#define ENTRY(code) "__global__ __aicore__ void k(GM_ADDR x) {\n" code "\n}"
#define PADDED "DataCopyPad(a, b, c);"
    static const struct {
        const char *host, *kernel;
        bool may;
    } rows[] = {
        {"", ENTRY(""), true},
        {LISTS("\"ascend310b\""), ENTRY(""), true},
        {LISTS("\"ascend310p\""), ENTRY(""), false},
        {LISTS("\"ascend910\""), ENTRY(""), false},
        {LISTS("chip"), ENTRY(""), false},
        {LISTS("\"ascend310p\""), ENTRY(PADDED), true},
        {LISTS("\"ascend310p\""), ENTRY("if (TILING_KEY_IS(2)) " PADDED), false},
        {LISTS("\"ascend310p\""), ENTRY("#if __CCE_AICORE__ == 220\n" PADDED "\n#endif"), false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(SourceModel) model = sources_parse(rows[i].host, rows[i].kernel);
        if (chips_have_padded_copy(model) != rows[i].may)
            fail_msg("row %zu", i);
    }
}

static void no_rewrite_brings_a_padded_copy_to_a_chip_without(void **state G_GNUC_UNUSED)
{
#define OLDER "REGISTER(", LISTS("\"ascend310p\"") "\nREGISTER("
#define LOAD "DataCopyPad(tile[r * strip], src[r * width + column], one, {false, 0, 0, 0});"
#define PLAIN LOAD, "DataCopy(tile[r * 16], src[r * 96], 8);", STORE, ""
#define STORE "DataCopyPad(dst[at], tile[strip * i], row);"
    g_autoptr(Draft) loop = draft_new((struct variant){.fixture = "element_loop"});
    g_autoptr(Draft) rows = draft_new((struct variant){"columns", {PLAIN}});

    assert_rewritten(loop, "vectorise:Affine");
    assert_not_offered((struct variant){"element_loop", {OLDER}}, "vectorise:Affine");
    assert_rewritten(rows, "strided-copy");
    assert_not_offered((struct variant){"columns", {PLAIN, OLDER}}, "strided-copy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_padded_copy_needs_every_listed_chip),
        cmocka_unit_test(no_rewrite_brings_a_padded_copy_to_a_chip_without),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
