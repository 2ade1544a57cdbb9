/* The buffers and queues of one core. */
#pragma once

#include "base/evidence.h"
#include "simulator/include/optim/kernel/abi.h"

enum { MAX_BUFFERS = 64 };

/* A flag that a queue has set for a slot, and not yet waited for. */
struct slot_flag {
    bool is_set;
    struct optim_route route;
    int id;
};

/* A TBuf, or one slot of a queue. */
struct buffer {
    uint32_t address;
    uint32_t bytes;
    struct optim_site site; /* its InitBuffer */
    enum { SLOT_FREE, SLOT_HELD, SLOT_QUEUED } state;
    struct optim_site taken_at;
    struct slot_flag filled;
    struct slot_flag emptied;
    int32_t tag;   /* of SetUserTag */
    bool is_spare; /* its TBufPool is gone, and another may have it */
};

struct queue {
    struct optim_queue_plan plan;
    struct buffer *slots;
    int cursor; /* the slot that AllocTensor tries first */
    int queued;
    uint8_t line[MAX_BUFFERS]; /* indices of the queued buffers, the oldest first */
};

/* What one TPipe has shared out. Buffers have serial numbers that never come back, so that a
 * tensor or a queue of an earlier pool is not taken for one of this. */
struct pool {
    void *owner;
    uint32_t first_serial;
    uint32_t count;
    uint32_t lent_count; /* those that belong to a TBufPool or a LocalMemAllocator */
    uint32_t bytes;
    struct buffer buffers[MAX_BUFFERS];
    struct queue queues[MAX_BUFFERS]; /* each at the index of its first slot */
    int queue_slots[PIPE_COUNT][PIPE_COUNT];
    struct optim_site crowded_at; /* the InitBuffer that gave a route more slots than event ids */
    bool recycles_events;         /* FreeAllEvent was called */
};
