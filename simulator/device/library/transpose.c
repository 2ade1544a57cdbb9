/* The library's Transpose, between the layouts that attention uses, and its tiling. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/matrix.h"

/* A fractal is a square of SIDE elements. A matrix in fractals lies as strips of that width. */
enum { SIDE = 16, FRACTAL = SIDE * SIDE };

/* In the order of AscendC::TransposeType. */
enum { FIRST_TYPE = 1, LAST_SWAP = 2, PLAIN_TYPE = 7 };

/* Batches, heads, the sequence, and the size of a head. */
struct dims {
    uint32_t b, n, s, d;
};

/* Where an element lies within its batch. The sequence and the last axis are padded to SIDE. */
typedef uint64_t layout(struct dims all, struct dims at);

static uint64_t padded(uint32_t length)
{
    return round_up(length, SIDE);
}

static uint64_t in_fractals(uint64_t height, uint64_t row, uint64_t column)
{
    return (column / SIDE * height + row) * SIDE + column % SIDE;
}

static uint64_t heads_in_fractals(struct dims all, struct dims at)
{
    return at.n * padded(all.s) * padded(all.d) + in_fractals(padded(all.s), at.s, at.d);
}

static uint64_t heads_in_rows(struct dims all, struct dims at)
{
    return (at.n * padded(all.s) + at.s) * padded(all.d) + at.d;
}

static uint64_t steps_in_fractals(struct dims all, struct dims at)
{
    return (uint64_t)at.s * all.n * padded(all.d) + in_fractals(all.n, at.n, at.d);
}

static uint64_t steps_in_rows(struct dims all, struct dims at)
{
    return ((uint64_t)at.s * all.n + at.n) * padded(all.d) + at.d;
}

static uint64_t merged_in_fractals(struct dims all, struct dims at)
{
    return in_fractals(padded(all.s), at.s, (uint64_t)at.n * all.d + at.d);
}

static uint64_t merged_in_rows(struct dims all, struct dims at)
{
    return at.s * padded(all.n * all.d) + (uint64_t)at.n * all.d + at.d;
}

static uint64_t transposed_rows(struct dims all, struct dims at)
{
    return (uint64_t)at.d * all.s + at.s;
}

static const struct {
    layout *from, *to;
} types[PLAIN_TYPE + 1] = {
    [FIRST_TYPE] = {heads_in_fractals, steps_in_rows},
    {heads_in_fractals, steps_in_fractals},
    {merged_in_fractals, heads_in_fractals},
    {merged_in_fractals, heads_in_rows},
    {heads_in_fractals, merged_in_rows},
    {heads_in_fractals, merged_in_fractals},
    {heads_in_rows, transposed_rows},
};

static uint64_t batch_elements(layout *of, struct dims all)
{
    bool is_merged = of == merged_in_fractals || of == merged_in_rows;

    return padded(all.s) * (is_merged ? padded(all.n * all.d) : all.n * padded(all.d));
}

struct optim_sizes optim_transpose_sizes(int type, const uint32_t dims[4], uint32_t size)
{
    if (type <= LAST_SWAP)
        return (struct optim_sizes){(uint32_t)padded(dims[2]) * SIDE * size, FRACTAL * size};

    uint32_t bytes = type < PLAIN_TYPE ? 2 * FRACTAL * size : 0;

    return (struct optim_sizes){bytes, bytes};
}

/* Only the shape is filled in, and the fields are nameless, so no kernel can rely on more. */
void optim_transpose_tiling(int type, const uint32_t dims[4], uint32_t size,
                            struct ConfusionTransposeTiling *tiling)
{
    *tiling =
        (struct ConfusionTransposeTiling){BLOCK_BYTES / size, .param1 = dims[0], .param2 = dims[1]};
    if (type != PLAIN_TYPE) {
        tiling->param3 = dims[3];
        tiling->param4 = (uint32_t)padded(dims[2]);
    }
}

static struct dims read_dims(int type, const struct ConfusionTransposeTiling *tiling)
{
    if (type != PLAIN_TYPE)
        return (struct dims){tiling->param1, tiling->param2, tiling->param4, tiling->param3};
    if (tiling->param1 % SIDE != 0 || tiling->param2 % SIDE != 0)
        core_fatal(FAULT_API_LIMIT,
                   "has a matrix of %" PRIu32 " by %" PRIu32 ". Pad both to multiples of 16.",
                   tiling->param1, tiling->param2);
    return (struct dims){1, 1, tiling->param1, tiling->param2};
}

/* The blocks of a square lie a row apart, on either side; the stride with more factors of two meets
 * fewer groups of banks. Two blocks of 32-bit results lie side by side. */
static void charge_plain(struct dims all, uint64_t size)
{
    uint64_t from_stride = all.d * size / BLOCK_BYTES, to_stride = size == 2 ? all.s / SIDE : 1;

    charge_step((struct step){
        OPTIM_OP_Adds, OPTIM_FLOAT32, all.s / SIDE, size * all.s * all.d / REPEAT_BYTES,
        .block_stride = 1 << MAX(__builtin_ctzll(from_stride), __builtin_ctzll(to_stride))});
}

static void charge_transposition(int type, struct dims all, uint64_t size)
{
    uint64_t strips = (uint64_t)all.b * all.n * padded(all.d) / SIDE;

    if (type <= LAST_SWAP)
        charge_moves(2 * strips, padded(all.s) * SIDE * size);
    else if (type < PLAIN_TYPE)
        charge_moves(3 * strips * padded(all.s) / SIDE, FRACTAL * size);
    else
        charge_plain(all, size);
}

static struct optim_rows batches(layout *of, struct dims all)
{
    uint32_t elements = (uint32_t)MIN(batch_elements(of, all), UINT32_MAX);

    return (struct optim_rows){all.b, elements, elements};
}

void optim_confusion_transpose(const struct optim_move *call, int type, const void *tiling,
                               struct optim_site site)
{
    matrix_begin(call->api, site);
    hollow_go_blind();
    if (type < FIRST_TYPE || type > PLAIN_TYPE)
        core_fatal(FAULT_API_LIMIT, "has the TransposeType %d, which A2 chips lack in this form.",
                   type);

    struct dims all = read_dims(type, tiling), at;
    uint32_t size = element_bytes(call->dtype);
    layout *source = types[type].from, *result = types[type].to;
    struct matrix from = matrix_read(call->from, call->dtype, batches(source, all), "source");
    struct matrix to = matrix_written(call->to, call->dtype, batches(result, all), "destination");

    if (to.rows.count == 0)
        return;
    matrix_check_sharing(to, from, SHARING_WRONG);
    scratch_use(call->scratch, optim_transpose_sizes(type, (uint32_t[4]){0}, size).least);
    charge_transposition(type, all, size);
    matrix_spoil(to); /* for its padding */
    for (at.b = 0; at.b < all.b; at.b++)
        for (at.n = 0; at.n < all.n; at.n++)
            for (at.s = 0; at.s < all.s; at.s++)
                for (at.d = 0; at.d < all.d; at.d++)
                    element_store(
                        matrix_at(to, at.b, (uint32_t)result(all, at)), to.dtype,
                        element_load(matrix_at(from, at.b, (uint32_t)source(all, at)), to.dtype));
}
