/* A real include name for optim/opdef/platform_util.h. */
#pragma once

#include "optim/opdef/platform_util.h"
