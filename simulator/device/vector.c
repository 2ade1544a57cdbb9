/* Vector instructions. Each is checked, then emitted, then computed, as its row of
 * OPTIM_OPERATIONS says. */
#include "simulator/device/vector.h"

#include "simulator/device/access.h"
#include "simulator/device/element.h"
#include "simulator/device/hollow.h"
#include "simulator/device/lazy_loads.h"
#include "simulator/device/repeat.h"

/* A row's cost: its class, and how many times each repeat is charged that. */
#define RATE_SIMPLE COST_SIMPLE, 1
#define RATE_DIVIDE COST_DIVIDE, 1
#define RATE_TRANSCENDENTAL COST_TRANSCENDENTAL, 1
#define RATE_REDUCE COST_REDUCE, 1
#define RATE_GATHER COST_GATHER, 1
#define RATE_MULTIPLY_ADD COST_MULTIPLY_ADD, 1
#define RATE_EIGHT_STEPS COST_SIMPLE, 8

#define OPERATION(name, form, types, cost, ...) {#name, OPTIM_FORM_##form, RATE_##cost},
static const struct operation {
    const char *name;
    enum optim_form form;
    enum vector_cost cost;
    int passes;
} operations[] = {OPTIM_OPERATIONS(OPERATION)};

enum optim_form vector_form(const struct optim_vector *call)
{
    return operations[call->operation].form;
}

uint32_t vector_lanes(const struct optim_vector *call)
{
    return REPEAT_BYTES / MAX(element_bytes(call->to_dtype), element_bytes(call->from_dtype));
}

bool vector_has_reserve(void)
{
    uint32_t room = core->ub_bytes - RESERVED_BYTES;

    if (core->pool.bytes > room)
        core_fault(FAULT_BUFFER_OVERFLOW, SEVERITY_ERROR,
                   "overwrites the last %d B of UB in this mode, but the kernel's buffers take "
                   "%" PRIu32 " B. Keep them within %" PRIu32 " B.",
                   RESERVED_BYTES, core->pool.bytes, room);
    return core->pool.bytes <= room;
}

static const struct span *add_operand(struct event *event, const struct optim_local *tensor,
                                      uint64_t bytes, bool is_write, uint32_t alignment,
                                      const char *role)
{
    struct span *span = &event->spans[event->span_count++];

    *span = ub_span(tensor->address, bytes, is_write);
    access_operand(span, tensor, alignment, role);
    return span;
}

const struct span *vector_operand(struct event *event, const struct optim_local *tensor,
                                  uint64_t bytes, bool is_write, const char *role)
{
    return add_operand(event, tensor, bytes, is_write, BLOCK_BYTES, role);
}

static const struct span *add_source(struct event *event, const struct optim_vector *call,
                                     int index)
{
    uint64_t bytes = (uint64_t)call->count * element_bytes(call->from_dtype);

    return add_operand(event, call->from[index], bytes, false, BLOCK_BYTES,
                       index == 0 ? "source" : "second source");
}

void vector_check_elementwise(struct event *event, const struct optim_vector *call)
{
    uint64_t count = (uint64_t)call->count;
    const struct span *to = add_operand(event, call->to, count * element_bytes(call->to_dtype),
                                        true, BLOCK_BYTES, "destination");

    for (int i = 0; i < 2 && call->from[i]; i++)
        access_check_overlap(to, add_source(event, call, i), count);
}

static void check_accumulation(struct event *event, const struct optim_vector *call)
{
    vector_check_elementwise(event, call);
    event->spans[event->span_count] = event->spans[0];
    event->spans[event->span_count++].is_write = false;
}

/* The result needs only its own alignment, and any operands may overlap. */
static void check_reduction(struct event *event, const struct optim_vector *call)
{
    uint32_t result_bytes = element_bytes(call->to_dtype) * (call->with_index ? 2 : 1);

    add_operand(event, call->to, result_bytes, true, result_bytes, "destination");
    add_source(event, call, 0);
    if (reduce_work_bytes(call) > 0)
        add_operand(event, call->work, reduce_work_bytes(call), true, BLOCK_BYTES, "work tensor");
}

bool vector_reads_destination(const struct optim_vector *call)
{
    enum optim_form form = vector_form(call);

    return form == OPTIM_FORM_ACCUMULATE || form == OPTIM_FORM_PRODUCT || form == OPTIM_FORM_FUSED;
}

static void compute_fill(const struct optim_vector *call)
{
    element_fill(core->ub + call->to->address, (size_t)call->count * element_bytes(call->to_dtype),
                 call->to_dtype, call->scalar);
}

static void compute_copy(const struct optim_vector *call)
{
    memmove(core->ub + call->to->address, core->ub + call->from[0]->address,
            (size_t)call->count * element_bytes(call->to_dtype));
}

static void validate_narrowing(const struct optim_vector *call)
{
    deq_check(call);
    if (call->operation == OPTIM_OP_AddDeqRelu)
        vector_has_reserve();
}

