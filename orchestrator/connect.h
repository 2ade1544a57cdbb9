/* From the settings to a card that may be measured on. */
#pragma once

#include "card/card.h"
#include "workspace/project.h"

/* Surveys the machine, chooses an environment, shows it, asks unless the answer is known, and opens
 * the link. `project->root` is NULL outside a project. An unusable environment, a device that is
 * held elsewhere or a no is STATUS_ENVIRONMENT. On the main thread. */
struct card *card_connect(const struct project *project, enum language language, GError **err);
