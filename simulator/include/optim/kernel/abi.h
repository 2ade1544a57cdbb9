/* What the kernel headers call in the device. C and C++.
 *
 * The headers only describe a call; every check and every access to memory happens behind these
 * functions. Any of them may stop the launch, and then does not return. */
#pragma once

#include "../site.h"
#include "base/dtype_id.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#else
#include <stdbool.h>
#endif

int64_t optim_block_index(void);
int64_t optim_block_count(void);

/* Tensors. They are passed by address, so that kernel code need not load their fields: each load
 * there costs a call of optim_raw_access. Elements travel as bits, in the low end of a word. */

struct optim_global {
    uint8_t *address;
};

struct optim_local {
    uint32_t address; /* in UB */
    uint32_t bytes;   /* as GetSize tells it; accesses are bounded by the buffer instead */
    uint32_t buffer;  /* the serial number of its queue slot or TBuf; 0 for none */
};

uint64_t optim_global_get(const struct optim_global *tensor, uint64_t index, enum optim_dtype dtype,
                          struct optim_site site);
void optim_global_set(const struct optim_global *tensor, uint64_t index, enum optim_dtype dtype,
                      uint64_t bits, struct optim_site site);
uint64_t optim_local_get(const struct optim_local *tensor, uint32_t index, enum optim_dtype dtype,
                         struct optim_site site);
void optim_local_set(const struct optim_local *tensor, uint32_t index, enum optim_dtype dtype,
                     uint64_t bits, struct optim_site site);
/* The element's place, once it is known to be in bounds. Using it is a raw access. */
void *optim_local_element(const struct optim_local *tensor, uint32_t index, enum optim_dtype dtype,
                          struct optim_site site);
uint8_t *optim_ub(void);

/* Pipes. */

enum optim_pipe { OPTIM_PIPE_S, OPTIM_PIPE_V, OPTIM_PIPE_MTE2, OPTIM_PIPE_MTE3, OPTIM_PIPE_ALL };

/* The way that a flag takes. */
struct optim_route {
    enum optim_pipe from;
    enum optim_pipe to;
};

/* TPipe, which is known by its address. */

void optim_pipe_open(void *pipe, struct optim_site site);
void optim_pipe_reset(struct optim_site site);
void optim_pipe_destroy(struct optim_site site);
void optim_pipe_close(void); /* its destructor */
void *optim_pipe_current(void);
struct optim_local optim_init_buffer(void *pipe, uint32_t bytes, struct optim_site site);

/* Queues, which are known by the number that optim_init_queue gives; 0 before that. */

struct optim_queue_plan {
    struct optim_route route; /* from the pipe that fills a slot to the one that empties it */
    int depth;
    int slots;
    uint32_t bytes;
};

struct optim_queue_state {
    int queued;
    int free_slots;
};

uint32_t optim_init_queue(void *pipe, struct optim_queue_plan plan, struct optim_site site);
struct optim_local optim_alloc_tensor(uint32_t queue, struct optim_site site);
void optim_enque(uint32_t queue, struct optim_route route, const struct optim_local *tensor,
                 struct optim_site site);
struct optim_local optim_deque(uint32_t queue, struct optim_route route, struct optim_site site);
void optim_free_tensor(uint32_t queue, const struct optim_local *tensor, struct optim_site site);
void optim_free_all_events(uint32_t queue, struct optim_site site);
struct optim_queue_state optim_query_queue(uint32_t queue, struct optim_site site);

#ifdef __cplusplus
}
#endif
