/* What `optim profile` says of a simulated profile. */
#pragma once

#include "orchestrator/profile/profile.h"
#include "orchestrator/report/document.h"

struct profile_report {
    const struct session *session;
    const struct profile *profile;
    bool details_all; /* else only the longest case is shown in detail */
    /* The files that were written, as they are to be shown; or NULL. */
    const char *trace;
    const char *svg;
};

/* profile.c */
void report_profile(struct document *document, const struct profile_report *report);
struct text say_profile_bottleneck(const struct profile_report *report);
/* "x, case 3: [8, 1024] float16, on Ascend910B1" for the longest. */
struct text say_profile_focus(const struct profile_report *report);

/* profile_case.c: one case in detail, below its heading. */
void add_profile_case(struct document *document, const struct profile_report *report,
                      const struct profile_case *each);

/* profile_json.c */
void json_add_profile(cJSON *object, const struct profile_report *report);
