/* A real include name for optim/opdef/short_floats.h. */
#pragma once

#include "optim/opdef/short_floats.h"
