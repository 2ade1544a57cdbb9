/* A real include name for optim/host/acl.h. */
#pragma once

#include "optim/host/acl.h"
