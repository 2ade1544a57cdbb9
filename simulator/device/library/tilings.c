/* The host's side of the softmaxes and the normalisations: the scratch that they want, and how many
 * rows they take at a time. Both are as CANN's host functions give them for A2. The fields that
 * only place things within the scratch stay zero. */
#include "simulator/device/library/matrix.h"

enum {
    FLOAT = sizeof(float),
    HALF = 2,
    STRIPE = 64,         /* floats in a repeat */
    BASIC_ROWS = 8,      /* a "basic block" has a multiple of these rows, of whole stripes */
    BASIC_LIMIT = 16384, /* and fewer elements than this */
    MAX_ROWS = 255,
};

static uint32_t round_down(uint32_t value, uint32_t unit)
{
    return value / unit * unit;
}

static bool is_basic(struct optim_grid grid)
{
    return grid.rows % BASIC_ROWS == 0 && grid.width % STRIPE == 0;
}

static uint32_t softmax_row_bytes(const struct optim_softmax_plan *plan, bool is_basic_block)
{
    uint32_t width = plan->grid.width, block = BLOCK_BYTES / plan->statistics_size;
    bool is_half = plan->grid.size == HALF;

    if (plan->kind == OPTIM_SoftmaxFlashV2 && is_basic_block)
        return FLOAT * (block + (is_half ? width : 0) + (width == 1024 ? 2 : 1) * STRIPE);
    if (plan->kind == OPTIM_SoftmaxFlashV2)
        return FLOAT * (block + (is_half ? block + width : 0) + STRIPE);
    if (plan->kind == OPTIM_SoftmaxFlashV3)
        return FLOAT * (5 * block + 2 * width + STRIPE);
    if (plan->kind == OPTIM_SoftmaxFlash && plan->updates)
        return FLOAT * (4 * block + 2 * width);
    if (is_half && (plan->kind == OPTIM_SoftmaxGrad || plan->kind == OPTIM_SoftmaxGradFront))
        return FLOAT * (2 * block + 3 * width + STRIPE);
    return FLOAT * ((plan->kind == OPTIM_SoftmaxGrad ? 2 : 1) * block + width + STRIPE);
}

static uint32_t within_basic_limit(uint32_t rows, uint32_t width)
{
    while (rows > 1 && (uint64_t)rows * width >= BASIC_LIMIT)
        rows /= 2;
    return rows;
}

static bool is_sound(const struct optim_softmax_plan *plan)
{
    return plan->grid.width > 0 && plan->grid.size > 0 && plan->statistics_size > 0;
}

struct optim_sizes optim_softmax_sizes(const struct optim_softmax_plan *plan)
{
    if (!is_sound(plan))
        return (struct optim_sizes){0, 0};

    struct optim_grid grid = plan->grid;
    bool basic_width = plan->is_basic_block && grid.width % STRIPE == 0;
    bool basic = plan->is_basic_block && is_basic(grid);
    uint32_t fewest = plan->broadcasts_output ? MIN(BLOCK_BYTES / grid.size, grid.rows)
                      : basic_width           ? BASIC_ROWS
                                              : 1;

    return (struct optim_sizes){(basic ? within_basic_limit(grid.rows, grid.width) : grid.rows) *
                                    softmax_row_bytes(plan, basic),
                                fewest * softmax_row_bytes(plan, basic_width)};
}

static uint32_t softmax_batch(const struct optim_softmax_plan *plan, uint32_t scratch)
{
    struct optim_grid grid = plan->grid;
    bool must_ask = plan->kind == OPTIM_SoftmaxFlashV2 || plan->kind == OPTIM_SoftmaxFlashV3;
    bool basic = is_basic(grid) && (plan->is_basic_block || !must_ask);
    uint32_t batch = MIN(scratch / softmax_row_bytes(plan, basic), grid.rows);

    if (batch > BASIC_ROWS && (batch < grid.rows || basic))
        batch = round_down(batch, BASIC_ROWS);
    if (batch <= BASIC_ROWS || !basic)
        return batch;
    while (grid.rows % batch != 0)
        batch -= BASIC_ROWS;
    return within_basic_limit(batch, grid.width);
}

void optim_softmax_tiling(const struct optim_softmax_plan *plan, uint32_t scratch, void *tiling)
{
    if (!is_sound(plan))
        return;

    uint32_t rows = plan->grid.rows, width = plan->grid.width;
    uint32_t block = BLOCK_BYTES / plan->statistics_size;
    uint32_t batch = softmax_batch(plan, scratch), tail = batch ? rows % batch : 0;
    /* clang-format off */
    struct SoftMaxTiling filled = {
        rows,  width, rows * width,  rows,  block, rows * block,
        batch, width, batch * width, batch, block, batch * block,
        batch ? rows / batch : 0, tail, tail * width, tail * block};
    /* clang-format on */

    memcpy(tiling, &filled, sizeof filled);
}

