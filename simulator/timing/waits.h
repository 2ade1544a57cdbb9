/* When the cores of one launch let each other go on. Such cores start together, so their times in
 * replay.h compare. */
#pragma once

#include "simulator/device/event.h"

void waits_clear(void);

void waits_signal(const struct event *event);
/* The running core idles until the latest signal on the event's channel. */
void waits_await(const struct event *event);

/* A store of the running core, just issued on `pipe`, that may set a flag; NULL for all that its
 * data cache held. */
void waits_note_store(const struct span *span, enum pipe pipe);
/* The running core idles until the latest such store to `span`. */
void waits_poll(const struct span *span);
