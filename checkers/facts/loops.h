/* What the loops of a kernel do. Each function takes NULL for a node, and then says no. */
#pragma once

#include "checkers/source/model.h"

#include <stdint.h>

enum { MOST_BURSTS = 4095 }; /* of one copy */

/* Is the offset in a tensor expression read from a tensor, as in a gather? */
bool address_comes_from_data(const struct syntax *tensor);

/* Has its body no loop of its own? Those of the functions that it calls do not count. */
bool loop_is_innermost(const struct syntax *loop);

/* Does its body call DataCopy or DataCopyPad, itself or through the operator's functions? */
bool loop_copies(const struct syntax *loop);

/* Is the call all that a counted loop does, copying rows of one length that do not overlap, with
 * both addresses moving by a fixed step? */
bool is_strided_copy_loop(const struct syntax *copy);
/* Does the other branch of an "if" around it copy the same tensor? Then the loop is for the cases
 * that the single copy there cannot take, such as a stride too large for its field. */
bool is_fallback_copy(const struct syntax *copy);
