/* The runner and the host headers, through a compiled operator. */
#include "base/files.h"
#include "tests/support/simulate.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define HOST "op_host/probe.cpp"
#define KERNEL "op_kernel/probe.cpp"

static const int32_t input[] = {1, 2, 3, 4, 5, 6};
static const int32_t doubled[] = {2, 4, 6, 8, 10, 12};
#define X ARRAY(OPTIM_INT32, input, 2, 3)

static struct simulation *probe;

static void choose(const char *name)
{
    if (probe->recipe.name == intern(name))
        return;
    probe->recipe.name = intern(name);
    simulation_built(probe);
}

static const struct outcome *play(const char *scenario, int64_t n)
{
    choose("op");
    return SIMULATE(probe, X, STRING(scenario), INTEGER(n));
}

static const struct value *result(const struct outcome *outcome, size_t index)
{
    assert_true(index < LENGTH(outcome->results));
    return AT(outcome->results, struct value, index);
}

static void assert_at(struct location at, const char *file, const char *marker)
{
    assert_non_null(at.file);
    assert_string_equal(at.file, file);
    assert_int_equal(at.line, simulate_line(probe, file, marker));
}

static void assert_says(const char *message, const char *words)
{
    if (!strstr(message, words))
        fail_msg("'%s' does not say '%s'", message, words);
}

static void a_returned_tensor_is_the_output(void **state)
{
    const struct outcome *outcome = play("twice", 6);

    (void)state;
    assert_clean(outcome);
    assert_int_equal(LENGTH(outcome->results), 1);
    assert_string_equal(result(outcome, 0)->name, "output");
    assert_string_equal(shape_format(simulate_tensor(probe, 0)->shape), "[2, 3]");
    assert_memory_equal(simulate_result(probe, 0), doubled, sizeof doubled);
}

/* Makes the last call again, with a precedent of these bytes, or one that has no file. */
static bool takes_precedent(const int32_t *elements)
{
    struct call call = *AT(probe->calls, struct call, 0);
    struct tensor precedent = *simulate_tensor(probe, 0);
    struct outcome outcome;

    precedent.path = path_join(probe->scratch, elements ? "precedent" : "missing");
    assert_true(!elements || file_write(precedent.path, elements, sizeof doubled, NULL));
    APPEND(&call.precedents, &precedent);
    assert_true(program_run(probe->program, &probe->request, &call, 1, &outcome, NULL));

    struct tensor given = *AT(result(&outcome, 0)->tensors, struct tensor, 0);
    g_autoptr(GBytes) bytes = tensor_map(&given, NULL);

    assert_memory_equal(g_bytes_get_data(bytes, NULL), doubled, sizeof doubled);
    record_clear(&outcome_type, &outcome);
    g_array_unref(call.precedents);
    return given.path == precedent.path;
}

static void only_the_very_same_bytes_pass_for_a_precedent(void **state)
{
    (void)state;
    play("twice", 6);
    assert_true(takes_precedent(doubled));
    assert_false(takes_precedent((int32_t[]){2, 4, 6, 8, 10, 13}));
    assert_false(takes_precedent(NULL));
}

static void a_strided_result_is_saved_in_order_and_for_free(void **state)
{
    const struct outcome *outcome = play("transposed", 0);

    (void)state;
    assert_clean(outcome);
    assert_memory_equal(simulate_result(probe, 0), ((int32_t[]){1, 4, 2, 5, 3, 6}), sizeof input);
    assert_true(outcome->evidence.host_us == 0);
}

static void a_host_tensor_over_device_memory_carries_its_pointer_to_a_kernel(void **state)
{
    (void)state;
    assert_clean(play("blob", 6));
    assert_memory_equal(simulate_result(probe, 0), doubled, sizeof doubled);
}

static void an_unwritten_output_is_counted_and_blamed_on_its_last_store(void **state)
{
    const struct fault *fault = assert_fault(play("twice", 4), FAULT_UNWRITTEN_OUTPUT);

    (void)state;
    assert_int_equal(fault->severity, SEVERITY_ERROR);
    assert_says(fault->message, "2 of its 6 elements, the first at [1, 1]");
    assert_at(fault->at, KERNEL, "the store");
    assert_at(assert_fault(play("twice", 0), FAULT_UNWRITTEN_OUTPUT)->at, HOST, "the allocation");
}

static void a_copy_does_not_hide_unwritten_elements(void **state)
{
    const struct fault *fault = assert_fault(play("twice, narrowed", 4), FAULT_UNWRITTEN_OUTPUT);

    (void)state;
    assert_says(fault->message, "1 of its 4 elements, the first at [1, 1]");
    assert_at(fault->at, KERNEL, "the store");
    assert_clean(play("twice, narrowed", 5));
}

