#include "simulator/program/transfers.h"

#include "base/text.h"
#include "simulator/device/allocation.h"
#include "simulator/faults/faults.h"
#include "simulator/faults/undefined.h"
#include "simulator/host/elements.h"
#include "simulator/host/runtime.h"
#include "simulator/host/work.h"
#include "simulator/timing/timing.h"

/* Either byte, repeated, is a large plain number in every type. A NaN would slip through the common
 * test `error > tolerance`. */
enum { SPOILT_BYTE = 0x5a, OTHER_SPOILT_BYTE = 0x4b };

static bool spoils_results;
static double synchronized_us; /* the device's time when the host last waited for it */

static void on_synchronize(void)
{
    synchronized_us = timing_elapsed_us();
}

/* For the fault checks alone. Closes the storages again. */
static void report_move(const struct optim_tensor *to, const struct optim_tensor *from,
                        struct optim_caller by)
{
    struct event event = {.kind = EVENT_HOST_WORK,
                          .site = by.site,
                          .api = by.api,
                          .dtype = to->dtype,
                          .number = !to->on_device || (from && !from->on_device)};

    if (to->on_device)
        event.spans[event.span_count++] = work_span(to, true);
    if (from && from->on_device)
        event.spans[event.span_count++] = work_span(from, false);
    if (event.span_count)
        event_emit_access(&event);
    storages_close();
}

static void check_written(const struct optim_tensor *result, const char *name)
{
    size_t bytes = tensor_extent(result);
    size_t unwritten = gm_count_unwritten(result->data, bytes);

    if (unwritten)
        fault_report_cause(
            FAULT_UNWRITTEN_OUTPUT, SEVERITY_ERROR, name, storage_culprit(result->storage),
            "nothing wrote %zu of the %zu bytes that the %s copies to the host, the "
            "first at offset %zu; check that the cores' shares and their last tiles cover "
            "them all, or clear the memory with aclrtMemset",
            unwritten, bytes, name, gm_first_unwritten(result->data, bytes));
}

/* Only a warning, since the launch that is still running may not be the one that wrote these. */
static void check_synchronized(const struct optim_tensor *result, struct optim_caller by)
{
    struct optim_site writer = gm_last_writer(result->data);

    if (writer.file && timing_elapsed_us() > synchronized_us)
        fault_report(FAULT_PIPE_HAZARD, SEVERITY_WARNING, by.site,
                     "%s reads what the kernel writes at %s:%d, and on a card does not wait for "
                     "the launch to end; call aclrtSynchronizeStream first",
                     by.api, writer.file, writer.line);
}

static void take_result(const struct optim_tensor *result, struct optim_caller by)
{
    const char *name = internf("%s at %s:%d", by.api, by.site.file, by.site.line);

    event_emit(&(struct event){.kind = EVENT_RESULT,
                               .site = by.site,
                               .api = name,
                               .dtype = result->dtype,
                               .span_count = 1,
                               .spans = {work_span(result, false)}});
    check_written(result, name);
    undefined_check_result(name, result->data, tensor_extent(result), result->data);
    check_synchronized(result, by);
}

static void spoil(char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = bytes[i] == SPOILT_BYTE ? OTHER_SPOILT_BYTE : SPOILT_BYTE;
}

static bool copy(const struct optim_tensor *to, const struct optim_tensor *from,
                 struct optim_caller by)
{
    bool is_result = from->on_device && !to->on_device;

    if (!optim_tensor_elements(to))
        return true;

    g_autoptr(OptimTensor) apart = elements_apart(from, to, by);

    if (!apart)
        return false;
    elements_move(to, apart);
    if (to->on_device && !from->on_device && tensor_extent(to) == to->storage->bytes)
        allocation_at(to->data)->role = GM_ARGUMENT;
    if (is_result)
        take_result(from, by);
    if (is_result && spoils_results)
        spoil(to->data, tensor_extent(to));
    report_move(to, from, by);
    return true;
}

static void fill(const struct optim_tensor *to, struct optim_scalar byte, struct optim_caller by)
{
    if (!optim_tensor_elements(to))
        return;
    elements_fill(to, byte);
    report_move(to, NULL, by);
}

void transfers_begin(bool spoils)
{
    static const struct runtime_client program = {copy, fill, on_synchronize};

    spoils_results = spoils;
    runtime_serve(&program);
}
