#include "orchestrator/gate/speed.h"

#include "orchestrator/gate/doubts.h"

#include <math.h>

double speed_ratio(double before_us, double after_us)
{
    const double instant_us = 1e-3;

    return MAX(before_us, instant_us) / MAX(after_us, instant_us);
}

static double time_at(const GArray *evidence, guint index)
{
    return AT(evidence, struct evidence, index)->time_us;
}

double speed_mean(const GArray *before, const GArray *after)
{
    double logs = 0;

    if (LENGTH(before) == 0 || before->len != LENGTH(after))
        return NAN;
    for (guint i = 0; i < before->len; i++)
        logs += log(speed_ratio(time_at(before, i), time_at(after, i)));
    return exp(logs / before->len);
}

static double loss_percent(const struct time_change *change)
{
    return 100 * (speed_ratio(change->after_us, change->before_us) - 1);
}

bool speed_regresses(const struct time_change *change, const struct gate_limits *limits)
{
    return loss_percent(change) > limits->regression_percent &&
           change->after_us - change->before_us > limits->regression_us;
}

/* A sure loss comes before one that may be noise, and then the larger one. */
static bool is_worse(const struct time_change *change, const struct time_change *other)
{
    if (change->may_be_noise != other->may_be_noise)
        return other->may_be_noise;
    return loss_percent(change) > loss_percent(other);
}

struct speed speed_of_changes(const GArray *changes, const struct gate_limits *limits)
{
    struct speed speed = {SPEED_NO_GAIN, .regressed_case = -1};
    const struct time_change *worst = NULL;
    double logs = 0;
    int count = 0;

    for (guint i = 0; i < LENGTH(changes); i++) {
        const struct time_change *change = AT(changes, struct time_change, i);
        double loss = loss_percent(change);

        if (isnan(change->before_us) || isnan(change->after_us))
            continue;
        count++;
        logs += log(speed_ratio(change->before_us, change->after_us));
        speed.faster += loss < -limits->tie_percent;
        speed.slower += loss > limits->tie_percent;
        if (speed_regresses(change, limits) && (!worst || is_worse(change, worst))) {
            worst = change;
            speed.regressed_case = (int)i;
        }
    }
    speed.speedup = count ? exp(logs / count) : NAN;
    if (worst)
        speed.verdict = worst->may_be_noise ? SPEED_NO_GAIN : SPEED_REGRESSION;
    else if (speed.faster > speed.slower && speed.speedup > 1)
        speed.verdict = SPEED_FASTER;
    return speed;
}

/* The model's own time for no scenario. */
static double time_in(const GArray *evidence, guint index, const char *scenario)
{
    return scenario ? evidence_scenario_us(AT(evidence, struct evidence, index), scenario)
                    : time_at(evidence, index);
}

static struct speed judge_in(const char *scenario, const GArray *before, const GArray *after,
                             const struct gate_limits *limits)
{
    g_autoptr(GArray) changes = NULL;

    for (guint i = 0; LENGTH(before) == LENGTH(after) && i < LENGTH(before); i++)
        APPEND(&changes, (&(struct time_change){time_in(before, i, scenario),
                                                time_in(after, i, scenario), false}));
    struct speed speed = speed_of_changes(changes, limits);

    if (speed.verdict == SPEED_FASTER && speed.speedup < 1 + limits->min_gain_percent / 100)
        speed.verdict = SPEED_NO_GAIN;
    return speed;
}

struct speed speed_judge(const GArray *before, const GArray *after,
                         const struct gate_limits *limits)
{
    struct speed speed = judge_in(NULL, before, after, limits);

    if (speed.verdict != SPEED_FASTER)
        return speed;
    EACH (const struct scenario_time, scenario, AT(after, struct evidence, 0)->scenarios) {
        struct speed doubted = judge_in(scenario->name, before, after, limits);

        if (doubted.verdict == SPEED_FASTER || isnan(doubted.speedup) ||
            !doubt_applies(scenario->name, speed.speedup) ||
            (speed.doubt && doubted.speedup >= speed.doubted_speedup))
            continue;
        speed.verdict = SPEED_NEEDS_CARD;
        speed.doubt = scenario->name;
        speed.doubted_speedup = doubted.speedup;
        speed.regressed_case = doubted.regressed_case;
    }
    return speed;
}
