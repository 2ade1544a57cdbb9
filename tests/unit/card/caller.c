/* Calls and sweeps on the stand-in card. Each process imports torch, so most run only in full. */
#include "tests/support/caller_rig.h"
#include "tests/support/simulate.h"

#include <math.h>

static const float numbers[] = {1, 2, 3, 4, 5, 6}, doubled[] = {2, 4, 6, 8, 10, 12};

static void only_in_full(void)
{
    if (!is_full_run())
        skip();
}

static struct value *add_call(const char *behaviour)
{
    return add_call_on(behaviour, numbers);
}

static void results_and_changed_inputs_are_as_on_the_simulator(void)
{
    static const uint16_t bits[] = {0x7fc1, 0x8000, 0x0001};
    static const float zeroed[] = {1, 2, 3, 4, 0, 0};

    add_call_with("\"dtype\": \"bfloat16\", \"shape\": [3]", bits, sizeof bits,
                  behaviour_argument("copy"));
    add_call_with("\"dtype\": \"bool\", \"shape\": [0, 4]", "", 0, behaviour_argument("copy"));
    add_call("refuse");
    add_call("zero_input");
    add_call("scale_in_place")->writable = true;
    add_call("return_scaled");
    expect_success(run(60));
    expect_tensor(result(0, 0), "output", bits, sizeof bits);
    assert_true(isnan(outcome(0)->evidence.time_us));
    assert_string_equal(shape_format(AT(result(1, 0)->tensors, struct tensor, 0)->shape), "[0, 4]");
    assert_int_equal(outcome(2)->status, CALL_REFUSED);
    assert_string_equal(outcome(2)->message, "x must be wider");
    expect_tensor(result(3, 1), "x", zeroed, sizeof zeroed);
    assert_int_equal(faults_first_error(outcome(3)->faults)->kind, FAULT_INPUT_MODIFIED);
    assert_has(faults_first_error(outcome(3)->faults)->message,
               "'x' changed in 2 of its 6 elements, the first at [1, 1]");
    expect_tensor(result(4, 0), "x", doubled, sizeof doubled);
    assert_int_equal(LENGTH(outcome(4)->faults), 0);
    assert_int_equal(LENGTH(outcome(5)->results), 1);
    assert_int_equal(AT(outcome(5)->faults, struct fault, 0)->severity, SEVERITY_WARNING);
}

static void what_is_not_written_holds_poison(void)
{
    char poison[sizeof numbers];

    memset(poison, POISON_NUMBER, sizeof poison);
    add_call("copy");
    add_call("no_kernel");
    add_call("wide_unwritten");
    expect_success(run(60));
    expect_tensor(result(1, 0), "output", poison, sizeof poison);
    expect_tensor(result(2, 0), "output", poison, 8);
}

static void a_call_that_is_made_again_keeps_its_first_mistake(void)
{
    float spoilt[6];

    memcpy(spoilt, doubled, sizeof doubled);
    memset(&spoilt[1], POISON_NUMBER, sizeof(float));
    add_call("wide_rounded");
    add_call("wide_wrong");
    expect_success(run(60));
    expect_tensor(result(0, 0), "output", doubled, sizeof doubled);
    expect_tensor(result(1, 0), "output", spoilt, sizeof spoilt);
}

static void the_graph_that_was_timed_is_the_one_that_is_checked(void)
{
    static const float quadrupled[] = {4, 8, 12, 16, 20, 24};
    char poison[sizeof numbers];

    memset(poison, POISON_NUMBER, sizeof poison);
    add_call("half_captured");
    expect_success(sweep((struct sweep_request){.graph = true}));
    forget_calls();
    add_call_on("half_captured", doubled);
    add_call_on("half_captured", doubled);
    expect_success(run(60));
    expect_tensor(result(0, 0), "output0", poison, sizeof poison);
    expect_tensor(result(0, 1), "output1", quadrupled, sizeof quadrupled);
    expect_tensor(result(1, 0), "output0", quadrupled, sizeof quadrupled);
}

static void each_case_gets_its_device_time_or_fails(void)
{
    add_call("three_kernels");
    add_call("refuse");
    add_call("scale_in_place")->writable = true;
    add_call("no_kernel");
    add_call_on("copy", doubled);
    expect_success(sweep((struct sweep_request){0}));
    expect_time(0, 3);
    expect_no_time(1, CASE_FAIL, "x must be wider");
    expect_time(2, 1);
    expect_no_time(3, CASE_FAIL, "launches nothing");
    expect_time(4, 1);
}

static void an_answer_that_is_cached_by_address_shows_after_timing(void)
{
    add_call("remember");
    expect_success(sweep((struct sweep_request){0}));
    forget_calls();
    add_call_on("remember", doubled);
    expect_success(run(60));
    expect_tensor(result(0, 0), "output", doubled, sizeof doubled);
}

