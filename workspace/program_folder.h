/* Stand-alone programs: kernels and a main() that launches them, in .asc or C++ files. */
#pragma once

#include "base/recipe.h"
#include "workspace/config.h"

struct program_choice {
    const char *root;   /* of its project; absolute */
    const char *folder; /* from the root */
    const char *source; /* from the root, if the user named a file */
    const char *name;   /* the folder's; or the file's, where the folder has several programs */
};

bool program_is_main_file(const char *path);
/* Whether `path` is a program's folder, or one of its sources. */
bool program_search(struct program_choice *choice, const char *path);

/* What configuring its CMake project for an A2 chip has shown. */
struct program_setup {
    const char *executable;         /* the target's name; NULL without one */
    GArray *variables;              /* "NAME=VALUE": its defines, and then CMake's variables */
    const char *other_architecture; /* the one that it is built for by default, unless A2's */
};
void program_setup_clear(struct program_setup *setup);
typedef struct program_setup ProgramSetup; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramSetup, program_setup_clear)

/* The defines in `settings` (may be NULL) are CMake's -D as well as the compiler's. Clear the
 * recipe and the setup either way. */
bool program_recipe(const struct program_choice *choice, const struct operator_settings *settings,
                    struct recipe *recipe, struct program_setup *setup, GError **err);
