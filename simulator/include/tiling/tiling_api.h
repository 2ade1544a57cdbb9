/* The host's side of the library's functions: their scratch sizes and their tilings. */
#pragma once

#include "optim/tiling/classes.h"
#include "optim/tiling/normalising.h"
#include "optim/tiling/rows.h"

/* Many vector operators open this namespace, and use nothing of it. */
namespace matmul_tiling
{
}
