/* See walk.h. */
#include "simulator/device/walk.h"

#include "simulator/device/access.h"

#include <string.h>

static uint64_t low_bits(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

struct lane_mask first_lanes(uint64_t count)
{
    return (struct lane_mask){{low_bits(count), count > 64 ? low_bits(count - 64) : 0}};
}

struct sweep sweep_of_count(uint64_t count, uint32_t lanes)
{
    return (struct sweep){(int64_t)(round_up(count, lanes) / lanes), lanes, first_lanes(lanes),
                          first_lanes((count + lanes - 1) % lanes + 1)};
}

static struct lane_mask groups_of(struct lane_mask mask, uint32_t lanes, uint32_t group)
{
    struct lane_mask groups = {{0}};

    for (uint32_t lane = 0; lane < lanes; lane += MIN(group, 64))
        if (mask.words[lane / 64] >> lane % 64 & low_bits(group))
            groups.words[0] |= (uint64_t)1 << lane / group;
    return groups;
}

struct sweep sweep_of_groups(const struct sweep *sweep, uint32_t group)
{
    g_assert(group > 1);
    return (struct sweep){sweep->repeats, sweep->lanes / group,
                          groups_of(sweep->mask, sweep->lanes, group),
                          groups_of(sweep->last, sweep->lanes, group)};
}

int64_t narrow_repeats(int64_t asked)
{
    if (asked < 0 || asked > MAX_REPEATS)
        core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
                   "needs %" PRId64 " repeats, which do not fit their 8 bits and become %d. Split "
                   "the call into parts of at most %d repeats.",
                   asked, (uint8_t)asked, MAX_REPEATS);
    return (uint8_t)asked;
}

static uint32_t wrapped(uint32_t asked, uint32_t limit)
{
    return limit ? asked & limit : asked;
}

uint32_t narrow_field(uint32_t asked, uint32_t limit, const char *name)
{
    if (wrapped(asked, limit) == asked)
        return asked;
    core_fault(FAULT_API_LIMIT, SEVERITY_ERROR,
               "has a %s of %" PRId32 ", which does not fit its field and becomes %" PRIu32
               ". Keep it within %" PRIu32 ", with more calls if need be.",
               name, (int32_t)asked, asked & limit, limit);
    return asked & limit;
}

struct optim_strides narrow_strides(struct optim_strides asked, struct optim_strides limits,
                                    const struct sweep *sweep, uint32_t lane_bytes)
{
    struct lane_mask first = sweep_mask(sweep, 0);
    bool leaves_block = first.words[1] || first.words[0] >> BLOCK_BYTES / lane_bytes;

    if (leaves_block)
        narrow_field(asked.block, limits.block, "block stride");
    if (sweep->repeats > 1)
        narrow_field(asked.repeat, limits.repeat, "repeat stride");
    return (struct optim_strides){wrapped(asked.block, limits.block),
                                  wrapped(asked.repeat, limits.repeat)};
}

struct operand_layout dense_layout(const struct optim_local *tensor, const char *role,
                                   uint32_t lane_bytes, uint32_t lanes)
{
    return (struct operand_layout){.tensor = tensor,
                                   .role = role,
                                   .lane_bytes = lane_bytes,
                                   .alignment = BLOCK_BYTES,
                                   .block_pitch = BLOCK_BYTES,
                                   .repeat_pitch = lanes * lane_bytes};
}

struct operand_layout block_layout(const struct optim_local *tensor, struct optim_strides strides)
{
    struct operand_layout layout = dense_layout(tensor, "destination", BLOCK_BYTES, strides.repeat);

    layout.is_write = true;
    layout.block_pitch = strides.block * BLOCK_BYTES;
    return layout;
}

static uint32_t block_lanes(const struct operand_layout *layout)
{
    return layout->block_lanes ? layout->block_lanes : BLOCK_BYTES / layout->lane_bytes;
}

static void add_run(struct lane_runs *runs, struct lane_run run, uint32_t lane_bytes)
{
    struct lane_run *open = runs->count ? &runs->items[runs->count - 1] : NULL;

    if (open && open->offset + open->bytes == run.offset &&
        (run.lane - open->lane) * lane_bytes == open->bytes)
        open->bytes += run.bytes;
    else
        runs->items[runs->count++] = run;
    runs->extent = MAX(runs->extent, run.offset + run.bytes);
}

static void find_runs(struct lane_runs *runs, const struct operand_layout *layout,
                      struct lane_mask mask, uint32_t lanes)
{
    uint32_t size = layout->lane_bytes;
    uint32_t step = block_lanes(layout);

