/* Finding the user's code on the stack. */
#include "simulator/runner/frames.h"

#include "base/text.h"
#include "simulator/protocol.h"

#include <link.h>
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

static bool is_users(const char *path)
{
    return path && (g_strcmp0(path, kernel_path) == 0 || g_strcmp0(path, host_path) == 0);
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

/* The user's libraries also hold the hooks, and functions from headers that are not the user's.
 * Only the driver can tell those apart, by their lines. */
struct optim_site frames_locate(const struct frames *frames)
{
    g_autoptr(GString) stack = g_string_new(NULL);

    for (int i = 0; i < frames->count; i++) {
        struct owner owner = owner_of(frames->addresses[i]);

        if (is_users(owner.path))
            g_string_append_printf(stack, CODE_LOCATION_PREFIX "%s:%d\n", owner.path,
                                   (int)(owner.address - owner.base));
    }
    return (struct optim_site){stack->len ? internf(CODE_STACK_PREFIX "%s", stack->str) : NULL, 0};
}

bool frames_interrupted_library(const struct frames *frames)
{
    const char *path = owner_of(frames->interrupted).path;

    return path && *path && !is_users(path);
}
