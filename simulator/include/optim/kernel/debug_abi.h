/* How printing and assertions reach the device. C and C++. They serve a program's host code too,
 * which shares a file with its kernels. */
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An argument of printf. A pointer travels as an OPTIM_UINT64. */
struct optim_printed {
    enum optim_dtype dtype;
    uint64_t bits;
};

struct optim_message {
    const char *format;
    const struct optim_printed *arguments;
    int count;
};

/* `local` or `global` is NULL. */
struct optim_dump {
    const struct optim_local *local;
    const struct optim_global *global;
    enum optim_dtype dtype;
    uint32_t label;
    uint32_t count;
    uint32_t row_length;
};

int optim_print(struct optim_message message);
void optim_dump(const struct optim_dump *dump, struct optim_site site);
/* `condition` is NULL for Trap. */
__attribute__((noreturn)) void optim_trap(const char *condition, struct optim_message message,
                                          struct optim_site site);

#ifdef __cplusplus
}
#endif
