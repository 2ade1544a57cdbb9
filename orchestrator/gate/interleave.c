#include "orchestrator/gate/interleave.h"

#include "base/process.h"
#include "orchestrator/gate/statistics.h"
#include "orchestrator/progress.h"

#include <math.h>

struct sides {
    const struct interleaving *plan;
    bool takes_part[ROLE_COUNT];
    GArray *series[ROLE_COUNT];
};

/* The same cases, yet to be measured. */
static GArray *blank_series(const GArray *model)
{
    GArray *series = NULL;

    EACH (struct case_time, time, model)
        APPEND(&series, &(struct case_time){.name = time->name});
    return series;
}

static const struct case_time *find_case(const GArray *turn, const char *name, guint position)
{
    if (position < LENGTH(turn) && AT(turn, struct case_time, position)->name == name)
        return AT(turn, struct case_time, position);
    EACH (struct case_time, time, name ? turn : NULL)
        if (time->name == name)
            return time;
    return NULL;
}

static bool has_real_times(const struct case_time *time)
{
    EACH (struct time_sample, sample, time->samples)
        if (!isfinite(sample->device_us) || sample->device_us <= 0)
            return false;
    return LENGTH(time->samples) > 0;
}

static void add_samples(struct case_time *total, const struct case_time *part, int sweep)
{
    EACH (struct time_sample, sample, part->samples) {
        struct time_sample *added = APPEND(&total->samples, sample);

        added->sweep = sweep;
    }
    if (!total->launches)
        total->launches = part->launches;
    if (!total->block_dim)
        total->block_dim = part->block_dim;
    if (!total->pipe_shares && part->pipe_shares)
        total->pipe_shares = g_array_copy(part->pipe_shares);
}

static void add_turn(GArray *series, const GArray *turn, int sweep)
{
    for (guint i = 0; i < LENGTH(series); i++) {
        struct case_time *total = AT(series, struct case_time, i);
        const struct case_time *part = find_case(turn, total->name, i);

        if (!part)
            case_time_mark(total, CASE_FAIL,
                           internf("it is missing from the results of sweep %d", sweep + 1));
        else if (part->status != CASE_PASS)
            case_time_mark(total, part->status, part->message);
        else if (!has_real_times(part))
            case_time_mark(total, CASE_FAIL,
                           internf("it has no time above zero in sweep %d", sweep + 1));
        else
            add_samples(total, part, sweep);
    }
}

static bool take_turn(struct sides *sides, enum side_role role, int sweep, int samples,
                      GError **err)
{
    GArray *turn = NULL, **series = &sides->series[role];
    bool ok =
        interrupt_check(err) && sides->plan->turn(sides->plan->context, role, samples, &turn, err);

    if (role == ROLE_REFERENCE && LENGTH(turn) == 0) {
        sides->takes_part[role] = false;
        record_list_free(&case_time_type, series);
    } else if (ok) {
        if (sweep == 0)
            *series = blank_series(role == ROLE_BEFORE ? turn : sides->series[ROLE_BEFORE]);
        add_turn(*series, turn, sweep);
    }
    record_list_free(&case_time_type, &turn);
    return ok;
}

/* Of the cases that pass; G_MAXUINT if none does. */
static guint fewest_samples(const GArray *series)
{
    guint fewest = G_MAXUINT;

    EACH (struct case_time, time, series)
        if (time->status == CASE_PASS)
            fewest = MIN(fewest, LENGTH(time->samples));
    return fewest;
}

/* How many samples each side is asked for in a sweep; 0 when there is nothing more to learn. Each
 * turn adds a sample to every case that still passes, so this comes to an end. */
static int samples_due(const struct sides *sides, int sweep)
{
    const struct timing_settings *settings = &sides->plan->settings;
    const GArray *before = sides->series[ROLE_BEFORE], *after = sides->series[ROLE_AFTER];
    int share = settings->samples / settings->sweeps;
    guint taken = MIN(fewest_samples(before), fewest_samples(after));

    if (sweep > 0 && (taken == G_MAXUINT || (after && series_lost_case(before, after) >= 0)))
        return 0;
    if (sweep < settings->sweeps)
        return share + (sweep < settings->samples % settings->sweeps);
    return taken < (guint)settings->samples ? share : 0;
}

static bool take_sweep(struct sides *sides, int sweep, int samples, GError **err)
{
    for (int i = 0; i < ROLE_COUNT; i++) {
        enum side_role role = (enum side_role)(sweep % 2 ? ROLE_COUNT - 1 - i : i);

        if (sides->takes_part[role] && !take_turn(sides, role, sweep, samples, err))
            return false;
    }
    return true;
}

/* Rows beyond those asked for do not shorten a measurement, and too few lengthen it. */
static void show_progress(const struct sides *sides, int sweeps_done)
{
    const struct timing_settings *settings = &sides->plan->settings;
    guint planned = (guint)(settings->samples * sweeps_done / settings->sweeps);
    guint taken = MIN(planned, fewest_samples(sides->series[ROLE_BEFORE]));

    progress_count(MIN(taken, (guint)settings->samples), (size_t)settings->samples);
}

bool interleave(const struct interleaving *interleaving, struct measurement *measurement,
                GError **err)
{
    struct sides sides = {.plan = interleaving};
    bool ok = true;

    for (int role = 0; role < ROLE_COUNT; role++)
        sides.takes_part[role] = interleaving->has_role[role];
    for (int sweep = 0, samples; ok && (samples = samples_due(&sides, sweep)) > 0; sweep++) {
        show_progress(&sides, sweep);
        ok = take_sweep(&sides, sweep, samples, err);
    }
    *measurement = (struct measurement){sides.series[ROLE_BEFORE], sides.series[ROLE_AFTER],
                                        sides.series[ROLE_REFERENCE]};
    if (!ok)
        record_clear(&measurement_type, measurement);
    return ok;
}
