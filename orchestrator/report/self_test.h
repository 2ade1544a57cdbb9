/* `optim env --self-test` */
#pragma once

#include "card/card.h"
#include "orchestrator/report/document.h"

/* Checks the card, and adds what it found to both `json` and `document`. Sets `*status` if a check
 * fails. The card is then fit only to be closed. */
bool report_self_test(struct card *card, cJSON *json, struct document *document,
                      enum status *status, GError **err);
