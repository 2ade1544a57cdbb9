/* The search for the constants, and what the rows say of each. */
#include "orchestrator/calibrate/matrix.h"
#include "orchestrator/calibrate/misfit.h"
#include "orchestrator/gate/estimate.h"

#include <math.h>
#include <string.h>

const char *const standing_names[] = {"fixed",   "undetermined", "bounded",
                                      "one_row", "determined",   NULL};

/* The model is full of maxima, so its slopes jump. Wide probes see past the jumps, and narrow ones
 * then settle the result. */
static const double probe_factors[] = {1.5, 1.15, 1.04};

enum { STEPS_FOR_A_PROBE = 6, TRIES_FOR_A_STEP = 6 };
#define WORTHWHILE_GAIN 0.02 /* of cost */
#define LONGEST_STEP 1.0     /* as a logarithm */

#define DEVIATION_PER_MEDIAN 1.4826 /* of the size of normal errors */
#define JUDGING_FACTOR 1.1
#define DETERMINED_DOUBT 0.2  /* two standard errors then stay within a factor of 1.5 */
#define DETERMINED_SHARE 0.7  /* of the prior's doubt: the rows say as much as the prior does */
#define REFUTING_DOUBTS 2.0   /* a value this many standard errors away is ruled out */
#define NOTICEABLE_SLOPE 0.02 /* a row "depends" on a constant from here on */

static const struct chip_constant *prior_of(const struct point *point, int constant)
{
    return &point->fitter->problem->priors[constant];
}

/* What the rows, but for `without`, know about the constants that are `included`. */
static void add_rows(struct matrix *matrix, const struct point *point, const bool *included,
                     const struct observation *without, double trust)
{
    EACH (const struct observation, each, point->observations)
        if (each != without)
            matrix_add_square(matrix, each->slope, trust * huber_weight(each->error, each->doubt),
                              included);
}

/* ---- The search: Levenberg and Marquardt's, reweighted at each step ---- */

static double prior_weight(const struct point *point, int constant)
{
    return huber_weight(point_drift(point, constant), prior_doubt(prior_of(point, constant)));
}

static double downhill(const struct point *point, int constant)
{
    double slope = prior_weight(point, constant) * point_drift(point, constant);

    EACH (const struct observation, each, point->observations)
        slope += huber_weight(each->error, each->doubt) * each->error * each->slope[constant];
    return -slope;
}

static void take_step(struct point *point, double damping)
{
    g_autofree struct matrix *matrix = g_new0(struct matrix, 1);
    double pull[MODEL_COUNT];
    bool moves[MODEL_COUNT];

    for (int i = 0; i < MODEL_COUNT; i++) {
        pull[i] = downhill(point, i);
        moves[i] =
            point->is_free[i] && point_scaled(point, i, pull[i] > 0 ? 2 : 0.5) != point->values[i];
        matrix->at[i][i] = prior_weight(point, i) + damping;
    }
    add_rows(matrix, point, moves, NULL, 1);
    matrix_invert(matrix);
    for (int i = 0; i < MODEL_COUNT; i++) {
        double step = 0;

        for (int j = 0; j < MODEL_COUNT; j++)
            step += matrix->at[i][j] * pull[j];
        if (moves[i])
            point->values[i] =
                point_scaled(point, i, exp(CLAMP(step, -LONGEST_STEP, LONGEST_STEP)));
    }
}

/* Tries ever shorter steps, and takes the first that lowers the cost. */
static bool improve(struct point *point, GError **err)
{
    for (int attempt = 0; attempt < TRIES_FOR_A_STEP; attempt++) {
        g_auto(Point) next = *point;

        next.observations = g_array_copy(point->observations);
        take_step(&next, pow(6, attempt) - 1);
        if (!point_evaluate(&next, err))
            return false;
        if (next.cost < point->cost) {
            struct point last = *point;

            *point = next;
            next = last;
            break;
        }
    }
    return true;
}

static bool descend(struct point *point, size_t first_probe, GError **err)
{
    if (!point_evaluate(point, err))
        return false;
    for (size_t probe = first_probe; probe < G_N_ELEMENTS(probe_factors); probe++) {
        double before = INFINITY;

        for (int i = 0; i < STEPS_FOR_A_PROBE && before - point->cost > WORTHWHILE_GAIN; i++) {
            before = point->cost;
            if (!point_probe(point, probe_factors[probe], err) || !improve(point, err))
                return false;
        }
    }
    return true;
}

/* ---- What the rows determine ---- */

/* How many times further off the rows are than their doubts allow, and at least 1. Rows that the
 * model does not explain say that much less about its constants. */
static double scatter(const struct point *point)
{
    g_autoptr(GArray) sizes = NULL;

    EACH (const struct observation, each, point->observations)
        APPEND(&sizes, &(double){fabs(each->error) / each->doubt});
    return sizes ? MAX(1, DEVIATION_PER_MEDIAN * quantile(sizes, 0.5)) : 1;
}

/* Each constant's standard error, with the other free ones left to make up for it. */
static void find_doubts(const struct point *point, const struct observation *without,
                        double *doubts)
{
    g_autofree struct matrix *matrix = g_new0(struct matrix, 1);

    for (int i = 0; i < MODEL_COUNT; i++)
        matrix->at[i][i] = pow(prior_doubt(prior_of(point, i)), -2);
    add_rows(matrix, point, point->is_free, without, pow(scatter(point), -2));
    matrix_invert(matrix);
    for (int i = 0; i < MODEL_COUNT; i++)
        doubts[i] = sqrt(matrix->at[i][i]);
}

/* Above 1, the constant is not determined. */
static double vagueness(const struct point *point, int constant, double doubt)
{
    return doubt / MIN(DETERMINED_DOUBT, DETERMINED_SHARE * prior_doubt(prior_of(point, constant)));
}

