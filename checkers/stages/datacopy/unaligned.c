/* Rule 2.2: copies that start inside a 512 B line of GM. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/loops.h"
#include "checkers/stages/checks.h"

/* A whole row starts where the caller's shape puts it, and so does one that an index picks. */
static bool is_forced(const struct gm_copy *copy)
{
    return gm_copy_is_row(copy) || address_comes_from_data(copy->global);
}

static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy)
{
    struct gm_copy copy;

    remedy->scenario.kind = SCENARIO_ALIGNED;
    EACH (const struct site_stats, site, evidence->sites) {
        int64_t bytes = habit_bytes(evidence, site, HABIT_UNALIGNED, NULL);

        if (!is_main_copy(evidence, site) || bytes * 4 < site->bytes ||
            (double)site->bytes <
                check_threshold(check, "min_burst_bytes") * (double)site->bursts ||
            per_core(evidence, site->bytes) < check_threshold(check, "min_core_bytes") ||
            (copy_of_site(check, site, &copy) && is_forced(&copy)))
            continue;
        lines_add(&remedy->scenario.lines, site->at);
        APPEND(&remedy->culprits,
               (&(struct culprit){.site = site, .message = "run", .bytes = bytes}));
    }
}

static bool is_exempt(const struct check *check, const struct gm_copy *copy)
{
    double bytes = (double)gm_copy_most_bytes(copy);
    return (bytes > 0 && bytes < check_threshold(check, "min_burst_bytes")) || is_forced(copy);
}

static void report_step(struct check *check, const struct gm_copy *copy, int64_t step)
{
    double bytes = (double)gm_copy_most_bytes(copy);
    struct text message = MESSAGE(check, "step", WITH("api", "%s", copy->call->name),
                                  WITH("step", "%" G_GINT64_FORMAT, step));

    report_place(check, copy->call,
                 bytes > 0 && bytes <= check_threshold(check, "long_bytes") &&
                     !may_be_sideline(check),
                 message);
}

/* Proofs of alignment are slow, so they end with the first copy that has none. */
static enum verdict read_source(struct check *check, const GArray *copies)
{
    struct gm_copy doubtful = {0};

    EACH (const struct gm_copy, copy, copies) {
        bool is_one_burst = gm_copy_is_one_burst(copy);
        int64_t step = is_one_burst ? address_odd_step(copy->global, CHIP_GM_LINE_BYTES) : 0;

        if (step && (double)step < check_threshold(check, "min_burst_bytes") &&
            !gm_copy_most_bytes(copy))
            step = 0; /* the copies may be as short as their step */
        if ((!step && doubtful.call) || is_exempt(check, copy))
            continue;
        if (step)
            report_step(check, copy, step);
        else if (!is_one_burst || !address_is_aligned(copy->global, CHIP_GM_LINE_BYTES))
            doubtful = *copy;
    }
    if (!doubtful.call)
        return VERDICT_CLEAN;
    if (gm_copy_is_one_burst(&doubtful) && address_follows_core(doubtful.global) &&
        address_is_aligned(doubtful.global, CHIP_BLOCK_BYTES))
        check_report_minor(check, syntax_location(doubtful.call),
                           MESSAGE(check, "blocks", WITH("api", "%s", doubtful.call->name)));
    return VERDICT_UNKNOWN;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type unaligned_copies_check = {"unaligned_copies", review, "run step blocks",
                                                  "min_burst_bytes min_core_bytes long_bytes"};
