/* The forms of the vector instructions that have a mask, a repeat count and strides. */
#pragma once

#include "simulator/device/vector.h"

/* One instruction of the call that is under way. */
void repeat_issue(const struct optim_vector *call, const struct optim_repeats *repeats);

/* One such instruction, once the mask register has been read. */
struct repeated {
    const struct optim_vector *call;
    struct optim_strides strides[3]; /* of the destination, then of each source */
    struct sweep sweep;
    int64_t asked_repeats;
};

/* Sets and reads the mask, and narrows the fields. False if no lane takes part. */
bool repeated_read(struct repeated *repeated, const struct optim_vector *call,
                   const struct optim_repeats *repeats);
/* For an instruction that ignores the mask. */
struct repeated repeated_over(const struct optim_vector *call, const struct optim_repeats *repeats,
                              struct sweep sweep);
/* What a call with a count above 0 stands for. */
struct repeated repeated_of_count(const struct optim_vector *call);

/* Lays out operand `index`, which is 0 for the destination, for elements of its own type. */
struct operand_layout repeated_layout(const struct repeated *repeated, int index);
/* Plans the destination and the sources, checks their overlap, and returns their number. */
int repeated_plan(struct walk *walks, const struct repeated *repeated);

/* Element-wise instructions. */
void repeat_elementwise(const struct optim_vector *call, const struct optim_repeats *repeats);
/* The count form of one whose elements do not simply lie side by side. */
void repeat_count(const struct optim_vector *call);
/* Checks and computes a part of one, and leaves its outlines in the event, which is not emitted. */
void repeat_part(const struct repeated *repeated, struct event *instruction);

/* The others. */
void copy_repeats(const struct optim_vector *call, const struct optim_repeats *repeats);
void compare_repeats(const struct optim_vector *call, const struct optim_repeats *repeats);
void select_repeats(const struct optim_vector *given, const struct optim_repeats *repeats);
void gather_repeats(const struct optim_vector *call, const struct optim_repeats *repeats);
void gather_count(const struct optim_vector *call);
void gather_blocks(const struct optim_vector *call, const struct optim_repeats *repeats);
void broadcast_blocks(const struct optim_local *to, const struct optim_local *from,
                      enum optim_dtype dtype, int64_t repeats, struct optim_strides strides);
/* A result for each repeat, block or pair. */
void reduce_partly(const struct repeated *repeated);
/* ReduceSum, ReduceMax and ReduceMin. */
void reduce_repeats(const struct repeated *repeated);
