/* The host or the kernel half of a recipe, while its files and options are chosen. */
#pragma once

#include "workspace/cmake_targets.h"
#include "workspace/op_folder.h"

struct side {
    const struct recipe_inputs *inputs;
    const GArray *targets;    /* struct cmake_target */
    const GArray *candidates; /* struct outline */
    struct recipe_side *recipe;
    GArray *reached; /* struct outline: the chosen sources, and the own headers that they include */
    GArray *files;   /* strings: those and the shared headers, when includes were last followed */
};

/* The first target that lists the source, or NULL. */
const struct cmake_target *side_target_of(const struct side *side, const char *source);
/* The user's, the target's and the usual include folders and defines. `own` is the side's folder.
 */
void side_add_options(const struct side *side, const char *own, const struct cmake_target *target);

void side_choose(struct side *side, const char *source);
bool side_has_reached(const struct side *side, const char *path);
/* Adds what the files in `*users` need, until nothing is missing. Of two sources that define the
 * same thing, such as a file and its backup, the one that CMake lists wins. */
void side_choose_needed(struct side *side, GArray *const *users, bool kernels);
/* Includes can be followed only once the folders are known, and those depend on the sources. */
void side_follow_includes(struct side *side);
/* Drops a .cpp file that another one includes, sorts the lists, and frees what the side holds. */
void side_finish(struct side *side);
