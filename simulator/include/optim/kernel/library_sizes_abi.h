/* How much scratch the library's functions want, and how they share out their rows. Hosts ask this,
 * and the device holds kernels to it. C and C++. */
#pragma once

#include "library_rows_abi.h"
#include "library_tilings.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In bytes. More than `most` does not help, and less than `least` does not do. */
struct optim_sizes {
    uint32_t most;
    uint32_t least;
};

/* An operand as the host knows it. `size` is that of an element. */
struct optim_grid {
    uint32_t rows;
    uint32_t width;
    uint32_t size;
};

struct optim_softmax_plan {
    enum optim_softmax_kind kind;
    struct optim_grid grid;
    uint32_t statistics_size;
    bool updates;
    bool is_basic_block;
    bool broadcasts_output;
};

struct optim_sizes optim_softmax_sizes(const struct optim_softmax_plan *plan);
/* Fills a SoftMaxTiling, or a LogSoftMaxTiling, which is laid out alike. */
void optim_softmax_tiling(const struct optim_softmax_plan *plan, uint32_t scratch, void *tiling);

struct optim_norm_plan {
    enum optim_norm_kind kind;
    uint32_t batches;       /* the first factor of the rows */
    struct optim_grid grid; /* for GroupNorm, a row is a channel */
    uint32_t used_width;
    bool reuses_source;
    bool is_basic_block;
    uint32_t groups;      /* in a batch, for GroupNorm */
    uint32_t weight_size; /* for Normalize */
};

/* False for a shape that the function does not take. */
bool optim_norm_sizes(const struct optim_norm_plan *plan, struct optim_sizes *sizes);
/* Fills the tiling struct of the plan's kind. False also if the scratch is too small. */
bool optim_norm_tiling(const struct optim_norm_plan *plan, uint32_t scratch, void *tiling);

struct optim_sizes optim_reduction_sizes(enum optim_fold fold, struct optim_grid grid, bool is_down,
                                         bool reuses_source, bool widens);
struct optim_sizes optim_broadcast_sizes(struct optim_grid from, struct optim_grid to);
struct optim_sizes optim_antiquant_sizes(struct optim_grid grid, uint32_t scales,
                                         bool is_transposed);
/* `kept_mask` is the bytes of a copy of the mask, if one must be made. */
struct optim_sizes optim_select_sizes(uint32_t count, uint32_t kept_mask);
uint32_t optim_top_k_size(struct optim_grid grid, bool has_indices, bool is_small, bool is_largest);
void optim_top_k_tiling(struct optim_grid grid, uint32_t k, uint32_t scratch, bool is_small,
                        OPTIM_TILING(TopkTiling) * tiling);

/* `dims` are [B, N, S, H / N], or [H, W] for a plain transposition. */
struct optim_sizes optim_transpose_sizes(int type, const uint32_t dims[4], uint32_t size);
void optim_transpose_tiling(int type, const uint32_t dims[4], uint32_t size,
                            OPTIM_TILING(ConfusionTransposeTiling) * tiling);

uint32_t optim_trans_data_size(const struct optim_volume *volume);

#ifdef __cplusplus
}
#endif
