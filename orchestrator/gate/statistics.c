/* The work is done on logarithms of times, where drift is a shift and a speedup a difference. */
#include "orchestrator/gate/statistics.h"

#include "orchestrator/gate/estimate.h"

#include <math.h>

static const double confidence = 0.99;
/* This only names a loss, which reverts a change whether it is sure or not. */
static const double loss_confidence = 0.95;

static const struct gain unknown_gain = {NAN, NAN, NAN};

static bool passes(const struct case_time *time)
{
    return time->status == CASE_PASS && LENGTH(time->samples) > 0;
}

static const struct case_time *case_at(const GArray *series, guint index)
{
    return AT(series, struct case_time, index);
}

/* What one of the clocks read, where that is known. */
#define READINGS(time, clock) readings(time, offsetof(struct time_sample, clock))
static GArray *readings(const struct case_time *time, size_t offset)
{
    GArray *values = NULL;

    EACH (struct time_sample, sample, passes(time) ? time->samples : NULL) {
        const double *value = (const double *)((const char *)sample + offset);

        if (!isnan(*value))
            APPEND(&values, value);
    }
    return values;
}

static double median_us(const struct case_time *time)
{
    g_autoptr(GArray) values = READINGS(time, device_us);

    return quantile(values, 0.5);
}

/* How far apart two samples of one turn usually are: about one standard deviation, whatever the
 * drift. */
static double usual_step(const GArray *samples)
{
    g_autoptr(GArray) steps = NULL;

    for (guint i = 1; i < samples->len; i++) {
        const struct time_sample *sample = AT(samples, struct time_sample, i), *last = sample - 1;

        if (sample->sweep == last->sweep)
            APPEND(&steps, &(double){fabs(log(sample->device_us / last->device_us))});
    }
    return steps ? quantile(steps, 0.5) : 0;
}

/* The mean, once stragglers are pulled in to within `reach` of the median. The median itself would
 * waste a quarter of what three samples say, and the plain mean would follow one wild sample. */
static double turn_level(GArray *logs, double reach)
{
    double median = quantile(logs, 0.5), sum = 0;

    EACH (double, value, logs)
        sum += CLAMP(*value - median, -reach, reach);
    return median + sum / logs->len;
}

/* One double for each turn of a case that passes. Samples are in the order of their sweeps. */
static GArray *turn_levels(const struct case_time *time)
{
    g_autoptr(GArray) logs = NULL;
    GArray *levels = NULL;
    double reach = 2 * usual_step(time->samples);

    EACH (struct time_sample, sample, time->samples) {
        APPEND(&logs, &(double){log(sample->device_us)});
        if (sample + 1 == array_end(time->samples) || sample[1].sweep != sample->sweep) {
            APPEND(&levels, &(double){turn_level(logs, reach)});
            g_array_set_size(logs, 0);
        }
    }
    return levels;
}

/* The interval of an estimated logarithm, widened to hold `figure`. */
static struct gain bracket(double figure, struct estimate estimate, double level)
{
    double margin = estimate_margin(estimate, level);

    if (isnan(margin))
        return (struct gain){figure, NAN, NAN};
    return (struct gain){figure, fmin(figure, exp(estimate.value - margin)),
                         fmax(figure, exp(estimate.value + margin))};
}

struct time_summary time_summarise(const struct case_time *time)
{
    g_autoptr(GArray) device = READINGS(time, device_us);
    g_autoptr(GArray) sums = READINGS(time, sum_us);
    g_autoptr(GArray) host = READINGS(time, host_us);
    g_autoptr(GArray) levels = passes(time) ? turn_levels(time) : NULL;
    double median = quantile(device, 0.5);
    double middle_half = quantile(device, 0.75) - quantile(device, 0.25);
    struct gain interval = bracket(median, estimate_trimmed(levels), confidence);

    return (struct time_summary){.median_us = median,
                                 .low_us = interval.low,
                                 .high_us = interval.high,
                                 .spread = LENGTH(device) > 1 ? middle_half / median : NAN,
                                 .sum_us = quantile(sums, 0.5),
                                 .host_us = quantile(host, 0.5),
                                 .count = (int)LENGTH(device)};
}

