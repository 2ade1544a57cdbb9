#include "checkers/stages/sites.h"

#include "checkers/facts/elements.h"

GArray *sites_where(const struct check *check, const struct evidence *evidence, site_test *test)
{
    GArray *sites = NULL;

    EACH (const struct site_stats, site, evidence->sites)
        if (test(check, evidence, site))
            APPEND(&sites, site);
    return sites_busiest_first(sites);
}

const struct syntax *site_call(const struct check *check, const struct site_stats *site)
{
    return source_call_at(check->subject->source, site->at, site->api);
}

static double case_gain(const struct check *check, const struct evidence *evidence,
                        const void *context)
{
    const struct site_fix *fix = context;
    g_autoptr(GArray) sites = sites_where(check, evidence, fix->test);

    return sites ? fix->gain(check, evidence, sites) : 1;
}

void report_sites(struct check *check, const struct site_fix *fix)
{
    struct prospect prospect = prospect_of(check, case_gain, fix);
    g_autoptr(GArray) sites = sites_where(check, prospect.best, fix->test);

    EACH (const struct site_stats, site, sites)
        check_report(check, site->at, prospect.speedup,
                     MESSAGE(check, fix->message ? fix->message(check, site) : "run",
                             WITH("api", "%s", site->api),
                             WITH("calls", "%" G_GINT64_FORMAT, site->calls),
                             WITH("core_calls", "%.0f", per_core(prospect.best, site->calls)),
                             WITH("size", "%s", text_bytes((double)site->max_bytes)),
                             WITH("busy_us", "%.1f", site->busy_us),
                             WITH("all_busy_us", "%.1f", sites_busy_us(sites)),
                             WITH("time_us", "%.1f", prospect.best->time_us),
                             WITH("case", "%zu", prospect.best_index)));
}

double gain_without(const struct check *check, const struct evidence *evidence, const GArray *sites)
{
    g_autoptr(GArray) lines = site_lines(sites);

    return what_if(check, evidence, (struct scenario){.kind = SCENARIO_FREE_LINES, .lines = lines});
}

static bool is_in_loop_of(const struct check *check, const struct site_stats *site,
                          const GArray *sites)
{
    const struct syntax *loop = site_loop(check->subject->source, site);

    EACH (const struct site_stats, other, loop ? sites : NULL)
        if (site_loop(check->subject->source, other) == loop)
            return true;
    return false;
}

double gain_in_bulk(const struct check *check, const struct evidence *evidence, const GArray *sites)
{
    g_autoptr(GArray) lines = site_lines(sites);

    EACH (const struct site_stats, site, evidence->sites)
        if (runs_for_each_element(evidence, site) && is_in_loop_of(check, site, sites))
            lines_add(&lines, site->at);
    return what_if(check, evidence, (struct scenario){.kind = SCENARIO_VECTORISED, .lines = lines});
}
