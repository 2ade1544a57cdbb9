/* How a kernel comes by its UB, and what becomes of it. */
#pragma once

#include "checkers/facts/ascendc.h"

/* Is it a TPipe that a class holds by value? It may be NULL. */
bool is_member_pipe(const struct symbol *symbol);

/* Does nothing name it but InitBuffer? The source decides this, since the cases may miss the dtype
 * or tiling key that uses a buffer. */
bool buffer_is_never_used(const struct ub_buffer *buffer);

/* What a case recorded for an InitBuffer call, or NULL. */
const struct buffer_stats *buffer_stats_of(const struct evidence *evidence,
                                           const struct syntax *call);
