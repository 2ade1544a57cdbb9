/* The mask register, and element-wise instructions in their repeat form. Each repeat's lanes are
 * put in order in rows beyond the chip's UB, where the count form's arithmetic works on them. */
#include "simulator/device/repeat.h"

#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/vector.h"

/* More than go through UB, even a block at a time. */
enum { MAX_COUNTED_REPEATS = UB_ROOM / BLOCK_BYTES, FIRST_ROW = UB_ROOM * 3 / 4 };

void optim_set_counter_mode(bool is_on)
{
    core->state.vector.mask.is_counter = is_on;
}

void optim_set_mask_words(uint64_t high, uint64_t low)
{
    core->state.vector.mask.off[0] = ~low;
    core->state.vector.mask.off[1] = ~high;
}

static void set_mask_lanes(int64_t count, uint32_t lanes)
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
    set_mask_lanes(count, MIN(REPEAT_BYTES / element_bytes(dtype), MAX_LANES));
}

struct sweep sweep_of_count(uint64_t count, uint32_t lanes)
{
    if (count / lanes >= MAX_COUNTED_REPEATS)
        core_fatal(FAULT_API_LIMIT,
                   "runs in counter mode, where its mask counts %" PRIu64
                   " elements. Set the count "
                   "with SetVectorMask<T, MaskMode::COUNTER>, or call SetMaskNorm first.",
                   count);
    return (struct sweep){(int64_t)(round_up(count, lanes) / lanes), lanes, first_lanes(lanes),
                          first_lanes((count + lanes - 1) % lanes + 1)};
}

static struct sweep read_mask(const struct optim_repeats *repeats, uint32_t lanes, bool is_narrowed)
{
    const uint64_t *off = core->state.vector.mask.off;
    struct lane_mask all = first_lanes(lanes);

    if (repeats->sets_mask && repeats->mask.words)
        optim_set_mask_words(lanes > 64 ? repeats->mask.words[1] : 0, repeats->mask.words[0]);
    else if (repeats->sets_mask)
        set_mask_lanes(repeats->mask.count, lanes);
    if (core->state.vector.mask.is_counter)
        return sweep_of_count(~off[0], lanes);

    struct lane_mask mask = {{all.words[0] & ~off[0], all.words[1] & ~off[1]}};
    int64_t count = is_narrowed ? narrow_repeats(repeats->asked) : repeats->asked;

    return (struct sweep){mask.words[0] || mask.words[1] ? count : 0, lanes, mask, mask};
}

struct operand_layout repeated_layout(const struct repeated *repeated, int index)
{
    static const char *const roles[] = {"destination", "source", "second source"};
    const struct optim_vector *call = repeated->call;

    return (struct operand_layout){
        .tensor = index == 0 ? call->to : call->from[index - 1],
        .role = roles[index],
        .is_write = index == 0,
        .lane_bytes = element_bytes(index == 0 ? call->to_dtype : call->from_dtype),
        .alignment = BLOCK_BYTES,
        .block_pitch = repeated->strides[index].block * BLOCK_BYTES,
        .repeat_pitch = repeated->strides[index].repeat * BLOCK_BYTES,
    };
}

/* A repeat may read what an earlier one wrote only to add up in one place, and the reference
 * promises that only for the second source of the plain arithmetic. */
static void check_overlap(const struct optim_vector *call, const struct walk *walks, int index)
{
    const struct operand_layout *to = &walks[0].layout, *from = &walks[index].layout;
    enum overwriting overwriting = walk_overwrites(&walks[0], &walks[index]);
    bool accumulates = to->tensor->address == from->tensor->address &&
                       (to->repeat_pitch == 0 || from->repeat_pitch == 0);
    bool is_promised = index == 2 && vector_form(call) == OPTIM_FORM_BINARY &&
                       call->operation != OPTIM_OP_Div && call->to_dtype != OPTIM_INT16;

    if (overwriting == OVERWRITES_OTHER_LANES && to->lane_bytes == from->lane_bytes)
        access_report_overlap(from->role);
    if (overwriting != OVERWRITES_LATER_REPEAT || (accumulates && is_promised))
        return;
    if (accumulates)
        core_fault(FAULT_API_LIMIT, SEVERITY_WARNING,
                   "reads as its %s what an earlier repeat wrote. The reference allows that only "
                   "for the second source of Add, Sub, Mul, Max and Min.",
                   from->role);
    else
        access_report_overlap(from->role);
}

static void compute_repeats(const struct repeated *repeated, const struct walk *walks, int count)
{
    struct optim_local rows[] = {{.address = FIRST_ROW},
                                 {.address = FIRST_ROW + REPEAT_BYTES},
                                 {.address = FIRST_ROW + 2 * REPEAT_BYTES}};
    struct optim_vector on_rows = *repeated->call;

    on_rows.to = &rows[0];
    for (int i = 0; i < 2; i++)
        on_rows.from[i] = on_rows.from[i] ? &rows[i + 1] : NULL;
    on_rows.count = repeated->sweep.lanes;
    for (int64_t repeat = 0; repeat < repeated->sweep.repeats; repeat++) {
        for (int i = vector_reads_destination(&on_rows) ? 0 : 1; i < count; i++)
            walk_load(&walks[i], repeat, core->ub + FIRST_ROW + (size_t)i * REPEAT_BYTES);
        vector_compute(&on_rows);
        walk_store(&walks[0], repeat, core->ub + rows[0].address);
    }
}

static void repeat_elementwise(const struct repeated *repeated)
{
    const struct optim_vector *call = repeated->call;
    int count = call->from[1] ? 3 : call->from[0] ? 2 : 1;
    struct event event = vector_event(call, repeated->sweep.repeats);
    struct walk walks[EVENT_MAX_SPANS];

    vector_validate(call);
    for (int i = 0; i < count; i++) {
        walk_plan(&walks[i], repeated_layout(repeated, i), &repeated->sweep);
        if (i > 0)
            check_overlap(call, walks, i);
    }
    if (vector_reads_destination(call)) {
        walks[count] = walks[0];
        walks[count].layout.is_write = false;
    }
    event.asked_repeats = repeated->asked_repeats;
    walk_emit(&event, walks, count + vector_reads_destination(call));
    compute_repeats(repeated, walks, count);
}

void optim_repeat(const struct optim_vector *call, const struct optim_repeats *repeats,
                  struct optim_site site)
{
    enum optim_form form = vector_form(call);
    bool is_whole_reduction = form == OPTIM_FORM_SUM || form == OPTIM_FORM_EXTREME;
    uint32_t lanes =
        REPEAT_BYTES / MAX(element_bytes(call->to_dtype), element_bytes(call->from_dtype));

    core_enter(repeats->api, site);

    struct repeated repeated = {
        call, repeats->strides, read_mask(repeats, lanes, !is_whole_reduction),
        core->state.vector.mask.is_counter || is_whole_reduction ? 0 : repeats->asked};

    if (!vector_has_work(repeated.sweep.repeats))
        return;
    if (is_whole_reduction)
        reduce_repeats(&repeated);
    else if (form == OPTIM_FORM_PER_REPEAT || form == OPTIM_FORM_PER_BLOCK ||
             form == OPTIM_FORM_PER_PAIR)
        reduce_partly(&repeated);
    else
        repeat_elementwise(&repeated);
}
