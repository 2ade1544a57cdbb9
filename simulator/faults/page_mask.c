/* A mask is a range until it gets a gap, and a bitmap from then on. */
#include "simulator/faults/page_mask.h"

#include "simulator/faults/bits.h"

static void make_bitmap(struct page_mask *mask)
{
    if (mask->bits)
        return;
    mask->bits = g_malloc0(PAGE_BYTES / 8);
    bits_fill(mask->bits, mask->start, mask->end, true);
}

static void widen(struct page_mask *mask, uint32_t start, uint32_t end)
{
    mask->start = mask->end ? MIN(mask->start, start) : start;
    mask->end = MAX(mask->end, end);
}

void page_mask_add_bits(struct page_mask *mask, uint32_t start, uint32_t end)
{
    if (start <= mask->start && end >= mask->end)
        page_mask_clear(mask);
    if (mask->end) {
        make_bitmap(mask);
        bits_fill(mask->bits, start, end, true);
    }
    widen(mask, start, end);
}

void page_mask_remove(struct page_mask *mask, uint32_t start, uint32_t end)
{
    if (start <= mask->start && end >= mask->end) {
        page_mask_clear(mask);
    } else if (start >= mask->end || end <= mask->start) {
        return;
    } else if (!mask->bits && start <= mask->start) {
        mask->start = end;
    } else if (!mask->bits && end >= mask->end) {
        mask->end = start;
    } else {
        make_bitmap(mask);
        bits_fill(mask->bits, start, end, false);
    }
}

void page_mask_merge(struct page_mask *into, struct page_mask *from)
{
    if (from->bits) {
        make_bitmap(into);
        for (uint32_t word = from->start / 64; word * 64 < from->end; word++)
            into->bits[word] |= from->bits[word];
        widen(into, from->start, from->end);
    } else if (from->end) {
        page_mask_add(into, from->start, from->end);
    }
    page_mask_clear(from);
}

void page_mask_clear(struct page_mask *mask)
{
    g_free(mask->bits);
    *mask = (struct page_mask){0};
}

bool page_mask_find(const struct page_mask *mask, uint32_t *start, uint32_t *end)
{
    uint32_t from = MAX(*start, mask->start);
    uint32_t to = MIN(*end, mask->end);

    if (mask->bits && from < to) {
        from = bits_next(mask->bits, from, to, true);
        to = bits_next(mask->bits, from, to, false);
    }
    if (from >= to)
        return false;
    *start = from;
    *end = to;
    return true;
}

bool page_mask_covers(const struct page_mask *mask, uint32_t start, uint32_t end)
{
    uint32_t from = start;
    uint32_t to = end;

    return page_mask_find(mask, &from, &to) && from == start && to == end;
}
