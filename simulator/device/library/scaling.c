/* Functions that scale a tensor and change its type: quantisation, its reverses, and the library's
 * own Axpy. */
#include "simulator/device/hollow.h"
#include "simulator/device/library/sheet.h"

enum { PIECE_UNIT = 32 /* elements */ };

struct scaling {
    const struct optim_scaling *call;
    struct matrix to, from, scale, offset;
};

static struct sheet load_factor(struct matrix factor, enum optim_dtype dtype)
{
    /* A 64-bit scale is a float in its low word. */
    if (factor.dtype == OPTIM_UINT64) {
        factor.dtype = OPTIM_FLOAT32;
        factor.rows = (struct optim_rows){factor.rows.width, 1, 2};
        return sheet_transpose(sheet_load(factor));
    }
    return sheet_cast(sheet_load(factor), dtype, OPTIM_ROUND_RINT);
}

static struct sheet scaled(const struct scaling *s, struct sheet x)
{
    if (!s->call->scale.tensor)
        return SHEET_SCALAR(Muls, x, s->call->scale.number);
    return SHEET_ACROSS(Mul, x, load_factor(s->scale, x.dtype), EACH_ROW_OR_STRIPE);
}

static struct sheet shifted(const struct scaling *s, struct sheet x)
{
    if (!s->call->offset.is_given)
        return x;
    if (!s->call->offset.tensor)
        return SHEET_SCALAR(Adds, x, s->call->offset.number);
    return SHEET_ACROSS(Add, x, load_factor(s->offset, x.dtype), EACH_ROW_OR_STRIPE);
}

static struct sheet load_halves(struct matrix matrix)
{
    return sheet_cast(sheet_load(matrix), OPTIM_FLOAT16, OPTIM_ROUND_RINT);
}

/* In half, also for floats. */
static void quantise(const struct scaling *s)
{
    sheet_store(s->to, shifted(s, scaled(s, load_halves(s->from))));
}

static void dequantise(const struct scaling *s)
{
    sheet_store(s->to, scaled(s, sheet_floats(s->from)));
}

/* In half, or in float for bfloat16. */
static void antiquantise(const struct scaling *s)
{
    struct sheet x = load_halves(s->from);

    if (s->to.dtype == OPTIM_BFLOAT16)
        x = sheet_cast(x, OPTIM_FLOAT32, OPTIM_ROUND_RINT);
    sheet_store(s->to, scaled(s, shifted(s, x)));
}

static void add_scaled(const struct scaling *s)
{
    sheet_store(s->to, SHEET_BINARY(Add, scaled(s, sheet_floats(s->from)), sheet_floats(s->to)));
}

static const struct kind {
    const char *name;
    void (*run)(const struct scaling *s);
    enum sharing sharing;
} kinds[] = {
    [OPTIM_AscendQuant] = {"AscendQuant", quantise, SHARING_IN_PLACE},
    [OPTIM_AscendDequant] = {"AscendDequant", dequantise, SHARING_UNPROMISED},
    [OPTIM_AscendAntiQuant] = {"AscendAntiQuant", antiquantise, SHARING_WRONG},
    [OPTIM_PreciseAxpy] = {"Axpy", add_scaled, SHARING_UNPROMISED},
};

/* For each element of a piece. */
static uint32_t scratch_bytes(const struct optim_scaling *call)
{
    switch (call->kind) {
    case OPTIM_AscendQuant:
        return 2;
    case OPTIM_AscendDequant:
        return 4;
    case OPTIM_AscendAntiQuant:
        return call->to_dtype == OPTIM_BFLOAT16 ? 4 : 0;
    default:
        return call->from_dtype == OPTIM_FLOAT32 ? 0 : call->to_dtype == OPTIM_FLOAT32 ? 4 : 8;
    }
}

static struct optim_rows factor_rows(const struct optim_scaling *call)
{
    if (call->is_transposed)
        return (struct optim_rows){call->rows.count, call->groups, call->groups};
    return (struct optim_rows){MAX(call->groups, 1), call->rows.width, call->rows.width};
}

static struct scaling declare_operands(const struct optim_scaling *call)
{
    struct optim_rows to_rows = call->rows;
    struct scaling all = {.call = call};

    to_rows.pitch = (uint32_t)round_up(to_rows.pitch, block_lanes(call->to_dtype));
    all.from = matrix_read(call->from, call->from_dtype, call->rows, "source");
    all.scale = matrix_read(call->scale.tensor, call->factor_dtype, factor_rows(call), "scales");
    all.offset = matrix_read(call->offset.tensor, call->factor_dtype, factor_rows(call), "offsets");
    if (call->kind == OPTIM_PreciseAxpy)
        matrix_read(call->to, call->to_dtype, to_rows, "destination");
    all.to = matrix_written(call->to, call->to_dtype, to_rows, "destination");
    matrix_check_sharing(all.to, all.from, kinds[call->kind].sharing);
    return all;
}

/* The elements that have the same row of factors, or transposed the same column. */
static struct scaling one_group(struct scaling s, uint32_t group)
{
    const struct optim_scaling *call = s.call;
    struct matrix (*part)(struct matrix, uint32_t, uint32_t) =
        call->is_transposed ? matrix_columns : matrix_rows;
    uint32_t size = (call->is_transposed ? call->rows.width : call->rows.count) / call->groups;

    return (struct scaling){call, part(s.to, group * size, size), part(s.from, group * size, size),
                            part(s.scale, group, 1), part(s.offset, group, 1)};
}

/* A piece is some whole rows, or else part of one. */
static void run_in_pieces(struct scaling all, uint32_t elements)
{
    struct optim_rows rows = all.from.rows;
    uint32_t height = MAX(elements / rows.width, 1), width = MIN(elements, rows.width);

    for (uint32_t top = 0; top < rows.count; top += height)
        for (uint32_t left = 0; left < rows.width; left += width) {
            struct scaling piece = all;
            struct matrix *parts[] = {&piece.to, &piece.from, &piece.scale, &piece.offset};

            for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
                if (parts[i]->rows.count > 1)
                    *parts[i] = matrix_rows(*parts[i], top, height);
                if (parts[i]->rows.width > 1)
                    *parts[i] = matrix_columns(*parts[i], left, width);
            }
            kinds[all.call->kind].run(&piece);
        }
}

void optim_scaling(const struct optim_scaling *call, struct optim_site site)
{
    struct optim_rows rows = call->rows;
    bool has_groups = call->kind == OPTIM_AscendAntiQuant && call->scale.tensor;

    matrix_begin(kinds[call->kind].name, site);
    hollow_go_blind();
    if (!rows_have_work(rows, call->from_dtype))
        return;
    if (has_groups &&
        (call->groups == 0 || (call->is_transposed ? rows.width : rows.count) % call->groups != 0))
        core_fatal(FAULT_API_LIMIT,
                   "has scales for %" PRIu32 " groups, which do not divide k. Pass their shape in "
                   "an AntiQuantShapeInfo, or call SetShapeInfo on them.",
                   call->groups);

    struct scaling all = declare_operands(call);
    uint32_t units = (uint32_t)divide_up((uint64_t)rows.count * rows.width, PIECE_UNIT);
    uint32_t elements =
        PIECE_UNIT *
        scratch_use_for_rows(call->scratch, (uint64_t)PIECE_UNIT * scratch_bytes(call), units);

    for (uint32_t group = 0; group < (has_groups ? call->groups : 1); group++)
        run_in_pieces(has_groups ? one_group(all, group) : all, elements);
}
