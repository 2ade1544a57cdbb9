/* Loads and fills that every turn of a loop repeats. */
#pragma once

#include "checkers/facts/turns.h"

/* The views by which a turn uses the buffer, other than in `writer`; NULL if one may write it. */
GPtrArray *turn_readers(const struct loop_turn *turn, const struct symbol *buffer,
                        const struct syntax *writer);

/* Does a loop repeat a load or a fill to no purpose? `inner` is the call, or the next loop further
 * in, which does. A fill's count may differ between turns. */
bool repeats_idly(const struct syntax *loop, const struct syntax *inner, const struct syntax *call,
                  bool is_load);
