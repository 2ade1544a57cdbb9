/* A set of offsets into some memory. It is kept by pages, so that a set of long runs takes next to
 * no room and no time. Ranges are [from, to); what lies beyond the set's pages is never in it. */
#pragma once

#include "simulator/faults/page_mask.h"

#include <stddef.h>

struct byte_set {
    struct page_mask *pages;
    size_t bytes;
    bool was_added_to; /* else it is empty */
};

/* Empty, with room for the offsets below `bytes`. */
struct byte_set byte_set_new(size_t bytes);
void byte_set_clear(struct byte_set *set);

void byte_set_add(struct byte_set *set, size_t from, size_t to);
void byte_set_remove(struct byte_set *set, size_t from, size_t to);

/* The first offset of the range that is in the set, or that is not; `to` if there is none. */
size_t byte_set_first_in(const struct byte_set *set, size_t from, size_t to);
size_t byte_set_first_out(const struct byte_set *set, size_t from, size_t to);

/* byte_set_add for a store of the scalar unit, which is nearly always within one page. */
static inline void byte_set_add_element(struct byte_set *set, size_t at, size_t bytes)
{
    uint32_t start = at % PAGE_BYTES;

    set->was_added_to = true;
    if (at < set->bytes && bytes <= set->bytes - at && start + bytes <= PAGE_BYTES)
        page_mask_add(&set->pages[at / PAGE_BYTES], start, start + (uint32_t)bytes);
    else
        byte_set_add(set, at, at + bytes);
}
