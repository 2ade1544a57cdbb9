/* The fault checks and the timing model behind the real device, on a compiled kernel. */
#include "tests/fixtures/faults/twins/mistakes.h"
#include "tests/support/simulate.h"

#include "tests/support/model.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define KERNEL "op_kernel/twins.cpp"

enum { MAX_LENGTH = 1 << 20 };

static Simulation *twins;
static float input[MAX_LENGTH];

static int setup(void **state)
{
    (void)state;
    for (int i = 0; i < MAX_LENGTH; i++)
        input[i] = (float)i;
    twins = simulate_folder(SOURCE_DIR "/tests/fixtures/faults/twins");
    return 0;
}

static int teardown(void **state)
{
    (void)state;
    simulation_free(twins);
    return 0;
}

static const struct outcome *call(enum mistake mistake, int64_t length, int cores, int buffers)
{
    return SIMULATE(twins, ARRAY(OPTIM_FLOAT32, input, length), INTEGER(mistake), INTEGER(cores),
                    INTEGER(buffers));
}

static void assert_output_is_right(int64_t length)
{
    const float *output = simulate_result(twins, 0);

    for (int64_t i = 0; i < length; i++)
        assert_true(output[i] == 2 * input[i]);
}

/* The output is right all the same, so nothing but the check would stop this kernel. */
static void assert_caught(enum mistake mistake, enum fault_kind kind, const char *here,
                          const char *there)
{
    enum { LENGTH = 30008 };
    const struct fault *fault = assert_fault(call(mistake, LENGTH, 3, 2), kind);

    assert_int_equal(fault->severity, SEVERITY_ERROR);
    assert_int_equal(fault->at.line, simulate_line(twins, KERNEL, here));
    assert_non_null(
        strstr(fault->message, internf(KERNEL ":%d ", simulate_line(twins, KERNEL, there))));
    assert_output_is_right(LENGTH);
}

static void a_correct_kernel_has_no_fault_at_any_split(void **state)
{
    (void)state;
    static const int cores[] = {1, 7, 48, 100};

    for (size_t i = 0; i < G_N_ELEMENTS(cores); i++) {
        assert_clean(call(NO_MISTAKE, 100003, cores[i], 1 + (int)i % 2));
        assert_output_is_right(100003);
    }
}

static void a_dropped_queue_step_is_an_error_that_names_both_lines(void **state)
{
    (void)state;
    assert_caught(NO_QUEUE, FAULT_PIPE_HAZARD, "// first use", "// load");
    assert_caught(NO_OUT_QUEUE, FAULT_PIPE_HAZARD, "// exact store", "// result");
}

static void freeing_a_tensor_before_its_last_use_is_an_error(void **state)
{
    (void)state;
    const struct fault *fault = assert_fault(call(EARLY_FREE, 8192, 1, 1), FAULT_PIPE_HAZARD);

    assert_int_equal(fault->at.line, simulate_line(twins, KERNEL, "// load"));
    assert_non_null(strstr(fault->message, "FreeTensor"));
}

static void a_rounded_tail_is_an_error_only_where_it_reaches_another_core(void **state)
{
    (void)state;
    assert_caught(ROUNDED_TAIL, FAULT_CORE_RACE, "// rounded store", "// rounded store");
    assert_null(faults_first_error(call(ROUNDED_TAIL, 1001, 1, 2)->faults));
}

static void scalar_stores_are_an_error_only_where_cores_share_a_line(void **state)
{
    (void)state;
    assert_caught(SCALAR_STORES, FAULT_CORE_RACE, "// scalar store", "// scalar store");
    assert_clean(call(SCALAR_STORES, 3 * 160, 3, 2));
}

static double time_us(enum mistake mistake, int cores, int buffers)
{
    const struct evidence *evidence = &call(mistake, MAX_LENGTH, cores, buffers)->evidence;

    assert_int_equal(evidence->gm_read_bytes, sizeof(input));
    assert_int_equal(evidence->gm_written_bytes, sizeof(input));
    assert_close(evidence->floor_us, hbm_us(sizeof(input)));
    assert_true(evidence->time_us > evidence->floor_us);
    return evidence->time_us;
}

static void vector_calls_cores_and_a_second_buffer_each_make_a_kernel_faster(void **state)
{
    (void)state;
    double plain = time_us(NO_MISTAKE, 1, 1);

    assert_true(time_us(SCALAR_STORES, 1, 1) > 20 * plain);
    assert_true(time_us(NO_MISTAKE, 1, 2) < plain / 1.1);
    assert_true(time_us(NO_MISTAKE, 48, 1) < plain / 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_correct_kernel_has_no_fault_at_any_split),
        cmocka_unit_test(a_dropped_queue_step_is_an_error_that_names_both_lines),
        cmocka_unit_test(freeing_a_tensor_before_its_last_use_is_an_error),
        cmocka_unit_test(a_rounded_tail_is_an_error_only_where_it_reaches_another_core),
        cmocka_unit_test(scalar_stores_are_an_error_only_where_cores_share_a_line),
        cmocka_unit_test(vector_calls_cores_and_a_second_buffer_each_make_a_kernel_faster),
    };

    return cmocka_run_group_tests(tests, setup, teardown);
}
