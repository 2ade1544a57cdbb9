/* Which files build a msopgen operator. */
#pragma once

#include "workspace/op_folder.h"

/* The source with the entry of one of the folder's operator types, or NULL. */
const char *opdef_kernel(const struct op_folder *folder, const char *type);

/* Fills in the sides of a recipe that has its names. */
bool opdef_recipe(const struct recipe_inputs *inputs, struct recipe *recipe, GError **err);
