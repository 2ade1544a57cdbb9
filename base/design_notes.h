/* What an operator's design.md says about it. Whatever it does not say is NULL or 0. */
#pragma once

#include "base/record.h"

#include <stdint.h>

/* One row of the UB allocation table. */
struct planned_buffer {
    const char *name;
    const char *size; /* as written: "tileLength * 2" */
    int slots;
    int line;
};

enum claim_kind {
    CLAIM_SIGNATURE, /* words: the declaration of the operator's function */
    CLAIM_DTYPE,     /* words: a floating dtype that it takes */
    CLAIM_CORES,     /* number */
    CLAIM_SLOTS,     /* number: 2 for double buffering, 1 for none */
    CLAIM_WIDENING,  /* 16-bit floats are computed in float32 */
    CLAIM_CALL,      /* words: a function that its code samples call */
    CLAIM_CONSTANT,  /* words: a name; number: a value given for it */
    CLAIM_TILE,      /* number: the elements of a tile */
    CLAIM_ROW,       /* words: the first cell of a row of any table, which may name a buffer */
};

/* Something else that it says, which the code can bear out. */
struct design_claim {
    enum claim_kind kind;
    const char *words;
    int number;
    int line;
};

struct design_notes {
    const char *file;
    const char *operator_type; /* "elementwise", "row" or "cube" */
    int type_line;             /* where that is said */
    const char *core_tiling;   /* one sentence on the split between cores */
    const char *ub_tiling;     /* one sentence on the split within a core */
    GArray *buffers;           /* struct planned_buffer */
    GArray *claims;            /* struct design_claim, in the order of their lines for each kind */
};
extern const struct record_type design_notes_type;
