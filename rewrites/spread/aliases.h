/* Whether two of a kernel's arguments may be the same memory. */
#pragma once

#include "rewrites/spread/outline.h"

/* Does the host pass an output, or a view of it, for another argument as well? */
bool output_may_have_alias(const struct outline *outline, const struct source_model *model);
