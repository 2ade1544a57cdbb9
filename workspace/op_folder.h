/* An operator folder: its sources, and the operators that they implement. */
#pragma once

#include "base/recipe.h"
#include "workspace/config.h"
#include "workspace/registration.h"

/* Paths are relative to `root`. */
struct op_folder {
    const char *root;
    const char *path;
    const char *name;
    enum layout layout;
    GArray *host;   /* struct outline, of each translation unit */
    GArray *kernel; /* struct outline */
    GArray
        *operators; /* the types of its OpDefs, or else the registered names that it implements */
};

void op_folder_read(struct op_folder *folder, const char *root, const char *path,
                    struct registry *registry);
void op_folder_clear(struct op_folder *folder);
bool op_folder_holds(const struct op_folder *folder, const char *path);
/* The one of its operators that a host or kernel source belongs to; NULL if none or several. */
const char *op_folder_operator_of(const struct op_folder *folder, const GArray *registrations,
                                  const char *path);

/* What a recipe is worked out from. */
struct recipe_inputs {
    const struct op_folder *folder;
    const GArray *registrations;
    const char *name;                         /* one of the folder's operators, or else its name */
    const struct operator_settings *settings; /* may be NULL */
    const char *project_root; /* has the include folders that a private copy lacks */
};

/* Fails if the host or the kernel has no source. Clear the recipe either way. */
bool op_folder_recipe(const struct recipe_inputs *inputs, struct recipe *recipe, GError **err);
