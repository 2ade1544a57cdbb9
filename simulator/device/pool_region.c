/* TBufPool. Its buffers are entries of the core's pool, which it keeps for life and lays afresh
 * after each Reset. So, as on the card, a queue goes on working after a Reset until InitBuffer
 * gives its entries to another. */
#include "simulator/device/pool.h"

static struct buffer *find_spare(uint32_t count)
{
    uint32_t run = 0;

    for (uint32_t i = 0; i < core->pool.count; i++) {
        run = core->pool.buffers[i].is_spare ? run + 1 : 0;
        if (run == count)
            return &core->pool.buffers[i + 1 - count];
    }
    return NULL;
}

static void mark_spare(struct buffer *first, uint32_t count, bool is_spare)
{
    for (uint32_t i = 0; i < count; i++)
        first[i].is_spare = is_spare;
}

/* `count` of the region's entries, from `index`. */
static struct buffer *entries(struct optim_region *region, uint32_t index, uint32_t count)
{
    struct buffer *first = pool_buffer(region->first);

    if (index + count > region->capacity)
        core_fatal(FAULT_API_LIMIT,
                   "brings a TBufPool to %" PRIu32 " buffers, but its type holds %" PRIu32
                   ". Raise the second argument of the template.",
                   index + count, region->capacity);
    if (!first)
        first = find_spare(region->capacity);
    if (!first)
        first = pool_lend_buffers(region->capacity);
    if (!first)
        pool_refuse_more();
    mark_spare(first, region->capacity, false);
    region->first = pool_tensor(first).buffer;
    return first + index;
}

static void check_room(const struct optim_region *region, uint32_t address, uint64_t bytes)
{
    if (address < region->start || address - region->start + bytes > region->bytes)
        core_fatal(FAULT_BUFFER_OVERFLOW,
                   "asks for %" PRIu64 " B at address %" PRIu32
                   " of UB, but its TBufPool has %" PRIu32 " B at %" PRIu32
                   ". Make the pool larger, and call InitBufPool again "
                   "after a Reset.",
                   bytes, address, region->bytes, region->start);
}

static uint32_t take_bytes(struct optim_region *region, uint64_t bytes)
{
    uint32_t address = region->next;

    check_room(region, address, bytes);
    region->next += (uint32_t)bytes;
    return address;
}

void optim_region_open(struct optim_region *region, uint32_t bytes, void *pipe,
                       struct optim_region *parent, const struct optim_region *shared,
                       struct optim_site site)
{
    uint64_t whole = round_up(bytes, BLOCK_BYTES);

    core_enter("InitBufPool", site);
    if (shared)
        check_room(shared, shared->start, whole);
    region->start = shared   ? shared->start
                    : parent ? take_bytes(parent, whole)
                             : pool_take_bytes(pipe, 1, whole);
    region->bytes = shared ? shared->bytes : (uint32_t)whole;
    region->next = region->start;
}

/* The card forgets where the pool was, so more buffers would start at address 0. */
void optim_region_reset(struct optim_region *region, struct optim_site site)
{
    struct buffer *first = pool_buffer(region->first);

    core_enter("Reset", site);
    if (first)
        pool_wait_for_freed(first, region->capacity);
    region->used = region->next = 0;
}

void optim_region_close(struct optim_region *region)
{
    struct buffer *first = core->block >= 0 ? pool_buffer(region->first) : NULL;

    if (!first)
        return;
    pool_wait_for_freed(first, region->capacity);
    mark_spare(first, region->capacity, true);
}

static struct buffer *add_buffers(struct optim_region *region, uint32_t count, uint32_t asked_bytes,
                                  bool is_queue)
{
    uint64_t bytes = round_up(asked_bytes, BLOCK_BYTES);
    struct buffer *first = entries(region, region->used, count);

    pool_lay_buffers(first, count, take_bytes(region, count * bytes), (uint32_t)bytes, is_queue);
    region->used += count;
    return first;
}

struct optim_local optim_region_buffer(struct optim_region *region, uint32_t bytes,
                                       struct optim_site site)
{
    core_enter("InitBuffer", site);
    return pool_tensor(add_buffers(region, 1, bytes, false));
}

uint32_t optim_region_queue(struct optim_region *region, struct optim_queue_plan plan,
                            struct optim_site site)
{
    core_enter("InitBuffer", site);
    return pool_bind_queue(add_buffers(region, (uint32_t)plan.slots, plan.bytes, true), plan);
}

uint32_t optim_region_serial(struct optim_region *region, uint32_t index, struct optim_site site)
{
    core_enter("GetBufHandle", site);
    return pool_tensor(entries(region, index, 1)).buffer;
}

static struct buffer *handled_buffers(uint32_t serial, uint32_t count)
{
    if (!pool_buffer(serial) || (count > 0 && !pool_buffer(serial + count - 1)))
        core_fatal(FAULT_API_LIMIT, "is given a handle of no buffer. Take it from %s.",
                   "GetBufHandle");
    return pool_buffer(serial);
}

struct optim_local optim_place_buffer(uint32_t serial, uint32_t address, uint32_t bytes,
                                      bool is_slot, struct optim_site site)
{
    core_enter("InitBufHandle", site);

    struct buffer *buffer = handled_buffers(serial, 1);
    uint64_t whole = round_up(bytes, BLOCK_BYTES);

    pool_check_place(address, whole);
    pool_lay_buffers(buffer, 1, address, (uint32_t)whole, is_slot);
    return pool_tensor(buffer);
}

uint32_t optim_bind_queue(uint32_t serial, struct optim_queue_plan plan, struct optim_site site)
{
    core_enter("InitStartBufHandle", site);
    return pool_bind_queue(handled_buffers(serial, (uint32_t)plan.slots), plan);
}
