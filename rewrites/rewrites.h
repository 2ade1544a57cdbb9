/* Rewrites turn findings into ideas: families of edits with a few knobs. They run nothing; the
 * search in orchestrator/propose/ picks the knobs' values, and the gate decides. */
#pragma once

#include "checkers/review.h"

/* What a change is for. The proposer adds the files, the expected gain and the way back. */
struct plan {
    struct text title;      /* imperative, under 60 characters: the commit's subject */
    struct text hypothesis; /* why it should be faster, with the evidence */
    struct text change;     /* what is edited, by name, with the chosen values */
    struct text risk;
};

struct knob {
    const char *name;
    GArray *values; /* int64_t: one or more, the most promising first */
    bool reshapes;  /* no two values give sources that differ only in a number */
    /* If it is one of the source's own numbers, which may decide the results: its value. Else 0. */
    int64_t present;
};

/* One value of a knob where the first tensor has fewer than `threshold` elements, and one above. */
struct size_rule {
    int64_t threshold, small, large;
};

enum { IDEA_MAX_KNOBS = 4 };

struct idea {
    const char *id;          /* the same for the same idea in a later round: "retile:KernelAdd" */
    const char *rule;        /* the rule that it serves most */
    const char *second_rule; /* another whose findings it mends; or NULL */
    struct knob knobs[IDEA_MAX_KNOBS];
    size_t knob_count; /* may be 0 */
    /* The simulator cannot judge it: a simulated run checks it with each knob's first value, and
     * offers it as a patch. Only a measured run spends a round on it. */
    bool needs_card;
    bool is_stated; /* its knobs are the user's, so every combination is worth a try */

    /* The changed files (struct file_change) and the plan for one value of each knob. Returns
     * false if that combination makes no sense or changes nothing. Safe on any thread. */
    bool (*render)(const struct idea *idea, const int64_t *values, GArray **changes,
                   struct plan *plan);
    /* The same for a rule on its one knob; NULL if it can write none. */
    bool (*render_rule)(const struct idea *idea, struct size_rule rule, GArray **changes,
                        struct plan *plan);
    void *data;
    GDestroyNotify free_data;
};

/* Every idea that applies (struct idea), the most promising first. They borrow from `subject`. */
GArray *ideas_find(const struct subject *subject, const struct review *review);
/* Those that serve one finding; NULL if none. */
GArray *ideas_for(const struct subject *subject, const struct finding *finding);
/* Whether there are any, as far as can be told at the cost of a review. */
bool ideas_exist(const struct subject *subject, const struct finding *finding);
void ideas_free(GArray *ideas);
