/* See byte_set.h. */
#include "simulator/device/byte_set.h"

#include <glib.h>

/* The part of a range that lies in one page. */
struct piece {
    struct page_mask *page;
    size_t base;
    uint32_t start;
    uint32_t end;
};

/* Takes it off the start of the range. False if nothing is left within the set's room. */
static inline bool take_piece(const struct byte_set *set, size_t *from, size_t to,
                              struct piece *piece)
{
    size_t base = *from / PAGE_BYTES * PAGE_BYTES;

    to = MIN(to, set->bytes);
    if (*from >= to)
        return false;
    *piece = (struct piece){&set->pages[base / PAGE_BYTES], base, (uint32_t)(*from - base),
                            (uint32_t)MIN(to - base, PAGE_BYTES)};
    *from = base + piece->end;
    return true;
}

struct byte_set byte_set_new(size_t bytes)
{
    return (struct byte_set){g_new0(struct page_mask, bytes / PAGE_BYTES + 1), bytes, false};
}

void byte_set_clear(struct byte_set *set)
{
    struct piece piece;

    for (size_t from = 0; take_piece(set, &from, SIZE_MAX, &piece);)
        if (piece.page->bits)
            page_mask_clear(piece.page);
    g_free(set->pages);
    *set = (struct byte_set){0};
}

void byte_set_add(struct byte_set *set, size_t from, size_t to)
{
    set->was_added_to = true;
    for (struct piece piece; take_piece(set, &from, to, &piece);)
        page_mask_add(piece.page, piece.start, piece.end);
}

void byte_set_remove(struct byte_set *set, size_t from, size_t to)
{
    for (struct piece piece; take_piece(set, &from, to, &piece);)
        if (piece.page->end)
            page_mask_remove(piece.page, piece.start, piece.end);
}

size_t byte_set_first_in(const struct byte_set *set, size_t from, size_t to)
{
    for (struct piece piece; take_piece(set, &from, to, &piece);)
        if (piece.page->end && page_mask_find(piece.page, &piece.start, &piece.end))
            return piece.base + piece.start;
    return to;
}

size_t byte_set_first_out(const struct byte_set *set, size_t from, size_t to)
{
    for (struct piece piece; take_piece(set, &from, to, &piece);) {
        uint32_t start = piece.start, end = piece.end;

        if (!page_mask_find(piece.page, &start, &end) || start > piece.start)
            return piece.base + piece.start;
        if (end < piece.end)
            return piece.base + end;
    }
    return MIN(from, to);
}