static const struct form {
    void (*check)(struct event *event, const struct optim_vector *call); /* fills in the spans */
    void (*compute)(const struct optim_vector *call);
    void (*validate)(const struct optim_vector *call);    /* what is no tensor; may be NULL */
    void (*synchronise)(const struct optim_vector *call); /* of a reduction; else NULL */
} forms[OPTIM_FORM_PER_PAIR + 1] = {
    [OPTIM_FORM_UNARY] = {vector_check_elementwise, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_BINARY] = {vector_check_elementwise, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_SCALAR] = {vector_check_elementwise, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_ACCUMULATE] = {check_accumulation, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_FILL] = {vector_check_elementwise, compute_fill, NULL, NULL},
    [OPTIM_FORM_CAST] = {vector_check_elementwise, cast_compute, cast_check, NULL},
    [OPTIM_FORM_SUM] = {check_reduction, reduce_compute, NULL, reduce_synchronise},
    [OPTIM_FORM_EXTREME] = {check_reduction, reduce_compute, NULL, reduce_finish_extreme},
    [OPTIM_FORM_LOGIC] = {vector_check_elementwise, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_SHIFT] = {vector_check_elementwise, shift_compute, shift_validate, NULL},
    [OPTIM_FORM_PRODUCT] = {check_accumulation, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_FUSED] = {check_accumulation, elementwise_compute, NULL, NULL},
    [OPTIM_FORM_NARROWING] = {vector_check_elementwise, elementwise_compute, validate_narrowing,
                              NULL},
    [OPTIM_FORM_REQUANTISE] = {vector_check_elementwise, requantise_compute, deq_check, NULL},
    [OPTIM_FORM_COPY] = {vector_check_elementwise, compute_copy, NULL, NULL},
    [OPTIM_FORM_COMPARE] = {compare_check, compare_compute, compare_validate, NULL},
    [OPTIM_FORM_SELECT] = {select_check, select_compute, select_validate, NULL},
};

bool vector_has_work(int64_t count)
{
    if (count < 0)
        core_fatal(FAULT_API_LIMIT,
                   "has a count of %" PRId64 ". Check the length of the last tile, and that of a "
                   "core with no work.",
                   count);
    return count > 0;
}

/* Some reductions are quicker on floats than their row says. */
static enum vector_cost cost_of(const struct optim_vector *call)
{
    if (call->from_dtype == OPTIM_FLOAT32 && vector_form(call) == OPTIM_FORM_PER_BLOCK)
        return COST_REDUCE_FLOAT_BLOCKS;
    if (call->from_dtype == OPTIM_FLOAT32 &&
        (call->operation == OPTIM_OP_ReduceSum || call->operation == OPTIM_OP_WholeReduceSum))
        return COST_REDUCE_FLOAT_SUM;
    return operations[call->operation].cost;
}

struct event vector_event(const struct optim_vector *call, int64_t repeats)
{
    const struct operation *row = &operations[call->operation];

    return CORE_EVENT(EVENT_INSTRUCTION, .pipe = PIPE_VECTOR, .dtype = call->from_dtype,
                      .number = (int64_t)call->scalar, .cost = cost_of(call),
                      .repeats = repeats * row->passes,
                      .is_counted = core->state.vector.mask.is_counter);
}

void vector_validate(const struct optim_vector *call)
{
    if (forms[vector_form(call)].validate)
        forms[vector_form(call)].validate(call);
}

void vector_compute(const struct optim_vector *call)
{
    forms[vector_form(call)].compute(call);
}

static void issue_contiguous(const struct optim_vector *call)
{
    const struct form *form = &forms[vector_form(call)];
    int64_t lanes = vector_lanes(call);
    struct event event = vector_event(call, (call->count + lanes - 1) / lanes);

    event.is_lanewise = !form->synchronise;
    /* Of the calls with a count, only these work out the repeats themselves. */
    event.is_counted =
        vector_form(call) != OPTIM_FORM_COMPARE && vector_form(call) != OPTIM_FORM_EXTREME;
    vector_validate(call);
    lazy_loads_spare_reads(lazy_load_count && form->compute == elementwise_compute &&
                           elementwise_is_one_loop(call));
    form->check(&event, call);
    lazy_loads_spare_reads(false);

    bool skips = hollow_skips(&event);

    event_emit(&event);
    if (form->synchronise)
        form->synchronise(call);
    if (skips)
        return;
    form->compute(call);
    hollow_learn(&event.spans[0]);
}

void vector_issue(const struct optim_vector *call)
{
    if (vector_form(call) == OPTIM_FORM_GATHER)
        gather_count(call);
    else if (call->is_int4 || is_requantising(call))
        repeat_count(call);
    else
        issue_contiguous(call);
}

/* The forms so far are blind, but for the operands that they require. */
void vector_enter(const struct optim_vector *call, const char *api, struct optim_site site)
{
    core_enter(api, site);
    if (vector_form(call) <= OPTIM_FORM_PER_PAIR)
        hollow_go_blind();
}

void optim_vector(const struct optim_vector *call, struct optim_site site)
{
    vector_enter(call, operations[call->operation].name, site);
    if (vector_form(call) != OPTIM_FORM_COMPARE && !call->by_register)
        vector_forget_mask();
    if (!vector_has_work(call->count))
        return;
    if (call->by_register)
        reduce_by_register(call);
    else
        vector_issue(call);
}

struct optim_local optim_local_at(uint64_t address)
{
    uint32_t offset = (uint32_t)(address - (uintptr_t)core->ub);

    for (uint32_t i = 0; i < core->pool.count; i++) {
        struct optim_local buffer = pool_tensor(&core->pool.buffers[i]);

        if (offset - buffer.address < buffer.bytes)
            return vector_view(&buffer, offset - buffer.address);
    }
    return (struct optim_local){offset, 0, BUFFER_BORROWED};
}
