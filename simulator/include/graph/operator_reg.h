/* A real include name for optim/opdef/prototype.h. */
#pragma once

#include "optim/opdef/prototype.h"
