/* Rule 1.3: some cores work on while the others have finished. */
#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/core_split.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"
#include "checkers/gain.h"

enum {
    FEW_CORES = 8,     /* so few leave a small remainder */
    LEAST_TILE = 1024, /* in elements; a smaller divisor only rounds to blocks */
};

/* How the kernel deals out what is left over when the cores have had equal shares. */
struct dealing {
    bool is_even;               /* one item more for some cores, or items in turn */
    bool follows_data;          /* a loop's length is read from a tensor */
    bool singles_out;           /* some core takes a branch of its own */
    const struct syntax *last;  /* a test for the last core */
    const struct syntax *floor; /* "total / cores", rounded down */
};

static bool is_remainder(const struct syntax *value)
{
    const struct syntax *origin = flow_origin(origin_of(value));

    return syntax_is(origin, SYNTAX_BINARY, "%") && is_core_count(origin->right);
}

static bool is_last_index(const struct syntax *value)
{
    const struct syntax *origin = origin_of(value);
    int64_t one = 0;

    return syntax_is(origin, SYNTAX_BINARY, "-") && is_core_count(origin->left) &&
           is_literal_value(origin->right, &one) && one == 1;
}

/* Of a comparison of the core's index, the other side; else NULL. */
static const struct syntax *compared_with_index(const struct syntax *node)
{
    if (!name_is_in(node->name, "== != < <= > >=") || !syntax_is_kernel(node))
        return NULL;
    if (is_core_index(node->left))
        return node->right;
    return is_core_index(node->right) ? node->left : NULL;
}

/* "GetBlockIdx() + 1 == cores" */
static bool tests_next_index(const struct syntax *node)
{
    return node->left && name_is_in(node->name, "== != <") &&
           syntax_is(node->left, SYNTAX_BINARY, "+") && is_core_index(node->left->left) &&
           is_core_count(node->right);
}

static void read_operation(struct dealing *dealing, const struct syntax *node)
{
    const struct syntax *other = compared_with_index(node);
    struct quotient quotient;

    if (other && name_is_in(node->name, "== !="))
        dealing->singles_out = true;
    if ((other && is_last_index(other)) || tests_next_index(node))
        dealing->last = earlier(dealing->last, node);
    else if (other && is_remainder(other))
        dealing->is_even = true;
    else if (syntax_is(node, SYNTAX_BINARY, "/") && is_core_count(node->right) &&
             idiom_quotient(node, &quotient) && !quotient.rounds_up && target_of(node))
        dealing->floor = earlier(dealing->floor, node);
}

static struct dealing dealing_of(const struct source_model *source)
{
    struct syntax_list operations = source_nodes(source, SYNTAX_BINARY);
    struct syntax_list loops = source_nodes(source, SYNTAX_FOR);
    struct dealing dealing = {0};
    struct counted_loop counted;

    for (size_t i = 0; i < operations.count; i++)
        read_operation(&dealing, operations.items[i]);
    for (size_t i = 0; i < loops.count; i++) {
        if (!syntax_is_kernel(loops.items[i]) || !flow_counted_loop(loops.items[i], &counted))
            continue;
        dealing.is_even = dealing.is_even || is_core_count(counted.step);
        dealing.follows_data = dealing.follows_data || flow_from_call(counted.limit, "GetValue");
    }
    return dealing;
}

static int cores_at_work(const struct check *check, const struct evidence *evidence)
{
    return CLAMP(evidence->cores_busy, 1, cores_available(check->subject));
}

/* How much shorter the slowest core could be, if tiles cannot be cut. */
static double room_of(const struct check *check, const struct evidence *evidence)
{
    const struct site_stats *copy = heaviest_copy(evidence);
    double even_tiles = copy ? (double)copy->calls / cores_at_work(check, evidence) : 1;

    return evidence->core_us / evidence->mean_core_us * even_tiles / ceil(even_tiles);
}

static double balanced_speedup(const struct check *check, const struct evidence *evidence,
                               const void *context)
{
    const struct dealing *dealing = context;
    double room = room_of(check, evidence);
    bool has_waves = evidence->block_dim > cores_available(check->subject);

    if (isnan(room))
        return NAN;
    if (room < check_threshold(check, "max_over_mean") || (dealing->is_even && !has_waves))
        return 1;
    /* Equal shares differ in time too, as when one core's misses fill L2 for the others. */
    if (!has_waves && !dealing->singles_out && !dealing->last && !dealing->floor)
        return NAN;

    double speedup = what_if(
        check, evidence,
        (struct scenario){.kind = SCENARIO_CORES, .factor = cores_at_work(check, evidence)});

    return speedup > room ? room : speedup;
}

