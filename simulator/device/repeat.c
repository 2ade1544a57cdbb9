/* Element-wise instructions in their repeat form. Each repeat's lanes are put in order in rows
 * beyond the chip's UB, where the count form's arithmetic works on them. */
#include "simulator/device/repeat.h"

#include "simulator/device/access.h"
#include "simulator/device/element.h"

enum { FIRST_ROW = UB_ROOM * 3 / 4 };

static enum optim_dtype dtype_of_operand(const struct optim_vector *call, int index)
{
    return index == 0 ? call->to_dtype : call->from_dtype;
}

static const struct optim_local *tensor_of_operand(const struct optim_vector *call, int index)
{
    return index == 0 ? call->to : call->from[index - 1];
}

static bool is_packed(const struct optim_vector *call, int index)
{
    return call->is_int4 && dtype_of_operand(call, index) == OPTIM_INT8;
}

static bool is_whole_reduction(const struct optim_vector *call)
{
    return vector_form(call) == OPTIM_FORM_SUM || vector_form(call) == OPTIM_FORM_EXTREME;
}

struct repeated repeated_over(const struct optim_vector *call, const struct optim_repeats *repeats,
                              struct sweep sweep)
{
    struct repeated repeated = {call, {{0}}, sweep, repeats->asked};

    for (int i = vector_form(call) == OPTIM_FORM_COMPARE; i < 3; i++)
        if (tensor_of_operand(call, i) && sweep.repeats > 0)
            repeated.strides[i] = narrow_strides(repeats->strides[i], repeats->limits, &sweep,
                                                 element_bytes(dtype_of_operand(call, i)));
    return repeated;
}

bool repeated_read(struct repeated *repeated, const struct optim_vector *call,
                   const struct optim_repeats *repeats)
{
    bool has_field = !core->state.vector.mask.is_counter && !is_whole_reduction(call);

    mask_set_for(repeats, vector_lanes(call));
    *repeated =
        repeated_over(call, repeats,
                      mask_sweep(has_field ? narrow_repeats(repeats->asked) : repeats->asked,
                                 vector_lanes(call)));
    if (!has_field)
        repeated->asked_repeats = 0;
    return vector_has_work(repeated->sweep.repeats);
}

struct operand_layout repeated_layout(const struct repeated *repeated, int index)
{
    static const char *const roles[] = {"destination", "source", "second source"};
    const struct optim_vector *call = repeated->call;
    bool fills_half = index == 0 && is_requantising(call);

    return (struct operand_layout){
        .tensor = tensor_of_operand(call, index),
        .role = roles[index],
        .is_write = index == 0,
        .lane_bytes = element_bytes(dtype_of_operand(call, index)),
        .alignment = BLOCK_BYTES,
        .block_pitch = repeated->strides[index].block * BLOCK_BYTES,
        .repeat_pitch = repeated->strides[index].repeat * BLOCK_BYTES,
        .block_lanes = fills_half ? BLOCK_BYTES / 2 : 0,
        .first_byte = fills_half && call->mode & OPTIM_DEQ_HIGH_HALF ? BLOCK_BYTES / 2 : 0,
    };
}

/* The sweep through a tensor of int4, whose lanes are bytes. */
static struct sweep sweep_of_pairs(const struct sweep *sweep)
{
    const uint64_t even = UINT64_MAX / 3;

    for (int i = 0; i < 4; i++) {
        uint64_t word = (i < 2 ? sweep->mask : sweep->last).words[i % 2];

        if ((word & even) != (word >> 1 & even))
            core_fatal(FAULT_API_LIMIT,
                       "takes one of the two %s in a byte. Give it an even count or mask.",
                       "int4b_t");
    }
    return sweep_of_groups(sweep, 2);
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
                   "for the second source of Add, Sub, Mul, Max, Min, AddRelu and SubRelu.",
                   from->role);
    else
        access_report_overlap(from->role);
}

