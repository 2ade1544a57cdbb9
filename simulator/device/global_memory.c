/* Allocation of device memory, and the record of which bytes have been written. */
#include "simulator/device/allocation.h"
#include "simulator/device/core.h"
#include "simulator/device/hollow.h"
#include "simulator/device/machine.h"

#include <string.h>
#include <sys/mman.h>

#define GRANULE ((size_t)1 << GM_GRANULE_BITS)
#define RANGE_WANTED ((size_t)128 << 30) /* addresses only */
#define RANGE_SMALLEST ((size_t)256 << 20)
#define LEAST_HUGE_BYTES (GRANULE / 8) /* for which a huge page is cheaper than small ones */
#define MEMORY_LIMIT ((size_t)8 << 30)
/* A hollow call poisons only what could be tiling data, whose copies often take in its padding. */
#define HOLLOW_POISON_LIMIT ((size_t)16 << 10)

struct gm_range gm_range;

static GPtrArray *kept; /* released allocations that gm_keep_released holds on to */
static size_t bytes_in_use;
static size_t next_granule; /* where the search for a territory starts */

/* Takes less where the process has a limit on its address space. */
static bool reserve_range(void)
{
    for (size_t bytes = RANGE_WANTED; !gm_range.start && bytes >= RANGE_SMALLEST; bytes /= 2) {
        uint8_t *start = mmap(NULL, bytes + GRANULE, PROT_NONE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

        if (start == MAP_FAILED)
            continue;
        gm_range.start = start + (GRANULE - (uintptr_t)start % GRANULE) % GRANULE;
        gm_range.bytes = bytes;
        gm_range.owners = g_new0(struct allocation *, bytes / GRANULE);
    }
    return gm_range.start != NULL;
}

static void set_owner(const struct allocation *allocation, struct allocation *owner)
{
    size_t first = (size_t)(allocation->territory - gm_range.start) / GRANULE;

    for (size_t i = 0; i < allocation->territory_bytes / GRANULE; i++)
        gm_range.owners[first + i] = owner;
}

static void reclaim(void *data)
{
    struct allocation *allocation = data;

    /* This drops its pages, its advice and any file that is mapped into it. */
    (void)mmap(allocation->territory, allocation->territory_bytes, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    set_owner(allocation, NULL);
    bytes_in_use -= allocation->padded_bytes;
    next_granule = 0;
    byte_set_clear(&allocation->written);
    byte_set_clear(&allocation->known);
    g_free(allocation);
}

void gm_keep_released(bool keep)
{
    g_clear_pointer(&kept, g_ptr_array_unref);
    if (keep)
        kept = g_ptr_array_new_with_free_func(reclaim);
}

/* The first free run of `bytes` of addresses, if `padded_bytes` more of memory are allowed. */
static uint8_t *find_territory(size_t bytes, size_t padded_bytes)
{
    size_t run = 0;

    if (bytes_in_use + padded_bytes > MEMORY_LIMIT)
        return NULL;
    for (size_t i = next_granule; i < gm_range.bytes / GRANULE; i++) {
        run = gm_range.owners[i] ? 0 : run + GRANULE;
        if (run == bytes) {
            next_granule = i + 1;
            return gm_range.start + next_granule * GRANULE - bytes;
        }
    }
    return NULL;
}

/* Faulting in small pages would cost more than simulating the kernel. */
void allocation_prepare_pages(const struct allocation *allocation)
{
    size_t bytes = (allocation->padded_bytes + GRANULE - LEAST_HUGE_BYTES) / GRANULE * GRANULE;

    if (bytes > 0)
        madvise(allocation->base, bytes, MADV_HUGEPAGE);
}

static void poison(struct allocation *allocation, bool is_unfilled)
{
    size_t bytes = allocation->padded_bytes;

    if (hollow_is_on && bytes > HOLLOW_POISON_LIMIT)
        return;
    allocation->awaits_poison = !is_unfilled && allocation->bytes >= LEAST_HUGE_BYTES;

    size_t first = is_unfilled || allocation->awaits_poison ? allocation->bytes : 0;

    if (!is_unfilled)
        allocation_prepare_pages(allocation);
    memset(allocation->base + first, machine_settings()->poison, bytes - first);
    hollow_mark_gm(allocation->base + allocation->bytes, bytes - allocation->bytes, true);
}

void *gm_allocate(size_t bytes, enum gm_role role, const char *name, struct optim_site site)
{
    if (bytes > MEMORY_LIMIT || !reserve_range())
        return NULL;

    size_t padded_bytes = round_up(MAX(bytes, 1), GM_PADDING);
    size_t territory_bytes = round_up(2 * padded_bytes, GRANULE) + 2 * GRANULE;
    uint8_t *territory = find_territory(territory_bytes, padded_bytes);

    if (!territory && kept) {
        g_ptr_array_set_size(kept, 0);
        territory = find_territory(territory_bytes, padded_bytes);
    }
    if (!territory || mprotect(territory, territory_bytes, PROT_READ | PROT_WRITE) != 0)
        return NULL;

    struct allocation *allocation = g_new(struct allocation, 1);

    *allocation = (struct allocation){
        .base = territory + GRANULE,
        .bytes = bytes,
        .padded_bytes = padded_bytes,
        .territory = territory,
        .territory_bytes = territory_bytes,
        .written = byte_set_new(bytes),
        .known = byte_set_new(hollow_is_on ? padded_bytes : 0),
        .role = role == GM_TEMPORARY ? GM_TEMPORARY : GM_ARGUMENT,
        .name = intern(name),
        .site = site,
    };
    set_owner(allocation, allocation);
    bytes_in_use += padded_bytes;
    poison(allocation, role == GM_UNFILLED);
    return allocation->base;
}

void gm_release(void *base)
{
    struct allocation *allocation = allocation_at(base);

    if (!allocation || allocation->released)
        return;
    allocation->released = true;
    if (kept)
        g_ptr_array_add(kept, allocation);
    else
        reclaim(allocation);
}

void gm_declare_input(const void *address)
{
    struct allocation *allocation = allocation_at(address);

    if (allocation)
        allocation->is_input = true;
}

bool gm_is_input(const void *address)
{
    const struct allocation *allocation = allocation_at(address);

    return allocation && allocation->is_input;
}

bool gm_contains(const void *address)
{
    return allocation_at(address) != NULL;
}

bool gm_same_tensor(const void *address, const void *other)
{
    return allocation_at(address) == allocation_at(other);
}

const char *gm_lasting_name(const void *address)
{
    const struct allocation *allocation = allocation_at(address);

    return allocation && allocation->role == GM_ARGUMENT && allocation->name ? allocation->name
                                                                             : "its own tensor";
}

/* The part of a range that lies in an allocation's bytes, as offsets into those. */
struct marks {
    struct byte_set *written;
    size_t from;
    size_t to;
    ptrdiff_t start; /* of the whole range */
};

static struct marks marks_of(const void *address, size_t bytes)
{
    struct allocation *allocation = allocation_at(address);

    if (!allocation)
        return (struct marks){0};

    ptrdiff_t start = (const uint8_t *)address - allocation->base;
    ptrdiff_t end = CLAMP(start + (ptrdiff_t)bytes, 0, (ptrdiff_t)allocation->bytes);

    return (struct marks){&allocation->written, (size_t)CLAMP(start, 0, end), (size_t)end, start};
}

void gm_mark(const void *address, size_t bytes, bool written)
{
    struct marks marks = marks_of(address, bytes);

    if (marks.written)
        (written ? byte_set_add : byte_set_remove)(marks.written, marks.from, marks.to);
}

void gm_mark_known(const void *address, size_t bytes)
{
    gm_mark(address, bytes, true);
    hollow_mark_gm(address, bytes, true);
}

size_t gm_first_unwritten(const void *address, size_t bytes)
{
    struct marks marks = marks_of(address, bytes);
    size_t first = marks.written ? byte_set_first_out(marks.written, marks.from, marks.to) : 0;

    return first < marks.to ? first - (size_t)marks.start : bytes;
}

size_t gm_count_unwritten(const void *address, size_t bytes)
{
    struct marks marks = marks_of(address, bytes);
    size_t count = 0;

    while (marks.from < marks.to) {
        size_t gap = byte_set_first_out(marks.written, marks.from, marks.to);

        marks.from = byte_set_first_in(marks.written, gap, marks.to);
        count += marks.from - gap;
    }
    return count;
}

void gm_settle(const void *address)
{
    struct allocation *allocation = allocation_at(address);

    if (!allocation || !allocation->awaits_poison)
        return;
    allocation->awaits_poison = false;
    for (size_t end = 0; end < allocation->bytes;) {
        size_t gap = byte_set_first_out(&allocation->written, end, allocation->bytes);

        end = byte_set_first_in(&allocation->written, gap, allocation->bytes);
        memset(allocation->base + gap, machine_settings()->poison, end - gap);
    }
}

struct optim_site gm_last_writer(const void *address)
{
    const struct allocation *allocation = allocation_at(address);

    return allocation ? allocation->last_writer : (struct optim_site){0};
}
