/* A real include name for optim/opdef/shape_util.h. */
#pragma once

#include "optim/opdef/shape_util.h"
