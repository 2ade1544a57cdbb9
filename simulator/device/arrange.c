/* The calls that put elements in their places: Copy, Brcb and the arithmetic progressions. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/repeat.h"
#include "simulator/device/sync.h"

/* In counter mode, each repeat of Copy is a row of as many elements as the mask counts. */
static void copy_rows(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    struct optim_local to = *call->to, from = *call->from[0];
    struct optim_vector one = {call->operation, call->to_dtype, call->from_dtype, &to,
                               .from = {&from}};
    struct repeated row = {&one, .sweep = mask_sweep(0, vector_lanes(call))};
    struct sweep rows = {narrow_repeats(repeats->asked), row.sweep.lanes, row.sweep.mask,
                         row.sweep.mask};
    struct event event = vector_event(call, rows.repeats * row.sweep.repeats);
    struct repeated whole = repeated_over(call, repeats, rows);

    if (event.repeats == 0)
        return;
    for (int i = 0; i < 2; i++)
        row.strides[i] =
            (struct optim_strides){whole.strides[i].block, whole.strides[i].block * REPEAT_BLOCKS};
    for (uint32_t repeat = 0; repeat < rows.repeats; repeat++) {
        to = vector_view(call->to, repeat * whole.strides[0].repeat * BLOCK_BYTES);
        from = vector_view(call->from[0], repeat * whole.strides[1].repeat * BLOCK_BYTES);
        repeat_part(&row, &event);
    }
    for (int i = 0; i < 2; i++) { /* from the first row to the end of the last */
        struct span *last = &event.spans[i];
        uint32_t start = (i == 0 ? call->to : call->from[0])->address;

        *last = ub_span(start, last->address + span_extent(last) - start, last->is_write);
    }
    event.asked_repeats = repeats->asked;
    event_emit_cost(&event);
}

void copy_repeats(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    if (core->state.vector.mask.is_counter) {
        mask_set_for(repeats, vector_lanes(call));
        copy_rows(call, repeats);
    } else {
        repeat_elementwise(call, repeats);
    }
}

static void spread_over_blocks(const struct walk *to, const struct walk *from,
                               enum optim_dtype dtype)
{
    uint8_t elements[BLOCK_BYTES];
    uint8_t row[REPEAT_BYTES];

    for (int64_t repeat = 0; repeat < to->repeats; repeat++) {
        walk_load(from, repeat, elements);
        for (size_t i = 0; i < REPEAT_BLOCKS; i++)
            element_fill(row + i * BLOCK_BYTES, BLOCK_BYTES, dtype,
                         element_load(elements + i * element_bytes(dtype), dtype));
        walk_store(to, repeat, row);
    }
}

void broadcast_blocks(const struct optim_local *to, const struct optim_local *from,
                      enum optim_dtype dtype, int64_t repeats, struct optim_strides strides)
{
    optim_set_mask_words(UINT64_MAX, UINT64_MAX);

    uint32_t size = element_bytes(dtype);
    struct sweep sweep =
        sweep_of_count((uint64_t)narrow_repeats(repeats) * REPEAT_BLOCKS, REPEAT_BLOCKS);
    struct event event = CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = dtype,
                                    .repeats = sweep.repeats, .asked_repeats = repeats);
    struct walk walks[2];

    if (sweep.repeats == 0)
        return;
    strides = narrow_strides(strides, (struct optim_strides){UINT16_MAX, UINT16_MAX}, &sweep,
                             BLOCK_BYTES);
    if (strides.block == 0)
        core_fatal(FAULT_API_LIMIT, "has a dstBlkStride of 0, which is undefined. Use %d or more.",
                   1);

    walk_plan(&walks[0], block_layout(to, strides), &sweep);
    walk_plan(&walks[1], dense_layout(from, "source", size, REPEAT_BLOCKS), &sweep);
    if (walk_overwrites(&walks[0], &walks[1]) != OVERWRITES_NOTHING)
        access_report_overlap("source");
    walk_emit(&event, walks, 2);
    if (!hollow_may_skip())
        spread_over_blocks(&walks[0], &walks[1], dtype);
}

void optim_broadcast_blocks(const struct optim_local *to, const struct optim_local *from,
                            enum optim_dtype dtype, int64_t repeats, struct optim_strides strides,
                            struct optim_site site)
{
    core_enter("Brcb", site);
    hollow_go_blind();
    broadcast_blocks(to, from, dtype, repeats, strides);
}

/* first + index x difference, as the scalar unit computes it. */
static uint64_t term(const struct optim_progression *call, uint64_t first, int64_t index)
{
    if (!dtype_is_float(call->dtype))
        return first + (uint64_t)index * call->difference;
    return element_of_real(element_to_real(first, call->dtype) +
                               (float)index * element_to_real(call->difference, call->dtype),
                           call->dtype);
}

