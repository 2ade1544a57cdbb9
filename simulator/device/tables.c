/* A kernel's constant tables: `__gm__ static const int32_t table[] = {...}` lies in GM on the card,
 * and here in the kernel's library. A GlobalTensor that is pointed at one gets a copy in GM, where
 * every check applies. The library's symbols tell where each table begins and ends. */
#include "base/array.h"
#include "simulator/device/allocation.h"
#include "simulator/include/optim/kernel/abi.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

struct table {
    const uint8_t *start;
    size_t bytes;
    uint8_t *copy; /* NULL until it is used */
};

/* A library's base address, to its struct table in a GArray (NULL for none). */
static GHashTable *libraries;

static bool is_constant(const ElfW(Sym) * symbol, const ElfW(Shdr) * sections, size_t count)
{
    return ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT && symbol->st_shndx < count &&
           (sections[symbol->st_shndx].sh_flags & (SHF_ALLOC | SHF_WRITE)) == SHF_ALLOC;
}

/* The loader has accepted this file, so its headers are sound. */
static GArray *read_tables(const Dl_info *library)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(library->dli_fname, false, NULL);
    const char *file = mapped ? g_mapped_file_get_contents(mapped) : NULL;
    const ElfW(Ehdr) *header = (const void *)file;
    GArray *tables = NULL;

    for (size_t i = 0; header && i < header->e_shnum; i++) {
        const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
        const ElfW(Sym) *symbols = (const void *)(file + sections[i].sh_offset);
        size_t count =
            sections[i].sh_type == SHT_SYMTAB ? sections[i].sh_size / sizeof *symbols : 0;

        for (const ElfW(Sym) *symbol = symbols; symbol < symbols + count; symbol++)
            if (is_constant(symbol, sections, header->e_shnum))
                APPEND(&tables, (&(struct table){.start = (const uint8_t *)library->dli_fbase +
                                                          symbol->st_value,
                                                 .bytes = symbol->st_size}));
    }
    return tables;
}

/* In a stand-alone program, a constant may as well be the host's, which no kernel can reach. */
static bool is_program(const Dl_info *library)
{
    void *handle = dlopen(library->dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    bool has_main = handle && dlsym(handle, "main");

    if (handle)
        dlclose(handle);
    return has_main;
}

static GArray *tables_of(const Dl_info *library)
{
    if (!libraries)
        libraries = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(libraries, library->dli_fbase))
        g_hash_table_insert(libraries, library->dli_fbase,
                            is_program(library) ? NULL : read_tables(library));
    return g_hash_table_lookup(libraries, library->dli_fbase);
}

static uint8_t *copy_of(struct table *table)
{
    if (table->copy)
        return table->copy;
    table->copy =
        gm_allocate(table->bytes, GM_TEMPORARY, "a constant table", (struct optim_site){0});
    if (table->copy) {
        memcpy(table->copy, table->start, table->bytes);
        gm_mark_known(table->copy, table->bytes);
        allocation_at(table->copy)->is_constant = true;
    }
    return table->copy;
}

uint8_t *optim_global_address(const void *pointer)
{
    Dl_info caller;

    if (!pointer || gm_contains(pointer) || !dladdr(__builtin_return_address(0), &caller))
        return (uint8_t *)pointer;

    GArray *tables = tables_of(&caller);

    EACH (struct table, table, tables) {
        uintptr_t offset = (uintptr_t)pointer - (uintptr_t)table->start;

        if (offset < table->bytes && copy_of(table))
            return table->copy + offset;
    }
    return (uint8_t *)pointer;
}
