/* The library's functions that spread, pad and filter rows. Their elements are moved as they are.
 */
#include "simulator/device/hollow.h"
#include "simulator/device/library/sheet.h"

enum {
    ROWS_OF_A_REPEAT = REPEAT_BYTES / BLOCK_BYTES,
    TILE_LINES = 16, /* blocks that the card transposes at once */
};

static uint64_t row_bytes(struct matrix matrix)
{
    return (uint64_t)matrix.rows.width * element_bytes(matrix.dtype);
}

static struct optim_grid grid_of(struct matrix matrix)
{
    return (struct optim_grid){matrix.rows.count, matrix.rows.width, element_bytes(matrix.dtype)};
}

/* Each element becomes a block, and each block a row; rows that end within a block are then packed.
 */
static void charge_columns(const struct optim_move *call, struct matrix to, uint32_t least)
{
    uint64_t size = MAX(element_bytes(to.dtype), 2), bytes = to.rows.width * size;
    uint64_t batch = MAX(scratch_find(call->scratch).bytes / least, 1) * (BLOCK_BYTES / size);

    for (uint64_t first = 0; first < to.rows.count; first += batch) {
        uint64_t rows = MIN(batch, to.rows.count - first);

        charge_moves(1, rows * BLOCK_BYTES);
        charge_moves(1, rows * round_up(bytes, REPEAT_BYTES));
        if (bytes % BLOCK_BYTES != 0)
            charge_compactions(1, rows * round_up(bytes, REPEAT_BYTES));
    }
}

/* Bytes are spread as halves. */
static void charge_broadcast(const struct optim_move *call, struct matrix to, struct matrix from,
                             uint32_t least)
{
    uint64_t size = MAX(element_bytes(to.dtype), 2);
    uint64_t to_count = (uint64_t)to.rows.count * to.rows.width;
    uint64_t from_count = (uint64_t)from.rows.count * from.rows.width;

    if (element_bytes(to.dtype) == 1) {
        charge_moves(1, from_count * size);
        charge_moves(1, to_count * size);
    }
    if (from_count == 1)
        charge_read_back();
    if (from_count == 1 || from_count == to_count)
        charge_moves(1, to_count * size);
    else if (from.rows.width == 1)
        charge_columns(call, to, least);
    else
        charge_moves(divide_up(to.rows.count, ROWS_OF_A_REPEAT),
                     to.rows.width * size * ROWS_OF_A_REPEAT);
}

static void check_broadcast(struct matrix to, struct matrix from, int axis)
{
    bool same_height = from.rows.count == to.rows.count;
    bool same_width = from.rows.width == to.rows.width;
    bool is_scalar = from.rows.count == 1 && from.rows.width == 1;

    if (is_scalar || (same_height && same_width))
        return;
    if (axis == 0 ? from.rows.count != 1 || !same_width : from.rows.width != 1 || !same_height)
        core_fatal(FAULT_API_LIMIT,
                   "cannot make [%" PRIu32 ", %" PRIu32 "] of [%" PRIu32 ", %" PRIu32
                   "] along axis %d. That axis of the source must be 1, and the other the same.",
                   to.rows.count, to.rows.width, from.rows.count, from.rows.width, axis);
    if (axis == 0)
        rows_have_work(to.rows, element_bytes(to.dtype) == 1 ? OPTIM_FLOAT16 : to.dtype);
}

void optim_broadcast(const struct optim_move *call, uint32_t rows, uint32_t width, int axis,
                     struct optim_site site)
{
    matrix_begin(call->api, site);
    hollow_go_blind();
    if (rows == 0 || width == 0)
        return;

    struct matrix from = matrix_read(call->from, call->dtype, call->rows, "source");
    struct matrix to = matrix_written(call->to, call->dtype,
                                      (struct optim_rows){rows, width, width}, "destination");

    check_broadcast(to, from, axis);

    uint32_t least = optim_broadcast_sizes(grid_of(from), grid_of(to)).least;
    bool is_copy = from.rows.count == rows && from.rows.width == width;

