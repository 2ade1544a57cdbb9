/* Stage 1, tiling: how the work is shared between cores, and cut into tiles. */
#include "checkers/stages/checks.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/facts/loops.h"
#include "checkers/source/flow.h"
#include "checkers/stages/estimate.h"

/* These take their scratch from the UB that no buffer has, unless they are given one. */
#define FREE_UB_USERS                                                                              \
    "PopStackBuffer Sigmoid Tanh Gelu FasterGelu Erf Erfc Power Log Log2 Log10 Sin Cos Tan Asin "  \
    "Acos Atan Sinh Cosh Swish Silu SwiGLU GeGLU SoftMax LogSoftMax LayerNorm RmsNorm Floor "      \
    "Round Trunc Frac Fmod Sign Xor ClampMin ClampMax CumSum TopK Broadcast BroadCast Mean"

static bool kernel_has_call(const struct source_model *source, const char *names)
{
    g_autoptr(GPtrArray) calls = kernel_calls(source, names);
    return calls->len > 0;
}

/* What holds a launch below the chip's core count. */
struct core_limits {
    GArray *numbers; /* struct fixed_number */
    int available;
    bool tile_follows_share; /* so that any number of cores can split the work */
};

static struct core_limits core_limits_of(const struct subject *subject)
{
    const struct chip *chip = subject->chip;
    bool is_cube = uses_cube(subject->source);
    struct core_limits limits = {fixed_core_counts(subject->source),
                                 is_cube ? chip->cube_cores : chip->vector_cores, false};
    g_autoptr(GArray) buffers = ub_buffers(subject->source);

    EACH (const struct launch, launch, source_launches(subject->source)) {
        const struct syntax *query = flow_from_call(launch->block_dim, "GetCoreNumAic");
        struct fixed_number wrong_kind = {query, chip->cube_cores, true};
        if (query && !is_cube && !flow_from_call(launch->block_dim, "GetCoreNumAiv"))
            APPEND(&limits.numbers, &wrong_kind);
    }
    EACH (const struct ub_buffer, buffer, buffers)
        if (flow_from_call(buffer->bytes, "GetBlockNum"))
            limits.tile_follows_share = true;
    return limits;
}

/* The number in the source that a case's launch ran into, or NULL. A share that is rounded up can
 * leave the launch a little short of it. */
static const struct fixed_number *binding_limit(const struct core_limits *limits,
                                                const struct evidence *evidence)
{
    const struct fixed_number *binding = NULL;

    EACH (const struct fixed_number, number, limits->numbers)
        if (number->value >= evidence->block_dim && number->value < limits->available &&
            number->value - number->value / 8 <= evidence->block_dim &&
            (!binding || number->value < binding->value))
            binding = number;
    return binding;
}

static double more_cores_speedup(const struct check *check, const struct evidence *evidence,
                                 const void *context)
{
    const struct core_limits *limits = context;
    const struct chip *chip = check->subject->chip;
    const struct site_stats *copy = heaviest_copy(evidence);
    int busy = evidence->cores_busy;

    /* Cores that were started and found nothing to do show that the work has run out. */
    if (!binding_limit(limits, evidence) || busy < MAX(evidence->block_dim, 1) ||
        evidence->time_us < check_threshold(check, "min_case_us"))
        return 1;
    double items = copy && !limits->tile_follows_share ? (double)copy->calls : (double)INT32_MAX;
    double latency_us = fmin(core_latency_us(chip), evidence->core_us);
    double best = speedup_with_core(chip, evidence, evidence->core_us, 0);
    for (int cores = busy + 1; cores <= limits->available && !isnan(best); cores++) {
        double share = ceil(items / cores) / ceil(items / busy);
        double core_us = latency_us + (evidence->core_us - latency_us) * share;
        best = fmax(best, speedup_with_core(chip, evidence, core_us, cores - busy));
    }
    return best;
}

static enum verdict review_cores_of_runs(struct check *check, const struct core_limits *limits)
{
    struct prospect prospect = prospect_of(check, more_cores_speedup, limits);
    const struct evidence *best = prospect.best;

    if (!prospect_is_worth_it(check, &prospect))
        return prospect_verdict(&prospect);
    check_report(check, syntax_location(binding_limit(limits, best)->at), prospect.speedup,
                 MESSAGE(check, "idle", WITH("used", "%d", best->cores_busy),
                         WITH("available", "%d", limits->available),
                         WITH("case", "%zu", prospect.best_index),
                         WITH("core_us", "%.1f", best->core_us),
                         WITH("floor_us", "%.1f", best->floor_us)));
    return VERDICT_CLEAN;
}

static enum verdict review_cores_of_source(struct check *check, const struct core_limits *limits)
{
    const struct fixed_number *largest = NULL;
    bool is_queried = false;
    bool is_capped = false;
    double enough = check_threshold(check, "enough_share") * limits->available;

