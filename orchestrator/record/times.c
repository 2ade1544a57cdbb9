#include "orchestrator/record/times.h"

#include <math.h>

static struct time_row new_row(const GArray *cases, guint index, const char *name)
{
    const struct run_case *known =
        !name && index < LENGTH(cases) ? AT(cases, struct run_case, index) : NULL;

    return (struct time_row){.name = name ? name : internf("%u", index),

                             .shapes = known ? known->shapes : NULL,
                             .dtypes = known ? known->dtypes : NULL,
                             .before_us = NAN,
                             .after_us = NAN,
                             .reference_us = NAN,
                             .floor_us = NAN};
}

double row_speedup(const struct time_row *row)
{
    return isnan(row->before_us + row->after_us) ? NAN : speed_ratio(row->before_us, row->after_us);
}

static double median_at(const GArray *series, guint index)
{
    return index < LENGTH(series) ? time_summarise(AT(series, struct case_time, index)).median_us
                                  : NAN;
}

const GArray *measurement_result(const struct measurement *measurement)
{
    return measurement->after ? measurement->after : measurement->before;
}

GArray *measurement_rows(const struct measurement *measurement, const GArray *cases)
{
    const GArray *result = measurement_result(measurement);
    GArray *rows = NULL;

    for (guint i = 0; i < LENGTH(result); i++) {
        struct time_row row = new_row(cases, i, AT(result, struct case_time, i)->name);

        row.before_us = median_at(measurement->before, i);
        row.after_us = median_at(result, i);
        row.reference_us = median_at(measurement->reference, i);
        row.status = AT(result, struct case_time, i)->status;
        APPEND(&rows, &row);
    }
    return rows;
}

static GArray *simulated_rows(const GArray *cases, const GArray *before, const GArray *after)
{
    GArray *rows = NULL;

    for (guint i = 0; i < LENGTH(after); i++) {
        struct time_row row = new_row(cases, i, NULL);

        row.before_us = evidence_time_us(before, i);
        row.after_us = evidence_time_us(after, i);
        row.floor_us = AT(after, struct evidence, i)->floor_us;
        APPEND(&rows, &row);
    }
    return rows;
}

const struct measurement *run_measurement(const struct run *run)
{
    if (run->backend.simulated)
        return NULL;
    if (run_kept_count(run) == 0)
        return &run->measured;
    return run->final_commit == run_result_commit(run) ? &run->final : NULL;
}

GArray *run_rows(const struct run *run)
{
    const struct measurement *measurement = run_measurement(run);

    if (run->backend.simulated)
        return simulated_rows(run->cases, run->evidence, run_result_evidence(run));
    GArray *rows = measurement_rows(measurement ? measurement : &run->measured, run->cases);

    EACH (struct time_row, row, measurement ? NULL : rows)
        row->after_us = NAN;
    return rows;
}

GArray *round_rows(const struct run *run, const struct round *round)
{
    const struct round *kept = run_kept_before(run, round->number);

    return run->backend.simulated
               ? simulated_rows(run->cases, kept ? kept->evidence : run->evidence, round->evidence)
               : measurement_rows(&round->measured, run->cases);
}

bool rows_have_shapes(const GArray *rows)
{
    return LENGTH(rows) > 0 && AT(rows, struct time_row, 0)->shapes;
}

double run_speedup(const struct run *run)
{
    const struct measurement *measurement = run_measurement(run);
    double product = 1;

    if (run->backend.simulated)
        return speed_mean(run->evidence, run_result_evidence(run));
    if (measurement && measurement->after)
        return series_gain(measurement->before, measurement->after).speedup;
    EACH (const struct round, round, run->rounds)
        product *= round->decision == DECISION_KEPT ? round->speedup : 1;
    return product;
}

double rows_versus_reference(const GArray *rows, bool of_result)
{
    double logs = 0, count = 0;

    EACH (const struct time_row, row, rows) {
        double ratio = row->reference_us / (of_result ? row->after_us : row->before_us);

        logs += isnan(ratio) ? 0 : log(ratio);
        count += !isnan(ratio);
    }
    return count > 0 ? exp(logs / count) : NAN;
}
