/* The unchanged operator with its frozen cases: what every change is held against. */
#pragma once

#include "orchestrator/gate/domain.h"

struct baseline {
    const struct backend *backend;
    struct build *build;
    const char *cases_file; /* as messages name it */
    GBytes *cases_text;
    GArray *cases;           /* struct case_spec */
    struct sample_set perf;  /* those cases, established */
    struct sample_set again; /* the same with other values, for a check after their timing */
    struct domain domain;    /* filled when it is first needed */
    bool has_domain;
    double patience_s; /* ample for a generated case, going by the user's own */
    GArray *hangs;     /* strings: generated cases on which it never ends */
    GArray *unfit;     /* strings: generated cases on which its faults keep it from a card */
    GArray *proofs;    /* see presume.h */
    /* The same code in the simulator, or NULL. What that has found out by making it fail need not
     * be found out again on a card, where each fault costs a process and disturbs others. */
    struct baseline *scout;
    /* The project itself, if a copy of it does not build: git holds no submodules and no ignored
     * headers. Otherwise NULL, so that a header which a change deletes is really gone. */
    const char *fallback_root;
};

/* Reads the operator's cases, if it has any, into `baseline`, which must own nothing. Then starts
 * the session's back end and reference. */
bool baseline_open(struct baseline *baseline, struct session *session, GError **err);
/* Gives it the cases that `other` has, if any. */
bool baseline_share_cases(struct baseline *baseline, const struct baseline *other, GError **err);
/* Whether it has a back end, and that calls the operator on optim's cases. */
bool baseline_runs_cases(const struct baseline *baseline);
/* Builds the operator in `tree`. Without cases, generates them, and with `save` writes the file. */
bool baseline_build(struct baseline *baseline, const struct session *session, const char *tree,
                    bool save, GError **err);
/* Runs the cases and checks the results. A case that the back end cannot run is an error. With
 * `perf.timing.only` they are only timed: see time_alone.h. */
bool baseline_measure(struct baseline *baseline, const struct session *session, GError **err);
/* Both, with the cases' values being made while it builds. */
bool baseline_establish(struct baseline *baseline, const struct session *session, const char *tree,
                        bool save, GError **err);
/* Fails unless it got every case right, on the chip that times are for: on a card, each time. */
bool baseline_check(const struct baseline *baseline, GError **err);

/* The error for a baseline that is tried again, as a control, and fails what it passed before. */
bool baseline_fail_control(const char *failure, GError **err);

/* The shapes of the Model, if its cases stand in for them because they are too large; or NULL. */
const char *baseline_shrunk_from(const struct baseline *baseline);

void baseline_clear(struct baseline *baseline);
typedef struct baseline Baseline; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Baseline, baseline_clear)