static void reading_an_unwritten_element_on_the_host_is_a_fault(void **state)
{
    (void)state;
    assert_at(assert_fault(play("item", 1), FAULT_UNINITIALIZED)->at, HOST, "the item");
    assert_clean(play("item", 2));
    assert_int_equal(*(const int32_t *)simulate_result(probe, 0), 4);
}

static void a_changed_input_is_an_error_and_a_result(void **state)
{
    const struct outcome *outcome = play("clobber input", 2);
    const struct fault *fault = assert_fault(outcome, FAULT_INPUT_MODIFIED);

    (void)state;
    assert_int_equal(fault->severity, SEVERITY_ERROR);
    assert_says(fault->message, "2 of its 6 elements, the first at [0, 0]");
    assert_at(fault->at, KERNEL, "the store");
    assert_string_equal(result(outcome, 1)->name, "arg0");
    assert_memory_equal(simulate_result(probe, 1), ((int32_t[]){2, 4, 3, 4, 5, 6}), sizeof input);
    assert_clean(play("clobber input", 0));
    assert_at(assert_fault(play("clear input", 1), FAULT_INPUT_MODIFIED)->at, HOST, "the clearing");
}

static void working_in_place_without_saying_so_is_only_a_warning(void **state)
{
    static const char *const names[][2] = {{"in place", "output"}, {"in place, no result", "arg0"}};

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const struct outcome *outcome = play(names[i][0], 6);

        assert_int_equal(assert_fault(outcome, FAULT_INPUT_MODIFIED)->severity, SEVERITY_WARNING);
        assert_non_null(strstr(assert_fault(outcome, FAULT_INPUT_MODIFIED)->message, "an OpDef"));
        assert_int_equal(LENGTH(outcome->results), 1);
        assert_string_equal(result(outcome, 0)->name, names[i][1]);
        assert_memory_equal(simulate_result(probe, 0), doubled, sizeof doubled);
    }
}

static void a_writable_argument_is_a_result_even_if_unchanged(void **state)
{
    (void)state;
    choose("op");
    for (int64_t count = 0; count <= 6; count += 6) {
        assert_clean(SIMULATE(probe, INOUT(OPTIM_INT32, input, 2, 3), STRING("clobber input"),
                              INTEGER(count)));
        assert_memory_equal(simulate_result(probe, 1), count ? doubled : input, sizeof input);
    }
}

static void a_run_that_keeps_no_results_still_checks_them(void **state)
{
    (void)state;
    probe->request.keep_results = false;
    assert_int_equal(LENGTH(play("twice", 6)->results), 0);
    assert_fault(play("twice", 5), FAULT_UNWRITTEN_OUTPUT);
    assert_fault(play("clobber input", 1), FAULT_INPUT_MODIFIED);
    assert_fault(play("clear input", 1), FAULT_INPUT_MODIFIED);
    probe->request.keep_results = true;
}

static void a_static_tensor_outlives_its_call(void **state)
{
    const struct argument calls[] = {X,
                                     STRING("remembered"),
                                     INTEGER(0),
                                     ARRAY(OPTIM_INT32, doubled, 2, 3),
                                     STRING("remembered"),
                                     INTEGER(0)};
    g_autoptr(GBytes) second = NULL;

    (void)state;
    choose("op");
    second = tensor_map(
        AT(result(&simulate_calls(probe, calls, 3, 2)[1], 0)->tensors, struct tensor, 0), NULL);
    assert_memory_equal(g_bytes_get_data(second, NULL), input, sizeof input);
}

static void a_raw_copy_must_stay_within_its_allocation(void **state)
{
    (void)state;
    assert_at(assert_fault(play("raw copy", 28), FAULT_OUT_OF_BOUNDS)->at, HOST, "the raw copy");
    assert_clean(play("raw copy", 24));
    assert_memory_equal(simulate_result(probe, 0), input, sizeof input);
}

