/* Whether a store to GM is atomic. The mode outlasts the function that sets it. */
#pragma once

#include "checkers/source/model.h"

enum store_mode {
    STORE_PLAIN,
    STORE_ATOMIC,
    STORE_EITHER, /* it depends on who calls its function */
};
/* By the last change of mode that is written before the store: in its function, in those that this
 * calls, or else in its callers. Branches are not told apart. */
enum store_mode store_mode_of(const struct syntax *store);
