/* What a survey found, for people and as JSON. `choice` is the environment that would be measured
 * in, or NULL. */
#pragma once

#include "card/survey/survey.h"
#include "orchestrator/report/document.h"

void report_survey(struct document *document, const struct survey *survey,
                   const struct environment *choice);
void json_add_survey(cJSON *object, const struct survey *survey, const struct environment *choice);
