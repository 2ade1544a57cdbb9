/* How the library's functions on rows reach the device. C and C++.
 *
 * What a function does not use is zero. A `scratch` of NULL borrows the UB that no buffer has. */
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In elements: rows start `pitch` apart, and the first `width` of each are data. */
struct optim_rows {
    uint32_t count;
    uint32_t width;
    uint32_t pitch;
};

enum optim_softmax_kind {
    OPTIM_SoftMax,
    OPTIM_SimpleSoftMax,
    OPTIM_LogSoftMax,
    OPTIM_SoftmaxFlash,
    OPTIM_SoftmaxFlashV2,
    OPTIM_SoftmaxFlashV3,
    OPTIM_SoftmaxGrad,
    OPTIM_SoftmaxGradFront,
};

struct optim_softmax {
    enum optim_softmax_kind kind;
    enum optim_dtype dtype;
    enum optim_dtype statistics_dtype; /* of the sums and maxima */
    const struct optim_local *to, *from, *scratch;
    struct optim_rows rows;
    int64_t batch; /* rows at a time; -1 if the tiling is for another shape */
    const struct optim_local *sum, *max;
    const struct optim_local *old_sum, *old_max;
    const struct optim_local *correction; /* what the old results must be multiplied by */
    const struct optim_local *own_max;    /* of the rows alone */
    const struct optim_local *gradient;
    bool updates;
    bool is_packed; /* statistics have an element for each row, and not a block */
    const struct optim_local *mean, *old_mean; /* these are for SoftmaxFlashV3 */
    uint32_t turn;
    uint32_t parts;
    float alpha;
    bool is_basic_block;
    bool trusts_tiling; /* the card follows it even if it is for another shape */
};

void optim_softmax(const struct optim_softmax *call, struct optim_site site);

/* AdjustSoftMaxRes: fills the rows of `to` whose `max` has these bits. True if there were any. */
bool optim_softmax_adjust(const struct optim_softmax *call, uint64_t max_bits, uint64_t filler,
                          struct optim_site site);

enum optim_norm_kind {
    OPTIM_RmsNorm,
    OPTIM_LayerNorm,
    OPTIM_LayerNormWithRstd,
    OPTIM_Normalize,
    OPTIM_DeepNorm,
    OPTIM_GroupNorm,
    OPTIM_BatchNorm,
    OPTIM_LayerNormGrad,
    OPTIM_LayerNormGradBeta,
};

struct optim_norm {
    enum optim_norm_kind kind;
    enum optim_dtype dtype;
    enum optim_dtype weight_dtype; /* of gamma and beta */
    const struct optim_local *to, *from, *scratch, *gamma, *beta;
    struct optim_rows rows; /* for GroupNorm, a row is a channel */
    uint32_t batch;         /* rows at a time; for BatchNorm, columns; for GroupNorm, groups */
    float epsilon;
    float share; /* of one element in a mean */
    const struct optim_local *mean, *variance, *rstd;
    const struct optim_local *second_to, *second_from;
    float alpha;
    uint32_t channels, group_channels;
    bool reuses_source;
    bool is_basic_block;
};

void optim_norm(const struct optim_norm *call, struct optim_site site);

struct optim_welford {
    const struct optim_local *mean, *variance, *old_mean, *old_variance, *scratch;
    uint32_t length;
    const struct optim_local *from; /* the new values, or the counts */
    enum optim_dtype dtype;
    float share;
    uint32_t used_length; /* of an update */
    bool keeps_rest;
    uint32_t head_count, head_length, tail_count; /* instead of counts */
};

void optim_welford_update(const struct optim_welford *call, struct optim_site site);
void optim_welford_finalize(const struct optim_welford *call, struct optim_site site);

enum optim_fold {
    OPTIM_FOLD_Sum,
    OPTIM_FOLD_Mean,
    OPTIM_FOLD_ReduceSum,
    OPTIM_FOLD_ReduceMean,
    OPTIM_FOLD_ReduceMax,
    OPTIM_FOLD_ReduceMin,
    OPTIM_FOLD_ReduceProd,
    OPTIM_FOLD_ReduceAny,
    OPTIM_FOLD_ReduceAll,
    OPTIM_FOLD_CumSum,
    OPTIM_FOLD_ReduceXorSum,
};

struct optim_reduction {
    enum optim_fold fold;
    enum optim_dtype dtype;
    const struct optim_local *to, *from, *scratch;
    struct optim_rows rows;
    bool is_down; /* along the first axis */
    bool reuses_source;
    bool widens;
    const struct optim_local *other; /* the last row of CumSum, or the second source */
};

void optim_reduction(const struct optim_reduction *call, struct optim_site site);

enum optim_scaling_kind {
    OPTIM_AscendQuant,
    OPTIM_AscendDequant,
    OPTIM_AscendAntiQuant,
    OPTIM_PreciseAxpy
};

/* A tensor, or else one number for all elements. */
struct optim_factor {
    bool is_given;
    const struct optim_local *tensor;
    float number;
};

struct optim_scaling {
    enum optim_scaling_kind kind;
    enum optim_dtype to_dtype, from_dtype, factor_dtype;
    const struct optim_local *to, *from, *scratch;
    struct optim_rows rows;
    struct optim_factor scale, offset;
    /* AscendAntiQuant: how many groups of rows have factors of their own; transposed, of columns */
    uint32_t groups;
    bool is_transposed;
};

void optim_scaling(const struct optim_scaling *call, struct optim_site site);

/* The functions that move elements and compute nothing. */
struct optim_move {
    const char *api;
    enum optim_dtype dtype;
    const struct optim_local *to, *from, *scratch;
    struct optim_rows rows; /* of the source */
};

void optim_broadcast(const struct optim_move *call, uint32_t rows, uint32_t width, int axis,
                     struct optim_site site);
void optim_pad(const struct optim_move *call, uint32_t left, uint32_t right, uint64_t filler,
               struct optim_site site);
void optim_unpad(const struct optim_move *call, struct optim_site site);
/* `type` is an AscendC::TransposeType, and `tiling` a ConfusionTransposeTiling. */
void optim_confusion_transpose(const struct optim_move *call, int type, const void *tiling,
                               struct optim_site site);

/* An [N, C, D, H, W] tensor, between that format and another. Formats are AscendC::DataFormat. */
struct optim_volume {
    int from_format, to_format;
    uint32_t n, c, d, area;
};

void optim_trans_data(const struct optim_move *call, const struct optim_volume *volume,
                      struct optim_site site);

/* Select by bytes, and DropOut. */
struct optim_filter {
    struct optim_move move;
    const struct optim_local *mask;
    enum optim_dtype mask_dtype;
    uint32_t mask_pitch;
    bool has_bits;
    bool reuses_mask;
    uint64_t scalar; /* Select's other source, or DropOut's factor */
    bool takes_scalar_if_set;
};

void optim_select_by_bytes(const struct optim_filter *call, struct optim_site site);
void optim_drop_out(const struct optim_filter *call, struct optim_site site);

struct optim_ranking {
    enum optim_dtype dtype;
    const struct optim_local *to, *to_indices, *from, *from_indices, *scratch;
    int64_t repeats; /* of Sort and Extract */
    bool is_full;
    struct optim_rows rows; /* of TopK */
    int32_t k;
    bool is_largest;
    bool is_small; /* its mode for rows of 32 */
    const struct optim_local *finished;
};

void optim_library_sort(const struct optim_ranking *call, struct optim_site site);
void optim_library_extract(const struct optim_ranking *call, struct optim_site site);
void optim_top_k(const struct optim_ranking *call, struct optim_site site);

#ifdef __cplusplus
}
#endif
