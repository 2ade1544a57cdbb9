/* SoftMax and its kin. They compute in float, on as many rows at a time as their tiling says. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/sheet.h"
#include "simulator/device/machine.h"

#include <math.h>

enum {
    STRIPE = 64, /* floats of scratch in which a row is reduced */
    PARTS = 8,   /* of a row, in SoftmaxFlashV3 */
    LEAST_PARTED_ROW = PARTS * STRIPE,
};

/* Some rows of each operand. */
struct band {
    const struct optim_softmax *call;
    struct matrix to, from, gradient, sum, max, old_sum, old_max, correction, own_max, mean,
        old_mean;
};

/* The card spreads each row's result over a block. */
static struct sheet fold(const struct band *band, enum optim_operation operation, struct sheet x)
{
    struct sheet column =
        sheet_fold(operation, sheet_columns(x, 0, band->call->rows.width), BY_STRIPES);

    charge_moves(1, (uint64_t)x.rows * BLOCK_BYTES);
    return column;
}

static struct sheet load_statistic(struct matrix matrix)
{
    return sheet_floats(matrix_columns(matrix, 0, 1));
}

static void store(struct matrix matrix, struct sheet sheet)
{
    if (matrix.rows.count > 0)
        sheet_store(matrix, sheet_cast(sheet, matrix.dtype, OPTIM_ROUND_ROUND));
}

static struct sheet exponentials(struct sheet x, struct sheet max)
{
    return SHEET_UNARY(Exp, SHEET_ACROSS(Sub, x, max, EACH_ROW_OR_BLOCK));
}

static void softmax(const struct band *band)
{
    enum optim_softmax_kind kind = band->call->kind;
    struct sheet x = sheet_floats(band->from);
    struct sheet max = fold(band, OPTIM_OP_Max, x);
    struct sheet y = exponentials(x, max);
    struct sheet sum = fold(band, OPTIM_OP_Add, y);

    if (kind != OPTIM_SoftmaxFlashV2)
        y = SHEET_ACROSS(Div, y, sum, EACH_ROW_OR_BLOCK);
    if (kind == OPTIM_LogSoftMax) /* to the base of 10, as its page says */
        y = SHEET_SCALAR(Muls, SHEET_UNARY(Ln, y), (float)M_LOG10E);
    store(band->max, max);
    store(band->sum, sum);
    store(band->to, y);
}

static void softmax_from_statistics(const struct band *band)
{
    struct sheet y = exponentials(sheet_floats(band->from), load_statistic(band->old_max));

    store(band->to, SHEET_ACROSS(Div, y, load_statistic(band->old_sum), EACH_ROW_OR_BLOCK));
}

static void update(const struct band *band)
{
    struct sheet x = sheet_floats(band->from);
    struct sheet old_max = load_statistic(band->old_max);
    struct sheet own_max = fold(band, OPTIM_OP_Max, x);
    struct sheet max = SHEET_BINARY(Max, old_max, own_max);
    struct sheet y = exponentials(x, max);
    struct sheet correction = SHEET_UNARY(Exp, SHEET_BINARY(Sub, old_max, max));
    struct sheet old_part = SHEET_BINARY(Mul, correction, load_statistic(band->old_sum));
    struct sheet sum = SHEET_BINARY(Add, old_part, fold(band, OPTIM_OP_Add, y));

    if (band->call->kind == OPTIM_SoftmaxFlash) {
        correction = SHEET_BINARY(Div, old_part, sum);
        y = SHEET_ACROSS(Div, y, sum, EACH_ROW_OR_BLOCK);
    }
    store(band->own_max, own_max);
    store(band->max, max);
    store(band->sum, sum);
    store(band->correction, correction);
    store(band->to, y);
}

/* As on the card, these are the means of a row's parts only if it has 512 elements: what lies
 * beyond is dealt out to them a block at a time. */
static struct sheet means_of_parts(struct sheet x)
{
    struct sheet blocks = sheet_regroup(sheet_columns(x, 0, LEAST_PARTED_ROW), PARTS);
    struct sheet stripe = sheet_regroup(SHEET_FOLD(Add, blocks, BY_STRIPES), STRIPE);

    for (uint32_t first = LEAST_PARTED_ROW; first < x.width; first += STRIPE)
        stripe = SHEET_BINARY(Add, stripe, sheet_columns(x, first, STRIPE));

    struct sheet sums = SHEET_FOLD(Add, sheet_regroup(stripe, PARTS), BY_STRIPES);

    return SHEET_SCALAR(Muls, sheet_regroup(sums, PARTS), PARTS / (float)x.width);
}

/* Each part is shifted by how far its mean lies from the row's, and the row by how far that lies
 * from the running mean. */
