/* The thresholds are judgements, and none has been fitted to a card. */
#include "card/profiler/bottleneck.h"

#include "base/array.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LEADING_KERNELS = 3, FEWEST_VECTOR_CORES = 40 /* of an A2 or A3 chip */ };

static const double leading_share = 0.05; /* of the total, for a kernel after the first */
static const double saturated = 0.7;      /* a pipe's ratio */
static const double as_busy = 0.15;       /* below the busiest pipe's ratio */
static const double short_us = 5;         /* below it, starting a launch is much of its time */
static const double few_cores = 0.75;     /* of the chip's */
static const double imbalanced = 1.15;    /* the slowest core over the mean */
static const double conflicted = 0.05;    /* of the cycles */
static const double idle_share = 0.3;     /* of the span */
static const double mostly_idle = 0.5;
static const double alone = 0.9;        /* a kernel's share of the total, in a benchmark of it */
static const double overlapping = 1.02; /* the sum over the union */

const struct clue_type clue_types[CLUE_KIND_COUNT] = {
    [CLUE_MEMORY_BOUND] = {"memory_bound", {"2.1", "2.3", "1.5"}},
    [CLUE_SCALAR_BOUND] = {"scalar_bound", {"2.5", "3.6", "3.1"}},
    [CLUE_VECTOR_BOUND] = {"vector_bound", {"3.7", "3.5"}},
    [CLUE_CUBE_BOUND] = {"cube_bound", {NULL}},
    [CLUE_SEVERAL_PIPES] = {"several_pipes", {NULL}},
    [CLUE_PIPES_WAIT] = {"pipes_wait", {"5.2", "5.4", "1.5"}},
    [CLUE_SHORT] = {"short_kernel", {"1.6"}},
    [CLUE_AI_CPU] = {"ai_cpu", {NULL}},
    [CLUE_UNKNOWN] = {"unknown", {NULL}},
    [CLUE_FEW_CORES] = {"few_cores", {"1.1", "1.4"}},
    [CLUE_IMBALANCE] = {"imbalance", {"1.3"}},
    [CLUE_BANK_CONFLICTS] = {"bank_conflicts", {"4.8"}},
    [CLUE_THROTTLED] = {"throttled", {NULL}},
    [CLUE_SLOW_START] = {"slow_start", {NULL}},
    [CLUE_HOST_BOUND] = {"host_bound", {NULL}},
    [CLUE_COMMUNICATION] = {"communication", {NULL}},
    [CLUE_OVERLAP] = {"overlap", {NULL}},
    [CLUE_UNEVEN_STEPS] = {"uneven_steps", {NULL}},
};

/* MTE1 and Fixpipe move the cube unit's operands and results. */
static const enum clue_kind bound_by[COUNTER_COUNT] = {
    [COUNTER_VECTOR] = CLUE_VECTOR_BOUND,     [COUNTER_SCALAR] = CLUE_SCALAR_BOUND,
    [COUNTER_LOAD] = CLUE_MEMORY_BOUND,       [COUNTER_STORE] = CLUE_MEMORY_BOUND,
    [COUNTER_CUBE] = CLUE_CUBE_BOUND,         [COUNTER_CUBE_SCALAR] = CLUE_SCALAR_BOUND,
    [COUNTER_CUBE_FEED] = CLUE_MEMORY_BOUND,  [COUNTER_CUBE_LOAD] = CLUE_MEMORY_BOUND,
    [COUNTER_CUBE_STORE] = CLUE_MEMORY_BOUND, [COUNTER_FIXPIPE] = CLUE_MEMORY_BOUND,
};

#define WITH_US(name, time_us) WITH(name, "%.3f", time_us)
#define WITH_PERCENT(name, share) WITH(name, "%.1f%%", 100 * (share))

static void add_clue(GArray **clues, enum clue_kind kind, const struct kernel_summary *kernel,
                     struct text measured)
{
    struct clue clue = {kind, kernel, measured,
                        text_lookup(internf("profiler.inferred.%s", clue_types[kind].name))};

    APPEND(clues, &clue);
}

/* ---- A kernel ---- */

struct text say_counter(enum counter counter, double ratio)
{
    return SAY("profiler.ratio",
               WITH_TEXT("pipe", text_lookup(internf("profiler.pipe.%s", counter_names[counter]))),
               WITH_PERCENT("ratio", ratio));
}

static struct text say_ratios(const struct kernel_summary *kernel)
{
    double left[COUNTER_COUNT];
    struct text all = {0};

