#include "orchestrator/gate/outline.h"

#include "orchestrator/gate/host_checks.h"

#include <math.h>

enum {
    CORE_MULTIPLE = 240, /* of 48 and of 40 */
    SHORTEST_SHARE = 256,
};

/* A round number, whose power is near `elements`. */
static int64_t round_root(int64_t elements, int degree)
{
    int64_t step = degree == 2 ? 32 : degree == 3 ? 8 : 4;

    return step * MAX(llround(pow((double)elements, 1.0 / degree) / (double)step), 1);
}

static struct size even_shares(struct size size)
{
    struct size even = {CORE_MULTIPLE * MAX(size.rows / CORE_MULTIPLE, 1), size.length};

    while (even.length > SHORTEST_SHARE &&
           even.rows * even.length > size.rows * size.length * 5 / 4)
        even.length /= 2;
    return even;
}

GArray *outline_shape(struct outline outline, struct size size)
{
    int64_t elements = size.rows * size.length;
    GArray *shape = NULL;

    switch (outline.kind) {
    case OUTLINE_LONG_ROWS:
        for (int i = 0; i < outline.rank - 2; i++)
            APPEND(&shape, &(int64_t){2});
        APPEND(&shape, &(int64_t){MAX(size.rows >> (outline.rank - 2), 1)});
        APPEND(&shape, &size.length);
        return shape;
    case OUTLINE_CORES:
        return shape_of_rank(outline.rank, even_shares(size).rows, even_shares(size).length);
    case OUTLINE_SQUARE:
        for (int i = 0; i < outline.rank; i++)
            APPEND(&shape, &(int64_t){round_root(elements, outline.rank)});
        return shape;
    case OUTLINE_NARROW:
        return shape_of_rank(outline.rank, elements >> g_bit_storage((gulong)outline.width - 1),
                             outline.width);
    case OUTLINE_ROOT:
        return shape_of_rank(1, 1, round_root(elements, 2));
    case OUTLINE_SINGLE:
        return shape_of_rank(1, 1, 1);
    default:
        return shape_of_rank(outline.rank, size.rows, size.length);
    }
}

struct size outline_trial_size(struct outline outline)
{
    return outline.kind == OUTLINE_SMALL ? (struct size){16, 128} : (struct size){64, 256};
}
