/* The targets of a project's CMake files, as a default configuration would have them. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* Lists of interned strings. Paths are absolute, and need not exist. */
struct cmake_target {
    const char *name; /* NULL for the settings that every target has */
    GArray *sources;
    GArray *include_dirs;
    GArray *defines;
    GArray *libraries;        /* that it links, by name */
    const char *architecture; /* from --npu-arch; NULL if it has none */
    bool is_executable;
    bool auto_sync_off;
};

/* A list of struct cmake_target. The first is nameless: it has what the top folder and csrc/ set
 * for all their targets, for a source that no target lists. */
GArray *cmake_targets_read(const char *root);
/* The same for a msopgen operator of that type, from the CMake files of its `folder` alone: the
 * operators of a library all add to the same few targets. The nameless one has the kernel's. */
GArray *cmake_targets_read_opdef(const char *root, const char *folder, const char *type);
/* The same as `cmake -D...` in `folder` would have them, given `presets` ("NAME=VALUE" or "NAME").
 * Appends the variables as they end up, in the first form and sorted, unless `variables` is NULL.
 */
GArray *cmake_targets_configure(const char *folder, const GArray *presets, GArray **variables);
void cmake_targets_free(GArray **targets);

/* The first library that lists `source` (relative to `root`), or NULL. A test's executable may list
 * an operator's sources too, with options of its own. */
const struct cmake_target *cmake_target_of(const GArray *targets, const char *root,
                                           const char *source);
