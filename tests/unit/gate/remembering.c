/* When the gate calls an operator, and when it takes the cache's word. The back end is a fake that
 * counts its batches. */
#include "checkers/rule.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/trial.h"
#include "tests/support/playground.h"

struct fake {
    const char *identity;
    int batches;
    double drift_us; /* that each batch takes longer than the last */
    bool hangs;
};

struct fixture {
    struct session session;
    struct sample_set set;
    struct fake fake;
    struct build build;
};

static const char *fake_identify(const void *program)
{
    return ((const struct fake *)program)->identity;
}

static bool fake_run(const void *program, const struct run_request *request,
                     const struct call *calls, size_t count, struct outcome *outcomes, GError **err)
{
    struct fake *fake = (struct fake *)program;

    (void)request, (void)calls, (void)err;
    fake->batches++;
    for (size_t i = 0; i < count; i++) {
        outcomes[i] = (struct outcome){.status = fake->hangs ? CALL_ABORTED : CALL_FINISHED,
                                       .evidence.time_us = 5 + fake->drift_us * fake->batches};
        if (fake->hangs)
            faults_add(&outcomes[i].faults, &(struct fault){FAULT_TIMEOUT, .message = "hangs"});
    }
    return true;
}

static const struct backend_ops fake_ops = {.identify = fake_identify, .run = fake_run};

static void add_sample(struct fixture *f)
{
    size_t first = LENGTH(f->set.samples);
    struct case_spec spec = {0};
    struct case_input input = {.value = {.name = intern("n"), .kind = VALUE_INT}};

    APPEND(&input.value.integers, &(int64_t){7});
    APPEND(&spec.inputs, &input);
    sample_set_add(&f->set, &spec, SAMPLE_PERF, 1);
    record_clear(&case_spec_type, &spec);
    assert_true(inputs_make(&f->session, &f->set, first, false, NULL));
}

/* The same question, as a later run would ask it. */
static void begin_session(struct fixture *f)
{
    sample_set_clear(&f->set);
    scratch_close(&f->session.scratch);
    assert_true(scratch_open(&f->session.scratch, NULL));
    add_sample(f);
}

static int set_up(void **state)
{
    static int count;
    struct fixture *f = *state = g_new0(struct fixture, 1);
    const struct chip *chip = chip_find(CHIP_DEFAULT, NULL);

    f->session.rules = g_new0(struct rule_base, 1);
    f->session.backend = (struct backend){&fake_ops, .chips = {chip, chip}};
    f->fake.identity = internf("operator %d", count++);
    f->build = (struct build){&f->session.backend, &f->fake};
    assert_true(schema_parse(&f->session.op.schema, "f(int n) -> int", (struct location){0}, NULL));
    begin_session(f);
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *f = *state;

    sample_set_clear(&f->set);
    scratch_close(&f->session.scratch);
    schema_clear(&f->session.op.schema);
    g_free(f->session.rules);
    g_free(f);
    return 0;
}

/* How many of `times` trials reach the back end. */
static int batches_for(struct fixture *f, int times, struct timing_request timing)
{
    int before = f->fake.batches;

    for (int i = 0; i < times; i++) {
        g_autoptr(Grades) grades = trial_time(&f->session, &f->build, &f->set, timing, NULL);

        assert_int_equal(LENGTH(grades), LENGTH(f->set.samples));
    }
    return f->fake.batches - before;
}

static const struct timing_request plain;

static void a_run_believes_itself_once_it_has_got_an_answer_twice(void **state)
{
    assert_int_equal(batches_for(*state, 4, plain), 2);
    begin_session(*state);
    assert_int_equal(batches_for(*state, 4, plain), 0);
}

static void an_operator_that_gives_two_answers_is_called_ever_after(void **state)
{
    struct fixture *f = *state;

    f->fake.drift_us = 1;
    assert_int_equal(batches_for(f, 2, plain), 2);
    f->fake.drift_us = 0;
    begin_session(f);
    assert_int_equal(batches_for(f, 4, plain), 4);
}

static void a_time_out_a_card_and_a_trace_are_never_remembered(void **state)
{
    struct fixture *f = *state;

    assert_int_equal(batches_for(f, 4, (struct timing_request){.trace_folder = "/traces"}), 4);
    f->fake.hangs = true;
    assert_int_equal(batches_for(f, 4, plain), 4);
    f->fake = (struct fake){0};
    assert_int_equal(batches_for(f, 4, plain), 4);
}

static void another_request_limit_or_batch_is_another_question(void **state)
{
    struct fixture *f = *state;

    assert_int_equal(batches_for(f, 1, plain), 1);
    begin_session(f);
    assert_int_equal(batches_for(f, 1, plain), 0);
    assert_int_equal(batches_for(f, 1, (struct timing_request){.only = true}), 1);
    assert_int_equal(batches_for(f, 1, (struct timing_request){.timeline_slices = 9}), 1);
    f->set.instruction_limit = 100;
    assert_int_equal(batches_for(f, 1, plain), 1);
    f->set.instruction_limit = 0;
    add_sample(f);
    assert_int_equal(batches_for(f, 1, plain), 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_run_believes_itself_once_it_has_got_an_answer_twice),
        TEST(an_operator_that_gives_two_answers_is_called_ever_after),
        TEST(a_time_out_a_card_and_a_trace_are_never_remembered),
        TEST(another_request_limit_or_batch_is_another_question),
    };
    const char *cache = folder_temporary(NULL);

    g_setenv("OPTIM_CACHE_DIR", cache, TRUE);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);

    path_remove(cache);
    return failed;
}
