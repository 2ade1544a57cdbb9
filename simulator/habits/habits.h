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
};

void habits_begin(const struct chip *chip);
void habits_observe(const struct event *event, const struct step *step);
/* For watchers. Adds the counts to those of the habit with the same kind, places and pipes. Files
 * are interned. */
void habits_note(struct habit habit);
/* struct habit, by kind, file and line; NULL for none. */
GArray *habits_end(void);
