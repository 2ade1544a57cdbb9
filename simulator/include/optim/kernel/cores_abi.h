/* How the calls that reach beyond one core get to the device. C and C++. */
#pragma once

#include "../launch.h"
#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* KERNEL_TASK_TYPE, as the library is loaded. `function` holds the macro. */
enum { OPTIM_ANY_TILING_KEY = -1 };
void optim_declare_task(const char *function, int64_t tiling_key, enum optim_task task);
/* The same, where a block comes by it. */
void optim_confirm_task(enum optim_task task, struct optim_site site);
/* The vector blocks that run for each one of blockDim. */
int64_t optim_task_ratio(void);

/* Flags that the hardware keeps. */
void optim_sync_all(bool is_vector_only, struct optim_site site);
void optim_cross_core_set(int mode, enum optim_pipe pipe, int flag, struct optim_site site);
void optim_cross_core_wait(int flag, struct optim_site site);

/* Flags that the kernel gives memory for. */
struct optim_flag_memory {
    const struct optim_global *global;
    const struct optim_local *local;
    bool is_vector_only;
};

void optim_soft_sync_all(struct optim_flag_memory memory, int32_t cores, struct optim_site site);
void optim_ib_set(struct optim_flag_memory memory, int32_t block, int32_t event,
                  struct optim_site site);
void optim_ib_wait(struct optim_flag_memory memory, int32_t block, int32_t event,
                   struct optim_site site);
/* GroupBarrier: waits for `wanted` calls in all by the other group. */
void optim_group_meet(uint8_t *memory, uint64_t bytes, bool arrives, uint32_t wanted,
                      struct optim_site site);
void optim_begin_turns(struct optim_flag_memory memory, struct optim_site site);
void optim_await_turn(struct optim_site site);
void optim_pass_turn(struct optim_site site);

uint8_t *optim_user_workspace(uint8_t *workspace);
uint8_t *optim_system_workspace(void);
void optim_set_system_workspace(uint8_t *workspace, bool is_forced);

/* The scalar unit's data cache. */
void optim_clean_cache(const void *address, bool is_entire, struct optim_site site);
uint64_t optim_uncached_get(const void *address, enum optim_dtype dtype, struct optim_site site);
void optim_uncached_set(void *address, enum optim_dtype dtype, uint64_t bits,
                        struct optim_site site);

#ifdef __cplusplus
}
#endif
