/* Tables of `case,status,latency_us`, as a series: a list of struct case_time, in the order of
 * their first rows.
 *
 * Repeated rows are samples, and the header gives their unit. A case is a pass only if every one of
 * its rows says so and has a time above zero. */
#pragma once

#include "base/timing.h"

/* A row that cannot be understood, and a file without rows, are STATUS_BAD_INPUT. */
bool latency_file_read(const char *path, GArray **series, GError **err);

/* The same from what a program printed, where the header may be left out and lines of a log are
 * passed over. `folder` takes a scratch file. */
bool latency_output_read(const GString *output, const char *folder, GArray **series, GError **err);
