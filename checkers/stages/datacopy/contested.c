/* Rule 2.7: cores copy the same lines at the same moment. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/core_split.h"
#include "checkers/facts/workload.h"

/* Another order of the turns would change how a sum rounds, or what a scan yields. */
static bool is_in_fixed_order(const struct gm_copy *copy)
{
    const struct syntax *loop = syntax_repeating_loop(copy->call);
    return loop && loop_carries_state(loop);
}

/* Cores can start apart only if each goes through several pieces. */
static double pieces_per_core(const struct evidence *evidence, const struct site_stats *site)
{
    int64_t new_bytes = site->bytes - habit_bytes(evidence, site, HABIT_READ_AGAIN, NULL);
    return per_core(evidence, new_bytes) / fmax(site_mean_bytes(site), 1);
}

static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy)
{
    struct gm_copy copy;

    remedy->scenario.kind = SCENARIO_STAGGERED;
    EACH (const struct site_stats, site, evidence->sites) {
        int64_t bytes = habit_bytes(evidence, site, HABIT_CONTESTED, NULL);

        if (!is_main_copy(evidence, site) || bytes * 4 < site->bytes ||
            pieces_per_core(evidence, site) < check_threshold(check, "min_pieces") ||
            (copy_of_site(check, site, &copy) && is_in_fixed_order(&copy)))
            continue;
        lines_add(&remedy->scenario.lines, site->at);
        APPEND(&remedy->culprits,
               (&(struct culprit){.site = site, .message = "run", .bytes = bytes}));
    }
}

/* It takes a case to know whether a shared sweep is a good part of the traffic. */
static enum verdict read_source(struct check *check, const GArray *copies)
{
    if (!kernel_knows_its_core(check->subject->source))
        return VERDICT_NOT_APPLICABLE;
    EACH (const struct gm_copy, copy, copies)
        if (address_moves_in(copy->global, syntax_repeating_loop(copy->call)) &&
            !address_follows_core(copy->global) && !is_in_fixed_order(copy))
            return VERDICT_UNKNOWN;
    return VERDICT_CLEAN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type contested_lines_check = {"contested_lines", review, "run", "min_pieces"};
