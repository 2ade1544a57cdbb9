/* The reductions that give a result for each repeat, block or pair of lanes, and the whole ones
 * that are made of them. A group with no lane in the mask leaves its result unwritten. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/repeat.h"
#include "simulator/device/sync.h"
#include "simulator/device/vector.h"

#include <math.h>

static uint32_t group_lanes(const struct repeated *repeated)
{
    if (vector_form(repeated->call) == OPTIM_FORM_PER_REPEAT)
        return repeated->sweep.lanes;
    return vector_form(repeated->call) == OPTIM_FORM_PER_PAIR ? 2 : repeated->sweep.lanes / 8;
}

static bool has_index(const struct optim_vector *call)
{
    return call->operation == OPTIM_OP_WholeReduceMax || call->operation == OPTIM_OP_WholeReduceMin;
}

static enum optim_order order_of(const struct optim_vector *call)
{
    return has_index(call) ? (enum optim_order)call->mode : OPTIM_ONLY_VALUE;
}

static uint32_t result_bytes(const struct optim_vector *call)
{
    if (order_of(call) == OPTIM_ONLY_INDEX)
        return sizeof(uint32_t);
    return element_bytes(call->to_dtype) * (order_of(call) == OPTIM_ONLY_VALUE ? 1 : 2);
}

/* Results lie side by side, and their repeat stride counts whole repeats' results. */
static void plan_results(struct walk *walk, const struct repeated *repeated)
{
    struct sweep sweep = sweep_of_groups(&repeated->sweep, group_lanes(repeated));
    struct operand_layout layout = repeated_layout(repeated, 0);
    uint32_t bytes = sweep.lanes * result_bytes(repeated->call);

    layout.lane_bytes = result_bytes(repeated->call);
    layout.alignment = MIN(bytes, BLOCK_BYTES);
    layout.block_pitch = BLOCK_BYTES;
    layout.repeat_pitch = repeated->strides[0].repeat * bytes;
    walk_plan(walk, layout, &sweep);
}

static uint32_t first_lane_with(const union chunk *lanes, struct lane_mask mask, float value)
{
    uint32_t index = 0;

    while (!lane_is_set(mask, index) ||
           !(lanes->reals[index] == value || isnan(lanes->reals[index])))
        index++;
    return index;
}

/* The register keeps the first extreme of all repeats. */
static void note_extreme(const struct optim_vector *call, uint64_t value, uint64_t index)
{
    struct result_register *best = &core->state.vector.extreme;
    float known = element_to_real(best->words[0], call->to_dtype);
    float candidate = element_to_real(value, call->to_dtype);
    bool is_no_better =
        call->operation == OPTIM_OP_WholeReduceMax ? candidate <= known : candidate >= known;

    if (!best->is_set || !(is_no_better || isnan(known)))
        *best = (struct result_register){true, {value | index << 32}};
}

/* `result` starts with the value. */
static void add_index(const struct optim_vector *call, uint8_t *result, uint32_t index)
{
    uint32_t size = element_bytes(call->to_dtype);

    if (call->mode == OPTIM_ONLY_INDEX) {
        element_store(result, OPTIM_UINT32, index);
    } else if (call->mode != OPTIM_ONLY_VALUE) {
        memcpy(result + size, result, size);
        element_store(result + (call->mode == OPTIM_VALUE_INDEX ? size : 0), call->to_dtype, index);
    }
}

static void reduce_one_repeat(const struct repeated *repeated, const struct walk *walks,
                              int64_t repeat)
{
    const struct optim_vector *call = repeated->call;
    const struct sweep *sweep = &repeated->sweep;
    uint32_t group = group_lanes(repeated);

    g_assert(group > 0);
    uint32_t results = sweep->lanes / group;
    uint8_t row[REPEAT_BYTES];
    union chunk lanes, folded;

    element_fill(row, sizeof row, call->from_dtype,
                 element_of_real(reduce_neutral_value(call), call->from_dtype));
    walk_load(&walks[1], repeat, row);
    lanes_best()->load(&lanes, row, call->from_dtype, sweep->lanes);
    memcpy(&folded, &lanes, sweep->lanes * sizeof(float));
    reduce_fold(call, &folded, sweep->lanes, results);

    uint32_t index =
        has_index(call) ? first_lane_with(&lanes, sweep_mask(sweep, repeat), folded.reals[0]) : 0;

    store_results(row, &folded, call->to_dtype, results);
    if (has_index(call)) {
        note_extreme(call, element_load(row, call->to_dtype), (uint64_t)repeat * group + index);
        add_index(call, row, index);
    }
    walk_store(&walks[0], repeat, row);
}

void reduce_partly(const struct repeated *repeated)
{
    const struct optim_vector *call = repeated->call;
    struct event event = vector_event(call, repeated->sweep.repeats);
    struct walk walks[2];

    plan_results(&walks[0], repeated);
    walk_plan(&walks[1], repeated_layout(repeated, 1), &repeated->sweep);
    if (walk_overwrites(&walks[0], &walks[1]) == OVERWRITES_LATER_REPEAT)
        access_report_overlap("source");
    event.asked_repeats = repeated->asked_repeats;
    walk_emit(&event, walks, 2);
    if (has_index(call))
        core->state.vector.extreme.is_set = false;
    for (int64_t repeat = 0; repeat < repeated->sweep.repeats && !hollow_may_skip(); repeat++)
        reduce_one_repeat(repeated, walks, repeat);
}

