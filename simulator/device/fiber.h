/* Stacks that take turns on one thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <ucontext.h>

/* All zero stands for the thread's own stack. */
struct fiber {
    ucontext_t context;
    const char *stack;
    size_t stack_bytes;
    const char *deepest; /* of its frames, when it last left off */
};

/* Has the fiber start afresh in `run`, which must not return. False if there is no memory. */
bool fiber_prepare(struct fiber *fiber, void (*run)(void));
/* `from` is the one that calls. Returns when another switches back to it. */
void fiber_switch(struct fiber *from, struct fiber *to);
/* Whether `address` lies just beyond the stack of a fiber that was prepared. */
bool fiber_guards(const struct fiber *fiber, const void *address);
