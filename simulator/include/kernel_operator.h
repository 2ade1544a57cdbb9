/* The Ascend C kernel API, as the simulator implements it. docs/kernel-api.md describes it.
 *
 * Kernels open namespace AscendC and define names of their own beside it, so it holds the vendor's
 * names only. No header of libc is included, for the same reason and for the compiler's time. */
#pragma once

#include "optim/kernel/arrangement.h"
#include "optim/kernel/conversion.h"
#include "optim/kernel/copy.h"
#include "optim/kernel/debug.h"
#include "optim/kernel/layout.h"
#include "optim/kernel/library.h"
#include "optim/kernel/library_moves.h"
#include "optim/kernel/library_norms.h"
#include "optim/kernel/library_reductions.h"
#include "optim/kernel/library_scaling.h"
#include "optim/kernel/library_softmax.h"
#include "optim/kernel/pipe.h"
#include "optim/kernel/pointer_forms.h"
#include "optim/kernel/pools.h"
#include "optim/kernel/reduction.h"
#include "optim/kernel/saturation.h"
#include "optim/kernel/scalar.h"
#include "optim/kernel/selection.h"
#include "optim/kernel/sorting.h"
#include "optim/kernel/tensor_list.h"
#include "optim/kernel/tensor_operators.h"
#include "optim/kernel/transposition.h"
#include "optim/kernel/vector.h"
