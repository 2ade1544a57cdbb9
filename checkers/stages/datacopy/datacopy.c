/* Stage 2, DataCopy: how data moves between GM and UB. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/loops.h"
#include "checkers/source/flow.h"
#include "checkers/stages/estimate.h"

/* Reports the sites of the case that gains most, each with the gain of mending them all. */
static enum verdict report_sites(struct check *check, case_speedup *speedup, site_test *test)
{
    struct prospect prospect = prospect_of(check, speedup, NULL);

    if (!prospect_is_worth_it(check, &prospect))
        return prospect_verdict(&prospect);
    g_autoptr(GArray) sites = sites_where(check, prospect.best, test);
    EACH (const struct site_stats, site, sites)
        check_report(check, site->at, prospect.speedup,
                     MESSAGE(check, "run", WITH("api", "%s", site->api),
                             WITH("calls", "%" G_GINT64_FORMAT, site->calls),
                             WITH("size", "%s", text_bytes(site_mean_bytes(site))),
                             WITH("busy_us", "%.1f", site->busy_us),
                             WITH("time_us", "%.1f", prospect.best->time_us),
                             WITH("case", "%zu", prospect.best_index)));
    return VERDICT_CLEAN;
}

static bool is_gathered(const struct check *check, const struct site_stats *site)
{
    return address_comes_from_data(
        syntax_argument(site_call(check, site), site->kind == SITE_COPY_IN ? 1 : 0));
}

static bool is_stepped(const struct site_stats *site)
{
    return site->stepped_calls * 2 >= site->calls;
}

/* Tails, parameters, indices and results are small too, but carry little of the traffic. */
static bool is_small_copy(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    return site_is_gm_copy(site) && !is_stepped(site) &&
           site_mean_bytes(site) < check_threshold(check, "small_bytes") &&
           per_core(evidence, site->calls) >= check_threshold(check, "min_calls_per_core") &&
           (double)site->bytes >= check_threshold(check, "min_traffic_share") *
                                      (double)heaviest_copy(evidence)->bytes &&
           !is_gathered(check, site);
}

static double larger_copies_speedup(const struct check *check, const struct evidence *evidence,
                                    const void *context)
{
    const struct chip *chip = check->subject->chip;
    const struct site_stats *copy = heaviest_copy(evidence);
    double room = ub_headroom(chip, evidence);

    (void)context;
    if (!copy || !is_small_copy(check, evidence, copy) ||
        evidence->pipe_us[PIPE_VECTOR] > evidence->core_us / 2)
        return 1;
    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if ((buffer->copied_in || buffer->copied_out) && buffer->touched_bytes == copy->max_bytes)
            room = fmax(room, (double)buffer->slot_bytes / (double)MAX(copy->max_bytes, 1));
    double growth =
        fmin(room, check_threshold(check, "good_bytes") / fmax(site_mean_bytes(copy), 1));
    return speedup_with_core(chip, evidence, core_us_with_larger_tiles(chip, evidence, growth), 0);
}

/* Only a kernel whose every repeated copy is short is sure to be moving its main data that way. */
static enum verdict review_fixed_copies(struct check *check, const GArray *copies)
{
    int64_t largest = 0;

    EACH (const struct gm_copy, copy, copies) {
        int64_t bytes = gm_copy_fixed_bytes(copy);
        if (!syntax_repeating_loop(copy->call))
            continue;
        if (!bytes)
            return VERDICT_UNKNOWN;
        largest = MAX(largest, bytes);
    }
    if ((double)largest >= check_threshold(check, "urgent_bytes"))
        return (double)largest < check_threshold(check, "small_bytes") ? VERDICT_UNKNOWN
                                                                       : VERDICT_CLEAN;
    EACH (const struct gm_copy, copy, copies)
        if (syntax_repeating_loop(copy->call) && gm_copy_fixed_bytes(copy) == largest &&
            !address_comes_from_data(copy->global))
            check_report(check, syntax_location(copy->call), NAN,
                         MESSAGE(check, "fixed", WITH("api", "%s", copy->call->name),
                                 WITH("size", "%s", text_bytes((double)largest))));
    return VERDICT_CLEAN;
}

static enum verdict review_small_copies(struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);

    if (!LENGTH(copies))
        return VERDICT_NOT_APPLICABLE;
    return check->subject->evidence_count
               ? report_sites(check, larger_copies_speedup, is_small_copy)
               : review_fixed_copies(check, copies);
}

const struct check_type small_copies_check = {
    "small_copies", review_small_copies, "run fixed",
    "min_speedup small_bytes urgent_bytes good_bytes min_calls_per_core min_traffic_share"};

/* The run shows steady steps for one input; the source must show that they always are. */
static bool is_stepped_copy(const struct check *check, const struct evidence *evidence,
                            const struct site_stats *site)
{
    (void)evidence;
    return site_is_gm_copy(site) && is_stepped(site) &&
           is_strided_copy_loop(site_call(check, site));
}

static double strided_copy_speedup(const struct check *check, const struct evidence *evidence,
                                   const void *context)
{
    const struct chip *chip = check->subject->chip;
    g_autoptr(GArray) sites = sites_where(check, evidence, is_stepped_copy);
    double saved_us = 0;
    double other_us = evidence->pipe_us[PIPE_VECTOR];

    (void)context;
    EACH (const struct site_stats, site, sites) {
        double bursts_us =
            per_core(evidence, site->bursts) * chip_cycles_us(chip, MODEL_BURST_LEAST_CYCLES);
        double latency_us =
            per_core(evidence, site->calls - site->stepped_calls) * core_latency_us(chip) / 2;
        saved_us += fmax(
            site->busy_us - latency_us - fmax(streaming_us(chip, evidence, site), bursts_us), 0);
    }
    return sites
               ? speedup_with_core(chip, evidence, fmax(evidence->core_us - saved_us, other_us), 0)
               : 1;
}

static enum verdict review_copy_loops(struct check *check)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);

    if (!LENGTH(copies))
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count)
        return report_sites(check, strided_copy_speedup, is_stepped_copy);
    EACH (const struct gm_copy, copy, copies)
        if (is_strided_copy_loop(copy->call) && gm_copy_is_one_burst(copy))
            check_report(check, syntax_location(copy->call), NAN,
                         MESSAGE(check, "loop", WITH("api", "%s", copy->call->name),
                                 WITH("line", "%d", syntax_enclosing_loop(copy->call)->line)));
    return VERDICT_CLEAN;
}

const struct check_type copy_loop_check = {"copy_loop", review_copy_loops, "run loop",
                                           "min_speedup"};
