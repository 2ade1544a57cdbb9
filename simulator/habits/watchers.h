/* Every watcher, with the habits that it notes. */
#pragma once

#include "simulator/habits/habits.h"

extern const struct watcher gm_watcher;       /* all those in GM */
extern const struct watcher contents_watcher; /* HABIT_RELOAD, HABIT_PURE_MOVE */
extern const struct watcher banks_watcher;    /* HABIT_BANK_CONFLICT */
extern const struct watcher holding_watcher;  /* HABIT_HELD */
extern const struct watcher barriers_watcher; /* HABIT_COVERED */
