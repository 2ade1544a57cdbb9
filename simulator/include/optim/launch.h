/* What the generated launch stubs call. C and C++. */
#pragma once

#include "site.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The cores that one of blockDim stands for. */
enum optim_task {
    OPTIM_TASK_UNSTATED,
    OPTIM_TASK_VECTOR,
    OPTIM_TASK_MIXED_1_1, /* a cube core and a vector core */
    OPTIM_TASK_MIXED_1_2, /* a cube core and two */
    OPTIM_TASK_CUBE,
};

/* What a launch may be told besides its arguments. All zero is nothing. */
struct optim_launch_extras {
    enum optim_task task; /* if unstated, the kernel's KERNEL_TASK_TYPE decides */
    uint64_t tiling_key;
    void *user_workspace; /* where the kernel is handed the workspace past the system's part */
};

/* Those of the next launch, to fill in. That launch clears them. */
struct optim_launch_extras *optim_next_launch(void);

/* Runs `body(arguments)` once for each block. `entry` is the kernel function's definition.
 * Returns 0, or 1 if a fault stopped this launch or an earlier one of the same call. */
int optim_launch(const char *name, struct optim_site entry, uint32_t block_dim,
                 void (*body)(void *), void *arguments);

/* Every load and store that kernel code makes through a pointer of its own is reported here, by
 * hooks in the generated stub. Those outside GM and UB are ignored. `code` is the return address
 * of the hook. */
void optim_raw_access(const void *address, uint64_t bytes, int is_write, const void *code);

#ifdef __cplusplus
}
#endif
