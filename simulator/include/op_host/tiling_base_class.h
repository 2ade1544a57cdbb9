/* A real include name for optim/opdef/tiling_util.h. */
#pragma once

#include "optim/opdef/tiling_util.h"
