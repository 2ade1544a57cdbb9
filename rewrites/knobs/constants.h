/* The integer constants of an operator that might be tuned, and how to rewrite one. */
#pragma once

#include "checkers/source/flow.h"

/* One number, with every place that spells it and must change with it. */
struct constant {
    const char *name; /* of what it defines; NULL if it is a bare literal */
    int64_t value;
    GPtrArray *places; /* const struct syntax *: literals, or arithmetic on literals alone */
    bool divides;      /* something is divided by it or rounded to it, where it is named */
};

/* The constants (struct constant) in the slices of `sizes` (const struct syntax *), likeliest
 * first, but for queues' slot counts, units of the hardware and what decides a result's shape. */
GArray *constants_find(const struct source_model *model, const GPtrArray *sizes);

/* A number, or a product or shift of numbers. */
bool is_literal_arithmetic(const struct syntax *node);

struct edits;
/* Keeps the spelling where it can: "16 * 1024" becomes "32 * 1024", and "0x40U" becomes "0x80U". */
void constant_rewrite(struct edits *edits, const struct constant *constant, int64_t value);
