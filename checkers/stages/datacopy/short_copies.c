/* Rules 2.1 and 2.6: the main data moves in short pieces. They share one cause, so one of them at
 * most applies to a case: 2.6 if the pieces are the caller's rows, else 2.1. */
#include "checkers/stages/datacopy/traffic.h"

#include "checkers/facts/loops.h"
#include "checkers/facts/tile_count.h"
#include "checkers/facts/workload.h"
#include "checkers/stages/checks.h"

static bool has_fixed_tile_count(const struct check *check)
{
    int64_t count = 0;
    return fixed_count_division(check->subject->source, &count) != NULL;
}

static bool is_short_site(const struct check *check, const struct evidence *evidence,
                          const struct site_stats *site)
{
    struct gm_copy copy;

    return is_main_copy(evidence, site) &&
           site_mean_bytes(site) < check_threshold(check, "short_bytes") &&
           per_core(evidence, site->calls) >= check_threshold(check, "min_calls_per_core") &&
           !is_row_by_row_site(check, evidence, site) &&
           !(copy_of_site(check, site, &copy) && address_comes_from_data(copy.global));
}

/* The UB that grows with the site's copies. A far larger buffer holds something else. Where the
 * kernel places its tensors by hand, each copy is taken to need two buffers and two temporaries. */
static double tile_bytes(const struct evidence *evidence, const struct site_stats *site)
{
    int64_t bytes = 0;

    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if (buffer->slot_bytes <= 8 * site->max_bytes)
            bytes += buffer->slots * buffer->slot_bytes;
    EACH (const struct site_stats, copy, evidence->buffers ? NULL : evidence->sites)
        if (site_is_gm_copy(copy))
            bytes += 4 * copy->max_bytes;
    return (double)(bytes ? MIN(bytes, evidence->ub_peak_bytes) : evidence->ub_peak_bytes);
}

/* How many times as long the site's copies could be: as the UB allows, or their own buffer. */
static double room_for(const struct check *check, const struct evidence *evidence,
                       const struct site_stats *site)
{
    double free_bytes = (double)(check->subject->chip->ub_bytes - evidence->ub_peak_bytes);
    double room = 1 + free_bytes / fmax(tile_bytes(evidence, site), 1);

    EACH (const struct buffer_stats, buffer, evidence->buffers)
        if ((buffer->copied_in || buffer->copied_out) && buffer->touched_bytes == site->max_bytes)
            room = fmax(room, (double)buffer->slot_bytes / (double)MAX(site->max_bytes, 1));
    return room;
}

static void prescribe(const struct check *check, const struct evidence *evidence,
                      struct remedy *remedy, bool of_rows)
{
    const struct site_stats *heaviest = heaviest_copy(evidence);
    struct gm_copy copy;

    if (!is_short_site(check, evidence, heaviest) ||
        of_rows != (copy_of_site(check, heaviest, &copy) && gm_copy_is_row(&copy)) ||
        (!of_rows && has_fixed_tile_count(check)))
        return;

    double wanted = check_threshold(check, "good_bytes") / fmax(site_mean_bytes(heaviest), 1);
    double turns = per_core(evidence, heaviest->calls);
    double growth = floor(fmin(fmin(wanted, turns / 2), room_for(check, evidence, heaviest)));

    if (growth < 2)
        return;
    remedy->scenario = (struct scenario){.kind = SCENARIO_LARGER_TILES, .factor = growth};
    EACH (const struct site_stats, site, evidence->sites)
        if (is_short_site(check, evidence, site))
            APPEND(&remedy->culprits,
                   (&(struct culprit){.site = site, .message = "run", .bytes = site->bytes}));
}

static bool is_streamed(const struct gm_copy *copy)
{
    return syntax_repeating_loop(copy->call) != NULL;
}

/* The most that a copy in a loop may move; 0 if that is not known of each. Only where all are short
 * is it sure that the main data is among them. */
static int64_t longest_repeated(const GArray *copies)
{
    int64_t longest = 0;

    EACH (const struct gm_copy, copy, copies) {
        int64_t bytes = is_streamed(copy) ? gm_copy_most_bytes(copy) : 1;

        if (!bytes)
            return 0;
        longest = MAX(longest, bytes);
    }
    return longest;
}

static double turns_around(const struct syntax *node)
{
    double turns = 1;

    for (int depth = 0; depth < 8 && (node = syntax_repeating_loop(node)); depth++)
        turns *= loop_turns(node);
    return turns;
}

static bool has_copy_loop(const GArray *copies)
{
    EACH (const struct gm_copy, copy, copies)
        if (is_row_by_row_copy(copy))
            return true;
    return false;
}

static bool is_suspect(const struct check *check, const struct gm_copy *copy, bool of_rows)
{
    return is_streamed(copy) && of_rows == gm_copy_is_row(copy) && !is_row_by_row_copy(copy) &&
           !address_comes_from_data(copy->global) &&
           !(turns_around(copy->call) < check_threshold(check, "min_calls_per_core"));
}

static enum verdict read_tiles(struct check *check, const GArray *copies)
{
    int64_t longest = longest_repeated(copies);

    if ((double)longest >= check_threshold(check, "short_bytes") || has_fixed_tile_count(check))
        return VERDICT_CLEAN;

    bool is_sure = longest && (double)longest < check_threshold(check, "urgent_bytes") &&
                   !has_copy_loop(copies) && !may_be_sideline(check);
    bool is_small = is_sure && workload_of(check->subject) == WORKLOAD_SMALL;

    EACH (const struct gm_copy, copy, copies) {
        if (!is_suspect(check, copy, false))
            continue;
        if (!is_sure)
            return VERDICT_UNKNOWN;
        if (gm_copy_most_bytes(copy) != longest)
            continue;

        struct text message = MESSAGE(check, "fixed", WITH("api", "%s", copy->call->name),
                                      WITH("size", "%s", text_bytes((double)longest)));

        report_place(check, copy->call, !is_small, message);
    }
    return VERDICT_CLEAN;
}

/* Only a case tells how long a row is. */
static enum verdict read_rows(struct check *check, const GArray *copies)
{
    EACH (const struct gm_copy, copy, copies)
        if (copy->is_load && is_suspect(check, copy, true) &&
            address_moves_in(copy->global, syntax_repeating_loop(copy->call)))
            check_report_minor(check, syntax_location(copy->call),
                               MESSAGE(check, "row", WITH("api", "%s", copy->call->name)));
    return VERDICT_CLEAN;
}

static void prescribe_tiles(const struct check *check, const struct evidence *evidence,
                            struct remedy *remedy)
{
    prescribe(check, evidence, remedy, false);
}

static void prescribe_rows(const struct check *check, const struct evidence *evidence,
                           struct remedy *remedy)
{
    prescribe(check, evidence, remedy, true);
}

static enum verdict review_tiles(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe_tiles, read_tiles});
}

static enum verdict review_rows(struct check *check)
{
    return review_traffic(check, &(struct traffic_rule){prescribe_rows, read_rows});
}

#define THRESHOLDS "short_bytes good_bytes min_calls_per_core"
const struct check_type small_copies_check = {"small_copies", review_tiles, "run fixed",
                                              "urgent_bytes " THRESHOLDS};
const struct check_type short_rows_check = {"short_rows", review_rows, "run row", THRESHOLDS};
