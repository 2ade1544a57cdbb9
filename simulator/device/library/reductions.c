/* The library's reductions along either axis of a matrix, and CumSum. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/sheet.h"

enum { TRANSPOSED_ROWS = 16 };

static const struct fold {
    const char *name;
    enum optim_operation operation;
    enum folding folding;
    bool is_mean;
} folds[] = {
    [OPTIM_FOLD_Sum] = {"Sum", OPTIM_OP_Add, BY_TREE, false},
    [OPTIM_FOLD_Mean] = {"Mean", OPTIM_OP_Add, BY_TREE, true},
    [OPTIM_FOLD_ReduceSum] = {"ReduceSum", OPTIM_OP_Add, BY_HALVES, false},
    [OPTIM_FOLD_ReduceMean] = {"ReduceMean", OPTIM_OP_Add, BY_HALVES, true},
    [OPTIM_FOLD_ReduceMax] = {"ReduceMax", OPTIM_OP_Max, BY_STRIPES, false},
    [OPTIM_FOLD_ReduceMin] = {"ReduceMin", OPTIM_OP_Min, BY_STRIPES, false},
    [OPTIM_FOLD_ReduceProd] = {"ReduceProd", OPTIM_OP_Mul, BY_TREE, false},
    [OPTIM_FOLD_ReduceAny] = {"ReduceAny", OPTIM_OP_Max, BY_STRIPES, false},
    [OPTIM_FOLD_ReduceAll] = {"ReduceAll", OPTIM_OP_Min, BY_STRIPES, false},
    [OPTIM_FOLD_CumSum] = {.name = "CumSum"},
    [OPTIM_FOLD_ReduceXorSum] = {.name = "ReduceXorSum"},
};

static struct optim_sizes sizes_of(const struct optim_reduction *call, bool reuses_source)
{
    struct optim_grid grid = {call->rows.count, call->rows.width, element_bytes(call->dtype)};

    return optim_reduction_sizes(call->fold, grid, call->is_down, reuses_source, call->widens);
}

/* Where a host is told more than the card touches, only what it touches is demanded. */
static uint64_t scratch_touched(const struct optim_reduction *call)
{
    struct optim_rows rows = call->rows;
    uint64_t told = sizes_of(call, call->reuses_source).least;
    uint64_t repeats = divide_up((uint64_t)rows.width * element_bytes(call->dtype), REPEAT_BYTES);

    if (call->is_down)
        return rows.count > 1 ? told : 0;
    if (folds[call->fold].folding == BY_HALVES && told > 0)
        return (uint64_t)rows.count * power_of_two_within(rows.width - 1) * sizeof(float);
    if ((call->fold == OPTIM_FOLD_Sum || call->fold == OPTIM_FOLD_Mean) && !call->widens)
        return repeats > 1 ? MIN(told, repeats * element_bytes(call->dtype)) : 0;
    return told;
}

static void reduce(const struct optim_reduction *call, struct matrix from)
{
    const struct fold *fold = &folds[call->fold];
    struct optim_rows rows = call->rows;
    struct matrix to =
        matrix_written(call->to, call->dtype,
                       call->is_down ? one_row(rows.width) : one_column(rows.count), "destination");

    matrix_check_sharing(to, from, SHARING_UNPROMISED);
    scratch_use(call->scratch, scratch_touched(call));

    enum optim_dtype dtype = call->widens                 ? OPTIM_FLOAT32
                             : call->dtype == OPTIM_UINT8 ? OPTIM_FLOAT16
                                                          : call->dtype;
    struct sheet x = sheet_cast(sheet_load(from), dtype, OPTIM_ROUND_RINT);

    if (call->reuses_source && sizes_of(call, false).least > sizes_of(call, true).least &&
        (!call->is_down || rows.count > 1))
        matrix_spoil(from);
    /* Unless they pair off, the rows that the others are folded into are first copied to scratch.
     */
    if (call->is_down && !call->reuses_source && power_of_two_within(rows.count) != rows.count)
        charge_moves(1,
                     (uint64_t)power_of_two_within(rows.count) * rows.pitch * element_bytes(dtype));
    x = call->is_down ? sheet_fold_down(fold->operation, x)
                      : sheet_fold(fold->operation, x, fold->folding);
    if (fold->is_mean)
        x = SHEET_SCALAR(Muls, x, 1.0F / (float)(call->is_down ? rows.count : rows.width));
    sheet_store(to, x);
}

