/* What #if keeps from the model, for those who must know that they have seen everything. */
#pragma once

#include "checkers/source/model.h"

/* Has the node a directive of an #if that the build may decide otherwise than the model did? */
bool source_guesses_in(const struct syntax *node);
/* Is the word in code that an #if leaves out, for this chip or by a guess? */
bool source_skips_word(const struct source_model *model, const char *word);
