/* What a msopgen kernel says about itself, read from its text before it is compiled for any key.
 * The text is preprocessed with OPTIM_SURVEY defined, under which optim/tiling.h leaves marks. */
#pragma once

#include "simulator/driver/entries.h"
#include "simulator/driver/steps.h"
#include "simulator/driver/template_keys.h"

struct survey {
    struct traits traits;
    GArray *entries;         /* struct entry */
    GArray *tested_keys;     /* strings, in decimal: those of TILING_KEY_IS */
    bool tests_other_keys;   /* some are no plain numbers */
    const char *tiling_type; /* that of REGISTER_TILING_DEFAULT, or NULL */
    bool has_other_tilings;  /* it defines more tiling structs of its own */
    GArray *library_tilings; /* names of the tiling structs that our headers define */
    struct template_keys template_keys;
};
extern const struct record_type survey_type;

/* Overwrites `survey`. `unit` has its key, and a preamble that defines OPTIM_SURVEY. */
bool survey_take(const struct unit *unit, struct survey *survey, GError **err);
