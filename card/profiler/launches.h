/* Reads kernel_details and op_summary: a row for each launch on the device. */
#pragma once

#include "base/text.h"
#include "card/profiler/counters.h"
#include "card/profiler/intervals.h"

/* One row. Its strings last only for the visit, are "" where the file has none, and are not always
 * valid UTF-8. Numbers that it does not give are -1. */
struct launch_row {
    const char *name;
    const char *type;
    const char *core;   /* "AI_VECTOR_CORE", "MIX_AIC", "HCCL", ... */
    const char *shapes; /* of the inputs, without their quotes: "8,16;16" */
    int step;
    int device;
    int stream;
    int block_dim;                /* 0 if unknown, as the profiler has it */
    struct interval ran;          /* its start may be START_UNKNOWN */
    double ratios[COUNTER_COUNT]; /* NaN if unknown */
};

/* Something that the figures should be read with. */
struct profile_warning {
    struct location at;
    struct text text;
};
void profile_warn(GArray **warnings, struct location at, struct text text);

struct launch_reading {
    void (*visit)(const struct launch_row *launch, void *data);
    void *data;

    /* These grow with each file. The caller frees `warnings`. */
    GArray *warnings; /* struct profile_warning: rows that are ragged, or lack a time */
    int64_t total_ps; /* of the launches visited */
};

/* Visits the rows of one file, in its order, which need not be that of time. A row without a
 * duration is left out, with a warning. A time that is no number is STATUS_BAD_INPUT. */
bool launches_read(const char *path, struct launch_reading *reading, GError **err);
