/* Compare, which makes a bit of each element, and Select, which chooses by such bits. The first
 * element has the lowest bit of the first byte. */
#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/repeat.h"
#include "simulator/device/sync.h"

#include <limits.h>
#include <math.h>

/* Select passes its scalar, or the address of its bits, through this many elements of UB. */
enum { PASSED_ELEMENTS = 32 };

#define COMPARISON (&core->state.vector.comparison)

static uint64_t compared_count(const struct optim_vector *call)
{
    return (uint64_t)call->count / vector_lanes(call) * vector_lanes(call);
}

void compare_validate(const struct optim_vector *call)
{
    if (call->mode > OPTIM_UNEQUAL ||
        (call->from_dtype == OPTIM_INT32 && call->mode != OPTIM_EQUAL))
        core_fatal(FAULT_API_LIMIT,
                   "has a mode that A2 chips lack for %s. They compare int32 with "
                   "EQ only: Cast it to float first.",
                   dtype_names[call->from_dtype]);
}

void compare_check(struct event *event, const struct optim_vector *call)
{
    uint64_t count = compared_count(call);
    const struct span *to = vector_operand(event, call->to, count / CHAR_BIT, true, "destination");

    if (count < (uint64_t)call->count)
        core_fault(FAULT_MISALIGNED, SEVERITY_WARNING,
                   "skips the last %" PRIu64 " of its %" PRId64 " elements: it works on whole "
                   "repeats of %d B. Round the count up.",
                   (uint64_t)call->count - count, call->count, REPEAT_BYTES);
    event->repeats = (int64_t)(count / vector_lanes(call));
    for (int i = 0; i < 2 && call->from[i]; i++) {
        const struct span *from = vector_operand(
            event, call->from[i], count * element_bytes(call->from_dtype), false, "source");

        if (to->address > from->address)
            access_check_apart(to, from, "source");
    }
}

/* A bit for each lane of the sweep. */
static void plan_bits(struct walk *walk, const struct optim_local *tensor,
                      const struct sweep *sweep, bool is_write)
{
    struct sweep bytes = sweep_of_groups(sweep, CHAR_BIT);
    struct operand_layout layout =
        dense_layout(tensor, is_write ? "destination" : "mask", 1, bytes.lanes);

    layout.is_write = is_write;
    walk_plan(walk, layout, &bytes);
}

/* Unlike IEEE 754, the card finds NaN neither equal nor unequal to anything. */
static bool holds(enum optim_comparison comparison, float a, float b)
{
    const bool answers[] = {[OPTIM_LESS] = isless(a, b),
                            [OPTIM_GREATER] = isgreater(a, b),
                            [OPTIM_EQUAL] = a == b,
                            [OPTIM_LESS_OR_EQUAL] = islessequal(a, b),
                            [OPTIM_GREATER_OR_EQUAL] = isgreaterequal(a, b),
                            [OPTIM_UNEQUAL] = islessgreater(a, b)};

    return answers[comparison];
}

/* One repeat. `second` is NULL for the call's scalar. */
static struct lane_mask compare_row(const struct optim_vector *call, const uint8_t *first,
                                    const uint8_t *second)
{
    enum optim_dtype dtype = call->from_dtype;
    uint32_t lanes = vector_lanes(call);
    uint8_t scalars[REPEAT_BYTES];
    struct lane_mask bits = {{0}};
    union chunk a, b;

    if (!second)
        element_fill(scalars, sizeof scalars, dtype, call->scalar);
    lanes_best()->load(&a, first, dtype, lanes);
    lanes_best()->load(&b, second ? second : scalars, dtype, lanes);
    for (uint32_t i = 0; i < lanes; i++) {
        bool bit = dtype == OPTIM_INT32
                       ? a.integers[i] == b.integers[i]
                       : holds((enum optim_comparison)call->mode, a.reals[i], b.reals[i]);

        bits.words[i / 64] |= (uint64_t)bit << i % 64;
    }
    return bits;
}

void compare_compute(const struct optim_vector *call)
{
    size_t bytes = vector_lanes(call) / CHAR_BIT;

    for (size_t repeat = 0; repeat < compared_count(call) / vector_lanes(call); repeat++) {
        const uint8_t *start = core->ub + repeat * REPEAT_BYTES;
        struct lane_mask bits = compare_row(call, start + call->from[0]->address,
                                            call->from[1] ? start + call->from[1]->address : NULL);

        memcpy(core->ub + call->to->address + repeat * bytes, &bits, bytes);
    }
}

static struct lane_mask compare_repeat(const struct optim_vector *call, const struct walk *sources,
                                       int64_t repeat)
{
    uint8_t rows[2][REPEAT_BYTES] = {0};

    for (int i = 0; i < 2 && call->from[i]; i++)
        walk_load(&sources[i], repeat, rows[i]);
    return compare_row(call, rows[0], call->from[1] ? rows[1] : NULL);
}

