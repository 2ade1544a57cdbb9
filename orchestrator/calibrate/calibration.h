/* One calibration: rows with measured times, the traces of their calls, and a fit to them. */
#pragma once

#include "orchestrator/calibrate/fit.h"
#include "orchestrator/calibrate/time_table.h"
#include "orchestrator/session.h"

struct calibration {
    const struct project *settings; /* the user's: the card's place, timing, jobs and seed */
    enum language language;
    GArray *rows; /* struct table_row */
    /* The chip that is calibrated, which every row is on. NULL for a layer: the rows are then on
     * their own chips, and their architecture's constants are fitted from its priors. */
    const struct chip *chip;
    const GArray *only; /* strings: the constants that may move; NULL for all that fit */
    bool cross_checks;  /* it also leaves each family out of a fit */
    const char *origin; /* what the times are, for the basis of a constant */

    struct backend_facts card; /* empty unless the times were measured just now */
    struct chip_constant priors[MODEL_COUNT];
    struct fit fit;
};
void calibration_clear(struct calibration *calibration);
typedef struct calibration Calibration; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Calibration, calibration_clear)

/* card_times.c: sets `chip` to the card's, and gives each row its time or its problem. */
bool calibration_measure(struct calibration *calibration, GError **err);
/* Simulates the rows that have a time, fits, and fills in what it finds. */
bool calibration_fit(struct calibration *calibration, GError **err);

/* The constant as the fit leaves it, with its basis. */
struct chip_constant calibration_constant(const struct calibration *calibration, int constant);
/* chip_file.c: the text of the chip's file, or of the layer. */
char *calibration_format(const struct calibration *calibration);
