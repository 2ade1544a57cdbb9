/* What the source shows of how much a second buffer would let a stream overlap. Rules 5.1 and 5.2
 * ask when they have no run. */
#pragma once

#include "checkers/stages/buffers/streams.h"

/* Is its queue's buffer free during most of a turn's computing? */
bool stream_is_held_briefly(const struct tile_stream *stream);
/* Does a flag let the next load start while the turn still computes? */
bool stream_is_released_by_flag(const struct tile_stream *stream);
/* The barrier or wait that every turn passes and that keeps the next load back, however many
 * buffers there are; or NULL. */
const struct syntax *stream_fence(const struct tile_stream *stream);
/* False where something else sets the pace, or the loop may well turn only once. */
bool stream_would_gain(const struct subject *subject, const GArray *streams,
                       const struct tile_stream *stream);
