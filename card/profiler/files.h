/* Finds a profiler's tables below a folder, and of several views of the same launches picks one.
 *
 * A capture is one recording. Its folder can hold kernel_details, the op_summary that it was made
 * from (in slices, or exported several times) and op_statistic. */
#pragma once

#include "card/profiler/tables.h"

enum file_use {
    FILE_READ,
    FILE_OTHER_VIEW, /* a better view is read */
    FILE_OLDER,      /* its capture was exported again later */
    FILE_COPY,       /* it holds nothing but what another file does */
    FILE_REPLAYED,   /* of msprof op, whose times are never added to a capture's */
    FILE_EMPTY,      /* it has a header and no rows */
};
extern const char *const file_use_names[]; /* "read", "other_view", ... */

struct profile_file {
    const char *path;
    const char *capture; /* its folder */
    const char *export;  /* the path without a slice's number */
    const char *stamp;   /* the time in its name, or "" */
    enum table_kind kind;
    enum file_use use;
};

/* struct profile_file, by path, for a file or for all below a folder. With no rows to read, it is
 * STATUS_BAD_INPUT; so is a file that has a table's name and cannot be read as one. */
GArray *profile_files_find(const char *path, GError **err);
