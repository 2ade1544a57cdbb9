/* The arithmetic of instructions that make each result from the same place in their sources. Most
 * go from UB to UB in one loop; the rest, and tails, go through chunks of lanes. */
#include "simulator/device/element.h"
#include "simulator/device/lazy_loads.h"
#include "simulator/device/vector.h"

/* Some elements of a tensor as lanes: where they lie if they need no widening, else in `room`. */
static const union chunk *lanes_of(union chunk *room, const struct optim_local *tensor,
                                   enum optim_dtype dtype, size_t first, size_t count)
{
    const uint8_t *from = core->ub + tensor->address + first * element_bytes(dtype);

    if (element_bytes(dtype) == sizeof(int32_t) && (uintptr_t)from % _Alignof(union chunk) == 0)
        return (const void *)from;
    lanes_best()->load(room, from, dtype, count);
    return room;
}

static void spread_scalar(union chunk *chunk, const struct optim_vector *call)
{
    uint8_t elements[LANE_GROUP * sizeof(int32_t)] = {0};
    size_t count = round_up(MIN((size_t)call->count, CHUNK_LANES), LANE_GROUP);

    element_store(elements, call->from_dtype, call->scalar);
    lanes_best()->load(chunk, elements, call->from_dtype, 1);
    element_fill((uint8_t *)chunk, count * sizeof(int32_t), OPTIM_INT32,
                 (uint32_t)chunk->integers[0]);
}

/* The result is rounded to the type of the sources before it is converted. */
static void store_narrowed(const struct optim_vector *call, uint8_t *to, union chunk *results,
                           size_t count)
{
    uint8_t wide[sizeof(union chunk)];

    store_results(wide, results, call->from_dtype, count);
    cast_elements(call, to, wide, count);
    if (call->operation != OPTIM_OP_AddDeqRelu)
        return;
    lanes_best()->load(results, to, call->to_dtype, count);
    lanes_best()->on_reals[OPTIM_OP_Relu](results, results, results, count);
    store_results(to, results, call->to_dtype, count);
}

/* The product is rounded to the destination's type before the row's function adds to it. */
static void accumulate(const struct optim_vector *call, union chunk *out, const union chunk *first,
                       const union chunk *second, size_t count)
{
    const struct lanes *lanes = lanes_best();
    bool scales_destination = vector_form(call) == OPTIM_FORM_FUSED;
    union chunk product;

    lanes->on_reals[OPTIM_OP_Mul](&product, first, scales_destination ? out : second, count);
    round_results(&product, call->to_dtype, count);
    lanes->on_reals[call->operation](out, &product, scales_destination ? second : out, count);
}

/* The elements from `start` on. */
static void compute_in_chunks(const struct optim_vector *call, size_t start)
{
    const struct lanes *lanes = lanes_best();
    lane_function *function = dtype_is_float(call->from_dtype)
                                  ? lanes->on_reals[call->operation]
                                  : lanes->on_integers[call->operation];
    uint8_t *to = core->ub + call->to->address;
    union chunk a, b, out;

    if (!call->from[1] && vector_form(call) != OPTIM_FORM_UNARY)
        spread_scalar(&b, call);
    for (size_t done = start; done < (size_t)call->count; done += CHUNK_LANES) {
        size_t count = MIN((size_t)call->count - done, CHUNK_LANES);
        uint8_t *results = to + done * element_bytes(call->to_dtype);
        const union chunk *first = lanes_of(&a, call->from[0], call->from_dtype, done, count);
        const union chunk *second =
            call->from[1] ? lanes_of(&b, call->from[1], call->from_dtype, done, count) : &b;

        if (vector_reads_destination(call)) {
            lanes->load(&out, results, call->to_dtype, count);
            accumulate(call, &out, first, second, count);
        } else {
            function(&out, first, second, count);
        }
        if (vector_form(call) == OPTIM_FORM_NARROWING)
            store_narrowed(call, results, &out, count);
        else
            store_results(results, &out, call->to_dtype, count);
    }
}

/* One loop reads a vector at a time, and how much that is depends on the processor. So it may not
 * be used where a result could land on an element that is still to be read. */
static bool is_same_or_apart(const struct optim_vector *call, const struct optim_local *source)
{
    return !source || source->address == call->to->address || vector_is_apart(call, source);
}

static bool suits_one_loop(const struct optim_vector *call)
{
    bool is_plain_half = call->to_dtype == OPTIM_FLOAT16 && !core->state.vector.saturates_floats;

    return call->to_dtype == call->from_dtype &&
           (is_plain_half || call->to_dtype == OPTIM_FLOAT32) &&
           is_same_or_apart(call, call->from[0]) && is_same_or_apart(call, call->from[1]);
}

/* As `accumulate` does. */
static void accumulate_directly(const struct optim_vector *call, uint8_t *to, const uint8_t *a,
                                const uint8_t *b, size_t count)
{
    direct_function *multiply = lanes_best()->directly[OPTIM_OP_Mul];
    direct_function *add = lanes_best()->directly[call->operation];
    enum optim_dtype dtype = call->to_dtype;
    bool scales_destination = vector_form(call) == OPTIM_FORM_FUSED;
    bool b_repeats = !call->from[1];
    _Alignas(union chunk) uint8_t product[sizeof(union chunk)];

    for (size_t done = 0; done < count; done += CHUNK_LANES) {
        size_t lanes = MIN(count - done, CHUNK_LANES), at = done * element_bytes(dtype);
        const uint8_t *second = b_repeats ? b : b + at;

        multiply(product, a + at, scales_destination ? to + at : second, b_repeats, dtype, lanes);
        add(to + at, product, scales_destination ? second : to + at, false, dtype, lanes);
    }
}

/* The first `count` elements, which are whole groups. */
static void compute_directly(const struct optim_vector *call, size_t count)
{
    uint8_t *to = core->ub + call->to->address;
    size_t bytes = count * element_bytes(call->from_dtype);
    const uint8_t *a = lazy_loads_place(call->from[0]->address, bytes);
    uint32_t scalars[LANE_GROUP];
    const uint8_t *b =
        call->from[1] ? lazy_loads_place(call->from[1]->address, bytes) : (uint8_t *)scalars;
    uint32_t scalar_bits = call->to_dtype == OPTIM_FLOAT16 ? (uint16_t)call->scalar * 0x10001U
                                                           : (uint32_t)call->scalar;

    for (size_t i = 0; i < LANE_GROUP; i++)
        scalars[i] = scalar_bits;
    if (vector_reads_destination(call))
        accumulate_directly(call, to, a, b, count);
    else
        lanes_best()->directly[call->operation](to, a, b, !call->from[1], call->to_dtype, count);
}

bool elementwise_is_one_loop(const struct optim_vector *call)
{
    return call->count % LANE_GROUP == 0 && suits_one_loop(call);
}

void elementwise_compute(const struct optim_vector *call)
{
    size_t done = suits_one_loop(call) ? (size_t)call->count / LANE_GROUP * LANE_GROUP : 0;

    if (done > 0)
        compute_directly(call, done);
    if (done < (size_t)call->count)
        compute_in_chunks(call, done);
}

bool vector_is_apart(const struct optim_vector *call, const struct optim_local *source)
{
    uint64_t count = (uint64_t)call->count;

    return call->to->address >= source->address + count * element_bytes(call->from_dtype) ||
           source->address >= call->to->address + count * element_bytes(call->to_dtype);
}
