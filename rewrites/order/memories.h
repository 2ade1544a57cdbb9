/* The memory behind a tensor, a pointer or a queue's name. A queue or a TBuf counts as one memory,
 * whatever the slot and the offset, and so does each argument of a kernel's entry. */
#pragma once

#include "checkers/source/model.h"

/* A function that is being read for one of its calls. */
struct call_frame {
    const struct syntax *function;
    const struct syntax *call; /* or a constructor's SYNTAX_LIST; NULL for an entry */
    const struct call_frame *caller;
};

enum { MAX_MEMORIES = 12 };

struct memories {
    size_t count;
    const struct symbol *roots[MAX_MEMORIES];
    bool is_vague; /* it may be any other, too */
};

/* Without a frame, a parameter stands for what any caller passes. */
struct memories memories_of(const struct syntax *view, const struct call_frame *frame);
bool memory_is_global(const struct symbol *root);
