/* A class that holds a TPipe, with every object of it and the way by which each can be given one.
 */
#pragma once

#include "rewrites/pipe/macro.h"

struct holder_object {
    const struct syntax *variable; /* a local */
    const struct syntax *opening;  /* its first call; NULL if its constructor takes the pipe */
    struct object_macro macro;     /* its `file` is NULL unless one declares it */
};

struct holder {
    const struct symbol *pipe; /* the member */
    GArray *objects;
    GPtrArray *openers; /* the functions (struct symbol) that get the pointer as a parameter */
};

/* False unless every object is seen, and none can use the pipe before its opener has run. */
bool holder_of(struct holder *holder, const struct symbol *pipe);
void holder_clear(struct holder *holder);

/* The function's definition and its prototypes (const struct syntax *). */
GPtrArray *declarations_of(const struct symbol *function);
