/* A real include name for optim/opdef/graph.h. */
#pragma once

#include "optim/opdef/graph.h"