/* Returns the undetermined constants to their priors, the vaguest first: of two that show only as
 * their sum, one is then left to carry it. One stays free whose prior the rows refute. False if
 * there was none to return. */
static bool hold_undetermined(struct point *point)
{
    for (bool has_held = false;; has_held = true) {
        double doubts[MODEL_COUNT], most = 1;
        int vaguest = -1;

        find_doubts(point, NULL, doubts);
        for (int i = 0; i < MODEL_COUNT; i++)
            if (point->is_free[i] && vagueness(point, i, doubts[i]) > most &&
                fabs(point_drift(point, i)) < REFUTING_DOUBTS * doubts[i]) {
                most = vagueness(point, i, doubts[i]);
                vaguest = i;
            }
        if (vaguest < 0)
            return has_held;
        point->is_free[vaguest] = false;
        point->values[vaguest] = prior_of(point, vaguest)->value;
    }
}

static int count_rows(const struct point *point, int constant)
{
    int count = 0;

    EACH (const struct observation, each, point->observations)
        count += fabs(each->slope[constant]) >= NOTICEABLE_SLOPE;
    return count;
}

static void judge_constants(const struct point *point, struct fit *fit)
{
    double doubts[MODEL_COUNT];

    find_doubts(point, NULL, doubts);
    for (int i = 0; i < MODEL_COUNT; i++) {
        struct fitted_constant *constant = &fit->constants[i];

        *constant = (struct fitted_constant){point->values[i], .doubt = NAN};
        if (!point->is_free[i]) {
            constant->standing = prior_of(point, i)->fits ? STANDING_UNDETERMINED : STANDING_FIXED;
            continue;
        }
        constant->standing =
            vagueness(point, i, doubts[i]) > 1 ? STANDING_BOUNDED : STANDING_DETERMINED;
        constant->doubt = doubts[i];
        constant->rows = count_rows(point, i);
    }
}

/* A constant rests on a row that holds more than half of what is known of it, if it is not
 * determined without that row. Of several such, the one that depends on it most is named. */
static void find_sole_rows(const struct point *point, struct fit *fit)
{
    double steepest[MODEL_COUNT] = {0};

    EACH (const struct observation, each, point->observations) {
        double doubts[MODEL_COUNT];

        find_doubts(point, each, doubts);
        for (int i = 0; i < MODEL_COUNT; i++) {
            struct fitted_constant *constant = &fit->constants[i];

            if (constant->standing < STANDING_ONE_ROW || vagueness(point, i, doubts[i]) <= 1 ||
                doubts[i] <= G_SQRT2 * constant->doubt || fabs(each->slope[i]) < steepest[i])
                continue;
            steepest[i] = fabs(each->slope[i]);
            constant->standing = STANDING_ONE_ROW;
            constant->sole_row = each->row;
        }
    }
}

/* One row can be fitted by any constant, so it counts only where the prior bears it out. */
static bool is_calibrated(const struct point *point, int constant, enum standing standing)
{
    const struct chip_constant *prior = prior_of(point, constant);

    if (standing < STANDING_BOUNDED)
        return prior->calibrated;
    if (standing == STANDING_ONE_ROW)
        return fabs(point_drift(point, constant)) <= HUBER_BEND * prior_doubt(prior);
    return standing == STANDING_DETERMINED;
}

/* A slope at a jump says nothing of the flat side, so the gate's own halving and doubling is tried.
 * The end of a constant's range bounds it as well as a row does. */
static bool find_bounded(struct point *point, struct fit *fit, GError **err)
{
    if (!point_probe(point, 2, err))
        return false;
    for (int i = 0; i < MODEL_COUNT; i++) {
        double lower = point->values[i] / 2 < prior_of(point, i)->least ? INFINITY : 0;
        double higher = point->values[i] * 2 > prior_of(point, i)->most ? INFINITY : 0;

        EACH (const struct observation, each, point->observations) {
            double cost = huber_cost(each->error, each->doubt);

            lower += huber_cost(each->lower[i], each->doubt) - cost;
            higher += huber_cost(each->higher[i], each->doubt) - cost;
        }
        if (point->is_free[i] && MIN(lower, higher) < huber_cost(REFUTING_DOUBTS, 1))
            fit->constants[i].standing = STANDING_BOUNDED;
    }
    return true;
}

/* To the three digits that a chip file holds, so that the file gives the times that were reported.
 */
static void round_values(struct point *point)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    for (int i = 0; i < MODEL_COUNT; i++) {
        if (!point->is_free[i])
            continue;
        g_ascii_formatd(digits, sizeof digits, "%.3g", point->values[i]);
        point->values[i] = g_ascii_strtod(digits, NULL);
        point->values[i] = point_scaled(point, i, 1);
    }
}

static bool search(struct point *point, GError **err)
{
    size_t first_probe = 0;

    do {
        if (!descend(point, first_probe, err))
            return false;
        round_values(point);
        if (!point_evaluate(point, err) || !point_probe(point, JUDGING_FACTOR, err))
            return false;
        first_probe = 1;
    } while (hold_undetermined(point));
    return true;
}

bool fitter_solve(const struct fitter *fitter, struct fit *fit, GError **err)
{
    g_auto(Point) point = {0};

    point_open(&point, fitter);
    if (!point.observations)
        memset(point.is_free, 0, sizeof point.is_free);
    else if (!search(&point, err))
        return false;
    judge_constants(&point, fit);
    find_sole_rows(&point, fit);
    if (!find_bounded(&point, fit, err))
        return false;
    for (int i = 0; i < MODEL_COUNT; i++)
        fit->constants[i].calibrated = is_calibrated(&point, i, fit->constants[i].standing);
    return true;
}
