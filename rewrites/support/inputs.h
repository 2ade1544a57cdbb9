/* Global tensors that a kernel only reads. */
#pragma once

#include "checkers/source/model.h"

/* The first parameter of an entry that gets the same tensor as this one, which may be itself. The
 * host may pass a tensor twice, and an OpDef's output that is named like an input is that input. */
const struct symbol *argument_twin(const struct symbol *parameter);

/* The copies (const struct syntax *) that load from the tensor that `global` is a view of. NULL
 * unless it is bound to an argument of the kernel that is not the workspace, and that no tensor and
 * no pointer may write. */
GPtrArray *input_loads(const struct syntax *global);
bool is_unwritten_input(const struct syntax *global);