    runs->count = runs->extent = 0;
    for (uint32_t lane = 0, offset = layout->first_byte; lane < lanes;
         lane += step, offset += layout->block_pitch)
        for (uint64_t bits = mask.words[lane / 64] >> lane % 64 & low_bits(step); bits;) {
            uint32_t first = (uint32_t)__builtin_ctzll(bits);
            uint32_t count = (uint32_t)__builtin_ctzll(~(bits >> first));

            add_run(runs, (struct lane_run){offset + first * size, lane + first, count * size},
                    size);
            bits &= ~low_bits(first + count);
        }
}

void walk_plan(struct walk *walk, struct operand_layout layout, const struct sweep *sweep)
{
    uint64_t last_start = (uint64_t)(sweep->repeats - 1) * layout.repeat_pitch;

    walk->layout = layout;
    walk->repeats = sweep->repeats;
    find_runs(&walk->runs, &layout, sweep->mask, sweep->lanes);
    find_runs(&walk->last, &layout, sweep->last, sweep->lanes);
    walk->extent = last_start + walk->last.extent;
    if (sweep->repeats > 1)
        walk->extent = MAX(walk->extent, last_start - layout.repeat_pitch + walk->runs.extent);
    access_operand(&(struct span){.is_write = layout.is_write, .bytes = walk->extent, .count = 1},
                   layout.tensor, layout.alignment, layout.role);
}

static const struct lane_runs *runs_of(const struct walk *walk, int64_t repeat)
{
    return repeat + 1 == walk->repeats ? &walk->last : &walk->runs;
}

static uint64_t start_of(const struct walk *walk, int64_t repeat)
{
    return walk->layout.tensor->address + (uint64_t)repeat * walk->layout.repeat_pitch;
}

static const struct lane_run *runs_end(const struct walk *walk, int64_t repeat)
{
    return runs_of(walk, repeat)->items + runs_of(walk, repeat)->count;
}

void walk_load(const struct walk *walk, int64_t repeat, uint8_t *row)
{
    for (const struct lane_run *run = runs_of(walk, repeat)->items; run < runs_end(walk, repeat);
         run++)
        memcpy(row + (size_t)run->lane * walk->layout.lane_bytes,
               core->ub + start_of(walk, repeat) + run->offset, run->bytes);
}

void walk_store(const struct walk *walk, int64_t repeat, const uint8_t *row)
{
    for (const struct lane_run *run = runs_of(walk, repeat)->items; run < runs_end(walk, repeat);
         run++)
        memcpy(core->ub + start_of(walk, repeat) + run->offset,
               row + (size_t)run->lane * walk->layout.lane_bytes, run->bytes);
}

bool walks_are_skipped(const struct walk *walks, int count)
{
    if (!hollow_may_skip())
        return false;

    struct event extents = {.span_count = count};

    for (int i = 0; i < count; i++)
        extents.spans[i] =
            ub_span(start_of(&walks[i], 0), walks[i].extent, walks[i].layout.is_write);
    return hollow_lacks_data(&extents);
}

void walk_learn(const struct walk *walk)
{
    for (int64_t repeat = 0; hollow_is_on && repeat < walk->repeats; repeat++)
        for (const struct lane_run *run = runs_of(walk, repeat)->items;
             run < runs_end(walk, repeat); run++) {
            struct span span = ub_span(start_of(walk, repeat) + run->offset, run->bytes, true);

            hollow_learn(&span);
        }
}

/* The first write to a block of UB. */
struct block_write {
    int64_t repeat; /* from 1 */
    uint32_t lane;  /* the first that it has room for */
};

/* Records a repeat's writes, or compares its reads with what is recorded. */
static enum overwriting visit_blocks(struct block_write *writes, uint64_t first_block,
                                     const struct walk *walk, int64_t repeat)
{
    enum overwriting worst = OVERWRITES_NOTHING;

    for (const struct lane_run *run = runs_of(walk, repeat)->items; run < runs_end(walk, repeat);
         run++) {
        uint64_t start = start_of(walk, repeat) + run->offset;
        uint32_t step = block_lanes(&walk->layout);
        uint32_t lane = run->lane / step * step;

        for (uint64_t block = start / BLOCK_BYTES; block * BLOCK_BYTES < start + run->bytes;
             block++, lane += step) {
            struct block_write *write = &writes[block - first_block];

            if (walk->layout.is_write && !write->repeat)
                *write = (struct block_write){repeat + 1, lane};
            else if (!walk->layout.is_write && write->repeat == repeat + 1)
                worst =
                    MAX(worst, write->lane == lane ? OVERWRITES_OWN_LANES : OVERWRITES_OTHER_LANES);
            else if (!walk->layout.is_write && write->repeat)
                return OVERWRITES_LATER_REPEAT;
        }
    }
    return worst;
}

