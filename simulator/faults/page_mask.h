/* A set of bytes within one page of GM. Most sets are one range, and take no bitmap. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PAGE_BYTES = 16 << 10 };

/* All zero is empty. */
struct page_mask {
    uint32_t start; /* every byte lies in [start, end) */
    uint32_t end;
    uint64_t *bits; /* NULL if it has all of them */
};

void page_mask_add_bits(struct page_mask *mask, uint32_t start, uint32_t end);

/* Inline, for scalar accesses: most extend a range, or fall into one word of a bitmap. */
__attribute__((always_inline)) static inline void page_mask_add(struct page_mask *mask,
                                                                uint32_t start, uint32_t end)
{
    if (!mask->end)
        mask->start = mask->end = start;
    if (mask->bits ? start / 64 != (end - 1) / 64 : start > mask->end || end < mask->start) {
        page_mask_add_bits(mask, start, end);
        return;
    }
    if (mask->bits)
        mask->bits[start / 64] |= UINT64_MAX >> (64 - (end - start)) << start % 64;
    mask->start = start < mask->start ? start : mask->start;
    mask->end = end > mask->end ? end : mask->end;
}

void page_mask_remove(struct page_mask *mask, uint32_t start, uint32_t end);
/* Moves the bytes of `from` into `into`. */
void page_mask_merge(struct page_mask *into, struct page_mask *from);
void page_mask_clear(struct page_mask *mask);

/* Narrows [*start, *end) to the first run of its bytes that is in the mask, if there is one. */
bool page_mask_find(const struct page_mask *mask, uint32_t *start, uint32_t *end);
bool page_mask_covers(const struct page_mask *mask, uint32_t start, uint32_t end);
