/* Rule 2.3: a loop of copies that one strided copy could make. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/loops.h"
#include "checkers/facts/workload.h"

enum { MOST_BURSTS = 4095 };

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

static enum verdict read_source(struct check *check, const GArray *copies)
{
    EACH (const struct gm_copy, copy, copies) {
        const struct syntax *loop = syntax_enclosing_loop(copy->call);

        if (is_row_by_row_copy(copy) && !(loop_turns(loop) < check_threshold(check, "min_rows")) &&
            (double)gm_copy_fixed_bytes(copy) < check_threshold(check, "long_bytes"))
            check_report(check, syntax_location(copy->call), NAN,
                         MESSAGE(check, "loop", WITH("api", "%s", copy->call->name),
                                 WITH("line", "%d", loop->line)));
    }
    return VERDICT_CLEAN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type copy_loop_check = {"copy_loop", review, "run loop", "min_rows long_bytes"};