int repeated_plan(struct walk *walks, const struct repeated *repeated)
{
    const struct optim_vector *call = repeated->call;
    int count = call->from[1] ? 3 : call->from[0] ? 2 : 1;

    for (int i = 0; i < count; i++) {
        struct sweep sweep =
            is_packed(call, i) ? sweep_of_pairs(&repeated->sweep) : repeated->sweep;

        walk_plan(&walks[i], repeated_layout(repeated, i), &sweep);
        if (i > 0)
            check_overlap(call, walks, i);
    }
    return count;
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

/* Plans the walk through what the instruction reads besides its sources, if anything. */
static bool plan_other_input(struct walk *walk, const struct repeated *repeated,
                             const struct walk *to)
{
    const struct deq_register *deq = &core->state.vector.deq;

    if (vector_reads_destination(repeated->call)) {
        *walk = *to;
        walk->layout.is_write = false;
        return true;
    }
    if (!is_requantising(repeated->call) || deq->kind != DEQ_TABLE)
        return false;

    struct sweep words = sweep_of_count(DEQ_TABLE_WORDS, DEQ_TABLE_WORDS);

    walk_plan(walk, dense_layout(&deq->table, "table of scales", sizeof(uint64_t), 0), &words);
    return true;
}

void repeat_part(const struct repeated *repeated, struct event *instruction)
{
    struct walk walks[EVENT_MAX_SPANS];
    int count = repeated_plan(walks, repeated);

    instruction->span_count = count + plan_other_input(&walks[count], repeated, &walks[0]);

    bool skips = walks_are_skipped(walks, instruction->span_count);

    walk_describe(instruction, walks, instruction->span_count);
    if (skips)
        return;
    compute_repeats(repeated, walks, count);
    walk_learn(&walks[0]);
}

static void run_elementwise(const struct repeated *repeated)
{
    struct event event = vector_event(repeated->call, repeated->sweep.repeats);

    vector_validate(repeated->call);
    repeat_part(repeated, &event);
    event.asked_repeats = repeated->asked_repeats;
    event_emit_cost(&event);
}

void repeat_elementwise(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    struct repeated repeated;

    if (repeated_read(&repeated, call, repeats))
        run_elementwise(&repeated);
}

struct repeated repeated_of_count(const struct optim_vector *call)
{
    uint32_t lanes = vector_lanes(call);
    struct repeated repeated = {
        call, {{0}}, sweep_of_count((uint64_t)MIN(call->count, MAX_COUNTED_LANES), lanes), 0};

    for (int i = 0; i < 3; i++) {
        uint32_t bytes = is_requantising(call) ? REPEAT_BYTES
                         : is_packed(call, i)  ? lanes / 2
                                               : lanes * element_bytes(dtype_of_operand(call, i));

        repeated.strides[i] = (struct optim_strides){1, bytes / BLOCK_BYTES};
    }
    return repeated;
}

void repeat_count(const struct optim_vector *call)
{
    struct repeated repeated = repeated_of_count(call);

    run_elementwise(&repeated);
}

static void repeat_reduction(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    struct repeated repeated;

    if (repeated_read(&repeated, call, repeats))
        (is_whole_reduction(call) ? reduce_repeats : reduce_partly)(&repeated);
}

void repeat_issue(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    static void (*const special[])(const struct optim_vector *, const struct optim_repeats *) = {
        [OPTIM_FORM_COPY] = copy_repeats,           [OPTIM_FORM_COMPARE] = compare_repeats,
        [OPTIM_FORM_SELECT] = select_repeats,       [OPTIM_FORM_GATHER] = gather_repeats,
        [OPTIM_FORM_SUM] = repeat_reduction,        [OPTIM_FORM_EXTREME] = repeat_reduction,
        [OPTIM_FORM_PER_REPEAT] = repeat_reduction, [OPTIM_FORM_PER_BLOCK] = repeat_reduction,
        [OPTIM_FORM_PER_PAIR] = repeat_reduction,
    };

    (special[vector_form(call)] ? special[vector_form(call)] : repeat_elementwise)(call, repeats);
}

void optim_repeat(const struct optim_vector *call, const struct optim_repeats *repeats,
                  struct optim_site site)
{
    vector_enter(call, repeats->api, site);
    repeat_issue(call, repeats);
}
