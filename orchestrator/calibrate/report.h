/* What a calibration found, for people and as JSON. */
#pragma once

#include "orchestrator/calibrate/calibration.h"
#include "orchestrator/report/document.h"

void report_calibration(struct document *document, const struct calibration *calibration);
void json_add_calibration(cJSON *object, const struct calibration *calibration);

/* "+3.2%"; "-" if either time is unknown. */
const char *say_error(double simulated_us, double card_us);