    memcpy(left, kernel->ratios, sizeof left);
    for (enum counter next; (next = counters_busiest(left)) != COUNTER_COUNT; left[next] = NAN)
        all = text_join(all, text_lookup("join.list"), say_counter(next, left[next]));
    return SAY(kernel->launches_with_ratios < kernel->launches ? "profiler.measured.pipes_of_some"
                                                               : "profiler.measured.pipes",
               WITH_TEXT("ratios", all), WITH("some", "%" PRId64, kernel->launches_with_ratios),
               WITH("all", "%" PRId64, kernel->launches));
}

static bool core_is(const char *core, const char *pattern)
{
    return core && g_regex_match_simple(pattern, core, G_REGEX_CASELESS, 0);
}

static bool communicates(const char *core)
{
    return core_is(core, "HCCL|COMMUNICATION");
}

/* Said once, since the cause is the same for all. */
static void add_unknown(GArray **clues, const struct kernel_summary *kernel,
                        enum table_family family)
{
    EACH (const struct clue, clue, *clues)
        if (clue->kind == CLUE_UNKNOWN)
            return;
    add_clue(clues, CLUE_UNKNOWN, kernel,
             text_lookup(internf("profiler.measured.no_pipes.%s", table_family_names[family])));
}

/* Of a kernel with ratios. */
static enum clue_kind limit_of(const struct kernel_summary *kernel, enum counter busiest)
{
    double most = kernel->ratios[busiest];

    if (most < saturated)
        return kernel->total_us < short_us * (double)kernel->launches ? CLUE_SHORT
                                                                      : CLUE_PIPES_WAIT;
    for (int i = 0; i < COUNTER_COUNT; i++)
        if (bound_by[i] != bound_by[busiest] && kernel->ratios[i] >= MAX(saturated, most - as_busy))
            return CLUE_SEVERAL_PIPES;
    return bound_by[busiest];
}

static void find_limit(GArray **clues, const struct kernel_summary *kernel,
                       enum table_family family)
{
    enum counter busiest = counters_busiest(kernel->ratios);

    if (core_is(kernel->core, "AI_?CPU"))
        add_clue(clues, CLUE_AI_CPU, kernel,
                 SAY("profiler.measured.core", WITH("core", "%s", kernel->core)));
    else if (busiest == COUNTER_COUNT)
        add_unknown(clues, kernel, family);
    else
        add_clue(clues, limit_of(kernel, busiest), kernel, say_ratios(kernel));
}

/* A launch that uses the cube unit counts its blocks in cube cores, of which there are half. */
static void find_few_cores(GArray **clues, const struct kernel_summary *kernel, int vector_cores)
{
    bool on_vector = core_is(kernel->core, "VECTOR|AIV");
    int cores = (vector_cores ? vector_cores : FEWEST_VECTOR_CORES) / (on_vector ? 1 : 2);

    if (!on_vector && !core_is(kernel->core, "AI_CORE|AIC$|^cube$|^mix$"))
        return;
    if (kernel->block_dim > 0 && kernel->block_dim < few_cores * cores &&
        kernel->longest_us >= short_us)
        add_clue(clues, CLUE_FEW_CORES, kernel,
                 SAY(vector_cores ? "profiler.measured.blocks" : "profiler.measured.blocks_of_any",
                     WITH_US("time", kernel->longest_us), WITH("blocks", "%d", kernel->block_dim),
                     WITH("cores", "%d", cores)));
}

static void find_in_replay(GArray **clues, const struct kernel_summary *kernel)
{
    const struct replay_facts *replay = &kernel->replay;

    if (replay->slowest_us > imbalanced * replay->mean_us)
        add_clue(clues, CLUE_IMBALANCE, kernel,
                 SAY("profiler.measured.imbalance", WITH("cores", "%d", replay->cores),
                     WITH_US("slowest", replay->slowest_us), WITH_US("mean", replay->mean_us)));
    if (replay->conflicts >= conflicted)
        add_clue(clues, CLUE_BANK_CONFLICTS, kernel,
                 SAY("profiler.measured.conflicts", WITH_PERCENT("share", replay->conflicts)));
    if (replay->clock_mhz > 0 && replay->clock_mhz < replay->rated_mhz)
        add_clue(clues, CLUE_THROTTLED, kernel,
                 SAY("profiler.measured.clock", WITH("clock", "%g", replay->clock_mhz),
                     WITH("rated", "%g", replay->rated_mhz)));
}

static void find_slow_start(GArray **clues, const struct kernel_summary *kernel)
{
    const struct slow_start *start = &kernel->slow_start;

    if (start->launches)
        add_clue(clues, CLUE_SLOW_START, kernel,
                 SAY("profiler.measured.slow_start", WITH("count", "%d", start->launches),
                     WITH("all", "%" PRId64, kernel->launches), WITH_US("first", start->median_us),
                     WITH_US("later", start->later_median_us)));
}

