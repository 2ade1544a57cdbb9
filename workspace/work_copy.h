/* A whole copy of the project, for the user's own commands to build in. */
#pragma once

#include "base/array.h"
#include "base/error.h"

struct work_copy {
    const char *folder;       /* absolute, and new */
    const char *tree;         /* a checkout, or the working tree itself; both are interned */
    const char *working_tree; /* adds what a checkout lacks: ignored and untracked files */
    /* A set of interned paths, which gains those of `tree`. One that an earlier checkout had and
     * this one lacks was deleted on purpose, and is not brought back. */
    GHashTable *versioned;
};

/* The working tree's build folders, environments and very large files are left out, and no link
 * leads back into it: by either way the commands could run other code than the tree's. */
bool work_copy_make(const struct work_copy *copy, GError **err);
