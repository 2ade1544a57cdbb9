/* Proposers come up with a round's change. They judge nothing for good: the gate does. */
#pragma once

#include "orchestrator/gate/baseline.h"
#include "rewrites/rewrites.h"

/* What a proposer is told. */
struct brief {
    const struct session *session;
    const struct baseline *baseline; /* in the simulator; NULL if that cannot screen this code */
    const char *tree;                /* a private copy of the last kept round */
    const struct subject *subject;   /* that code, with its evidence on the user's cases */
    const GArray *evidence;          /* the same evidence, as a list */
    const struct review *review;
    const GArray *failed_ideas; /* strings: those of reverted rounds, never to be repeated */
    /* Strings: ideas whose constants decide the results. The search adds to them. May be NULL. */
    GArray **barred_ideas;
    bool is_measured; /* the gate times on a card, or by the user's commands */
    bool is_last_round;

    /* For a repair: the round's idea, and the variants of it that the gate has refused. */
    const char *idea;
    const GArray *failed_variants;
    int round;
};

struct proposal {
    const char *idea; /* NULL if there is nothing to propose */
    const char *variant;
    const char *rule;
    struct plan plan;
    double expected_speedup; /* simulated; NaN if unknown */
    struct text problem;     /* why the change could not be made, though it is the round's */
    int replays;             /* the round of a simulated run that it is; or 0 */

    /* What was looked at, also when nothing is proposed. */
    int screened;
    double best_speedup; /* of a candidate that ran, even one that is not worth a round; or NaN */
    struct text best_title;
    int left_out;        /* ideas for which the budget had no room */
    struct text failure; /* why the last candidate that was put out was; or no text */
    struct text failed_title;
};
extern const struct record_type proposal_type;

/* A change that only a card can judge. */
struct suggestion {
    const char *idea;
    const char *rule;
    struct plan plan;
    GArray *changes; /* struct file_change */
};

struct proposer {
    const char *name;
    int attempts; /* at one round: more than one if it can repair */
    /* Makes its change in `brief->tree`, and overwrites `proposal`. */
    bool (*propose)(const struct proposer *proposer, const struct brief *brief,
                    struct proposal *proposal, GError **err);
    const void *data;
    /* A new list of struct suggestion, each a change to `brief->tree` by itself. May be NULL. */
    GArray *(*suggest)(const struct brief *brief);
};

/* optim's own rewrites and knobs, screened in the simulator. */
extern const struct proposer search_proposer;
/* As ideas_find(), with the knobs that the operator's settings state. */
GArray *search_ideas(const struct session *session, const struct subject *subject,
                     const struct review *review);
/* A short search among `ideas`, which changes nothing. Sets the id and the simulated gain of the
 * best whose results are right on the user's cases; the id is NULL if none is worth a round. */
bool search_gain(const struct brief *brief, const GArray *ideas, const char **idea, double *speedup,
                 GError **err);

/* A user's diff. It is never repaired. */
struct patch {
    const char *path;
    const char *shown_as;
};
struct proposer patch_proposer(const struct patch *patch);
