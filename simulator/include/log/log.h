/* A real include name for optim/opdef/log.h. */
#pragma once

#include "optim/opdef/log.h"
