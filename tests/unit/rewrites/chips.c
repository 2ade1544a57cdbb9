/* When new code may call DataCopyPad. */
#include "rewrites/support/chips.h"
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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_padded_copy_needs_every_listed_chip)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
