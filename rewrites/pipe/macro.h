/* An object that a macro declares and opens, as in "do { K<T> op; op.Init(x); ... } while (0)". */
#pragma once

#include "checkers/source/edit.h"

struct object_macro {
    const struct source_file *file;
    const struct token *declaration; /* its first token, in the #define */
    const struct token *close;       /* the ")" of the object's first call */
    size_t expansions;               /* how often the kernel's files name the macro otherwise */
};

/* False unless the macro is defined once, has both in its own text, and does not say "pipe". */
bool object_macro_of(struct object_macro *macro, const struct syntax *variable);
/* Declares a TPipe before the object, and passes it to that call. */
void object_macro_write(struct edits *edits, const struct object_macro *macro);