int series_lost_case(const GArray *before, const GArray *after)
{
    for (guint i = 0; i < LENGTH(before); i++)
        if (passes(case_at(before, i)) && (i >= LENGTH(after) || !passes(case_at(after, i))))
            return (int)i;
    return -1;
}

/* The cases that two series are compared on. */
struct pair {
    const struct case_time *before;
    const struct case_time *after;
};

/* Empty if a case was lost. */
static GArray *pairs_of(const GArray *before, const GArray *after)
{
    GArray *pairs = NULL;

    if (series_lost_case(before, after) >= 0)
        return NULL;
    for (guint i = 0; i < LENGTH(before); i++)
        if (passes(case_at(before, i)))
            APPEND(&pairs, (&(struct pair){case_at(before, i), case_at(after, i)}));
    return pairs;
}

static double mean_speedup(const GArray *pairs)
{
    double logs = 0;

    EACH (struct pair, pair, pairs)
        logs += log(speed_ratio(median_us(pair->before), median_us(pair->after)));
    return exp(logs / pairs->len);
}

/* The cases are averaged within each sweep first, so noise that they share is not taken for
 * agreement. The trimming drops the sweep that a sudden change of speed falls into. */
static struct estimate paired_estimate(const GArray *pairs)
{
    g_autoptr(GArray) gains = g_array_new(false, true, sizeof(double));
    guint sweeps = G_MAXUINT;

    EACH (struct pair, pair, pairs) {
        g_autoptr(GArray) before = turn_levels(pair->before);
        g_autoptr(GArray) after = turn_levels(pair->after);

        sweeps = MIN(sweeps, MIN(before->len, after->len));
        g_array_set_size(gains, sweeps);
        for (guint i = 0; i < sweeps; i++)
            *AT(gains, double, i) += (*AT(before, double, i) - *AT(after, double, i)) / pairs->len;
    }
    return estimate_trimmed(gains);
}

static struct gain paired_gain(const GArray *pairs, double level)
{
    return pairs ? bracket(mean_speedup(pairs), paired_estimate(pairs), level) : unknown_gain;
}

struct gain series_gain(const GArray *before, const GArray *after)
{
    g_autoptr(GArray) pairs = pairs_of(before, after);

    return paired_gain(pairs, confidence);
}

static struct gain single_gain(struct pair pair, double level)
{
    g_autoptr(GArray) pairs = NULL;

    if (passes(pair.before) && passes(pair.after))
        APPEND(&pairs, &pair);
    return paired_gain(pairs, level);
}

static struct estimate unpaired_level(const struct case_time *time)
{
    g_autoptr(GArray) logs = READINGS(time, device_us);

    if (LENGTH(logs) < UNPAIRED_SAMPLES)
        return (struct estimate){NAN, NAN, 0};
    EACH (double, value, logs)
        *value = log(*value);
    return estimate_trimmed(logs);
}

struct gain series_gain_unpaired(const GArray *before, const GArray *after)
{
    g_autoptr(GArray) pairs = pairs_of(before, after);
    struct estimate sum = {0};

    EACH (struct pair, pair, pairs) {
        sum = estimate_add(sum, 1.0 / pairs->len, unpaired_level(pair->before));
        sum = estimate_add(sum, -1.0 / pairs->len, unpaired_level(pair->after));
    }
    return pairs ? bracket(mean_speedup(pairs), sum, confidence) : unknown_gain;
}

struct speed speed_judge_measured(const GArray *before, const GArray *after,
                                  const struct gate_limits *limits)
{
    g_autoptr(GArray) changes = NULL;
    struct gain gain = series_gain(before, after);

    for (guint i = 0; !isnan(gain.speedup) && i < MIN(before->len, after->len); i++) {
        struct pair pair = {case_at(before, i), case_at(after, i)};
        struct time_change change = {median_us(pair.before), median_us(pair.after), false};

        change.may_be_noise =
            speed_regresses(&change, limits) && single_gain(pair, loss_confidence).high >= 1;
        APPEND(&changes, &change);
    }
    struct speed speed = speed_of_changes(changes, limits);

    if (speed.verdict == SPEED_FASTER && !(gain.low > 1))
        speed.verdict = SPEED_NO_GAIN;
    return speed;
}
