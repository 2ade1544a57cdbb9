/* Headings, from torch_npu's _csv_headers.py, msprof's "Profile Data File References" and
 * msopprof's metric_csv_header.h. */
#include "card/profiler/tables.h"

const char *const table_kind_names[] = {
    "kernel_details", "op_summary", "op_statistic", "op_basic_info", "op_cores", "other", NULL,
};

const char *const table_family_names[] = {"launches", "totals", "replay", NULL};

static const char *const headings[COLUMN_COUNT][4] = {
    [COLUMN_NAME] = {"Name", "Op Name"},
    [COLUMN_TYPE] = {"Type", "OP Type"},
    [COLUMN_CORE] = {"Accelerator Core", "Task Type", "Core Type"},
    [COLUMN_STEP] = {"Step Id"},
    [COLUMN_DEVICE] = {"Device_id"},
    [COLUMN_STREAM] = {"Stream ID"},
    [COLUMN_START] = {"Start Time(us)", "Task Start Time(us)"},
    [COLUMN_DURATION] = {"Duration(us)", "Task Duration(us)"},
    [COLUMN_BLOCK_DIM] = {"Block Dim", "Block Num"},
    [COLUMN_SHAPES] = {"Input Shapes"},
    [COLUMN_LAUNCHES] = {"Count"},
    [COLUMN_TOTAL] = {"Total Time(us)"},
    [COLUMN_LONGEST] = {"Max Time(us)"},
    [COLUMN_CLOCK] = {"Current Freq"},
    [COLUMN_RATED_CLOCK] = {"Rated Freq"},
    [COLUMN_BLOCK] = {"block_id"},
    [COLUMN_VECTOR_TIME] = {"aiv_time(us)"},
    [COLUMN_CUBE_TIME] = {"aic_time(us)", "aicore_time(us)"},
    [COLUMN_BANK_CONFLICTS] = {"aiv_vec_bank_cflt_ratio", "aic_vec_bank_cflt_ratio"},
    [COLUMN_GROUP_CONFLICTS] = {"aiv_vec_bankgroup_cflt_ratio", "aic_vec_bankgroup_cflt_ratio"},
};

enum table_family table_family(enum table_kind kind)
{
    if (kind == TABLE_OP_STATISTIC)
        return FAMILY_TOTALS;
    return kind < TABLE_OP_STATISTIC ? FAMILY_LAUNCHES : FAMILY_REPLAY;
}

int table_column(const csv_file *file, enum table_column column)
{
    return csv_column_among(file, headings[column]);
}

static bool has(const csv_file *file, enum table_column column)
{
    return table_column(file, column) != CSV_NO_COLUMN;
}

static bool has_heading(const csv_file *file, const char *heading)
{
    return csv_column(file, heading) != CSV_NO_COLUMN;
}

/* Near misses that must stay TABLE_OTHER: operator_memory, whose durations are the lives of
 * buffers, and communication_statistic, which names no core. */
enum table_kind table_kind(const csv_file *file)
{
    if (has(file, COLUMN_NAME) && has(file, COLUMN_DURATION) && !has_heading(file, "Size(KB)")) {
        if (!has(file, COLUMN_START) && (has(file, COLUMN_CLOCK) || has_heading(file, "Pid")))
            return TABLE_OP_BASIC_INFO;
        return has_heading(file, "Op Name") ? TABLE_OP_SUMMARY : TABLE_KERNEL_DETAILS;
    }
    if (has(file, COLUMN_TYPE) && has(file, COLUMN_CORE) && has(file, COLUMN_LAUNCHES) &&
        has(file, COLUMN_TOTAL))
        return TABLE_OP_STATISTIC;
    if (has_heading(file, "aic_time(us)") ||
        (has(file, COLUMN_BLOCK) && has(file, COLUMN_VECTOR_TIME)))
        return TABLE_OP_CORES;
    return TABLE_OTHER;
}

static bool is_known(const csv_file *file)
{
    return table_kind(file) != TABLE_OTHER;
}

csv_file *table_open(const char *path, GError **err)
{
    return csv_open(
        path, is_known,
        "the columns of a profiler's kernel_details or op_summary (Name, Duration(us)), "
        "op_statistic (OP Type, Core Type, Count, Total Time(us)) or msprof op",
        err);
}
