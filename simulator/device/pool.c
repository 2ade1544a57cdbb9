/* TPipe: UB is shared out from address 0 upwards, and only ever given back whole. */
#include "simulator/device/pool.h"

#include "simulator/device/machine.h"
#include "simulator/device/sync.h"

#include <string.h>

enum { MESSAGE_BYTES = 64 }; /* at the top of UB, which is never borrowed */

void pool_forget(void)
{
    struct pool *pool = &core->pool;

    pool->owner = NULL;
    pool->first_serial += pool->count;
    pool->count = pool->lent_count = 0;
    pool->bytes = 0;
    memset(pool->queue_slots, 0, sizeof pool->queue_slots);
    pool->crowded_at = (struct optim_site){0};
    pool->recycles_events = false;
}

/* This waits until the end because FreeAllEvent, anywhere in the kernel, lifts the limit. */
void pool_check_event_supply(void)
{
    if (!core->pool.crowded_at.file || core->pool.recycles_events)
        return;
    fault_report(FAULT_API_LIMIT, SEVERITY_ERROR, core->pool.crowded_at,
                 "InitBuffer on core %d gives one queue position more than %d buffers, and the "
                 "chip has no more event ids for it. Use fewer, or let tensors share a buffer.",
                 core->block, EVENT_IDS);
}

void pool_wait_for_freed(struct buffer *first, uint32_t count)
{
    for (struct buffer *slot = first; slot < first + count; slot++)
        sync_wait_slot_flag(slot, &slot->emptied, slot->emptied.route);
}

static void wait_for_freed_slots(void)
{
    pool_wait_for_freed(core->pool.buffers, core->pool.count);
}

static void reset_modes(void)
{
    optim_set_atomic(OPTIM_ATOMIC_NONE, core->site);
    optim_set_counter_mode(false);
    optim_set_mask_words(UINT64_MAX, UINT64_MAX);
}

void optim_init_soc_state(struct optim_site site)
{
    core_enter("InitSocState", site);
    reset_modes();
}

static void start_pool(void)
{
    pool_check_event_supply();
    wait_for_freed_slots();
    pool_forget();
    memset(core->state.events_taken, 0, sizeof core->state.events_taken);
    event_emit(&CORE_EVENT(EVENT_PIPE_INIT, .number = 0));
}

void optim_pipe_open(void *pipe, struct optim_site site)
{
    /* A TPipe at file scope is made when the library is loaded, on no core. */
    if (core->block < 0)
        return;
    core_enter("TPipe", site);
    if (core->state.pipe_closed)
        sync_barrier(OPTIM_PIPE_ALL);
    core->state.pipe_closed = false;
    core->state.pipe = pipe;
    reset_modes();
    /* Another TPipe's buffers last until this one shares out UB itself. */
    if (!core->pool.owner || core->pool.owner == pipe)
        start_pool();
}

void optim_pipe_reset(struct optim_site site)
{
    core_enter("Reset", site);
    reset_modes();
    start_pool();
}

void optim_pipe_destroy(bool with_barrier, struct optim_site site)
{
    core_enter("Destroy", site);
    wait_for_freed_slots();
    if (with_barrier)
        sync_barrier(OPTIM_PIPE_ALL);
}

/* The destructor is a full barrier too. That matters only if another TPipe follows, so it is
 * emitted there, and ordinary kernels show no barrier that their source does not have. */
void optim_pipe_close(void)
{
    core->state.pipe_closed = true;
}

void *optim_pipe_current(void)
{
    return core->state.pipe;
}

static void claim_pool(void *pipe)
{
    /* Every TPipe starts at address 0, over the buffers of any other. */
    if (!core->state.pipe || (core->pool.owner && core->pool.owner != pipe))
        start_pool();
    core->state.pipe = core->pool.owner = pipe;
}

uint32_t pool_take_bytes(void *pipe, uint32_t count, uint64_t bytes)
{
    struct pool *pool = &core->pool;

    claim_pool(pipe);
    if (pool->bytes + count * bytes > core->ub_bytes)
        core_fatal(FAULT_BUFFER_OVERFLOW,
                   "asks for %" PRIu32 " x %" PRIu64 " B, which brings the kernel's buffers to "
                   "%" PRIu64 " B, but UB has %" PRIu32 " B. Use smaller tiles or fewer buffers.",
                   count, bytes, pool->bytes + count * bytes, core->ub_bytes);

    uint32_t address = pool->bytes;

    pool->bytes += (uint32_t)(count * bytes);
    return address;
}

