/* The record of one run. It is the loop's journal, and all that reports are made from. */
#pragma once

#include "orchestrator/gate/precision.h"
#include "orchestrator/propose/proposer.h"

/* A record is stamped with the first format that can hold it. A reader of the first would take a
 * measured run's evidence, which is the simulator's, for its times; one of the second would call a
 * record with REASON_NEEDS_CARD damaged. */
enum {
    RUN_FORMAT_SIMULATED = 1,
    RUN_FORMAT_MEASURED = 2,
    RUN_FORMAT_NEEDS_CARD = 3,
    RUN_FORMAT_NEWEST = 3,
};

enum state {
    STATE_REVIEW,
    STATE_BASELINE,
    STATE_NEXT_ROUND,
    STATE_CHANGE,
    STATE_COMMIT,
    STATE_GUARDS,
    STATE_BUILD,
    STATE_PRECISION,
    STATE_PERFORMANCE,
    STATE_REPAIR,
    STATE_KEEP,
    STATE_REVERT,
    STATE_REVIEW_AGAIN,
    STATE_FINAL,
    STATE_REPORT,
    STATE_DONE,
};
extern const char *const state_names[];

enum decision { DECISION_OPEN, DECISION_KEPT, DECISION_REVERTED };
extern const char *const decision_names[];

enum reason {
    REASON_FASTER,
    REASON_NO_GAIN,
    REASON_REGRESSION,
    REASON_GUARD,
    REASON_BUILD,
    REASON_FAULT,
    REASON_PRECISION,
    REASON_UNSUPPORTED,
    REASON_PROPOSER_FAILED,
    REASON_NEEDS_CARD,
};
extern const char *const reason_names[];

/* One that the gate refused, before the round's last. */
struct attempt {
    struct text title;
    enum reason reason;
    struct text detail;
    struct location at;
};

struct round {
    int number;
    const char *proposer;
    struct proposal proposal;
    GArray *failed_variants; /* strings: its earlier attempts */
    GArray *failed_attempts; /* struct attempt: why those failed */
    GArray *files;           /* strings */
    const char *branch;
    const char *commit;
    const char *patch;

    enum decision decision;
    enum reason reason;
    const char *guard;  /* that it breaks, in its source or by a fault; or NULL */
    struct text detail; /* the fact behind the reason */
    struct location at;
    struct precision precision;
    GArray *evidence; /* struct evidence, for each case; none if the simulator did not time it */
    struct measurement measured; /* against the last kept round */
    double speedup;              /* over the last kept round; NaN if it was not timed */
};

/* A change to the result that the simulator cannot judge. It has been through all of the gate but
 * the timing. */
struct offered_patch {
    const char *rule;
    struct plan plan;
    const char *file; /* from the project root; NULL if the gate refused it */
    int cases_passed;
    struct text detail; /* why the gate did */
    struct location at;
};
extern const struct record_type offered_patch_type;

struct run_case {
    const char *shapes;
    const char *dtypes;
    const char *strides;
    const char *json;
};

/* The conditions of the baseline. A run goes on only while they hold. */
struct conditions {
    const char *version; /* optim's */
    const char *command;
    const char *source_tree;
    const char *cases_file;
    const char *cases_digest;
    const char *shrunk_from; /* the shapes of the Model, if the cases are smaller */
    const char *reference_file;
    const char *reference_digest;
    const char *python;
    int64_t seed;
    struct gate_limits limits;
    GArray *tolerances; /* double, by enum optim_dtype */
    int vector_cores;
    int other_vector_cores;
    int64_t ub_bytes;
    struct timing_settings timing; /* of a measured run */
    bool names_device;             /* else any free one will do */
};

/* One case of the baseline and of the result in the simulator, for the summary's picture. */
struct run_picture {
    const char *commit; /* that result; NULL if there is no picture */
    struct text chip;
    int case_index;
    struct timeline before;
    struct timeline after; /* empty if nothing was kept */
};
extern const struct record_type run_picture_type;

struct run {
    int format_version;
    const char *op;
    int number;
    bool is_try;      /* its rounds are the user's patches */
    int confirms;     /* the simulated run whose kept rounds are its own; or 0 */
    int confirmed_by; /* the other way round, once that run has ended */
    enum state state;
    struct backend_facts backend;
    struct conditions conditions;
    int round_limit;
    bool until_gain;
    int budget;
    GArray *only; /* strings */
    GArray *skip;

    const char *baseline_commit;
    bool has_edits;
    const char *git_folder; /* of the private repository, if the branches are not in the user's */
    GArray *cases;          /* struct run_case */
    GArray *evidence;       /* struct evidence, of the baseline in the simulator */
    struct measurement measured; /* of the baseline, and the reference */
    struct precision precision;
    struct review first_review;
    struct review review; /* of the last kept round */

    GArray *rounds; /* struct round */
    /* The search that found nothing more, if one did. */
    bool exhausted;
    struct proposal last_search;
    GArray *barred_ideas;     /* strings: those whose constants decide the results */
    GArray *patches;          /* struct offered_patch */
    struct measurement final; /* of the baseline, the result and the reference */
    const char *final_commit; /* that result */
    struct run_picture picture;
    const char *test_folder;

    bool is_superseded; /* by a later run. Not stored */
};
extern const struct record_type run_type;
extern const struct record_type round_type;

void run_clear(struct run *run);
typedef struct run Run; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* The stamp that it needs as it is now. */
int run_format(const struct run *run);

/* "optim/<op>/<run>/<name>" */
const char *run_branch(const struct run *run, const char *name);
/* "<test folder>/<op><suffix>" */
const char *run_file(const struct run *run, const char *suffix);
struct round *run_last_round(const struct run *run); /* or NULL */
int run_kept_count(const struct run *run);
/* The rounds that it leaves for a card to decide. */
bool round_is_offered(const struct round *round);
int run_offered_count(const struct run *run);

/* The last round that was kept before round `number`, or NULL. */
const struct round *run_kept_before(const struct run *run, int number);
/* Those of the last kept round, else the baseline's. */
const char *run_result_commit(const struct run *run);
const GArray *run_result_evidence(const struct run *run);
const struct precision *run_result_precision(const struct run *run);

/* A new list of ids: the back end's own, and what a measured result has turned out to lack. */
GArray *run_checks_not_run(const struct run *run);
