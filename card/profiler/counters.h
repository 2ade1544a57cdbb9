/* The share of a launch in which each pipe of a core was busy. Pipes overlap, so the shares can
 * add up to more than 1. */
#pragma once

#include "base/csv_file.h"

enum counter {
    COUNTER_VECTOR, /* the vector core's pipes */
    COUNTER_SCALAR,
    COUNTER_LOAD,
    COUNTER_STORE,
    COUNTER_CUBE, /* the cube core's */
    COUNTER_CUBE_SCALAR,
    COUNTER_CUBE_FEED,
    COUNTER_CUBE_LOAD,
    COUNTER_CUBE_STORE,
    COUNTER_FIXPIPE,
    COUNTER_COUNT,
};
extern const char *const counter_names[]; /* "aiv_vec", "aiv_scalar", ... */

struct counter_columns {
    int of[COUNTER_COUNT];
    int vector_time, cube_time;
};

struct counter_columns counters_find(const csv_file *file);
/* Fractions of 1 from the present row. NaN for what is missing; for a kind of core that the launch
 * did not use (the profiler writes zeros) or hardly used; and for counters that ran far beyond the
 * launch's `duration_us`, which is NaN if unknown. */
void counters_read(const csv_file *file, const struct counter_columns *columns, double duration_us,
                   double ratios[COUNTER_COUNT]);

void counters_forget(double ratios[COUNTER_COUNT]);
/* COUNTER_COUNT if none is known. */
enum counter counters_busiest(const double ratios[COUNTER_COUNT]);

/* A weighted mean of each counter, over the launches or cores that have it. */
struct counter_means {
    double sum[COUNTER_COUNT];
    double weight[COUNTER_COUNT];
};
/* False if no ratio is known. */
bool counter_means_add(struct counter_means *means, const double ratios[COUNTER_COUNT],
                       double weight);
void counter_means_get(const struct counter_means *means, double ratios[COUNTER_COUNT]);

/* The vector core's as a new list of doubles, by enum pipe; NULL if one is unknown. */
GArray *counters_pipe_shares(const double ratios[COUNTER_COUNT]);
