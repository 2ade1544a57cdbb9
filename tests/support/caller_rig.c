#include "tests/support/caller_rig.h"

#include "base/paths.h"

#include <math.h>

struct caller_rig the;

int caller_rig_enter(void **state)
{
    if (far_rig_local(state) != 0)
        return -1;
    struct far_rig *rig = *state;

    put_file("setup.bash", "source \"$1/tests/card/card.bash\"\n"
                           "card_setup \"$PWD/card\"\n"
                           "echo \"export PYTHONPATH+=':$PYTHONPATH'\" >>\"$CARD_SET_ENV\"\n"
                           "echo \"$CARD_SET_ENV\"\n");
    rig->place.cann_script =
        shell(internf("OPTIM='%s' bash setup.bash '%s'", paths_data("../../optim"), SOURCE_DIR));
    the.config.timeout_s = 60;
    the.card = (struct card){.config = &the.config, .link = rig_link(rig)};
    the.installation = (struct installation){
        .card = &the.card, .activation = "PYTHONPATH+=':" SOURCE_DIR "/tests/fixtures/card_calls'"};
    return 0;
}

void forget_calls(void)
{
    record_list_free(&call_type, &the.calls);
    record_list_free(&outcome_type, &the.outcomes);
    record_list_free(&case_time_type, &the.series);
}

int caller_rig_leave(void **state)
{
    forget_calls();
    g_clear_pointer(&the.caller, caller_close);
    g_clear_pointer(&the.installation.loading, cJSON_Delete);
    g_clear_error(&the.error);
    return far_rig_leave(state);
}

bool open_operator(const char *name)
{
    cJSON_Delete(the.installation.loading);
    the.installation.loading = cJSON_Parse(
        internf("{\"kind\": \"torch\", \"package\": \"probe\", \"name\": \"%s\"}", name));
    the.caller = caller_open(&the.installation, &the.error);
    return the.caller != NULL;
}

void expect_success(bool ok)
{
    if (!ok)
        fail_msg("%s", the.error->message);
}

/* The first argument is x, with this content; `rest` is JSON for the others. */
struct value *add_call_with(const char *form, const void *data, size_t size, const char *rest)
{
    const char *path = playground_path(internf("x%u.bin", LENGTH(the.calls)));
    g_autoptr(cJSON) json = cJSON_Parse(
        internf("{\"arguments\": [{\"name\": \"x\", \"kind\": \"tensor\", \"tensors\": [{%s, "
                "\"path\": \"%s\"}]}, %s]}",
                form, path, rest));
    struct call call = {0};

    assert_true(file_write(path, data, size, NULL) &&
                record_from_json(&call_type, &call, json, NULL));
    APPEND(&the.calls, &call);
    return array_begin(call.arguments);
}

const char *behaviour_argument(const char *behaviour)
{
    return internf("{\"name\": \"behaviour\", \"kind\": \"string\", \"string\": \"%s\"}",
                   behaviour);
}

struct value *add_call_on(const char *behaviour, const float values[6])
{
    return add_call_with("\"dtype\": \"float32\", \"shape\": [2, 3]", values, 6 * sizeof *values,
                         behaviour_argument(behaviour));
}

bool run(double timeout_s)
{
    struct run_request request = {.poison = POISON_NUMBER,
                                  .keep_results = true,
                                  .timeout_s = timeout_s,
                                  .folder = playground_path("results")};

    record_list_free(&outcome_type, &the.outcomes);
    the.outcomes = g_array_new(FALSE, TRUE, sizeof(struct outcome));
    g_array_set_size(the.outcomes, the.calls->len);
    return folder_create(request.folder, NULL) &&
           caller_run(the.caller, &request, array_begin(the.calls), the.calls->len,
                      array_begin(the.outcomes), &the.error);
}

bool sweep(struct sweep_request request)
{
    request.calls = array_begin(the.calls);
    request.count = the.calls->len;
    request.warmup = request.samples = 2;
    request.timeout_s = 60;
    request.l2_bytes = 96 << 20;
    request.folder = playground_path("sweep");
    record_list_free(&case_time_type, &the.series);
    return folder_create(request.folder, NULL) &&
           caller_time(the.caller, &request, &the.series, &the.error);
}

const struct outcome *outcome(int call)
{
    return AT(the.outcomes, struct outcome, call);
}

const struct value *result(int call, guint index)
{
    assert_true(index < LENGTH(outcome(call)->results));
    return AT(outcome(call)->results, struct value, index);
}

void expect_tensor(const struct value *value, const char *name, const void *data, size_t size)
{
    g_autoptr(GBytes) content = tensor_map(AT(value->tensors, struct tensor, 0), NULL);

    assert_string_equal(value->name, name);
    assert_int_equal(g_bytes_get_size(content), size);
    assert_memory_equal(g_bytes_get_data(content, NULL), data, size);
}

void expect_abort(int call, enum fault_kind kind, const char *words)
{
    const struct fault *fault = faults_first_error(outcome(call)->faults);

    assert_int_equal(outcome(call)->status, CALL_ABORTED);
    assert_int_equal(fault->kind, kind);
    assert_has(fault->message, words);
}

void expect_time(int index, int launches)
{
    const struct case_time *time = AT(the.series, struct case_time, index);

    if (time->status != CASE_PASS)
        fail_msg("%s", time->message);
    assert_int_equal(time->launches, launches);
    assert_int_equal(LENGTH(time->samples), 2);
    /* The stand-in takes 1.5 µs for a small kernel, and 127 µs to evict. */
    EACH (const struct time_sample, sample, time->samples)
        assert_true(fabs(sample->device_us / launches - 1.2) < 0.5 && sample->host_us > 0);
}

void expect_no_time(int index, enum case_status status, const char *words)
{
    const struct case_time *time = AT(the.series, struct case_time, index);

    assert_int_equal(time->status, status);
    if (!strstr(time->message, words))
        fail_msg("%s", time->message);
}