enum overwriting walk_overwrites(const struct walk *to, const struct walk *from)
{
    uint64_t to_end = start_of(to, 0) + to->extent;
    uint64_t from_end = start_of(from, 0) + from->extent;
    uint64_t first_block = MIN(start_of(to, 0), start_of(from, 0)) / BLOCK_BYTES;
    enum overwriting worst = OVERWRITES_NOTHING;

    if (start_of(to, 0) >= from_end || start_of(from, 0) >= to_end)
        return worst;

    g_autofree struct block_write *writes =
        g_new0(struct block_write, MAX(to_end, from_end) / BLOCK_BYTES + 1 - first_block);

    for (int64_t repeat = 0; repeat < to->repeats; repeat++) {
        visit_blocks(writes, first_block, to, repeat);

        enum overwriting found = visit_blocks(writes, first_block, from, repeat);

        worst = MAX(worst, found);
    }
    return worst;
}

static struct span span_at(const struct walk *walk, uint64_t address, uint64_t bytes,
                           uint64_t count, uint64_t pitch)
{
    return (struct span){SPACE_UB, walk->layout.is_write, false, address, bytes, count, pitch};
}

struct span walk_outline(const struct walk *walk)
{
    const struct operand_layout *layout = &walk->layout;
    const struct lane_runs *first = runs_of(walk, 0);
    uint64_t address = layout->tensor->address;
    bool is_one_run = first->count == 1 && first->items[0].offset == 0;

    if (layout->block_pitch > BLOCK_BYTES && first->extent > BLOCK_BYTES)
        return span_at(walk, address, BLOCK_BYTES,
                       (walk->extent - BLOCK_BYTES) / layout->block_pitch + 1, layout->block_pitch);
    if (is_one_run && first->extent > BLOCK_BYTES && first->extent == walk->last.extent)
        return span_at(walk, address, first->extent, (uint64_t)walk->repeats, layout->repeat_pitch);
    return span_at(walk, address, walk->extent, 1, walk->extent);
}

/* An operand of less than a block a repeat, such as a Compare's bits, seldom uses a bank. */
static struct operand_path path_of(const struct walk *walk)
{
    const struct operand_layout *layout = &walk->layout;
    uint32_t extent = runs_of(walk, 0)->extent;
    uint32_t blocks =
        layout->block_pitch ? (extent + layout->block_pitch - 1) / layout->block_pitch : 1;

    if (layout->repeat_pitch % BLOCK_BYTES != 0)
        return (struct operand_path){0};
    return (struct operand_path){(uint16_t)(layout->tensor->address / BLOCK_BYTES),
                                 (uint16_t)(layout->block_pitch / BLOCK_BYTES),
                                 (uint16_t)(layout->repeat_pitch / BLOCK_BYTES),
                                 (uint8_t)MIN(blocks, REPEAT_BLOCKS), layout->is_write};
}

static void emit_runs(struct event *part, const struct walk *walk, int64_t first, int64_t count)
{
    for (const struct lane_run *run = runs_of(walk, first)->items; run < runs_end(walk, first);
         run++) {
        part->spans[0] = span_at(walk, start_of(walk, first) + run->offset, run->bytes,
                                 (uint64_t)count, walk->layout.repeat_pitch);
        event_emit_access(part);
    }
}

void walk_emit_accesses(struct event instruction, const struct walk *walk)
{
    bool ends_alike =
        walk->last.count == walk->runs.count &&
        !memcmp(walk->last.items, walk->runs.items, walk->runs.count * sizeof(struct lane_run));
    int64_t alike = walk->repeats - !ends_alike;

    instruction.span_count = 1;
    if (alike > 0)
        emit_runs(&instruction, walk, 0, alike);
    if (alike < walk->repeats)
        emit_runs(&instruction, walk, alike, 1);
}

void walk_describe(struct event *event, const struct walk *walks, int count)
{
    /* Backwards, since an instruction reads before it writes. */
    for (int i = count - 1; i >= 0; i--) {
        walk_emit_accesses(*event, &walks[i]);
        event->spans[i] = walk_outline(&walks[i]);
        event->paths[i] = path_of(&walks[i]);
    }
    event->span_count = count;
}

void walk_emit(struct event *event, const struct walk *walks, int count)
{
    walk_describe(event, walks, count);
    event_emit_cost(event);
}
