/* The elements of an input. */
#pragma once

#include "base/random.h"
#include "orchestrator/gate/sample.h"

/* Writes the tensor's file. Its bytes depend only on the tensor's dtype and number of elements, the
 * range of `input`, `fill` and `random`: never on the processor. With no `input` the file is a
 * hole, which reads as zeros. */
bool tensor_draw(const struct tensor *tensor, const struct case_input *input, enum fill fill,
                 struct random random, GError **err);
