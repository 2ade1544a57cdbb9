/* Writes the new tiling into a stream's host and kernel: share.c between the cores, and loop.c
 * within one. Every function returns false if the code gives it no way to. */
#pragma once

#include "rewrites/retile/shape.h"

struct writer {
    const struct stream_shape *shape;
    struct algebra before, after; /* copies, since using them changes them */
    struct patch *patch;
    const char *library; /* "AscendC::" or "" */
    const char *type;    /* of lengths and offsets */
    const char *share;   /* how the loop names this core's length; set by write_share() */
};

/* The three steps, in their order. An aligned ceiling share with a clamped end: */
bool write_share(struct writer *writer);
/* Tiles of that many elements, the last one shorter. */
bool write_loop(struct writer *writer, int64_t tile_length);
/* No more checks for an even split; and, unless `least_core_length` is 0, the platform's cores. */
bool write_host(struct writer *writer, int64_t least_core_length);

/* A name that is not taken yet, in the style of the kernel. */
const char *writer_variable(struct writer *writer, const char *words);

/* Has the total travel beside the tiling field that holds the share, if `place` can read that
 * field. Returns how `place` then reads the total; else NULL. */
const char *writer_add_total_field(struct writer *writer, const struct syntax *place);

/* A value that functions get as a new last parameter, from callers that have it or get it too. */
struct supply {
    const char *type, *name;
    /* How to spell the value at a call, or NULL if the caller does not have it. */
    const char *(*spell)(struct writer *writer, const struct supply *supply,
                         const struct syntax *call);
    GPtrArray *functions; /* those that have the parameter by now */
};
bool writer_supply(struct writer *writer, struct supply *supply, const struct syntax *function);
