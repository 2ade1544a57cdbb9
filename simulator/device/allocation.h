/* Global memory as the rest of the device sees it.
 *
 * Each allocation lies in a territory of its own, which is mapped memory from well before its
 * first byte to well after its last. An overrun is therefore blamed on the right tensor, and
 * harms no other. */
#pragma once

#include "simulator/device/byte_set.h"
#include "simulator/device/global_memory.h"

#include <stdint.h>

enum { GM_PADDING = 512, GM_GRANULE_BITS = 21 };

struct allocation {
    uint8_t *base;
    size_t bytes;
    size_t padded_bytes; /* what the card's allocator would set aside; all of it starts poisoned */
    size_t mapped_bytes; /* the first ones, from an input's file */
    uint8_t *territory;
    size_t territory_bytes;
    struct byte_set written;
    struct byte_set known; /* in a hollow call */
    enum gm_role role;
    bool is_input;      /* see gm_declare_input */
    bool awaits_poison; /* see gm_settle */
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

/* Before all of it is first written. */
void allocation_prepare_pages(const struct allocation *allocation);

/* gm_mark, for a store of the scalar unit. */
static inline void allocation_mark_element(struct allocation *allocation, const uint8_t *address,
                                           size_t bytes)
{
    byte_set_add_element(&allocation->written, (size_t)(address - allocation->base), bytes);
}

/* While this is on, released memory stays as it is, as it does in the card's caching allocator: a
 * launch may still use it, and observers never see one address stand for two tensors. */
void gm_keep_released(bool keep);