/* Lanes outside the mask give 0. */
static void compare_into_register(const struct optim_vector *call,
                                  const struct optim_repeats *repeats)
{
    struct event event = vector_event(call, 1);
    struct repeated repeated;
    struct walk sources[2];

    if (!repeated_read(&repeated, call, repeats))
        return;
    repeated.sweep.mask = repeated.sweep.last = sweep_mask(&repeated.sweep, 0);
    repeated.sweep.repeats = 1;
    for (int i = 0; i < 2; i++)
        walk_plan(&sources[i], repeated_layout(&repeated, i + 1), &repeated.sweep);
    walk_emit(&event, sources, 2);

    struct lane_mask bits = compare_repeat(call, sources, 0), mask = repeated.sweep.mask;

    *COMPARISON = (struct result_register){
        true, {bits.words[0] & mask.words[0], bits.words[1] & mask.words[1]}};
}

/* The mask plays no part, and the bits lie side by side whatever their strides say. */
static void compare_into_tensor(const struct optim_vector *call,
                                const struct optim_repeats *repeats)
{
    uint32_t lanes = vector_lanes(call);
    struct sweep sweep = sweep_of_count((uint64_t)narrow_repeats(repeats->asked) * lanes, lanes);
    struct repeated repeated = repeated_over(call, repeats, sweep);
    struct event event = vector_event(call, sweep.repeats);
    int count = call->from[1] ? 3 : 2;
    struct walk walks[3];

    if (sweep.repeats == 0)
        return;
    plan_bits(&walks[0], call->to, &sweep, true);
    for (int i = 1; i < count; i++) {
        walk_plan(&walks[i], repeated_layout(&repeated, i), &sweep);
        if (walk_overwrites(&walks[0], &walks[i]) == OVERWRITES_LATER_REPEAT)
            access_report_overlap("source");
    }
    event.asked_repeats = repeats->asked;
    walk_emit(&event, walks, count);
    for (int64_t repeat = 0; repeat < sweep.repeats && !hollow_may_skip(); repeat++) {
        struct lane_mask bits = compare_repeat(call, &walks[1], repeat);

        walk_store(&walks[0], repeat, (const uint8_t *)&bits);
    }
}

void compare_repeats(const struct optim_vector *call, const struct optim_repeats *repeats)
{
    compare_validate(call);
    if (call->to)
        compare_into_tensor(call, repeats);
    else
        compare_into_register(call, repeats);
}

/* The instruction that moves the comparison register. Returns its place in UB. */
static uint8_t *move_comparison(const struct optim_local *tensor, bool is_write)
{
    struct event event =
        CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = OPTIM_UINT8, .repeats = 1,
                   .span_count = 1, .spans = {ub_span(0, sizeof COMPARISON->words, is_write)});

    access_operand(&event.spans[0], tensor, sizeof COMPARISON->words, "tensor");
    event_emit(&event);
    return core->ub + tensor->address;
}

void optim_set_comparison(const struct optim_local *from, struct optim_site site)
{
    core_enter("SetCmpMask", site);
    hollow_go_blind();
    memcpy(COMPARISON->words, move_comparison(from, false), sizeof COMPARISON->words);
    COMPARISON->is_set = true;
}

void optim_get_comparison(const struct optim_local *to, struct optim_site site)
{
    core_enter("GetCmpMask", site);
    register_check(COMPARISON, "Compare without a destination");
    memcpy(move_comparison(to, true), COMPARISON->words, sizeof COMPARISON->words);
}

static void pass_through_reserve(const struct optim_vector *call)
{
    struct optim_local reserve = {core->ub_bytes - RESERVED_BYTES, RESERVED_BYTES, BUFFER_BORROWED};

    *COMPARISON = (struct result_register){
        true, {call->from[1] ? (uintptr_t)core->ub + call->selector->address : call->scalar}};
    if (!vector_has_reserve())
        return;
    vector_issue(&(struct optim_vector){OPTIM_OP_Duplicate, call->to_dtype, call->to_dtype,
                                        &reserve, .count = PASSED_ELEMENTS,
                                        .scalar = call->scalar});
    sync_drain_vector();
}

static uint64_t selector_bits(const struct optim_vector *call)
{
    uint64_t count = (uint64_t)call->count;

    return call->mode == OPTIM_SELECT_SAME_BITS ? MIN(count, vector_lanes(call)) : count;
}

void select_validate(const struct optim_vector *call)
{
    if (call->mode > OPTIM_SELECT_TENSOR || (call->mode == OPTIM_SELECT_SCALAR) != !call->from[1])
        core_fatal(FAULT_API_LIMIT, "has a mode that does not suit its second source. Use %s.",
                   call->from[1] ? "VSEL_TENSOR_TENSOR_MODE" : "VSEL_TENSOR_SCALAR_MODE");
    if (call->by_register)
        register_check(COMPARISON, "SetCmpMask or Compare");
    else if (call->mode != OPTIM_SELECT_SAME_BITS)
        pass_through_reserve(call);
}

