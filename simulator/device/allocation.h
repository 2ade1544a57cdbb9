/* Global memory as the rest of the device sees it.
 *
 * Each allocation lies in a territory of its own, which is mapped memory from well before its
 * first byte to well after its last. An overrun is therefore blamed on the right tensor, and
 * harms no other. */
#pragma once

#include "simulator/device/global_memory.h"

#include <stdint.h>

enum { GM_PADDING = 512, GM_GRANULE_BITS = 21 };

struct allocation {
    uint8_t *base;
    size_t bytes;
    size_t padded_bytes; /* what the card's allocator would set aside; all of it starts poisoned */
    uint8_t *territory;
    size_t territory_bytes;
    uint64_t *written; /* a bit for each byte */
    enum gm_role role;
    bool is_input; /* see gm_declare_input */
    bool released;
    bool is_constant; /* the copy of a kernel's table */
    const char *name;
    struct optim_site site;
    struct optim_site last_writer;
    uint64_t scalar_reads; /* while no kernel has written it */
};

/* The reserved range, with the owner of each granule. */
extern struct gm_range {
    uint8_t *start;
    size_t bytes;
    struct allocation **owners;
} gm_range;

/* The allocation whose territory holds `address`, or NULL. */
static inline struct allocation *allocation_at(const void *address)
{
    uintptr_t offset = (uintptr_t)address - (uintptr_t)gm_range.start;

    return offset < gm_range.bytes ? gm_range.owners[offset >> GM_GRANULE_BITS] : NULL;
}

/* gm_mark, for the part of the range that lies in the allocation. */
void allocation_mark(struct allocation *allocation, const void *address, size_t bytes,
                     bool written);

/* The same for a store of the scalar unit, which is nearly always within one word of marks. */
static inline void allocation_mark_element(struct allocation *allocation, const uint8_t *address,
                                           size_t bytes)
{
    size_t at = (size_t)(address - allocation->base);

    if (at < allocation->bytes && at % 64 + bytes <= 64)
        allocation->written[at / 64] |= UINT64_MAX >> (64 - bytes) << at % 64;
    else
        allocation_mark(allocation, address, bytes, true);
}

/* While this is on, released memory stays as it is, as it does in the card's caching allocator: a
 * launch may still use it, and observers never see one address stand for two tensors. */
void gm_keep_released(bool keep);
