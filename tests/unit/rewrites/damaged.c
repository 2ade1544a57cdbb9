/* Rewrites meet half-written and unusual code, and must refuse it rather than crash. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { TRIALS = 80 };

/* Blanks out a word, a short stretch, or the rest of a line. */
static void damage(char *text, GRand *random)
{
    static const char *const ends[] = {" ,;()", ",;)", "\n"};
    char *start = text + g_rand_int_range(random, 0, (int)strlen(text));
    while (start > text && g_ascii_isalnum(start[-1]))
        start--;
    memset(start, ' ', strcspn(start, ends[g_rand_int_range(random, 0, G_N_ELEMENTS(ends))]));
}

static void damaged_code_is_rewritten_or_refused(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"even_tiles", "retile"},     {"element_loop", "vectorise:Affine"},
        {"ub_loops", "single-calls"}, {"host_split", "retile"},
        {"flat_loop", "retile"},      {"chunks", "cores"},
        {"rows", "double-buffer"},    {"elements", "spread"},
        {"samples", "spread"},        {"drained", "narrow-barriers"},
        {"keyed", "pipe-in-entry"},   {"scalar_shares", "cores"},
        {"all_cores", "least-work"},  {"columns", "strided-copy"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        int rewritten = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            g_autoptr(Draft) draft = draft_new((struct variant){.fixture = pairs[i][0]});
            damage(trial % 3 ? draft->kernel : draft->host, random);
            rewritten += draft_rewrite(draft, pairs[i][1]);
        }
        assert_in_range(rewritten, 1, TRIALS - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(damaged_code_is_rewritten_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
