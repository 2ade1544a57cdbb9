/* What a call reads and writes, as far as re-tiling cares. */
#pragma once

#include "rewrites/support/algebra.h"

enum call_role {
    CALL_OTHER,       /* it may depend on where an element lies in its tile */
    CALL_NEUTRAL,     /* queues, buffers, events, checks, and the operator's own functions */
    CALL_GLOBAL_COPY, /* DataCopy or DataCopyPad, to or from GM */
    CALL_LOCAL_COPY,
    CALL_ELEMENTWISE, /* with its count last */
    CALL_COMPARISON,  /* the same, but only in whole repeats of 256 B */
};
enum call_role call_role(const struct syntax *call);

/* The operand of a global copy that lies in GM. */
const struct syntax *copy_global_operand(const struct syntax *copy);
/* The elements that a call handles; NULL unless they are one contiguous run. */
const struct syntax *call_length(const struct syntax *call);
/* How many elements into the kernel's argument a global tensor expression starts. */
struct polynomial global_position(struct algebra *algebra, const struct syntax *tensor);
/* The same of a pointer to GM. */
struct polynomial pointer_offset(struct algebra *algebra, const struct syntax *pointer);
