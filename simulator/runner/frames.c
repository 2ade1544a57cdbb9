/* Finding the user's code on the stack. */
#include "simulator/runner/frames.h"

#include "simulator/device/machine.h"
#include "simulator/protocol.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

static const char *kernel_path;
static const char *host_path;

/* The loaded object that holds an address. */
struct owner {
    uintptr_t address;
    const char *path; /* empty for the runner itself; NULL if there is none */
    uintptr_t base;
};

static int match_owner(struct dl_phdr_info *object, size_t size, void *data)
{
    struct owner *owner = data;

    (void)size;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

        if (segment->p_type == PT_LOAD &&
            owner->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            owner->path = object->dlpi_name;
            owner->base = object->dlpi_addr;
            return 1;
        }
    }
    return 0;
}

static struct owner owner_of(uintptr_t address)
{
    struct owner owner = {.address = address};

    dl_iterate_phdr(match_owner, &owner);
    return owner;
}

static bool is_kernels(const char *path)
{
    return path && g_strcmp0(path, kernel_path) == 0;
}

static bool is_users(const char *path)
{
    return is_kernels(path) || (path && g_strcmp0(path, host_path) == 0);
}

void frames_set_libraries(const char *kernel_library, const char *host_library)
{
    kernel_path = kernel_library;
    host_path = host_library;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct frames *frames = data;
    int is_exact = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);

    if (is_exact && !frames->interrupted)
        frames->interrupted = address;
    /* A return address is just past its call, and may belong to the next line. */
    frames->addresses[frames->count++] = is_exact ? address : address - 1;
    return frames->count < FRAME_LIMIT ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void frames_capture(struct frames *frames)
{
    frames->count = 0;
    frames->interrupted = 0;
    _Unwind_Backtrace(add_frame, frames);
}

/* Whether the code is that of an inline function of the standard library or of the host headers. It
 * is compiled into the user's library, but has no line in the user's files. */
static bool is_from_header(uintptr_t address)
{
    static const char *const namespaces[] = {"St",   "9__gnu_cxx", "2at",
                                             "3c10", "5optim",     "6at_npu"};
    Dl_info symbol;

    if (!dladdr((void *)address, &symbol) || !symbol.dli_sname ||
        !g_str_has_prefix(symbol.dli_sname, "_Z"))
        return false;

    const char *qualified = symbol.dli_sname + strspn(symbol.dli_sname, "_ZNKRO");
    for (size_t i = 0; i < G_N_ELEMENTS(namespaces); i++)
        if (g_str_has_prefix(qualified, namespaces[i]))
            return true;
    return false;
}

struct optim_site frames_locate(const struct frames *frames)
{
    for (int i = 0; i < frames->count; i++) {
        struct owner owner = owner_of(frames->addresses[i]);

        /* A kernel is inlined into one function. What that calls in its own library is a hook. */
        if (machine_block() >= 0 && is_kernels(owner.path) && i + 1 < frames->count &&
            is_kernels(owner_of(frames->addresses[i + 1]).path))
            continue;
        if (is_users(owner.path) && !is_from_header(owner.address))
            return (struct optim_site){internf(CODE_LOCATION_PREFIX "%s", owner.path),
                                       (int)(owner.address - owner.base)};
    }
    return (struct optim_site){0};
}

bool frames_interrupted_library(const struct frames *frames)
{
    const char *path = owner_of(frames->interrupted).path;

    return path && *path && !is_users(path);
}
