/* A run's times side by side, whichever clock took them. */
#pragma once

#include "orchestrator/gate/statistics.h"
#include "orchestrator/record/run.h"

/* One case. A time that is not known is NaN. */
struct time_row {
    const char *name;   /* as the user's command calls it, else its position */
    const char *shapes; /* NULL for a case of the user's command, as are the dtypes */
    const char *dtypes;
    double before_us;
    double after_us;
    double reference_us;
    double floor_us; /* only beside simulated times */
    enum case_status status;
};

double row_speedup(const struct time_row *row); /* or NaN */

/* Lists of struct time_row. `cases` are struct run_case. */
GArray *measurement_rows(const struct measurement *measurement, const GArray *cases);
/* The baseline and the result; the last kept round before `round`, and that round. */
GArray *run_rows(const struct run *run);
GArray *round_rows(const struct run *run, const struct round *round);

bool rows_have_shapes(const GArray *rows);

/* The measurement that holds the result: the final one, else the baseline's if nothing is kept.
 * NULL in a simulated run, and in one that is not finished. */
const struct measurement *run_measurement(const struct run *run);
/* The result's series in a measurement. */
const GArray *measurement_result(const struct measurement *measurement);

/* The baseline's time over the result's. Before its final measurement, a measured run gives the
 * product of its kept rounds. */
double run_speedup(const struct run *run);
/* The geometric mean of the reference's time over the baseline's or the result's; or NaN. */
double rows_versus_reference(const GArray *rows, bool of_result);
