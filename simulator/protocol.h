/* How the driver talks to the runner: `optim-runner JOB.json`.
 *
 * The runner makes the calls in order, in one process, and after call i saves its outcome as
 * <folder>/<first_index + i>.json, with result tensors beside it. After a crash or a time-out it
 * saves that call's outcome and exits, and the driver starts a new runner for the rest. If it
 * cannot work at all it prints why on stderr and exits with the matching `enum status`. */
#pragma once

#include "base/outcome.h"
#include "base/recipe.h"
#include "base/scenario.h"

/* A msopgen kernel as it is built for one combination of the OpDef's types and one tiling key. */
struct variant {
    int combination;
    const char *tiling_key; /* in decimal: JSON's numbers are too short */
    const char *library;    /* NULL if there is none; then `problem` says why */
    const char *cache_key;  /* of the library */
    const char *problem;
    bool lacks_key;      /* the problem is that the kernel has nothing for the key */
    bool is_unsupported; /* `problem` names what the simulator lacks */
    struct location at;  /* of the problem, else of the entry */
    const char *entry;
    bool is_misnamed;   /* the entry, so that a card's build would not find it */
    bool is_key_hidden; /* no test spells the key as a number, so that build would leave it out */
    int parameter_count;
    int task; /* enum optim_task */
};
extern const struct record_type variant_type;

struct job {
    enum layout layout;
    const char *kernel_library;
    const char *host_library; /* with the registration; needs the kernel library's launch stubs */
    const char *name;         /* of the operator in the torch library */
    const char *chip;
    const char *chip_digest; /* as optim read it, since the runner reads its files again */
    struct timing_request timing;
    bool has_data; /* although it is for time alone: see NEEDS_DATA_FILE */
    int poison;    /* a byte */
    bool auto_sync_off;
    bool keep_results; /* else outcomes have no results, and no tensor is written */
    double timeout_s;  /* for one launch, and for the host code between two */
    const char *folder;
    const char *work_folder; /* this and the next are those of the run_request */
    bool spoil_results;
    int first_index;
    GArray *calls;    /* struct call */
    GArray *variants; /* struct variant: those that are built so far */
    bool describes;
    bool completes;
    int64_t instruction_limit; /* 0 for the usual one */
};
extern const struct record_type job_type;

/* A msopgen job that `describes` makes no call. It leaves the operator's description
 * (opdef/description.h) in this file of its folder. */
#define DESCRIPTION_FILE "description.json"

/* One that `completes` launches nothing. For each call that it does not refuse, it leaves what
 * framework_complete makes of it in such a file, by the call's index. */
#define COMPLETED_FILE "%zu.call.json"

/* A runner that is asked for time alone leaves this empty file, and exits, as soon as a call's
 * course depends on data. The driver then has the whole batch made with its data, since the host
 * code may keep state from one call to the next. */
#define NEEDS_DATA_FILE "needs-data"

/* Once a call needs a variant that the job lacks, the runner launches nothing more, and only lists
 * in this file what the calls need. The driver builds that, and gives the same job again. */
#define WANTED_FILE "wanted.json"
struct wanted {
    GArray *variants; /* struct variant, of which only the first two fields count */
};
extern const struct record_type wanted_type;

const struct variant *variants_find(const GArray *variants, const struct variant *wanted);

/* A place known only by its code address, as after a raw pointer access, is a location
 * whose file is the library's absolute path behind this prefix, and whose line is the offset in
 * that library. The driver turns it into the user's file and line. */
#define CODE_LOCATION_PREFIX "code:"
/* After a crash or an exception, the file is this prefix and then a line "<file>:<line>" for each
 * code location on the stack, innermost first. It stands for the first in a file of the user's. */
#define CODE_STACK_PREFIX "stack:"
