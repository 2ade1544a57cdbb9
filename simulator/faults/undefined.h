/* Follows data that nothing initialised, from where it is first read until it leaves UB.
 *
 * That errs towards too much: a Select or a mask may drop such data again, and the host may cut it
 * off. So a result that it may have reached is only suspected, with a fault whose cause holds a
 * digest of the result. The driver repeats the call under another poison, and keeps the fault only
 * if the digest changes (simulator/driver/suspects.h). */
#pragma once

#include "simulator/device/event.h"
#include "simulator/faults/defined_bytes.h"

#include <stddef.h>

void undefined_observe(const struct event *event);

/* That of the running block. */
extern struct defined_bytes *undefined_map;

/* undefined_observe for an EVENT_SCALAR, which seldom has anything to tell. */
SCALAR_PATH void undefined_scalar(const struct event *event, const struct span *span)
{
    if (span->space == SPACE_GM
            ? !span->is_write && !span->is_argument
            : !defined_bytes_all_around(undefined_map, span->address, span->bytes))
        undefined_observe(event);
}

/* One of the call's results: its elements in order, and any address in the tensor that they came
 * from. */
void undefined_check_result(const char *name, const void *elements, size_t bytes,
                            const void *tensor);

/* Forgets the call. */
void undefined_clear(void);
