/* The names of the pipe columns, from msprof's "Profile Data File References" and msopprof's
 * metric_csv_header.h. */
#include "card/profiler/counters.h"

#include "base/array.h"
#include "base/evidence.h"
#include "card/profiler/tables.h"

#include <math.h>

static const double overrun = 4;        /* a core's time over its launch's */
static const double minor_share = 0.25; /* one kind of core's time over the other's */

const char *const counter_names[] = {
    "aiv_vec",  "aiv_scalar", "aiv_mte2", "aiv_mte3",    "aic_mac", "aic_scalar",
    "aic_mte1", "aic_mte2",   "aic_mte3", "aic_fixpipe", NULL,
};

/* Chips whose cores do both kinds of work leave out the prefix. */
static const char *const headings[COUNTER_COUNT][5] = {
    [COUNTER_VECTOR] = {"aiv_vec_ratio", "aic_vec_ratio", "vec_ratio", "vec_exe_ratio"},
    [COUNTER_SCALAR] = {"aiv_scalar_ratio", "scalar_ratio", "scalar_exe_ratio"},
    [COUNTER_LOAD] = {"aiv_mte2_ratio", "mte2_ratio", "mte2_exe_ratio"},
    [COUNTER_STORE] = {"aiv_mte3_ratio", "mte3_ratio", "mte3_exe_ratio"},
    [COUNTER_CUBE] = {"aic_mac_ratio", "aic_cube_ratio", "mac_ratio", "mac_exe_ratio"},
    [COUNTER_CUBE_SCALAR] = {"aic_scalar_ratio"},
    [COUNTER_CUBE_FEED] = {"aic_mte1_ratio", "mte1_ratio", "mte1_exe_ratio"},
    [COUNTER_CUBE_LOAD] = {"aic_mte2_ratio"},
    [COUNTER_CUBE_STORE] = {"aic_mte3_ratio"},
    [COUNTER_FIXPIPE] = {"aic_fixpipe_ratio", "fixpipe_ratio", "fixpipe_exe_ratio"},
};

struct counter_columns counters_find(const csv_file *file)
{
    struct counter_columns columns = {.vector_time = table_column(file, COLUMN_VECTOR_TIME),
                                      .cube_time = table_column(file, COLUMN_CUBE_TIME)};

    for (int i = 0; i < COUNTER_COUNT; i++)
        columns.of[i] = csv_column_among(file, headings[i]);
    return columns;
}

static void forget(double *ratios, int count)
{
    for (int i = 0; i < count; i++)
        ratios[i] = NAN;
}

/* For one kind of core: forgets ratios that say nothing, and yields its time if they are kept. The
 * first launches of a capture can show milliseconds of cycles for a microsecond of work, which
 * dilutes every ratio. */
static double check_core(const csv_file *file, int time_column, double duration_us, double *ratios,
                         int count)
{
    double most = 0;

    for (int i = 0; i < count; i++)
        most = ratios[i] > most ? ratios[i] : most;
    double time_us = most > 0 ? csv_number(file, time_column) : NAN;
    bool is_diluted = time_us > overrun * duration_us && most < 1 / overrun;

    if (most > 0 && !is_diluted)
        return time_us;
    forget(ratios, count);
    return NAN;
}

void counters_read(const csv_file *file, const struct counter_columns *columns, double duration_us,
                   double ratios[COUNTER_COUNT])
{
    enum { OF_VECTOR = COUNTER_CUBE, OF_CUBE = COUNTER_COUNT - COUNTER_CUBE };
    double *cube = ratios + COUNTER_CUBE;

    for (int i = 0; i < COUNTER_COUNT; i++) {
        double ratio = csv_number(file, columns->of[i]);

        ratios[i] = ratio >= 0 ? ratio : NAN;
    }
    double vector_us = check_core(file, columns->vector_time, duration_us, ratios, OF_VECTOR);
    double cube_us = check_core(file, columns->cube_time, duration_us, cube, OF_CUBE);

    /* A ratio is of its own core's time, so that of a core which soon ended limits nothing. */
    if (vector_us < minor_share * cube_us)
        forget(ratios, OF_VECTOR);
    if (cube_us < minor_share * vector_us)
        forget(cube, OF_CUBE);
}

void counters_forget(double ratios[COUNTER_COUNT])
{
    forget(ratios, COUNTER_COUNT);
}

enum counter counters_busiest(const double ratios[COUNTER_COUNT])
{
    enum counter busiest = COUNTER_COUNT;

    for (int i = 0; i < COUNTER_COUNT; i++)
        if (ratios[i] > (busiest == COUNTER_COUNT ? 0 : ratios[busiest]))
            busiest = i;
    return busiest;
}

bool counter_means_add(struct counter_means *means, const double ratios[COUNTER_COUNT],
                       double weight)
{
    bool any = false;

    for (int i = 0; i < COUNTER_COUNT; i++) {
        if (isnan(ratios[i]))
            continue;
        means->sum[i] += ratios[i] * weight;
        means->weight[i] += weight;
        any = true;
    }
    return any;
}

void counter_means_get(const struct counter_means *means, double ratios[COUNTER_COUNT])
{
    for (int i = 0; i < COUNTER_COUNT; i++)
        ratios[i] = means->weight[i] > 0 ? means->sum[i] / means->weight[i] : NAN;
}

GArray *counters_pipe_shares(const double ratios[COUNTER_COUNT])
{
    static const enum counter of_pipe[PIPE_COUNT] = {
        [PIPE_SCALAR] = COUNTER_SCALAR,
        [PIPE_VECTOR] = COUNTER_VECTOR,
        [PIPE_LOAD] = COUNTER_LOAD,
        [PIPE_STORE] = COUNTER_STORE,
    };
    g_autoptr(GArray) shares = NULL;

    for (int pipe = 0; pipe < PIPE_COUNT; pipe++) {
        if (isnan(ratios[of_pipe[pipe]]))
            return NULL;
        APPEND(&shares, &ratios[of_pipe[pipe]]);
    }
    return g_steal_pointer(&shares);
}
