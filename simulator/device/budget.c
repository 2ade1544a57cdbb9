/* The count depends on the call alone, so a call is refused on every machine or on none. */
#include "simulator/device/budget.h"

#include "base/request.h"
#include "simulator/device/core.h"
#include "simulator/device/machine.h"

/* Blocks are often uneven: the first may do it all, or the last ones nothing. So a forecast takes
 * the least of two or more, waits until some of the limit is spent, and must pass it by far. */
enum { LEAST_BLOCKS = 2, LEAST_SHARE = 16, FAR_PAST = 2 };

int64_t budget_left = INT64_MAX;

static struct budget {
    int64_t limit;
    int64_t foreseen;
    int whole_blocks; /* of the launch */
    int64_t least_block;
} budget;

static int64_t spent(void)
{
    return budget.limit - budget_left;
}

void budget_begin(int64_t limit)
{
    budget =
        (struct budget){.limit = limit > 0 ? MIN(limit, INSTRUCTION_LIMIT) : INSTRUCTION_LIMIT};
    budget_left = budget.limit;
}

void budget_end(struct outcome *outcome)
{
    outcome->instructions = MAX(spent(), budget.foreseen);
    outcome->instruction_limit = budget.limit;
    budget_left = INT64_MAX;
}

void budget_exceed(void)
{
    machine_unsupported(core->site, internf("a call of more than %" PRId64
                                            " instructions (its instruction limit)",
                                            budget.limit));
}

void budget_begin_launch(void)
{
    budget.whole_blocks = 0;
    budget.least_block = INT64_MAX;
}

void budget_end_block(int64_t instructions, int blocks_to_come)
{
    budget.least_block = MIN(budget.least_block, instructions);

    int64_t total = spent() + budget.least_block * blocks_to_come;

    if (++budget.whole_blocks < LEAST_BLOCKS || spent() < budget.limit / LEAST_SHARE ||
        total <= FAR_PAST * budget.limit)
        return;
    budget.foreseen = total;
    budget_exceed();
}
