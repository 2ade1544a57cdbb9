/* A user's source, quoted so that it is safe in a terminal, Markdown, JSON and SARIF. */
#pragma once

#include "checkers/source/model.h"

/* The line at `at`, with up to two more while its brackets are open, and no last line end.
 * Interned; NULL if the model has no such line. */
const char *excerpt_at(const struct source_model *source, struct location at);

/* The bytes of one line, in UTF-8 or GBK, as valid UTF-8 without control characters, and cut if
 * long. Interned. */
const char *excerpt_of(const char *bytes, size_t size);
