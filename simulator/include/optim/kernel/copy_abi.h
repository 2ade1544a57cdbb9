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

#ifdef __cplusplus
}
#endif