/* Communication aside. Yields the first kernel that it judged, or NULL. */
static const struct kernel_summary *
judge_kernels(GArray **clues, const struct card_profile *profile, int vector_cores)
{
    const struct kernel_summary *first = NULL;
    int judged = 0;

    EACH (const struct kernel_summary, kernel, profile->kernels) {
        if (communicates(kernel->core))
            continue;
        if (judged++ == LEADING_KERNELS ||
            (first && kernel->total_us < leading_share * profile->coverage.sum_us))
            break;
        first = first ? first : kernel;
        find_limit(clues, kernel, profile->family);
        find_few_cores(clues, kernel, vector_cores);
        find_in_replay(clues, kernel);
        find_slow_start(clues, kernel);
    }
    return first;
}

/* ---- The whole profile ---- */

/* Makes the clue that was added last the bottleneck. */
static void put_first(GArray *clues)
{
    struct clue last = *AT(clues, struct clue, clues->len - 1);

    g_array_set_size(clues, clues->len - 1);
    g_array_prepend_val(clues, last);
}

/* Each collective operation has a name of its own, so they are judged together. */
static void find_communication(GArray **clues, const struct card_profile *profile,
                               const struct kernel_summary *first)
{
    int64_t launches = 0;
    double total_us = 0;

    EACH (const struct core_summary, core, profile->cores)
        if (communicates(core->name)) {
            launches += core->launches;
            total_us += core->total_us;
        }
    bool leads = !first || total_us > first->total_us;

    if (!leads && !(total_us > leading_share * profile->coverage.sum_us))
        return;
    add_clue(clues, CLUE_COMMUNICATION, NULL,
             SAY("profiler.measured.communication", WITH("count", "%" PRId64, launches),
                 WITH_US("time", total_us),
                 WITH_PERCENT("share", total_us / profile->coverage.sum_us)));
    if (leads)
        put_first(*clues);
}

/* One long pause tells nothing of the launches, so the longest gap is left out. Between captures,
 * and between the launches in focus, gaps mean nothing. */
static double idle_share_of(const struct card_profile *profile)
{
    const struct coverage *coverage = &profile->coverage;
    double span_us = coverage->span_us - coverage->longest_gap_us;

    return profile->focus || profile->captures > 1 ? NAN : 1 - coverage->union_us / span_us;
}

/* A benchmark of one kernel waits between its calls by design, so there the kernel's own limit
 * comes first, if it is known. */
static void find_gaps(GArray **clues, const struct card_profile *profile,
                      const struct kernel_summary *first)
{
    const struct coverage *coverage = &profile->coverage;
    double idle = idle_share_of(profile), idle_us = coverage->span_us - coverage->union_us;
    bool is_benchmark =
        first && first->launches_with_ratios && first->total_us >= alone * coverage->sum_us;

    if (!(idle >= idle_share))
        return;
    add_clue(clues, CLUE_HOST_BOUND, NULL,
             SAY("profiler.measured.gaps", WITH_US("idle", idle_us),
                 WITH_PERCENT("share", idle_us / coverage->span_us),
                 WITH_US("longest", coverage->longest_gap_us)));
    if (idle >= mostly_idle && !is_benchmark)
        put_first(*clues);
}

static void find_overlap(GArray **clues, const struct card_profile *profile)
{
    const struct coverage *coverage = &profile->coverage;
    const char *key = "profiler.measured.overlap";

    if (profile->has_several_devices)
        key = "profiler.measured.overlap_of_devices";
    else if (profile->has_several_streams)
        key = "profiler.measured.overlap_of_streams";
    if (coverage->sum_us > overlapping * coverage->union_us)
        add_clue(clues, CLUE_OVERLAP, NULL,
                 SAY(key, WITH("ratio", "%.2f", coverage->sum_us / coverage->union_us)));
}

static void find_uneven_steps(GArray **clues, const GArray *steps)
{
    int64_t fewest = INT64_MAX, most = 0;

    EACH (const struct step_summary, step, steps) {
        fewest = MIN(fewest, step->launches);
        most = MAX(most, step->launches);
    }
    if (fewest < most)
        add_clue(clues, CLUE_UNEVEN_STEPS, NULL,
                 SAY("profiler.measured.steps", WITH("fewest", "%" PRId64, fewest),
                     WITH("most", "%" PRId64, most)));
}

GArray *bottleneck_clues(const struct card_profile *profile, int vector_cores)
{
    GArray *clues = NULL;
    const struct kernel_summary *first = judge_kernels(&clues, profile, vector_cores);

    find_communication(&clues, profile, first);
    find_gaps(&clues, profile, first);
    find_overlap(&clues, profile);
    if (profile->captures == 1)
        find_uneven_steps(&clues, profile->steps);
    return clues;
}
