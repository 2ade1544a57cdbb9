/* The normalisations, and the gradients of LayerNorm. They compute in float. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/sheet.h"

struct norm {
    const struct optim_norm *call;
    struct matrix to, from, second_to, second_from, gamma, beta, mean, variance, rstd;
};

static struct sheet load_source(const struct norm *norm)
{
    struct sheet x = sheet_floats(norm->from);

    if (norm->call->reuses_source && norm->call->dtype == OPTIM_FLOAT32)
        matrix_spoil(norm->from);
    return x;
}

static struct sheet mean_of(const struct norm *norm, struct sheet x, uint32_t width)
{
    return SHEET_FOLD(Add, sheet_columns(SHEET_SCALAR(Muls, x, norm->call->share), 0, width),
                      BY_STRIPES);
}

/* The card spreads the column over whole rows, one instruction for each, before it combines. */
static struct sheet with_column(enum optim_operation operation, struct sheet x, struct sheet column)
{
    charge_moves(1, (uint64_t)x.rows * x.width * sizeof(float));
    return sheet_across(operation, x, column, EACH_ROW);
}

static struct sheet inverse_deviation(const struct norm *norm, struct sheet variance)
{
    struct sheet root = SHEET_UNARY(Sqrt, SHEET_SCALAR(Adds, variance, norm->call->epsilon));

    return SHEET_BINARY(Div, SHEET_SCALAR(Adds, sheet_new(root.rows, root.width, root.dtype), 1),
                        root);
}

static void scale_and_store(const struct norm *norm, struct sheet y)
{
    if (norm->gamma.rows.count > 0)
        y = SHEET_ACROSS(Mul, y, sheet_floats(norm->gamma), EACH_ROW);
    if (norm->beta.rows.count > 0)
        y = SHEET_ACROSS(Add, y, sheet_floats(norm->beta), EACH_ROW);
    sheet_store(norm->to, y);
}

/* The inverse root is e^(-ln / 2). */
static void rms_norm(const struct norm *norm)
{
    const struct optim_norm *call = norm->call;
    struct sheet x = load_source(norm);
    struct sheet squares = sheet_columns(SHEET_BINARY(Mul, x, x), 0, call->rows.width);
    struct sheet mean = SHEET_SCALAR(Muls, SHEET_FOLD(Add, squares, BY_TREE), call->share);
    struct sheet logarithm = SHEET_UNARY(Ln, SHEET_SCALAR(Adds, mean, call->epsilon));
    struct sheet factor = SHEET_UNARY(Exp, SHEET_SCALAR(Muls, logarithm, -0.5F));

    charge_read_back();
    x = SHEET_ACROSS(Mul, x, factor, EACH_ROW_IN_TURN);
    sheet_store(norm->to, SHEET_ACROSS(Mul, x, sheet_floats(norm->gamma), EACH_ROW_OR_STRIPE));
}

static void layer_norm(const struct norm *norm)
{
    const struct optim_norm *call = norm->call;
    /* Only the form that yields the variance lets the padding count, zeros though it must be. */
    uint32_t width = call->kind == OPTIM_LayerNorm ? call->rows.pitch : call->rows.width;
    struct sheet x = load_source(norm);

    if (call->kind == OPTIM_DeepNorm)
        x = SHEET_BINARY(Add, SHEET_SCALAR(Muls, x, call->alpha), sheet_floats(norm->second_from));

    struct sheet mean = mean_of(norm, x, width);
    struct sheet centred = with_column(OPTIM_OP_Sub, x, mean);
    struct sheet variance = mean_of(norm, SHEET_BINARY(Mul, centred, centred), width);
    struct sheet rstd = inverse_deviation(norm, variance);

    sheet_store(norm->mean, mean);
    sheet_store(norm->variance, variance);
    sheet_store(norm->rstd, rstd);
    scale_and_store(norm, with_column(OPTIM_OP_Mul, centred, rstd));
}

static void normalize(const struct norm *norm)
{
    struct sheet rstd = inverse_deviation(norm, sheet_floats(norm->variance));

    charge_read_back();

    struct sheet centred = with_column(OPTIM_OP_Sub, load_source(norm), sheet_floats(norm->mean));

    sheet_store(norm->rstd, rstd);
    scale_and_store(norm, with_column(OPTIM_OP_Mul, centred, rstd));
}

static void layer_norm_gradient(const struct norm *norm)
{
    const struct optim_norm *call = norm->call;
    struct sheet dy =
        SHEET_ACROSS(Mul, sheet_floats(norm->second_from), sheet_floats(norm->gamma), EACH_ROW);
    struct sheet rstd = inverse_deviation(norm, sheet_floats(norm->variance));
    struct sheet centred = with_column(OPTIM_OP_Sub, load_source(norm), sheet_floats(norm->mean));
    struct sheet normal = with_column(OPTIM_OP_Mul, centred, rstd);
    struct sheet slope = mean_of(norm, SHEET_BINARY(Mul, dy, normal), call->rows.width);
    struct sheet dx = with_column(OPTIM_OP_Sub, dy, mean_of(norm, dy, call->rows.width));

    dx = SHEET_BINARY(Sub, dx, with_column(OPTIM_OP_Mul, normal, slope));
    sheet_store(norm->to, with_column(OPTIM_OP_Mul, dx, rstd));
    sheet_store(norm->second_to, normal);
}

