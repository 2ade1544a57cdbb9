/* What the files of `optim review` share. */
#pragma once

#include "orchestrator/commands/commands.h"
#include "orchestrator/gate/baseline.h"
#include "orchestrator/report/sarif.h"

/* ---- review_observe.c: what a run in the simulator adds to the source ---- */

struct observed {
    struct baseline baseline; /* empty for a program */
    GArray *evidence;         /* struct evidence; NULL if nothing ran */
    GArray *cases;            /* struct run_case, also those that failed; NULL for a program */
    GArray *case_numbers;     /* guint: the case that each evidence is of; likewise */
    GArray *faults;           /* struct fault */
    struct text why_static;   /* without evidence */
    struct text failure;      /* with evidence: how a case went wrong */
};
/* What the simulator refuses is no error; a flaw in the source, the cases or the machine is. */
bool review_observe(struct observed *observed, struct session *session,
                    const struct source_model *source, GError **err);
void observed_clear(struct observed *observed);
typedef struct observed Observed; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Observed, observed_clear)

/* ---- review_card.c: what a card's profile adds ---- */

struct profiled {
    bool is_found; /* the profile has launches of the operator; else the rest is empty */
    struct card_profile profile;
    GArray *clues; /* struct clue */
    struct profile_report report;
    struct card_counters counters;
};
/* Reads --from. That it lacks the operator is an error only if the user has named one. */
bool review_read_profile(struct profiled *profiled, const struct session *session,
                         const struct source_model *source, const struct options *options,
                         GError **err);
void profiled_clear(struct profiled *profiled);
typedef struct profiled Profiled; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profiled, profiled_clear)

/* ---- review_output.c: where reviews go, as the flags have it ---- */

struct review_output {
    const struct options *options;
    enum language language;
    const char *base; /* the folder at which paths start */
    cJSON *json;
    cJSON *operators; /* in `json`, unless the user has named an operator */
    struct sarif sarif;
    GArray *rows; /* struct review_row */
    bool has_printed;
    bool says_no; /* to --strict */
};
/* `roots` are those of the operators' projects. */
void review_output_open(struct review_output *output, const struct options *options,
                        enum language language, const GArray *roots, cJSON *json);
/* Makes the review's paths, which start at `root`, start at the output's base. */
void review_output_rebase(const struct review_output *output, const char *root,
                          struct review *review);
/* Completes `report` with the paths of `recipe`, which start at `root`. */
void review_output_add(struct review_output *output, const char *root, const struct recipe *recipe,
                       struct review_report *report);
/* `root` is NULL if its project is unknown. */
void review_output_add_failure(struct review_output *output, const char *op, const char *root,
                               const GError *error);
void review_output_finish(struct review_output *output, enum status *status);
void review_output_clear(struct review_output *output);
typedef struct review_output ReviewOutput; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReviewOutput, review_output_clear)
