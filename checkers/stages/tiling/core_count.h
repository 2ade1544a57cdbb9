/* A wrong number of cores has four causes, each with a rule and a remedy of its own. They are told
 * apart in one place, so that an operator gets one of them at most. */
#pragma once

#include "checkers/gain.h"

enum core_cause {
    CAUSE_NONE,
    CAUSE_LOW_LIMIT,   /* 1.1 */
    CAUSE_NO_SPLIT,    /* 1.4 */
    CAUSE_SMALL_INPUT, /* 1.6 */
    CAUSE_SHORT_AXIS,  /* 1.7 */
};

/* What the cases say of one cause. */
struct core_diagnosis {
    enum verdict verdict; /* how its rule ends if `at` is nowhere */
    struct location at;
    struct prospect prospect;
    int used;   /* cores, in the best case */
    int better; /* the count that gains most there */
};
/* The subject must have evidence. */
struct core_diagnosis core_diagnosis_of(const struct check *check, enum core_cause cause);

/* A shorter case is mostly launch, and belongs to 1.6. */
#define SHORT_CASE_US 5.0

/* Has the source, or a card's profile, work that would pay for more cores? If not, `verdict` is how
 * a rule without a run ends. */
bool may_need_more_cores(const struct subject *subject, enum verdict *verdict);
