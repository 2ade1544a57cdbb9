/* Independent tasks on a few threads. */
#pragma once

#include "base/error.h"

typedef bool (*parallel_task)(void *context, size_t index, GError **err);

/* Calls `task` for each index below `count`, at most `jobs` at a time. After a failure no new task
 * starts, and the error is that of the lowest index, so it does not depend on timing. */
bool parallel_for(size_t count, int jobs, parallel_task task, void *context, GError **err);

/* A task that goes on beside the caller's own work. With one job it comes after that. */
struct side_task *side_task_start(bool (*run)(void *context, GError **err), void *context,
                                  int jobs);
/* Waits for it, and frees it. Its failure counts only if the caller's work `has_succeeded`. */
bool side_task_finish(struct side_task *task, bool has_succeeded, GError **err);
