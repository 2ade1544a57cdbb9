/* A real include name for optim/opdef/math_util.h. */
#pragma once

#include "optim/opdef/math_util.h"
