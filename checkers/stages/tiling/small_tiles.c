/* Rule 1.5: tiles are far shorter than the UB allows. */
#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/tile_count.h"
#include "checkers/facts/workload.h"
#include "checkers/gain.h"
#include "checkers/source/flow.h"

#define FREE_UB_USERS "PopStackBuffer " LIBRARY_ROUTINES

enum { OVERLAPPING_TILES = 4, LEAST_TILE = 256 /* elements */ };

static double larger_tiles_speedup(const struct check *check, const struct evidence *evidence,
                                   const void *division)
{
    double headroom = ub_headroom(check->subject->chip, evidence);
    double growth = floor(fmin(headroom, tile_turns(evidence)));

    if (1 / headroom > check_threshold(check, "max_ub_share") || growth < 2 ||
        is_element_case(evidence))
        return 1;
    /* Shorter copies are the finding of 2.1 or 2.6, unless a fixed count is their cause. */
    if (!division &&
        site_mean_bytes(heaviest_copy(evidence)) < check_threshold(check, "min_copy_bytes"))
        return 1;

    struct scenario longest = {.kind = SCENARIO_LARGER_TILES, .factor = growth};
    /* A few tiles overlap their stages, and one does not. */
    struct scenario overlapping = {.kind = SCENARIO_LARGER_TILES,
                                   .factor = floor(tile_turns(evidence) / OVERLAPPING_TILES)};
    double speedup = what_if(check, evidence, longest);

    if (overlapping.factor < 2 || overlapping.factor >= growth)
        return speedup;

    double other = what_if(check, evidence, overlapping);

    /* That one size gains nothing says nothing of the other. */
    return isnan(speedup + other) && !(fmax(speedup, other) > 1) ? NAN : fmax(speedup, other);
}

static struct location largest_buffer_at(const struct evidence *evidence)
{
    const struct buffer_stats *largest = NULL;

    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if ((buffer->copied_in || buffer->copied_out) &&
            (!largest || buffer->slot_bytes > largest->slot_bytes))
            largest = buffer;
    return largest ? largest->at : heaviest_copy(evidence)->at;
}

static enum verdict review_tiles_of_runs(struct check *check, const struct syntax *division)
{
    struct prospect prospect = prospect_of(check, larger_tiles_speedup, division);
    const struct evidence *best = prospect.best;

    if (!(prospect.speedup > 1))
        return isnan(prospect.speedup) ? VERDICT_UNKNOWN : VERDICT_CLEAN;
    check_report(check, division ? syntax_location(division) : largest_buffer_at(best),
                 prospect.speedup,
                 MESSAGE(check, division ? "fixed_count_run" : "under_used",
                         WITH("turns", "%.0f", tile_turns(best)),
                         WITH("tile", "%s", text_bytes((double)heaviest_copy(best)->max_bytes)),
                         WITH("used", "%s", text_bytes((double)best->ub_peak_bytes)),
                         WITH("ub", "%s", text_bytes((double)check->subject->chip->ub_bytes)),
                         WITH("case", "%zu", prospect.best_index)));
    return VERDICT_CLEAN;
}

/* The UB that the buffers take if the source fixes every size; else 0. */
static double fixed_ub_bytes(const GArray *buffers)
{
    double total = 0;

    EACH (const struct ub_buffer, buffer, buffers) {
        int64_t slots = 1;
        int64_t bytes = 0;
        if (!flow_constant(buffer->bytes, &bytes) ||
            (buffer->slots && !flow_constant(buffer->slots, &slots)))
            return 0;
        total += (double)slots * (double)bytes;
    }
    return total;
}

/* A copy whose length is a row's, or an index list's, would not grow with its buffer. */
static bool has_fixed_limit(const struct gm_copy *copy)
{
    g_autoptr(GPtrArray) slice = flow_slice(syntax_argument(copy->call, 2));
    int64_t length = 0;

    for (guint i = 0; i < slice->len; i++)
        if (is_literal_value(slice->pdata[i], &length) && length >= LEAST_TILE)
            return true;
    return false;
}

static enum verdict review_fixed_sizes(struct check *check, const GArray *buffers)
{
    g_autoptr(GArray) copies = gm_copies(check->subject);
    double ub_bytes = (double)check->subject->chip->ub_bytes;
    double used = fixed_ub_bytes(buffers);

    if (used <= 0)
        return VERDICT_UNKNOWN;
    if (used > ub_bytes * check_threshold(check, "max_ub_share"))
        return VERDICT_CLEAN;
    if (used > ub_bytes * check_threshold(check, "max_static_ub_share"))
        return VERDICT_UNKNOWN;
    EACH (const struct gm_copy, copy, copies) {
        double bytes = (double)gm_copy_fixed_bytes(copy);

        if ((bytes > 0 && bytes < check_threshold(check, "min_static_copy_bytes")) ||
            !has_fixed_limit(copy))
            continue;
        EACH (const struct ub_buffer, buffer, buffers) {
            if (!syntax_repeating_loop(copy->call) || buffer->symbol != tensor_buffer(copy->local))
                continue;
            check_report(check, syntax_location(buffer->call), NAN,
                         MESSAGE(check, "fixed_sizes", WITH("used", "%s", text_bytes(used)),
                                 WITH("ub", "%s", text_bytes(ub_bytes))));
            return VERDICT_CLEAN;
        }
    }
    return VERDICT_UNKNOWN;
}

static enum verdict review_tiles(struct check *check)
{
    const struct source_model *source = check->subject->source;
    g_autoptr(GArray) buffers = ub_buffers(source);
    int64_t count = 0;
    const struct syntax *division = fixed_count_division(source, &count);

    if (!LENGTH(buffers))
        return VERDICT_NOT_APPLICABLE;
    /* The UB that looks free may not be. */
    if (!division && (kernel_has_call(source, FREE_UB_USERS) || uses_cube(source)))
        return VERDICT_UNKNOWN;
    if (check->subject->evidence_count)
        return review_tiles_of_runs(check, division);
    if (is_element_kernel(check->subject))
        return VERDICT_NOT_APPLICABLE;
    if (workload_of(check->subject) != WORKLOAD_LARGE)
        return VERDICT_UNKNOWN;
    if (!division)
        return review_fixed_sizes(check, buffers);
    check_report(check, syntax_location(division), NAN,
                 MESSAGE(check, "fixed_count", WITH("count", "%" G_GINT64_FORMAT, count)));
    return VERDICT_CLEAN;
}

const struct check_type small_tiles_check = {
    "small_tiles", review_tiles, "fixed_count fixed_count_run fixed_sizes under_used",
    "max_ub_share max_static_ub_share min_copy_bytes min_static_copy_bytes"};
