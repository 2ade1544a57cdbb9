/* Branches that the tiling key chooses. */
#pragma once

#include "checkers/source/model.h"

/* How many statements from `first` on are "if (TILING_KEY_IS(n))" with no "else", each for another
 * constant. */
size_t exclusive_keys(struct syntax_list statements, size_t first);
