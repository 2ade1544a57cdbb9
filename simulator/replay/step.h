/* What a call did, as far as its time depends on it. No step depends on a constant of the model, so
 * the same steps can be replayed under any. They come in the order of the events (device/event.h).
 */
#pragma once

#include "base/chip.h"
#include "base/evidence.h"
#include "simulator/replay/vector_work.h"

enum step_kind {
    STEP_LAUNCH,       /* block.number: how many blocks */
    STEP_LAUNCH_END,   /* end */
    STEP_BLOCK,        /* block */
    STEP_RESUME,       /* block.seat */
    STEP_BLOCK_END,    /* of the running block */
    STEP_BLOCK_REPEAT, /* in place of all that a block did: the same as the one before */
    STEP_HOST,         /* end: a tensor call of the host code, after its traffic */
    STEP_TRAFFIC,      /* traffic that no copy made */

    STEP_COPY,      /* copy, on `pipe` */
    STEP_VECTOR,    /* vector. `back` is the latest earlier one that it depends on, or 0 */
    STEP_SCALAR,    /* scalar */
    STEP_READ_BACK, /* the scalar unit needs the result of the instruction `back` on `pipe` */
    STEP_SET_FLAG,  /* flag, set by `pipe` */
    STEP_WAIT_FLAG, /* flag, which `pipe` has set */
    STEP_BARRIER,   /* `pipe` drains; PIPE_COUNT is all of them */
    STEP_SHARES,    /* shares: the next instruction shares UB with the one `back` on `pipe`. Only
                     * some scenarios ask for these, and only they wait for them */

    STEP_SIGNAL, /* channel, once `pipe` has done its work */
    STEP_AWAIT,  /* channel */
    STEP_STORED, /* range: a store just given to `pipe` may set a flag there */
    STEP_POLL,   /* range: the core idles until the latest such store */
};

enum { NO_SITE = -1 };
/* How far back a step can name an instruction of a pipe. The latest is 1. */
enum { STEP_BACK_LIMIT = 64 };

/* Bytes, as the memory system moves them. */
struct step_traffic {
    uint64_t missed; /* read from HBM */
    uint64_t hit;    /* read from L2 */
    uint64_t written;
};

struct step_copy {
    uint32_t missed;
    uint32_t hit;
    uint32_t written;
    uint32_t contested; /* of all three, those on lines that other cores use at the same moment */
    uint32_t bursts;
    bool bypasses_l2;
    bool is_atomic;
    /* Of its bytes, in COPY_PARTS: those that it would not move if its bursts started on lines, and
     * those that it did not ask for. */
    uint8_t unaligned;
    uint8_t unasked;
};
enum { COPY_PARTS = UINT8_MAX };

struct step {
    uint8_t kind; /* enum step_kind */
    uint8_t pipe;
    uint8_t back;
    int32_t site; /* numbered from 0 in each call */
    union {
        struct step_traffic traffic;
        struct step_copy copy;
        struct vector_work vector;
        struct {
            double times;
            enum model_constant cycles;
        } scalar;
        struct {
            int slot; /* observe/flag_order.h */
            enum pipe waiter;
        } flag;
        struct {
            enum pipe waiter;
            bool overwrites; /* it needs the place, and not what lies there */
        } shares;
        struct {
            int number;
            int seat;
        } block;
        struct {
            uint64_t footprint_bytes; /* that the call has put through L2 so far */
            uint64_t link_bytes;      /* to or from host memory */
            bool has_pipe;
        } end;
        struct {
            uint64_t start;
            uint64_t end;
        } range;
        int64_t channel;
    };
};
