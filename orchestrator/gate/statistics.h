/* What measured samples say. A series is a list of struct case_time. */
#pragma once

#include "base/timing.h"
#include "orchestrator/gate/speed.h"

/* Of one case. All are NaN unless it is a pass, and where too little is known. */
struct time_summary {
    double median_us; /* of device time: its latency */
    double low_us;    /* a 99% confidence interval of that median */
    double high_us;
    double spread; /* the interquartile range, over the median */
    double sum_us; /* medians of the other two clocks */
    double host_us;
    int count;
};
struct time_summary time_summarise(const struct case_time *time);

/* The geometric mean of old median over new, and its 99% confidence interval, which comes from the
 * sweeps as pairs. NaN unless every case that passes before also passes after. */
struct gain {
    double speedup;
    double low;
    double high;
};
struct gain series_gain(const GArray *before, const GArray *after);

/* The gate's rule for measured times: that of speed_judge, but the gain is real if its lower bound
 * is above 1. The two series have the same cases in the same order. */
struct speed speed_judge_measured(const GArray *before, const GArray *after,
                                  const struct gate_limits *limits);
