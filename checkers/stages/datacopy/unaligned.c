/* Rule 2.2: copies that start inside a 512 B line of GM. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/loops.h"

enum { LINE_BYTES = 512 };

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

/* False if the source does not show where the copy starts. */
static bool read_copy(struct check *check, const struct gm_copy *copy)
{
    double bytes = (double)gm_copy_most_bytes(copy);

    if ((bytes > 0 && bytes < check_threshold(check, "min_burst_bytes")) || is_forced(copy))
        return true;
    if (!gm_copy_is_one_burst(copy))
        return false;
    if (address_is_aligned(copy->global, LINE_BYTES))
        return true;

    struct location at = syntax_location(copy->call);
    int64_t step = address_odd_step(copy->global, LINE_BYTES);
    struct text message =
        MESSAGE(check, step ? "step" : "blocks", WITH("api", "%s", copy->call->name),
                WITH("step", "%" G_GINT64_FORMAT, step));

    if (step && bytes > 0 && bytes <= check_threshold(check, "long_bytes") &&
        !may_be_sideline(check))
        check_report(check, at, NAN, message);
    else if (step || (address_is_aligned(copy->global, CHIP_BLOCK_BYTES) &&
                      address_follows_core(copy->global)))
        check_report_minor(check, at, message);
    else
        return false;
    return true;
}

static enum verdict read_source(struct check *check, const GArray *copies)
{
    enum verdict verdict = VERDICT_CLEAN;

    EACH (const struct gm_copy, copy, copies)
        if (!read_copy(check, copy))
            verdict = VERDICT_UNKNOWN;
    return verdict;
}

static enum verdict review(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe, read_source});
}

const struct check_type unaligned_copies_check = {"unaligned_copies", review, "run step blocks",
                                                  "min_burst_bytes min_core_bytes long_bytes"};
