/* How sources say that they are for a chip other than Atlas A2. */
#pragma once

#include <stdbool.h>

/* Is it marked so by a folder or a suffix, like "op_kernel/arch35/add.h"? Only the part below the
 * operator's `folder` counts. Both start at the project root. */
bool path_is_for_other_chip(const char *folder, const char *path);