    EACH (const struct launch, launch, source_launches(check->subject->source))
        is_queried = is_queried || flow_from_call(launch->block_dim, "GetCoreNum");
    EACH (const struct fixed_number, number, limits->numbers) {
        is_capped = is_capped || (number->value > 1 && (double)number->value < enough);
        if (!number->is_cap && (!largest || number->value > largest->value))
            largest = number;
    }
    if (is_queried)
        return is_capped ? VERDICT_UNKNOWN : VERDICT_CLEAN;
    /* A fallback of one core says nothing about the count that is computed otherwise. */
    if (!largest || (largest->value <= 1 && !launches_one_core(check->subject->source)))
        return VERDICT_UNKNOWN;
    if ((double)largest->value < enough)
        check_report(check, syntax_location(largest->at), NAN,
                     MESSAGE(check, "literal", WITH("used", "%" G_GINT64_FORMAT, largest->value),
                             WITH("available", "%d", limits->available)));
    return VERDICT_CLEAN;
}

static enum verdict review_cores(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (!LENGTH(source_launches(source)))
        return VERDICT_UNKNOWN;
    /* More cores would only repeat the work. */
    if (!kernel_has_call(source, "GetBlockIdx get_block_idx"))
        return VERDICT_NOT_APPLICABLE;
    struct core_limits limits = core_limits_of(check->subject);
    G_GNUC_UNUSED g_autoptr(GArray) owned = limits.numbers;
    return check->subject->evidence_count ? review_cores_of_runs(check, &limits)
                                          : review_cores_of_source(check, &limits);
}

const struct check_type too_few_cores_check = {"too_few_cores", review_cores, "idle literal",
                                               "min_speedup min_case_us enough_share"};

/* The variables and constants (const struct symbol *) that make a copying loop of the kernel run a
 * fixed number of turns. */
static GHashTable *fixed_trip_counts(const struct source_model *source)
{
    struct syntax_list loops = source_nodes(source, SYNTAX_FOR);
    GHashTable *symbols = g_hash_table_new(NULL, NULL);
    struct counted_loop counted;
    int64_t turns = 0;

    for (size_t i = 0; i < loops.count; i++) {
        if (!flow_counted_loop(loops.items[i], &counted) || !loop_copies(loops.items[i]) ||
            !is_literal_value(counted.limit, &turns))
            continue;
        g_autoptr(GPtrArray) slice = flow_slice(counted.limit);
        for (guint n = 0; n < slice->len; n++) {
            const struct syntax *node = slice->pdata[n];
            if (node->symbol)
                g_hash_table_add(symbols, (void *)node->symbol);
        }
    }
    return symbols;
}

/* By how much "share / tileNum / BUFFER_NUM" divides a share that is not constant; else 1. */
static int64_t tile_count_of(const struct syntax *node, GHashTable *trip_counts)
{
    const struct syntax *divisor = NULL;
    const struct syntax *rounded = NULL;
    int64_t count = 1;
    int64_t value = 0;

    if (split_rounding(node->parent, &rounded, &divisor))
        return 1;
    while (count < INT32_MAX && split_division(node, &node, &divisor) &&
           g_hash_table_contains(trip_counts, syntax_uncast(divisor)->symbol) &&
           is_literal_value(divisor, &value) && value > 0 && value < INT32_MAX)
        count *= value;
    return count > 1 && !flow_constant(node, &value) ? count : 1;
}

/* The division in "tile = share / tileNum" that sizes a buffer, or NULL. */
static const struct syntax *fixed_count_division(const struct source_model *source,
                                                 const GArray *buffers, int64_t *count)
{
    g_autoptr(GHashTable) trip_counts = fixed_trip_counts(source);

    EACH (const struct ub_buffer, buffer, g_hash_table_size(trip_counts) ? buffers : NULL) {
        g_autoptr(GPtrArray) slice = flow_slice(buffer->bytes);
        for (guint i = 0; i < slice->len; i++) {
            *count = tile_count_of(slice->pdata[i], trip_counts);
            if (*count > 1)
                return slice->pdata[i];
        }
    }
    return NULL;
}

static double larger_tiles_speedup(const struct check *check, const struct evidence *evidence,
                                   const void *context)
{
    const struct chip *chip = check->subject->chip;
    double growth = ub_headroom(chip, evidence);

    (void)context;
    if (1 / growth > check_threshold(check, "max_ub_share"))
        return 1;
    return speedup_with_core(chip, evidence, core_us_with_larger_tiles(chip, evidence, growth), 0);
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
    struct prospect prospect = prospect_of(check, larger_tiles_speedup, NULL);
    const struct evidence *best = prospect.best;

    if (!prospect_is_worth_it(check, &prospect))
        return prospect_verdict(&prospect);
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
    const struct syntax *division = fixed_count_division(source, buffers, &count);

    if (!LENGTH(buffers))
        return VERDICT_NOT_APPLICABLE;
    /* The UB that looks free may not be. */
    if (!division && (kernel_has_call(source, FREE_UB_USERS) || uses_cube(source)))
        return VERDICT_UNKNOWN;
    if (check->subject->evidence_count)
        return review_tiles_of_runs(check, division);
    if (!division)
        return review_fixed_sizes(check, buffers);
    check_report(check, syntax_location(division), NAN,
                 MESSAGE(check, "fixed_count", WITH("count", "%" G_GINT64_FORMAT, count)));
    return VERDICT_CLEAN;
}

const struct check_type small_tiles_check = {"small_tiles", review_tiles,
                                             "fixed_count fixed_count_run fixed_sizes under_used",
                                             "min_speedup max_ub_share max_static_ub_share"};
