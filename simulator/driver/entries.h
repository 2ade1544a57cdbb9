/* A kernel source's entry points. They are read from preprocessed text, since macros build some
 * and conditions hide others. */
#pragma once

#include "base/record.h"

/* What __global__ is defined as while the text is made. */
#define ENTRY_MARKER "optim_entry_marker"

struct entry {
    const char *name;
    const char *scope;  /* "::" or "::outer::inner::" */
    struct location at; /* the file as the compiler spelt it */
    bool is_template;
    /* Each parameter's type as host code can spell it: "void *" for a pointer, a standard scalar
     * type as it stands, and "optim::LaunchValue" for one that only the kernel may know. */
    GArray *parameters;
};
extern const struct record_type entry_type;

/* The entries (struct entry) that `text` defines, in order. Text that is no valid C++ yields
 * whatever can be made out: the compiler is the one to complain. `fallback` is an alias
 * (project_path.h), or NULL. */
GArray *entries_find(const char *text, const char *fallback);
