/* What is said, and what is done, about an access that leaves its bounds. */
#include "simulator/device/access.h"

#include <string.h>

static const char *verb(bool is_write)
{
    return is_write ? "writes" : "reads";
}

/* So that a stray read finds poison, which the allocation itself has only up to its padding. */
static void poison_outside(const struct allocation *allocation, int64_t start, int64_t end)
{
    int64_t behind = MAX(start, (int64_t)allocation->padded_bytes);

    if (start < 0)
        memset(allocation->base + start, core->poison, (size_t)(MIN(end, 0) - start));
    if (end > behind)
        memset(allocation->base + behind, core->poison, (size_t)(end - behind));
}

struct allocation *access_gm_outside(const uint8_t *address, uint64_t bytes, bool is_write)
{
    struct allocation *allocation = allocation_at(address);

    if (!allocation)
        core_fatal(FAULT_OUT_OF_BOUNDS, "%s %" PRIu64 " B of GM %s", verb(is_write), bytes,
                   (uintptr_t)address < (1U << GM_GRANULE_BITS)
                       ? "through a null pointer. Call SetGlobalBuffer first, with a tensor that "
                         "was passed."
                       : "far from any device tensor. Check the offset for overflow or a negative "
                         "value, and that the host passed device memory.");

    const char *name = allocation->name ? allocation->name : "a tensor";
    const char *cause = internf("%s GM outside %s", verb(is_write), gm_lasting_name(address));
    int64_t start = address - allocation->base;
    int64_t end = start + (int64_t)bytes;
    /* The vendor's own template rounds its last copy up to a whole block. */
    uint64_t tolerated =
        is_write ? round_up(allocation->bytes, BLOCK_BYTES) : allocation->padded_bytes;

    if (start >= 0 && (uint64_t)end <= tolerated) {
        core_fault_cause(
            FAULT_OUT_OF_BOUNDS, SEVERITY_WARNING, cause,
            "%s %" PRIu64 " B past the end of %s (%zu B). That is the allocator's padding, "
            "unless the tensor is a view. Use DataCopyPad with the exact length of the tail.",
            verb(is_write), (uint64_t)end - allocation->bytes, name, allocation->bytes);
        return allocation;
    }
    core_fault_cause(FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, cause,
                     "%s bytes %" PRId64 " to %" PRId64
                     " of %s, which has %zu. Check the offset, and "
                     "the length of the last tile and of the last core's share.",
                     verb(is_write), start, end - 1, name, allocation->bytes);
    if (bytes > (uint64_t)(allocation->territory + allocation->territory_bytes - address))
        launch_abort();
    if (!is_write)
        poison_outside(allocation, start, end);
    return allocation;
}

void access_refuse_constant(uint64_t bytes)
{
    core_fatal(FAULT_OUT_OF_BOUNDS,
               "writes %" PRIu64 " B to a constant table. Use the workspace instead.", bytes);
}

static const char *ub_cause(bool is_write)
{
    return is_write ? "writes UB outside a buffer" : "reads UB outside a buffer";
}

void access_ub_beyond_pool(uint64_t end, bool is_write)
{
    core_fault_cause(FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, ub_cause(is_write),
                     "%s byte %" PRIu64 " of UB, which has %" PRIu32 ", and whose buffers end at "
                     "%" PRIu32 ". Check the index.",
                     verb(is_write), end - 1, core->ub_bytes, core->pool.bytes);
    if (end > core->ub_bytes)
        launch_abort();
}

void access_ub_outside(const struct optim_local *tensor, uint32_t address, uint64_t bytes,
                       bool is_write)
{
    const struct buffer *buffer = pool_buffer(tensor->buffer);

    if (tensor->buffer == BUFFER_BORROWED && address + bytes <= core->ub_bytes)
        return;
    if (!buffer)
        core_fatal(FAULT_OUT_OF_BOUNDS, "%s a LocalTensor that has no buffer. %s", verb(is_write),
                   tensor->buffer
                       ? "A Reset or a second TPipe took it: call InitBuffer again."
                       : "Call InitBuffer, then take the tensor from its queue or TBuf.");

    int64_t start = (int32_t)(address - buffer->address);

    core_fault_cause(
        FAULT_OUT_OF_BOUNDS, SEVERITY_ERROR, ub_cause(is_write),
        "%s bytes %" PRId64 " to %" PRId64 " of a UB buffer that has %" PRIu32
        " (InitBuffer at %s:%d). Make the buffer larger, or the count or offset smaller.",
        verb(is_write), start, start + (int64_t)bytes - 1, buffer->bytes, SITE_ARGS(buffer->site));
    if (address + bytes > core->ub_bytes)
        launch_abort();
}

void access_operand(struct span *span, const struct optim_local *tensor, uint32_t alignment,
                    const char *role)
{
    span->space = SPACE_UB;
    span->address = tensor->address;
    access_ub(tensor, tensor->address, span_extent(span), span->is_write);
    if (tensor->address % alignment != 0)
        core_fault(FAULT_MISALIGNED, SEVERITY_ERROR,
                   "has its %s %" PRIu32 " B past a %" PRIu32 " B boundary of UB. Round offsets "
                   "and row lengths in UB up to a multiple of %" PRIu32 " B.",
                   role, tensor->address % alignment, alignment, alignment);
}

static bool intersect(uint64_t start, uint64_t end, uint64_t other_start, uint64_t other_end)
{
    return start < other_end && other_start < end;
}

/* Whether the repeats before some point write what those after it have still to read. */
static bool overtakes(const struct span *to, const struct span *from, uint64_t count)
{
    uint64_t to_size = to->bytes / count;
    uint64_t from_size = from->bytes / count;
    uint64_t step = REPEAT_BYTES / MAX(to_size, from_size);

    for (uint64_t done = step; done < count; done += step)
        if (intersect(to->address, to->address + done * to_size, from->address + done * from_size,
                      from->address + from->bytes))
            return true;
    return false;
}

void access_check_overlap(const struct span *to, const struct span *from, uint64_t count)
{
    int64_t distance = (int64_t)(to->address - from->address);
    bool same_width = to->bytes == from->bytes;

    if ((same_width && distance == 0) || !spans_meet(to, from))
        return;
    if ((same_width && ABS(distance) < REPEAT_BYTES) || overtakes(to, from, count))
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "has a destination that partly overlaps its source (they start %" PRId64
                   " B apart), so the card may overwrite elements before it reads them. Use "
                   "another buffer.",
                   ABS(distance));
}

void access_report_overlap(const char *role)
{
    core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
               "has a destination that overlaps its %s, so the card may overwrite elements before "
               "it reads them. Use another buffer.",
               role);
}

void access_check_apart(const struct span *to, const struct span *from, const char *role)
{
    if (spans_meet(to, from))
        access_report_overlap(role);
}
