/* Rule 1.6: no more cores than the input pays for, and no fewer. */
#pragma once

#include "rewrites/rewrites.h"

void least_work_find(GArray **ideas, const struct subject *subject, const struct review *review);
