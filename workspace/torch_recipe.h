#pragma once

#include "workspace/op_folder.h"

/* Fills in the sides and the registration of a recipe that has its names. */
void torch_recipe(const struct recipe_inputs *inputs, struct recipe *recipe);
