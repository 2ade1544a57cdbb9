/* What a guessed case says of an OpDef's outputs: their shapes, and which it marks `ignore`. A set
 * of outputs has a bit for each. */
#pragma once

#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

/* For an operator that neither infers the shapes of its outputs nor has a reference. */
enum output_guess {
    OUTPUTS_UNSTATED,
    OUTPUTS_REDUCED, /* the first input without its last dimension */
    OUTPUTS_SINGLE,
    OUTPUTS_LIKE_LAST, /* like the last input */
    OUTPUTS_COUNT,
};

void outputs_state(struct case_spec *spec, const struct schema *schema, enum output_guess guess);

void ignored_mark(struct case_spec *spec, const struct schema *schema, guint outputs);
/* Their names: "mean, rstd". */
const char *ignored_names(const struct schema *schema, guint outputs);

/* For a sample with expected values: the likeliest outputs for its reference to have left out, if
 * it has too few for those that every call returns. */
guint ignored_by_reference(const struct schema *schema, const struct sample *sample);
/* Whether the baseline returned more outputs than the reference. */
bool outputs_pass_reference(const struct session *session, const struct sample *sample);
/* What the baseline's call suggests in place of `ignored`, which it was made with. An output that
 * the reference returns is never among them. */
guint ignored_after_call(const struct session *session, const struct sample *sample, guint ignored);