static void one_process_serves_checks_and_sweeps(void **state G_GNUC_UNUSED)
{
    void (*const promises[])(void) = {results_and_changed_inputs_are_as_on_the_simulator,
                                      what_is_not_written_holds_poison,
                                      a_call_that_is_made_again_keeps_its_first_mistake,
                                      the_graph_that_was_timed_is_the_one_that_is_checked,
                                      each_case_gets_its_device_time_or_fails,
                                      an_answer_that_is_cached_by_address_shows_after_timing};

    expect_success(open_operator("probe"));
    for (size_t i = 0; i < G_N_ELEMENTS(promises); i++) {
        promises[i]();
        forget_calls();
    }
    assert_string_equal(shell("grep -c ^start card/state/log"), "1");
}

static void every_kind_of_argument_reaches_the_projects_namespace(void **state G_GNUC_UNUSED)
{
    static const float by_rows[] = {1, 3, 5, 2, 4, 6};

    only_in_full();
    expect_success(open_operator("describe"));
    add_call_with("\"dtype\": \"float32\", \"shape\": [2, 3], \"column_major\": true", numbers,
                  sizeof numbers,
                  "{\"name\": \"absent\"}, {\"name\": \"s\", \"kind\": \"int\", \"integers\": [3]},"
                  "{\"name\": \"t\", \"kind\": \"int\", \"integers\": [15]},"
                  "{\"name\": \"word\", \"kind\": \"string\", \"string\": \"词\"},"
                  "{\"name\": \"sizes\", \"kind\": \"int_list\", \"integers\": "
                  "[\"1152921504606846976\", -2]},"
                  "{\"name\": \"flag\", \"kind\": \"bool\", \"integers\": [1]},"
                  "{\"name\": \"reals\", \"kind\": \"float_list\", \"reals\": [\"inf\", 0.1]}");
    expect_success(run(60));
    if (outcome(0)->message)
        fail_msg("%s", outcome(0)->message);
    expect_tensor(result(0, 0), "output0", by_rows, sizeof by_rows);
    assert_int_equal(*AT(result(0, 1)->integers, int64_t, 0), 1);
    assert_true(isnan(*AT(result(0, 2)->reals, double, 0)));
    assert_int_equal(result(0, 3)->kind, VALUE_BOOL);
    assert_int_equal(*AT(result(0, 3)->integers, int64_t, 0), 1);
}

static void torchs_own_operator_never_stands_in_for_a_missing_one(void **state G_GNUC_UNUSED)
{
    only_in_full();
    assert_false(open_operator("aten::relu"));
    expect_error(&the.error, STATUS_BAD_INPUT, 0, "does not register torch.ops.aten.relu");
}

static void a_fault_costs_one_call_and_a_hang_the_batch(void **state G_GNUC_UNUSED)
{
    only_in_full();
    expect_success(open_operator("probe"));
    add_call("fault");
    add_call("crash");
    add_call("copy");
    expect_success(run(60));
    expect_abort(0, FAULT_CRASH, "(error code 507015): errorStr: ub overrun");
    expect_abort(1, FAULT_CRASH, "signal 9");
    expect_tensor(result(2, 0), "output", numbers, sizeof numbers);
    forget_calls();
    add_call("hang");
    add_call("copy");
    expect_success(run(1));
    expect_abort(0, FAULT_TIMEOUT, "within 1 s");
    expect_abort(1, FAULT_TIMEOUT, "within 1 s");
    forget_calls();
    add_call("driver");
    assert_false(run(60));
    assert_has(the.error->message, "x: float32 [2, 3]");
    expect_error(&the.error, STATUS_ENVIRONMENT, 0, "507899");
}

static void a_fault_that_kills_the_card_is_still_a_verdict(void **state G_GNUC_UNUSED)
{
    only_in_full();
    expect_success(open_operator("probe"));
    add_call("kill_card");
    add_call("copy");
    for (int i = 0; i < 2; i++) {
        expect_success(run(60));
        expect_abort(0, FAULT_CRASH, "507035");
        expect_abort(1, FAULT_CRASH, "507035");
    }
    assert_false(sweep((struct sweep_request){0}));
    expect_error(&the.error, STATUS_ENVIRONMENT, 0, "--resume");
    assert_null(caller_open(&the.installation, &the.error));
    expect_error(&the.error, STATUS_ENVIRONMENT, 0, "507033");
}

static void lost_launches_are_retried_and_then_an_error(void **state G_GNUC_UNUSED)
{
    only_in_full();
    expect_success(open_operator("probe"));
    add_call("three_kernels");
    add_call("fault");
    put_file("card/state/settings", "lose=45 lose_times=2 no_step_ids");
    expect_success(sweep((struct sweep_request){0}));
    expect_time(0, 3);
    expect_no_time(1, CASE_FAIL, "507015");
    put_file("card/state/settings", "lose=45");
    assert_false(sweep((struct sweep_request){0}));
    expect_error(&the.error, STATUS_ENVIRONMENT, 0, "lost launches");
    put_file("card/state/settings", "no_csv");
    assert_false(sweep((struct sweep_request){0}));
    expect_error(&the.error, STATUS_ENVIRONMENT, 0, "no kernel_details.csv");
}

