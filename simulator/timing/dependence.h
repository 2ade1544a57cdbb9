/* Which earlier instruction an access to UB has to wait for, found from the addresses alone. */
#pragma once

#include "simulator/device/event.h"

/* The rest is about the block on the seat of this number, until another is named. */
void dependence_begin_block(int number);
void dependence_resume_block(int number);

/* Notes an instruction. For a vector call, it yields how far back the latest one is that it shares
 * memory with and that may still be under way; else 0. */
int dependence_add(const struct event *instruction);
/* Before that: how far back the latest instruction on another `pipe` is with which it shares UB
 * that it writes, or else UB that it reads; or 0. */
int dependence_across(const struct event *instruction, enum pipe pipe, bool writes);
/* `pipe` drains; PIPE_COUNT is all of them. */
void dependence_barrier(enum pipe pipe);

struct window {
    uint64_t start;
    uint64_t end;
};

/* How far back on `pipe` the latest instruction is that the scalar unit has to wait for before this
 * access, or 0. It is then taken to have waited. `clear` is narrowed to addresses at which such
 * accesses need no wait until the next instruction. */
int dependence_of_element(const struct span *element, enum pipe pipe, struct window *clear);