void select_check(struct event *event, const struct optim_vector *call)
{
    vector_check_elementwise(event, call);

    const struct span *bits = vector_operand(
        event, call->selector, round_up(selector_bits(call), CHAR_BIT) / CHAR_BIT, false, "mask");

    if (call->mode == OPTIM_SELECT_SAME_BITS)
        event->is_lanewise = event->repeats == 1;
    else if (event->repeats > 1)
        access_check_apart(&event->spans[0], bits, "mask");
}

/* In the first mode, the bits are read once, into the register. */
static void keep_same_bits(const struct optim_local *bits)
{
    memcpy(COMPARISON->words, core->ub + bits->address, sizeof COMPARISON->words);
    COMPARISON->is_set = true;
}

/* `second` is NULL for the call's scalar. */
static void select_row(const struct optim_vector *call, struct lane_mask bits, uint8_t *to,
                       const uint8_t *first, const uint8_t *second, uint32_t count)
{
    enum optim_dtype dtype = call->to_dtype;

    for (uint32_t i = 0, at = 0; i < count; i++, at += element_bytes(dtype)) {
        const uint8_t *from = lane_is_set(bits, i) ? first : second;

        element_store(to + at, dtype, from ? element_load(from + at, dtype) : call->scalar);
    }
}

static struct lane_mask bits_of_repeat(const struct optim_vector *call, size_t repeat)
{
    struct lane_mask bits = {{COMPARISON->words[0], COMPARISON->words[1]}};

    if (call->mode != OPTIM_SELECT_SAME_BITS)
        memcpy(&bits, core->ub + call->selector->address + repeat * vector_lanes(call) / CHAR_BIT,
               sizeof bits);
    return bits;
}

void select_compute(const struct optim_vector *call)
{
    size_t lanes = vector_lanes(call);

    if (call->mode == OPTIM_SELECT_SAME_BITS)
        keep_same_bits(call->selector);
    for (size_t repeat = 0; repeat * lanes < (size_t)call->count; repeat++) {
        uint8_t *start = core->ub + repeat * REPEAT_BYTES;

        select_row(call, bits_of_repeat(call, repeat), start + call->to->address,
                   start + call->from[0]->address,
                   call->from[1] ? start + call->from[1]->address : NULL,
                   (uint32_t)MIN(lanes, (size_t)call->count - repeat * lanes));
    }
}

/* Plans the walk through the bits, if they are in UB. */
static bool plan_selector(struct walk *walk, const struct repeated *repeated, const struct walk *to)
{
    const struct optim_vector *call = repeated->call;
    struct sweep sweep = repeated->sweep;

    if (!call->selector)
        return false;
    if (call->mode == OPTIM_SELECT_SAME_BITS)
        sweep = (struct sweep){1, sweep.lanes, sweep_mask(&sweep, 0), sweep_mask(&sweep, 0)};
    plan_bits(walk, call->selector, &sweep, false);
    if (call->mode == OPTIM_SELECT_SAME_BITS)
        keep_same_bits(call->selector);
    else if (walk_overwrites(to, walk) == OVERWRITES_LATER_REPEAT)
        access_report_overlap("mask");
    return true;
}

static void select_each_repeat(const struct repeated *repeated)
{
    const struct optim_vector *call = repeated->call;
    struct walk walks[EVENT_MAX_SPANS];
    int count = repeated_plan(walks, repeated);
    struct event event = vector_event(call, repeated->sweep.repeats);
    uint8_t rows[3][REPEAT_BYTES] = {0};

    event.asked_repeats = repeated->asked_repeats;
    walk_emit(&event, walks, count + plan_selector(&walks[count], repeated, &walks[0]));
    for (int64_t repeat = 0; repeat < repeated->sweep.repeats && !hollow_may_skip(); repeat++) {
        for (int i = 1; i < count; i++)
            walk_load(&walks[i], repeat, rows[i]);
        select_row(call, bits_of_repeat(call, (size_t)repeat), rows[0], rows[1],
                   call->from[1] ? rows[2] : NULL, repeated->sweep.lanes);
        walk_store(&walks[0], repeat, rows[0]);
    }
}

void select_repeats(const struct optim_vector *given, const struct optim_repeats *repeats)
{
    struct optim_vector call = *given;
    struct optim_local addressed = optim_local_at(COMPARISON->words[0]);
    struct repeated repeated;

    if (call.by_register && call.mode == OPTIM_SELECT_SCALAR)
        call.scalar = COMPARISON->words[0];
    if (call.by_register && call.mode == OPTIM_SELECT_TENSOR) {
        if (hollow_is_on) /* the register's address may have come from anywhere */
            hollow_give_up();
        call.selector = &addressed;
    }
    if (!repeated_read(&repeated, &call, repeats))
        return;
    select_validate(&call);
    select_each_repeat(&repeated);
}
