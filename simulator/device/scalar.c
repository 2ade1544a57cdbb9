/* Single elements: GetValue, SetValue, and loads and stores through the kernel's own pointers.
 * Some kernels do nothing else, so the common case here is kept to a few instructions. */
#include "simulator/device/access.h"
#include "simulator/device/budget.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/polling.h"
#include "simulator/device/scalar_events.h"
#include "simulator/faults/scalar_checks.h"
#include "simulator/include/optim/kernel/cores_abi.h"
#include "simulator/protocol.h"
#include "simulator/timing/timing.h"

#include <dlfcn.h>

enum { ACCESSES_BETWEEN_LOOKS = 1 << 16, REMEMBERED_READS = 1 << 20 };

/* A read of an input that no kernel has written cannot be at fault. The checks only remember it, in
 * case a write follows, and that is most of their work. After so many reads without one, they are
 * spared the rest until it does. That write is then a fault in its own right: input_modified. */
SCALAR_PATH bool is_plain_input(struct allocation *allocation)
{
    return allocation->is_input && !allocation->last_writer.file &&
           ++allocation->scalar_reads > REMEMBERED_READS;
}

static G_GNUC_NO_INLINE void watch(uint64_t address, uint64_t bytes, uint32_t traits)
{
    struct span span = {SPACE_GM, traits & TRAIT_WRITE, false, address, bytes, 1, bytes};

    budget_spend(0);
    if (budget_left % ACCESSES_BETWEEN_LOOKS == 0)
        polling_look();
    if (traits & TRAIT_UB)
        polling_element(address);
    else if (span.is_write)
        polling_write(&span, (enum optim_dtype)(traits / TRAIT_DTYPE));
    else
        polling_read(&span, traits & TRAIT_UNCACHED ? READ_UNCACHED : READ_CACHED);
}

/* Counts the access, and gives its event. */
SCALAR_PATH const struct event *begin_access(const struct span *span, uint32_t traits)
{
    bool writes_gm = span->is_write && span->space == SPACE_GM;
    int64_t left = --budget_left;

    if (G_UNLIKELY(left < 0 || (left & (ACCESSES_BETWEEN_LOOKS - 1)) == 0 || polling_is_watching ||
                   (writes_gm && polling_may_hold) || traits & TRAIT_UNCACHED))
        watch(span->address, span->bytes, traits);

    struct event *event = scalar_event(&core->site, core->api, traits);

    event->spans[0].is_argument = span->is_argument;
    event->spans[0].address = span->address;
    event->spans[0].bytes = event->spans[0].pitch = span->bytes;
    return event;
}

SCALAR_PATH void touch_gm(const uint8_t *address, uint64_t bytes, bool is_write, uint32_t traits)
{
    struct allocation *allocation = access_gm(address, bytes, is_write);
    struct span span = {
        SPACE_GM, is_write, allocation->role == GM_ARGUMENT, (uintptr_t)address, bytes, 1, bytes};
    const struct event *event = begin_access(&span, traits + is_write * TRAIT_WRITE);

    if (is_write || !is_plain_input(allocation))
        faults_observe_scalar_gm(event, &span);
    timing_observe_scalar_gm(event);
    if (is_write)
        allocation_mark_element(allocation, address, bytes);
}

SCALAR_PATH void touch_ub(uint32_t address, uint64_t bytes, bool is_write, uint32_t traits)
{
    struct span span = {SPACE_UB, is_write, false, address, bytes, 1, bytes};
    const struct event *event = begin_access(&span, traits + TRAIT_UB + is_write * TRAIT_WRITE);

    faults_observe_scalar_ub(event, &span);
    timing_observe_scalar_ub(event);
}

SCALAR_PATH uint8_t *global_element(const struct optim_global *tensor, uint64_t index,
                                    enum optim_dtype dtype, bool is_write)
{
    uint8_t *address = (uint8_t *)((uintptr_t)tensor->address + index * element_bytes(dtype));

    touch_gm(address, element_bytes(dtype), is_write, dtype * TRAIT_DTYPE);
    return address;
}

static inline uint32_t local_address(const struct optim_local *tensor, uint32_t index,
                                     enum optim_dtype dtype, bool is_write)
{
    uint32_t address = tensor->address + index * element_bytes(dtype);

    access_ub(tensor, address, element_bytes(dtype), is_write);
    return address;
}

SCALAR_PATH uint8_t *local_element(const struct optim_local *tensor, uint32_t index,
                                   enum optim_dtype dtype, bool is_write)
{
    uint32_t address = local_address(tensor, index, dtype, is_write);

    touch_ub(address, element_bytes(dtype), is_write, dtype * TRAIT_DTYPE);
    return core->ub + address;
}

uint64_t optim_global_get(const struct optim_global *tensor, uint64_t index, enum optim_dtype dtype,
                          struct optim_site site)
{
    core_enter("GetValue", site);
    return element_load(global_element(tensor, index, dtype, false), dtype);
}

