/* The arithmetic of the vector unit is the same whichever instructions the host has. What it
 * should be is stated in tests/api/. */
#include "simulator/device/lanes.h"

#include "base/float16.h"
#include "tests/support/agreement.h"

enum { ROUNDS = 28 };

#define TYPES(name, form, types, ...) [OPTIM_OP_##name] = OPTIM_##types,
static const unsigned types_of[OPTIM_OPERATION_COUNT] = {OPTIM_ARITHMETIC(TYPES)};

/* Elements as they lie in UB. */
struct operands {
    enum optim_dtype dtype;
    union chunk a, b;
};

static void for_random_operands(struct random *random,
                                void (*check)(const struct operands *, int round))
{
    struct operands x;

    for (int round = 0; round < ROUNDS; round++)
        for (x.dtype = 0; x.dtype < OPTIM_DTYPE_COUNT; x.dtype++)
            if (dtype_size(x.dtype) <= sizeof(float)) {
                fill_awkwardly(&x.a, x.dtype, CHUNK_LANES, random);
                fill_awkwardly(&x.b, x.dtype, CHUNK_LANES, random);
                check(&x, round);
            }
}

static void compute(const struct lanes *lanes, enum optim_operation operation,
                    const struct operands *x, uint8_t *to)
{
    union chunk a, b;

    lanes->load(&a, (const uint8_t *)&x->a, x->dtype, CHUNK_LANES);
    lanes->load(&b, (const uint8_t *)&x->b, x->dtype, CHUNK_LANES);
    (dtype_is_float(x->dtype) ? lanes->on_reals : lanes->on_integers)[operation](&a, &a, &b,
                                                                                 CHUNK_LANES);
    lanes->store(to, &a, x->dtype, CHUNK_LANES);
}

static void check_one_loop(enum optim_operation operation, const struct operands *given,
                           bool b_repeats)
{
    struct operands x = *given;
    size_t size = dtype_size(x.dtype);
    uint8_t *b = (uint8_t *)&x.b;
    uint8_t ours[sizeof(union chunk)], plain[sizeof(union chunk)];

    for (size_t i = size; b_repeats && i < CHUNK_LANES * size; i++)
        b[i] = b[i - size];
    compute(&lanes_portable, operation, &x, plain);
    if (b_repeats)
        memset(b + LANE_GROUP * size, 0, (CHUNK_LANES - LANE_GROUP) * size);
    for (int k = 0; k < 2; k++) {
        (k ? lanes_best() : &lanes_portable)
            ->directly[operation](ours, (uint8_t *)&x.a, b, b_repeats, x.dtype, CHUNK_LANES);
        assert_same(ours, plain, CHUNK_LANES * size, "operation %d on dtype %d", operation,
                    x.dtype);
    }
}

static void check_arithmetic(const struct operands *x, int round)
{
    uint8_t ours[sizeof(union chunk)], plain[sizeof(union chunk)];

    for (enum optim_operation op = 0; op < OPTIM_OPERATION_COUNT; op++) {
        if (!(types_of[op] >> x->dtype & 1) ||
            !(dtype_is_float(x->dtype) ? lanes_portable.on_reals : lanes_portable.on_integers)[op])
            continue;
        compute(lanes_best(), op, x, ours);
        compute(&lanes_portable, op, x, plain);
        assert_same(ours, plain, CHUNK_LANES * dtype_size(x->dtype), "operation %d on dtype %d", op,
                    x->dtype);
        if (dtype_is_float(x->dtype))
            check_one_loop(op, x, round % 4 == 0);
    }
}

static void arithmetic_gives_the_same_bits_in_chunks_and_in_one_loop(struct random *random)
{
    for_random_operands(random, check_arithmetic);
}

static void cast(const struct lanes *lanes, const struct operands *x, enum optim_dtype dtype,
                 enum optim_rounding mode, uint8_t *to)
{
    union chunk chunk;

    lanes->load(&chunk, (const uint8_t *)&x->a, x->dtype, CHUNK_LANES);
    if (!dtype_is_float(x->dtype) && dtype_is_float(dtype))
        lanes->to_reals(&chunk, CHUNK_LANES);
    if (dtype_is_float(x->dtype) && mode != OPTIM_ROUND_NONE)
        lanes->round(&chunk, dtype, mode, CHUNK_LANES);
    if (dtype_is_float(x->dtype) && !dtype_is_float(dtype))
        lanes->to_integers(&chunk, dtype, CHUNK_LANES);
    lanes->store(to, &chunk, dtype, CHUNK_LANES);
}

