/* Slabs after the first, which is all that a small call needs, are huge pages: faulting in small
 * ones would take much of a large call's time. */
#include "simulator/observe/arena.h"

#include "base/array.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { FIRST_SLAB_BYTES = 512 << 10, HUGE_PAGE_BYTES = 2 << 20, ALIGNMENT = 8 };

struct slab {
    char *start;
    size_t bytes;
};

/* First slabs that were cleared (char *): zeroing what a small call used is quicker than getting
 * its pages again. */
static GSList *spares;

static void add_slab(struct arena *arena, size_t least_bytes)
{
    bool is_huge = arena->slabs || least_bytes > FIRST_SLAB_BYTES;
    size_t room = is_huge ? MAX(least_bytes, HUGE_PAGE_BYTES) : FIRST_SLAB_BYTES;
    struct slab slab = {.bytes = room + (is_huge ? HUGE_PAGE_BYTES : 0)};

    if (spares && !is_huge) {
        slab.start = spares->data;
        spares = g_slist_delete_link(spares, spares);
    } else {
        slab.start =
            mmap(NULL, slab.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    if (slab.start == MAP_FAILED)
        g_error("out of memory for the simulator's records");
    APPEND(&arena->slabs, &slab);
    arena->free = slab.start + (is_huge ? -(uintptr_t)slab.start % HUGE_PAGE_BYTES : 0);
    arena->free_bytes = room;
    if (is_huge)
        madvise(arena->free, room, MADV_HUGEPAGE);
}

void *arena_allocate(struct arena *arena, size_t bytes)
{
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->free_bytes < bytes)
        add_slab(arena, bytes);
    arena->free += bytes;
    arena->free_bytes -= bytes;
    return arena->free - bytes;
}

void arena_clear(struct arena *arena)
{
    EACH (struct slab, slab, arena->slabs) {
        size_t used = arena->slabs->len == 1 ? slab->bytes - arena->free_bytes : slab->bytes;

        if (slab->bytes == FIRST_SLAB_BYTES)
            spares = g_slist_prepend(spares, memset(slab->start, 0, used));
        else
            munmap(slab->start, slab->bytes);
    }
    g_clear_pointer(&arena->slabs, g_array_unref);
    *arena = (struct arena){0};
}