static void an_exception_refuses_the_call_with_its_words_and_line(void **state)
{
    static const struct {
        const char *scenario, *marker, *message;
    } refusals[] = {
        {"check", "the check", "got Int of [2, 3] on npu:0"},
        {"throw", "the throw", "no luck"},
        {"throw inside", "the empty optional", "bad optional access"},
        {"bad view", "the view", "view: the shape [0] is invalid for 6 elements"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        const struct outcome *outcome = play(refusals[i].scenario, 0);

        assert_int_equal(outcome->status, CALL_REFUSED);
        assert_string_equal(outcome->message, refusals[i].message);
        assert_at(outcome->at, HOST, refusals[i].marker);
        assert_clean(play(refusals[i].scenario, 6));
    }
}

static void a_crash_or_a_hang_has_its_cause_and_line(void **state)
{
    static const struct {
        const char *scenario;
        enum fault_kind kind;
        const char *file, *marker, *words;
    } endings[] = {
        {"null", FAULT_CRASH, HOST, "the null pointer", "invalid address"},
        {"abort", FAULT_CRASH, HOST, "the assertion", "SIGABRT"},
        {"exit", FAULT_CRASH, HOST, "the exit", "exit()"},
        {"recurse", FAULT_CRASH, HOST, NULL, "overflowed its stack"},
        {"peek", FAULT_CRASH, HOST, "the peek", "device memory through a pointer"},
        {"poke", FAULT_CRASH, HOST, "the poke", "device memory through a pointer"},
        {"divide", FAULT_CRASH, KERNEL, "the division", "kernel on core 0 crashed: it divided"},
        {"spin", FAULT_TIMEOUT, KERNEL, "the loop", "kernel on core 0 was still running"},
        {"hang", FAULT_TIMEOUT, HOST, "the hang", "host code was still running"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        const struct outcome *outcome;
        const struct fault *fault;

        probe->request.timeout_s = endings[i].kind == FAULT_TIMEOUT ? 0.3 : 20;
        outcome = play(endings[i].scenario, 0);
        fault = assert_fault(outcome, endings[i].kind);
        assert_int_equal(outcome->status, CALL_ABORTED);
        assert_says(fault->message, endings[i].words);
        if (g_strcmp0(fault->at.file, endings[i].file) != 0)
            fail_msg("'%s' is not located in %s", endings[i].scenario, endings[i].file);
        if (endings[i].marker)
            assert_at(fault->at, endings[i].file, endings[i].marker);
        probe->request.timeout_s = 20;
        assert_clean(play(endings[i].scenario, 1));
    }
}

static void a_stopped_launch_has_no_results_to_find_fault_with(void **state)
{
    const struct outcome *outcome = play("blocks", 0);

    (void)state;
    assert_int_equal(outcome->status, CALL_ABORTED);
    assert_int_equal(LENGTH(outcome->results), 0);
    EACH (struct fault, fault, outcome->faults)
        assert_int_not_equal(fault->kind, FAULT_UNWRITTEN_OUTPUT);
}

static void tensor_arithmetic_is_refused_by_name(void **state)
{
    const struct outcome *outcome = play("unsupported", 0);

    (void)state;
    assert_int_equal(outcome->status, CALL_UNSUPPORTED);
    assert_string_equal(outcome->message, "at::Tensor::operator+");
    assert_at(outcome->at, HOST, "the sum");
}

static void an_argument_of_the_wrong_kind_is_named(void **state)
{
    (void)state;
    choose("op");
    assert_string_equal(SIMULATE(probe, X, STRING("twice"), REAL(1.5))->message,
                        "the argument 'arg2' must be an integer");
    assert_says(SIMULATE(probe, X)->message, "takes 3 arguments, but its schema gives 1");
}

static void every_kind_of_argument_and_result_is_converted(void **state)
{
    const struct outcome *outcome;

    (void)state;
    choose("everything");
    outcome = SIMULATE(probe, INOUT(OPTIM_INT32, input, 6), ARRAY(OPTIM_INT32, doubled, 6), NOTHING,
                       INTEGER_LIST(7, 8), INTEGER(3), BOOLEAN(false), STRING("mean"), REAL(0.25),
                       STRING("float16"));
    assert_clean(outcome);
    assert_int_equal(LENGTH(outcome->results), 5);
    assert_string_equal(result(outcome, 4)->name, "output4");
    assert_memory_equal(simulate_result(probe, 0), doubled, sizeof doubled);
    assert_int_equal(*AT(result(outcome, 1)->integers, int64_t, 0), 7842);
    assert_true(*AT(result(outcome, 2)->reals, double, 0) == 3.25);
    assert_int_equal(result(outcome, 3)->kind, VALUE_BOOL);
    assert_int_equal(*AT(result(outcome, 3)->integers, int64_t, 0), 1);
    assert_int_equal(result(outcome, 4)->kind, VALUE_NONE);
}

static void a_closure_is_called_with_what_it_captured(void **state)
{
    (void)state;
    choose("closure");
    assert_int_equal(*AT(result(SIMULATE(probe, INTEGER(2)), 0)->integers, int64_t, 0), 7);
}

static void a_signature_that_cannot_be_adapted_is_refused_when_called(void **state)
{
    const struct outcome *outcome;

    (void)state;
    choose("odd");
    outcome = SIMULATE(probe, INTEGER(1));
    assert_int_equal(outcome->status, CALL_UNSUPPORTED);
    assert_at(outcome->at, HOST, "the odd one");
}

static void tensor_calls_move_data_and_take_time(void **state)
{
    const struct outcome *outcome;
    double values[9];

    (void)state;
    choose("movers");
    outcome = SIMULATE(probe, X);
    assert_clean(outcome);
    dtype_load(values, simulate_result(probe, 0), OPTIM_FLOAT16, 9);
    assert_memory_equal(values, ((double[]){9, 5, 7, 9, 1, 3, 1, 1, 2}), sizeof values);
    assert_true(outcome->evidence.host_us > 0);
}

static void a_returned_list_gives_a_result_for_each_item(void **state)
{
    (void)state;
    choose("pieces");
    assert_clean(SIMULATE(probe, X));
    assert_memory_equal(simulate_result(probe, 0), ((int32_t[]){1, 2, 4, 5}), 4 * sizeof(int32_t));
    assert_memory_equal(simulate_result(probe, 1), ((int32_t[]){3, 6}), 2 * sizeof(int32_t));
}

static void broadcasting_and_cutting_up_give_what_torch_gives(void **state)
{
    static const int32_t expected[] = {2, 2, 2, 4, 4, 4, 4, 5, 6, 4, 5, 6, 2, 1, 9, 5, 4, 9};

    (void)state;
    choose("rearranged");
    assert_clean(SIMULATE(probe, X));
    assert_memory_equal(simulate_result(probe, 0), expected, sizeof expected);
}

static void short_floats_have_their_limits_and_round_as_in_torch(void **state)
{
    static const double expected[] = {-65504, 0x1p-10, 0x1p-14, 0x1p-7, INFINITY, 2048, 2049};
    const struct outcome *outcome;

    (void)state;
    choose("halves");
    outcome = simulate_calls(probe, NULL, 0, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_true(*AT(result(outcome, i)->reals, double, 0) == expected[i]);
}

static void host_code_sees_the_chosen_chip(void **state)
{
    const struct outcome *outcome;

    (void)state;
    choose("chip");
    probe->request.chip = chip_find("910b4", NULL);
    outcome = SIMULATE(probe, X);
    assert_int_equal(*AT(result(outcome, 0)->integers, int64_t, 0), 40);
    assert_int_equal(*AT(result(outcome, 1)->integers, int64_t, 0), probe->request.chip->ub_bytes);
}

static int build_probe(void **state)
{
    (void)state;
    probe = simulate_folder(SOURCE_DIR "/tests/fixtures/host/probe");
    return 0;
}

static int free_probe(void **state)
{
    (void)state;
    simulation_free(probe);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_returned_tensor_is_the_output),
        cmocka_unit_test(only_the_very_same_bytes_pass_for_a_precedent),
        cmocka_unit_test(a_strided_result_is_saved_in_order_and_for_free),
        cmocka_unit_test(an_unwritten_output_is_counted_and_blamed_on_its_last_store),
        cmocka_unit_test(a_copy_does_not_hide_unwritten_elements),
        cmocka_unit_test(reading_an_unwritten_element_on_the_host_is_a_fault),
        cmocka_unit_test(a_changed_input_is_an_error_and_a_result),
        cmocka_unit_test(working_in_place_without_saying_so_is_only_a_warning),
        cmocka_unit_test(a_writable_argument_is_a_result_even_if_unchanged),
        cmocka_unit_test(a_run_that_keeps_no_results_still_checks_them),
        cmocka_unit_test(a_static_tensor_outlives_its_call),
        cmocka_unit_test(a_raw_copy_must_stay_within_its_allocation),
        cmocka_unit_test(an_exception_refuses_the_call_with_its_words_and_line),
        cmocka_unit_test(a_crash_or_a_hang_has_its_cause_and_line),
        cmocka_unit_test(a_stopped_launch_has_no_results_to_find_fault_with),
        cmocka_unit_test(tensor_arithmetic_is_refused_by_name),
        cmocka_unit_test(an_argument_of_the_wrong_kind_is_named),
        cmocka_unit_test(every_kind_of_argument_and_result_is_converted),
        cmocka_unit_test(a_closure_is_called_with_what_it_captured),
        cmocka_unit_test(a_signature_that_cannot_be_adapted_is_refused_when_called),
        cmocka_unit_test(tensor_calls_move_data_and_take_time),
        cmocka_unit_test(a_host_tensor_over_device_memory_carries_its_pointer_to_a_kernel),
        cmocka_unit_test(a_returned_list_gives_a_result_for_each_item),
        cmocka_unit_test(broadcasting_and_cutting_up_give_what_torch_gives),
        cmocka_unit_test(short_floats_have_their_limits_and_round_as_in_torch),
        cmocka_unit_test(host_code_sees_the_chosen_chip),
    };

    return cmocka_run_group_tests(tests, build_probe, free_probe);
}
