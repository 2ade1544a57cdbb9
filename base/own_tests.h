/* What the project's own tests said of a build: its pytest file, or its check command. */
#pragma once

#include "base/timing.h"

struct own_test {
    const char *name; /* the same for every build */
    enum case_status status;
    const char *message;
};

struct own_tests {
    const char *source; /* the file or the command; NULL if the project has none */
    bool is_binding;    /* a baseline that fails them is wrong, and not merely reported */
    GArray *tests;      /* struct own_test */
};
extern const struct record_type own_tests_type;

int own_tests_count(const struct own_tests *tests, enum case_status status);
