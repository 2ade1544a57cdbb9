/* The scratch that the library's functions on rows want. The figures are those that CANN's host
 * functions give for A2, since a kernel's buffers, and so its tiles, follow from them. */
#include "simulator/device/library/sheet.h"

enum { FLOAT = sizeof(float), HALF = 2, BLOCK_FLOATS = BLOCK_BYTES / FLOAT, STRIPE = 64 };

static struct optim_sizes exactly(uint32_t bytes)
{
    return (struct optim_sizes){bytes, bytes};
}

static uint32_t in_blocks(uint32_t bytes)
{
    return (uint32_t)round_up(bytes, BLOCK_BYTES);
}

/* The first half of the rows, if their number is a power of two; else the power below it. */
static uint32_t upper_rows(uint32_t rows)
{
    return rows > 1 ? power_of_two_within(rows - 1) : 1;
}

static uint32_t sum_size(enum optim_fold fold, struct optim_grid grid, bool widens)
{
    uint32_t repeats = (uint32_t)divide_up(grid.width, REPEAT_BYTES / (widens ? FLOAT : grid.size));

    if (fold == OPTIM_FOLD_Sum)
        return in_blocks(repeats * grid.size);
    return in_blocks(repeats) + (widens ? in_blocks(grid.width * HALF) / HALF * FLOAT : 0);
}

static struct optim_sizes cumulation_sizes(struct optim_grid grid, bool is_down)
{
    enum { TILE_ROWS = 16 };
    uint32_t tile = TILE_ROWS * grid.width * (2 * grid.size + (grid.size == HALF ? HALF : 0));

    if (is_down)
        return exactly(grid.size == HALF ? grid.rows * grid.width * FLOAT : 0);
    return (struct optim_sizes){(uint32_t)divide_up(grid.rows, TILE_ROWS) * tile, tile};
}

static uint32_t size_along_rows(enum optim_fold fold, struct optim_grid grid, bool reuses_source)
{
    uint32_t head = grid.rows > 1 ? upper_rows(grid.width) : power_of_two_within(grid.width);
    uint32_t row_bytes = grid.width * grid.size;

    if (grid.size == 1 && (fold == OPTIM_FOLD_ReduceAny || fold == OPTIM_FOLD_ReduceAll))
        return in_blocks(grid.width) * HALF + grid.rows * BLOCK_BYTES;
    if (fold == OPTIM_FOLD_ReduceProd)
        return REPEAT_BYTES +
               (reuses_source ? 0 : MAX(head, BLOCK_FLOATS) * FLOAT + grid.rows * BLOCK_BYTES);
    if (reuses_source)
        return 0;
    if (fold == OPTIM_FOLD_ReduceSum || fold == OPTIM_FOLD_ReduceMean)
        return grid.width > STRIPE ? grid.rows * head * FLOAT : 0;
    if (row_bytes <= BLOCK_BYTES)
        return 0;
    return grid.rows * (row_bytes < REPEAT_BYTES ? BLOCK_BYTES : REPEAT_BYTES);
}

struct optim_sizes optim_reduction_sizes(enum optim_fold fold, struct optim_grid grid, bool is_down,
                                         bool reuses_source, bool widens)
{
    if (grid.size == 0)
        return exactly(0);
    if (fold == OPTIM_FOLD_Sum || fold == OPTIM_FOLD_Mean)
        return exactly(sum_size(fold, grid, widens));
    if (fold == OPTIM_FOLD_CumSum)
        return cumulation_sizes(grid, is_down);
    if (fold == OPTIM_FOLD_ReduceXorSum)
        return exactly((reuses_source ? 2 : 3) *
                       MAX(grid.rows * grid.width * grid.size, REPEAT_BYTES));
    if (!is_down)
        return exactly(size_along_rows(fold, grid, reuses_source));
    return exactly(reuses_source ? 0 : upper_rows(grid.rows) * in_blocks(grid.width * grid.size));
}

struct optim_sizes optim_broadcast_sizes(struct optim_grid from, struct optim_grid to)
{
    uint32_t from_count = from.rows * from.width, to_count = to.rows * to.width;
    uint32_t size = MAX(to.size, HALF), lanes = BLOCK_BYTES / size;
    uint32_t halves = to.size == 1 ? in_blocks(from_count * HALF) + in_blocks(to_count * HALF) : 0;

    if (from_count == to_count || from_count == 1)
        return exactly(to.size == 1 ? halves + BLOCK_BYTES : 0);
    if (from.width != 1)
        return exactly(halves + BLOCK_BYTES);

    uint32_t padded_row = to.width % lanes == 0 ? 0 : in_blocks(to.width * size);

    return (struct optim_sizes){halves + (uint32_t)round_up(to.rows, BLOCK_FLOATS) * BLOCK_BYTES +
                                    to.rows * padded_row,
                                halves + lanes * (BLOCK_BYTES + padded_row)};
}

/* For results in bfloat16; halves need none. */
struct optim_sizes optim_antiquant_sizes(struct optim_grid grid, uint32_t scales,
                                         bool is_transposed)
{
    if (scales == 1)
        return (struct optim_sizes){grid.rows * grid.width * FLOAT, 4 * REPEAT_BYTES};
    if (is_transposed)
        return exactly((2 * BLOCK_FLOATS + STRIPE) * scales * FLOAT);
    return exactly((2 * scales + STRIPE * grid.rows) * FLOAT);
}

struct optim_sizes optim_select_sizes(uint32_t count, uint32_t kept_mask)
{
    enum { LARGEST_PIECE = 4096, RESERVED = 2 * REPEAT_BYTES };
    uint32_t whole = in_blocks(count) * HALF, piece = MIN(whole, LARGEST_PIECE * HALF);
    uint32_t besides = RESERVED + in_blocks(kept_mask);

    return (struct optim_sizes){MAX(whole, RESERVED) + besides, MAX(piece, RESERVED) + besides};
}

/* A sorted element is a record of a value and an index. */
enum { RECORD = 8, INDEX = sizeof(int32_t) };

uint32_t optim_top_k_size(struct optim_grid grid, bool has_indices, bool is_small, bool is_largest)
{
    uint32_t indices = has_indices ? 0 : INDEX;

    if (!is_small)
        return grid.width * (2 * RECORD + indices);
    return grid.rows * grid.width * (RECORD + indices + (is_largest ? 0 : FLOAT)) + 2 * BLOCK_BYTES;
}

void optim_top_k_tiling(struct optim_grid grid, uint32_t k, uint32_t scratch, bool is_small,
                        struct TopkTiling *tiling)
{
    uint32_t value_pitch = is_small ? k : in_blocks(k * grid.size) / grid.size;

    *tiling = (struct TopkTiling){
        .tmpLocalSize = (int32_t)(scratch / grid.size),
        .allDataSize = (int32_t)(grid.rows * grid.width),
        .innerDataSize = (int32_t)((is_small ? grid.rows : 1) * grid.width * RECORD / grid.size),
        .kAlignFourBytes = (int32_t)(in_blocks(k * FLOAT) / FLOAT),
        .kAlignTwoBytes = (int32_t)(in_blocks(k * HALF) / HALF),
        .maskOffset = (int32_t)(grid.rows * value_pitch),
    };
}
