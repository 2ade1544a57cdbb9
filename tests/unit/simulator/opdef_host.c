/* The headers of msopgen hosts, through an operator that writes out what its host was told. */
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define HOST "op_host/probe.cpp"
#define X ARRAY(OPTIM_FLOAT32, zeros, 2, 8)
#define IN_MODE(mode) X, NOTHING, NOTHING, NOTHING, STRING(mode)

static const float zeros[16];

static struct simulation *build_probe(const char *compiler)
{
    struct simulation *probe = simulation_of_folder(SOURCE_DIR "/tests/fixtures/opdef/probe");

    probe->recipe.layout = LAYOUT_OPDEF;
    probe->recipe.name = intern("Probe");
    probe->compiler = compiler;
    return simulation_built(probe);
}

static void attributes_defaults_and_compile_info_reach_the_kernel(void **state)
{
    g_autoptr(Simulation) probe = build_probe(*state);
    const float defaults[] = {3, 0.5F, 5, 6, 1.5F, 7, 48, 3, 4};
    const float given[] = {-2, 4, 2, 9, 8, 11, 48, 2, 4};

    assert_clean(SIMULATE(probe, X));
    assert_memory_equal(simulate_result(probe, 0), defaults, sizeof defaults);
    assert_clean(SIMULATE(probe, X, INTEGER(-2), INTEGER(4), BOOLEAN(false), STRING("up"),
                          INTEGER_LIST(1, 9), REAL(8), INTEGER_LIST(10, 11)));
    assert_memory_equal(simulate_result(probe, 0), given, sizeof given);
}

static void a_refusal_has_the_hosts_words_and_line(void **state)
{
    g_autoptr(Simulation) probe = build_probe(*state);
    const struct outcome *outcome = SIMULATE(probe, ARRAY(OPTIM_FLOAT32, zeros, 16));

    assert_int_equal(outcome->status, CALL_REFUSED);
    assert_string_equal(outcome->message, "the tiling function of Probe failed: x is [16]");
    assert_string_equal(outcome->at.file, HOST);
    /* g++ names the line of the check, and clang++ that of the message within it. */
    assert_in_range(outcome->at.line - simulate_line(probe, HOST, "OP_CHECK_IF("), 0, 1);
    outcome = SIMULATE(probe, IN_MODE("throw"));
    assert_int_equal(outcome->status, CALL_REFUSED);
    assert_non_null(strstr(outcome->message, "it threw: no such mode"));
}

static void a_workspace_that_is_too_small_is_a_fault(void **state)
{
    g_autoptr(Simulation) probe = build_probe(*state);
    const struct fault *fault =
        assert_fault(SIMULATE(probe, IN_MODE("forget")), FAULT_OUT_OF_BOUNDS);

    assert_non_null(strstr(fault->message, "GetLibApiWorkSpaceSize"));
    assert_non_null(strstr(fault->message,
                           internf(HOST ":%d", simulate_line(probe, HOST, "GetWorkspaceSizes"))));
    fault = assert_fault(SIMULATE(probe, IN_MODE("short")), FAULT_OUT_OF_BOUNDS);
    assert_non_null(strstr(fault->message, "workspace"));
    assert_int_equal(fault->at.line,
                     simulate_line(probe, "op_kernel/probe.cpp", "scratch.SetValue"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_EACH_COMPILER(attributes_defaults_and_compile_info_reach_the_kernel),
        cmocka_unit_test(a_refusal_has_the_hosts_words_and_line),
        cmocka_unit_test(a_workspace_that_is_too_small_is_a_fault),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
