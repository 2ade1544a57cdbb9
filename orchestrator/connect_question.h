/* A yes-or-no question on the terminal. On the main thread. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

/* Whether someone can both see a question and answer it. */
bool question_is_possible(void);
/* Shows `lines` (struct text), also under --quiet, and asks. Anything but a yes is a no. */
bool question_ask(const GArray *lines, struct text question, enum language language, bool *yes,
                  GError **err);