/* The card transposes the rows, adds them up downwards, and transposes them back. */
static struct sheet accumulate_along(struct sheet x)
{
    uint64_t tiles = divide_up(x.rows, TRANSPOSED_ROWS);
    uint64_t tile_bytes = (uint64_t)TRANSPOSED_ROWS * x.width * sizeof(float);

    charge_moves(3 * tiles, tile_bytes);
    return sheet_transpose(sheet_accumulate(sheet_transpose(x)));
}

static void cumulate(const struct optim_reduction *call, struct matrix from)
{
    struct optim_rows rows = call->rows;
    struct matrix to = matrix_written(call->to, call->dtype, rows, "destination");
    struct matrix last = matrix_written(call->other, call->dtype, one_row(rows.width), "last row");
    uint32_t batch = rows.count;

    matrix_check_sharing(to, from, SHARING_IN_PLACE);
    if (call->is_down)
        scratch_use(call->scratch, sizes_of(call, false).least);
    else
        batch = TRANSPOSED_ROWS * scratch_use_for_rows(call->scratch, sizes_of(call, false).least,
                                                       (uint32_t)divide_up(batch, TRANSPOSED_ROWS));
    for (uint32_t first = 0; first < rows.count; first += batch) {
        struct sheet x = sheet_floats(matrix_rows(from, first, batch));

        sheet_store(matrix_rows(to, first, batch),
                    call->is_down ? sheet_accumulate(x) : accumulate_along(x));
    }
    if (!call->other)
        return;
    charge_moves(1, (uint64_t)rows.width * element_bytes(call->dtype));
    sheet_store(last, sheet_load(matrix_rows(to, rows.count - 1, 1)));
}

static void sum_differing_bits(const struct optim_reduction *call, struct matrix from)
{
    struct matrix other = matrix_read(call->other, call->dtype, call->rows, "second source");
    struct matrix to = matrix_written(call->to, call->dtype, one_row(1), "destination");
    struct sheet x = sheet_new(1, call->rows.width, OPTIM_INT16);

    matrix_check_sharing(to, from, SHARING_UNPROMISED);
    matrix_check_sharing(to, other, SHARING_UNPROMISED);
    scratch_use(call->scratch, sizes_of(call, call->reuses_source).least);
    for (uint32_t i = 0; i < x.width; i++)
        x.cells[i] = (int16_t)(element_load(matrix_at(from, 0, i), call->dtype) ^
                               element_load(matrix_at(other, 0, i), call->dtype));
    if (call->reuses_source) {
        matrix_spoil(from);
        matrix_spoil(other);
    }
    charge_moves(4, x.width * sizeof(int16_t)); /* Xor is two Ands, an Or and a Not */
    sheet_store(to, SHEET_FOLD(Add, sheet_cast(x, OPTIM_FLOAT32, OPTIM_ROUND_RINT), BY_TREE));
}

void optim_reduction(const struct optim_reduction *call, struct optim_site site)
{
    matrix_begin(folds[call->fold].name, site);
    hollow_go_blind();
    if (!rows_have_work(call->rows, call->dtype))
        return;

    struct matrix from = matrix_read(call->from, call->dtype, call->rows, "source");

    if (call->fold == OPTIM_FOLD_CumSum)
        cumulate(call, from);
    else if (call->fold == OPTIM_FOLD_ReduceXorSum)
        sum_differing_bits(call, from);
    else
        reduce(call, from);
}
