/* What an #if may hide. Of branches that cannot be told apart the model reads only the first, so a
 * claim that the code does not do something has to allow for the others. */
#pragma once

#include "checkers/source/model.h"

/* Is there an #else or an #elif within it? */
bool has_other_branch(const struct syntax *node);
/* Or any part of an #if? */
bool has_conditional_text(const struct syntax *node);
/* Does a kernel file have one of those words between an #else or an #elif and its #endif? */
bool is_named_in_other_branch(const struct source_model *source, const char *names);
