/* The scalar unit's accesses to single elements, and the data cache of the running core. The
 * accesses themselves come in through timing.h. */
#pragma once

#include "simulator/device/event.h"

void scalar_unit_clear(void);

/* The data cache starts empty, also where a block only resumes. */
void scalar_unit_begin_block(void);
/* An EVENT_CACHE_CLEAN. */
void scalar_unit_clean(const struct event *event, int site);
