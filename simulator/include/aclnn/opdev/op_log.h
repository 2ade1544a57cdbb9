/* The logging macros of aclnn wrappers, which some hosts borrow. */
#pragma once

#include "optim/opdef/log.h"

#ifndef OP_CHECK
#define OP_CHECK(condition, log, ...) OP_CHECK_IF(!(condition), log, __VA_ARGS__)
#endif
