/* One open operator at a time, for tests of how operators are found. */
#pragma once

#include "tests/support/playground.h"

static struct project project;
static struct op op;

static inline bool try_open(const char *start, const char *name, GError **error)
{
    project_clear(&project);
    op_clear(&op);
    return project_open(&project, &op, start, name, error);
}

static inline void open_op(const char *start, const char *name)
{
    GError *error = NULL;

    if (!try_open(start, name, &error))
        fail_msg("%s from %s: %s", name, start, error->message);
}
