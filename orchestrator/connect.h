/* From the settings to a card that may be measured on. */
#pragma once

#include "card/card.h"
#include "workspace/project.h"

struct environment;
struct survey;

/* Surveys the machine, chooses an environment, shows it, asks unless the answer is known, and opens
 * the link. `project->root` is NULL outside a project. An unusable environment, a device that is
 * held elsewhere or a no is STATUS_ENVIRONMENT. On the main thread. */
struct card *card_connect(const struct project *project, enum language language, GError **err);
/* The same for a demo, which a failure report then shows. */
struct card *card_connect_for(const struct project *project, enum language language,
                              struct attempt_note note, GError **err);
/* The same from a survey that is open. The card takes its route, and the survey ends there. */
struct card *card_connect_surveyed(struct survey *survey, GError **err);

/* Sets `*choice` to the environment that would be offered first, or NULL. It asks nothing. */
bool card_first_choice(struct survey *survey, struct environment **choice, GError **err);

/* An environment that has been tried, in one sentence: its name, its versions and its device. */
struct text say_card(const struct card_facts *facts);
