/* Rule 2.4: inputs that are read once take room in L2. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/workload.h"

static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy)
{
    if (evidence->gm_read_bytes + evidence->gm_written_bytes <= check->subject->chip->l2_bytes)
        return;
    remedy->scenario.kind = SCENARIO_BYPASS_L2;
    EACH (const struct site_stats, site, evidence->sites) {
        int64_t bytes = habit_bytes(evidence, site, HABIT_READ_ONCE, NULL);

        if (site->kind != SITE_COPY_IN || !is_main_copy(evidence, site) ||
            (double)bytes < check_threshold(check, "min_once_share") * (double)site->bytes)
            continue;
        remedy_add_share(remedy, site->at, 1);
        APPEND(&remedy->culprits,
               (&(struct culprit){.site = site, .message = "run", .bytes = bytes}));
    }
}

/* It takes a case to know whether the traffic outgrows L2. */
static enum verdict read_source(struct check *check, const GArray *copies)
{
    EACH (const struct gm_copy, copy, copies)
        if (copy->is_load && syntax_repeating_loop(copy->call) && !has_cache_hint(copy->global))
            return workload_of(check->subject) == WORKLOAD_SMALL ? VERDICT_CLEAN : VERDICT_UNKNOWN;
    return VERDICT_CLEAN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type read_once_check = {"read_once", review, "run", "min_once_share"};