static void shifted_softmax(const struct band *band)
{
    const struct optim_softmax *call = band->call;
    float gain = call->alpha / (1 - call->alpha), turn = (float)call->turn;
    struct sheet x = sheet_floats(band->from), parts = means_of_parts(x);
    struct sheet own_mean = SHEET_SCALAR(Muls, SHEET_FOLD(Add, parts, BY_STRIPES), 1.0F / PARTS);
    struct sheet shifts = SHEET_SCALAR(Muls, SHEET_BINARY(Sub, parts, own_mean), gain);

    x = sheet_regroup(SHEET_ACROSS(Add, sheet_regroup(x, x.width / PARTS), sheet_regroup(shifts, 1),
                                   EACH_ROW_OR_STRIPE),
                      x.width);

    struct sheet mean = own_mean, max = fold(band, OPTIM_OP_Max, x), level = max;
    struct sheet sum = sheet_new(x.rows, 1, OPTIM_FLOAT32);

    if (call->updates) {
        struct sheet old_mean = load_statistic(band->old_mean);
        struct sheet total = SHEET_BINARY(Add, own_mean, SHEET_SCALAR(Muls, old_mean, turn - 1));

        mean = SHEET_SCALAR(Muls, total, 1 / turn);

        struct sheet shift = SHEET_SCALAR(Muls, SHEET_BINARY(Sub, own_mean, mean), gain);
        struct sheet old_shift = SHEET_SCALAR(Muls, SHEET_BINARY(Sub, old_mean, mean), gain);
        struct sheet old_max = SHEET_BINARY(Add, old_shift, load_statistic(band->old_max));

        max = SHEET_BINARY(Max, SHEET_BINARY(Add, shift, max), old_max);
        level = SHEET_BINARY(Sub, max, shift);

        struct sheet correction = SHEET_UNARY(Exp, SHEET_BINARY(Sub, old_max, max));

        sum = SHEET_BINARY(Mul, correction, load_statistic(band->old_sum));
        store(band->correction, correction);
    }
    x = exponentials(x, level);
    store(band->sum, SHEET_BINARY(Add, sum, fold(band, OPTIM_OP_Add, x)));
    store(band->mean, mean);
    store(band->max, max);
    store(band->to, x);
}

static void flash(const struct band *band)
{
    (band->call->updates ? update : softmax)(band);
}

static void gradient(const struct band *band)
{
    struct sheet y = sheet_floats(band->from), dy = sheet_floats(band->gradient);
    struct sheet dot = fold(band, OPTIM_OP_Add, SHEET_BINARY(Mul, dy, y));

    if (band->call->kind == OPTIM_SoftmaxGradFront)
        store(band->to, dot);
    else
        store(band->to, SHEET_BINARY(Mul, SHEET_ACROSS(Sub, dy, dot, EACH_ROW_OR_BLOCK), y));
}

static const struct kind {
    const char *name;
    void (*run)(const struct band *band);
    uint8_t float_copies, half_copies; /* of a row, that it keeps in scratch as floats */
} kinds[] = {
    [OPTIM_SoftMax] = {"SoftMax", softmax, 0, 1},
    [OPTIM_SimpleSoftMax] = {"SimpleSoftMax", softmax_from_statistics, 0, 1},
    [OPTIM_LogSoftMax] = {"LogSoftMax", softmax, 0, 1},
    [OPTIM_SoftmaxFlash] = {"SoftmaxFlash", flash, 0, 1},
    [OPTIM_SoftmaxFlashV2] = {"SoftmaxFlashV2", flash, 0, 1},
    [OPTIM_SoftmaxFlashV3] = {"SoftmaxFlashV3", shifted_softmax, 1, 1},
    [OPTIM_SoftmaxGrad] = {"SoftmaxGrad", gradient, 1, 3},
    [OPTIM_SoftmaxGradFront] = {"SoftmaxGradFront", gradient, 1, 3},
};

static struct optim_rows statistics_rows(const struct optim_softmax *call, enum optim_dtype dtype)
{
    uint32_t width = call->is_packed ? 1 : block_lanes(dtype);

    return (struct optim_rows){call->rows.count, width, width};
}

/* Padding is computed on like data, but takes no part in a row's maximum and sum. */
static struct band declare_operands(const struct optim_softmax *call)
{
    enum optim_dtype dtype = call->dtype, of_sums = call->statistics_dtype;
    struct optim_rows rows = whole_rows(call->rows), sums = statistics_rows(call, of_sums);
    bool is_front = call->kind == OPTIM_SoftmaxGradFront;
    struct band all = {.call = call};

