/* See lazy_loads.h. No two of them overlap in UB. */
#include "simulator/device/lazy_loads.h"

#include "simulator/device/allocation.h"
#include "simulator/device/hollow.h"

#include <string.h>

enum { MOST_LOADS = 8, LEAST_BYTES = 2048 };

struct load {
    uint64_t start; /* in UB */
    uint64_t end;
    const uint8_t *from;
};

int lazy_load_count;

static struct load loads[MOST_LOADS];
static bool spares_reads;
static bool is_forbidden;

static bool holds(const struct load *load, uint64_t address, uint64_t bytes)
{
    return load->start <= address && address + bytes <= load->end;
}

static void drop(struct load *load)
{
    *load = loads[--lazy_load_count];
}

static void finish(struct load *load)
{
    memcpy(core->ub + load->start, load->from, load->end - load->start);
    drop(load);
}

void lazy_loads_clear(void)
{
    lazy_load_count = 0;
    spares_reads = false;
}

void lazy_loads_finish(void)
{
    while (lazy_load_count > 0)
        finish(&loads[0]);
}

void lazy_loads_forbid(void)
{
    lazy_loads_finish();
    is_forbidden = true;
}

bool lazy_load(uint32_t address, const uint8_t *from, uint64_t bytes)
{
    if (bytes < LEAST_BYTES || lazy_load_count == MOST_LOADS || is_forbidden || hollow_is_on)
        return false;

    const struct allocation *input = allocation_at(from);

    if (!input->is_input || input->last_writer.file || from < input->base ||
        (uint64_t)(from - input->base) + bytes > input->bytes)
        return false;
    loads[lazy_load_count++] = (struct load){address, address + bytes, from};
    return true;
}

void lazy_loads_drop(uint64_t address, uint64_t bytes)
{
    for (int i = lazy_load_count; i-- > 0;)
        if (address <= loads[i].start && loads[i].end <= address + bytes)
            drop(&loads[i]);
}

void lazy_loads_meet(uint64_t address, uint64_t bytes, bool is_write)
{
    for (int i = lazy_load_count; i-- > 0;)
        if (loads[i].start < address + bytes && address < loads[i].end &&
            (is_write || !spares_reads || !holds(&loads[i], address, bytes)))
            finish(&loads[i]);
}

void lazy_loads_spare_reads(bool is_on)
{
    spares_reads = is_on;
}

const uint8_t *lazy_loads_place(uint64_t address, uint64_t bytes)
{
    for (int i = 0; i < lazy_load_count; i++)
        if (holds(&loads[i], address, bytes))
            return loads[i].from + (address - loads[i].start);
    return core->ub + address;
}