    /* A single row is not harmed by being the first of the result, nor is a single element. */
    matrix_check_sharing(to, from,
                         is_copy || from.rows.count == 1 ? SHARING_UNPROMISED : SHARING_WRONG);
    scratch_use(call->scratch, least);
    charge_broadcast(call, to, from, least);
    for (uint32_t row = 0; row < rows_to_compute(rows); row++) {
        const uint8_t *source = matrix_at(from, from.rows.count == 1 ? 0 : row, 0);

        if (from.rows.width == width)
            memmove(matrix_at(to, row, 0), source, row_bytes(to));
        else
            element_fill(matrix_at(to, row, 0), row_bytes(to), to.dtype,
                         element_load(source, to.dtype));
    }
}

/* Rows that do not start on blocks are spread to a block for each element, and transposed back. */
static void charge_padding(struct matrix to, bool is_aligned)
{
    if (is_aligned) {
        charge_moves(1, to.rows.count * row_bytes(to));
        charge_moves(1, (uint64_t)to.rows.count * REPEAT_BYTES);
        return;
    }
    charge_moves(UINT64_C(4) * to.rows.count, (uint64_t)to.rows.pitch * BLOCK_BYTES);
}

void optim_pad(const struct optim_move *call, uint32_t left, uint32_t right, uint64_t filler,
               struct optim_site site)
{
    struct optim_rows rows = call->rows;
    uint32_t size = element_bytes(call->dtype);
    uint32_t pitch = (uint32_t)round_up(rows.pitch, block_lanes(call->dtype));
    bool is_aligned = pitch == rows.pitch;

    matrix_begin(call->api, site);
    hollow_go_blind();
    if (rows.count == 0 || rows.pitch == 0)
        return;
    if (is_aligned)
        left = 0;
    else
        rows.width = rows.pitch;
    if ((uint64_t)left + rows.width + right > pitch)
        core_fatal(FAULT_API_LIMIT,
                   "would make rows of %" PRIu32 " elements into %" PRIu32 ". It can pad only up "
                   "to the next block, which ends at %" PRIu32 ".",
                   rows.width, left + rows.width + right, pitch);

    struct matrix from = matrix_read(call->from, call->dtype, whole_rows(rows), "source");
    struct matrix to = matrix_written(call->to, call->dtype,
                                      (struct optim_rows){rows.count, pitch, pitch}, "destination");

    matrix_check_sharing(to, from, is_aligned ? SHARING_IN_PLACE : SHARING_WRONG);
    scratch_use(call->scratch, is_aligned ? 0 : 2 * TILE_LINES * BLOCK_BYTES);
    charge_padding(to, is_aligned);
    for (uint32_t row = 0; row < rows_to_compute(rows.count); row++) {
        memmove(matrix_at(to, row, left), matrix_at(from, row, 0), row_bytes(from));
        element_fill(matrix_at(to, row, 0), (size_t)left * size, to.dtype, filler);
        element_fill(matrix_at(to, row, is_aligned ? rows.width : pitch - right),
                     (size_t)right * size, to.dtype, filler);
    }
}

void optim_unpad(const struct optim_move *call, struct optim_site site)
{
    struct optim_rows rows = call->rows;

    matrix_begin(call->api, site);
    hollow_go_blind();
    if (!rows_have_work(rows, call->dtype))
        return;

    struct matrix from = matrix_read(call->from, call->dtype, rows, "source");
    struct matrix to =
        matrix_written(call->to, call->dtype,
                       (struct optim_rows){rows.count, rows.width, rows.width}, "destination");

    matrix_check_sharing(to, from, SHARING_IN_PLACE);
    charge_compactions(1, rows.count * round_up(row_bytes(from), REPEAT_BYTES));
    for (uint32_t row = 0; row < rows_to_compute(rows.count); row++)
        memmove(matrix_at(to, row, 0), matrix_at(from, row, 0), row_bytes(to));
}

struct filter {
    struct matrix to, from, mask;
    bool packs_mask; /* whose rows are longer than they need be */
};

