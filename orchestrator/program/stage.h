/* Where a program and its scripts run: a private copy of its folder. */
#pragma once

#include "base/process.h"
#include "orchestrator/session.h"

struct stage {
    const struct session *session;
    const char *copy;       /* of the program's folder; absolute, like the next three */
    const char *prepared;   /* the copy as it was before the first run */
    const char *run_folder; /* in it, or itself */
    const char *types_file; /* see script_runner.py */
    const char *python;     /* the last that could run a script */
    bool is_partial;        /* the folder was too large to copy whole */
};

/* Copies the folder and runs the data script, whose failure is an error. */
bool stage_open(struct stage *stage, const struct session *session, GError **err);
/* Undoes all that the program and the checking script have done to the copy. */
bool stage_rewind(const struct stage *stage, GError **err);

/* Runs the checking script. Clear the result either way. */
bool stage_check(struct stage *stage, struct process_result *result, GError **err);

/* Paths from the run folder, sorted: the files that the program wrote, and the golden ones. */
GArray *stage_outputs(const struct stage *stage);
GArray *stage_goldens(const struct stage *stage);
/* False unless the data script saved that file from an array of one of our types. */
bool stage_file_type(const struct stage *stage, const char *path, enum optim_dtype *dtype);
