/* Zeroed memory for an observer's records, all of which are freed at once. */
#pragma once

#include <glib.h>

/* All zero is empty. */
struct arena {
    GArray *slabs;
    char *free; /* in the last slab */
    size_t free_bytes;
};

/* Aligned for pointers and 64-bit numbers. */
void *arena_allocate(struct arena *arena, size_t bytes);
void arena_clear(struct arena *arena);
