/* Repeats, times the cycles of one, times what conflicts between UB's banks add.
 *
 * UB's 32 B blocks are dealt in turn to 16 groups, and each 64 KiB has its own bank in every
 * group. In one cycle a group serves one read and one write, and a bank only one of the two. */
#include "simulator/timing/vector_cost.h"

#include "simulator/observe/spans.h"

enum { BANK_GROUPS = 16, BANK_REGION_BYTES = 64 << 10, REPEAT_BLOCKS = 8, REPEAT_BYTES = 256 };

static const struct {
    enum model_constant cycles;
    bool by_lane; /* stated for 32-bit lanes, so twice as many take twice as long */
} costs[COST_COUNT] = {
    [COST_SIMPLE] = {MODEL_SIMPLE_CYCLES, false},
    [COST_DIVIDE] = {MODEL_DIVIDE_CYCLES, true},
    [COST_TRANSCENDENTAL] = {MODEL_TRANSCENDENTAL_CYCLES, true},
    [COST_REDUCE] = {MODEL_REDUCE_CYCLES, false},
    [COST_SERIAL] = {MODEL_SIMPLE_CYCLES, false},
};

/* Where an operand's first repeat lies. Operands that advance alike meet alike in every repeat. */
struct operand {
    const struct span *span;
    unsigned groups; /* a bit for each */
    int cycles;      /* the most blocks that one group has to serve */
};

static struct operand place(const struct span *span)
{
    uint64_t first = span->address / CHIP_BLOCK_BYTES;
    uint64_t run_blocks = (span->bytes + CHIP_BLOCK_BYTES - 1) / CHIP_BLOCK_BYTES;
    struct operand operand = {span, 0, 1};

    /* A span of single blocks is a block stride; longer runs lie one in each repeat. */
    if (run_blocks != 1 || span->pitch <= CHIP_BLOCK_BYTES) {
        unsigned groups = ((1U << MIN(run_blocks, REPEAT_BLOCKS)) - 1) << first % BANK_GROUPS;

        operand.groups = (groups | groups >> BANK_GROUPS) & UINT16_MAX;
        return operand;
    }

    uint8_t served[BANK_GROUPS] = {0};

    for (uint64_t i = 0; i < MIN(span->count, REPEAT_BLOCKS); i++) {
        uint64_t group = (first + i * span->pitch / CHIP_BLOCK_BYTES) % BANK_GROUPS;

        served[group]++;
        operand.groups |= 1U << group;
        operand.cycles = MAX(operand.cycles, served[group]);
    }
    return operand;
}

static void compare_pair(struct vector_work *work, const struct operand *a, const struct operand *b)
{
    const struct span *x = a->span;
    const struct span *y = b->span;

    if (!(a->groups & b->groups) || x->address == y->address || x->bytes != y->bytes ||
        x->count != y->count)
        return;
    if (!x->is_write && !y->is_write) {
        work->sources_conflict = true;
        return;
    }

    /* A write that is in step with the read slips by one repeat, and then never meets it. */
    bool in_step = (x->address - y->address) % REPEAT_BYTES == 0;
    bool same_banks = x->address / BANK_REGION_BYTES == y->address / BANK_REGION_BYTES;

    work->write_conflicts |= same_banks && !in_step;
}

/* An instruction that reads its destination too, and cannot read three places in one cycle. */
static bool reads_three_places(const struct event *event)
{
    const struct span *spans = event->spans;

    return event->span_count == 4 && spans[3].address == spans[0].address &&
           spans[1].address != spans[0].address && spans[2].address != spans[0].address &&
           spans[1].address != spans[2].address;
}

static int unseen_turns(const struct event *event)
{
    struct span blocks = {.bytes = CHIP_BLOCK_BYTES,
                          .count = REPEAT_BLOCKS,
                          .pitch = (uint64_t)event->number * CHIP_BLOCK_BYTES};

    return event->number > 0 ? place(&blocks).cycles : 1;
}

static void find_conflicts(struct vector_work *work, const struct event *event)
{
    struct operand operands[EVENT_MAX_SPANS];
    int turns = reads_three_places(event) ? 2 : unseen_turns(event);

    work->sources_conflict = event->number == UNSEEN_SOURCES_CONFLICT;
    for (int i = 0; i < event->span_count; i++) {
        operands[i] = place(&event->spans[i]);
        turns = MAX(turns, operands[i].cycles);
        for (int j = 0; j < i; j++)
            compare_pair(work, &operands[j], &operands[i]);
    }
    work->turns = (uint8_t)turns;
}

struct vector_work vector_work_of(const struct event *event)
{
    bool is_doubled = costs[event->cost].by_lane && dtype_size(event->dtype) == 2;
    struct vector_work work = {.repeats = (float)event->repeats * (is_doubled ? 2.0F : 1.0F),
                               .repeat_cycles = (uint8_t)costs[event->cost].cycles,
                               .turns = 1};

    if (event->cost != COST_SERIAL)
        find_conflicts(&work, event);
    return work;
}
