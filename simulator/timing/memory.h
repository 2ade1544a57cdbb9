/* The chip's memory system: what L2 holds, and which accesses reach it and HBM.
 *
 * Nothing here looks at an address above its 512 B line, to which every allocation is aligned,
 * so no figure depends on where the tensors lie. */
#pragma once

#include "simulator/device/event.h"
#include "simulator/replay/step.h"

/* Starts with a cold L2. */
void memory_begin(const struct chip *chip);
void memory_end(void);

/* What follows is a launch on so many cores, which fill L2 at the same time. */
void memory_begin_launch(int side_by_side);
/* The rest is about the block on this seat, until another is named. */
void memory_begin_block(int seat);
void memory_resume_block(int seat);

struct step_copy memory_copy(const struct span *span, bool bypasses_l2);
/* Adds to `traffic` that of the data cache's line at `address`, for an access like `span`. */
void memory_move_scalar_line(uint64_t address, const struct span *span,
                             struct step_traffic *traffic);
/* And that of a library kernel, which is taken to move whole lines well. */
void memory_stream(const struct span *span, struct step_traffic *traffic);

/* What the call has put through L2 so far. */
uint64_t memory_footprint_bytes(void);

void memory_note_result(const struct span *span);
double memory_floor_us(void);
