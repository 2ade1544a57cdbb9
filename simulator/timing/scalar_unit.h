/* The scalar unit's accesses to single elements, and the data cache of the running core. The
 * accesses themselves come in through timing.h. */
#pragma once

#include "simulator/device/event.h"

/* A block starts with an empty data cache, also where it only resumes. */
void scalar_unit_empty_cache(void);
/* An EVENT_CACHE_CLEAN. */
void scalar_unit_clean(const struct event *event, int site);