static struct buffer *new_buffers(uint32_t count)
{
    struct buffer *first = &core->pool.buffers[core->pool.count];

    core->pool.count += count;
    return memset(first, 0, count * sizeof *first);
}

struct buffer *pool_lend_buffers(uint32_t count)
{
    if (core->pool.count + count > MAX_BUFFERS)
        return NULL;
    core->pool.lent_count += count;
    return new_buffers(count);
}

void pool_refuse_more(void)
{
    machine_unsupported(core->site, "more than 64 buffers in a TPipe and its TBufPools together");
    g_assert_not_reached();
}

static struct buffer *own_buffers(void *pipe, uint32_t count)
{
    claim_pool(pipe);

    uint32_t total = core->pool.count - core->pool.lent_count + count;

    if (total > MAX_BUFFERS)
        core_fatal(FAULT_API_LIMIT,
                   "brings the kernel to %" PRIu32 " buffers, but a TPipe holds %d. Merge small "
                   "buffers, and reach their parts with GetWithOffset.",
                   total, MAX_BUFFERS);
    if (core->pool.count + count > MAX_BUFFERS)
        pool_refuse_more();
    return new_buffers(count);
}

void pool_lay_buffers(struct buffer *first, uint32_t count, uint32_t address, uint32_t bytes,
                      bool is_queue)
{
    struct span slots = {
        .space = SPACE_UB, .address = address, .bytes = bytes, .count = count, .pitch = bytes};

    for (uint32_t i = 0; i < count; i++)
        first[i] = (struct buffer){
            .address = address + i * bytes, .bytes = bytes, .site = core->site, .tag = -1};
    event_emit(&CORE_EVENT(EVENT_BUFFER, .number = is_queue, .span_count = 1, .spans = {slots}));
}

static struct buffer *add_buffers(void *pipe, uint32_t count, uint32_t asked_bytes, bool is_queue)
{
    uint64_t bytes = round_up(asked_bytes, BLOCK_BYTES);
    struct buffer *first = own_buffers(pipe, count);

    pool_lay_buffers(first, count, pool_take_bytes(pipe, count, bytes), (uint32_t)bytes, is_queue);
    return first;
}

struct optim_local optim_init_buffer(void *pipe, uint32_t bytes, struct optim_site site)
{
    core_enter("InitBuffer", site);
    return pool_tensor(add_buffers(pipe, 1, bytes, false));
}

uint32_t pool_bind_queue(struct buffer *slots, struct optim_queue_plan plan)
{
    if (plan.slots == 0)
        core_fatal(FAULT_API_LIMIT, "gives a queue %d buffers. It needs one or more.", plan.slots);
    core->pool.queues[slots - core->pool.buffers] = (struct queue){.plan = plan, .slots = slots};
    return pool_tensor(slots).buffer;
}

static uint32_t add_queue(struct buffer *slots, struct optim_queue_plan plan)
{
    int *on_route = &core->pool.queue_slots[plan.route.from][plan.route.to];

    *on_route += plan.slots;
    if (*on_route > EVENT_IDS && !core->pool.crowded_at.file)
        core->pool.crowded_at = core->site;
    return pool_bind_queue(slots, plan);
}

uint32_t optim_init_queue(void *pipe, struct optim_queue_plan plan, struct optim_site site)
{
    core_enter("InitBuffer", site);
    return add_queue(add_buffers(pipe, (uint32_t)plan.slots, plan.bytes, true), plan);
}

uint32_t optim_init_queue_at(void *pipe, struct optim_queue_plan plan,
                             const struct optim_local *places, struct optim_site site)
{
    core_enter("InitBuffer", site);

    struct buffer *slots = own_buffers(pipe, (uint32_t)plan.slots);

    for (int i = 0; i < plan.slots; i++) {
        pool_check_place(places[i].address, places[i].bytes);
        pool_lay_buffers(&slots[i], 1, places[i].address, places[i].bytes, true);
    }
    return add_queue(slots, plan);
}

void pool_check_place(uint32_t address, uint64_t bytes)
{
    if (address + bytes > core->ub_bytes)
        core_fatal(FAULT_BUFFER_OVERFLOW,
                   "puts %" PRIu64 " B at address %" PRIu32 " of UB, which has %" PRIu32 " B. Use "
                   "smaller tiles or fewer buffers.",
                   bytes, address, core->ub_bytes);
}

struct optim_local optim_spare_ub(void)
{
    uint32_t end = MAX(core->ub_bytes - MESSAGE_BYTES, core->pool.bytes);

    return (struct optim_local){core->pool.bytes, end - core->pool.bytes, BUFFER_BORROWED};
}
