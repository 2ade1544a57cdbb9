/* The Python interpreters that may run a user's script. */
#pragma once

#include "base/array.h"

/* The configured one (may be NULL) alone; else each python3 on PATH, and then the system's. */
GArray *python_candidates(const char *configured);
