/* What joins a msopgen kernel's library and the runner. C and C++. */
#pragma once

#include "site.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

/* The library's one function, `void (void *arguments)`: it calls the entry with the pointers in
 * that array. */
#define OPTIM_RUN_BLOCK "optim_run_block"

/* Copies from the launch's tiling data, which takes no time. False if `from` is not in that. To
 * read past what the host wrote stops the launch, unless `may_be_short`: then the rest is poison.
 */
bool optim_read_tiling(void *to, const void *from, size_t bytes, bool may_be_short,
                       struct optim_site site);

#ifdef __cplusplus
}
#endif
