/* The shape of a kernel that can be tiled anew: one loop streams a core's even share of every
 * tensor through UB, and computes each element from the same element of the inputs. */
#pragma once

#include "rewrites/cores/count.h"

/* Lists hold `const struct syntax *`. */
struct stream_shape {
    const struct source_model *model;
    struct core_count cores;
    bool has_older_chip; /* the OpDef lists one without DataCopyPad */

    /* The code as it is, and with the tile, the offset and the share as unknowns of their own. */
    struct algebra before, after;
    struct polynomial total, share; /* in `before` */

    const struct syntax *split;       /* the division of the total by the number of cores */
    const struct syntax *setup;       /* the function that binds the global tensors */
    const struct syntax *share_value; /* there, what sets a share that the loop can see; or NULL */
    GPtrArray *offsets;               /* the products "share * GetBlockIdx()" */
    GPtrArray *bindings;              /* SetGlobalBuffer calls */

    const struct syntax *tile; /* the expression that the tile length comes from */
    double bytes_per_element;  /* of UB, over all buffers */
    struct size_range element_bytes;

    const struct syntax *loop;
    struct counted_loop turns;
    const struct syntax *clamp; /* "min(tile, share - done)", if the loop has it already */
    GPtrArray *global_copies;   /* DataCopy calls to or from GM */
    GPtrArray *local_copies;    /* DataCopy calls within UB */
    GPtrArray *lengths;         /* other counts that must shrink in the last turn */
};

/* NULL unless every statement of the kernel is shown to fit. */
struct stream_shape *stream_shape_find(const struct source_model *model);
void stream_shape_free(struct stream_shape *shape);
typedef struct stream_shape StreamShape; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StreamShape, stream_shape_free)

/* Would the expression have another value once the kernel is tiled anew? */
bool stream_changes(const struct stream_shape *shape, const struct syntax *expression);
bool stream_is_tile(struct stream_shape *shape, const struct syntax *expression);
