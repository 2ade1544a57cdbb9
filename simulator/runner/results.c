/* Collecting and checking a call's results. */
#include "simulator/runner/results.h"

#include "base/files.h"
#include "simulator/device/hollow.h"
#include "simulator/device/input_file.h"
#include "simulator/faults/faults.h"
#include "simulator/faults/undefined.h"
#include "simulator/host/elements.h"
#include "simulator/host/work.h"
#include "simulator/runner/arguments.h"

#include <inttypes.h>
#include <string.h>

/* Some elements of a contiguous tensor. */
struct tally {
    int64_t count;
    int64_t first;
};

static void tally_add(struct tally *tally, int64_t element)
{
    if (!tally->count++)
        tally->first = element;
}

/* "3 of its 2048 elements, the first at [1, 1021]" */
static const char *tally_format(struct tally tally, const struct optim_tensor *tensor)
{
    int64_t index[OPTIM_MAX_DIMS];

    for (int dim = tensor->dims - 1; dim >= 0; dim--) {
        index[dim] = tally.first % tensor->sizes[dim];
        tally.first /= tensor->sizes[dim];
    }
    return internf("%" PRId64 " of its %" PRId64 " elements, the first at %s", tally.count,
                   optim_tensor_elements(tensor),
                   sizes_format((struct optim_ints){index, (size_t)tensor->dims}));
}

static struct tally unwritten_elements(const struct optim_tensor *packed)
{
    size_t size = dtype_size(packed->dtype);
    size_t bytes = tensor_extent(packed);
    struct tally tally = {0};

    for (size_t at = gm_first_unwritten(packed->data, bytes); at < bytes;) {
        tally_add(&tally, (int64_t)(at / size));
        at = (at / size + 1) * size;
        if (at < bytes)
            at += gm_first_unwritten(packed->data + at, bytes - at);
    }
    return tally;
}

static struct tally changed_elements(const struct optim_tensor *tensor, const char *before)
{
    size_t size = dtype_size(tensor->dtype);
    size_t bytes = tensor_extent(tensor);
    struct tally tally = {0};

    for (size_t block = input_file_untouched(tensor->data); block < bytes; block += 4096) {
        size_t end = MIN(block + 4096, bytes);

        if (memcmp(tensor->data + block, before + block, end - block) == 0)
            continue;
        for (size_t at = block; at < end; at += size) {
            size_t byte = at;

            while (byte < at + size && tensor->data[byte] == before[byte])
                byte++;
            if (byte < at + size)
                tally_add(&tally, (int64_t)(at / size));
        }
    }
    return tally;
}

/* The tensor with its elements in order. This is the runner's work, so it takes no time. */
static struct optim_tensor *pack(const struct optim_tensor *tensor, const char *name, GError **err)
{
    struct optim_tensor *packed;

    if (optim_tensor_is_contiguous(tensor))
        return tensor_share(tensor);
    packed = optim_tensor_empty(tensor_sizes(tensor), tensor_placement(tensor),
                                (struct optim_caller){.api = name});
    if (packed)
        elements_move(packed, tensor);
    else
        error_set(err, STATUS_ENVIRONMENT, (struct location){0}, "cannot save %s", optim_refusal());
    return packed;
}

static void check_written(const struct optim_tensor *tensor, const struct optim_tensor *packed,
                          const char *name)
{
    struct tally unwritten = unwritten_elements(packed);

    if (unwritten.count)
        fault_report_cause(
            FAULT_UNWRITTEN_OUTPUT, SEVERITY_ERROR, name, storage_culprit(tensor->storage),
            "nothing wrote part of the result '%s': %s; check that the cores' shares and "
            "their last tiles cover the whole tensor",
            name, tally_format(unwritten, packed));
}

/* The file of the next result's precedent, if that holds the same bytes; else NULL. */
static const char *find_precedent(const struct call *call, const GArray *results,
                                  const struct optim_tensor *packed)
{
    guint position = 0;

    EACH (const struct value, result, results)
        position += LENGTH(result->tensors);
    if (position >= LENGTH(call->precedents) || !packed->data)
        return NULL;
    const struct tensor *precedent = AT(call->precedents, struct tensor, position);
    g_autoptr(GBytes) known = precedent->path ? tensor_map(precedent, NULL) : NULL;
    g_autoptr(GBytes) made = g_bytes_new_static(packed->data, tensor_extent(packed));

    return known && g_bytes_equal(known, made) ? precedent->path : NULL;
}

/* Adds it to the last of `results`. */
static bool add_tensor(const struct finished_call *finished, const struct optim_tensor *tensor,
                       const GArray *results, GError **err)
{
    struct value *result = AT(results, struct value, results->len - 1);
    g_autoptr(OptimTensor) packed = pack(tensor, result->name, err);
    struct tensor stored = {.dtype = tensor->dtype};

    if (!packed)
        return false;
    if (tensor->on_device && optim_tensor_elements(tensor)) {
        event_emit(&(struct event){.kind = EVENT_RESULT,
                                   .api = result->name,
                                   .dtype = tensor->dtype,
                                   .span_count = 1,
                                   .spans = {work_span(tensor, false)}});
        check_written(tensor, packed, result->name);
    }
    gm_settle(packed->data);
    undefined_check_result(result->name, packed->data, tensor_extent(packed), tensor->data);
    if (!finished->path_prefix)
        return true;
    for (int dim = 0; dim < tensor->dims; dim++)
        APPEND(&stored.shape, &tensor->sizes[dim]);

    const char *precedent = find_precedent(finished->call, results, packed);

    stored.path = precedent ? precedent
                            : internf("%s.%u.%u.bin", finished->path_prefix, results->len - 1,
                                      LENGTH(result->tensors));
    APPEND(&result->tensors, &stored);
    return precedent ||
           file_write(stored.path, packed->data ? packed->data : "", tensor_extent(packed), err);
}

