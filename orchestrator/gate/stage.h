/* A stage fills in the samples of a set: with values, or with the baseline's grades.
 *
 * What it says of the samples is remembered. When that is recalled the stage is not taken, and so
 * the files of its tensors are missing until someone needs them. A run that finds all its grades in
 * the cache never does. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

struct stage {
    /* Sets `*is_chancy` if what came of it may be due to the state of the machine. */
    bool (*take)(const struct stage *stage, struct sample_set *set, bool *is_chancy, GError **err);
    const char *name; /* differs between stages that would do different things */
    const struct session *session;
    const struct build *build; /* the one that it calls, which must outlive the set; or NULL */
    size_t first;              /* it fills in the samples from this one on */
};

/* Takes the stage, or recalls it. */
bool stage_pass(const struct stage *stage, struct sample_set *set, GError **err);
/* Makes the files that recalled stages have left out. Any thread. */
bool stages_catch_up(const struct sample_set *set, GError **err);
void backlog_free(struct backlog *backlog);

/* Stands for the samples with their tensors' elements, and for how they are to be called. NULL if
 * the results of calls on them may not be remembered. */
const char *identity_of_set(const struct sample_set *set);
