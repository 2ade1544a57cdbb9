/* A compiled kernel's arithmetic takes time, about the same whichever compiler built it. */
#include "tests/support/model.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const char kernel[] =
    "#include \"kernel_operator.h\"\n"
    "extern \"C\" __global__ __aicore__ void root(GM_ADDR x, GM_ADDR y, int32_t turns)\n"
    "{\n"
    "    float square = *(__gm__ float *)x, root = square;\n"
    "    for (int32_t i = 0; i < turns; i++)\n"
    "        root = (root + square / root) * 0.5f;\n"
    "    *(__gm__ float *)y = root;\n"
    "}\n";

static const char host[] = "#include \"aclrtlaunch_root.h\"\n"
                           "#include \"fixture.h\"\n"
                           "at::Tensor root(const at::Tensor &x, int64_t turns)\n"
                           "{\n"
                           "    at::Tensor y = at::empty_like(x);\n"
                           "    LAUNCH(root, 1, x, y, (int32_t)turns);\n"
                           "    return y;\n"
                           "}\n"
                           "REGISTER(\"op(Tensor x, int turns) -> Tensor\", root)\n";

static double cycles_of(Simulation *simulation, int turns)
{
    const struct outcome *outcome =
        SIMULATE(simulation, ARRAY(OPTIM_FLOAT32, (float[]){9}, 1), INTEGER(turns));

    assert_clean(outcome);
    assert_close(*(const float *)simulate_result(simulation, 0), 3);
    return outcome->evidence.core_us * MHZ;
}

static void a_kernel_that_only_computes_takes_time(void **state)
{
    g_autoptr(Simulation) simulation = simulation_of_sources(kernel, host);

    simulation->compiler = *state;
    simulation_built(simulation);

    double turn = (cycles_of(simulation, 2000) - cycles_of(simulation, 1000)) / 1000;

    assert_close(turn, 3 * MODEL(SCALAR_OPERATION_CYCLES) + MODEL(SCALAR_DIVISION_CYCLES) +
                           MODEL(SCALAR_DECISION_CYCLES));
}

int main(void)
{
    const struct CMUnitTest tests[] = {WITH_EACH_COMPILER(a_kernel_that_only_computes_takes_time)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
