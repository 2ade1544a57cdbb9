/* The tables that the vendor's profilers write, known by their columns whatever a file's name. */
#pragma once

#include "base/csv_file.h"

/* In the order of preference among views of the same launches. */
enum table_kind {
    TABLE_KERNEL_DETAILS, /* torch_npu.profiler: a row for each launch */
    TABLE_OP_SUMMARY,     /* msprof: the same, under other headings */
    TABLE_OP_STATISTIC,   /* either: a row for each type of operator and core */
    TABLE_OP_BASIC_INFO,  /* msprof op: one replayed launch */
    TABLE_OP_CORES,       /* msprof op: a row for each core of that launch */
    TABLE_OTHER,
};
extern const char *const table_kind_names[]; /* "kernel_details", ... */

/* Figures of different families are never added up. */
enum table_family { FAMILY_LAUNCHES, FAMILY_TOTALS, FAMILY_REPLAY };
extern const char *const table_family_names[]; /* "launches", "totals", "replay" */
enum table_family table_family(enum table_kind kind);

/* What a column holds, under whichever of its headings. */
enum table_column {
    COLUMN_NAME,
    COLUMN_TYPE,
    COLUMN_CORE,
    COLUMN_STEP,
    COLUMN_DEVICE,
    COLUMN_STREAM,
    COLUMN_START,
    COLUMN_DURATION,
    COLUMN_BLOCK_DIM,
    COLUMN_SHAPES,
    COLUMN_LAUNCHES,
    COLUMN_TOTAL,
    COLUMN_LONGEST,
    COLUMN_CLOCK,
    COLUMN_RATED_CLOCK,
    COLUMN_BLOCK,
    COLUMN_VECTOR_TIME,
    COLUMN_CUBE_TIME,
    COLUMN_BANK_CONFLICTS,
    COLUMN_GROUP_CONFLICTS,
    COLUMN_COUNT,
};

/* Opens a table of any kind but TABLE_OTHER, for which the error says what was expected. */
csv_file *table_open(const char *path, GError **err);
enum table_kind table_kind(const csv_file *file);
int table_column(const csv_file *file, enum table_column column); /* or CSV_NO_COLUMN */
