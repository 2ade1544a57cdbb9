/* The vector unit's reductions, and what becomes of their results. */
#pragma once

#include "checkers/source/model.h"

enum reduction {
    REDUCTION_NONE,
    REDUCTION_GENERIC, /* ReduceSum, ReduceMax, ReduceMin: a routine that leaves one result */
    REDUCTION_WHOLE,   /* one result for each repeat */
    REDUCTION_BLOCK,   /* one for each block */
};
/* By the name of the call, which may be NULL. */
enum reduction reduction_named(const char *api);
/* Every call of one in device code (const struct syntax *), in source order. */
GPtrArray *reduction_calls(const struct source_model *source);

/* Is the place of a maximum or minimum asked for? */
bool reduction_wants_index(const struct syntax *call);

/* Could two tensor expressions be views of one variable? A parameter stands for what is passed. */
bool may_be_same_tensor(const struct syntax *a, const struct syntax *b);

/* The first reduction of that kind that may go on with the results of `call`, or NULL. In a loop or
 * a helper that may be `call` itself. */
const struct syntax *next_reduction(const struct syntax *call, enum reduction kind);
/* The same, as far as the source vouches for it: not one in another branch of the same "if", nor
 * one that reads another parameter, which only some caller makes the same tensor, nor another
 * part of a block reduction's tensor. */
const struct syntax *sure_next_reduction(const struct syntax *call, enum reduction kind);
