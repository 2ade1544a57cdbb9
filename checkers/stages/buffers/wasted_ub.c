/* Rule 4.7: UB that is reserved and not used, where longer tiles could have it. */
#include "checkers/stages/checks.h"

#include "checkers/facts/buffers.h"
#include "checkers/facts/evidence.h"
#include "checkers/gain.h"

enum waste { WASTE_NONE, WASTE_UNUSED, WASTE_OVERSIZED, WASTE_SPARE_SLOTS };

static const char *const waste_messages[] = {NULL, "unused", "oversized", "spare_slots"};

struct wasted_buffer {
    const struct syntax *call;
    const char *name;
    enum waste waste;
};

/* Only then does a buffer's empty part show more than that the input was small. */
static bool tiles_are_full(const struct evidence *evidence)
{
    EACH (const struct buffer_stats, stats, evidence->buffers)
        if ((stats->copied_in || stats->copied_out) && stats->turns > 1 &&
            stats->touched_bytes == stats->slot_bytes &&
            stats->slot_bytes >= heaviest_copy(evidence)->max_bytes)
            return true;
    return false;
}

static int64_t wasted_bytes(const struct buffer_stats *stats, enum waste waste)
{
    if (!stats || waste == WASTE_NONE)
        return 0;
    if (waste == WASTE_SPARE_SLOTS)
        return (stats->slots - 1) * stats->slot_bytes;
    return stats->slots * (stats->slot_bytes - (waste == WASTE_UNUSED ? 0 : stats->touched_bytes));
}

/* The waste that every case agrees on. */
static enum waste waste_in_runs(const struct check *check, const struct syntax *call)
{
    const struct subject *subject = check->subject;
    double least_bytes = check_threshold(check, "min_ub_share") * (double)subject->chip->ub_bytes;
    bool is_roomy = true;
    bool is_scratch = true;
    enum waste waste = WASTE_NONE;

    for (size_t i = 0; i < subject->evidence_count; i++) {
        const struct evidence *evidence = &subject->evidence[i];
        const struct buffer_stats *stats = buffer_stats_of(evidence, call);
        if (!stats)
            continue;
        is_roomy = is_roomy && stats->touched_bytes * 2 <= stats->slot_bytes;
        is_scratch = is_scratch && !stats->copied_in && !stats->copied_out;
        if (!stats->touched_bytes || !heaviest_copy(evidence) || !tiles_are_full(evidence))
            continue;
        if ((double)wasted_bytes(stats, WASTE_OVERSIZED) >= least_bytes)
            waste = WASTE_OVERSIZED;
        else if ((double)stats->turns <= tile_turns(evidence) &&
                 (double)wasted_bytes(stats, WASTE_SPARE_SLOTS) >= least_bytes)
            waste = WASTE_SPARE_SLOTS;
    }
    return (waste == WASTE_OVERSIZED ? is_roomy : is_scratch) ? waste : WASTE_NONE;
}

/* Freed UB is only worth the larger tiles that did not fit before. */
static double freed_ub_speedup(const struct check *check, const struct evidence *evidence,
                               const void *context)
{
    const GArray *wasted = context;
    int64_t kept_bytes = evidence->ub_peak_bytes;

    EACH (const struct wasted_buffer, buffer, wasted)
        kept_bytes -= wasted_bytes(buffer_stats_of(evidence, buffer->call), buffer->waste);
    if (ub_headroom(check->subject->chip, evidence) >= 2 || tile_turns(evidence) < 2 ||
        kept_bytes <= 0 || kept_bytes == evidence->ub_peak_bytes)
        return 1;
    double growth = (double)evidence->ub_peak_bytes / (double)kept_bytes;
    return what_if(check, evidence,
                   (struct scenario){.kind = SCENARIO_LARGER_TILES,
                                     .factor = fmin(growth, tile_turns(evidence))});
}

static struct text describe(const struct check *check, const struct wasted_buffer *buffer)
{
    struct buffer_stats fullest = {0};

    for (size_t i = 0; i < check->subject->evidence_count; i++) {
        const struct buffer_stats *stats =
            buffer_stats_of(&check->subject->evidence[i], buffer->call);
        if (stats && stats->touched_bytes >= fullest.touched_bytes)
            fullest = *stats;
    }
    return MESSAGE(check, waste_messages[buffer->waste], WITH("name", "%s", buffer->name),
                   WITH("size", "%s", text_bytes((double)fullest.slot_bytes)),
                   WITH("touched", "%s", text_bytes((double)fullest.touched_bytes)),
                   WITH("slots", "%d", fullest.slots));
}

static enum verdict review_wasted_ub(struct check *check)
{
    g_autoptr(GArray) buffers = ub_buffers(check->subject->source);
    g_autoptr(GArray) wasted = NULL;
    bool has_run = check->subject->evidence_count > 0;

    if (!LENGTH(buffers))
        return VERDICT_NOT_APPLICABLE;
    EACH (const struct ub_buffer, buffer, buffers) {
        struct wasted_buffer entry = {
            buffer->call, buffer->name,
            buffer_is_never_used(buffer) ? WASTE_UNUSED : waste_in_runs(check, buffer->call)};
        if (entry.waste != WASTE_NONE)
            APPEND(&wasted, &entry);
    }
    double speedup = has_run ? prospect_of(check, freed_ub_speedup, wasted).speedup : NAN;
    EACH (const struct wasted_buffer, buffer, wasted)
        check_report(check, syntax_location(buffer->call), speedup, describe(check, buffer));
    return has_run ? VERDICT_CLEAN : VERDICT_UNKNOWN;
}

const struct check_type wasted_ub_check = {"wasted_ub", review_wasted_ub,
                                           "unused oversized spare_slots", "min_ub_share"};
