/* How badly a set of constants misses the rows and the priors, and how that changes with each. */
#pragma once

#include "orchestrator/calibrate/fit.h"

#define HUBER_BEND 1.345 /* in doubts; the usual choice, 95% efficient on normal errors */

struct fitter {
    const struct fit_problem *problem;
    bool (*depends)[MODEL_COUNT]; /* by call; a replay is spared wherever it is false */
};

/* The rows that count and name the same calls, as one. */
struct observation {
    int row;       /* the first of them */
    double log_us; /* their mean */
    double doubt;
    double error; /* at the point: the logarithm of predicted over measured */
    /* Set by point_probe: the error with one constant lower and higher, and its slope. */
    double lower[MODEL_COUNT], higher[MODEL_COUNT], slope[MODEL_COUNT];
};

/* A choice of constants. */
struct point {
    const struct fitter *fitter;
    double values[MODEL_COUNT];
    bool is_free[MODEL_COUNT];
    GArray *observations; /* struct observation */
    double cost;
};

/* At the priors, with every constant free that fits. */
void point_open(struct point *point, const struct fitter *fitter);
void point_clear(struct point *point);
typedef struct point Point; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Point, point_clear)

/* Brings the errors and the cost in line with the values. */
bool point_evaluate(struct point *point, GError **err);
/* Divides and multiplies each free constant in turn by `factor`, as far as its range allows. */
bool point_probe(struct point *point, double factor, GError **err);

/* The constant times `factor`, within its range. */
double point_scaled(const struct point *point, int constant, double factor);
/* The logarithm of the constant over its prior. */
double point_drift(const struct point *point, int constant);
/* How far from its prior a constant is expected to be, as a logarithm. */
double prior_doubt(const struct chip_constant *prior);

/* Huber's loss: a square for a small error, and a line for a large one, so that a row which the
 * model cannot explain does not drag the rest along. */
double huber_cost(double error, double doubt);
/* The weight with which plain least squares takes the same step. */
double huber_weight(double error, double doubt);