static void check_casts(const struct operands *x, int round)
{
    enum optim_rounding mode = round % OPTIM_ROUNDING_COUNT;
    uint8_t ours[sizeof(union chunk)], plain[sizeof(union chunk)];

    for (enum optim_dtype to = 0; to < OPTIM_DTYPE_COUNT; to++) {
        size_t bytes = CHUNK_LANES * dtype_size(to);

        if (!optim_cast_modes(x->dtype, to) || bytes > sizeof ours)
            continue;
        cast(lanes_best(), x, to, mode, ours);
        cast(&lanes_portable, x, to, mode, plain);
        assert_same(ours, plain, bytes, "dtype %d to %d in mode %d", x->dtype, to, mode);
        if (!dtype_is_float(x->dtype) || !dtype_is_float(to) || to == x->dtype)
            continue;
        cast(&lanes_portable, x, to, OPTIM_ROUND_NONE, plain);
        lanes_best()->cast(ours, to, (const uint8_t *)&x->a, x->dtype, CHUNK_LANES);
        assert_same(ours, plain, bytes, "dtype %d to %d in one loop", x->dtype, to);
    }
}

static void casts_give_the_same_bits_in_every_mode(struct random *random)
{
    for_random_operands(random, check_casts);
}

/* One step of a reduction, on one pair. */
static float step(enum optim_operation operation, float a, float b, enum step_rounding rounding)
{
    union chunk x, y;

    for (size_t i = 0; i < LANE_GROUP; i++) {
        x.reals[i] = a;
        y.reals[i] = b;
    }
    lanes_portable.on_reals[operation](&x, &x, &y, 1);
    float result = x.reals[0];

    if (rounding == STEP_TO_FINITE_HALF)
        result = isnan(result) ? 0 : fminf(fmaxf(result, -65504), 65504);
    return rounding == STEP_UNROUNDED ? result : optim_float16_widen(optim_float16_narrow(result));
}

static float tree(enum optim_operation operation, const float *values, size_t count,
                  enum step_rounding rounding)
{
    if (count == 1)
        return values[0];
    return step(operation, tree(operation, values, count / 2, rounding),
                tree(operation, values + count / 2, count / 2, rounding), rounding);
}

static void assert_same_number(float ours, float plain, enum optim_operation operation)
{
    ours = isnan(ours) ? NAN : ours;
    plain = isnan(plain) ? NAN : plain;
    assert_same(&ours, &plain, sizeof ours, "operation %d gives %a, not %a", operation, ours,
                plain);
}

static void check_reduction(const struct lanes *lanes, enum optim_operation operation,
                            const union chunk *values, size_t group, enum step_rounding rounding)
{
    const struct reducer *reducer = &lanes->reducers[operation];
    union chunk folded = *values;

    reducer->fold(&folded, CHUNK_LANES, CHUNK_LANES / group, rounding);
    for (size_t i = 0; i < CHUNK_LANES / group; i++)
        assert_same_number(folded.reals[i],
                           tree(operation, values->reals + i * group, group, rounding), operation);

    float total = 1;

    for (size_t i = 0; i < group; i++)
        total = step(operation, total, values->reals[i], rounding);
    assert_same_number(reducer->chain(1, values, group, rounding), total, operation);
}

static void reductions_combine_neighbours_up_a_tree(struct random *random)
{
    static const enum optim_operation operations[] = {OPTIM_OP_ReduceSum, OPTIM_OP_ReduceMax,
                                                      OPTIM_OP_ReduceMin};
    union chunk values;

    for (size_t group = 2; group <= CHUNK_LANES; group *= 2)
        for (enum step_rounding rounding = 0; rounding <= STEP_TO_FINITE_HALF; rounding++)
            for (size_t k = 0; k < COUNT_OF(operations); k++) {
                fill_awkwardly(&values, OPTIM_FLOAT32, CHUNK_LANES, random);
                /* One NaN or huge value would hide the order of a long reduction. */
                for (size_t i = 0; group > 8 && i < CHUNK_LANES; i++)
                    values.reals[i] = (float)(random_unit(random) - 0.5);
                check_reduction(lanes_best(), operations[k], &values, group, rounding);
                check_reduction(&lanes_portable, operations[k], &values, group, rounding);
            }
}

int main(void)
{
    puts(lanes_best()->instruction_set);
    RUN(arithmetic_gives_the_same_bits_in_chunks_and_in_one_loop);
    RUN(casts_give_the_same_bits_in_every_mode);
    RUN(reductions_combine_neighbours_up_a_tree);
}