/* A normalisation works on units (rows, groups or columns), as many at a time as fit. */
struct demand {
    uint32_t units;
    uint32_t unit_bytes;
    uint32_t least_units;
    uint32_t fixed_bytes;
};

static uint32_t floats_in_blocks(uint32_t count)
{
    return (uint32_t)round_up((uint64_t)count * FLOAT, BLOCK_BYTES);
}

static uint32_t padded_width(struct optim_grid grid)
{
    return (uint32_t)round_up(grid.width, BLOCK_BYTES / grid.size);
}

static struct demand demand_of(const struct optim_norm_plan *plan)
{
    struct optim_grid grid = plan->grid;
    bool is_half = grid.size == HALF;
    uint32_t copies = plan->reuses_source && !is_half ? 2 : 3;
    uint32_t row = padded_width(grid) * FLOAT, column = floats_in_blocks(grid.rows);
    uint32_t groups = plan->batches * plan->groups;

    switch (plan->kind) {
    case OPTIM_RmsNorm:
        return (struct demand){grid.rows, (is_half ? 2 : 1) * row + FLOAT, 1, BLOCK_BYTES - FLOAT};
    case OPTIM_LayerNormWithRstd:
        return (struct demand){grid.rows, 2 * row, 1, column};
    case OPTIM_GroupNorm:
        return (struct demand){groups, copies * grid.rows / groups * row, 1,
                               2 * floats_in_blocks(groups)};
    case OPTIM_BatchNorm:
        return (struct demand){grid.width, 3 * grid.rows * FLOAT,
                               plan->is_basic_block ? STRIPE : BLOCK_BYTES / grid.size, 2 * row};
    case OPTIM_LayerNormGrad:
        copies = is_half ? 9 : plan->reuses_source ? 4 : 6;
        return (struct demand){MAX(grid.rows, grid.width), copies * grid.width * grid.size,
                               MIN(grid.rows, grid.width), 0};
    case OPTIM_LayerNormGradBeta:
        return (struct demand){grid.rows, (is_half ? 4 : 2) * row, 1, 0};
    default:
        return (struct demand){grid.rows, copies * row, 1, 2 * column};
    }
}

static struct optim_sizes normalize_sizes(struct optim_grid grid, uint32_t weight_size)
{
    uint32_t row = padded_width(grid) * FLOAT;

    return (struct optim_sizes){
        2 * row * (1 + (uint32_t)round_up(grid.rows, BASIC_ROWS)),
        MAX(floats_in_blocks(grid.rows), (weight_size == FLOAT ? 2 : 4) * row)};
}

static bool takes_shape(const struct optim_norm_plan *plan)
{
    struct optim_grid grid = plan->grid;

    if (grid.rows == 0 || grid.width == 0 || (grid.size != HALF && grid.size != FLOAT))
        return false;
    if (plan->kind == OPTIM_GroupNorm)
        return plan->groups > 0 && grid.rows / plan->batches % plan->groups == 0;
    return !plan->is_basic_block ||
           (is_basic(grid) && (plan->kind != OPTIM_RmsNorm || grid.width < 2048));
}

bool optim_norm_sizes(const struct optim_norm_plan *plan, struct optim_sizes *sizes)
{
    if (!takes_shape(plan))
        return false;

    struct optim_grid grid = plan->grid;
    struct demand demand = demand_of(plan);

    *sizes = (struct optim_sizes){demand.fixed_bytes + demand.units * demand.unit_bytes,
                                  demand.fixed_bytes + demand.least_units * demand.unit_bytes};
    if (plan->kind == OPTIM_Normalize || plan->kind == OPTIM_LayerNormWithRstd) {
        uint32_t variances = plan->kind == OPTIM_Normalize ? 0 : floats_in_blocks(grid.rows);

        *sizes = normalize_sizes(grid, plan->weight_size);
        *sizes = (struct optim_sizes){sizes->most + variances, sizes->least + variances};
    }
    if (plan->kind == OPTIM_RmsNorm)
        sizes->most = grid.rows * (demand.unit_bytes - FLOAT) +
                      FLOAT * (uint32_t)round_up(grid.rows, BLOCK_BYTES / grid.size);
    return true;
}

/* How the rows fall into batches, in the terms that most of the tilings share. */
struct split {
    uint32_t rows, pitch, batch, rounds, tail;
    float share;
};

#define SHAPE_FIELDS                                                                               \
    .bLength = plan->batches, .sLength = s.rows / plan->batches, .hLength = s.pitch,               \
    .originalHLength = plan->used_width
