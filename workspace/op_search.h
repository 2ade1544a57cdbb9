/* From what the user typed to one operator. */
#pragma once

#include "base/error.h"

struct op_choice {
    const char *root;   /* of its project; absolute */
    const char *folder; /* from the root */
    const char *schema; /* set if the user named it by its schema */
    const char *file;   /* from the root; set if the user named a file of it */
};

bool op_search(struct op_choice *choice, const char *start, const char *name, GError **err);
