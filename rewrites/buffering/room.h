/* How UB can hold a second slot for an arena's streams, at every shape at which it holds one. */
#pragma once

#include "rewrites/buffering/arena.h"
#include "rewrites/buffering/bytes.h"

enum { MAX_TILE_DIVISOR = 8 };

struct room {
    const struct arena *arena;
    /* They are sure to fit once the paces are divided by this, or by more; 0 if by nothing. */
    int64_t divisor;
    /* Where they may not fit, the kernel decides by this test, before `place`. */
    struct byte_test test; /* its `value` is NULL if none can be written */
    const struct syntax *place;
    int64_t limit; /* the bytes that all buffers may take */
};

/* `doubled` are the streams of all arenas. If the buffers do not fit as they are, it adds the paces
 * of the streams to `paces`, and the buffers that nothing uses to `unused`, and counts on those
 * being removed. */
struct room room_of(const struct arena *arena, const GPtrArray *doubled, const struct chip *chip,
                    GPtrArray *paces, GPtrArray *unused);
