#include "simulator/device/library/sheet.h"

#include "simulator/device/lanes.h"
#include "simulator/device/registers.h"

enum { SHORT_ROW = 192 /* elements */ };

/* Rows start on a group of lanes and are padded to one, so they can be taken as chunks. */
static union chunk *chunk_at(float *cells)
{
    return (void *)cells;
}

static uint32_t repeat_lanes(enum optim_dtype dtype)
{
    return REPEAT_BYTES / element_bytes(dtype);
}

/* A single column lies side by side on the card; longer rows are padded to blocks. */
static uint64_t repeats_for(struct sheet sheet, enum optim_dtype dtype)
{
    uint64_t width = sheet.width == 1 ? 1 : round_up(sheet.width, block_lanes(dtype));

    return divide_up(sheet.rows * width, repeat_lanes(dtype));
}

struct sheet sheet_new(uint32_t rows, uint32_t width, enum optim_dtype dtype)
{
    uint32_t stride = (uint32_t)round_up(width, LANE_GROUP);

    return (struct sheet){matrix_allocate((size_t)rows * stride * sizeof(float)), rows, width,
                          stride, dtype};
}

static struct sheet copy_of(struct sheet sheet)
{
    struct sheet copy = sheet_new(sheet.rows, sheet.width, sheet.dtype);

    for (uint32_t row = 0; row < rows_to_compute(sheet.rows); row++)
        memcpy(sheet_row(copy, row), sheet_row(sheet, row), sheet.width * sizeof(float));
    return copy;
}

struct sheet sheet_load(struct matrix matrix)
{
    struct sheet sheet = sheet_new(matrix.rows.count, matrix.rows.width, matrix.dtype);

    for (uint32_t row = 0; row < rows_to_compute(sheet.rows); row++)
        for (uint32_t done = 0; done < sheet.width; done += CHUNK_LANES) {
            union chunk *chunk = chunk_at(sheet_row(sheet, row) + done);
            size_t count = MIN(sheet.width - done, CHUNK_LANES);

            lanes_best()->load(chunk, matrix_at(matrix, row, done), matrix.dtype, count);
            if (!dtype_is_float(matrix.dtype))
                lanes_best()->to_reals(chunk, count);
        }
    return sheet;
}

struct sheet sheet_columns(struct sheet sheet, uint32_t first, uint32_t width)
{
    sheet.cells += first;
    sheet.width = width;
    return first % LANE_GROUP == 0 ? sheet : copy_of(sheet);
}

struct sheet sheet_transpose(struct sheet sheet)
{
    struct sheet turned = sheet_new(sheet.width, sheet.rows, sheet.dtype);

    for (uint32_t row = 0; row < rows_to_compute(sheet.rows); row++)
        for (uint32_t column = 0; column < sheet.width; column++)
            sheet_row(turned, column)[row] = sheet_row(sheet, row)[column];
    return turned;
}

struct sheet sheet_regroup(struct sheet sheet, uint32_t width)
{
    struct sheet other = sheet_new(sheet.rows * sheet.width / width, width, sheet.dtype);

    for (uint32_t i = 0; i < rows_to_compute(sheet.rows) * sheet.width; i++)
        sheet_row(other, i / width)[i % width] = sheet_row(sheet, i / sheet.width)[i % sheet.width];
    return other;
}

/* Repeats a single row, column or cell. */
static struct sheet spread(struct sheet line, uint32_t rows, uint32_t width)
{
    struct sheet whole = sheet_new(rows, width, line.dtype);

    for (uint32_t row = 0; row < rows_to_compute(rows); row++) {
        const float *from = sheet_row(line, line.rows == 1 ? 0 : row);

        for (uint32_t column = 0; column < width; column++)
            sheet_row(whole, row)[column] = from[line.width == 1 ? 0 : column];
    }
    return whole;
}

static void round_cells(float *cells, size_t count, enum optim_dtype dtype,
                        enum optim_rounding mode)
{
    for (size_t done = 0; dtype != OPTIM_FLOAT32 && done < count; done += CHUNK_LANES) {
        size_t lanes = MIN(count - done, CHUNK_LANES);

        if (mode == OPTIM_ROUND_RINT && dtype_is_float(dtype))
            round_results(chunk_at(cells + done), dtype, lanes);
        else
            lanes_best()->round(chunk_at(cells + done), dtype, mode, lanes);
    }
}

struct sheet sheet_cast(struct sheet sheet, enum optim_dtype dtype, enum optim_rounding mode)
{
    if (sheet.dtype == dtype)
        return sheet;

    struct sheet cast = copy_of(sheet);
    enum optim_dtype wider =
        element_bytes(dtype) > element_bytes(sheet.dtype) ? dtype : sheet.dtype;

