/* The vector core that is running a block, and how the parts of the device report its faults. */
#pragma once

#include "base/chip.h"
#include "simulator/device/byte_set.h"
#include "simulator/device/event.h"
#include "simulator/device/polling_state.h"
#include "simulator/device/pool_state.h"
#include "simulator/device/vector_state.h"
#include "simulator/faults/faults.h"
#include "simulator/include/optim/kernel/copy_abi.h"
#include "simulator/include/optim/kernel/library_abi.h"
#include "simulator/include/optim/kernel/sync_abi.h"
#include "simulator/include/optim/kernel/vector_abi.h"

#include <inttypes.h>

enum {
    BLOCK_BYTES = CHIP_BLOCK_BYTES,
    REPEAT_BYTES = 256,
    EVENT_IDS = 8,
    UB_ROOM = 1 << 20, /* mapped for UB, of which a chip has the first part */
};

struct flag {
    int sets; /* that nothing has waited for yet */
    struct optim_site site;
};

/* The registers that copies obey. */
struct copy_modes {
    enum optim_atomic atomic;
    struct optim_site atomic_site;
    bool has_atomic_type;
    enum optim_dtype atomic_type;
    bool has_padding; /* from SetPadValue */
    uint64_t padding_bits;
};

/* What each block starts afresh. */
struct block_state {
    void *pipe; /* the newest TPipe */
    bool pipe_closed;
    uint8_t events_taken[PIPE_COUNT][PIPE_COUNT]; /* a bit for each id */
    struct flag flags[PIPE_COUNT][PIPE_COUNT][EVENT_IDS];
    struct vector_state vector;
    struct copy_modes copying;
    struct watch watch;
    uint64_t known_work; /* bytes; see hollow.c */
};

struct core {
    int block;            /* -1 outside a launch */
    uint32_t block_count; /* blockDim */
    const char *api;      /* the call that is under way, or else the last one */
    struct optim_site site;
    bool is_blind; /* that call; see hollow.h */
    uint8_t poison;
    uint32_t ub_bytes;
    uint8_t *ub;
    struct byte_set known; /* of UB, in a hollow call */
    struct block_state state;
    struct pool pool;
};

/* Points elsewhere while a block waits for others, and back when it goes on. */
extern struct core *core;

/* Every call from a kernel starts with this; its faults and events then know where they are. */
static inline void core_enter(const char *api, struct optim_site site)
{
    core->api = api;
    core->site = site;
    core->is_blind = false;
}

/* Copies the call's site a field at a time, as it was stored: one wide load so soon after would
 * stall the processor, which scalar kernels feel. */
static inline void core_copy_site(struct optim_site *to)
{
    to->file = core->site.file;
    to->line = core->site.line;
}

/* An event of the call that is under way. */
#define CORE_EVENT(of_kind, ...)                                                                   \
    ((struct event){.kind = (of_kind), .site = core->site, .api = core->api, __VA_ARGS__})

/* For an event that is kept and used again: most are too frequent to be cleared each time. */
static inline void core_stamp_event(struct event *event)
{
    core_copy_site(&event->site);
    event->api = core->api;
}

/* A fault of the call that is under way. The text goes on from "DataCopy on core 3 ". */
#define core_fault_cause(kind, severity, cause, format, ...)                                       \
    fault_report_cause(kind, severity, cause, core->site, "%s on core %d " format, core->api,      \
                       core->block, __VA_ARGS__)

/* The same, where the wording alone tells the mistake from others of its kind. */
#define core_fault(kind, severity, format, ...)                                                    \
    core_fault_cause(kind, severity, format, format, __VA_ARGS__)

/* The same, for an error after which going on would mean nothing. */
#define core_fatal(kind, ...) (core_fault(kind, SEVERITY_ERROR, __VA_ARGS__), launch_abort())

/* Leaves the launch for good; the call becomes CALL_ABORTED. */
_Noreturn void launch_abort(void);

/* The file and the line of a site, for "%s:%d". */
#define SITE_ARGS(site) (site).file ? (site).file : "?", (site).line

static inline uint64_t round_up(uint64_t value, uint64_t unit)
{
    g_assert(unit > 0);
    return (value + unit - 1) / unit * unit;
}
