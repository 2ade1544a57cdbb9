/* A real include name for optim/host/platform.h. */
#pragma once

#include "optim/host/platform.h"
