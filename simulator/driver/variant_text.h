/* The text that is generated around a msopgen kernel's source, as the vendor's build does too.
 *
 * It defines only the macros that the sources mention, so that variants which the kernel cannot
 * tell apart have the same text, and share one build. */
#pragma once

#include "simulator/driver/held_sources.h"
#include "simulator/driver/survey.h"

struct variant_plan {
    const struct op_description *description;
    const struct held_sources *sources;
    int combination;
    /* The rest is not needed for the survey. */
    struct survey survey;
    const struct entry *entry;
    const char *tiling_key;
    struct template_choice choice;
};

char *variant_survey_preamble(const struct variant_plan *plan);
/* The types' macros, the key, and the host's tiling classes as plain structs. */
char *variant_preamble(const struct variant_plan *plan);
/* Defines OPTIM_RUN_BLOCK (optim/tiling_abi.h). */
char *variant_epilogue(const struct variant_plan *plan);
