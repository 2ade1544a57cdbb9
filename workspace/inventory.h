/* Every operator of a project. */
#pragma once

#include "base/array.h"

/* The operators, programs and loose kernels in or below the folder `start`; or the operator that it
 * lies in. Each is a path (const char *) from `start` that project_open_source takes: FOLDER, a
 * FILE, or FOLDER/NAME where a folder holds several operators. Sorted; NULL for none. */
GArray *project_list_operators(const char *start);