    cast.dtype = dtype;
    round_cells(cast.cells, (size_t)rows_to_compute(cast.rows) * cast.stride, dtype, mode);
    charge(OPTIM_OP_Cast, sheet.dtype, 1, repeats_for(sheet, wider));
    return cast;
}

struct sheet sheet_floats(struct matrix matrix)
{
    return sheet_cast(sheet_load(matrix), OPTIM_FLOAT32, OPTIM_ROUND_RINT);
}

void sheet_store(struct matrix matrix, struct sheet sheet)
{
    if (matrix.rows.count == 0)
        return;
    sheet = sheet_cast(sheet, matrix.dtype, OPTIM_ROUND_RINT);
    if (sheet.width < matrix.rows.width)
        sheet = spread(sheet, sheet.rows, matrix.rows.width);
    for (uint32_t row = 0; row < rows_to_compute(matrix.rows.count); row++)
        for (uint32_t done = 0; done < matrix.rows.width; done += CHUNK_LANES) {
            size_t count = MIN(matrix.rows.width - done, CHUNK_LANES);
            union chunk chunk;

            memcpy(&chunk, sheet_row(sheet, row) + done,
                   round_up(count, LANE_GROUP) * sizeof(float));
            if (!dtype_is_float(matrix.dtype))
                lanes_best()->to_integers(&chunk, matrix.dtype, count);
            lanes_store_exactly(matrix_at(matrix, row, done), &chunk, matrix.dtype, count);
        }
}

/* `to` may be a source. Its lanes after the first `count` stay as they are. */
static void apply(enum optim_operation operation, enum optim_dtype dtype, float *to, float *a,
                  float *b, size_t count)
{
    for (size_t done = 0; done < count && !hollow_may_skip(); done += CHUNK_LANES) {
        size_t lanes = MIN(count - done, CHUNK_LANES);
        union chunk out;

        lanes_best()->on_reals[operation](&out, chunk_at(a + done), chunk_at(b + done), lanes);
        round_cells(out.reals, lanes, dtype, OPTIM_ROUND_RINT);
        memcpy(to + done, &out, lanes * sizeof(float));
    }
}

static struct sheet combine(enum optim_operation operation, struct sheet a, struct sheet b)
{
    struct sheet result = sheet_new(a.rows, a.width, a.dtype);

    if (b.width != a.width)
        b = spread(b, b.rows, a.width);
    for (uint32_t row = 0; row < rows_to_compute(a.rows); row++)
        apply(operation, a.dtype, sheet_row(result, row), sheet_row(a, row),
              sheet_row(b, b.rows == 1 ? 0 : row), a.width);
    return result;
}

static void charge_pairs(enum optim_operation operation, enum optim_dtype dtype,
                         uint64_t instructions, uint64_t repeats)
{
    charge_step((struct step){operation, dtype, instructions, repeats, .has_two_sources = true});
}

struct sheet sheet_binary(enum optim_operation operation, struct sheet a, struct sheet b)
{
    bool has_two_sources = a.cells != b.cells && a.rows == b.rows && a.width == b.width;

    (has_two_sources ? charge_pairs : charge)(operation, a.dtype, 1, repeats_for(a, a.dtype));
    return combine(operation, a, b);
}

struct sheet sheet_unary(enum optim_operation operation, struct sheet a)
{
    return sheet_binary(operation, a, a);
}

struct sheet sheet_scalar(enum optim_operation operation, struct sheet a, float scalar)
{
    struct sheet cell = sheet_new(1, 1, a.dtype);

    cell.cells[0] = scalar;
    round_cells(cell.cells, 1, a.dtype, OPTIM_ROUND_RINT);
    return sheet_binary(operation, a, cell);
}

struct sheet sheet_across(enum optim_operation operation, struct sheet a, struct sheet line,
                          enum coverage coverage)
{
    uint64_t stripes = divide_up(a.width, repeat_lanes(a.dtype));
    uint64_t blocks = divide_up(a.width, block_lanes(a.dtype));
    struct step step = {operation, a.dtype, a.rows, a.rows * stripes,
                        .has_two_sources = line.width > 1 || coverage == EACH_ROW};

    if (coverage == EACH_ROW_OR_BLOCK && a.width < SHORT_ROW) {
        step.instructions = blocks;
        step.repeats = blocks * divide_up((uint64_t)a.rows * BLOCK_BYTES, REPEAT_BYTES);
        step.block_stride = a.rows > 1 ? (int)blocks : 0;
    } else if (coverage == EACH_ROW_OR_STRIPE && stripes < a.rows) {
        step.instructions = stripes;
    } else {
        step.is_pipelined = coverage != EACH_ROW_IN_TURN;
    }
    charge_step(step);
    return combine(operation, a, line);
}

