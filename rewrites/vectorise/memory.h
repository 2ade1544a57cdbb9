/* Which memory a tensor or pointer is a view of, and what its elements are. */
#pragma once

#include "checkers/facts/elements.h"

/* A set of the entry's arguments, or of the kernel's queues and buffers, as bits. */
#define ANY_MEMORY UINT64_MAX

struct memories {
    const struct source_model *source;
    GPtrArray *roots;   /* const struct symbol *, by bit */
    GArray *accesses;   /* struct element_access: every one of GM in live device code */
    uint64_t written;   /* GM that the kernel writes in any way */
    uint64_t copied;    /* GM that it copies from or to */
    bool loads, stores; /* whether it has any copy from GM, and to GM */
};
void memories_read(struct memories *memories, const struct source_model *source);
void memories_clear(struct memories *memories);

uint64_t memory_of(const struct memories *memories, const struct syntax *tensor);
/* Is a local tensor sure to start on a block? */
bool starts_on_block(const struct syntax *tensor);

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
