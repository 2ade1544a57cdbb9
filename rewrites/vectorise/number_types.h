/* The dtypes that a number may have. */
#pragma once

#include "checkers/source/model.h"

#define DTYPE_BIT(dtype) (1U << (dtype))
#define UNSIGNED_DTYPES (DTYPE_BIT(OPTIM_UINT32) | DTYPE_BIT(OPTIM_UINT64))
#define INDEX_DTYPES (UNSIGNED_DTYPES | DTYPE_BIT(OPTIM_INT32) | DTYPE_BIT(OPTIM_INT64))
#define NARROW_FLOATS (DTYPE_BIT(OPTIM_FLOAT16) | DTYPE_BIT(OPTIM_BFLOAT16))

/* A scalar's type, or that of a tensor's elements. */
struct number_type {
    const char *name;
    unsigned dtypes; /* as type_dtypes(), but also of an OpDef's DTYPE_X */
};
struct number_type number_type_of(const struct source_model *source, struct type type);
bool is_float32(struct number_type type);
/* Is it float32 or a 16-bit float in every instance? */
bool is_real(struct number_type type);
bool is_bool(struct number_type type);
bool is_byte(struct number_type type);     /* also a bool: what masks are made of */
bool is_position(struct number_type type); /* an integer of 32 or 64 bits */
