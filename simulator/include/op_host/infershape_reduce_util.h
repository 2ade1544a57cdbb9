/* A real include name for optim/opdef/reduce_util.h. */
#pragma once

#include "optim/opdef/reduce_util.h"
