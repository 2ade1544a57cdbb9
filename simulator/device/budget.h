/* The instruction limit of a call. base/request.h says what counts. */
#pragma once

#include "base/outcome.h"

extern int64_t budget_left;

/* 0 for the default. */
void budget_begin(int64_t limit);
void budget_end(struct outcome *outcome);
/* Refuses the call. */
void budget_exceed(void);

static inline void budget_spend(int64_t instructions)
{
    budget_left -= instructions;
    if (G_UNLIKELY(budget_left < 0))
        budget_exceed();
}

void budget_begin_launch(void);
/* After a block that ran without a break: refuses the call at once if the rest can be seen to take
 * it far past the limit. */
void budget_end_block(int64_t instructions, int blocks_to_come);