    all.from = matrix_read(call->from, dtype, rows, "source");
    all.gradient = matrix_read(call->gradient, dtype, rows, "gradient");
    if (call->updates || call->kind == OPTIM_SimpleSoftMax) {
        all.old_sum = matrix_read(call->old_sum, of_sums, sums, "given sums");
        all.old_max = matrix_read(call->old_max, of_sums, sums, "given maxima");
        all.old_mean = matrix_read(call->old_mean, of_sums, sums, "given means");
    }
    all.to = matrix_written(call->to, dtype, is_front ? sums : rows, "destination");
    all.sum = matrix_written(call->sum, of_sums, sums, "sums");
    all.max = matrix_written(call->max, of_sums, sums, "maxima");
    all.mean = matrix_written(call->mean, of_sums, sums, "means");
    if (call->updates) {
        all.correction =
            matrix_written(call->correction, dtype, statistics_rows(call, dtype), "corrections");
        all.own_max = matrix_written(call->own_max, dtype, sums, "rows' own maxima");
    }
    matrix_check_sharing(all.to, all.from, SHARING_IN_PLACE);
    matrix_check_sharing(all.to, all.gradient, SHARING_IN_PLACE);
    matrix_check_sharing(all.sum, all.from, SHARING_WRONG);
    matrix_check_sharing(all.max, all.from, SHARING_WRONG);
    return all;
}

static uint32_t take_scratch(const struct optim_softmax *call)
{
    const struct kind *kind = &kinds[call->kind];
    uint64_t copies = call->dtype == OPTIM_FLOAT16 ? kind->half_copies : kind->float_copies;
    uint64_t stripe = call->kind == OPTIM_SimpleSoftMax ? 0 : MIN(STRIPE, call->rows.pitch);
    uint64_t row_bytes = (copies * call->rows.pitch + stripe) * sizeof(float);

    if (call->batch < 0)
        return scratch_use_for_rows(call->scratch, row_bytes, call->rows.count);
    if (call->batch == 0)
        core_fatal(FAULT_BUFFER_OVERFLOW,
                   "has a tiling whose scratch does not hold one row of %" PRIu32
                   " elements. Give the host's tiling function at least the minimum size.",
                   call->rows.pitch);

    uint32_t batch = (uint32_t)MIN(call->batch, call->rows.count);

    scratch_use(call->scratch, batch * row_bytes);
    return batch;
}

void optim_softmax(const struct optim_softmax *call, struct optim_site site)
{
    matrix_begin(kinds[call->kind].name, site);
    hollow_go_blind();
    if (call->rows.pitch == 0)
        core_fatal(FAULT_API_LIMIT, "does not know its shape. %s",
                   "Pass a SoftMaxShapeInfo, or call SetShapeInfo on the source.");
    if (!rows_have_work(call->rows, call->dtype))
        return;
    if (call->trusts_tiling && call->batch < 0)
        machine_unsupported(site,
                            "SoftmaxFlashV2 without isCheckTiling, on another shape's tiling");
    if (call->is_basic_block && call->kind != OPTIM_SoftMax) /* which ignores it on A2 */
        rows_check_basic(call->rows);
    if (call->kind == OPTIM_SoftmaxFlashV3 &&
        (call->parts != PARTS || call->rows.pitch < LEAST_PARTED_ROW ||
         call->rows.pitch % STRIPE != 0))
        core_fatal(FAULT_API_LIMIT,
                   "has rows of %" PRIu32 " elements in %" PRIu32 " parts. It takes only 8 parts, "
                   "and a multiple of 64 elements from 512 up.",
                   call->rows.pitch, call->parts);

    struct band all = declare_operands(call);
    uint32_t batch = take_scratch(call);

    for (uint32_t first = 0; first < call->rows.count; first += batch) {
        struct band band = all;
        struct matrix *parts[] = {&band.to,      &band.from,    &band.gradient, &band.sum,
                                  &band.max,     &band.old_sum, &band.old_max,  &band.correction,
                                  &band.own_max, &band.mean,    &band.old_mean};

        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            *parts[i] = matrix_rows(*parts[i], first, batch);
        kinds[call->kind].run(&band);
    }
}

bool optim_softmax_adjust(const struct optim_softmax *call, uint64_t max_bits, uint64_t filler,
                          struct optim_site site)
{
    matrix_begin("AdjustSoftMaxRes", site);
    if (!rows_have_work(call->rows, call->dtype))
        return false;

    enum optim_dtype of_max = call->statistics_dtype;
    struct matrix max = matrix_read(call->max, of_max, statistics_rows(call, of_max), "maxima");
    struct matrix to = matrix_written(call->to, call->dtype, whole_rows(call->rows), "results");
    size_t row_bytes = (size_t)call->rows.pitch * element_bytes(call->dtype);
    uint32_t filled = 0;

    charge_moves(1, (uint64_t)call->rows.count * BLOCK_BYTES);
    charge_read_back();
    for (uint32_t row = 0; row < call->rows.count; row++) {
        if (element_load(matrix_at(max, row, 0), of_max) != element_load(&max_bits, of_max))
            continue;
        element_fill(matrix_at(to, row, 0), row_bytes, call->dtype, filler);
        filled++;
    }
    charge_moves(filled, row_bytes);
    return filled > 0;
}
