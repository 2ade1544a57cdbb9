/* Hand-written event streams, fed to the fault checks and the timing model without a device.
 * Each event stands at the given line of "kernel.cpp". */
#pragma once

#include "base/chip.h"
#include "base/outcome.h"
#include "base/scenario.h"
#include "simulator/device/event.h"

enum { KIB = 1 << 10, MIB = 1 << 20 };

/* The address of one of four tensors of up to 512 MiB. The first two are arguments. */
uint64_t tensor_at(int index);
/* Moves all four by a multiple of 512 B, below 1 MiB, until the next stream ends. */
void stream_shift_tensors(uint64_t bytes);

static inline struct span ub(uint64_t offset, uint64_t bytes)
{
    return (struct span){
        .space = SPACE_UB, .address = offset, .bytes = bytes, .count = 1, .pitch = bytes};
}
struct span gm(int tensor, uint64_t offset, uint64_t bytes);
struct span strided(struct span first, uint64_t count, uint64_t pitch);

/* For the next stream. */
void stream_ask(struct timing_request request);
/* `chip` may be NULL, for the default one. */
void stream_begin(const struct chip *chip, bool auto_sync_off);
/* Ends the open launch too. The outcome has faults and evidence, and lives until the next end. */
const struct outcome *stream_end(void);
void stream_emit(int line, struct event event);

/* Each ends the one before it. */
void stream_launch(int block_dim);
void stream_block(void);
void stream_end_launch(void);
/* A stream of one launch on the default chip, in its first block. */
void stream_kernel(int block_dim);

/* A store changes every byte of a tensor's first MiB that it writes, unless this says otherwise
 * for the rest of the stream. */
void stream_keep_values(void);

void load(int line, struct span to, struct span from);
void store(int line, struct span to, struct span from);
/* A float call, with one source or with two. */
void unary(int line, struct span to, struct span from);
void binary(int line, struct span to, struct span left, struct span right);
void get_value(int line, struct span element);
void set_value(int line, struct span element);

void set_flag(enum pipe from, enum pipe to, int flag);
void wait_flag(enum pipe from, enum pipe to, int flag);
/* Both at once. */
void hand_over(enum pipe from, enum pipe to);
void barrier(enum pipe pipe);

/* z = x + y over tensors 0, 1 and 2, correctly synchronised by hand, with x, y and z of buffer set
 * n at 96 KiB x n + 0, 32 and 64 KiB. Blocks share `rows` of `row_bytes` evenly. */
struct add_plan {
    int blocks;
    uint64_t rows;
    uint64_t row_bytes;
    uint64_t tile_bytes;
    int buffer_sets;
};
void stream_add(struct add_plan plan);
