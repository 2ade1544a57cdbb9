/* Long loads from an input whose bytes have not been moved yet. An element-wise instruction reads
 * them where they lie in GM, so most are never moved: the next tile's load takes their place.
 *
 * Nothing else can tell. The bounds checks move them before any other use of their part of UB, and
 * before a store into an input. They are all moved before another block runs, and there are none
 * once a kernel has had a pointer into UB. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern int lazy_load_count;

/* A block ends, or is stopped. */
void lazy_loads_clear(void);
void lazy_loads_finish(void);
/* The kernel gets a pointer into UB. */
void lazy_loads_forbid(void);

/* In place of moving the bytes, if it returns true. That part of UB must have been checked. */
bool lazy_load(uint32_t address, const uint8_t *from, uint64_t bytes);
/* This part of UB is about to be overwritten whole. */
void lazy_loads_drop(uint64_t address, uint64_t bytes);
/* This part of UB is about to be used. */
void lazy_loads_meet(uint64_t address, uint64_t bytes, bool is_write);

/* While this is on, what is checked for reading will be read through lazy_loads_place. */
void lazy_loads_spare_reads(bool is_on);
/* Where these bytes of UB are. */
const uint8_t *lazy_loads_place(uint64_t address, uint64_t bytes);
