/* What measured samples say. A series is a list of struct case_time.
 *
 * A figure comes from medians, so that a reader can work it out from a report's table. Its interval
 * comes from the sweeps, since the samples of one turn share that turn's luck, and is widened where
 * need be to hold the figure. */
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

/* In all that follows, the two series have the same cases in the same order, and a case that does
 * not pass before is left out. */

/* The first case that passes before and not after, else -1. */
int series_lost_case(const GArray *before, const GArray *after);

/* The geometric mean of old median over new, and its 99% confidence interval, which comes from the
 * sweeps as pairs. NaN unless every case that passes before also passes after. */
struct gain {
    double speedup;
    double low;
    double high;
};
struct gain series_gain(const GArray *before, const GArray *after);

/* The same for series that were not taken together. The interval takes the samples as independent,
 * so it knows nothing of drift, and is NaN unless each case has UNPAIRED_SAMPLES on both sides. */
enum { UNPAIRED_SAMPLES = 5 };
struct gain series_gain_unpaired(const GArray *before, const GArray *after);

/* The gate's rule for measured times: that of speed_judge, but the gain is real if its lower bound
 * is above 1, and a loss beyond the limits that noise explains makes it no gain rather than a
 * regression. So does a lost case. */
struct speed speed_judge_measured(const GArray *before, const GArray *after,
                                  const struct gate_limits *limits);
