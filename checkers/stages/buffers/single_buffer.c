/* Stage 5, pipeline: whether copying and computing overlap. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"
#include "checkers/stages/estimate.h"

static bool streams_singly(const struct evidence *evidence, const struct buffer_stats *buffer)
{
    return buffer->is_queue && buffer->slots == 1 && buffer_streams(evidence, buffer);
}

/* The last place where the scalar unit reads a value from UB in every turn, or NULL. */
static const struct site_stats *last_read_back(const struct evidence *evidence, int64_t turns)
{
    const struct site_stats *last = NULL;

    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == SITE_SCALAR_UB && name_is_in(site->api, "GetValue") &&
            2 * per_core(evidence, site->calls) > (double)turns)
            last = site;
    return last;
}

/* A read-back holds up the scalar unit, and so the next load. That can then overlap only with the
 * vector work after it, less what the scalar unit takes to get there. */
static double overlap_after_us(const struct evidence *evidence, const struct site_stats *read_back)
{
    double vector_us = 0;

    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == SITE_VECTOR && site > read_back)
            vector_us += site->busy_us;
    return fmax(vector_us - evidence->pipe_us[PIPE_SCALAR], 0);
}

/* Two tiles in flight at most halve the time, and the first and the last overlap with nothing. */
static double double_buffer_speedup(const struct check *check, const struct evidence *evidence,
                                    const void *context)
{
    const struct chip *chip = check->subject->chip;
    int64_t needed_bytes = evidence->ub_peak_bytes;
    int64_t turns = 0;

    (void)context;
    EACH (const struct buffer_stats, buffer, evidence->buffers) {
        if (streams_singly(evidence, buffer)) {
            needed_bytes += buffer->slot_bytes;
            turns = MAX(turns, buffer->turns);
        }
    }
    if (!turns || evidence->pipe_us[PIPE_SCALAR] >
                      check_threshold(check, "max_scalar_share") * evidence->core_us)
        return 1;
    double steady_us = fmax(busiest_pipe_us(chip, evidence), evidence->core_us / 2);
    double saved_us = fmax(evidence->core_us - steady_us, 0) * (1 - 1 / (double)turns);
    const struct site_stats *read_back = last_read_back(evidence, turns);
    if (read_back)
        saved_us = fmin(saved_us, overlap_after_us(evidence, read_back));
    /* Without room, the tiles must shrink, which costs some of the gain. */
    if (needed_bytes > chip->ub_bytes)
        saved_us *= (double)chip->ub_bytes / (double)needed_bytes;
    return speedup_with_core(chip, evidence, evidence->core_us - saved_us, 0);
}

static enum verdict review_buffering_of_runs(struct check *check)
{
    struct prospect prospect = prospect_of(check, double_buffer_speedup, NULL);
    const struct evidence *best = prospect.best;

    if (!prospect_is_worth_it(check, &prospect))
        return prospect_verdict(&prospect);
    EACH (const struct buffer_stats, buffer, best->buffers)
        if (streams_singly(best, buffer))
            check_report(
                check, buffer->at, prospect.speedup,
                MESSAGE(check, "run",
                        WITH("name", "%s", ub_buffer_name_at(check->subject->source, buffer->at)),
                        WITH("turns", "%" G_GINT64_FORMAT, buffer->turns),
                        WITH("percent", "%.0f",
                             100 * busiest_pipe_us(check->subject->chip, best) / best->core_us),
                        WITH("case", "%zu", prospect.best_index)));
    return VERDICT_CLEAN;
}

static bool is_queued_in_loop(const struct symbol *queue)
{
    for (size_t i = 0; queue && i < queue->uses.count; i++) {
        const struct syntax *call = syntax_enclosing(queue->uses.items[i], SYNTAX_CALL);
        if (is_api_call(call, "EnQue") && syntax_repeating_loop(call))
            return true;
    }
    return false;
}

static bool is_copied_in_loop(const GArray *copies, const struct symbol *queue)
{
    EACH (const struct gm_copy, copy, copies)
        if (tensor_buffer(copy->local) == queue && syntax_repeating_loop(copy->call))
            return true;
    return false;
}

static enum verdict review_buffering(struct check *check)
{
    g_autoptr(GArray) buffers = ub_buffers(check->subject->source);
    g_autoptr(GArray) copies = gm_copies(check->subject);
    g_autoptr(GArray) singles = NULL;
    size_t doubles = 0;
    size_t queues = 0;
    size_t unknowns = 0;
    int64_t slots = 0;

    EACH (const struct ub_buffer, buffer, buffers) {
        if (!buffer->slots)
            continue;
        queues++;
        if (!flow_constant(buffer->slots, &slots))
            unknowns++;
        else if (slots > 1)
            doubles++;
        else if (is_queued_in_loop(buffer->symbol) && is_copied_in_loop(copies, buffer->symbol))
            APPEND(&singles, buffer);
    }
    if (!queues)
        return VERDICT_NOT_APPLICABLE;
    if (check->subject->evidence_count)
        return review_buffering_of_runs(check);
    /* Beside a double queue, a single one most likely holds a parameter. */
    if (unknowns || (doubles && singles))
        return VERDICT_UNKNOWN;
    EACH (const struct ub_buffer, buffer, singles)
        check_report(check, syntax_location(buffer->call), NAN,
                     MESSAGE(check, "single", WITH("name", "%s", buffer->name)));
    return VERDICT_CLEAN;
}

const struct check_type single_buffer_check = {"single_buffer", review_buffering, "run single",
                                               "min_speedup max_scalar_share"};
