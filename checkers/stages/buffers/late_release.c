/* Rule 5.5: a buffer that is handed back later than it could be, so that the next copy waits. */
#include "checkers/stages/checks.h"

#include "checkers/stages/buffers/overlap.h"
#include "checkers/stages/buffers/streams.h"
#include "checkers/stages/sites.h"

static bool is_hasty_wait(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    return name_is_in(site->api, "WaitFlag") && per_core(evidence, site->calls) > 1 &&
           set_just_before(site_call(check, site));
}

static GArray *late_releases(const struct evidence *evidence)
{
    GArray *releases = habits_of_kind(evidence, HABIT_HELD);

    for (guint i = LENGTH(releases); i-- > 0;)
        if (per_core(evidence, AT(releases, struct habit, i)->calls) <= 1)
            g_array_remove_index(releases, i);
    return releases;
}

static bool is_stalled(const struct check *check, const struct evidence *evidence)
{
    double stall_us = 0;

    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == SITE_COPY_IN ||
            (site->kind == SITE_VECTOR && site->stalled_on == PIPE_STORE))
            stall_us += site->stall_us;
    return stall_us >= check_threshold(check, "min_stall_share") * evidence->core_us;
}

static double timely_speedup(const struct check *check, const struct evidence *evidence,
                             const void *context)
{
    g_autoptr(GArray) releases = late_releases(evidence);
    g_autoptr(GArray) waits = sites_where(check, evidence, is_hasty_wait);
    g_autoptr(GArray) lines = site_lines(waits);

    (void)context;
    EACH (const struct site_stats, wait, waits)
        lines_add(&lines, syntax_location(set_just_before(site_call(check, wait))));
    EACH (const struct habit, release, releases)
        lines_add(&lines, release->at);
    if (!lines || !case_could_overlap(evidence) || !is_stalled(check, evidence))
        return 1;
    return what_if(check, evidence,
                   (struct scenario){.kind = SCENARIO_EXACT_WAITS, .lines = lines});
}

static enum verdict review_runs(struct check *check)
{
    struct overlap overlap = overlap_of(check);

    if (overlap.chief == OBSTACLE_NO_QUEUE || overlap.chief == OBSTACLE_SINGLE_QUEUE)
        return VERDICT_NOT_APPLICABLE;

    struct prospect prospect = prospect_of(check, timely_speedup, NULL);
    g_autoptr(GArray) releases = late_releases(prospect.best);
    g_autoptr(GArray) waits = sites_where(check, prospect.best, is_hasty_wait);
    struct blank which = WITH("case", "%zu", prospect.best_index);

    /* Such a wait holds the next tile up however early its buffer is freed. */
    EACH (const struct site_stats, wait, waits)
        check_report(check, wait->at, prospect.speedup,
                     MESSAGE(check, "hasty",
                             WITH("event", "%s", flag_event(site_call(check, wait))), which,
                             WITH("turns", "%.0f", per_core(prospect.best, wait->calls))));
    EACH (const struct habit, release, releases)
        check_report(check, release->at, prospect.speedup,
                     MESSAGE(check, "held", WITH("line", "%d", release->other.line), which,
                             WITH("turns", "%.0f", per_core(prospect.best, release->calls))));
    return VERDICT_CLEAN;
}

static enum verdict review_releases(struct check *check)
{
    g_autoptr(GPtrArray) calls = kernel_calls(check->subject->source, "FreeTensor WaitFlag");

    for (guint i = 0; i < calls->len; i++)
        if (syntax_repeating_loop(calls->pdata[i]))
            return check->subject->evidence_count ? review_runs(check) : VERDICT_UNKNOWN;
    return VERDICT_NOT_APPLICABLE;
}

const struct check_type late_release_check = {"late_release", review_releases, "held hasty",
                                              "min_stall_share"};
