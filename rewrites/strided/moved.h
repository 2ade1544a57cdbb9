/* The text of old code, for another place. Results are interned. */
#pragma once

#include "rewrites/support/patch.h"

/* Lines that start at the indentation `outer`, one level deeper, and each with its line end. */
const char *moved_inwards(const char *text, const char *outer);
/* Takes away the "#pragma unroll" line above the loop, and returns it; or "". */
const char *moved_pragma(struct patch *patch, const struct syntax *loop);

struct swap {
    const struct syntax *node;
    const char *text;
};
/* Its text with other text for some nodes (struct swap, in source order). What it names is kept. */
const char *moved_text(struct patch *patch, const struct syntax *root, const GArray *swaps);
