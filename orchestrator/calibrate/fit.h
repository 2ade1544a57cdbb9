/* Fits a chip's constants to measured times (docs/calibrate.md, "The fit").
 *
 * Everything is in logarithms, so that only ratios count. The same problem gives the same result,
 * whatever the number of jobs. */
#pragma once

#include "base/chip.h"

/* One call of an operator, which can be timed on any chip like its own. */
struct fit_call {
    const struct chip *chip; /* a constant that is this chip's own keeps its value for the call */
    const void *subject;
};

enum { NO_CALL = -1 };

/* One measured time: that of a call, less that of another or of NO_CALL. */
struct fit_row {
    int call, less_call;
    double card_us;
    double doubt; /* how far a right model may still miss it: 0.04 for 4% */
    bool counts;  /* else it is only predicted */
};

struct fit_problem {
    GArray *calls; /* struct fit_call */
    GArray *rows;  /* struct fit_row. Those of the same calls count together as one */
    double (*time_us)(const void *subject, const struct chip *chip); /* on any thread */
    struct chip_constant priors[MODEL_COUNT];                        /* those that fit are free */
    int jobs;
};

/* What the rows say of a constant. With the last three it is moved. */
enum standing {
    STANDING_FIXED,        /* it is not free */
    STANDING_UNDETERMINED, /* too little: it stays at its prior */
    STANDING_BOUNDED,      /* they move it, but half or twice that value would serve as well */
    STANDING_ONE_ROW,      /* they determine it, but would not without one of them */
    STANDING_DETERMINED,
};
extern const char *const standing_names[];

struct fitted_constant {
    double value;
    enum standing standing;
    bool calibrated;
    double doubt; /* its standard error, as a share; NaN if it was not moved */
    int rows;     /* distinct measurements whose time depends on it */
    int sole_row; /* for STANDING_ONE_ROW, an index of the problem's rows */
};

struct fit {
    struct fitted_constant constants[MODEL_COUNT];
};

/* Finds out once which constants each call depends on. It borrows the problem, in which only the
 * rows' `counts` may change afterwards. */
struct fitter *fitter_open(const struct fit_problem *problem, GError **err);
void fitter_free(struct fitter *fitter);
typedef struct fitter Fitter; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fitter, fitter_free)

/* Starts from the priors each time. Fails only if it is interrupted. */
bool fitter_solve(const struct fitter *fitter, struct fit *fit, GError **err);
/* The time of every row, whether it counts or not, under `fit` or for NULL the priors. */
bool fitter_predict(const struct fitter *fitter, const struct fit *fit, double *rows_us,
                    GError **err);
