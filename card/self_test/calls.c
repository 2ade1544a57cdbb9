/* Checks of calls: tensors there and back, two processes, poison, and a call that does not return.
 */
#include "base/files.h"
#include "card/demo/demo.h"
#include "card/self_test/checks.h"

enum { ELEMENTS = 101, STALL_TIMEOUT_S = 2 };

/* Many a torch_npu lacks these, and a run leaves out the cases that need them. */
static bool is_optional(enum optim_dtype dtype)
{
    return dtype == OPTIM_FLOAT64 || dtype == OPTIM_UINT16 || dtype == OPTIM_UINT32 ||
           dtype == OPTIM_UINT64;
}

static bool call_once(const struct self_test *test, struct caller *caller, const struct call *call,
                      double timeout_s, struct outcome *outcome, GError **err)
{
    const struct run_request request = {.poison = POISON_NAN,
                                        .keep_results = true,
                                        .timeout_s = timeout_s,
                                        .folder = path_join(test->folder, "results")};

    path_remove(request.folder);
    return folder_create(request.folder, err) &&
           caller_run(caller, &request, call, 1, outcome, err);
}

static bool holds_bytes(const struct outcome *outcome, GBytes *expected)
{
    const struct value *output = array_begin(outcome->results);
    g_autoptr(GBytes) returned =
        output && output->tensors ? tensor_map(array_begin(output->tensors), NULL) : NULL;

    return outcome->status == CALL_FINISHED && returned && g_bytes_equal(returned, expected);
}

static bool clone_tensor(const struct self_test *test, enum optim_dtype dtype, bool *is_unchanged,
                         GError **err)
{
    double values[ELEMENTS], stored[ELEMENTS];
    GArray *calls = demo_calls(PROBE_CLONE, 1);
    struct call *call = array_begin(calls);
    struct outcome outcome = {0};
    struct value *argument =
        APPEND(&call->arguments, (&(struct value){.name = intern("tensor"), .kind = VALUE_TENSOR}));
    struct tensor *tensor = APPEND(&argument->tensors, &(struct tensor){.dtype = dtype});

    for (int i = 0; i < ELEMENTS; i++)
        values[i] = (i % 3 ? i : -i) * 1.1;
    dtype_store(stored, values, dtype, ELEMENTS);
    APPEND(&tensor->shape, &(int64_t){ELEMENTS});
    tensor->path = path_join(test->folder, dtype_names[dtype]);
    g_autoptr(GBytes) sent = g_bytes_new(stored, tensor_bytes(tensor));
    bool called =
        file_write(tensor->path, stored, tensor_bytes(tensor), err) &&
        call_once(test, test->cloning, call, test->card->config->timeout_s, &outcome, err);

    *is_unchanged = called && holds_bytes(&outcome, sent);
    record_list_free(&call_type, &calls);
    record_clear(&outcome_type, &outcome);
    return called;
}

bool check_round_trip(struct self_test *test, struct assumption *found, GError **err)
{
    g_autoptr(GArray) kept = NULL;
    g_autoptr(GArray) lacking = NULL;
    g_autoptr(GArray) changed = NULL;

    test->cloning = caller_open(test->probes, err);
    if (!test->cloning)
        return false;
    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++) {
        bool is_unchanged = false;

        if (!clone_tensor(test, dtype, &is_unchanged, err))
            return false;
        GArray **otherwise = is_optional(dtype) ? &lacking : &changed;

        strings_add(is_unchanged ? &kept : otherwise, dtype_names[dtype]);
    }
    if (changed)
        return conclude(found, false,
                        SAY("selftest.changed", WITH("dtypes", "%s", strings_join(changed, ", "))));
    return conclude(found, true,
                    SAY("selftest.unchanged", WITH("dtypes", "%s", strings_join(kept, ", ")),
                        WITH("others", "%s", lacking ? strings_join(lacking, ", ") : "-")));
}

bool check_sharing(struct self_test *test, struct assumption *found, GError **err)
{
    bool is_unchanged = false;

    if (!test->cloning)
        return fail(err, STATUS_ENVIRONMENT, "not even one process can use the device");
    if (!(test->probing = caller_open(test->probes, err)) ||
        !clone_tensor(test, OPTIM_FLOAT32, &is_unchanged, err))
        return false;
    return conclude(found, is_unchanged,
                    is_unchanged ? text_lookup("selftest.shared")
                                 : SAY("selftest.changed", WITH("dtypes", "float32")));
}

static size_t count_unpoisoned(const struct tensor *tensor)
{
    g_autoptr(GBytes) content = tensor_map(tensor, NULL);
    size_t size = tensor_bytes(tensor), count = 0;
    const uint8_t *bytes = content ? g_bytes_get_data(content, NULL) : NULL;

    for (size_t i = 0; i < size; i++)
        count += !bytes || bytes[i] != POISON_NAN;
    return count;
}

bool check_poison(struct self_test *test, struct assumption *found, GError **err)
{
    GArray *calls = demo_calls(PROBE_UNWRITTEN, 1);
    struct outcome outcome = {0};
    size_t all = 0, missed = 0;
    bool called = call_once(test, test->probing, array_begin(calls), test->card->config->timeout_s,
                            &outcome, err);

    EACH (const struct value, result, outcome.results)
        EACH (const struct tensor, tensor, result->tensors) {
            all += tensor_bytes(tensor);
            missed += count_unpoisoned(tensor);
        }
    record_clear(&outcome_type, &outcome);
    record_list_free(&call_type, &calls);
    return called && conclude(found, all > 0 && missed == 0,
                              SAY("selftest.poisoned", WITH("filled", "%zu", all - missed),
                                  WITH("all", "%zu", all)));
}

/* The caller itself checks the card's health after a time-out. */
bool check_timeout(struct self_test *test, struct assumption *found, GError **err)
{
    GArray *calls = demo_calls(PROBE_STALLED, 1);
    struct outcome outcome = {0};
    bool called =
        call_once(test, test->probing, array_begin(calls), STALL_TIMEOUT_S, &outcome, err);
    const struct fault *fault = faults_first_error(outcome.faults);
    bool was_stopped = fault && fault->kind == FAULT_TIMEOUT;

    record_clear(&outcome_type, &outcome);
    record_list_free(&call_type, &calls);
    return called && card_check_order(test->card, err) &&
           conclude(found, was_stopped,
                    was_stopped ? SAY("selftest.stopped", WITH("seconds", "%d", STALL_TIMEOUT_S))
                                : text_lookup("selftest.not_stopped"));
}
