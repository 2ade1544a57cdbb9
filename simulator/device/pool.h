/* The buffers that a TPipe has shared out of UB. */
#pragma once

#include "simulator/device/core.h"

/* The serial number of UB that is in no buffer: what library calls borrow above them all, and
 * tensors that the kernel has put at an address. */
#define BUFFER_BORROWED UINT32_MAX

/* NULL if the number is not one of the present pool. */
static inline struct buffer *pool_buffer(uint32_t serial)
{
    uint32_t index = serial - core->pool.first_serial;

    return index < core->pool.count ? &core->pool.buffers[index] : NULL;
}

static inline struct optim_local pool_tensor(const struct buffer *buffer)
{
    uint32_t index = (uint32_t)(buffer - core->pool.buffers);

    return (struct optim_local){buffer->address, buffer->bytes, core->pool.first_serial + index};
}

/* Takes UB from a TPipe, and returns its address. */
uint32_t pool_take_bytes(void *pipe, uint32_t count, uint64_t bytes);
/* Entries for buffers that are not the TPipe's own; NULL if there is no room. */
struct buffer *pool_lend_buffers(uint32_t count);
/* For when there is none, though the card would have it. */
_Noreturn void pool_refuse_more(void);
/* Lays buffers side by side from `address`, and tells the observers. */
void pool_lay_buffers(struct buffer *first, uint32_t count, uint32_t address, uint32_t bytes,
                      bool is_queue);
/* For a place that the kernel chose. */
void pool_check_place(uint32_t address, uint64_t bytes);
/* Returns the queue's number. */
uint32_t pool_bind_queue(struct buffer *slots, struct optim_queue_plan plan);
void pool_wait_for_freed(struct buffer *first, uint32_t count);

/* Drops every buffer, without an event. */
void pool_forget(void);
/* At the end of a pool's life: reports a position with more queue buffers than event ids. */
void pool_check_event_supply(void);
