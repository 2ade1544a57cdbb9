/* Shows that a store reaches each element from one lane only. */
#include "rewrites/vectorise/reader.h"

enum { MOST_ATOMS = 12, LARGEST_NUMBER = 1 << 30 };

/* A product, taken apart as far as names lead. */
struct product {
    int64_t times;
    size_t count;
    const struct syntax *atoms[MOST_ATOMS];
};

static bool is_fixed(const struct reader *reader, const struct syntax *atom)
{
    EACH_NODE (node, atom)
        if (node->symbol && node->kind == SYNTAX_NAME && node->symbol->kind <= SYMBOL_PARAMETER &&
            turn_contains(reader->turn, node->symbol->declaration))
            return false;
    return true;
}

static bool product_add(const struct reader *reader, struct product *product,
                        const struct syntax *factor)
{
    const struct syntax *origin = origin_of(factor);
    int64_t number = 0;

    if (flow_constant(factor, &number)) {
        if (number < 1 || number > LARGEST_NUMBER || product->times > LARGEST_NUMBER)
            return false;
        product->times *= number;
        return true;
    }
    if (syntax_is(origin, SYNTAX_BINARY, "*") && !syntax_mentions(origin, factor->symbol))
        return product_add(reader, product, origin->left) &&
               product_add(reader, product, origin->right);
    if (product->count == MOST_ATOMS || !is_fixed(reader, origin))
        return false;
    product->atoms[product->count++] = origin;
    return true;
}

static bool product_divides(const struct product *divisor, struct product product)
{
    for (size_t i = 0; i < divisor->count; i++) {
        size_t j = 0;

        while (j < product.count && !syntax_equal(divisor->atoms[i], product.atoms[j]))
            j++;
        if (j == product.count)
            return false;
        product.atoms[j] = product.atoms[--product.count];
    }
    return product.times % divisor->times == 0;
}

/* An index's stride in one loop, and that times the loop's limit. */
struct digit {
    struct product stride, reach;
    bool has_reach;
};

/* As in a number's digits: each stride is a multiple of all that the smaller ones reach. */
static bool are_digits(struct digit *digits, size_t count)
{
    for (size_t i = 0; i < count && count > 1; i++) {
        bool is_least = digits[i].has_reach;

        for (size_t j = 0; j < count; j++)
            is_least = is_least && (i == j || product_divides(&digits[i].reach, digits[j].stride));
        if (is_least) {
            digits[i] = digits[count - 1];
            return are_digits(digits, count - 1);
        }
    }
    return count <= 1;
}

bool is_one_to_one(const struct reader *reader, const struct element_access *access,
                   const struct frame *frame)
{
    struct digit digits[MOST_LOOPS];
    size_t count = 0;

    if ((variation(reader, (struct expression){access->index, frame}) |
         variation(reader, (struct expression){access->tensor, frame})) &
        (NOT_UNIFORM & ~ALONG_BOTH))
        return false;
    for (int depth = 0; depth < reader->depth; depth++) {
        const struct turning *loop = &reader->loops[depth];
        struct stride stride;
        struct stride moved;

        if (!stride_of(reader, (struct expression){access->index, frame}, depth, false, &stride) ||
            !stride_of(reader, (struct expression){access->tensor, frame}, depth, false, &moved) ||
            !stride_add(&stride, &moved, 1) || stride.times < 0 ||
            (loop->axis && stride.times == 0))
            return false;
        if (stride.times == 0)
            continue;
        struct digit *digit = &digits[count++];

        digit->stride = (struct product){.times = stride.times};
        for (size_t i = 0; i < stride.count; i++)
            if (!product_add(reader, &digit->stride, stride.factors[i].node))
                return false;
        digit->reach = digit->stride;
        digit->has_reach =
            loop->is_counted && is_a_size(loop->counting.first) &&
            !(variation(reader, (struct expression){loop->counting.first, loop->frame}) &
              ALONG_BOTH) &&
            product_add(reader, &digit->reach,
                        loop->counting.cap ? loop->counting.cap : loop->counting.limit);
    }
    return are_digits(digits, count);
}
