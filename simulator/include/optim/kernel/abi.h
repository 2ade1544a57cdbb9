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
/* For what the simulator lacks, where only the run can tell that it is needed. */
void optim_refuse(const char *what, struct optim_site site);

/* Tensors. They are passed by address, so that kernel code need not load their fields: each load
 * there costs a call of optim_raw_access. Elements travel as bits, in the low end of a word. */

struct optim_global {
    uint8_t *address;
    bool bypasses_l2; /* from SetL2CacheHint */
};

struct optim_local {
    uint32_t address; /* in UB */
    uint32_t bytes;   /* as GetSize tells it; accesses are bounded by the buffer instead */
    uint32_t buffer;  /* the serial number of its queue slot or TBuf; 0 for none */
};

/* Where a kernel's `__gm__` pointer leads: to itself, or from a constant table to its copy. */
uint8_t *optim_global_address(const void *pointer);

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

/* A tensor that the kernel puts at an address of its choice. Only the end of UB bounds it. */
struct optim_local optim_place_tensor(uint32_t address, uint32_t bytes, struct optim_site site);
/* The same for a LocalMemAllocator, whose tensors are buffers with bounds of their own. */
struct optim_local optim_allot_tensor(uint32_t address, uint32_t bytes, struct optim_site site);
/* The UB above every buffer. */
struct optim_local optim_spare_ub(void);
/* The word that SetUserTag keeps with a tensor's buffer. */
int32_t *optim_buffer_tag(const struct optim_local *tensor, struct optim_site site);
/* A copy that is never freed; equal bytes give the same one. */
const void *optim_lasting_copy(const void *data, uint32_t bytes);

/* A float to half or int32, as bits. `mode` is an optim_rounding. */
uint64_t optim_cast_scalar(float value, enum optim_dtype to, int mode);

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
void optim_pipe_destroy(bool with_barrier, struct optim_site site);
void optim_init_soc_state(struct optim_site site);
void optim_pipe_close(void); /* its destructor */
void *optim_pipe_current(void);
struct optim_local optim_init_buffer(void *pipe, uint32_t bytes, struct optim_site site);

/* Queues, which are known by the number that optim_init_queue gives; 0 before that. */

struct optim_queue_plan {
    struct optim_route route; /* from the pipe that fills a slot to the one that empties it */
    int depth;                /* 0: tensors are handed over in place, and stand in no line */
    int slots;
    uint32_t bytes;
};

struct optim_queue_state {
    int queued;
    int free_slots;
};

uint32_t optim_init_queue(void *pipe, struct optim_queue_plan plan, struct optim_site site);
/* Each slot has the address and the size of its entry in `places`. */
uint32_t optim_init_queue_at(void *pipe, struct optim_queue_plan plan,
                             const struct optim_local *places, struct optim_site site);
struct optim_local optim_alloc_tensor(uint32_t queue, struct optim_site site);
void optim_enque(uint32_t queue, struct optim_route route, const struct optim_local *tensor,
                 struct optim_site site);
struct optim_local optim_deque(uint32_t queue, struct optim_route route, struct optim_site site);
void optim_deque_in_place(uint32_t queue, const struct optim_local *tensor, struct optim_site site);
void optim_free_tensor(uint32_t queue, const struct optim_local *tensor, struct optim_site site);
void optim_free_all_events(uint32_t queue, struct optim_site site);
struct optim_queue_state optim_query_queue(uint32_t queue, struct optim_site site);

/* A TBufPool: a stretch of UB, and a few buffers of its own to lay over it. The kernel keeps this
 * struct, zeroed but for `capacity`, and only the device changes it. */
struct optim_region {
    uint32_t capacity; /* in buffers */
    uint32_t first;    /* the serial number of the first, once one has been asked for */
    uint32_t used;
    uint32_t start;
    uint32_t bytes;
    uint32_t next; /* the address of the next buffer */
};

/* InitBufPool. The bytes come from `shared` if there is one, else from `parent`, else from `pipe`.
 */
void optim_region_open(struct optim_region *region, uint32_t bytes, void *pipe,
                       struct optim_region *parent, const struct optim_region *shared,
                       struct optim_site site);
void optim_region_reset(struct optim_region *region, struct optim_site site);
void optim_region_close(struct optim_region *region); /* its destructor */
struct optim_local optim_region_buffer(struct optim_region *region, uint32_t bytes,
                                       struct optim_site site);
uint32_t optim_region_queue(struct optim_region *region, struct optim_queue_plan plan,
                            struct optim_site site);
/* The steps of those two, for a pool that the kernel writes itself: the serial number of a buffer,
 * its place, and the queue over several. */
uint32_t optim_region_serial(struct optim_region *region, uint32_t index, struct optim_site site);
struct optim_local optim_place_buffer(uint32_t serial, uint32_t address, uint32_t bytes,
                                      bool is_slot, struct optim_site site);
uint32_t optim_bind_queue(uint32_t serial, struct optim_queue_plan plan, struct optim_site site);

#ifdef __cplusplus
}
#endif
