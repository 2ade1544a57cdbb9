/* The operators that the rows of a table name, each in a session of its own. */
#pragma once

#include "orchestrator/calibrate/time_table.h"
#include "orchestrator/gate/baseline.h"

/* The rows without a problem that share a project, an operator and a chip. */
struct row_group {
    GPtrArray *rows; /* struct table_row, borrowed */
    GArray *cases;   /* int: those that they name, each once */
};
GArray *row_groups_of(GArray *rows); /* freeing it frees the groups */
/* The position of a case in the group's `cases`; -1 for NO_CASE. */
int row_group_place(const struct row_group *group, int case_index);

struct built_operator {
    struct session session;
    struct baseline baseline; /* its cases are those of the group, in that order */
};
void built_operator_clear(struct built_operator *built);
typedef struct built_operator BuiltOperator; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuiltOperator, built_operator_clear)

/* What takes the place of a project's own settings. How it is built stays its own affair. */
struct operator_setup {
    const struct backend_ops *backend;
    const struct config *config;
    enum language language;
    const char *project; /* NULL for the rows' own */
};

/* Finds the group's operator and its cases. Clear it either way. */
bool built_operator_open(struct built_operator *built, const struct row_group *group,
                         struct operator_setup setup, GError **err);
bool built_operator_build(struct built_operator *built, GError **err);
