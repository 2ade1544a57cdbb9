/* A constant of the operator that its owner wants tuned, or left alone. */
#pragma once

#include "base/error.h"

struct stated_knob {
    const char *name;
    GArray *values;     /* int64_t, each above 0; NULL to leave it alone */
    struct location at; /* where it is stated */
};