/* One round of a whole reduction: a result for each repeat of the sweep. */
static void reduce_round(const struct optim_vector *whole, const struct optim_local *to,
                         const struct optim_local *from, struct sweep sweep, uint32_t stride,
                         enum optim_order order)
{
    enum optim_operation operation =
        whole->operation == OPTIM_OP_ReduceSum   ? OPTIM_OP_WholeReduceSum
        : whole->operation == OPTIM_OP_ReduceMax ? OPTIM_OP_WholeReduceMax
                                                 : OPTIM_OP_WholeReduceMin;
    struct optim_vector call = {operation, whole->to_dtype, whole->from_dtype,
                                to,        {from},          .mode = (int)order};

    reduce_partly(&(struct repeated){&call, {{1, 1}, {1, stride}}, sweep, 0});
    sync_drain_vector();
}

/* Takes the best of the first round's pairs. Its index counts elements from the source's start. */
static void pick_extreme(const struct repeated *repeated, uint64_t *value, uint64_t *index)
{
    const struct optim_vector *call = repeated->call;
    enum optim_dtype dtype = call->to_dtype;
    size_t size = element_bytes(dtype);
    float sign = call->operation == OPTIM_OP_ReduceMax ? 1 : -1;
    float best = 0;

    for (size_t repeat = 0; repeat < (size_t)repeated->sweep.repeats && !isnan(best); repeat++) {
        const uint8_t *pair = core->ub + call->work->address + repeat * 2 * size;
        float candidate = sign * element_to_real(element_load(pair, dtype), dtype);

        if (repeat > 0 && candidate <= best)
            continue;
        best = candidate;
        *value = element_load(pair, dtype);
        *index = element_load(pair + size, dtype) +
                 repeat * repeated->strides[1].repeat * BLOCK_BYTES / size;
    }
}

/* Reduces `count` elements of the work tensor, in place, and then into the destination. */
static void finish_rounds(const struct optim_vector *call, uint64_t count, uint32_t lanes)
{
    for (; count > lanes; count = round_up(count, lanes) / lanes)
        reduce_round(call, call->work, call->work, sweep_of_count(count, lanes), REPEAT_BLOCKS,
                     OPTIM_ONLY_VALUE);
    reduce_round(call, call->to, call->work, sweep_of_count(count, lanes), REPEAT_BLOCKS,
                 call->with_index ? OPTIM_VALUE_INDEX : OPTIM_ONLY_VALUE);
}

void reduce_by_register(const struct optim_vector *call)
{
    struct optim_vector counted = *call;
    struct sweep sweep = mask_sweep(1, vector_lanes(call));

    if (sweep.repeats == 0)
        return;
    if (core->state.vector.mask.is_counter) {
        counted.count = (int64_t)mask_count();
        vector_issue(&counted);
        return;
    }
    reduce_round(call, call->to, call->from[0], sweep, REPEAT_BLOCKS, OPTIM_ONLY_VALUE);
    reduce_synchronise(call);
    core->state.vector.sum = (struct result_register){
        true, {element_load(core->ub + call->to->address, call->to_dtype)}};
}

void reduce_repeats(const struct repeated *repeated)
{
    struct optim_vector call = *repeated->call;
    struct sweep sweep = repeated->sweep;
    bool is_sum = call.operation == OPTIM_OP_ReduceSum;
    bool is_one_round = call.with_index && sweep.repeats == 1;
    uint32_t size = element_bytes(call.to_dtype);
    uint64_t value = 0, index = 0;

    call.count = sweep.repeats * sweep.lanes;
    vector_forget_mask();
    reduce_round(&call, is_one_round ? call.to : call.work, call.from[0], sweep,
                 repeated->strides[1].repeat, OPTIM_VALUE_INDEX);
    if (is_one_round)
        return;

    struct span work = {.is_write = true,
                        .count = 1,
                        .bytes =
                            is_sum ? (uint64_t)sweep.repeats * size : reduce_work_bytes(&call)};

    access_operand(&work, call.work, BLOCK_BYTES, "work tensor");
    if (!is_sum)
        pick_extreme(repeated, &value, &index);
    finish_rounds(&call, (uint64_t)sweep.repeats * (is_sum ? 1 : 2), sweep.lanes);
    if (!is_sum && !call.with_index && sweep.repeats > 1 && 2 * sweep.repeats <= sweep.lanes)
        reduce_charge_round(&call, 2); /* the card's third round has only one pair left */
    if (is_sum)
        value = element_load(core->ub + call.to->address, call.to_dtype);
    if (!is_sum || sweep.repeats <= sweep.lanes)
        reduce_synchronise(&call);
    memset(core->ub + work.address, core->poison, work.bytes);
    element_store(core->ub + call.to->address, call.to_dtype, value);
    if (call.with_index)
        element_store(core->ub + call.to->address + size, call.to_dtype, index);
}