#define ROUND_FIELDS                                                                               \
    .inputXSize = s.rows * s.pitch, .meanVarSize = s.rows, .oneTmpSize = s.batch * s.pitch,        \
    .loopRound = s.rounds, .inputRoundSize = s.batch * s.pitch, .inputTailSize = s.tail * s.pitch, \
    .inputTailPos = (s.rows - s.tail) * s.pitch, .meanVarRoundSize = s.batch,                      \
    .meanVarTailSize = s.tail, .meanVarTailPos = s.rows - s.tail
#define FILL(type, ...) memcpy(tiling, &(struct type){__VA_ARGS__}, sizeof(struct type))

static void fill_tiling(const struct optim_norm_plan *plan, struct split s, void *tiling)
{
    uint32_t channels = plan->grid.rows / plan->batches;

    switch (plan->kind) {
    case OPTIM_RmsNorm:
        FILL(RmsNormTiling, SHAPE_FIELDS, s.share, s.batch * s.pitch, s.batch,
             floats_in_blocks(s.batch) / FLOAT, s.rounds, (s.rows - s.tail) * s.pitch,
             s.tail * s.pitch, s.tail);
        break;
    case OPTIM_LayerNormWithRstd:
        FILL(LayerNormSeparateTiling, .aLength = s.rows, .rLength = plan->used_width, ROUND_FIELDS,
             .arCurLength = s.batch * s.pitch, .aCurLength = s.batch, .rValueBack = s.share);
        break;
    case OPTIM_GroupNorm:
        FILL(GroupNormTiling, plan->batches, channels, plan->grid.width, plan->groups,
             channels / plan->groups, padded_width(plan->grid), s.pitch, ROUND_FIELDS,
             .bshCurLength = s.batch * s.pitch, .bsCurLength = s.batch,
             .factor = s.share * (float)plan->groups / (float)channels);
        break;
    case OPTIM_BatchNorm:
        FILL(BatchNormTiling, plan->grid.rows, s.rows, .loopRound = s.rounds,
             .meanVarTailSize = s.tail, .shCurLength = s.batch,
             .firstDimValueBack = 1.0F / (float)plan->grid.rows);
        break;
    case OPTIM_LayerNormGrad:
        FILL(LayerNormGradTiling, SHAPE_FIELDS, s.batch * s.pitch, s.batch, s.rounds,
             s.tail * s.pitch, s.tail, .lastDimValueBack = optim_float_bits(s.share),
             .lastDimValueBackMulTwo = optim_float_bits(2 * s.share));
        break;
    case OPTIM_LayerNormGradBeta:
        FILL(LayerNormGradBetaTiling, SHAPE_FIELDS, s.rows * s.pitch, s.rows, s.batch * s.pitch,
             .loopRound = s.rounds, .bsTailSize = s.tail, .bsCurLength = s.batch);
        break;
    default: /* DeepNormTiling is laid out alike */
        FILL(LayerNormTiling, SHAPE_FIELDS, ROUND_FIELDS, .bshCurLength = s.batch * s.pitch,
             .bsCurLength = s.batch, .lastDimValueBack = s.share);
    }
}

static uint32_t norm_batch(const struct optim_norm_plan *plan, struct demand demand,
                           uint32_t scratch)
{
    /* Floats have their means and variances made where they belong. */
    bool keeps_statistics = plan->grid.size == HALF || plan->kind == OPTIM_RmsNorm ||
                            plan->kind == OPTIM_LayerNormWithRstd;
    uint32_t room = scratch - MIN(scratch, keeps_statistics ? demand.fixed_bytes : 0);
    uint32_t batch = MIN(room / demand.unit_bytes, demand.units);

    if (plan->kind == OPTIM_BatchNorm)
        return round_down(batch, demand.least_units);
    if (plan->is_basic_block && batch > BASIC_ROWS)
        return round_down(batch, BASIC_ROWS);
    return plan->kind == OPTIM_RmsNorm ? MIN(batch, MAX_ROWS) : batch;
}

bool optim_norm_tiling(const struct optim_norm_plan *plan, uint32_t scratch, void *tiling)
{
    struct optim_grid grid = plan->grid;
    bool pads_itself = plan->kind == OPTIM_LayerNormWithRstd || plan->kind == OPTIM_GroupNorm;

    if (!takes_shape(plan) || plan->used_width == 0 || plan->used_width > grid.width ||
        (!pads_itself && padded_width(grid) != grid.width))
        return false;

    struct demand demand = demand_of(plan);
    uint32_t rows = plan->kind == OPTIM_LayerNormGrad ? grid.rows : demand.units;
    uint32_t batch = MIN(norm_batch(plan, demand, scratch), rows);
    uint32_t pitch = padded_width(grid) * (plan->kind == OPTIM_GroupNorm ? grid.rows / rows : 1);

    if (batch == 0)
        return false;
    fill_tiling(plan,
                (struct split){rows, pitch, batch, rows / batch, rows % batch,
                               1.0F / (float)plan->used_width},
                tiling);
    return true;
}
