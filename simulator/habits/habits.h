/* Looks for habits (base/habit.h) in the stream of events, if the call's request asks for them. */
#pragma once

#include "base/habit.h"
#include "simulator/device/event.h"
#include "simulator/replay/step.h"

/* Watches for some kinds of habit. What it keeps grows with the call's data, not with its length.
 */
struct watcher {
    void (*begin)(const struct chip *chip);
    /* Every event but scalar accesses. `step` is what the timing model made of an instruction, and
     * NULL for other events. */
    void (*observe)(const struct event *event, const struct step *step);
    /* Notes what only the whole call shows, and frees all. */
    void (*end)(void);
    /* The scalar unit reads or writes an element of UB. All but `observe` may be NULL. */
    void (*touch)(const struct span *element);
};

extern bool habits_are_sought; /* from habits_begin() to habits_end() */

void habits_begin(const struct chip *chip);
void habits_observe(const struct event *event, const struct step *step);
void habits_touch(const struct span *element);
/* A site as a habit names it. */
struct location habits_place(struct optim_site site);
/* For watchers. Adds the counts to those of the habit with the same kind, places and pipes. Files
 * are interned. */
void habits_note(struct habit habit);
/* struct habit, by kind, file and line; NULL for none. */
GArray *habits_end(void);