static struct sheet mean_of_all(const struct norm *norm, struct sheet x)
{
    struct sheet sums = sheet_transpose(SHEET_FOLD(Add, x, BY_STRIPES));

    return SHEET_SCALAR(Muls, SHEET_FOLD(Add, sums, BY_STRIPES), norm->call->share);
}

static void group_norm(const struct norm *norm)
{
    struct sheet x = sheet_columns(load_source(norm), 0, norm->call->rows.width);
    struct sheet mean = mean_of_all(norm, x);

    charge_read_back();

    struct sheet centred = SHEET_BINARY(Sub, x, mean);
    struct sheet variance = mean_of_all(norm, SHEET_BINARY(Mul, centred, centred));

    sheet_store(norm->mean, mean);
    sheet_store(norm->variance, variance);
    scale_and_store(norm, SHEET_BINARY(Mul, centred, inverse_deviation(norm, variance)));
}

static struct sheet mean_down(const struct norm *norm, struct sheet x)
{
    return sheet_fold_down(OPTIM_OP_Add, SHEET_SCALAR(Muls, x, norm->call->share));
}

static void batch_norm(const struct norm *norm)
{
    struct sheet x = load_source(norm);
    struct sheet mean = mean_down(norm, x);
    struct sheet centred = SHEET_ACROSS(Sub, x, mean, EACH_ROW);
    struct sheet variance = mean_down(norm, SHEET_BINARY(Mul, centred, centred));

    sheet_store(norm->mean, mean);
    sheet_store(norm->variance, variance);
    scale_and_store(norm, SHEET_ACROSS(Mul, centred, inverse_deviation(norm, variance), EACH_ROW));
}

static void weight_gradients(const struct norm *norm)
{
    struct sheet normal = sheet_floats(norm->second_from), dy = load_source(norm);

    sheet_store(norm->to, sheet_fold_down(OPTIM_OP_Add, SHEET_BINARY(Mul, dy, normal)));
    sheet_store(norm->second_to, sheet_fold_down(OPTIM_OP_Add, dy));
}

static const struct kind {
    const char *name;
    void (*run)(const struct norm *norm);
    /* How many copies of a batch, as floats, it keeps in scratch. Reusing the source saves one. */
    uint8_t float_copies, half_copies;
    bool reads_statistics;
    enum sharing sharing;
} kinds[] = {
    [OPTIM_RmsNorm] = {"RmsNorm", rms_norm, 1, 2, false, SHARING_IN_PLACE},
    [OPTIM_LayerNorm] = {"LayerNorm", layer_norm, 3, 3, false, SHARING_IN_PLACE},
    [OPTIM_LayerNormWithRstd] = {"LayerNorm", layer_norm, 2, 2, false, SHARING_UNPROMISED},
    [OPTIM_Normalize] = {"Normalize", normalize, 2, 2, true, SHARING_UNPROMISED},
    [OPTIM_DeepNorm] = {"DeepNorm", layer_norm, 3, 3, false, SHARING_IN_PLACE},
    [OPTIM_GroupNorm] = {"GroupNorm", group_norm, 3, 3, false, SHARING_IN_PLACE},
    [OPTIM_BatchNorm] = {"BatchNorm", batch_norm, 3, 3, false, SHARING_IN_PLACE},
    [OPTIM_LayerNormGrad] = {"LayerNormGrad", layer_norm_gradient, 5, 9, true, SHARING_IN_PLACE},
    [OPTIM_LayerNormGradBeta] = {"LayerNormGradBeta", weight_gradients, 1, 2, false,
                                 SHARING_IN_PLACE},
};

struct shapes {
    struct optim_rows from, to, weights, statistics;
};

static struct shapes shapes_of(const struct optim_norm *call)
{
    struct optim_rows rows = call->rows, whole = whole_rows(rows);

    switch (call->kind) {
    case OPTIM_LayerNormWithRstd:
    case OPTIM_Normalize:
        return (struct shapes){rows, rows, one_row(rows.width), one_column(rows.count)};
    case OPTIM_GroupNorm:
        return (struct shapes){rows, rows, one_column(call->channels),
                               one_column(rows.count / call->group_channels)};
    case OPTIM_BatchNorm:
        return (struct shapes){whole, whole, one_column(rows.count), one_row(rows.pitch)};
    case OPTIM_LayerNormGradBeta:
        return (struct shapes){.from = whole, .to = one_row(rows.pitch)};
    default:
        return (struct shapes){whole, whole, one_row(rows.pitch), one_column(rows.count)};
    }
}

