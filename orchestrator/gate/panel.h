/* The back ends that a change must pass. In a simulated run that is the simulator. In a measured
 * one the simulator looks for faults first, as far as it takes the code, and the judge has the last
 * word.
 */
#pragma once

#include "orchestrator/gate/exam.h"

/* The baseline on each. One that takes no part has no back end. */
struct panel {
    struct baseline simulated;
    struct baseline measured;
    struct text unscreened; /* why the simulator takes no part */
};
void panel_clear(struct panel *panel);
typedef struct panel Panel; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Panel, panel_clear)

/* As baseline_open. */
bool panel_open(struct panel *panel, struct session *session, GError **err);
/* Builds the operator in `tree` on each, and runs its cases; missing ones are generated and saved.
 */
bool panel_establish(struct panel *panel, const struct session *session, const char *tree,
                     GError **err);
/* Goes on without the simulator. */
void panel_excuse_simulator(struct panel *panel, struct text why);
/* As baseline_check. A measured run goes on without the simulator if the baseline fails there. */
bool panel_check(struct panel *panel, GError **err);
/* The last of them that runs optim's own cases, or else the judge. */
const struct baseline *panel_examiner(const struct panel *panel);

/* As exam_baseline, with the project's own tests. Fails if there are neither cases nor tests. */
bool panel_examine_baseline(struct panel *panel, const struct session *session,
                            enum exam_purpose purpose, struct precision *precision, GError **err);

/* A change, built on each. */
struct entrant {
    struct build *simulated; /* NULL if the simulator does not take it */
    struct build *measured;
    struct text unscreened; /* why it does not */
};
void entrant_clear(struct entrant *entrant);

/* Fails as a back end's `build` does. */
bool panel_build(const struct panel *panel, const struct session *session, const char *tree,
                 struct entrant *entrant, GError **err);
/* As exam_candidate, whose `candidate` it sets. `tests` are what the project's own said of the
 * baseline. */
bool panel_examine(struct panel *panel, const struct session *session, struct entrant *entrant,
                   struct exam_request request, const struct own_tests *tests,
                   struct exam_result *result, GError **err);
