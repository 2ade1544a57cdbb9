/* Rule 3.5: a reduction is made with slower instructions than it needs. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/effort.h"
#include "checkers/facts/reductions.h"
#include "checkers/facts/values.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/stages/checks.h"
#include "checkers/stages/sites.h"

/* One round of block reductions brings this much down to a single repeat. */
enum {
    REPEAT_BLOCKS = 8,
    REPEAT_BYTES = REPEAT_BLOCKS * CHIP_BLOCK_BYTES,
    SHORT_BYTES = REPEAT_BLOCKS * REPEAT_BYTES
};

/* The results of many short rows are wanted as they are; only a chain works on one long row.
 * Folding would lose the index of a result. */
static bool starts_whole_chain(const struct syntax *call)
{
    return reduction_named(call->name) == REDUCTION_WHOLE && !reduction_wants_index(call) &&
           next_reduction(call, REDUCTION_WHOLE);
}

static bool is_slow_generic(const struct syntax *call)
{
    struct vector_call vector;

    return vector_call_of(call, &vector) && !reduction_wants_index(call);
}

/* Each round reads an eighth of what the last did, so the bytes tell how many chains there were. */
static bool has_only_block_rounds(const struct evidence *evidence, const struct site_stats *first)
{
    double calls = 0;
    double bytes = 0;

    EACH (const struct site_stats, site, evidence->sites) {
        if (reduction_named(site->api) == REDUCTION_WHOLE)
            return false;
        if (site->kind == SITE_VECTOR && site->api == first->api) {
            calls += (double)site->calls;
            bytes += (double)site->bytes;
        }
    }

    double chains = bytes * (REPEAT_BLOCKS - 1) / REPEAT_BLOCKS / (double)first->max_bytes;

    return first->max_bytes <= SHORT_BYTES && round(calls / chains) == 3;
}

static bool is_slow_site(const struct check *check, const struct evidence *evidence,
                         const struct site_stats *site)
{
    enum reduction kind = reduction_named(site->api);
    const struct syntax *call = kind == REDUCTION_NONE ? NULL : site_call(check, site);

    if (!call || site->kind != SITE_VECTOR || site->max_bytes <= REPEAT_BYTES)
        return false;
    if (kind == REDUCTION_BLOCK)
        return has_only_block_rounds(evidence, site);
    return kind == REDUCTION_WHOLE ? starts_whole_chain(call) : is_slow_generic(call);
}

/* A long input is folded at the rate of Add, with its bank conflicts, in place of the reduction's.
 */
static double time_share(const struct check *check, const struct site_stats *site)
{
    const struct chip *chip = check->subject->chip;
    bool is_float_sum = site->dtype == OPTIM_FLOAT32 && name_has(site->api, "Sum");
    double rate = chip_constant(chip, is_float_sum ? MODEL_FLOAT_SUM_CYCLES : MODEL_REDUCE_CYCLES);
    double repeats = site_mean_bytes(site) / REPEAT_BYTES;
    double latency = chip_constant(chip, MODEL_REDUCE_LATENCY_CYCLES);
    double folded = 2 * chip_constant(chip, MODEL_SIMPLE_CYCLES) * repeats + latency;

    return fmin(check_threshold(check, "published_share"), folded / (rate * repeats + latency));
}

static double gain_of_faster_form(const struct check *check, const struct evidence *evidence,
                                  const GArray *sites)
{
    g_autoptr(GArray) lines = NULL;
    g_autoptr(GArray) shares = NULL;

    if (sites_busy_us(sites) <
        check_threshold(check, "min_vector_share") * evidence->pipe_us[PIPE_VECTOR])
        return 1;
    EACH (const struct site_stats, site, sites)
        if (lines_add(&lines, site->at))
            APPEND(&shares, &(double){time_share(check, site)});
    return what_if(
        check, evidence,
        (struct scenario){.kind = SCENARIO_FASTER_LINES, .lines = lines, .shares = shares});
}

static const char *site_message(const struct check *check, const struct site_stats *site)
{
    enum reduction kind = reduction_named(site->api);

    (void)check;
    return kind == REDUCTION_GENERIC ? "run" : kind == REDUCTION_WHOLE ? "run_whole" : "run_block";
}

static bool has_one_repeat(const struct syntax *call)
{
    bool is_placeholder = name_has(syntax_summary(syntax_argument(call, 2)), "MASK_PLACEHOLDER");
    int64_t repeats = 0;

    return !is_placeholder && flow_constant(syntax_argument(call, 3), &repeats) && repeats == 1;
}

/* The last of three rounds of block reductions that start with `call`, or NULL. */
static const struct syntax *third_block_round(const struct syntax *call)
{
    const struct syntax *second = reduction_named(call->name) == REDUCTION_BLOCK
                                      ? sure_next_reduction(call, REDUCTION_BLOCK)
                                      : NULL;
    const struct syntax *third =
        second != call ? sure_next_reduction(second, REDUCTION_BLOCK) : NULL;

    return third != second ? third : NULL;
}

/* Only a run shows whether a generic reduction is long, and whether copies hide it. */
static enum verdict review_source(struct check *check, const GPtrArray *calls)
{
    enum verdict verdict = VERDICT_CLEAN;

    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        const struct syntax *next = sure_next_reduction(call, REDUCTION_WHOLE);
        const struct syntax *third = third_block_round(call);
        bool is_sure =
            next && (next != call || syntax_is(syntax_enclosing_loop(call), SYNTAX_WHILE, NULL));

        if (starts_whole_chain(call) && is_sure && !has_one_repeat(call))
            report_place(check, call, !needs_one_size(call),
                         MESSAGE(check, "chain", WITH("api", "%s", call->name),
                                 WITH("line", "%d", next->line)));
        else if (third && name_has(call->name, "Sum") && !next_reduction(third, REDUCTION_WHOLE))
            report_place(check, call, !needs_one_size(call),
                         MESSAGE(check, "blocks", WITH("api", "%s", call->name),
                                 WITH("line", "%d", third->line)));
        else if (is_slow_generic(call) || next == call || next_reduction(call, REDUCTION_BLOCK))
            verdict = VERDICT_UNKNOWN;
    }
    return verdict;
}

static enum verdict review_reductions(struct check *check)
{
    g_autoptr(GPtrArray) calls = reduction_calls(check->subject->source);

    if (!calls->len)
        return VERDICT_NOT_APPLICABLE;
    if (!check->subject->evidence_count) {
        sort_busiest_first(calls);
        return review_source(check, calls);
    }
    report_sites(check, &(struct site_fix){is_slow_site, gain_of_faster_form, site_message});
    return VERDICT_CLEAN;
}

const struct check_type slow_reduction_check = {"slow_reduction", review_reductions,
                                                "run run_whole run_block chain blocks",
                                                "min_vector_share published_share"};