/* Combines neighbours until one is left. An odd one out moves up as it is. */
static float fold_tree(enum optim_operation operation, struct sheet row, struct sheet odd)
{
    for (uint32_t count = row.width; count > 1; count = (count + 1) / 2) {
        float last = row.cells[count - 1];

        for (size_t i = 0; i < count / 2; i++) {
            odd.cells[i] = row.cells[2 * i + 1];
            row.cells[i] = row.cells[2 * i];
        }
        apply(operation, row.dtype, row.cells, row.cells, odd.cells, count / 2);
        row.cells[count / 2] = last;
    }
    return row.cells[0];
}

static enum optim_operation of_whole_repeats(enum optim_operation operation)
{
    return operation == OPTIM_OP_Add ? OPTIM_OP_WholeReduceSum : OPTIM_OP_WholeReduceMax;
}

static void charge_tree(enum optim_operation operation, struct sheet a)
{
    for (uint64_t count = a.width; count > 1;) {
        count = divide_up(count, repeat_lanes(a.dtype));
        charge(of_whole_repeats(operation), a.dtype, a.rows, a.rows * count);
    }
}

/* From a repeat's width of each row, or less, to one element. */
static void charge_last_stripe(enum optim_operation operation, struct sheet a)
{
    uint64_t few = divide_up((uint64_t)a.rows * BLOCK_BYTES, REPEAT_BYTES);

    if (a.width >= repeat_lanes(a.dtype) && a.rows > 1)
        charge(OPTIM_OP_BlockReduceSum, a.dtype, 2, a.rows + few);
    else if (a.width <= block_lanes(a.dtype))
        charge(OPTIM_OP_BlockReduceSum, a.dtype, 1, few);
    else
        charge(of_whole_repeats(operation), a.dtype, 1, a.rows);
}

static void charge_stripes(enum optim_operation operation, struct sheet a)
{
    uint64_t further = divide_up(a.width, repeat_lanes(a.dtype)) - 1;

    charge_pairs(operation, a.dtype, MIN(further, a.rows), a.rows * further);
    charge_last_stripe(operation, a);
}

static void charge_halves(enum optim_operation operation, struct sheet a, uint32_t head)
{
    uint64_t lanes = repeat_lanes(a.dtype);
    uint64_t tail = divide_up(a.width - head, lanes);

    if (tail > 0) {
        charge_moves(1, (uint64_t)a.rows * head * element_bytes(a.dtype));
        charge_pairs(operation, a.dtype, MIN(tail, a.rows), a.rows * tail);
    }
    for (uint64_t width = head; width > lanes; width /= 2)
        charge(OPTIM_OP_PairReduceSum, a.dtype, 1, a.rows * width / lanes);
    charge_last_stripe(operation, a);
}

struct sheet sheet_fold(enum optim_operation operation, struct sheet a, enum folding folding)
{
    uint32_t head = a.width; /* into which the rest of a row is accumulated */

    if (a.width > repeat_lanes(a.dtype) && folding != BY_TREE)
        head = folding == BY_STRIPES ? repeat_lanes(a.dtype) : power_of_two_within(a.width - 1);
    if (folding == BY_TREE)
        charge_tree(operation, a);
    else if (folding == BY_STRIPES)
        charge_stripes(operation, a);
    else
        charge_halves(operation, a, head);

    struct sheet results = sheet_new(a.rows, 1, a.dtype);
    struct sheet work = sheet_new(1, head, a.dtype), odd = sheet_new(1, head, a.dtype);

    for (uint32_t row = 0; row < rows_to_compute(a.rows); row++) {
        memcpy(work.cells, sheet_row(a, row), head * sizeof(float));
        for (uint32_t done = head; done < a.width; done += head)
            apply(operation, a.dtype, work.cells, work.cells, sheet_row(a, row) + done,
                  MIN(head, a.width - done));
        *sheet_row(results, row) = fold_tree(operation, work, odd);
    }
    return results;
}

struct sheet sheet_fold_down(enum optim_operation operation, struct sheet a)
{
    struct sheet work = copy_of(a);

    while (work.rows > 1) {
        uint32_t upper = power_of_two_within(work.rows - 1);

        work.rows -= upper;
        charge_pairs(operation, a.dtype, 1, repeats_for(work, a.dtype));
        apply(operation, a.dtype, work.cells, work.cells, sheet_row(work, upper),
              (size_t)work.rows * work.stride);
        work.rows = upper;
    }
    charge_moves(1, (uint64_t)a.width * element_bytes(a.dtype));
    return work;
}

struct sheet sheet_accumulate(struct sheet a)
{
    struct sheet sums = copy_of(a);

    for (uint32_t row = 1; row < a.rows; row++) {
        charge_pairs(OPTIM_OP_Add, a.dtype, 1, divide_up(a.width, repeat_lanes(a.dtype)));
        apply(OPTIM_OP_Add, a.dtype, sheet_row(sums, row), sheet_row(sums, row - 1),
              sheet_row(a, row), a.width);
    }
    return sums;
}
