/* Welford's running mean and variance: an update of each lane, and the merging of the lanes. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/sheet.h"

enum { STRIPE = 64 /* floats */ };

static void keep_rest(struct matrix to, struct matrix from, uint32_t first)
{
    size_t bytes = (to.rows.width - first) * sizeof(float);

    memmove(matrix_at(to, 0, first), matrix_at(from, 0, first), bytes);
    charge_moves(1, bytes);
}

void optim_welford_update(const struct optim_welford *call, struct optim_site site)
{
    matrix_begin("WelfordUpdate", site);
    hollow_go_blind();
    if (!rows_have_work((struct optim_rows){1, call->used_length, call->length}, call->dtype))
        return;

    uint32_t used = call->used_length;
    struct optim_rows row = one_row(call->keeps_rest ? call->length : used);
    struct matrix from = matrix_read(call->from, call->dtype, one_row(used), "source");
    struct matrix old_mean = matrix_read(call->old_mean, OPTIM_FLOAT32, row, "given means");
    struct matrix old_sum = matrix_read(call->old_variance, OPTIM_FLOAT32, row, "given variances");
    struct matrix mean = matrix_written(call->mean, OPTIM_FLOAT32, row, "means");
    struct matrix sum = matrix_written(call->variance, OPTIM_FLOAT32, row, "variances");
    uint32_t piece = STRIPE * scratch_use_for_rows(call->scratch, REPEAT_BYTES,
                                                   (uint32_t)divide_up(used, STRIPE));

    for (uint32_t first = 0; first < used; first += piece) {
        uint32_t count = MIN(piece, used - first);
        struct sheet x = sheet_floats(matrix_columns(from, first, count));
        struct sheet before = sheet_load(matrix_columns(old_mean, first, count));
        struct sheet step = SHEET_BINARY(Sub, x, before);
        struct sheet after = SHEET_BINARY(Add, SHEET_SCALAR(Muls, step, call->share), before);
        struct sheet square = SHEET_BINARY(Mul, step, SHEET_BINARY(Sub, x, after));

        sheet_store(matrix_columns(sum, first, count),
                    SHEET_BINARY(Add, square, sheet_load(matrix_columns(old_sum, first, count))));
        sheet_store(matrix_columns(mean, first, count), after);
    }
    if (used < row.width) {
        keep_rest(mean, old_mean, used);
        keep_rest(sum, old_sum, used);
    }
}

static struct sheet load_counts(const struct optim_welford *call, struct matrix given)
{
    if (given.rows.count > 0)
        return sheet_floats(given);

    struct sheet counts = sheet_new(1, call->length, OPTIM_FLOAT32);

    for (uint32_t i = 0; i < call->length; i++)
        counts.cells[i] = (float)(i < call->head_length ? call->head_count : call->tail_count);
    return counts;
}

static struct sheet weighted_sum(const struct optim_welford *call, struct sheet terms)
{
    return SHEET_FOLD(Add, SHEET_SCALAR(Muls, terms, call->share), BY_STRIPES);
}

void optim_welford_finalize(const struct optim_welford *call, struct optim_site site)
{
    struct optim_rows row = one_row(call->length);

    matrix_begin("WelfordFinalize", site);
    hollow_go_blind();
    if (!rows_have_work(row, OPTIM_FLOAT32))
        return;

    struct matrix given_means = matrix_read(call->old_mean, OPTIM_FLOAT32, row, "given means");
    struct matrix sums = matrix_read(call->old_variance, OPTIM_FLOAT32, row, "given variances");
    struct matrix given_counts = matrix_read(call->from, OPTIM_INT32, row, "counts");
    struct matrix to_mean = matrix_written(call->mean, OPTIM_FLOAT32, one_row(1), "mean");
    struct matrix to_sum = matrix_written(call->variance, OPTIM_FLOAT32, one_row(1), "variance");

    scratch_use(call->scratch, UINT64_C(4) * REPEAT_BYTES);

    struct sheet means = sheet_load(given_means), counts = load_counts(call, given_counts);
    struct sheet mean = weighted_sum(call, SHEET_BINARY(Mul, means, counts));
    struct sheet gaps = SHEET_BINARY(Sub, means, mean);
    struct sheet between = SHEET_BINARY(Mul, SHEET_BINARY(Mul, gaps, gaps), counts);

    sheet_store(to_sum, weighted_sum(call, SHEET_BINARY(Add, between, sheet_load(sums))));
    sheet_store(to_mean, mean);
}
