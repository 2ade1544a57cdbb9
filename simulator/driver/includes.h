/* Everything of the project that compiling a source could read, found without the compiler.
 *
 * The search is made afresh for every build, so a new header that hides an old one is noticed. It
 * errs on one side only: it also follows includes in comments and in branches that are not taken.
 */
#pragma once

#include "simulator/driver/toolchain.h"

/* One folder of the search path, or one file. */
struct place {
    const char *path;     /* by which we open it */
    const char *spelling; /* by which the compiler does */
    const char *label;    /* the same for every copy of the project */
};

struct place place_below(const struct place *folder, const char *name);
/* The folder that holds `file`. */
struct place place_beside(const struct place *file);

/* A digest of the names and contents of `source` and the headers that it reaches through
 * `search_path` (struct place). NULL if only the preprocessor can tell, as for `#include MACRO`.
 * `files`, unless NULL, gets the places of those that were found, some perhaps twice. */
const char *includes_digest(const struct toolchain *toolchain, const struct place *source,
                            const GArray *search_path, GArray **files);
