/* Calls a build on samples, and grades the calls as far as that takes no comparing. */
#pragma once

#include "orchestrator/gate/grade.h"

/* One process's calls: the samples of a set from `first` on. */
struct pass {
    const struct session *session;
    const struct build *build;
    const struct sample_set *set;
    size_t first;
    int chip;
    int poison;
    bool is_patient;      /* it goes on after a time-out */
    bool is_judged;       /* against the baseline's grades, which the samples have */
    bool spares_presumed; /* it is the baseline's, and leaves out the samples of presume.h */
    int64_t instruction_limit;
    struct timing_request timing;
    const char *folder;         /* for its results; NULL if none are wanted */
    const struct pass *earlier; /* a call that was stopped in that pass is not made again */
    GArray *grades;
    bool is_chancy; /* some outcome may be due to the state of the machine */
};

/* Sets the last two fields, also if it fails. The files of the samples' inputs must be there. */
bool pass_make(struct pass *pass, GError **err);
/* The sample of its grade number `index`. */
struct sample *pass_sample(const struct pass *pass, size_t index);
