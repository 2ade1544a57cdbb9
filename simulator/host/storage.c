/* The memory under tensors. */
#include "simulator/host/storage.h"

#include "simulator/device/hollow.h"
#include "simulator/device/input_file.h"
#include "simulator/device/machine.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Device storages that hold memory, so that a raw pointer can be traced to its allocation. */
static GList *live;

static char *host_allocate(size_t bytes)
{
    char *base = g_try_malloc(bytes);

    if (base)
        memset(base, machine_settings()->poison, bytes);
    return base;
}

struct optim_storage *storage_new(size_t bytes, bool on_device, enum gm_role role, const char *name,
                                  struct optim_site site)
{
    struct optim_storage *storage;
    char *base = NULL;

    if (bytes) {
        base = on_device ? gm_allocate(bytes, role, name, site) : host_allocate(bytes);
        if (!base)
            return NULL;
    }
    storage = storage_borrow(base);
    storage->bytes = bytes;
    storage->on_device = on_device;
    storage->is_argument = role != GM_TEMPORARY;
    storage->allocated = site;
    if (on_device && bytes)
        live = g_list_prepend(live, storage);
    if (hollow_is_on)
        storage_disclose(storage);
    return storage;
}

struct optim_storage *storage_borrow(void *base)
{
    struct optim_storage *storage = g_new0(struct optim_storage, 1);

    storage->base = base;
    return storage_retain(storage);
}

struct optim_storage *storage_retain(struct optim_storage *storage)
{
    storage->references++;
    return storage;
}

static void set_closed(struct optim_storage *storage, bool closed)
{
    size_t into_page = (uintptr_t)storage->base % (size_t)getpagesize();

    if (storage->is_closed == closed)
        return;
    storage->is_closed = closed;
    if (closed)
        input_file_drop_pages(storage->base);
    mprotect(storage->base - into_page, into_page + storage->bytes,
             closed ? PROT_NONE : PROT_READ | PROT_WRITE);
}

void storage_disclose(struct optim_storage *storage)
{
    if (!storage->on_device || !storage->bytes)
        return;
    storage->is_disclosed = true;
    set_closed(storage, true);
}

void storages_open(void)
{
    if (hollow_is_on)
        hollow_give_up();
    storages_open_as_they_are();
    for (GList *link = live; link; link = link->next)
        gm_settle(((struct optim_storage *)link->data)->base);
}

void storages_open_as_they_are(void)
{
    for (GList *link = live; link; link = link->next)
        set_closed(link->data, false);
}

void storages_open_for_launch(void)
{
    for (GList *link = live; link; link = link->next) {
        struct optim_storage *storage = link->data;

        set_closed(storage, hollow_is_on && gm_is_input(storage->base));
    }
}

void storages_close(void)
{
    for (GList *link = live; link; link = link->next)
        set_closed(link->data, ((struct optim_storage *)link->data)->is_disclosed);
}

void storage_release(struct optim_storage *storage)
{
    if (--storage->references)
        return;
    if (storage->bytes && storage->on_device) {
        live = g_list_remove(live, storage);
        set_closed(storage, false);
        gm_release(storage->base);
    } else if (storage->bytes) {
        g_free(storage->base);
    }
    g_free(storage);
}

struct optim_storage *storage_holding(const void *address, size_t bytes)
{
    for (GList *link = live; link; link = link->next) {
        struct optim_storage *storage = link->data;
        size_t offset = (uintptr_t)address - (uintptr_t)storage->base;

        if (offset < storage->bytes && bytes <= storage->bytes - offset)
            return storage;
    }
    return NULL;
}

struct optim_site storage_culprit(const struct optim_storage *storage)
{
    struct optim_site writer = gm_last_writer(storage->base);

    if (writer.file)
        return writer;
    return storage->inherited.file ? storage->inherited : storage->allocated;
}
