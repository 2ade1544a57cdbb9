/* What becomes of a matrix product on its way from the cube unit, through GM, to UB: the work that
 * the vector unit does on it, and that the cube unit could have done. */
#pragma once

#include "checkers/check.h"

enum detour_kind {
    DETOUR_ADDEND,   /* added to a GM tensor, and stored over that */
    DETOUR_PARTIAL,  /* added to another product */
    DETOUR_BIAS,     /* the same row is added to each of its rows */
    DETOUR_QUANTISE, /* scaled and narrowed */
};

/* The whole of a check: reports each detour of that kind with the rule's message "object" or
 * "instruction", by how the product was made. They have the blanks {api}, {maker} and {line}. */
enum verdict report_detours(struct check *check, enum detour_kind kind);
