/* From an instruction's class and operands to the constants and counts that make its cost. */
#include "simulator/timing/vector_cost.h"

#include "simulator/timing/banks.h"

enum { REPEAT_BLOCKS = 8 };

static const struct cost {
    enum model_constant rate;
    enum model_constant latency;
    uint32_t
        beats;    /* in which a repeat reads its blocks; 0 if it is too slow for banks to matter */
    bool by_lane; /* stated for 32-bit lanes, so twice as many take twice as long */
} costs[COST_COUNT] = {
#define COST(name, rate, latency, ...)                                                             \
    [COST_##name] = {MODEL_##rate##_CYCLES, MODEL_##latency##_LATENCY_CYCLES, __VA_ARGS__}
    COST(SIMPLE, SIMPLE, VECTOR, 1, false),
    COST(MULTIPLY_ADD, MULTIPLY_ADD, TRANSCENDENTAL, 2, false),
    COST(DIVIDE, DIVIDE, TRANSCENDENTAL, 2, true),
    COST(TRANSCENDENTAL, TRANSCENDENTAL, TRANSCENDENTAL, 2, true),
    COST(REDUCE, REDUCE, REDUCE, 1, false),
    COST(REDUCE_FLOAT_SUM, FLOAT_SUM, REDUCE, 1, false),
    COST(REDUCE_FLOAT_BLOCKS, SIMPLE, REDUCE, 1, false),
    COST(GATHER, GATHER, VECTOR, 0, false),
    COST(GATHER_BLOCKS, GATHER_BLOCKS, VECTOR, 0, false),
    COST(COMPACT, COMPACT, TRANSCENDENTAL, 0, false),
    COST(SORT, SORT, VECTOR, 0, false),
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

static uint32_t bank_cycles(const struct event *event, uint32_t beats)
{
    uint32_t repeats = (uint32_t)event->repeats;
    struct operand_path dense[EVENT_MAX_SPANS] = {{0}};

    for (int i = 0; event->is_lanewise && i < event->span_count; i++)
        dense[i] = dense_path(&event->spans[i], repeats);
    return bank_stalls(event->is_lanewise ? dense : event->paths, repeats, beats);
}

struct vector_work vector_work_of(const struct event *event)
{
    const struct cost *cost = &costs[event->cost];
    uint32_t times = cost->by_lane && dtype_size(event->dtype) == 2 ? 2 : 1;
    uint32_t beats = cost->beats * times;
    uint32_t stalls = beats ? bank_cycles(event, beats) : 0;

    return (struct vector_work){.steps = (float)(event->repeats * times),
                                .port_cycles = (float)((uint32_t)event->repeats * beats + stalls),
                                .bank_cycles = (float)stalls,
                                .rate = (uint8_t)cost->rate,
                                .latency = (uint8_t)cost->latency,
                                .reduces_further = event->cost == COST_REDUCE ||
                                                   event->cost == COST_REDUCE_FLOAT_SUM,
                                .is_counted = event->is_counted};
}
