/* GatherMask, which puts the elements that a pattern of bits chooses side by side. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/footprint.h"
#include "simulator/device/hollow.h"
#include "simulator/device/vector.h"

#include <limits.h>

/* The built-in patterns, for eight elements. */
static const uint8_t patterns[] = {0, 0x55, 0xaa, 0x11, 0x22, 0x44, 0x88, 0xff};

/* The call with its fields narrowed, and a place in its source. */
struct cursor {
    struct optim_compaction call;
    uint32_t size;
    uint32_t repeat;
    uint64_t element; /* the next to be tried */
};

static bool is_chosen(const struct cursor *cursor)
{
    const struct optim_compaction *call = &cursor->call;
    uint64_t row = (uint64_t)cursor->repeat * call->bits_stride * BLOCK_BYTES;
    uint8_t bits = call->bits ? core->ub[call->bits->address + row + cursor->element / CHAR_BIT]
                              : patterns[call->pattern];

    return bits >> cursor->element % CHAR_BIT & 1;
}

/* Finds the offset of the next chosen element. */
static bool advance(struct cursor *cursor, uint64_t *offset)
{
    const struct optim_compaction *call = &cursor->call;

    for (; cursor->repeat < call->repeats; cursor->repeat++, cursor->element = 0)
        for (; cursor->element < call->count; cursor->element++)
            if (is_chosen(cursor)) {
                uint64_t byte = cursor->element++ * cursor->size;
                uint64_t block = (uint64_t)cursor->repeat * call->strides.repeat +
                                 byte / BLOCK_BYTES * call->strides.block;

                *offset = block * BLOCK_BYTES + byte % BLOCK_BYTES;
                return true;
            }
    return false;
}

static struct cursor start_of(const struct optim_compaction *asked)
{
    struct cursor start = {*asked, .size = element_bytes(asked->dtype)};
    struct optim_compaction *call = &start.call;

    if (!call->bits && (call->pattern == 0 || call->pattern >= G_N_ELEMENTS(patterns)))
        core_fatal(FAULT_API_LIMIT,
                   "has the pattern %" PRIu32 ", but the built-in ones are 1 to 7.", call->pattern);
    if (!call->is_counted)
        call->count = REPEAT_BYTES / start.size;
    call->repeats = narrow_field(call->repeats, UINT16_MAX, "repeat count");
    call->strides.block = narrow_field(call->strides.block, UINT8_MAX, "block stride");
    if (call->repeats > 1)
        call->strides.repeat = narrow_field(call->strides.repeat, UINT16_MAX, "repeat stride");
    if (call->repeats > 1 && call->bits)
        call->bits_stride = narrow_field(call->bits_stride, UINT8_MAX, "pattern stride");
    return start;
}

static void read_bits(const struct optim_compaction *call, struct event *event)
{
    event->spans[0] = ub_span(0, round_up(call->count, CHAR_BIT) / CHAR_BIT, false);
    event->spans[0].count = call->repeats;
    event->spans[0].pitch = (uint64_t)call->bits_stride * BLOCK_BYTES;
    event->span_count = 1;
    access_operand(&event->spans[0], call->bits, BLOCK_BYTES, "pattern");
    hollow_require(&event->spans[0]);
    event_emit_access(event);
}

/* Checks the destination and the source, and gives them to the event. Returns the number kept. */
static uint64_t check_operands(struct cursor cursor, struct event *event)
{
    uint64_t kept = 0, extent = 0, offset = 0;

    /* More than UB holds is out of bounds however many more follow. */
    for (; kept <= core->ub_bytes && advance(&cursor, &offset); kept++)
        extent = MAX(extent, offset + cursor.size);
    event->span_count = 0;
    vector_operand(event, cursor.call.to, kept * cursor.size, true, "destination");
    vector_operand(event, cursor.call.from, extent, false, "source");
    return kept;
}

static void move_kept(struct cursor cursor, const struct event *event)
{
    const struct span *to = &event->spans[0], *from = &event->spans[1];
    g_auto(Footprint) read =
        footprint_over(from->address, from->address + from->bytes, cursor.size);
    g_autofree uint8_t *kept = g_malloc(to->bytes);
    struct event write = *event;
    bool overtakes = false;

    for (uint64_t done = 0, offset = 0; advance(&cursor, &offset); done += cursor.size) {
        footprint_add(&read, from->address + offset);
        overtakes |= from->address + offset - to->address < done;
        element_move(kept + done, core->ub + from->address + offset, cursor.call.dtype);
    }
    if (overtakes)
        access_report_overlap("source");
    footprint_emit_reads(&read, *event);
    write.span_count = 1;
    event_emit_access(&write);
    memcpy(core->ub + to->address, kept, to->bytes);
}

struct event compaction_event(enum optim_dtype dtype, uint64_t repeats)
{
    return CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = dtype, .cost = COST_COMPACT,
                      .repeats = (int64_t)repeats);
}

uint64_t optim_compact(const struct optim_compaction *call, struct optim_site site)
{
    core_enter(call->api, site);
    hollow_go_blind();
    optim_set_counter_mode(false);
    optim_set_mask_words(0, call->count);

    struct cursor start = start_of(call);
    uint64_t row_repeats =
        round_up((uint64_t)start.call.count * start.size, REPEAT_BYTES) / REPEAT_BYTES;
    struct event event = compaction_event(call->dtype, start.call.repeats * row_repeats);

    core->state.vector.kept = (struct result_register){true, {0}};
    if (event.repeats == 0)
        return 0;
    if (call->bits)
        read_bits(&start.call, &event);

    uint64_t kept = check_operands(start, &event);

    if (kept > 0)
        move_kept(start, &event);
    event_emit_cost(&event);
    core->state.vector.kept.words[0] = kept;
    return kept;
}
