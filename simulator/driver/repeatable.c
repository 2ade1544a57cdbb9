/* Tells from what a program's libraries import whether it can read anything but its arguments. */
#include "simulator/driver/program.h"
#include "simulator/protocol.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>

/* Of the C library, only these may be used. The maths library and the simulator may all be. */
static const char plain_c_functions[] =
    "^(__)?(mem[a-z]+|bcmp|(isoc[0-9]+_)?str(?!fry|ftime|ptime)[a-z]+|(c|m|re|aligned_)alloc|free|"
    "posix_memalign|v?(f|s|sn)?printf|f?put(s|c|char)|fwrite|fflush|std(out|err)|l*(abs|div)|qsort|"
    "ato[ifl]+|to(low|upp)er|is[a-z]+|ctype_\\w+|(ldexp|frexp|modf|scalbn|copysign)[fl]?|abort|"
    "exit|assert_fail|errno_location|stack_chk_\\w+|tls_get_addr|cxa_\\w+|libc_single_threaded|"
    "pthread_(mutex_\\w+|once|key_create))(_chk)?$";
/* Of the rest these may not: the C++ library's, and those that older C libraries keep apart. */
static const char worldly_names[] =
    "^(dl(open|sym)|pthread_create|shm_open)$|"
    "^_Z.*(random_device|St6chrono|St6thread|fstream|filebuf|basic_file|filesystem|St3cin)";

struct screen {
    void *c_library;
    GRegex *plain;
    GRegex *worldly;
};

static void *open_screen(void *unused)
{
    static struct screen screen;

    (void)unused;
    screen = (struct screen){dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD),
                             g_regex_new(plain_c_functions, REGEX_BYTES, 0, NULL),
                             g_regex_new(worldly_names, REGEX_BYTES, 0, NULL)};
    return &screen;
}

static bool is_plain(const char *symbol)
{
    static GOnce once = G_ONCE_INIT;
    const struct screen *screen = g_once(&once, open_screen, NULL);

    if (!screen->c_library)
        return false;
    return dlsym(screen->c_library, symbol) ? g_regex_match(screen->plain, symbol, 0, NULL)
                                            : !g_regex_match(screen->worldly, symbol, 0, NULL);
}

/* The library is one that we linked and sealed, so its tables can be trusted. */
static bool imports_are_plain(const char *library)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(library, FALSE, NULL);

    if (!file || g_mapped_file_get_length(file) < sizeof(ElfW(Ehdr)))
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    const ElfW(Ehdr) *header = (const void *)bytes;
    const ElfW(Shdr) *sections = (const void *)(bytes + header->e_shoff);

    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM)
            continue;
        const ElfW(Sym) *symbols = (const void *)(bytes + table->sh_offset);
        const char *names = bytes + sections[table->sh_link].sh_offset;

        for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx == SHN_UNDEF && !is_plain(names + symbols[i].st_name))
                return false;
    }
    return true;
}

bool program_is_repeatable(const struct program *program)
{
    g_autoptr(GArray) variants = variants_built(program->variants);

    for (int side = 0; side < SIDE_COUNT; side++)
        if (program->libraries[side] && !imports_are_plain(program->libraries[side]))
            return false;
    EACH (const struct variant, variant, variants)
        if (variant->library && !imports_are_plain(variant->library))
            return false;
    return true;
}
