/* Rule 2.3: a loop of copies that one strided copy could make. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/loops.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/checks.h"

/* The run shows steady steps for one input; the source must show that they always are. */
bool is_row_by_row_site(const struct check *check, const struct evidence *evidence,
                        const struct site_stats *site)
{
    (void)evidence;
    return site_is_gm_copy(site) && site->stepped_calls * 2 >= site->calls &&
           site->bursts <= site->calls && is_strided_copy_loop(site_call(check, site));
}

bool is_row_by_row_copy(const struct gm_copy *copy)
{
    return is_strided_copy_loop(copy->call) && gm_copy_is_one_burst(copy);
}

static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy)
{
    g_autoptr(GArray) sites = sites_where(check, evidence, is_row_by_row_site);

    if (!sites)
        return;

    const struct site_stats *busiest = AT(sites, struct site_stats, 0);
    int64_t rows = busiest->calls / MAX(busiest->calls - busiest->stepped_calls, 1);

    remedy->scenario = (struct scenario){.kind = SCENARIO_MERGED_CALLS,
                                         .factor = (double)CLAMP(rows, 2, MOST_BURSTS),
                                         .lines = site_lines(sites)};
    EACH (const struct site_stats, site, sites)
        APPEND(&remedy->culprits,
               (&(struct culprit){.site = site_at(evidence, site->at, site->kind),
                                  .message = "run",
                                  .bytes = site->bytes}));
}

static bool are_all_row_by_row(const GArray *copies)
{
    EACH (const struct gm_copy, copy, copies)
        if (syntax_repeating_loop(copy->call) && !is_row_by_row_copy(copy))
            return false;
    return true;
}

static bool is_worth_merging(const struct check *check, const struct gm_copy *copy)
{
    return is_row_by_row_copy(copy) && !is_fallback_copy(copy->call) &&
           !(loop_turns(syntax_enclosing_loop(copy->call)) < check_threshold(check, "min_rows")) &&
           (double)gm_copy_fixed_bytes(copy) < check_threshold(check, "long_bytes");
}

/* A loop is sure to matter if it runs under no condition, and for every tile or as all that the
 * kernel repeats. */
static enum verdict read_source(struct check *check, const GArray *copies)
{
    g_autoptr(GArray) found = NULL;

    EACH (const struct gm_copy, copy, copies)
        if (is_worth_merging(check, copy))
            APPEND(&found, copy);

    bool may_matter = found && !may_be_sideline(check);
    bool is_all = may_matter && are_all_row_by_row(copies);

    EACH (const struct gm_copy, copy, found) {
        const struct syntax *loop = syntax_enclosing_loop(copy->call);
        struct text message = MESSAGE(check, "loop", WITH("api", "%s", copy->call->name),
                                      WITH("line", "%d", loop->line));

        report_place(check, copy->call,
                     may_matter && !syntax_enclosing(loop, SYNTAX_IF) &&
                         (is_all || syntax_repeating_loop(loop)),
                     message);
    }
    return VERDICT_CLEAN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type copy_loop_check = {"copy_loop", review, "run loop", "min_rows long_bytes"};
