/* How a stand-alone program is run: its arguments, and the scripts before and after it. */
#pragma once

#include "workspace/program_folder.h"

struct script {
    const char *path; /* from the project root; NULL for none */
    GArray *arguments;
    bool has_arguments; /* else nothing says what it takes */
};

struct program_plan {
    struct script prepare; /* writes its input files, and the golden ones */
    struct script check;   /* judges its output files */
    GArray *arguments;
    const char *run_folder; /* where all three run, from the program's folder: "." or "build" */
    const char *other_architecture; /* as in the setup */
};

/* From `settings` (may be NULL); else from the commands in the folder's run.sh or README; else by
 * convention. Clear the plan either way. */
bool program_plan_read(struct program_plan *plan, const struct program_choice *choice,
                       const struct operator_settings *settings, const struct program_setup *setup,
                       GError **err);
void program_plan_clear(struct program_plan *plan);
