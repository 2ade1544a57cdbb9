/* Everything that an operator's host code and its registration file compile against. It is
 * precompiled and comes first in every host unit, so the headers with real names only forward. */
#pragma once

#include "host/standard.h"

#include "host/acl.h"
#include "host/functions.h"
#include "host/library.h"
#include "host/npu.h"
#include "host/platform.h"
#include "host/shapes.h"
#include "knobs.h"
