/* Device memory (GM). Its addresses are real pointers into one reserved range. */
#pragma once

#include "simulator/include/optim/site.h"

#include <stdbool.h>
#include <stddef.h>

enum gm_role {
    GM_TEMPORARY, /* allocated by the host code */
    GM_ARGUMENT,
    GM_UNFILLED, /* an argument that is about to be loaded: only its padding is poisoned */
};

/* Poisoned, unwritten and 512 B aligned, as the device's allocator gives it. `name` is how faults
 * call it, and `site` the host line that asked for it. NULL if the memory limit is reached. */
void *gm_allocate(size_t bytes, enum gm_role role, const char *name, struct optim_site site);
void gm_release(void *base);
/* The operator's schema promises that it does not write the argument at `address`. */
void gm_declare_input(const void *address);
bool gm_is_input(const void *address);
bool gm_contains(const void *address);
bool gm_same_tensor(const void *address, const void *other);
/* How a fault's cause names the tensor at `address`. Only arguments have names that outlast a
 * change to the operator, so all that it allocates itself goes by one. */
const char *gm_lasting_name(const void *address);

/* Each byte is written or not. Kernels mark what they store; the host library marks, or passes
 * on, what its tensor calls move. A range lies within one allocation. */
void gm_mark(const void *address, size_t bytes, bool written);
/* For bytes that were written, and with their true values even in a hollow call. */
void gm_mark_known(const void *address, size_t bytes);
/* The offset of the first unwritten byte in the range, or `bytes`. */
size_t gm_first_unwritten(const void *address, size_t bytes);
size_t gm_count_unwritten(const void *address, size_t bytes);

/* A large allocation is mostly written before it is read, so its unwritten bytes get their poison
 * only now. Call this before reading the allocation that holds `address`. */
void gm_settle(const void *address);

/* The kernel line that last stored into the allocation that holds `address`; no file if none. */
struct optim_site gm_last_writer(const void *address);
