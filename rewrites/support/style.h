/* Writes new names and comments the way that a file writes its own. Results are interned.
 * `words` are in lower case, with spaces between them: "tile length". */
#pragma once

#include "checkers/source/model.h"

/* tileLength or tile_length */
const char *style_variable(const struct source_file *file, const char *words);
/* The same, by the function around `near` if that shows a habit. */
const char *style_local(const struct syntax *near, const char *words);
/* TILE_LENGTH or kTileLength */
const char *style_constant(const struct source_file *file, const char *words);
/* A variable's name with the "m_" or "_" that the member `like` has. */
const char *style_member(const struct symbol *like, const char *words);
/* "this->" if that is how `like` is reached, else "". */
const char *style_member_access(const struct symbol *like);
/* "AscendC::" if the file qualifies the library's names, else "". */
const char *style_library(const struct source_file *file);
const char *style_comment(const struct source_file *file, const char *sentence);
