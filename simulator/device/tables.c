/* See tables.h. */
#include "simulator/device/tables.h"

#include "simulator/device/scheduler.h"

#include <link.h>

static bool is_read_only(const struct dl_phdr_info *library, uintptr_t address, uint64_t bytes)
{
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        uintptr_t offset = address - library->dlpi_addr - segment->p_vaddr;

        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && offset < segment->p_memsz &&
            bytes <= segment->p_memsz - offset)
            return true;
    }
    return false;
}

static int is_kernels_own(struct dl_phdr_info *library, size_t size, void *data)
{
    const struct span *wanted = data;

    (void)size;
    return is_read_only(library, (uintptr_t)scheduler_launch()->body, 1) &&
           is_read_only(library, wanted->address, wanted->bytes);
}

struct allocation *tables_at(const void *address, uint64_t bytes)
{
    static struct allocation tables = {.role = GM_ARGUMENT};
    struct span wanted = {.address = (uintptr_t)address, .bytes = bytes};

    return dl_iterate_phdr(is_kernels_own, &wanted) ? &tables : NULL;
}
