/* ReduceSum, ReduceMax and ReduceMin, in the card's order: neighbours in pairs, up a tree, within
 * each repeat; then the repeats one after another. Every step rounds to the element type. */
#include "simulator/device/element.h"
#include "simulator/device/lanes.h"
#include "simulator/device/sync.h"
#include "simulator/device/vector.h"

#include <math.h>

static bool is_one_instruction(const struct optim_vector *call)
{
    return call->with_index && (size_t)call->count <= vector_lanes(call);
}

/* A round leaves a value and an index for each repeat. With an index, every round's are kept. */
uint64_t reduce_work_bytes(const struct optim_vector *call)
{
    uint64_t bytes = 0;
    uint64_t left = (uint64_t)call->count;

    if (!call->work || is_one_instruction(call))
        return 0;
    do {
        left = 2 * (round_up(left, vector_lanes(call)) / vector_lanes(call));
        bytes = round_up(bytes, BLOCK_BYTES) + left * element_bytes(call->from_dtype);
    } while (call->with_index && left > 2);
    return bytes;
}

void reduce_synchronise(const struct optim_vector *call)
{
    if (is_one_instruction(call))
        return;
    sync_hand_over(OPTIM_PIPE_V, OPTIM_PIPE_S);
    sync_hand_over(OPTIM_PIPE_S, OPTIM_PIPE_V);
    sync_hand_over(OPTIM_PIPE_S, OPTIM_PIPE_MTE3);
}

void reduce_charge_round(const struct optim_vector *call, uint64_t count)
{
    struct event event =
        vector_event(call, (int64_t)(round_up(count, vector_lanes(call)) / vector_lanes(call)));

    sync_drain_vector();
    event_emit_cost(&event);
}

/* As asc-devkit's kernel_operator_vec_reduce_impl.h has it. A round leaves two elements for each
 * repeat, and without an index a third round follows even if the second left only one pair. */
static void charge_later_rounds(const struct optim_vector *call, uint64_t repeats)
{
    uint64_t lanes = vector_lanes(call);
    uint64_t left = 2 * repeats;

    do {
        reduce_charge_round(call, left);
        left = 2 * (round_up(left, lanes) / lanes);
    } while (left > lanes);
    if (left > 2 || !call->with_index)
        reduce_charge_round(call, left);
}

void reduce_finish_extreme(const struct optim_vector *call)
{
    uint64_t repeats = (uint64_t)call->count / vector_lanes(call);

    if (repeats > 1)
        charge_later_rounds(call, repeats);
    reduce_synchronise(call);
    if (repeats == 0 || call->count % vector_lanes(call) == 0)
        return;
    /* A part of a repeat is reduced by itself, and then together with the rest's result. */
    for (int i = 0; i < 2; i++) {
        reduce_charge_round(call, 1);
        reduce_synchronise(call);
    }
}

static bool is_sum(const struct optim_vector *call)
{
    return reduce_neutral_value(call) == 0;
}

/* An extreme is one of the elements, so it needs no rounding. */
static enum step_rounding step_rounding(const struct optim_vector *call)
{
    if (!is_sum(call) || call->from_dtype == OPTIM_FLOAT32)
        return STEP_UNROUNDED;
    return core->state.vector.saturates_floats ? STEP_TO_FINITE_HALF : STEP_TO_HALF;
}

void reduce_fold(const struct optim_vector *call, union chunk *chunk, size_t lanes, size_t results)
{
    lanes_best()->reducers[call->operation].fold(chunk, lanes, results, step_rounding(call));
}

float reduce_neutral_value(const struct optim_vector *call)
{
    switch (call->operation) {
    case OPTIM_OP_ReduceMax:
    case OPTIM_OP_WholeReduceMax:
    case OPTIM_OP_BlockReduceMax:
        return -INFINITY;
    case OPTIM_OP_ReduceMin:
    case OPTIM_OP_WholeReduceMin:
    case OPTIM_OP_BlockReduceMin:
        return INFINITY;
    default:
        return -0.0F;
    }
}

static size_t load_part(const struct optim_vector *call, union chunk *chunk, size_t first)
{
    size_t count = MIN((size_t)call->count - first, CHUNK_LANES);
    const uint8_t *from = core->ub + call->from[0]->address;

    lanes_best()->load(chunk, from + first * element_bytes(call->from_dtype), call->from_dtype,
                       count);
    return count;
}

static float fold_all(const struct optim_vector *call)
{
    const struct reducer *reducer = &lanes_best()->reducers[call->operation];
    enum step_rounding rounding = step_rounding(call);
    size_t lanes = vector_lanes(call);
    float neutral = reduce_neutral_value(call), total = neutral;
    union chunk chunk;

    for (size_t done = 0; done < (size_t)call->count; done += CHUNK_LANES) {
        size_t count = load_part(call, &chunk, done);
        size_t repeats = (count + lanes - 1) / lanes;

        for (size_t i = count; i < repeats * lanes; i++)
            chunk.reals[i] = neutral;
        reducer->fold(&chunk, repeats * lanes, repeats, rounding);
        total = reducer->chain(total, &chunk, repeats, rounding);
    }
    return total;
}

static uint64_t first_index_of(const struct optim_vector *call, float value)
{
    union chunk chunk;

    for (size_t done = 0; done < (size_t)call->count; done += CHUNK_LANES) {
        size_t count = load_part(call, &chunk, done);

        for (size_t i = 0; i < count; i++)
            if (chunk.reals[i] == value || isnan(chunk.reals[i]))
                return done + i;
    }
    g_assert_not_reached();
}

void reduce_compute(const struct optim_vector *call)
{
    uint8_t *to = core->ub + call->to->address;
    union chunk total;

    total.reals[0] = fold_all(call);

    uint64_t index = call->with_index ? first_index_of(call, total.reals[0]) : 0;

    /* What the card leaves there is not documented, so no kernel may depend on it. */
    if (reduce_work_bytes(call) > 0)
        memset(core->ub + call->work->address, core->poison, reduce_work_bytes(call));
    store_results(to, &total, call->to_dtype, 1);
    *(is_sum(call) ? &core->state.vector.sum : &core->state.vector.extreme) =
        (struct result_register){true, {element_load(to, call->to_dtype) | index << 32}};
    if (call->with_index)
        element_store(to + element_bytes(call->to_dtype), call->to_dtype, index);
}
