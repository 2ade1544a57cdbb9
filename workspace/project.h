/* The user's project and the operators in it. Nothing here writes. */
#pragma once

#include "base/design_notes.h"
#include "base/recipe.h"
#include "workspace/config.h"
#include "workspace/program_plan.h"
#include "workspace/schema.h"

struct project {
    const char *root; /* absolute, with links resolved */
    struct config config;
};

/* Every path is relative to the project root. */
struct op {
    const char *name;
    const char *test_folder;
    const char *cases_file;     /* may not exist yet */
    const char *reference_file; /* NULL if there is none */
    const char *tests_file;     /* its pytest file, if the settings name one */
    const GArray *binding;      /* struct bound_parameter, borrowed from the settings */
    const GArray *knobs;        /* struct stated_knob, likewise */
    struct recipe recipe;
    struct schema schema; /* no name if the project does not register the operator */
    struct design_notes design;
    struct program_plan plan; /* for LAYOUT_PROGRAM */
    GError *uncallable;       /* why there is no schema; see op_check_callable */
    bool is_source_only;      /* it can be read but not built, and `uncallable` says why */
};

/* Finds the operator or program that the user calls `name` (a name or a path), starting from the
 * folder `start` anywhere in its project or above it, and loads that project's settings. For an
 * unknown name the error suggests near ones. Clear both either way. */
bool project_open(struct project *project, struct op *op, const char *start, const char *name,
                  GError **err);
/* The same for one who only reads: it also takes a kernel's file or folder that is no whole
 * operator or program, and sets `is_source_only`. */
bool project_open_source(struct project *project, struct op *op, const char *start,
                         const char *name, GError **err);
void project_clear(struct project *project);
void op_clear(struct op *op);

/* The recipe of the same operator in `tree`, a copy of the project that may have other files. */
bool op_recipe_in(const struct project *project, const struct op *op, const char *tree,
                  struct recipe *recipe, GError **err);

/* Fails, saying what to do, if the operator has no schema by which to call it. */
bool op_check_callable(const struct op *op, GError **err);

/* `test/<op><suffix>`, relative to the project root. */
const char *op_test_file(const struct op *op, const char *suffix);
