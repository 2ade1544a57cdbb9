/* What the baseline's own results on a sample demand of a candidate. */
#pragma once

#include "orchestrator/gate/sample.h"

enum objection_kind {
    OBJECTION_NONE,
    OBJECTION_BUILD, /* of a kernel that is only built once a case needs it */
    OBJECTION_FAULT,
    OBJECTION_PRECISION,
    OBJECTION_UNSUPPORTED,
};

/* The first reason why a candidate may not be kept. */
struct objection {
    enum objection_kind kind;
    struct location at;
    const char *message;
    const char *guard; /* that a fault breaks */
};

/* Whether it says only that the code could not be built or run, and nothing of its results. */
static inline bool objection_is_inability(struct objection objection)
{
    return objection.kind == OBJECTION_BUILD || objection.kind == OBJECTION_UNSUPPORTED;
}

/* What holds for the baseline over a whole exam. Each list has a struct fault for each mistake. */
struct standing {
    GArray *perf_errors;  /* errors that it has on the user's own cases */
    GArray *any_faults;   /* errors and warnings that it has on any sample that counts */
    GArray *any_errors;   /* errors that it has on any sample at all */
    bool allows_warnings; /* for a first look, before all the baseline's own are known */
};

void standing_clear(struct standing *standing);
typedef struct standing Standing;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Standing, standing_clear)

/* Adds what the baseline did on `set`. The user's cases come first. */
void standing_add(struct standing *standing, const struct sample_set *set);

/* Whether the baseline gets the sample right on that chip, so that a candidate must too. */
bool standing_counts(const struct standing *standing, const struct sample *sample, int chip);

struct objection standing_object(const struct standing *standing, const struct sample *sample,
                                 int chip, const struct grade *grade);
