/* Private copies of a project. */
#pragma once

#include "base/recipe.h"

/* Copies a project that comes with optim. */
bool tree_copy_shipped(const char *from, const char *to, GError **err);

/* The file that `path` names once links are followed, from the top of `tree`; it need not exist.
 * NULL if it is outside the tree, or belongs to git. */
const char *tree_resolve(const char *tree, const char *path);

/* Writes `changes` (struct file_change) into the private copy `tree`, and never outside it. A
 * change without content removes its file. */
bool tree_write(const char *tree, const GArray *changes, GError **err);

/* Makes the new folder `overlay` look like `tree` with `changes`, cheaply: the operator's `folder`
 * and the changed files are real, and the rest are links. */
bool tree_overlay(const char *overlay, const char *tree, const char *folder, const GArray *changes,
                  GError **err);

/* Applies a user's diff to the private copy `tree`, whole or not at all. A file that is no diff,
 * does not apply or names a path outside the project is bad input, named as `shown_as`. */
bool tree_patch(const char *tree, const char *patch_file, const char *shown_as, GError **err);