/* The scalar unit writes the terms of these lanes, in blocks that are `pitch` bytes apart. */
static void store_terms(const struct optim_progression *call, struct lane_mask lanes,
                        uint32_t pitch)
{
    uint32_t size = element_bytes(call->dtype);

    for (uint32_t lane = 0; lane < REPEAT_BYTES / size; lane++) {
        uint32_t offset = lane * size / BLOCK_BYTES * pitch + lane * size % BLOCK_BYTES;
        struct span span = ub_span(call->to->address + offset, size, true);

        if (!lane_is_set(lanes, lane))
            continue;
        access_ub(call->to, (uint32_t)span.address, size, true);
        event_emit(&CORE_EVENT(EVENT_SCALAR, .pipe = PIPE_SCALAR, .dtype = call->dtype,
                               .span_count = 1, .spans = {span}));
        element_store(core->ub + span.address, call->dtype, term(call, call->first, lane));
    }
    sync_hand_over(OPTIM_PIPE_S, OPTIM_PIPE_V);
}

/* One Adds, which makes the terms at `offset` from those `step` terms and `back` bytes before. */
static void add_step(const struct optim_progression *call, uint32_t offset, uint32_t back,
                     int64_t step, struct optim_mask mask)
{
    uint32_t block_stride = call->repeats ? call->repeats->strides[0].block : 1;
    struct optim_local to = vector_view(call->to, offset);
    struct optim_local from = vector_view(call->to, offset - back);

    repeat_issue(
        &(struct optim_vector){
            OPTIM_OP_Adds, call->dtype, call->dtype, &to, {&from}, .scalar = term(call, 0, step)},
        &(struct optim_repeats){call->api, true, mask, 1,
                                .strides = {{block_stride, 0}, {block_stride, 0}}});
    sync_drain_vector();
}

/* The scalar unit writes one block. Adds makes each further block of the first repeat, and then
 * each repeat, from the one before it; so rounding errors add up, and every step waits for the
 * last. */
static void fill_first_repeat(const struct optim_progression *call, uint32_t count, uint32_t pitch)
{
    uint32_t block = BLOCK_BYTES / element_bytes(call->dtype);

    store_terms(call, first_lanes(MIN(count, block)), pitch);
    for (uint32_t done = block; done < count; done += block)
        add_step(call, done / block * pitch, pitch, block,
                 (struct optim_mask){NULL, MIN(block, count - done)});
}

static void progress_by_count(const struct optim_progression *call)
{
    uint32_t size = element_bytes(call->dtype);
    uint32_t block = BLOCK_BYTES / size, lanes = REPEAT_BYTES / size;
    uint64_t count = (uint64_t)call->count;

    if (call->fills_block && count > block)
        count = round_up(count, block);
    access_operand(&(struct span){.is_write = true, .bytes = count * size, .count = 1}, call->to,
                   count > block ? BLOCK_BYTES : size, "destination");
    fill_first_repeat(call, (uint32_t)MIN(count, lanes), BLOCK_BYTES);
    for (uint32_t done = lanes; done < count; done += lanes)
        add_step(call, done * size, REPEAT_BYTES, lanes,
                 (struct optim_mask){NULL, (int64_t)MIN(lanes, count - done)});
    vector_forget_mask();
}

/* Under a mask of bits, the scalar unit writes all of the first repeat. */
static void progress_by_repeats(const struct optim_progression *call)
{
    struct optim_vector fill = {OPTIM_OP_Duplicate, call->dtype, call->dtype, .to = call->to};
    struct optim_mask mask = call->repeats->mask;
    struct repeated repeated;
    struct walk walk;

    if (!repeated_read(&repeated, &fill, call->repeats))
        return;
    walk_plan(&walk, repeated_layout(&repeated, 0), &repeated.sweep);
    if (mask.words)
        store_terms(call, repeated.sweep.mask, walk.layout.block_pitch);
    else
        fill_first_repeat(call, (uint32_t)MIN((uint64_t)mask.count, repeated.sweep.lanes),
                          walk.layout.block_pitch);
    for (uint32_t repeat = 1; repeat < repeated.sweep.repeats; repeat++)
        add_step(call, repeat * walk.layout.repeat_pitch, walk.layout.repeat_pitch,
                 repeated.sweep.lanes, mask);
}

void optim_progression(const struct optim_progression *call, struct optim_site site)
{
    core_enter(call->api, site);
    vector_forget_mask();
    if (call->repeats)
        progress_by_repeats(call);
    else if (vector_has_work(call->count))
        progress_by_count(call);
}
