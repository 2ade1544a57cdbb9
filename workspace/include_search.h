/* Which of a project's files an #include means. Paths are relative to `root`. */
#pragma once

#include "base/recipe.h"

/* The file that `name` is, seen from the file `from`; NULL if it is not the project's. */
const char *include_resolve(const char *root, const GArray *include_dirs, const char *from,
                            const char *name);

/* Adds the folders that the side's sources need and its list lacks, from among those in which the
 * projects around the operator's `folder` keep what operators share. Returns every file of the
 * project that the sources reach (strings). */
GArray *include_find_folders(const char *root, const char *folder, struct recipe_side *side);
