/* The kernel headers: whole kernels give the right results, and what A2 lacks fails to build. */
#include "tests/support/simulate.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { ROWS = 4, COLUMNS = 37, COUNT = ROWS * COLUMNS };
enum part { SOFTMAX, THROUGH_HALF, COPY, SCALARS, MISTAKES, LIBRARY, CHOICES, MASKS };

static float x[COUNT];

static int build_tour(void **state)
{
    for (int i = 0; i < COUNT; i++)
        x[i] = (float)(i * 29 % 83 - 41) / 9;
    *state = simulate_folder(SOURCE_DIR "/tests/fixtures/device/tour");
    return 0;
}

static int free_tour(void **state)
{
    simulation_free(*state);
    return 0;
}

static const struct outcome *run_part(struct simulation *tour, enum part part)
{
    return SIMULATE(tour, ARRAY(OPTIM_FLOAT32, x, ROWS, COLUMNS), INTEGER(part));
}

static const float *result_of(struct simulation *tour, enum part part)
{
    assert_clean(run_part(tour, part));
    return simulate_result(tour, 0);
}

static void a_softmax_through_queues_is_right(void **state)
{
    const float *y = result_of(*state, SOFTMAX);

    for (int i = 0; i < COUNT; i++) {
        double sum = 0;

        for (int column = 0; column < COLUMNS; column++)
            sum += exp((double)x[i / COLUMNS * COLUMNS + column] - x[i]);
        assert_true(fabs(y[i] * sum - 1) < 2e-6);
    }
}

static void casts_in_a_plain_buffer_with_flags_are_right(void **state)
{
    const float *y = result_of(*state, THROUGH_HALF);

    for (int i = 0; i < COUNT; i++)
        assert_true(y[i] == floorf(x[i]) * 2 + 0.5F);
}

static void a_bound_queue_orders_a_copy_in_and_out(void **state)
{
    assert_memory_equal(result_of(*state, COPY), x, sizeof x);
}

static void every_way_to_reach_an_element_works(void **state)
{
    const float *y = result_of(*state, SCALARS);

    for (int i = 0; i < COUNT; i++)
        assert_true(y[i] == fminf(sqrtf(fabsf(x[i])), 1.5F));
}

static void library_calls_take_their_arguments_in_order(void **state)
{
    const float *y = result_of(*state, LIBRARY);

    for (int i = 0; i < COUNT; i++) {
        double t = tanh(floor((double)x[i]));
        double power = exp2(pow(t / (1 + exp(-t / 2)), 2));

        assert_true(fabs(y[i] - power / (1 + exp(-1.702 * power))) < 2e-6);
    }
}

static void gathering_and_selecting_work_together(void **state)
{
    const float *y = result_of(*state, CHOICES);

    for (int i = 0; i < COUNT; i++) {
        float z = x[i / 8] + (x[i ^ 1] < 1 ? x[i ^ 1] : 9);

        assert_true(y[i] == z * x[i] + z);
    }
}

static void masks_and_strides_reach_the_device(void **state)
{
    const float *y = result_of(*state, MASKS);

    for (int i = 0; i < COUNT; i++) {
        double largest = -INFINITY, sum = 0;

        for (int j = i / 64 * 64; j < i / 64 * 64 + 64; j++) {
            double value = j < COUNT ? x[j] : 0;

            sum += value;
            largest = j / 8 == i / 8 ? fmax(largest, value) : largest;
        }
        assert_true(fabs(y[i] - (2 * (x[i] - largest) + sum)) < 1e-4);
    }
}

static void faults_show_at_the_users_line(void **state)
{
    static const struct {
        enum fault_kind kind;
        const char *marker;
    } mistakes[] = {{FAULT_MISALIGNED, "// misaligned"},
                    {FAULT_API_LIMIT, "// too wide"},
                    {FAULT_OUT_OF_BOUNDS, "// past the end"}};
    const struct outcome *outcome = run_part(*state, MISTAKES);

    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        const struct fault *fault = assert_fault(outcome, mistakes[i].kind);

        assert_string_equal(fault->at.file, "op_kernel/tour.cpp");
        assert_int_equal(fault->at.line,
                         simulate_line(*state, "op_kernel/tour.cpp", mistakes[i].marker));
    }
}

static void assert_refused(const char *statement, enum status status, const char *words)
{
    g_autofree char *kernel =
        g_strdup_printf("#include \"kernel_operator.h\"\n"
                        "using namespace AscendC;\n"
                        "extern \"C\" __global__ __aicore__ void op(GM_ADDR x) {\n"
                        "    LocalTensor<half> h; LocalTensor<bfloat16_t> b;\n"
                        "    %s;\n"
                        "}\n",
                        statement);
    g_autoptr(Simulation) simulation = simulation_of_sources(kernel, "");
    g_autoptr(GError) err = NULL;

    assert_false(simulation_build(simulation, &err));
    if (!strstr(err->message, words))
        fail_msg("expected '%s' in: %s", words, err->message);
    assert_int_equal(error_status(err), status);
    assert_int_equal(error_location(err).line, 5);
}

static void forms_that_are_not_simulated_are_refused_by_name(void **state)
{
    (void)state;
    assert_refused("TBuf<TPosition::A1> l1", STATUS_UNSUPPORTED, "cube");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_softmax_through_queues_is_right),
        cmocka_unit_test(casts_in_a_plain_buffer_with_flags_are_right),
        cmocka_unit_test(a_bound_queue_orders_a_copy_in_and_out),
        cmocka_unit_test(every_way_to_reach_an_element_works),
        cmocka_unit_test(library_calls_take_their_arguments_in_order),
        cmocka_unit_test(gathering_and_selecting_work_together),
        cmocka_unit_test(masks_and_strides_reach_the_device),
        cmocka_unit_test(faults_show_at_the_users_line),
        cmocka_unit_test(forms_that_are_not_simulated_are_refused_by_name),
    };

    return cmocka_run_group_tests(tests, build_tour, free_tour);
}
