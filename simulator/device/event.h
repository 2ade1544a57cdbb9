/* The one stream of events that a call makes.
 *
 * One block runs at a time, in program order, until it ends or has to wait for another. Then an
 * EVENT_BLOCK_BEGIN or EVENT_BLOCK_RESUME says whose events follow. A block keeps its `seat` from
 * begin to end, and no two have the same one at once: observers keep a core's state by it. As long
 * as no block waits, all have seat 0.
 *
 * The device does the work and emits; the fault checks and the timing model only observe. An
 * event is borrowed for the time of the call, so the stream takes no memory. */
#pragma once

#include "base/chip.h"
#include "base/evidence.h"
#include "simulator/include/optim/site.h"

enum event_kind {
    EVENT_LAUNCH_BEGIN, /* api: the kernel's name; number: its vector blocks */
    EVENT_LAUNCH_END,   /* also after a fault stopped the launch */
    EVENT_BLOCK_BEGIN,  /* number: the block's index */
    EVENT_BLOCK_RESUME, /* the same */
    EVENT_BLOCK_END,    /* of the running block. A launch that is stopped leaves some without */
    EVENT_PIPE_INIT,    /* a TPipe was made or reset: the earlier buffers are gone */
    EVENT_BUFFER,       /* InitBuffer. spans[0]: the slots; number: 1 for a queue, 0 for a TBuf */
    EVENT_QUEUE_CALL,   /* AllocTensor, EnQue, DeQue or FreeTensor (api), on the slot spans[0];
                         * number: 1 for AllocTensor. Its flags follow as events of their own */
    EVENT_INSTRUCTION,  /* a copy, or a vector call (number: its scalar's bits), on `pipe` */
    EVENT_SCALAR,       /* one element read or written by the scalar unit: spans[0]. See
                         * scalar_events.h */
    EVENT_SET_FLAG,     /* `pipe` signals `to_pipe` once its earlier work is done; number: flag */
    EVENT_WAIT_FLAG,    /* `to_pipe` waits for the oldest unconsumed set of that flag */
    EVENT_BARRIER,      /* `pipe` drains; PIPE_COUNT is PIPE_ALL */
    EVENT_SIGNAL,       /* once its earlier work is done, `pipe` tells other cores so on the channel
                         * `number` */
    EVENT_AWAIT,        /* the core goes on after every signal so far on the channel `number`.
                         * repeats: the trips to GM that this takes, or 0 for a flag in hardware */
    EVENT_POLL, /* the read of spans[0] that follows is one of a loop that waits for a flag */
    EVENT_CACHE_CLEAN, /* the data cache writes back and drops the line spans[0], or else all */
    EVENT_HOST_WORK,   /* a host tensor call (api) moved spans; number: 1 if it crossed to or from
                        * host memory. Outside any launch */
    EVENT_RESULT,      /* spans[0] is part of the call's results. Last, outside any launch */
};

/* Users' flags are numbered from 0 to 7 for each pair of pipes; those of queues from 8 up. */
enum { FLAG_FIRST_OF_QUEUES = 8, FLAG_LIMIT = 8 + 64 };

enum { SEAT_LIMIT = CHIP_CORE_LIMIT };

enum space { SPACE_GM, SPACE_UB };

/* `count` runs of `bytes`, whose starts are `pitch` apart. */
struct span {
    enum space space;
    bool is_write;
    bool is_argument; /* GM that belongs to an argument of the call */
    uint64_t address; /* GM: the pointer; UB: the offset */
    uint64_t bytes;
    uint64_t count;
    uint64_t pitch;
};

/* What the timing model charges a vector instruction by; chips name a cost for each. */
enum vector_cost {
    COST_SIMPLE,
    COST_MULTIPLY_ADD,
    COST_DIVIDE,
    COST_TRANSCENDENTAL,
    COST_REDUCE,
    COST_REDUCE_FLOAT_SUM,
    COST_REDUCE_FLOAT_BLOCKS,
    COST_GATHER, /* its `repeats` are steps of five elements */
    COST_GATHER_BLOCKS,
    COST_COMPACT,
    COST_SORT, /* its `repeats` are steps of two records */
    COST_COUNT
};

/* The way of a vector operand through UB, in blocks of 32 B. Bank conflicts depend on it. */
struct operand_path {
    uint16_t first;
    uint16_t block_stride;
    uint16_t repeat_stride;
    uint8_t blocks; /* in each repeat; 0 if the operand is too small to matter, or not there */
    bool is_write;
};

/* For the path of scalar accesses, on which a call costs as much as a check. Such a function is
 * given the event's span apart, so that the compiler knows what the caller does of it. */
#define SCALAR_PATH static inline __attribute__((always_inline))

enum { EVENT_MAX_SPANS = 4 };

struct event {
    enum event_kind kind;
    struct optim_site site;
    const char *api; /* a string that outlives the call */
    enum pipe pipe;
    enum pipe to_pipe;
    int64_t number;
    int seat; /* where a block begins or resumes; below SEAT_LIMIT */
    enum optim_dtype dtype;
    enum vector_cost cost;
    int64_t repeats;       /* vector: 256 B repeats of the widest operand */
    int64_t asked_repeats; /* vector: the source's own repeat count before narrowing, else 0 */
    bool truncated;        /* copy: its length was rounded down to whole blocks */
    bool is_lanewise;      /* each element written comes from those at its place in the sources */
    bool is_counted;       /* vector: it runs in counter mask mode */
    bool is_atomic;        /* store: it combines its values with those that GM holds */
    bool is_uncached;      /* it passes its cache by: a scalar access the data cache, a copy L2 */
    /* Load: each row in UB is `number` bytes of padding, the source's row, and padding again. This
     * says that the padding has no defined value. */
    bool has_stray_padding;
    int span_count;                     /* a store with only one writes a constant */
    struct span spans[EVENT_MAX_SPANS]; /* the destination first; one that is also read, twice */
    struct operand_path paths[EVENT_MAX_SPANS]; /* vector, unless it is lanewise */
};

/* Hands the event to every observer. */
void event_emit(const struct event *event);
/* An instruction whose operands are too scattered for one span each comes in parts: the fault
 * checks get an event for each exact span, and the timing model one event with the operands'
 * outlines. */
void event_emit_access(const struct event *event);
void event_emit_cost(const struct event *event);
