/* A real include name for optim/opdef.h. */
#pragma once

#include "optim/opdef.h"