/* False if there is nothing to do. */
static bool open_filter(struct filter *filter, const struct optim_filter *call,
                        struct optim_site site)
{
    const struct optim_move *move = &call->move;
    struct optim_rows rows = move->rows, mask_rows = {rows.count, rows.width, call->mask_pitch};

    matrix_begin(move->api, site);
    hollow_go_blind();
    if (rows.count == 0 || rows.width == 0)
        return false;
    if (call->has_bits)
        mask_rows.width = (uint32_t)divide_up(rows.width, CHAR_BIT);
    filter->packs_mask = mask_rows.width != mask_rows.pitch;
    if (filter->packs_mask)
        rows_have_work(mask_rows, call->mask_dtype);
    filter->from = matrix_read(move->from, move->dtype, rows, "source");
    filter->mask = matrix_read(call->mask, call->mask_dtype, mask_rows, "mask");
    filter->to = matrix_written(move->to, move->dtype, rows, "destination");
    matrix_check_sharing(filter->to, filter->from, SHARING_IN_PLACE);
    if (filter->packs_mask)
        charge_compactions(1, rows.count * round_up(row_bytes(filter->mask), REPEAT_BYTES));
    return true;
}

static void close_filter(const struct filter *filter, const struct optim_filter *call)
{
    if (filter->packs_mask && call->reuses_mask && filter->mask.rows.count > 1)
        matrix_spoil(filter->mask);
}

static bool is_set(const struct filter *filter, bool has_bits, uint32_t row, uint32_t column)
{
    if (has_bits)
        return *matrix_at(filter->mask, row, column / CHAR_BIT) >> column % CHAR_BIT & 1;
    return element_load(matrix_at(filter->mask, row, column), filter->mask.dtype) != 0;
}

void optim_select_by_bytes(const struct optim_filter *call, struct optim_site site)
{
    struct filter filter;

    if (!open_filter(&filter, call, site))
        return;

    struct matrix to = filter.to;
    uint32_t count = to.rows.count * to.rows.width;

    scratch_use(call->move.scratch, optim_select_sizes(0, 0).least);
    charge_moves(2, count * sizeof(uint16_t)); /* the mask becomes halves, and then bits */
    charge_moves(1, to.rows.count * row_bytes(to));
    for (uint32_t row = 0; row < rows_to_compute(to.rows.count); row++)
        for (uint32_t column = 0; column < to.rows.width; column++)
            element_store(matrix_at(to, row, column), to.dtype,
                          is_set(&filter, false, row, column) == call->takes_scalar_if_set
                              ? call->scalar
                              : element_load(matrix_at(filter.from, row, column), to.dtype));
    close_filter(&filter, call);
}

static struct sheet select_by_bits(const struct filter *filter, struct sheet x)
{
    charge_moves(1, x.rows * row_bytes(filter->from));
    for (uint32_t row = 0; row < rows_to_compute(x.rows); row++)
        for (uint32_t column = 0; column < x.width; column++)
            if (!is_set(filter, true, row, column))
                sheet_row(x, row)[column] = 0;
    return x;
}

/* Bytes are multiplied with, so a dropped infinity becomes NaN. */
static struct sheet multiply_by_bytes(const struct filter *filter, struct sheet x)
{
    struct sheet mask = sheet_cast(sheet_load(filter->mask), OPTIM_FLOAT16, OPTIM_ROUND_RINT);

    return SHEET_BINARY(Mul, sheet_cast(mask, x.dtype, OPTIM_ROUND_RINT), x);
}

void optim_drop_out(const struct optim_filter *call, struct optim_site site)
{
    struct filter filter;

    if (!open_filter(&filter, call, site))
        return;
    scratch_use(call->move.scratch, REPEAT_BYTES);

    struct sheet x = sheet_load(filter.from);

    x = (call->has_bits ? select_by_bits : multiply_by_bytes)(&filter, x);
    sheet_store(filter.to, SHEET_SCALAR(Muls, x, element_to_real(call->scalar, x.dtype)));
    close_filter(&filter, call);
}
