/* How the driver talks to the runner: `optim-runner JOB.json`.
 *
 * The runner makes the calls in order, in one process, and after call i saves its outcome as
 * <folder>/<first_index + i>.json, with result tensors beside it. After a crash or a time-out it
 * saves that call's outcome and exits, and the driver starts a new runner for the rest. If it
 * cannot work at all it prints why on stderr and exits with the matching `enum status`. */
#pragma once

#include "base/outcome.h"
#include "base/recipe.h"

struct job {
    enum layout layout;
    const char *kernel_library;
    const char *host_library; /* with the registration; needs the kernel library's launch stubs */
    const char *name;         /* of the operator in the torch library */
    const char *chip;
    int poison; /* a byte */
    bool auto_sync_off;
    bool keep_results; /* else outcomes have no results, and no tensor is written */
    double timeout_s;  /* for one launch, and for the host code between two */
    const char *folder;
    int first_index;
    GArray *calls; /* struct call */
};
extern const struct record_type job_type;

/* A place known only by its code address, as after a crash or a raw pointer access, is a location
 * whose file is the library's absolute path behind this prefix, and whose line is the offset in
 * that library. The driver turns it into the user's file and line. */
#define CODE_LOCATION_PREFIX "code:"
