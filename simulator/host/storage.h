/* The memory under tensors: counted references to one allocation, on the host or the device. */
#pragma once

#include "simulator/device/global_memory.h"
#include "simulator/include/optim/host/abi.h"

struct optim_storage {
    char *base;   /* NULL if it is empty */
    size_t bytes; /* 0 for the user's own host memory, whose size is unknown */
    bool on_device;
    bool is_argument;
    bool is_raw;       /* from aclrtMalloc, and not yet freed */
    bool is_disclosed; /* the user's code has its address */
    bool is_closed;
    struct optim_site allocated;   /* the host line that asked for it */
    struct optim_site host_writer; /* the last tensor call that stored into it */
    struct optim_site inherited;   /* the line to blame for unwritten bytes that were copied in */
    int references;
};

/* Poisoned memory, or NULL if there is not that much. `name` is how faults call it. */
struct optim_storage *storage_new(size_t bytes, bool on_device, enum gm_role role, const char *name,
                                  struct optim_site site);
/* Over host memory that stays the user's. */
struct optim_storage *storage_borrow(void *base);
struct optim_storage *storage_retain(struct optim_storage *storage);
void storage_release(struct optim_storage *storage);

/* The device storage that holds the whole range, borrowed; or NULL. */
struct optim_storage *storage_holding(const void *address, size_t bytes);

/* The line that should have written a device storage's unwritten bytes: the kernel line that last
 * stored into it or into what it was copied from, else the line that allocated it. */
struct optim_site storage_culprit(const struct optim_storage *storage);

/* On a card, host code that follows a device pointer crashes. Here it would work, and cost no time.
 * So once the user's code has a device storage's address, its pages are closed, except between
 * storages_open and storages_close: during a launch, and while this library moves data. */
void storage_disclose(struct optim_storage *storage);
void storages_open(void);
/* In a hollow call (device/hollow.h) all device storages are closed, so that whatever the host does
 * with their data gives the call up, as storages_open does. This one is for code that minds which
 * bytes are known, and calls gm_settle itself. */
void storages_open_as_they_are(void);
/* In a hollow call inputs stay closed, so that even a read which no hook sees gives it up. */
void storages_open_for_launch(void);
void storages_close(void);
