/* The result of timing a demo, for people and as JSON. */
#pragma once

#include "card/demo/demo.h"
#include "orchestrator/report/document.h"

struct demo_result {
    const char *op;
    const struct demo *demo;
    const struct card_facts *card;
    struct timing_settings timing;
    const struct measurement *measurement; /* of one side, with the demo's cases */
};

void report_demo(struct document *document, const struct demo_result *result);
void json_add_demo(cJSON *object, const struct demo_result *result);
