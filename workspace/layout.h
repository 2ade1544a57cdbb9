/* Where a project's operators and sources lie. Paths are absolute unless a comment says otherwise,
 * and interned. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* With links resolved; NULL if nothing is there. */
const char *layout_real_path(const char *path);

/* The operator folder that `path` is, or lies in; or NULL. */
const char *layout_operator_around(const char *path);
/* The root of the project that an operator folder belongs to. */
const char *layout_root_of(const char *folder);
/* The operator folders of the project around `start`, or else of the projects just below it. */
GArray *layout_operators_near(const char *start);

/* The operator folders at any depth below `folder`, and the C++ translation units outside them. */
GArray *layout_survey(const char *folder);

/* Whether an operator folder is msopgen's: its host declares an OpDef, and knows nothing of torch.
 */
bool layout_is_opdef(const char *folder);
/* Whether it is a C++ source with a TORCH_LIBRARY of some kind. */
bool layout_is_registration(const char *path);

/* The C++ translation units below `folder`, relative to `root` like `folder` itself, and sorted.
 * Build output, third-party code and nested projects are passed over. */
GArray *layout_sources(const char *root, const char *folder);
