/* What the makers of a series share. */
#pragma once

#include "base/timing.h"

/* Notes that a case is no pass. Its first failure stands for good, and outranks a skip. */
static inline void case_time_mark(struct case_time *time, enum case_status status,
                                  const char *message)
{
    if (time->status != CASE_FAIL && time->status != status) {
        time->status = status;
        time->message = message;
    }
}
