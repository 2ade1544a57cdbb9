/* Which memory a tensor or pointer is a view of. */
#pragma once

#include "checkers/facts/elements.h"
#include "rewrites/vectorise/number_types.h"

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
/* Is it declared at an address in UB of its own choice? */
bool is_placed_tensor(const struct syntax *variable);
/* Is a local tensor sure to start on a block? */
bool starts_on_block(const struct syntax *tensor);
