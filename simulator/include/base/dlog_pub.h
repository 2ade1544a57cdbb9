/* A real include name for optim/opdef/system_log.h. */
#pragma once

#include "optim/opdef/system_log.h"
