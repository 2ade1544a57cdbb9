/* Each 32 B block of UB names the slot that it lies in, so an access finds its buffer at once. */
#include "simulator/timing/buffers.h"

#include "simulator/observe/spans.h"

#include <string.h>

struct slot {
    guint buffer;
    uint64_t start;
    uint64_t bytes;
    uint64_t counted; /* accesses that end at or before this address add nothing new */
};

/* Of the block on one seat. */
struct ub {
    GArray *turns;                    /* int64_t, for each buffer */
    struct slot slots[UINT8_MAX + 1]; /* more than the 64 that the device allows */
    int slot_count;
    uint64_t allocated_bytes;
    uint64_t touched_bytes; /* outside the buffers */
    uint8_t owners[];       /* for each block, its index in `slots`, or 0 */
};

static struct call {
    GArray *buffers; /* struct buffer_stats */
    uint64_t block_count;
    struct ub *seats[SEAT_LIMIT];
} call;

static struct ub *ub;

static void release(void)
{
    g_clear_pointer(&call.buffers, g_array_unref);
    for (int seat = 0; seat < SEAT_LIMIT; seat++) {
        if (call.seats[seat])
            g_array_unref(call.seats[seat]->turns);
        g_free(call.seats[seat]);
    }
    call = (struct call){0};
}

void buffers_begin(const struct chip *chip)
{
    release();
    call.block_count = (uint64_t)chip->ub_bytes / CHIP_BLOCK_BYTES;
}

static int compare_buffers(const void *left, const void *right)
{
    const struct location *a = &((const struct buffer_stats *)left)->at;
    const struct location *b = &((const struct buffer_stats *)right)->at;

    return a->file != b->file ? g_strcmp0(a->file, b->file) : a->line - b->line;
}

GArray *buffers_end(void)
{
    GArray *list = g_steal_pointer(&call.buffers);

    if (list)
        g_array_sort(list, compare_buffers);
    release();
    return list;
}

void buffers_reset(void)
{
    if (ub->slot_count)
        memset(ub->owners, 0, call.block_count);
    ub->slot_count = 0;
}

void buffers_resume_block(int seat)
{
    if (!call.seats[seat]) {
        call.seats[seat] = g_malloc0(sizeof(struct ub) + call.block_count + 1);
        call.seats[seat]->turns = g_array_new(false, true, sizeof(int64_t));
    }
    ub = call.seats[seat];
}

void buffers_begin_block(int seat)
{
    buffers_resume_block(seat);
    buffers_reset();
    ub->allocated_bytes = ub->touched_bytes = 0;
    g_array_set_size(ub->turns, 0);
}

static guint buffer_index(const struct event *event)
{
    struct buffer_stats wanted = {.at = {intern(event->site.file), event->site.line},
                                  .is_queue = event->number != 0};

    for (guint i = 0; i < LENGTH(call.buffers); i++) {
        const struct buffer_stats *stats = AT(call.buffers, struct buffer_stats, i);

        if (compare_buffers(stats, &wanted) == 0 && stats->is_queue == wanted.is_queue)
            return i;
    }
    APPEND(&call.buffers, &wanted);
    return call.buffers->len - 1;
}

static uint64_t block_of(uint64_t address)
{
    return MIN(address / CHIP_BLOCK_BYTES, call.block_count);
}

void buffers_add(const struct event *event)
{
    const struct span *slots = &event->spans[0];
    guint index = buffer_index(event);
    struct buffer_stats *stats = AT(call.buffers, struct buffer_stats, index);

    stats->slots = MAX(stats->slots, (int)slots->count);
    stats->slot_bytes = MAX(stats->slot_bytes, (int64_t)slots->bytes);
    ub->allocated_bytes = MAX(ub->allocated_bytes, span_end(slots));
    for (uint64_t i = 0; i < slots->count && ub->slot_count < UINT8_MAX; i++) {
        uint64_t start = slots->address + i * slots->pitch;
        uint64_t first = block_of(start);

        ub->slots[++ub->slot_count] = (struct slot){index, start, slots->bytes, 0};
        memset(ub->owners + first, ub->slot_count,
               block_of(start + slots->bytes + CHIP_BLOCK_BYTES - 1) - first);
    }
}

static struct slot *slot_at(uint64_t address)
{
    uint8_t owner = ub->owners[block_of(address)];

    return owner ? &ub->slots[owner] : NULL;
}

void buffers_count_turn(const struct span *slot)
{
    const struct slot *found = slot_at(slot->address);

    if (!found)
        return;

    struct buffer_stats *stats = AT(call.buffers, struct buffer_stats, found->buffer);

    if (ub->turns->len <= found->buffer)
        g_array_set_size(ub->turns, found->buffer + 1);

    int64_t turns = ++*AT(ub->turns, int64_t, found->buffer);

    stats->turns = MAX(stats->turns, turns);
}

/* An access that runs on into the next slot uses that one too. */
G_GNUC_NO_INLINE void buffers_touch(const struct span *span, enum pipe pipe)
{
    uint64_t end = span_bytes(span) ? span_end(span) : 0;

    for (uint64_t at = span->address; at < end;) {
        struct slot *slot = slot_at(at);

        if (!slot || at >= slot->start + slot->bytes) {
            ub->touched_bytes = MAX(ub->touched_bytes, end);
            return;
        }

        struct buffer_stats *stats = AT(call.buffers, struct buffer_stats, slot->buffer);
        int64_t reach = (int64_t)MIN(end - slot->start, slot->bytes);

        stats->touched_bytes = MAX(stats->touched_bytes, reach);
        slot->counted = slot->start + (uint64_t)MIN(stats->touched_bytes, (int64_t)slot->bytes);
        if (pipe == PIPE_LOAD)
            stats->copied_in = true;
        else if (pipe == PIPE_STORE)
            stats->copied_out = true;
        at = slot->start + slot->bytes;
    }
}

void buffers_touch_element(const struct span *element)
{
    if (element->address + element->bytes >
        ub->slots[ub->owners[block_of(element->address)]].counted)
        buffers_touch(element, PIPE_SCALAR);
}

int64_t buffers_peak_bytes(void)
{
    return (int64_t)(ub->allocated_bytes ? ub->allocated_bytes : ub->touched_bytes);
}
