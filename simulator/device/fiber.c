/* Fibers on ucontext. A stack is mapped once and then used again, launch after launch. */
#include "simulator/device/fiber.h"

#include <stdint.h>
#include <sys/mman.h>

/* A stack is as deep as the runner's own. It has a guard above as well as below: the hooks of
 * raw_hooks.h ignore what lies near a stack, so UB must not. */
enum { STACK_BYTES = 8 << 20, GUARD_BYTES = 4 << 20, FRAME_SLACK = 4096 };

/* AddressSanitizer has to be told which stack is in use. Without it, these are null. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **fake_stack, const void *stack,
                                                          size_t bytes);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *fake_stack, const void **old_stack,
                                                           size_t *old_bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *start, size_t bytes);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static struct fiber *leaving;
static void (*entry)(void);

static void arrive(void *fake_stack)
{
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fake_stack, (const void **)&leaving->stack,
                                        &leaving->stack_bytes);
}

static void start(void)
{
    arrive(NULL);
    entry();
}

static bool map_stack(struct fiber *fiber)
{
    size_t bytes = STACK_BYTES + 2 * (size_t)GUARD_BYTES;
    char *range = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (range == MAP_FAILED)
        return false;
    if (mprotect(range + GUARD_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE) != 0) {
        munmap(range, bytes);
        return false;
    }
    madvise(range + GUARD_BYTES, STACK_BYTES, MADV_NOHUGEPAGE);
    fiber->stack = range + GUARD_BYTES;
    fiber->stack_bytes = STACK_BYTES;
    return true;
}

bool fiber_prepare(struct fiber *fiber, void (*run)(void))
{
    if (!fiber->stack && !map_stack(fiber))
        return false;
    /* The frames of its last run never returned. */
    if (fiber->deepest && __asan_unpoison_memory_region)
        __asan_unpoison_memory_region(fiber->deepest,
                                      (size_t)(fiber->stack + fiber->stack_bytes - fiber->deepest));
    entry = run;
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = (void *)fiber->stack, .ss_size = STACK_BYTES};
    fiber->context.uc_link = NULL;
    makecontext(&fiber->context, start, 0);
    return true;
}

/* Not swapcontext, of which AddressSanitizer warns on the user's terminal. */
void fiber_switch(struct fiber *from, struct fiber *to)
{
    volatile bool is_back = false;
    void *fake_stack = NULL;

    from->deepest = (const char *)__builtin_frame_address(0) - FRAME_SLACK;
    getcontext(&from->context);
    if (is_back) {
        arrive(fake_stack);
        return;
    }
    is_back = true;
    leaving = from;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&fake_stack, to->stack, to->stack_bytes);
    setcontext(&to->context);
}

bool fiber_guards(const struct fiber *fiber, const void *address)
{
    return fiber->stack && (uintptr_t)fiber->stack - (uintptr_t)address <= GUARD_BYTES;
}