static struct norm declare_operands(const struct optim_norm *call)
{
    const struct kind *kind = &kinds[call->kind];
    struct shapes shapes = shapes_of(call);
    enum optim_dtype of_means = call->rstd ? OPTIM_FLOAT32 : call->dtype;
    struct norm all = {.call = call};

    all.from = matrix_read(call->from, call->dtype, shapes.from, "source");
    all.second_from = matrix_read(call->second_from, call->dtype, shapes.from, "second source");
    all.gamma = matrix_read(call->gamma, call->weight_dtype, shapes.weights, "gamma");
    all.beta = matrix_read(call->beta, call->weight_dtype, shapes.weights, "beta");
    all.mean = (kind->reads_statistics ? matrix_read : matrix_written)(call->mean, of_means,
                                                                       shapes.statistics, "means");
    all.variance = (kind->reads_statistics ? matrix_read : matrix_written)(
        call->variance, of_means, shapes.statistics, "variances");
    all.to = matrix_written(call->to, call->dtype, shapes.to, "destination");
    all.second_to = matrix_written(call->second_to, call->dtype, shapes.to, "second destination");
    all.rstd = matrix_written(call->rstd, of_means, shapes.statistics, "inverse deviations");
    matrix_check_sharing(all.to, all.from, kind->sharing);
    matrix_check_sharing(all.to, all.gamma, SHARING_UNPROMISED);
    return all;
}

/* In the unit of the call's batch: rows, groups or columns. */
static uint32_t count_units(const struct optim_norm *call)
{
    if (call->kind == OPTIM_GroupNorm)
        return call->rows.count / call->group_channels;
    return call->kind == OPTIM_BatchNorm ? call->rows.pitch : call->rows.count;
}

/* Normalize has no tiling, and the gradients' tilings promise more scratch than hosts are told. */
static uint32_t take_scratch(const struct optim_norm *call)
{
    const struct kind *kind = &kinds[call->kind];
    uint32_t units = count_units(call);
    uint64_t copies = call->dtype == OPTIM_FLOAT16
                          ? kind->half_copies
                          : kind->float_copies - (call->reuses_source ? 1U : 0U);
    uint64_t unit_bytes = copies * call->rows.count * call->rows.pitch / units * sizeof(float);

    if (kind->reads_statistics)
        return scratch_use_for_rows(call->scratch, unit_bytes, units);
    scratch_use(call->scratch, MIN(call->batch, units) * unit_bytes);
    return MAX(MIN(call->batch, units), 1);
}

static struct norm band_of_rows(struct norm norm, uint32_t first, uint32_t count)
{
    struct matrix *parts[] = {&norm.to,   &norm.from,     &norm.second_to, &norm.second_from,
                              &norm.mean, &norm.variance, &norm.rstd};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        *parts[i] = matrix_rows(*parts[i], first, count);
    return norm;
}

static struct norm band_of_columns(struct norm norm, uint32_t first, uint32_t count)
{
    struct matrix *parts[] = {&norm.to, &norm.from, &norm.mean, &norm.variance};

    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        *parts[i] = matrix_columns(*parts[i], first, count);
    return norm;
}

static struct norm one_group(struct norm norm, uint32_t group)
{
    uint32_t size = norm.call->group_channels, first = group * size;

    norm.to = matrix_rows(norm.to, first, size);
    norm.from = matrix_rows(norm.from, first, size);
    norm.gamma = matrix_rows(norm.gamma, first % norm.call->channels, size);
    norm.beta = matrix_rows(norm.beta, first % norm.call->channels, size);
    norm.mean = matrix_rows(norm.mean, group, 1);
    norm.variance = matrix_rows(norm.variance, group, 1);
    return norm;
}

static bool has_tiling(const struct optim_norm *call)
{
    if (call->kind == OPTIM_GroupNorm &&
        (call->group_channels == 0 || call->channels == 0 ||
         call->channels % call->group_channels != 0 || call->rows.count % call->channels != 0))
        return false;
    return call->kind == OPTIM_Normalize || call->rows.pitch > 0;
}

void optim_norm(const struct optim_norm *call, struct optim_site site)
{
    matrix_begin(kinds[call->kind].name, site);
    hollow_go_blind();
    if (!has_tiling(call))
        core_fatal(FAULT_API_LIMIT, "has a tiling that was never filled in. %s",
                   "Check that the host's tiling function took the shape and had enough scratch.");
    if (!rows_have_work(call->rows, call->dtype))
        return;
    if (call->is_basic_block)
        rows_check_basic(call->rows);

    struct norm all = declare_operands(call);
    uint32_t batch = take_scratch(call);

    if (call->kind == OPTIM_LayerNormGradBeta) {
        weight_gradients(&all);
        return;
    }
    if (call->kind == OPTIM_GroupNorm)
        batch = 1;
    for (uint32_t first = 0; first < count_units(call); first += batch) {
        struct norm band = call->kind == OPTIM_GroupNorm   ? one_group(all, first)
                           : call->kind == OPTIM_BatchNorm ? band_of_columns(all, first, batch)
                                                           : band_of_rows(all, first, batch);

        kinds[call->kind].run(&band);
    }
}
