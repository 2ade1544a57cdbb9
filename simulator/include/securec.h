/* A real include name for optim/opdef/securec.h. */
#pragma once

#include "optim/opdef/securec.h"
