/* Runs a C function as a kernel, in the test's own process, to test the device without a compiler.
 * Assertions may stand inside the kernel. */
#pragma once

#include "simulator/device/machine.h"
#include "simulator/include/optim/kernel/copy_abi.h"
#include "simulator/include/optim/kernel/library_abi.h"
#include "simulator/include/optim/kernel/sync_abi.h"
#include "simulator/include/optim/kernel/vector_abi.h"

enum { RIG_POISON = 0xa5 };

#define HERE ((struct optim_site){"kernel.cpp", __LINE__})
#define ROUTE(from, to) ((struct optim_route){OPTIM_PIPE_##from, OPTIM_PIPE_##to})

/* One call with one launch. The outcome lives until the next, or until rig_teardown. */
const struct outcome *rig_run(void (*kernel)(void *), void *argument, uint32_t blocks);
/* Lowers the instruction limit of the next call. */
void rig_limit(int64_t instructions);
/* One call on one block, which fails the test if there is any fault. */
void rig_run_clean(void (*kernel)(void *), void *argument);
int rig_teardown(void **state);

/* A cmocka test whose body, a function of no arguments, is a kernel that must have no fault. */
#define RIG_TEST(kernel)                                                                           \
    {                                                                                              \
#kernel, rig_test, NULL, rig_teardown, &(void (*)(void))                                   \
        {                                                                                          \
            kernel                                                                                 \
        }                                                                                          \
    }
void rig_test(void **state);

/* For use inside the kernel. GM is an argument named "x", and is released after the call. */
struct optim_global rig_gm(size_t bytes);
struct optim_local rig_buffer(uint32_t bytes);
uint32_t rig_queue(struct optim_route route, int depth, int slots, uint32_t bytes);
struct optim_local rig_at(struct optim_local tensor, uint32_t byte_offset);
/* A tensor's memory, to fill or inspect behind the observers' backs. */
void *rig_bytes(struct optim_local tensor);

/* DataCopy or DataCopyPad, between whichever sides are given. */
#define GM(tensor) ((struct optim_copy_side){.global = &(tensor)})
#define UB(tensor) ((struct optim_copy_side){.local = &(tensor)})
struct optim_copy rig_copy(enum optim_copy_form form, enum optim_dtype dtype,
                           struct optim_copy_side to, struct optim_copy_side from, uint32_t length);
void rig_set_rows(struct optim_copy *copy, uint32_t rows, uint32_t from_gap, uint32_t to_gap);
