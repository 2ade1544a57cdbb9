/* The result of checking one build on the precision cases, as records and reports hold it. */
#pragma once

#include "base/own_tests.h"
#include "orchestrator/gate/sample.h"

struct precision_row {
    enum sample_kind kind;
    enum fill fill;
    const char *shapes;
    const char *dtypes;
    int64_t elements;
    bool counted; /* else it is reported and left out */
    bool passed;
    bool by_reference;  /* else its expected values are the baseline's */
    bool one_chip_only; /* it counts, but the baseline is not right on the other number of cores */
    bool newly_taken;   /* the baseline refused it, and nothing says whether this answer is right */
    enum verdict verdict; /* the worst over both chips */
    const char *message;
    struct deviation deviation; /* of the output that is furthest from its limit */
};

/* Whether it is left out although the operator takes it, has ordinary values and goes wrong. */
bool row_is_failed_aside(const struct precision_row *row);

struct precision {
    bool ran;
    GArray *rows;   /* struct precision_row; the user's cases come first */
    GArray *faults; /* struct fault, each with the case that showed it first */
    GArray *unchecked_dtypes;
    GArray *ignored_outputs; /* names of those that some case marks `ignore` */

    /* In a measured run. */
    int card_calls;         /* of each row; with 0, the rows are the simulator's */
    int screened_cases;     /* that count in the simulator */
    struct text unscreened; /* why the simulator ran none */
    struct own_tests tests;
};
extern const struct record_type precision_type;

/* Adds the ids of the checks that a measured run's precision lacks. */
void precision_list_unchecked(const struct precision *precision, GArray **ids);

struct precision_counts {
    int run; /* those that count */
    int failed;
    int imprecise;
    int distinct_shapes;
    int by_reference;
    int one_chip_only;
    int newly_taken;
    int refused;         /* left out: the host does not take them */
    int left_out;        /* for any other reason */
    int uncounted_wrong; /* of those, cases that it gets wrong or stops on */
    int repaired;        /* of those, cases that it gets right */
};
struct precision_counts precision_count(const struct precision *precision);
