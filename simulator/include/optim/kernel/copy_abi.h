/* How copies reach the device. C and C++. */
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum optim_copy_form {
    OPTIM_COPY_COUNT,  /* DataCopy: one row, whose length is in elements */
    OPTIM_COPY_BLOCKS, /* DataCopy: length and gaps are in blocks of 32 B */
    OPTIM_COPY_PAD,    /* DataCopyPad: length and the gap in GM are in bytes */
};

/* A field of a parameter struct, and what its constructor was given before narrowing. */
struct optim_field {
    uint32_t value;
    int64_t asked;
};

/* One of the two is set. */
struct optim_copy_side {
    const struct optim_global *global;
    const struct optim_local *local;
};

struct optim_padding {
    bool has_value;
    uint8_t left; /* elements */
    uint8_t right;
    uint64_t bits;
};

struct optim_copy {
    enum optim_copy_form form;
    enum optim_dtype dtype;
    struct optim_copy_side to;
    struct optim_copy_side from;
    struct optim_field rows;
    struct optim_field length;
    struct optim_field from_gap;
    struct optim_field to_gap;
    struct optim_padding padding;
};

void optim_copy(const struct optim_copy *copy, struct optim_site site);

/* Copies that the vendor's library makes of several. */

struct optim_copy_ends {
    enum optim_dtype dtype;
    struct optim_copy_side to;
    struct optim_copy_side from;
};

/* One dimension of a slice, in elements. The innermost comes first. */
struct optim_slice {
    uint32_t first;
    uint32_t last;
    uint32_t gap;
    uint32_t blocks; /* of 32 B, in one piece of the innermost dimension */
    uint32_t size;
};

/* Matrices that lie row by row in GM (ND), and in strips of columns in UB (NZ). Strides are in the
 * units of the call's parameter struct. */
struct optim_matrices {
    uint32_t count;
    uint32_t rows;
    uint32_t columns;
    uint32_t nd_matrix_stride;
    uint32_t nd_row_stride;
    uint32_t nz_matrix_stride;
    uint32_t nz_strip_stride;
    uint32_t nz_row_stride;
};

void optim_copy_slices(struct optim_copy_ends ends, const struct optim_slice *to,
                       const struct optim_slice *from, uint32_t dims, struct optim_site site);
void optim_copy_to_nz(struct optim_copy_ends ends, struct optim_matrices matrices,
                      struct optim_site site);
void optim_copy_from_nz(struct optim_copy_ends ends, struct optim_matrices matrices,
                        struct optim_site site);

enum optim_fill { OPTIM_FILL_OUTPUT, OPTIM_FILL_MEMORY, OPTIM_FILL };

void optim_fill_global(enum optim_fill form, const struct optim_global *to, uint64_t count,
                       enum optim_dtype dtype, uint64_t bits, struct optim_site site);

/* What later copies of the core obey. */

enum optim_atomic { OPTIM_ATOMIC_NONE, OPTIM_ATOMIC_ADD, OPTIM_ATOMIC_MAX, OPTIM_ATOMIC_MIN };

void optim_set_atomic(enum optim_atomic operation, struct optim_site site);
void optim_set_atomic_type(enum optim_dtype dtype);
void optim_set_padding(uint64_t bits);

#ifdef __cplusplus
}
#endif
