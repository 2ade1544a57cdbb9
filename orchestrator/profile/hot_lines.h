/* The source lines that a call spends its time on. */
#pragma once

#include "base/evidence.h"

/* The sites on one line, together. Times are those of struct site_stats. */
struct hot_line {
    struct location at; /* no file for code that is not the project's */
    const char *place;  /* "name.cpp:12", with its folder if another of the files has that name */
    const char *apis;   /* "GetValue, SetValue" */
    const char *source; /* the line, trimmed; NULL if it cannot be read */
    int64_t calls; /* of those that move data, if any does: a barrier beside a copy is no copy */
    int64_t bytes;
    double busy_us;
    double stall_us;
    enum pipe stalled_on;
    /* Its busy time, and its stalls if they stop the scalar unit, and with it all that follows. A
     * copy or a vector call that waits is another line's victim. */
    double heat_us;
    double speedup_if_free; /* NaN until a replay has told */
};

/* At most `most` of them (struct hot_line), the hottest first. `root` is the project's. */
GArray *hot_lines_find(const struct evidence *evidence, const char *root, guint most);

/* Once they have their what-ifs: puts those first whose being free gains most, keeps `most`, and
 * drops any that is negligible either way in a call of `time_us`. */
void hot_lines_rank(GArray *lines, double time_us, guint most);