static void a_graph_is_replayed_and_never_replaced_by_eager_calls(void **state G_GNUC_UNUSED)
{
    only_in_full();
    expect_success(open_operator("probe"));
    add_call("three_kernels");
    add_call("scale_in_place");
    expect_success(sweep((struct sweep_request){.graph = true}));
    expect_time(0, 3);
    expect_no_time(1, CASE_FAIL, "cannot be captured");
    put_file("card/state/settings", "no_graph");
    g_clear_pointer(&the.caller, caller_close);
    expect_success(open_operator("probe"));
    assert_false(sweep((struct sweep_request){.graph = true}));
    expect_error(&the.error, STATUS_ENVIRONMENT, 0, "no NPUGraph");
}

static void a_torch_npu_without_the_optional_parts_still_serves(void **state G_GNUC_UNUSED)
{
    only_in_full();
    the.installation.activation =
        internf("%s; PYTHONPATH='%s/tests/fixtures/card_calls/bare':$PYTHONPATH",
                the.installation.activation, SOURCE_DIR);
    expect_success(open_operator("probe"));
    add_call("noted");
    add_call_on("noted", doubled);
    expect_success(sweep((struct sweep_request){0}));
    expect_time(0, 1);
    expect_time(1, 1);
    expect_success(run(60));
    expect_tensor(result(0, 0), "output", doubled, sizeof doubled);
}

static void sweep_reference(const char *source, const char *case_json)
{
    g_autoptr(GArray) cases = NULL;

    put_file("test/probe_reference.py", source);
    for (guint i = 0; i < the.calls->len; i++)
        strings_add(&cases, case_json);
    expect_success(open_operator("probe"));
    expect_success(sweep((struct sweep_request){
        .reference_file = playground_path("test/probe_reference.py"), .cases = cases}));
}

static void a_reference_is_timed_only_for_work_on_the_card(void **state G_GNUC_UNUSED)
{
    only_in_full();
    add_call("card");
    add_call("host");
    add_call("exit");
    put_file("test/helper.py", "def square(x):\n    return x * x\n");
    sweep_reference("import os, torch, helper\n"
                    "def reference(x, place):\n"
                    "    assert x.dtype == torch.float32\n"
                    "    if place == 'exit':\n"
                    "        os._exit(7)\n"
                    "    y = x if place == 'card' else x.cpu()\n"
                    "    return helper.square(y).to(x.device) + x\n",
                    "{}");
    expect_time(0, 2);
    expect_no_time(1, CASE_SKIP, "on the CPU");
    expect_no_time(2, CASE_SKIP, "status 7");
}

static void a_numpy_reference_is_skipped(void **state G_GNUC_UNUSED)
{
    only_in_full();
    add_call("copy");
    sweep_reference("import numpy\ndef reference(x, behaviour):\n    return x\n", "{}");
    expect_no_time(0, CASE_SKIP, "NumPy");
}

static void a_model_is_timed_at_the_cases_size_and_dtype(void **state G_GNUC_UNUSED)
{
    only_in_full();
    add_call_with("\"dtype\": \"float16\", \"shape\": [4, 3]", numbers, sizeof numbers,
                  behaviour_argument("copy"));
    sweep_reference("import torch\n"
                    "class Model(torch.nn.Module):\n"
                    "    def __init__(self):\n"
                    "        super().__init__()\n"
                    "        self.scale = torch.nn.Parameter(torch.ones(3))\n"
                    "    def forward(self, x):\n"
                    "        assert x.shape == (4, 3) and self.scale.dtype == torch.float16\n"
                    "        return x * self.scale + x\n"
                    "rows = 64\n"
                    "def get_inputs():\n"
                    "    return [torch.rand(rows, 3)]\n",
                    "{\"model\": {\"arguments\": {\"x\": \"x\"}}}");
    expect_time(0, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CARD_TEST(one_process_serves_checks_and_sweeps),
        CARD_TEST(every_kind_of_argument_reaches_the_projects_namespace),
        CARD_TEST(torchs_own_operator_never_stands_in_for_a_missing_one),
        CARD_TEST(a_fault_costs_one_call_and_a_hang_the_batch),
        CARD_TEST(a_fault_that_kills_the_card_is_still_a_verdict),
        CARD_TEST(lost_launches_are_retried_and_then_an_error),
        CARD_TEST(a_graph_is_replayed_and_never_replaced_by_eager_calls),
        CARD_TEST(a_torch_npu_without_the_optional_parts_still_serves),
        CARD_TEST(a_reference_is_timed_only_for_work_on_the_card),
        CARD_TEST(a_numpy_reference_is_skipped),
        CARD_TEST(a_model_is_timed_at_the_cases_size_and_dtype),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