void optim_global_set(const struct optim_global *tensor, uint64_t index, enum optim_dtype dtype,
                      uint64_t bits, struct optim_site site)
{
    core_enter("SetValue", site);
    element_store(global_element(tensor, index, dtype, true), dtype, bits);
}

uint64_t optim_local_get(const struct optim_local *tensor, uint32_t index, enum optim_dtype dtype,
                         struct optim_site site)
{
    core_enter("GetValue", site);
    return element_load(local_element(tensor, index, dtype, false), dtype);
}

void optim_local_set(const struct optim_local *tensor, uint32_t index, enum optim_dtype dtype,
                     uint64_t bits, struct optim_site site)
{
    core_enter("SetValue", site);
    element_store(local_element(tensor, index, dtype, true), dtype, bits);
}

void *optim_local_element(const struct optim_local *tensor, uint32_t index, enum optim_dtype dtype,
                          struct optim_site site)
{
    core_enter("operator()", site);
    hollow_go_blind();
    return optim_ub() + local_address(tensor, index, dtype, false);
}

uint64_t optim_uncached_get(const void *address, enum optim_dtype dtype, struct optim_site site)
{
    core_enter("ReadGmByPassDCache", site);
    touch_gm(address, element_bytes(dtype), false, dtype * TRAIT_DTYPE + TRAIT_UNCACHED);
    return element_load(address, dtype);
}

void optim_uncached_set(void *address, enum optim_dtype dtype, uint64_t bits,
                        struct optim_site site)
{
    core_enter("WriteGmByPassDCache", site);
    touch_gm(address, element_bytes(dtype), true, dtype * TRAIT_DTYPE + TRAIT_UNCACHED);
    element_store(address, dtype, bits);
}

/* Stores reach GM at once here, so only the observers have a cache to clean. */
void optim_clean_cache(const void *address, bool is_entire, struct optim_site site)
{
    struct span line = {.space = SPACE_GM,
                        .address =
                            (uintptr_t)address / CHIP_CACHE_LINE_BYTES * CHIP_CACHE_LINE_BYTES,
                        .bytes = CHIP_CACHE_LINE_BYTES,
                        .count = 1};

    core_enter("DataCacheCleanAndInvalid", site);
    polling_refresh();
    event_emit(&CORE_EVENT(EVENT_CACHE_CLEAN, .span_count = !is_entire, .spans = {line}));
}

/* The code location (see protocol.h) of the call that returns to `code`. */
static struct known_site {
    const void *code;
    struct optim_site site;
} known_sites[1024];

static G_GNUC_NO_INLINE const struct optim_site *look_up_code(const void *code,
                                                              struct known_site *known)
{
    Dl_info library;

    if (!dladdr(code, &library))
        return &core->site;
    known->code = code;
    known->site = (struct optim_site){internf(CODE_LOCATION_PREFIX "%s", library.dli_fname),
                                      (int)((uintptr_t)code - 1 - (uintptr_t)library.dli_fbase)};
    return &known->site;
}

SCALAR_PATH void enter_code(const void *code)
{
    struct known_site *known = &known_sites[(uintptr_t)code % G_N_ELEMENTS(known_sites)];
    const struct optim_site *site =
        G_LIKELY(known->code == code && code) ? &known->site : look_up_code(code, known);

    core_enter("pointer access", (struct optim_site){site->file, site->line});
}

/* Apart from optim_raw_access, so that the many calls which end there need no stack frame. */
static G_GNUC_NO_INLINE void touch_raw(const uint8_t *address, uint64_t bytes, bool is_write,
                                       const void *code)
{
    uintptr_t in_ub = (uintptr_t)address - (uintptr_t)core->ub;
    /* The hooks know only a size. */
    enum optim_dtype dtype = bytes == 8   ? OPTIM_UINT64
                             : bytes == 4 ? OPTIM_UINT32
                             : bytes == 2 ? OPTIM_UINT16
                                          : OPTIM_UINT8;

    if (core->block < 0 || bytes == 0)
        return;
    enter_code(code);
    if (in_ub >= UB_ROOM) {
        if (is_write) /* each with its own copy of the path */
            touch_gm(address, bytes, true, dtype * TRAIT_DTYPE);
        else
            touch_gm(address, bytes, false, dtype * TRAIT_DTYPE);
        return;
    }
    if (in_ub + bytes > (core->pool.count ? core->pool.bytes : core->ub_bytes))
        access_ub_beyond_pool(in_ub + bytes, is_write);
    touch_ub((uint32_t)in_ub, bytes, is_write, dtype * TRAIT_DTYPE);
}

void optim_raw_access(const void *address, uint64_t bytes, int is_write, const void *code)
{
    if ((uintptr_t)address - (uintptr_t)gm_range.start < gm_range.bytes ||
        (uintptr_t)address - (uintptr_t)core->ub < UB_ROOM)
        touch_raw(address, bytes, is_write, code);
}
