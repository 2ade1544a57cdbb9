/* The integer constants of an operator that might be tuned, and how to rewrite one. */
#pragma once

#include "rewrites/knobs/roles.h"

/* One number, with every place that spells it and must change with it. */
struct constant {
    const char *name; /* of what it defines; NULL if it is a bare literal */
    int64_t value;
    GPtrArray *places;   /* const struct syntax *: literals, or arithmetic on literals alone */
    bool divides;        /* something is divided by it or rounded to it, where it is named */
    bool is_compared;    /* on the host, as a threshold is */
    bool is_alternative; /* to other values, so only some cases may use it */
};

/* The constants (struct constant) in the slices of `sizes` (const struct syntax *), likeliest
 * first, but for queues' slot counts, units of the hardware and what decides a result's shape. */
GArray *constants_find(const struct source_model *model, const GPtrArray *sizes);
/* The numbers that `name` is defined as, in any file: a constant for each value. NULL gives those
 * of every name. */
GArray *constants_named(const struct source_model *model, const char *name);

/* Is it named, and of the size and roundness of a tile or a threshold? */
bool constant_may_be_length(const struct constant *constant);

enum {
    COARSEST_GRAIN = 256
}; /* elements: whole vector repeats and, but for bytes, whole GM lines */
/* What a value that is not a double or a half of it stays a multiple of. */
int64_t constant_grain(const struct constant *constant);

/* Does the value fit the type of every name that it defines? */
bool constant_can_hold(const struct constant *constant, int64_t value);

/* "tile length" for TILE_LENGTH, kTileLength and tileLength. Interned. */
const char *words_of(const char *name);

/* A number, or a product or shift of numbers. */
bool is_literal_arithmetic(const struct syntax *node);

/* `value` with the base and suffix of the number at `place`. Interned. */
const char *number_like(const struct syntax *place, int64_t value);

struct edits;
/* Keeps the spelling where it can: "16 * 1024" becomes "32 * 1024", and "0x40U" becomes "0x80U". */
void constant_rewrite(struct edits *edits, const struct constant *constant, int64_t value);
