/* Replays a call's steps once more for each scenario that was asked for. */
#pragma once

#include "base/scenario.h"
#include "simulator/replay/step.h"

/* Whether one of them (struct scenario) plays STEP_SHARES. */
bool scenarios_need_shares(const GArray *scenarios);
/* The list (struct scenario) must last until the end. */
void scenarios_begin(const struct chip *chip, const GArray *scenarios);
void scenarios_play(const struct step *steps, size_t count);
/* The list for struct evidence. */
GArray *scenarios_end(void);
