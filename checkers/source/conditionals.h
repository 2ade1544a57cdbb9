/* What #if keeps from the model, for those who must know that they have seen everything. */
#pragma once

#include "checkers/source/model.h"

/* Has the node a directive of an #if that the build may decide otherwise than the model did? */
bool source_guesses_in(const struct syntax *node);
/* Is the word in code that an #if leaves out, for this chip or by a guess? */
bool source_skips_word(const struct source_model *model, const char *word);
/* The same for a symbol's name, where the symbol can be seen. */
bool source_skips_use(const struct symbol *symbol);
/* Does an #if begin, branch or end between the two offsets, whoever decides it? */
bool source_branches_between(const struct source_file *file, size_t start, size_t end);
/* May the build take another branch of an #if, and find another declaration of that name there? */
bool source_may_swap(const struct syntax *declaration);
