/* The class that the new code gets its tiles from, with just the methods that it calls. */
#pragma once

#include "rewrites/vectorise/nest.h"

#define TILE_CLASS_NAME "VectorTiles"

enum part {
    PART_AT,
    PART_READY,
    PART_MASK,
    PART_WHOLE,
    PART_RUN,
    PART_WITHIN,
    PART_GLOBAL,
    PART_LOAD,
    PART_LOAD_SPACED,
    PART_LOAD_BLOCK,
    PART_LOAD_SPACED_BLOCK,
    PART_STORE,
    PART_STORE_BLOCK,
    PART_READ,
    PART_READ_BLOCK,
    PART_WRITE,
    PART_WRITE_BLOCK,
    PART_CONVERT,
    PART_ASSIGN,
    PART_ASSIGN_BLOCK,
    PART_REPEAT_ROW,
    PART_REPEAT_COLUMN,
    PART_SUM, /* and the next two, in the order of enum reduction */
    PART_LARGEST,
    PART_SMALLEST,
    PART_FOLD_SUM, /* likewise */
    PART_FOLD_MAX,
    PART_FOLD_MIN,
    PART_WAIT,
    /* Private ones. */
    PART_SYNC,
    PART_FETCH,
    PART_AIM,
    PART_STAGE,
    /* Not methods. */
    PART_BLOCKS,
    PART_RANGED_LOADS, /* loads take ranges, and not counts */
    PART_OWN_LOADS,    /* the kernel has copies of its own */
    PART_OWN_STORES,
    PART_BARRIERS, /* they must be waited for without flags */
    PART_COUNT,
};
#define PART(name) (UINT64_C(1) << (name))

/* With the parts that they need in turn. */
uint64_t parts_complete(uint64_t parts);
/* Does the class need UB for them? */
bool parts_need_room(uint64_t parts);
/* The tiles that the class takes for itself. */
int parts_own_tiles(uint64_t parts);
/* Its definition, as edit.h takes text. `tiles` are those that the kernel asks it for. */
char *tile_class_text(const struct tile_names *names, uint64_t parts, int tiles);
