/* Times that were measured: on a card, or by the user's own command. */
#pragma once

#include "base/evidence.h"

/* How a measurement is taken. YAML: `timing:`. */
struct timing_settings {
    int warmup;  /* 10 calls of each case, before each sweep's samples */
    int samples; /* 30 of each case in all */
    int sweeps;  /* 10 turns of each side, in forward and reverse order by turns */
    bool graph;  /* a captured graph is replayed, in place of eager launches */
};
extern const struct record_type timing_settings_type;

/* One timed call. What is not known is NaN. */
struct time_sample {
    int sweep;
    double device_us; /* the union of its kernels' intervals: the only time that counts */
    double sum_us;    /* the sum of their durations */
    double host_us;   /* the wall clock around the call and its synchronisation */
};

enum case_status { CASE_PASS, CASE_FAIL, CASE_SKIP };
extern const char *const case_status_names[]; /* "pass", "fail", "skip" */

/* One implementation on one case. A list of these, one for each case, is a series. */
struct case_time {
    const char *name; /* as a CSV gives it; NULL for a case of optim's, which its position names */
    enum case_status status;
    const char *message; /* why it is no pass */
    GArray *samples;     /* struct time_sample; they mean nothing unless it is a pass */
    int launches;        /* of one call; 0 if unknown */
    int block_dim;       /* of its longest launch; 0 if unknown */
    GArray *pipe_shares; /* double, by enum pipe: fractions of that launch; NULL if unknown */
};
extern const struct record_type case_time_type;

/* Notes that a case is no pass. Its first failure stands for good, and outranks a skip. */
void case_time_mark(struct case_time *time, enum case_status status, const char *message);

const char *case_time_name(const struct case_time *time, guint position); /* interned */
bool series_has_pass(const GArray *series);

/* Series that were taken together, interleaved, on the same inputs and so in the same order. Times
 * of two measurements are never compared. */
struct measurement {
    GArray *before;
    GArray *after;     /* NULL if only one build was timed */
    GArray *reference; /* NULL if it was not timed */
};
extern const struct record_type measurement_type;