static struct location split_at(const struct source_model *source, const struct dealing *dealing,
                                bool has_waves)
{
    const struct launch *launch = AT(source_launches(source), struct launch, 0);

    return syntax_location(dealing->floor && !has_waves ? dealing->floor
                                                        : flow_origin(launch->block_dim));
}

static enum verdict review_runs(struct check *check, const struct dealing *dealing)
{
    if (dealing->follows_data)
        return VERDICT_UNKNOWN;

    struct prospect prospect = prospect_of(check, balanced_speedup, dealing);
    const struct evidence *best = prospect.best;
    int available = cores_available(check->subject);
    bool has_waves = best->block_dim > available;

    if (prospect.speedup > 1)
        check_report(
            check, split_at(check->subject->source, dealing, has_waves), prospect.speedup,
            MESSAGE(check, has_waves ? "waves_run" : "slowest",
                    WITH("case", "%zu", prospect.best_index), WITH("blocks", "%d", best->block_dim),
                    WITH("available", "%d", available), WITH("core_us", "%.1f", best->core_us),
                    WITH("mean_us", "%.1f", best->mean_core_us)));
    return isnan(prospect.speedup) ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

static bool bounds_a_launch(const struct source_model *source, int64_t cores)
{
    int64_t most = 0;

    EACH (const struct launch, launch, source_launches(source))
        if (flow_upper_bound(launch->block_dim, &most) && most == cores)
            return true;
    return false;
}

static void report_waves(struct check *check)
{
    g_autoptr(GArray) numbers = fixed_core_counts(check->subject->source);
    int available = cores_available(check->subject);

    EACH (const struct fixed_number, number, numbers) {
        int64_t blocks = number->value;
        double waves = (double)blocks / available;

        if (!number->is_cap && waves > 1 &&
            ceil(waves) / waves >= check_threshold(check, "max_over_mean") &&
            bounds_a_launch(check->subject->source, blocks))
            check_report(check, syntax_location(number->at), NAN,
                         MESSAGE(check, "waves", WITH("blocks", "%" G_GINT64_FORMAT, blocks),
                                 WITH("available", "%d", available),
                                 WITH("idle", "%d", available - (int)(blocks % available))));
    }
}

static bool bounds_a_loop(const struct source_model *source, const struct syntax *value)
{
    struct syntax_list loops = source_nodes(source, SYNTAX_FOR);

    for (size_t i = 0; i < loops.count; i++)
        if (syntax_is_kernel(loops.items[i]) && depends_on(loops.items[i]->condition, value))
            return true;
    return false;
}

/* A remainder of fewer elements than there are cores is nothing; one of rows or tiles is not. */
static bool piles_remainder(const struct source_model *source, const struct dealing *dealing)
{
    const struct syntax *total = dealing->floor->left;
    struct quotient tiles;
    int64_t length = 0;

    if (!total || !dealing->last || dealing->is_even || !is_caller_sized(total) ||
        (flow_upper_bound(dealing->floor->right, &length) && length <= FEW_CORES) ||
        !bounds_a_loop(source, dealing->floor))
        return false;
    return counts_rows(total) || (idiom_quotient(origin_of(total), &tiles) &&
                                  is_literal_value(tiles.divisor, &length) && length >= LEAST_TILE);
}

static enum verdict review_source(struct check *check, const struct dealing *dealing)
{
    const struct subject *subject = check->subject;
    double measured = subject->card ? subject->card->slowest_over_mean : NAN;

    if (measured > 0 && measured < check_threshold(check, "max_over_mean"))
        return VERDICT_CLEAN;
    if (measured > 0 && !dealing->follows_data && !dealing->is_even)
        check_report(check, split_at(subject->source, dealing, false), NAN,
                     MESSAGE(check, "measured", WITH("ratio", "%.2f", measured)));
    report_waves(check);
    if (dealing->floor && piles_remainder(subject->source, dealing))
        check_report(
            check, syntax_location(dealing->floor), NAN,
            MESSAGE(check, "piled", WITH("total", "%s", syntax_summary(dealing->floor->left))));
    return dealing->is_even && !dealing->follows_data ? VERDICT_CLEAN : VERDICT_UNKNOWN;
}

static enum verdict review_load(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (!LENGTH(source_launches(source)))
        return VERDICT_UNKNOWN;
    if (!work_may_be_split(check->subject) || launches_one_core(source))
        return VERDICT_NOT_APPLICABLE;

    struct dealing dealing = dealing_of(source);

    return check->subject->evidence_count ? review_runs(check, &dealing)
                                          : review_source(check, &dealing);
}

const struct check_type uneven_load_check = {
    "uneven_load", review_load, "slowest waves_run waves piled measured", "max_over_mean"};
