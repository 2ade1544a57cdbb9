/* The commands that a project gives its readers in run.sh or a README. They are only ever read as
 * words, never run. */
#pragma once

#include "base/array.h"

#include <stdbool.h>

/* The text of those files in `folder`. */
char *instructions_read(const char *folder);

/* Whether they have a command that begins with the pattern `start` and then the word `name`.
 * Appends the arguments of the first one. A $VARIABLE comes from `variables` ("NAME=VALUE"), else
 * from an assignment in the text; a word with an unknown one is left out, and with it the option
 * whose value it is. */
bool instructions_find(const char *text, const char *start, const char *name,
                       const GArray *variables, GArray **arguments);

/* What the first "NAME=VALUE" with that name has after its "=", or NULL. */
const char *variables_get(const GArray *variables, const char *name);
