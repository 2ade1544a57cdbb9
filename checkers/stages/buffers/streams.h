/* The loops of a kernel that work through tiles, as the source shows them. */
#pragma once

#include "checkers/check.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/syncs.h"
#include "checkers/facts/turns.h"

enum { LEAST_TILE_BYTES = 256 }; /* a shorter copy moves an index, a parameter or a result */

/* A copy that moves another tile in each turn of a loop. That loop loads, and also computes or
 * stores, so its pipes have work that could overlap. */
struct tile_stream {
    struct gm_copy copy;
    const struct syntax *loop;
    const struct symbol *buffer; /* the queue or TBuf that it passes through; may be NULL */
    const struct syntax *init;   /* that one's InitBuffer; may be NULL */
    int64_t slots;               /* of a queue; 0 if unknown, and for any other */
    bool keeps_place;            /* it has one place in UB, and no other copy takes turns with it */
    /* The scalar unit reads results in the loop. It then issues no load ahead of them, so only a
     * run can tell how much would overlap. */
    bool reads_back;
    int bulk_calls; /* the copies and vector calls in the loop's code */
    bool computes;  /* the loop does more than copy */
    /* Most of the kernel's work seems to lie elsewhere: in another loop, on the cube unit, or in
     * issuing short copies. */
    bool is_aside;
};
/* Every one outside the loops that work on single elements (struct tile_stream): those of the
 * largest loop first, and its loads before its stores. */
GArray *tile_streams(const struct subject *subject);
/* A finding without a run, whose message has the blanks "name" and "loop". */
void stream_report(struct check *check, const struct tile_stream *stream, const struct syntax *at,
                   bool matters, const char *message);

/* A vector call or a matmul; copies and fills are none. */
bool is_computation(const struct syntax *call);
/* False for a copy of an index, a parameter or a single result. */
bool copy_moves_a_tile(const struct gm_copy *copy);

/* Rules 5.1 and 5.2 in the source: every stream of its loop has one buffer, a load among them. */
bool stream_is_unstaged(const GArray *streams, const struct tile_stream *stream);
bool stream_is_single(const GArray *streams, const struct tile_stream *stream);

/* The HardEvent of a SetFlag or WaitFlag: "MTE2_V". */
const char *flag_event(const struct syntax *call);
/* A WaitFlag by which a later stage lets an earlier one go on with the next tile. */
bool is_backward_wait(const struct syntax *call);
/* The SetFlag in the statement before such a wait, if that is what it waits for; else NULL. */
const struct syntax *set_just_before(const struct syntax *wait);
