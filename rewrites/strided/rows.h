/* What a loop of copies moves, in terms that can be written in the loop's place. */
#pragma once

#include "checkers/facts/ascendc.h"
#include "rewrites/strided/phrase.h"

/* One of a copy's two tensors. */
struct side {
    const char *first;   /* the tensor at the first row */
    struct phrase pitch; /* from one row to the next, in elements */
};

struct rows {
    struct gm_copy copy;
    const struct syntax *loop;
    struct phrase first, limit; /* the counter's; the limit is not reached */
    struct side global, local;
    const char *element; /* their type */

    struct phrase length; /* of a row */
    bool counts_bytes;    /* else elements */

    /* Of a load. */
    const char *padding;             /* the last argument, if it can stay; else NULL */
    const char *padding_declaration; /* if the loop has it */
    struct phrase padded;            /* elements that it adds to a row */
};

/* False unless the loop does nothing else that lasts, and every part can be written before it. */
bool rows_find(struct rows *rows, const struct gm_copy *copy);
