/* The operands of a library function that works on rows.
 *
 * Such a function is not run instruction by instruction. It declares its operands and its scratch,
 * which are checked and shown to the fault checks once; then it works out the result, and charges
 * the timing model for the instructions that the card would take. */
#pragma once

#include "simulator/device/core.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/include/optim/kernel/library_sizes_abi.h"

struct matrix {
    uint32_t address;
    enum optim_dtype dtype;
    struct optim_rows rows; /* none, for an operand that the call lacks */
    const char *role;
};

/* Starts such a call, and forgets the one before. */
void matrix_begin(const char *api, struct optim_site site);

/* Operands, which are safe to touch once these return. `tensor` may be NULL. */
struct matrix matrix_read(const struct optim_local *tensor, enum optim_dtype dtype,
                          struct optim_rows rows, const char *role);
struct matrix matrix_written(const struct optim_local *tensor, enum optim_dtype dtype,
                             struct optim_rows rows, const char *role);

enum sharing {
    SHARING_IN_PLACE,   /* the two may be one and the same, but not overlap otherwise */
    SHARING_UNPROMISED, /* the reference forbids it, though the card may get it right */
    SHARING_WRONG,
};
void matrix_check_sharing(struct matrix to, struct matrix from, enum sharing sharing);

/* The scratch that a call was given, or else the UB that no buffer has. */
struct optim_local scratch_find(const struct optim_local *given);
/* Stops the launch for want of scratch. */
_Noreturn void scratch_lacks(const struct optim_local *given, uint64_t bytes);
/* Overwrites so many bytes of it, which no operand may share. After the operands. */
void scratch_use(const struct optim_local *given, uint64_t bytes);
/* Uses it for as many of `rows` as it has room for, at least one, and says how many. */
uint32_t scratch_use_for_rows(const struct optim_local *given, uint64_t row_bytes, uint32_t rows);

/* A source that the card uses as scratch: it holds poison afterwards. */
void matrix_spoil(struct matrix matrix);

/* Instructions like `operation` that share these repeats, and a barrier after the last. */
struct step {
    enum optim_operation operation;
    enum optim_dtype dtype;
    uint64_t instructions;
    uint64_t repeats;
    bool has_two_sources; /* equally long ones, which are taken to lie in the same bank groups */
    int block_stride;     /* 0 if a repeat's blocks lie side by side */
    bool is_pipelined;    /* each has a row of its own, and need not wait for the one before */
};

/* One of them, without spans. The library works in counter mask mode. */
struct event step_event(struct step step, uint64_t repeats);
void charge_step(struct step step);
/* A step with one source, whose instructions wait for each other. */
void charge(enum optim_operation operation, enum optim_dtype dtype, uint64_t instructions,
            uint64_t repeats);
/* Instructions that only move data, each over so many bytes. */
void charge_moves(uint64_t instructions, uint64_t bytes);
/* Calls of GatherMask, each over so many bytes. */
void charge_compactions(int instructions, uint64_t bytes);
/* A pass of Sort32 or MrgSort. */
void charge_sorting(uint32_t records);
/* The scalar unit waits for a result of the vector unit, and hands it back. */
void charge_read_back(void);

static inline uint64_t divide_up(uint64_t value, uint64_t unit)
{
    return round_up(value, unit) / unit;
}

/* Elements in a block. */
static inline uint32_t block_lanes(enum optim_dtype dtype)
{
    return BLOCK_BYTES / element_bytes(dtype);
}

static inline struct optim_rows one_row(uint32_t width)
{
    return (struct optim_rows){1, width, width};
}

/* An element for each row, side by side. */
static inline struct optim_rows one_column(uint32_t count)
{
    return (struct optim_rows){count, 1, 1};
}

/* The rows with their padding. */
static inline struct optim_rows whole_rows(struct optim_rows rows)
{
    return (struct optim_rows){rows.count, rows.pitch, rows.pitch};
}

/* Stops the launch unless the rows fit their pitch and start on blocks. False if there are none. */
bool rows_have_work(struct optim_rows rows, enum optim_dtype dtype);

/* For a call with isBasicBlock, whose instructions take only whole stripes of 64 elements. */
void rows_check_basic(struct optim_rows rows);

static inline uint8_t *matrix_at(struct matrix matrix, uint32_t row, uint32_t column)
{
    return core->ub + matrix.address +
           ((size_t)row * matrix.rows.pitch + column) * element_bytes(matrix.dtype);
}

/* How many of so many rows have to be worked out: none in a call for time alone. */
static inline uint32_t rows_to_compute(uint32_t count)
{
    return hollow_may_skip() ? 0 : count;
}

/* At most `count` of its rows, or columns, from `first` on. */
struct matrix matrix_rows(struct matrix matrix, uint32_t first, uint32_t count);
struct matrix matrix_columns(struct matrix matrix, uint32_t first, uint32_t count);

/* Zeroed and aligned for lanes. It lasts until the next call begins. */
void *matrix_allocate(size_t bytes);
