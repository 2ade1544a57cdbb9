/* UB is cut into segments of equal history. A bitmap marks where each begins, and only the first
 * cell of a segment names its history, so an access costs by the segments that it meets and not
 * by its length. A read splits segments at its two ends; a write also merges those between. */
#include "simulator/faults/ub_shadow.h"

#include "base/chip.h"
#include "simulator/faults/bits.h"

#include <string.h>

enum { CELL_BYTES = 2, CELLS = CHIP_UB_LIMIT / CELL_BYTES };

struct entry {
    struct ub_history history;
    uint32_t next_free;
};

struct shadow {
    uint64_t starts[CELLS / 64 + 1]; /* cell 0 always begins a segment, and has entry 0 */
    uint64_t words_in_use[CELLS / 64 / 64 + 1]; /* a bit for each of those that is not 0 */
    uint32_t entry_of[CELLS + 1];
    GArray *entries;
    uint32_t first_free; /* 0 for none */
};

static struct shadow *shadow;

void ub_shadow_use(int seat)
{
    static struct shadow *shadows[SEAT_LIMIT];

    if (!shadows[seat]) {
        shadows[seat] = g_new0(struct shadow, 1);
        shadows[seat]->entries = g_array_new(false, false, sizeof(struct entry));
    }
    shadow = shadows[seat];
}

static struct entry *entry_at(uint32_t cell)
{
    return &g_array_index(shadow->entries, struct entry, shadow->entry_of[cell]);
}

static void set_start(uint32_t cell, bool is_start)
{
    bits_put(shadow->starts, cell, is_start);
    bits_put(shadow->words_in_use, cell / 64, shadow->starts[cell / 64] != 0);
}

/* The first cell in [from, to) at which a segment begins, or `to`. */
static inline uint32_t next_start(uint32_t from, uint32_t to)
{
    uint32_t word = from / 64;

    if (from < to && !(shadow->starts[word] >> from % 64))
        from = bits_next(shadow->words_in_use, word + 1, (to + 63) / 64, true) * 64;
    return bits_next(shadow->starts, from, to, true);
}

void ub_shadow_clear(void)
{
    for (uint32_t cell = 0; cell <= CELLS; cell = next_start(cell + 1, CELLS + 1))
        shadow->starts[cell / 64] = 0;
    memset(shadow->words_in_use, 0, sizeof shadow->words_in_use);
    set_start(0, true);
    shadow->first_free = 0;
    g_array_set_size(shadow->entries, 1);
    *entry_at(0) = (struct entry){0};
}

static uint32_t cell_of(uint64_t address)
{
    return (uint32_t)MIN(address / CELL_BYTES, CELLS);
}

static uint32_t segment_of(uint32_t cell)
{
    if (!(shadow->starts[cell / 64] << (63 - cell % 64)))
        cell = bits_previous(shadow->words_in_use, cell / 64 - 1) * 64 + 63;
    return bits_previous(shadow->starts, cell);
}

const struct ub_history *ub_shadow_at(uint64_t address, uint64_t limit, uint64_t *end)
{
    uint32_t cell = cell_of(address);
    uint32_t beyond = cell_of(limit + CELL_BYTES - 1);
    uint32_t next = next_start(cell + 1, beyond);

    *end = next == beyond ? limit : (uint64_t)next * CELL_BYTES;
    return &entry_at(segment_of(cell))->history;
}

static void split(uint32_t cell)
{
    if (bits_test(shadow->starts, cell))
        return;
    if (shadow->first_free) {
        shadow->entry_of[cell] = shadow->first_free;
        shadow->first_free = entry_at(cell)->next_free;
    } else {
        shadow->entry_of[cell] = shadow->entries->len;
        g_array_set_size(shadow->entries, shadow->entries->len + 1);
    }
    entry_at(cell)->history = entry_at(segment_of(cell))->history;
    set_start(cell, true);
}

static void join_previous(uint32_t cell)
{
    set_start(cell, false);
    entry_at(cell)->next_free = shadow->first_free;
    shadow->first_free = shadow->entry_of[cell];
}

void ub_shadow_record(uint64_t start, uint64_t end, const struct ub_access *access,
                      const struct actor *rival)
{
    uint32_t first = cell_of(start);
    uint32_t beyond = cell_of(end + CELL_BYTES - 1);

    split(first);
    split(beyond);
    for (uint32_t cell = first; cell < beyond; cell = next_start(cell + 1, beyond)) {
        struct ub_history *history = &entry_at(cell)->history;

        if (!access->actor.is_write) {
            history->reads[access->actor.pipe] = *access;
        } else if (cell == first) {
            history->write = *access;
            history->rival = *rival;
            for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
                history->reads[pipe].serial = 0;
        } else {
            join_previous(cell);
        }
    }
}
