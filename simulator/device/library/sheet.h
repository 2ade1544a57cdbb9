/* Arithmetic on whole matrices, for the library's functions on rows.
 *
 * A sheet is a value, held outside UB until the next call begins. Each step gives the bits that the
 * vector unit would give, and charges the instructions that the card takes for it. */
#pragma once

#include "simulator/device/library/matrix.h"

struct sheet {
    float *cells;
    uint32_t rows;
    uint32_t width;
    uint32_t stride;
    enum optim_dtype dtype; /* whose values the cells have */
};

/* These cost nothing. */
struct sheet sheet_new(uint32_t rows, uint32_t width, enum optim_dtype dtype);
struct sheet sheet_load(struct matrix matrix);
struct sheet sheet_columns(struct sheet sheet, uint32_t first, uint32_t width);
struct sheet sheet_transpose(struct sheet sheet);
/* The same cells in the same order, in rows of another width. */
struct sheet sheet_regroup(struct sheet sheet, uint32_t width);

static inline float *sheet_row(struct sheet sheet, uint32_t row)
{
    return sheet.cells + (size_t)row * sheet.stride;
}

/* Costs nothing if the sheet has that type. */
struct sheet sheet_cast(struct sheet sheet, enum optim_dtype dtype, enum optim_rounding mode);
/* Loads, and casts to float. */
struct sheet sheet_floats(struct matrix matrix);
/* Casts to the matrix's type, to the nearest value. A single column fills each of its rows. Nothing
 * happens for an operand that the call lacks. */
void sheet_store(struct matrix matrix, struct sheet sheet);

struct sheet sheet_unary(enum optim_operation operation, struct sheet a);
struct sheet sheet_scalar(enum optim_operation operation, struct sheet a, float scalar);
struct sheet sheet_binary(enum optim_operation operation, struct sheet a, struct sheet b);

/* What one instruction covers when an operand is a single row or column. */
enum coverage {
    EACH_ROW,
    EACH_ROW_IN_TURN, /* with its scalar, whose fetch takes about as long as a wait for the last */
    EACH_ROW_OR_STRIPE, /* or a repeat's width of every row, if that takes fewer */
    EACH_ROW_OR_BLOCK,  /* or, for short rows, a block of every row */
};
struct sheet sheet_across(enum optim_operation operation, struct sheet a, struct sheet line,
                          enum coverage coverage);

/* The ways in which the card reduces each row to one element. Their rounding differs. */
enum folding {
    BY_TREE,    /* neighbours are combined, a row at a time */
    BY_STRIPES, /* a repeat's width is accumulated, and then folded as a tree */
    BY_HALVES,  /* the part beyond a power of two is added to the start, and then a tree */
};
/* `operation` is Add, Mul, Max or Min. */
struct sheet sheet_fold(enum optim_operation operation, struct sheet a, enum folding folding);
/* Reduces the columns, by combining the upper and the lower half of the rows until one is left. */
struct sheet sheet_fold_down(enum optim_operation operation, struct sheet a);
/* Adds to each row all those above it, one after another. */
struct sheet sheet_accumulate(struct sheet a);

#define SHEET_UNARY(name, a) sheet_unary(OPTIM_OP_##name, a)
#define SHEET_SCALAR(name, a, scalar) sheet_scalar(OPTIM_OP_##name, a, scalar)
#define SHEET_BINARY(name, a, b) sheet_binary(OPTIM_OP_##name, a, b)
#define SHEET_ACROSS(name, a, line, coverage) sheet_across(OPTIM_OP_##name, a, line, coverage)
#define SHEET_FOLD(name, a, folding) sheet_fold(OPTIM_OP_##name, a, folding)

/* The largest power of two that is not above `count`. */
static inline uint32_t power_of_two_within(uint32_t count)
{
    return 1U << (g_bit_storage(count) - 1);
}
