/* Kernels that are no whole operator or program, such as a file of a library or a Python extension.
 * They can be reviewed from their source. */
#pragma once

#include "base/recipe.h"
#include "workspace/config.h"

/* Whether the source at `path` defines a __global__ function. */
bool source_defines_kernel(const char *path);
/* The file at `path`, or the sources of that folder; NULL unless there is a kernel among them.
 * Paths are absolute. */
GArray *loose_sources_at(const char *path);
/* A program's recipe without a main(), and without a name. `settings` may be NULL. */
void loose_sources_recipe(const char *root, const char *folder, const GArray *sources,
                          const struct operator_settings *settings, struct recipe *recipe);
