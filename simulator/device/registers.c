/* See registers.h. */
#include "simulator/device/registers.h"

#include "base/dtype.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/machine.h"
#include "simulator/device/sync.h"

#include <math.h>

void optim_set_counter_mode(bool is_on)
{
    core->state.vector.mask.is_counter = is_on;
}

void optim_set_mask_words(uint64_t high, uint64_t low)
{
    core->state.vector.mask.off[0] = ~low;
    core->state.vector.mask.off[1] = ~high;
}

void mask_set_lanes(int64_t count, uint32_t lanes)
{
    struct lane_mask mask = first_lanes((uint64_t)count == lanes ? MAX_LANES : (uint64_t)count);

    if (count < 0 || count > lanes)
        core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
                   "has a mask of %" PRId64 ", but a repeat has %" PRIu32 " elements of its type, "
                   "and no more take part. Use more repeats, or the form with a count.",
                   count, lanes);
    optim_set_mask_words(mask.words[1], mask.words[0]);
}

void optim_set_mask_lanes(int64_t count, enum optim_dtype dtype, struct optim_site site)
{
    core_enter("SetVectorMask", site);
    mask_set_lanes(count, MIN(REPEAT_BYTES / element_bytes(dtype), MAX_LANES));
}

void mask_set_for(const struct optim_repeats *repeats, uint32_t lanes)
{
    if (repeats->sets_mask && repeats->mask.words)
        optim_set_mask_words(lanes > 64 ? repeats->mask.words[1] : 0, repeats->mask.words[0]);
    else if (repeats->sets_mask)
        mask_set_lanes(repeats->mask.count, lanes);
}

uint64_t mask_count(void)
{
    uint64_t count = ~core->state.vector.mask.off[0];

    if (count > MAX_COUNTED_LANES)
        core_fatal(FAULT_API_LIMIT,
                   "runs in counter mode, where its mask counts %" PRIu64 " elements. Set the "
                   "count with SetVectorMask<T, MaskMode::COUNTER>, or call SetMaskNorm first.",
                   count);
    return count;
}

struct sweep mask_sweep(int64_t repeats, uint32_t lanes)
{
    const uint64_t *off = core->state.vector.mask.off;
    struct lane_mask all = first_lanes(lanes);
    struct lane_mask mask = {{all.words[0] & ~off[0], all.words[1] & ~off[1]}};

    if (core->state.vector.mask.is_counter)
        return sweep_of_count(mask_count(), lanes);
    return (struct sweep){mask.words[0] || mask.words[1] ? repeats : 0, lanes, mask, mask};
}

void optim_set_saturation(enum optim_saturation kind, bool is_on, struct optim_site site)
{
    if (kind == OPTIM_SATURATE_FLOATS)
        core->state.vector.saturates_floats = is_on;
    else if (kind == OPTIM_SATURATE_CASTS)
        core->state.vector.wraps_casts = !is_on;
    else if (is_on)
        machine_unsupported(site, "SetSaturationFlag<SaturationMode::INT>(true)");
}

bool optim_saturates(enum optim_saturation kind)
{
    if (kind == OPTIM_SATURATE_CASTS)
        return !core->state.vector.wraps_casts;
    return kind == OPTIM_SATURATE_FLOATS && core->state.vector.saturates_floats;
}

static void saturate_lanes(union chunk *chunk, enum optim_dtype dtype, size_t count)
{
    if (!core->state.vector.saturates_floats || (dtype != OPTIM_FLOAT16 && dtype != OPTIM_BFLOAT16))
        return;

    float largest = (float)dtype_highest(dtype);

    for (size_t i = 0; i < count; i++)
        chunk->reals[i] = isnan(chunk->reals[i]) ? 0 : CLAMP(chunk->reals[i], -largest, largest);
}

void round_results(union chunk *chunk, enum optim_dtype dtype, size_t count)
{
    uint8_t elements[sizeof(union chunk)];

    if (dtype == OPTIM_FLOAT32)
        return;
    saturate_lanes(chunk, dtype, count);
    lanes_best()->store(elements, chunk, dtype, count);
    lanes_best()->load(chunk, elements, dtype, count);
}

void store_results(uint8_t *to, union chunk *from, enum optim_dtype dtype, size_t count)
{
    saturate_lanes(from, dtype, count);
    lanes_store_exactly(to, from, dtype, count);
}

void register_check(const struct result_register *result, const char *setter)
{
    if (!result->is_set && !hollow_is_on) /* where a skipped instruction may have set it */
        core_fault(FAULT_UNINITIALIZED, SEVERITY_ERROR,
                   "reads a register that nothing has set. Call %s first.", setter);
}

/* The scalar unit waits for the instruction that sets it. */
static uint64_t read_result(const struct result_register *result, const char *setter,
                            const char *api, struct optim_site site)
{
    core_enter(api, site);
    register_check(result, setter);
    sync_hand_over(OPTIM_PIPE_V, OPTIM_PIPE_S);
    return result->words[0];
}

/* A reduction may have been skipped, or have worked on anything. */
static uint64_t read_data(const struct result_register *result, const char *setter, const char *api,
                          struct optim_site site)
{
    if (hollow_is_on)
        hollow_give_up();
    return read_result(result, setter, api, site);
}

uint64_t optim_last_sum(const char *api, struct optim_site site)
{
    return read_data(&core->state.vector.sum, "ReduceSum with a count", api, site);
}

uint64_t optim_last_extreme(const char *api, struct optim_site site)
{
    return read_data(&core->state.vector.extreme, "WholeReduceMax or WholeReduceMin", api, site);
}

uint64_t optim_last_kept(const char *api, struct optim_site site)
{
    return read_result(&core->state.vector.kept, "GatherMask", api, site);
}

uint64_t optim_last_merge(const char *api, struct optim_site site)
{
    return read_result(&core->state.vector.merged, "MrgSort", api, site);
}
