/* Power. On the card most of its instructions build bit masks and select by them. Those are charged
 * by their number, on the same operands, and what they decide is computed an element at a time. */
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/library/recipes.h"

#include <math.h>

/* A stretch of instructions: those on every element, and those on a bit for each. */
struct stretch {
    int full;
    int on_bits;
};

static const struct stretch special_cases = {29, 7};
static const struct stretch integer_frame = {23, 5}; /* before, between and after its loops */
static const struct stretch squaring = {6, 2};
static const struct stretch multiplying = {5, 2};

static void charge(const struct piece *piece, struct stretch stretch)
{
    piece_charge(piece, OPTIM_OP_Select, stretch.on_bits, (piece->count + 31) / 32);
    piece_charge(piece, OPTIM_OP_Select, stretch.full, piece->count);
}

static uint32_t word_at(const struct optim_local *tensor, int64_t index)
{
    return (uint32_t)element_load(core->ub + tensor->address + index * 4, OPTIM_UINT32);
}

static void set_word(const struct optim_local *tensor, int64_t index, uint64_t bits)
{
    element_store(core->ub + tensor->address + index * 4, OPTIM_UINT32, bits);
}

/* `magnitude` is e^(y ln |x|). */
static float with_special_cases(float magnitude, float x, float y)
{
    bool is_small = fabsf(y) < 0x1p24F; /* any larger float is even */
    bool is_whole = !is_small || fabsf(y - (float)(int32_t)y) < 1e-8F;

    if (y == 0 || x == 1 || (x == -1 && isinf(y)))
        return 1;
    if (isnan(magnitude) || (!is_whole && x < 0 && !isinf(x)))
        return element_to_real(INT32_MAX, OPTIM_FLOAT32); /* the NaN of the lanes */
    return signbit(x) && is_small && is_whole && (int32_t)y % 2 != 0 ? -magnitude : magnitude;
}

static void raise_reals(const struct piece *piece)
{
    const struct optim_local *to = piece->to;

    piece_step(piece, OPTIM_OP_Abs, to, piece->from[0], NULL, 0);
    piece_step(piece, OPTIM_OP_Ln, to, to, NULL, 0);
    piece_step(piece, OPTIM_OP_Mul, to, piece->from[1], to, 0);
    piece_step(piece, OPTIM_OP_Exp, to, to, NULL, 0);
    charge(piece, special_cases);
    for (int64_t i = 0; i < piece->count && !hollow_may_skip(); i++)
        set_word(to, i,
                 optim_float_bits(with_special_cases(
                     element_to_real(word_at(to, i), OPTIM_FLOAT32),
                     element_to_real(word_at(piece->from[0], i), OPTIM_FLOAT32),
                     element_to_real(word_at(piece->from[1], i), OPTIM_FLOAT32))));
}

static uint32_t wrapping_power(uint32_t base, uint32_t exponent)
{
    uint32_t result = 1;

    for (; exponent; exponent /= 2, base *= base)
        result *= exponent % 2 ? base : 1;
    return result;
}

/* Before each turn, and to end the loop, the scalar unit reads a sum of what is left to do. */
static void charge_loop(const struct piece *piece, uint32_t turns, struct stretch body)
{
    for (uint32_t turn = 0; turn <= turns; turn++) {
        piece_issue(piece,
                    (struct optim_vector){OPTIM_OP_Cast, OPTIM_FLOAT32, OPTIM_INT32,
                                          piece->temporary[1], .from = {piece->temporary[0]}});
        piece_issue(piece,
                    (struct optim_vector){OPTIM_OP_ReduceSum, OPTIM_FLOAT32, OPTIM_FLOAT32,
                                          piece->temporary[2], .from = {piece->temporary[1]}});
        if (turn < turns)
            charge(piece, body);
    }
}

/* The card squares up to the highest power of two in each exponent, and multiplies for the rest. */
static void raise_integers(const struct piece *piece)
{
    uint32_t squarings = 0;
    uint32_t products = 0;

    for (int64_t i = 0; i < piece->count; i++) {
        uint32_t exponent = word_at(piece->from[1], i);
        bool is_negative = (int32_t)exponent < 0;
        uint32_t size = is_negative ? 0 - exponent : exponent;
        uint32_t power = wrapping_power(word_at(piece->from[0], i), size);
        uint32_t top = g_bit_storage(size) - 1;

        set_word(piece->to, i, !is_negative || power == 1 || power == UINT32_MAX ? power : 0);
        squarings = MAX(squarings, top);
        products = MAX(products, size & ~(1U << top));
    }
    charge(piece, integer_frame);
    charge_loop(piece, squarings, squaring);
    charge_loop(piece, products, multiplying);
}

void recipe_power(const struct piece *piece)
{
    (piece->dtype == OPTIM_INT32 ? raise_integers : raise_reals)(piece);
}
