#include "orchestrator/calibrate/misfit.h"

#include "base/parallel.h"
#include "base/process.h"

#include <math.h>

#define SOURCED_DOUBT 0.25  /* a figure from another card or harness is good to about a quarter */
#define GUESSED_DOUBT 0.7   /* a guess is good to about a factor of two */
#define DEPENDENCE_FACTOR 4 /* wide, since a constant may lie hidden below a maximum */
#define NEGLIGIBLE_CHANGE 0.01 /* of a time, over that whole span */
#define LEAST_TIME_US 1e-6     /* the difference of two calls must have a logarithm */

double prior_doubt(const struct chip_constant *prior)
{
    return prior->calibrated ? SOURCED_DOUBT : GUESSED_DOUBT;
}

double huber_cost(double error, double doubt)
{
    double size = fabs(error) / doubt;

    return size <= HUBER_BEND ? size * size / 2 : HUBER_BEND * (size - HUBER_BEND / 2);
}

double huber_weight(double error, double doubt)
{
    return HUBER_BEND / MAX(HUBER_BEND, fabs(error) / doubt) / (doubt * doubt);
}

double point_scaled(const struct point *point, int constant, double factor)
{
    const struct chip_constant *prior = &point->fitter->problem->priors[constant];

    return CLAMP(point->values[constant] * factor, prior->least, prior->most);
}

double point_drift(const struct point *point, int constant)
{
    return log(point->values[constant] / point->fitter->problem->priors[constant].value);
}

/* ---- Replays ---- */

struct call_times {
    bool is_wanted;
    double us;
    double lower_us[MODEL_COUNT], higher_us[MODEL_COUNT]; /* with a factor */
};

struct sweep {
    const struct point *point;
    double factor; /* 0 for the point alone */
    struct call_times *times;
};

static bool replay_call(void *context, size_t index, GError **err)
{
    const struct sweep *sweep = context;
    const struct point *point = sweep->point;
    const struct fit_problem *problem = point->fitter->problem;
    const struct fit_call *call = AT(problem->calls, struct fit_call, index);
    struct call_times *times = &sweep->times[index];
    struct chip chip = *call->chip;

    if (!times->is_wanted)
        return true;
    for (int i = 0; i < MODEL_COUNT; i++)
        if (problem->priors[i].fits && !chip.model[i].is_own)
            chip.model[i].value = point->values[i];
    times->us = problem->time_us(call->subject, &chip);
    for (int i = 0; i < MODEL_COUNT && sweep->factor > 0; i++) {
        times->lower_us[i] = times->higher_us[i] = times->us;
        if (!point->is_free[i] || !point->fitter->depends[index][i])
            continue;
        chip.model[i].value = point_scaled(point, i, 1 / sweep->factor);
        times->lower_us[i] = problem->time_us(call->subject, &chip);
        chip.model[i].value = point_scaled(point, i, sweep->factor);
        times->higher_us[i] = problem->time_us(call->subject, &chip);
        chip.model[i].value = point->values[i];
    }
    return interrupt_check(err);
}

/* Times the calls of the rows that count, or of all. The list has a call of no time before its
 * first, for NO_CALL. */
static struct call_times *replay(const struct point *point, double factor, bool all, GError **err)
{
    const struct fit_problem *problem = point->fitter->problem;
    g_autofree struct call_times *list = g_new0(struct call_times, LENGTH(problem->calls) + 1);
    struct sweep sweep = {point, factor, list - NO_CALL};

    EACH (const struct fit_row, row, problem->rows)
        if (all || row->counts)
            sweep.times[row->call].is_wanted = sweep.times[row->less_call].is_wanted = true;
    return parallel_for(LENGTH(problem->calls), problem->jobs, replay_call, &sweep, err)
               ? g_steal_pointer(&list)
               : NULL;
}

static const struct call_times *times_of(const struct call_times *list, int call)
{
    return &list[call - NO_CALL];
}

static double error_of(const struct observation *observation, double us)
{
    return log(MAX(us, LEAST_TIME_US)) - observation->log_us;
}

static const struct fit_row *row_of(const struct point *point,
                                    const struct observation *observation)
{
    return AT(point->fitter->problem->rows, struct fit_row, observation->row);
}

static double row_us(const struct call_times *list, const struct fit_row *row)
{
    return times_of(list, row->call)->us - times_of(list, row->less_call)->us;
}

