/* How each InitBuffer of the source was used. */
#pragma once

#include "base/chip.h"
#include "simulator/device/event.h"

void buffers_begin(const struct chip *chip);
/* The list for struct evidence. */
GArray *buffers_end(void);

/* The rest is about the block on this seat, until another is named. */
void buffers_begin_block(int seat);
void buffers_resume_block(int seat);
/* The TPipe was made anew: UB has no buffers. */
void buffers_reset(void);
void buffers_add(const struct event *event);
/* An AllocTensor. */
void buffers_count_turn(const struct span *slot);
/* An access to UB by an instruction on `pipe`. */
void buffers_touch(const struct span *span, enum pipe pipe);
void buffers_touch_element(const struct span *element);

/* The most UB that the block's buffers took; without any, the furthest byte that it touched. */
int64_t buffers_peak_bytes(void);
