/* Queues. A slot goes round AllocTensor, EnQue, DeQue and FreeTensor. EnQue sets a flag from the
 * pipe that filled it, for which DeQue waits; FreeTensor sets one the other way, for which the
 * slot's next AllocTensor waits. That is all the synchronisation that a queue gives. */
#include "simulator/device/pool.h"
#include "simulator/device/sync.h"

#include <string.h>

static struct queue *enter_queue(const char *api, uint32_t serial, struct optim_site site)
{
    const struct buffer *first = pool_buffer(serial);

    core_enter(api, site);
    if (!first)
        core_fatal(FAULT_API_LIMIT, "uses a queue that has no buffers. %s",
                   serial ? "A Reset or a second TPipe took them: call InitBuffer again."
                          : "Call InitBuffer on it first.");
    return &core->pool.queues[first - core->pool.buffers];
}

static struct optim_route way_back(const struct queue *queue)
{
    return (struct optim_route){queue->plan.route.to, queue->plan.route.from};
}

static void emit_call(const struct buffer *slot, bool allocates)
{
    static struct event event = {
        .kind = EVENT_QUEUE_CALL, .span_count = 1, .spans = {{.space = SPACE_UB, .count = 1}}};

    core_stamp_event(&event);
    event.number = allocates;
    event.spans[0].address = slot->address;
    event.spans[0].bytes = event.spans[0].pitch = slot->bytes;
    event_emit_cost(&event);
}

/* The slot behind a tensor that is handed to a queue. */
static struct buffer *slot_of(const struct queue *queue, const struct optim_local *tensor)
{
    struct buffer *slot = pool_buffer(tensor->buffer);

    if (!slot)
        core_fatal(FAULT_API_LIMIT, "is given a tensor that has no buffer. Take it from %s.",
                   "AllocTensor or DeQue");
    if (slot < queue->slots || slot >= queue->slots + queue->plan.slots)
        core_fault(
            FAULT_API_LIMIT, SEVERITY_WARNING,
            "is given a tensor of another buffer (%s:%d). Hand each tensor to its own queue; "
            "TQueBind passes one from a copy in to a copy out.",
            SITE_ARGS(slot->site));
    else if (slot->state == SLOT_FREE)
        core_fatal(FAULT_API_LIMIT, "is given a tensor that is already free. Call %s once, last.",
                   "FreeTensor");
    return slot;
}

static struct buffer *next_free_slot(struct queue *queue)
{
    for (int tried = 0; tried < queue->plan.slots; tried++) {
        struct buffer *slot = &queue->slots[queue->cursor];

        queue->cursor = queue->cursor + 1 < queue->plan.slots ? queue->cursor + 1 : 0;
        if (slot->state == SLOT_FREE)
            return slot;
    }
    core_fatal(FAULT_DEADLOCK,
               "waits for ever: no buffer of the queue is free (it has %d; one was taken at "
               "%s:%d). Call FreeTensor before this, or give the queue more buffers.",
               queue->plan.slots, SITE_ARGS(queue->slots[queue->cursor].taken_at));
}

struct optim_local optim_alloc_tensor(uint32_t queue, struct optim_site site)
{
    struct queue *q = enter_queue("AllocTensor", queue, site);
    struct buffer *slot = next_free_slot(q);

    slot->state = SLOT_HELD;
    slot->taken_at = site;
    emit_call(slot, true);
    sync_wait_slot_flag(slot, &slot->emptied, way_back(q));
    return pool_tensor(slot);
}

static void join_line(struct queue *q, const struct buffer *slot)
{
    if (q->queued >= MIN(q->plan.depth, MAX_BUFFERS))
        core_fatal(FAULT_API_LIMIT,
                   "overfills a queue of depth %d. Call DeQue first, or raise the depth in the "
                   "queue's type.",
                   q->plan.depth);
    q->line[q->queued++] = (uint8_t)(slot - core->pool.buffers);
}

void optim_enque(uint32_t queue, struct optim_route route, const struct optim_local *tensor,
                 struct optim_site site)
{
    struct queue *q = enter_queue("EnQue", queue, site);
    struct buffer *slot = slot_of(q, tensor);

    if (slot->state == SLOT_QUEUED)
        core_fatal(FAULT_API_LIMIT, "is given a tensor that is already queued. Call %s first.",
                   "DeQue");
    if (q->plan.depth > 0)
        join_line(q, slot);
    slot->state = SLOT_QUEUED;
    emit_call(slot, false);
    sync_set_slot_flag(slot, &slot->filled, route);
}

static void take_filled(struct buffer *slot, struct optim_route route)
{
    if (slot->state == SLOT_QUEUED)
        slot->state = SLOT_HELD;
    emit_call(slot, false);
    sync_wait_slot_flag(slot, &slot->filled, route);
}

struct optim_local optim_deque(uint32_t queue, struct optim_route route, struct optim_site site)
{
    struct queue *q = enter_queue("DeQue", queue, site);

    if (q->queued == 0)
        core_fatal(FAULT_DEADLOCK,
                   "waits for ever: the queue (%s:%d) is empty. Each DeQue needs an earlier EnQue.",
                   SITE_ARGS(q->slots->site));

    struct buffer *slot = &core->pool.buffers[q->line[0]];

    memmove(q->line, q->line + 1, (size_t)--q->queued);
    take_filled(slot, route);
    return pool_tensor(slot);
}

void optim_deque_in_place(uint32_t queue, const struct optim_local *tensor, struct optim_site site)
{
    struct queue *q = enter_queue("DeQue", queue, site);
    struct buffer *slot = slot_of(q, tensor);

    if (slot->state != SLOT_QUEUED)
        core_fatal(FAULT_DEADLOCK,
                   "waits for ever: the tensor (taken at %s:%d) is not queued. Each DeQue needs an "
                   "earlier EnQue.",
                   SITE_ARGS(slot->taken_at));
    take_filled(slot, q->plan.route);
}

void optim_free_tensor(uint32_t queue, const struct optim_local *tensor, struct optim_site site)
{
    struct queue *q = enter_queue("FreeTensor", queue, site);
    struct buffer *slot = slot_of(q, tensor);

    slot->state = SLOT_FREE;
    emit_call(slot, false);
    sync_set_slot_flag(slot, &slot->emptied, way_back(q));
}

void optim_free_all_events(uint32_t queue, struct optim_site site)
{
    struct queue *q = enter_queue("FreeAllEvent", queue, site);

    core->pool.recycles_events = true;
    for (int i = 0; i < q->plan.slots; i++)
        sync_wait_slot_flag(&q->slots[i], &q->slots[i].emptied, way_back(q));
}

struct optim_queue_state optim_query_queue(uint32_t queue, struct optim_site site)
{
    const struct queue *q = enter_queue("A queue query", queue, site);
    struct optim_queue_state state = {.queued = q->queued};

    for (int i = 0; i < q->plan.slots; i++)
        state.free_slots += q->slots[i].state == SLOT_FREE;
    return state;
}