bool point_evaluate(struct point *point, GError **err)
{
    g_autofree struct call_times *list = replay(point, 0, false, err);

    if (!list)
        return false;
    point->cost = 0;
    EACH (struct observation, each, point->observations) {
        each->error = error_of(each, row_us(list, row_of(point, each)));
        point->cost += huber_cost(each->error, each->doubt);
    }
    for (int i = 0; i < MODEL_COUNT; i++)
        point->cost +=
            huber_cost(point_drift(point, i), prior_doubt(&point->fitter->problem->priors[i]));
    return true;
}

bool point_probe(struct point *point, double factor, GError **err)
{
    g_autofree struct call_times *list = replay(point, factor, false, err);

    EACH (struct observation, each, list ? point->observations : NULL) {
        const struct call_times *call = times_of(list, row_of(point, each)->call);
        const struct call_times *less = times_of(list, row_of(point, each)->less_call);

        for (int i = 0; i < MODEL_COUNT; i++) {
            double span = log(point_scaled(point, i, factor) / point_scaled(point, i, 1 / factor));

            each->lower[i] = error_of(each, call->lower_us[i] - less->lower_us[i]);
            each->higher[i] = error_of(each, call->higher_us[i] - less->higher_us[i]);
            each->slope[i] = span > 0 ? (each->higher[i] - each->lower[i]) / span : 0;
        }
    }
    return list != NULL;
}

/* ---- Points ---- */

/* A measurement that was repeated says little more than it did once. */
static void observe(GArray **observations, const GArray *rows, guint index)
{
    const struct fit_row *first = AT(rows, struct fit_row, index);
    struct observation observation = {.row = (int)index, .doubt = first->doubt};
    int count = 0;

    EACH (const struct fit_row, row, rows) {
        if (!row->counts || row->call != first->call || row->less_call != first->less_call)
            continue;
        if (row < first)
            return;
        observation.log_us += (log(row->card_us) - observation.log_us) / ++count;
        observation.doubt = MIN(observation.doubt, row->doubt);
    }
    APPEND(observations, &observation);
}

void point_open(struct point *point, const struct fitter *fitter)
{
    const struct fit_problem *problem = fitter->problem;

    *point = (struct point){.fitter = fitter};
    for (int i = 0; i < MODEL_COUNT; i++) {
        point->values[i] = problem->priors[i].value;
        point->is_free[i] = problem->priors[i].fits;
    }
    for (guint i = 0; i < LENGTH(problem->rows); i++)
        if (AT(problem->rows, struct fit_row, i)->counts)
            observe(&point->observations, problem->rows, i);
}

void point_clear(struct point *point)
{
    g_clear_pointer(&point->observations, g_array_unref);
}

/* ---- The fitter ---- */

struct fitter *fitter_open(const struct fit_problem *problem, GError **err)
{
    g_autoptr(Fitter) fitter = g_new(struct fitter, 1);
    g_auto(Point) priors = {0};
    int count = (int)LENGTH(problem->calls);

    *fitter = (struct fitter){problem, g_malloc_n(count, sizeof *fitter->depends)};
    for (int call = 0; call < count; call++)
        for (int i = 0; i < MODEL_COUNT; i++)
            fitter->depends[call][i] =
                !AT(problem->calls, struct fit_call, call)->chip->model[i].is_own;
    point_open(&priors, fitter);
    g_autofree struct call_times *list = replay(&priors, DEPENDENCE_FACTOR, false, err);

    if (!list)
        return NULL;
    for (int call = 0; call < count; call++) {
        const struct call_times *times = times_of(list, call);

        for (int i = 0; i < MODEL_COUNT && times->is_wanted; i++)
            fitter->depends[call][i] =
                fabs(log(times->higher_us[i] / times->lower_us[i])) > NEGLIGIBLE_CHANGE;
    }
    return g_steal_pointer(&fitter);
}

void fitter_free(struct fitter *fitter)
{
    g_free(fitter->depends);
    g_free(fitter);
}

bool fitter_predict(const struct fitter *fitter, const struct fit *fit, double *rows_us,
                    GError **err)
{
    g_auto(Point) point = {0};

    point_open(&point, fitter);
    for (int i = 0; i < MODEL_COUNT && fit; i++)
        point.values[i] = fit->constants[i].value;
    g_autofree struct call_times *list = replay(&point, 0, true, err);

    EACH (const struct fit_row, row, list ? fitter->problem->rows : NULL)
        *rows_us++ = row_us(list, row);
    return list != NULL;
}
