/* Gather and Gatherb, which fetch elements or blocks by their offsets in bytes. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/footprint.h"
#include "simulator/device/repeat.h"

enum { ELEMENTS_PER_STEP = 5 }; /* of COST_GATHER */

struct gathering {
    const struct optim_vector *call;
    struct sweep sweep;
    uint32_t size; /* of what an offset points at */
    struct walk to;
    struct walk offsets;
    uint64_t lowest; /* from the start of the source */
    uint64_t highest;
    int64_t count;
};

/* From the start of the source. */
static uint64_t offset_of(const struct gathering *gathering, int64_t repeat, uint32_t lane)
{
    const struct optim_vector *call = gathering->call;
    uint64_t index = (uint64_t)repeat * gathering->sweep.lanes + lane;

    /* The card adds them in 32 bits, so a base makes up for offsets below zero. */
    return (uint32_t)(call->scalar +
                      element_load(core->ub + call->selector->address + index * 4, OPTIM_UINT32));
}

#define EACH_LANE(sweep)                                                                           \
    for (int64_t repeat = 0; repeat < (sweep)->repeats; repeat++)                                  \
        for (uint32_t lane = 0; lane < (sweep)->lanes; lane++)                                     \
            if (lane_is_set(sweep_mask(sweep, repeat), lane))

static void check_source(struct gathering *gathering)
{
    uint64_t any_bits = 0;

    gathering->lowest = UINT64_MAX;
    EACH_LANE(&gathering->sweep)
    {
        uint64_t offset = offset_of(gathering, repeat, lane);

        gathering->lowest = MIN(gathering->lowest, offset);
        gathering->highest = MAX(gathering->highest, offset);
        gathering->count++;
        any_bits |= offset;
    }
    access_operand(&(struct span){.bytes = gathering->highest + gathering->size, .count = 1},
                   gathering->call->from[0], BLOCK_BYTES, "source");
    if (any_bits % gathering->size != 0)
        core_fault(FAULT_MISALIGNED, SEVERITY_ERROR,
                   "has an offset that is no multiple of %" PRIu32 " B. Offsets and their base "
                   "count bytes: multiply indices by that size.",
                   gathering->size);
}

/* Everything is read before anything is written, since the destination may lie over the offsets. */
static void fetch(const struct gathering *gathering, struct event *event)
{
    const struct span to = walk_outline(&gathering->to);
    uint64_t source = gathering->call->from[0]->address;
    uint32_t size = gathering->size;
    g_auto(Footprint) read =
        footprint_over(source + gathering->lowest, source + gathering->highest + size, size);
    g_autofree uint8_t *rows = g_malloc((size_t)gathering->sweep.repeats * REPEAT_BYTES);
    bool overlaps = false;

    EACH_LANE(&gathering->sweep)
    {
        uint64_t address = source + offset_of(gathering, repeat, lane);

        footprint_add(&read, address);
        overlaps |= address - to.address < gathering->to.extent;
        memcpy(rows + repeat * REPEAT_BYTES + (size_t)lane * size, core->ub + address, size);
    }
    if (overlaps)
        access_report_overlap("source");
    footprint_emit_reads(&read, *event);
    walk_emit_accesses(*event, &gathering->offsets);
    walk_emit_accesses(*event, &gathering->to);
    for (int64_t repeat = 0; repeat < gathering->sweep.repeats; repeat++)
        walk_store(&gathering->to, repeat, rows + repeat * REPEAT_BYTES);
    event->spans[0] = to;
    event->spans[1] = walk_outline(&gathering->offsets);
    event->spans[2] = ub_span(read.start, read.end - read.start, false);
    event->span_count = 3;
}

static void gather(const struct repeated *repeated, struct operand_layout to)
{
    const struct optim_vector *call = repeated->call;
    struct gathering gathering = {call, repeated->sweep, .size = to.lane_bytes};
    struct event event = vector_event(call, 0);

    walk_plan(&gathering.to, to, &repeated->sweep);
    walk_plan(&gathering.offsets,
              dense_layout(call->selector, "offsets", sizeof(uint32_t), repeated->sweep.lanes),
              &repeated->sweep);
    if (walk_overwrites(&gathering.to, &gathering.offsets) == OVERWRITES_LATER_REPEAT)
        access_report_overlap("offsets");
    hollow_require_ub(call->selector->address, gathering.offsets.extent);
    check_source(&gathering);
    fetch(&gathering, &event);
    event.asked_repeats = repeated->asked_repeats;
    event.repeats = (gathering.count + ELEMENTS_PER_STEP - 1) / ELEMENTS_PER_STEP;
    if (gathering.size == BLOCK_BYTES) {
        event.cost = COST_GATHER_BLOCKS;
        event.repeats = repeated->sweep.repeats;
    }
    event_emit_cost(&event);
}

void gather_repeats(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    struct repeated repeated;

    if (repeated_read(&repeated, call, repeats))
        gather(&repeated, repeated_layout(&repeated, 0));
}

/* The card makes one instruction of the whole repeats and one of the rest, whose mask stays. */
void gather_count(const struct optim_vector *call)
{
    struct repeated repeated = repeated_of_count(call);
    uint32_t lanes = repeated.sweep.lanes;

    narrow_repeats(call->count / lanes);
    mask_set_lanes((call->count - 1) % lanes + 1, lanes);
    gather(&repeated, repeated_layout(&repeated, 0));
}

void gather_blocks(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    uint64_t blocks = (uint64_t)narrow_repeats(repeats->asked) * REPEAT_BLOCKS;
    struct repeated repeated = {call, {{0}}, sweep_of_count(blocks, REPEAT_BLOCKS), repeats->asked};

    optim_set_mask_words(UINT64_MAX, UINT64_MAX);
    if (blocks == 0)
        return;

    struct optim_strides strides =
        narrow_strides(repeats->strides[0], repeats->limits, &repeated.sweep, BLOCK_BYTES);

    strides.block = MAX(strides.block, 1);
    gather(&repeated, block_layout(call->to, strides));
}

void optim_gather_blocks(const struct optim_vector *call, const struct optim_repeats *repeats,
                         struct optim_site site)
{
    vector_enter(call, repeats->api, site);
    gather_blocks(call, repeats);
}
