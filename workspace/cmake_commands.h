/* The CMake commands that bear on how a source is compiled. */
#pragma once

#include "workspace/cmake_targets.h"

struct cmake_state {
    const char *folder;    /* CMAKE_CURRENT_SOURCE_DIR */
    GHashTable *variables; /* one scope for all: a project seldom relies on shadowing */
    GArray *targets;       /* struct cmake_target */
    struct cmake_target *folder_settings;
    const char *operator_type; /* if only one msopgen operator is being read */
};

void cmake_set(struct cmake_state *state, const char *name, const char *value);
/* `path` from the current folder, without "." and "..". */
const char *cmake_path(const struct cmake_state *state, const char *path);

/* Carries out a command that is not control flow, if it is one that matters. */
void cmake_execute(struct cmake_state *state, const char *name, const GArray *words);
