/* From an instruction's class and operands to the constants and counts that make its cost. */
#include "simulator/timing/vector_cost.h"

#include "simulator/timing/banks.h"

enum { REPEAT_BLOCKS = 8 };

enum bank_effect {
    BANKS_IGNORED, /* it goes element by element, too slowly for them to matter */
    BANKS_BOUND,   /* it has cycles to spare, and is held up only if the banks take longer */
    BANKS_STRETCH, /* it reads in each of its cycles, so a conflict holds up each */
};

static const struct cost {
    enum model_constant rate;
    enum model_constant latency;
    enum bank_effect banks;
    bool by_lane; /* stated for 32-bit lanes, so twice as many take twice as long */
} costs[COST_COUNT] = {
#define COST(name, rate, latency, banks, by_lane)                                                  \
    [COST_##                                                                                       \
        name] = {MODEL_##rate##_CYCLES, MODEL_##latency##_LATENCY_CYCLES, BANKS_##banks, by_lane}
    COST(SIMPLE, SIMPLE, VECTOR, STRETCH, false),
    COST(MULTIPLY_ADD, MULTIPLY_ADD, TRANSCENDENTAL, STRETCH, false),
    COST(DIVIDE, DIVIDE, TRANSCENDENTAL, STRETCH, true),
    COST(TRANSCENDENTAL, TRANSCENDENTAL, TRANSCENDENTAL, BOUND, true),
    COST(REDUCE, REDUCE, REDUCE, BOUND, false),
    COST(REDUCE_FLOAT_SUM, FLOAT_SUM, REDUCE, BOUND, false),
    COST(REDUCE_FLOAT_BLOCKS, SIMPLE, REDUCE, STRETCH, false),
    COST(GATHER, GATHER, VECTOR, IGNORED, false),
    COST(GATHER_BLOCKS, GATHER_BLOCKS, VECTOR, IGNORED, false),
    COST(COMPACT, COMPACT, TRANSCENDENTAL, IGNORED, false),
    COST(SORT, SORT, VECTOR, IGNORED, false),
#undef COST
};

static uint64_t divided_up(uint64_t amount, uint64_t parts)
{
    return (amount + parts - 1) / parts;
}

/* A narrower operand, such as a Cast's half, has fewer blocks in each repeat. */
static struct operand_path dense_path(const struct span *span, uint64_t repeats)
{
    uint64_t blocks = divided_up(span->bytes * span->count, CHIP_BLOCK_BYTES);
    uint8_t each = 1;

    if (blocks < repeats)
        return (struct operand_path){0};
    while (each < REPEAT_BLOCKS && each * repeats < blocks)
        each *= 2;
    return (struct operand_path){(uint16_t)(span->address / CHIP_BLOCK_BYTES), 1, each, each,
                                 span->is_write};
}

static uint32_t stalls_of(const struct event *event)
{
    struct operand_path dense[EVENT_MAX_SPANS] = {{0}};

    for (int i = 0; event->is_lanewise && i < event->span_count; i++)
        dense[i] = dense_path(&event->spans[i], (uint64_t)event->repeats);
    return bank_stalls(event->is_lanewise ? dense : event->paths, (uint32_t)event->repeats);
}

struct vector_work vector_work_of(const struct event *event)
{
    const struct cost *cost = &costs[event->cost];
    float repeats = (float)event->repeats;
    float port_cycles = cost->banks == BANKS_IGNORED ? 0 : repeats + (float)stalls_of(event);
    float steps = cost->banks == BANKS_STRETCH ? port_cycles : repeats;

    return (struct vector_work){
        .steps = cost->by_lane && dtype_size(event->dtype) == 2 ? 2 * steps : steps,
        .port_cycles = cost->banks == BANKS_BOUND ? port_cycles : 0,
        .rate = (uint8_t)cost->rate,
        .latency = (uint8_t)cost->latency,
        .reduces_further = event->cost == COST_REDUCE || event->cost == COST_REDUCE_FLOAT_SUM,
        .is_counted = event->is_counted};
}
