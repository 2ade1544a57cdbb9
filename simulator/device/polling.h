/* Kernels that wait for another core by reading a flag in GM until it changes.
 *
 * A core that repeats exactly the same accesses, gets past its data cache and writes no GM is such
 * a loop: it gives the other cores a turn, and its reads count as waits from then on, on every
 * core. polling_read and polling_write may let other cores run, so they come before the access's
 * event. */
#pragma once

#include "simulator/device/core.h"
#include "simulator/observe/address_map.h"

/* While this is false, scalar accesses need not be told. */
extern bool polling_is_watching;
/* While this is false, nor need scalar stores that might set a flag. */
extern bool polling_may_hold;

void polling_begin_launch(int blocks);
/* A block begins or resumes. */
void polling_run_block(void);
/* Watches the scalar accesses that follow. */
void polling_look(void);

/* Any other use of memory. */
static inline void polling_note(uint64_t address)
{
    core->state.watch.trail.addresses += address_mix(address + 1);
}

/* A scalar access to UB. */
void polling_element(uint64_t address);
/* The data cache is cleaned. */
void polling_refresh(void);

enum read_path { READ_CACHED, READ_UNCACHED, READ_COPIED };
void polling_read(const struct span *span, enum read_path path);
void polling_write(const struct span *span, enum optim_dtype dtype);
