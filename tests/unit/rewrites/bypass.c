/* The L2 hint: for which inputs, and from which size. */
#include "tests/support/rewriting.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define BODY "// body", "Muls(y, x, 2.0f, n); Adds(y, y, 1.0f, n);"
#define LOAD "DataCopyPad(loaded, src[at]"

static void an_input_gets_the_hint_when_the_call_outgrows_l2(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{3, 1001}};
    g_autoptr(Draft) draft = draft_new((struct variant){"passes", {BODY}});
    assert_rewritten(draft, "l2-bypass");
    assert_says(draft, "L2_CACHE_BYTES = 192ULL * 1024 * 1024;");
    assert_says(draft, "if (static_cast<uint64_t>(share) * GetBlockNum() * sizeof(T) * 2 > "
                       "L2_CACHE_BYTES) {\n"
                       "        src.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);\n    }");
    assert_lacks(draft, "dst.SetL2CacheHint");
    assert_false(draft_rewrite(draft, "l2-bypass"));
    assert_computes(draft, shapes, G_N_ELEMENTS(shapes));
}

static void a_binding_without_a_length_takes_the_total(void **state)
{
    (void)state;
    g_autoptr(Draft) draft = draft_new((struct variant){"passes", {"begin, share)", "begin)"}});
    assert_rewritten(draft, "l2-bypass");
    assert_says(draft, "static_cast<uint64_t>(total) * sizeof(T)");
}

static void other_tensors_keep_l2(void **state)
{
    (void)state;
    static const struct variant variants[] = {
        {"passes", {"(__gm__ T *)y + begin", "(__gm__ T *)x + begin"}},
        {"passes", {"(__gm__ T *)x + begin", "(__gm__ T *)x"}},
        {"passes", {"x, y, total", "x, x, total", "op.Init(x, x,", "op.Init(x, y,"}},
        {"passes", {LOAD, "DataCopyPad(loaded, src[0]"}},
        {"passes", {"op.Process();", "for (int pass = 0; pass < 2; pass++) { op.Process(); }"}},
        {"passes",
         {"        Step(at);\n    }", "Step(at); } for (int i = 0; i < 9; i++) { Step(i); }"}},
        {"passes", {"share = (total + blockDim - 1) / blockDim", "share = 4096"}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++)
        assert_not_offered(variants[i], "l2-bypass");
}

static void a_run_must_have_outgrown_l2(void **state)
{
    (void)state;
    for (int64_t mebibytes = 64; mebibytes <= 128; mebibytes *= 2) {
        g_autoptr(Draft) draft = draft_new((struct variant){"passes", {BODY}});
        g_autoptr(GArray) sites = NULL;
        struct location at = {intern("op_kernel/op.cpp"), 1};
        int64_t bytes = mebibytes << 20;

        for (const char *c = draft->kernel; c < strstr(draft->kernel, LOAD); c++)
            at.line += *c == '\n';
        APPEND(&sites, (&(struct site_stats){at, "DataCopyPad", .calls = 1, .bytes = bytes}));
        struct evidence evidence = {
            .time_us = 100, .gm_read_bytes = bytes, .gm_written_bytes = bytes, .sites = sites};

        draft->evidence = &evidence;
        assert_int_equal(draft_rewrite(draft, "l2-bypass"), mebibytes == 128);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_input_gets_the_hint_when_the_call_outgrows_l2),
        cmocka_unit_test(a_binding_without_a_length_takes_the_total),
        cmocka_unit_test(other_tensors_keep_l2),
        cmocka_unit_test(a_run_must_have_outgrown_l2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
