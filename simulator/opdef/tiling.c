/* Runs the tiling function, and checks that what it leaves can be launched. */
#include "simulator/device/machine.h"
#include "simulator/faults/faults.h"
#include "simulator/opdef/host_step.h"
#include "simulator/opdef/invocation.h"

#include <string.h>

/* CANN sizes the buffer by the operator's largest tiling struct. A kernel copies that to its stack
 * of 32 KiB, so no operator that works needs more than this. */
enum { TILING_CAPACITY = 64 << 10 };

static struct optim_tiling_buffer *open_buffer; /* while a tiling function runs */

static void report_overflow(struct optim_site site, size_t bytes, size_t room)
{
    fault_report(FAULT_BUFFER_OVERFLOW, SEVERITY_ERROR, site,
                 "%zu bytes of tiling data do not fit in the %zu that there is room for. Pass "
                 "GetCapacity() as the room, and move large tables into the workspace.",
                 bytes, room);
}

bool optim_tiling_save(void *to, size_t room, const void *from, size_t bytes,
                       struct optim_site site)
{
    size_t offset = open_buffer ? (uintptr_t)to - (uintptr_t)open_buffer->data : SIZE_MAX;
    bool is_in_buffer = open_buffer && offset <= open_buffer->capacity;

    if (is_in_buffer)
        room = MIN(room, open_buffer->capacity - offset);
    if (bytes > room) {
        report_overflow(site, bytes, room);
        return false;
    }
    memcpy(to, from, bytes);
    if (is_in_buffer) {
        open_buffer->saved_bytes = offset + bytes;
        open_buffer->saved_at = site;
    }
    return true;
}

static bool run_step(struct invocation *invocation, enum optim_step step, const char *name)
{
    const struct optim_callback *callback = &invocation->definition->registration->steps[step];
    struct step_failure failure;

    return !callback->invoke || host_step_run(callback, &invocation->node, &failure) ||
           invocation_refuse(invocation, failure.site, "the %s function of %s failed%s", name,
                             invocation->node.type, failure.reason);
}

static bool check_block_dim(struct invocation *invocation, struct optim_site function)
{
    const struct optim_tiling *tiling = &invocation->node.tiling;
    struct optim_site site = tiling->block_dim_at.file ? tiling->block_dim_at : function;

    if (tiling->block_dim)
        return true;
    fault_report(FAULT_API_LIMIT, SEVERITY_ERROR, site,
                 "the tiling function %s, so no core would run. Call context->SetBlockDim() with "
                 "the number of cores to use, at least 1, on every path.",
                 tiling->block_dim_at.file ? "sets a blockDim of 0" : "sets no blockDim");
    return invocation_abort(invocation, site);
}

static bool check_data_size(struct invocation *invocation)
{
    const struct optim_tiling_buffer *buffer = &invocation->node.tiling.buffer;

    if (buffer->bytes > buffer->capacity) {
        report_overflow(buffer->sized_at, buffer->bytes, buffer->capacity);
        return invocation_abort(invocation, buffer->sized_at);
    }
    if (buffer->bytes || !buffer->saved_bytes)
        return true;
    fault_report(FAULT_UNINITIALIZED, SEVERITY_ERROR, buffer->saved_at,
                 "the tiling data is saved here, but its size is left at 0, so none of it reaches "
                 "the kernel. Call GetRawTilingData()->SetDataSize(tiling.GetDataSize()).");
    return invocation_abort(invocation, buffer->saved_at);
}

bool tiling_run(struct invocation *invocation)
{
    struct optim_tiling_buffer *buffer = &invocation->node.tiling.buffer;
    bool tiled;

    buffer->capacity = TILING_CAPACITY;
    buffer->data = invocation_allocate(invocation, TILING_CAPACITY, 1);
    memset(buffer->data, machine_settings()->poison, TILING_CAPACITY);
    open_buffer = buffer;
    tiled = run_step(invocation, OPTIM_STEP_PARSE, "TilingParse") &&
            run_step(invocation, OPTIM_STEP_TILE, "tiling");
    open_buffer = NULL;
    return tiled &&
           check_block_dim(invocation,
                           invocation->definition->registration->steps[OPTIM_STEP_TILE].site) &&
           check_data_size(invocation);
}
