/* The bounds and alignment checks that every access of a kernel passes.
 *
 * When one of them returns, the memory is safe to touch, even if a fault was reported. An access
 * for which that cannot be said stops the launch. In a hollow call, what is read is also known,
 * unless the API call is blind. */
#pragma once

#include "simulator/device/allocation.h"
#include "simulator/device/hollow.h"
#include "simulator/device/lazy_loads.h"
#include "simulator/device/pool.h"
#include "simulator/observe/spans.h"

/* The slow halves of the two checks below, for an access that is not plainly within bounds. */
struct allocation *access_gm_outside(const uint8_t *address, uint64_t bytes, bool is_write);
void access_ub_outside(const struct optim_local *tensor, uint32_t address, uint64_t bytes,
                       bool is_write);

void access_refuse_constant(uint64_t bytes);

/* For a pointer, which belongs to no buffer, whose access ends behind the last of them. */
void access_ub_beyond_pool(uint64_t end, bool is_write);

static inline struct allocation *access_gm(const uint8_t *address, uint64_t bytes, bool is_write)
{
    struct allocation *allocation = allocation_at(address);

    if (!allocation || address < allocation->base ||
        (uint64_t)(address - allocation->base) + bytes > allocation->bytes)
        allocation = access_gm_outside(address, bytes, is_write);
    if (is_write && allocation->is_constant)
        access_refuse_constant(bytes);
    if (is_write && G_UNLIKELY(allocation->is_input))
        lazy_loads_finish();
    if (is_write)
        core_copy_site(&allocation->last_writer);
    else if (G_UNLIKELY(allocation->awaits_poison))
        gm_settle(address);
    else if (G_UNLIKELY(hollow_is_on) && !core->is_blind)
        hollow_require_gm(address, bytes);
    return allocation;
}

/* `address` is where the access through `tensor` starts. */
static inline void access_ub(const struct optim_local *tensor, uint32_t address, uint64_t bytes,
                             bool is_write)
{
    const struct buffer *buffer = pool_buffer(tensor->buffer);

    if (!buffer || address < buffer->address || address - buffer->address + bytes > buffer->bytes)
        access_ub_outside(tensor, address, bytes, is_write);
    if (G_UNLIKELY(lazy_load_count))
        lazy_loads_meet(address, bytes, is_write);
    if (!is_write && G_UNLIKELY(hollow_is_on) && !core->is_blind)
        hollow_require_ub(address, bytes);
}

/* Checks an operand of an instruction, and fills in the span's space and address. `role` is how a
 * fault calls it: "destination". */
void access_operand(struct span *span, const struct optim_local *tensor, uint32_t alignment,
                    const char *role);

/* Checks that an instruction which goes through `count` elements of two operands, a repeat at a
 * time, reads each source element before it overwrites it. */
void access_check_overlap(const struct span *to, const struct span *from, uint64_t count);
/* For a destination that may not touch another operand at all. */
void access_check_apart(const struct span *to, const struct span *from, const char *role);
void access_report_overlap(const char *role);