static void set_scalar(struct value *result, struct optim_scalar scalar)
{
    int64_t integer = scalar.dtype == OPTIM_BOOL ? scalar.as.truth : scalar.as.integer;

    if (scalar.dtype == OPTIM_FLOAT64) {
        result->kind = VALUE_FLOAT;
        APPEND(&result->reals, &scalar.as.real);
    } else {
        result->kind = scalar.dtype == OPTIM_BOOL ? VALUE_BOOL : VALUE_INT;
        APPEND(&result->integers, &integer);
    }
}

static bool add_returned(const struct finished_call *finished, GArray **results, GError **err)
{
    size_t count = LENGTH(finished->returned);

    for (size_t i = 0; i < count; i++) {
        const struct optim_argument *returned = AT(finished->returned, struct optim_argument, i);
        struct value named = {.name = count > 1 ? internf("output%zu", i) : intern("output")};
        struct value *result = APPEND(results, &named);

        if (returned->kind == OPTIM_ARGUMENT_SCALAR)
            set_scalar(result, returned->scalar);
        if (returned->kind != OPTIM_ARGUMENT_TENSOR)
            continue;
        result->kind = VALUE_TENSOR;
        if (!add_tensor(finished, returned->tensor, *results, err))
            return false;
    }
    return true;
}

/* How much of an argument the operator handed back. */
enum returned_share { RETURNS_OTHERS, RETURNS_NO_TENSOR, RETURNS_PART, RETURNS_WHOLE };

static enum returned_share share_returned(const GArray *returned, const struct optim_tensor *tensor)
{
    enum returned_share share = RETURNS_NO_TENSOR;

    EACH (struct optim_argument, result, returned) {
        struct span span;

        if (!result->tensor)
            continue;
        if (result->tensor->storage != tensor->storage) {
            share = share == RETURNS_NO_TENSOR ? RETURNS_OTHERS : share;
            continue;
        }
        span = optim_tensor_elements(result->tensor) ? work_span(result->tensor, false)
                                                     : (struct span){0};
        if (span.bytes * span.count >= tensor->storage->bytes)
            return RETURNS_WHOLE;
        share = RETURNS_PART;
    }
    return share;
}

static struct optim_site last_writer(const struct optim_tensor *tensor)
{
    struct optim_site kernel = gm_last_writer(tensor->data);

    return kernel.file ? kernel : tensor->storage->host_writer;
}

static bool find_changes(const struct optim_tensor *tensor, const struct tensor *stored,
                         struct tally *changed, GError **err)
{
    g_autoptr(GBytes) before = NULL;

    /* A changed argument is a result, which counts towards the floor. */
    if (hollow_is_on && last_writer(tensor).file)
        hollow_give_up();
    if (hollow_is_on || !optim_tensor_elements(tensor))
        return true;
    before = tensor_map(stored, err);
    if (before)
        *changed = changed_elements(tensor, g_bytes_get_data(before, NULL));
    return before != NULL;
}

static void report_change(const struct finished_call *finished, const struct optim_tensor *tensor,
                          const char *name, struct tally changed)
{
    struct optim_site site = last_writer(tensor);
    bool looks_meant = share_returned(finished->returned, tensor) != RETURNS_OTHERS;

    if (!site.file)
        site = finished->site;
    fault_report_cause(
        FAULT_INPUT_MODIFIED, looks_meant ? SEVERITY_WARNING : SEVERITY_ERROR, name, site,
        "the argument '%s' changed in %s, but the schema does not say that it is written; "
        "%s",
        name, tally_format(changed, tensor),
        looks_meant ? "declare it as Tensor(a!), or give an OpDef an output of the same name"
                    : "check the addresses of the stores");
}

static bool add_argument(const struct finished_call *finished, size_t position, GArray **results,
                         GError **err)
{
    const struct value *value = AT(finished->call->arguments, struct value, position);
    const struct optim_argument *argument = &finished->arguments->items[position];
    struct value named = {.name = value->name, .kind = value->kind, .writable = value->writable};
    bool is_result = false;

    for (size_t i = 0; i < LENGTH(value->tensors); i++) {
        const struct optim_tensor *tensor = argument_tensor(argument, i);
        struct tally changed = {0};

        if (!value->writable &&
            !find_changes(tensor, AT(value->tensors, struct tensor, i), &changed, err))
            return false;
        if (changed.count)
            report_change(finished, tensor, argument_tensor_name(value, i), changed);
        if (value->writable || changed.count)
            is_result |= share_returned(finished->returned, tensor) != RETURNS_WHOLE;
    }
    if (!is_result)
        return true;
    APPEND(results, &named);
    for (size_t i = 0; i < LENGTH(value->tensors); i++)
        if (!add_tensor(finished, argument_tensor(argument, i), *results, err))
            return false;
    return true;
}

bool results_collect(const struct finished_call *finished, struct outcome *outcome, GError **err)
{
    bool ok;

    storages_open_as_they_are();
    ok = add_returned(finished, &outcome->results, err);
    for (size_t i = 0; ok && i < finished->arguments->count; i++)
        ok = add_argument(finished, i, &outcome->results, err);
    if (!finished->path_prefix)
        record_list_free(&value_type, &outcome->results);
    return ok;
}

void results_retract(struct outcome *outcome)
{
    record_list_free(&value_type, &outcome->results);
    for (guint i = LENGTH(outcome->faults); i-- > 0;) {
        enum fault_kind kind = AT(outcome->faults, struct fault, i)->kind;

        if (kind == FAULT_UNWRITTEN_OUTPUT || kind == FAULT_INPUT_MODIFIED)
            g_array_remove_index(outcome->faults, i);
    }
}
