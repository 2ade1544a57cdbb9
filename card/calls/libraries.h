/* The proof that a process runs the libraries that were built, and no others of their names. */
#pragma once

#include "card/install/install.h"

/* Judges the "libraries" that optim_card.libraries.survey gives for `built` (struct built_library).
 * Says what is wrong, or is NULL. A library may be loaded as late as the operator's first call. */
const char *libraries_objection(const GArray *built, const cJSON *survey, bool has_been_called);
