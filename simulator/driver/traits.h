/* What a kernel source's preprocessed text says about how to compile it. */
#pragma once

#include "base/record.h"

struct traits {
    bool launches; /* it has `<<<>>>`, and so holds host code too */
    /* Too large to be inlined into one function: the compiler's time for a function grows with the
     * square of its size. */
    bool is_large;
};
extern const struct record_type traits_type;

/* `fallback` is an alias (project_path.h), or NULL. */
struct traits traits_of(const char *text, const char *fallback);

/* Blanks out each statement of the preprocessed `text` that launches. Every line keeps its place.
 */
void launches_erase(char *text);
