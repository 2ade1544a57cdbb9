/* Where the working tree's operator spends its time in the simulator: one pass for the evidence,
 * and one more for each case, with its what-ifs. */
#pragma once

#include "orchestrator/profile/hot_lines.h"
#include "orchestrator/profile/inference.h"
#include "orchestrator/session.h"

struct profile_case {
    guint index;
    const char *shapes;
    const char *dtypes;
    struct text problem; /* why its time may mean nothing, or no text */
    struct evidence evidence;
    GArray *lines;                      /* struct hot_line, ranked */
    double speedup_if_free[PIPE_COUNT]; /* NaN if the replay did not finish */
    int limit;                          /* see inference.h */
};

struct profile {
    GArray *cases; /* struct profile_case: one or more */
    guint focus;   /* the position of the longest, whose timeline this is */
    struct timeline timeline;
    const char *shrunk_from;
    bool is_unchecked; /* its results were not looked at */
};

struct profile_request {
    int64_t case_index; /* -1 for all */
    bool is_timing_only;
};

/* The session's back end is the simulator. Clear the profile either way. */
bool profile_take(struct session *session, struct profile_request request, struct profile *profile,
                  GError **err);
void profile_clear(struct profile *profile);
typedef struct profile Profile; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)

const struct profile_case *profile_focus(const struct profile *profile);
struct bottleneck profile_bottleneck(const struct profile *profile);
