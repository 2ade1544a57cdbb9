/* One element of a case's `inputs`, from JSON. */
#pragma once

#include "workspace/cases.h"

/* Errors have no location and do not name the input: the caller knows both. Clear the input
 * either way. */
bool case_input_parse(struct case_input *input, const cJSON *json, GError **err);
/* The same for one entry of "outputs". */
bool case_output_parse(struct case_output *output, const cJSON *json, GError **err);
