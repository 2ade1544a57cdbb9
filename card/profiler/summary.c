/* From a tally to a profile's figures, in one pass over the launches in the order of time. */
#include "base/array.h"
#include "card/profiler/durations.h"
#include "card/profiler/turns.h"

#include <math.h>

enum { LOOK_AHEAD = 16 };

/* A set of launches: those of a leading kernel, or all. */
struct pile {
    GArray *durations; /* int64_t */
    struct counter_means means;
    int64_t with_ratios;
    const struct kept_launch *longest;
    bool has_several_shapes;
};

struct pass {
    struct pile all;
    struct pile leaders[LISTED_KERNELS];
    GArray *intervals;
    GHashTable *steps; /* of a step's number: its intervals */
    bool lacks_steps;
};

/* ---- The pass ---- */

static void add_to_pile(struct pile *pile, const struct kept_launch *launch)
{
    double ratios[COUNTER_COUNT];

    for (int i = 0; i < COUNTER_COUNT; i++)
        ratios[i] = launch->ratios[i];
    pile->with_ratios +=
        counter_means_add(&pile->means, ratios, (double)MAX(launch->ran.duration_ps, 1));
    APPEND(&pile->durations, &launch->ran.duration_ps);
    pile->has_several_shapes |= pile->longest && pile->longest->shapes != launch->shapes;
    if (!pile->longest || launch->ran.duration_ps > pile->longest->ran.duration_ps)
        pile->longest = launch;
}

static void add_to_step(struct pass *pass, const struct kept_launch *launch)
{
    GArray *intervals = g_hash_table_lookup(pass->steps, GINT_TO_POINTER(launch->step));

    if (!intervals && g_hash_table_size(pass->steps) == LISTED_STEPS) {
        pass->lacks_steps = true;
        return;
    }
    APPEND(&intervals, &launch->ran);
    if (intervals->len == 1)
        g_hash_table_insert(pass->steps, GINT_TO_POINTER(launch->step), intervals);
}

static void run_pass(struct pass *pass, const struct tally *tally)
{
    g_autofree struct turn *turns = turns_by_start(tally->launches);

    pass->steps = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < tally->launches->len; i++) {
        const struct kept_launch *launch = turns[i].launch;
        const struct kept_launch *soon =
            turns[MIN(i + LOOK_AHEAD, tally->launches->len - 1)].launch;
        int place = ranking_place(tally->kernels, launch->kernel);

        /* From a file in no order, each launch would otherwise be a wait for memory. */
        __builtin_prefetch(soon);
        __builtin_prefetch(&soon->ratios[COUNTER_COUNT - 1]);
        APPEND(&pass->intervals, &launch->ran);
        add_to_pile(&pass->all, launch);
        if (place >= 0)
            add_to_pile(&pass->leaders[place], launch);
        if (launch->step >= 0)
            add_to_step(pass, launch);
    }
}

static void pass_clear(struct pass *pass)
{
    g_clear_pointer(&pass->all.durations, g_array_unref);
    for (int i = 0; i < LISTED_KERNELS; i++)
        g_clear_pointer(&pass->leaders[i].durations, g_array_unref);
    g_clear_pointer(&pass->intervals, g_array_unref);
    g_hash_table_unref(pass->steps);
}

/* ---- Figures ---- */

static const char *word_or_null(const char *word)
{
    g_autofree char *valid = g_utf8_make_valid(word, -1);

    return *valid ? intern(valid) : NULL;
}

static double time_us(const struct tally *tally, int64_t time_ps)
{
    return tally->lacks_time || time_ps < 0 ? NAN : microseconds(time_ps);
}

static double median_us(const struct tally *tally, const struct pile *pile)
{
    return tally->lacks_time ? NAN : durations_median_us(pile->durations);
}

/* Ratios were kept as floats, and files give six decimals at most. */
static void get_ratios(const struct pile *pile, double ratios[COUNTER_COUNT])
{
    counter_means_get(&pile->means, ratios);
    for (int i = 0; i < COUNTER_COUNT; i++)
        ratios[i] = round(ratios[i] * 1e6) / 1e6;
}

static struct replay_facts replay_of(const struct tally *tally, const struct kept_launch *launch)
{
    const struct kept_launch *first = array_begin(tally->launches);
    const struct replay_facts *facts =
        launch ? g_hash_table_lookup(tally->replays, GSIZE_TO_POINTER(launch - first)) : NULL;

    return facts ? *facts : no_replay_facts;
}

static struct kernel_summary sum_up_kernel(const struct tally *tally, const struct leader *leader,
                                           const struct pile *pile)
{
    struct kernel_summary kernel = {
        .name = word_or_null(leader->name),
        .type = word_or_null(leader->type),
        .core = word_or_null(leader->core),
        .shapes = pile->has_several_shapes ? NULL : word_or_null(leader->shapes),
        .launches = leader->totals.launches,
        .total_us = time_us(tally, leader->totals.total_ps),
        .median_us = median_us(tally, pile),
        .longest_us = time_us(tally, leader->totals.longest_ps),
        .block_dim = pile->longest ? pile->longest->block_dim : 0,
        .launches_with_ratios = pile->with_ratios,
        .replay = replay_of(tally, pile->longest),
    };

    get_ratios(pile, kernel.ratios);
    if (pile->longest && pile->longest->ran.start_ns != START_UNKNOWN && !pile->has_several_shapes)
        kernel.slow_start = durations_slow_start(pile->durations);
    return kernel;
}

static void sum_up_cores(struct tally *tally, struct card_profile *profile)
{
    const GArray *leaders = ranking_finish(tally->cores);

    EACH (const struct leader, leader, leaders) {
        struct core_summary core = {word_or_null(leader->name), leader->totals.launches,
                                    time_us(tally, leader->totals.total_ps)};

        APPEND(&profile->cores, &core);
    }
}

static int by_step(const void *left, const void *right)
{
    const struct step_summary *a = left, *b = right;

    return a->step - b->step;
}

static void sum_up_steps(const struct pass *pass, struct card_profile *profile)
{
    GHashTableIter steps;
    gpointer number = NULL, intervals = NULL;

    g_hash_table_iter_init(&steps, pass->steps);
    while (g_hash_table_iter_next(&steps, &number, &intervals)) {
        struct step_summary step = {GPOINTER_TO_INT(number), ((GArray *)intervals)->len,
                                    intervals_cover(intervals)};

        APPEND(&profile->steps, &step);
    }
    if (profile->steps)
        g_array_sort(profile->steps, by_step);
    if (pass->lacks_steps)
        profile_warn(&profile->warnings, (struct location){0},
                     SAY("profiler.warning.steps", WITH("count", "%d", LISTED_STEPS)));
}

static struct coverage coverage_of(const struct tally *tally, const struct pass *pass)
{
    double sum_us = time_us(tally, tally->all.total_ps);

    /* One launch covers its own duration, whenever it began. */
    if (tally->all.launches == 1 && LENGTH(pass->intervals) == 1)
        return (struct coverage){sum_us, sum_us, sum_us, 0};
    if (!pass->intervals || tally->lacks_time)
        return (struct coverage){sum_us, NAN, NAN, NAN};
    return intervals_cover(pass->intervals);
}

void tally_sum_up(struct tally *tally, struct card_profile *profile)
{
    const GArray *leaders = ranking_finish(tally->kernels);
    struct pass pass = {0};

    run_pass(&pass, tally);
    profile->launches = tally->all.launches;
    profile->coverage = coverage_of(tally, &pass);
    profile->median_us = median_us(tally, &pass.all);
    profile->longest_us = time_us(tally, tally->all.longest_ps);
    profile->longest_name = word_or_null(tally->longest_name->str);
    get_ratios(&pass.all, profile->ratios);
    profile->has_several_devices = tally->has_several_devices;
    profile->has_several_streams = tally->has_several_streams;
    profile->kernel_count = ranking_size(tally->kernels);
    for (guint i = 0; i < leaders->len; i++) {
        struct kernel_summary kernel =
            sum_up_kernel(tally, AT(leaders, struct leader, i), &pass.leaders[i]);

        APPEND(&profile->kernels, &kernel);
    }
    sum_up_cores(tally, profile);
    sum_up_steps(&pass, profile);
    pass_clear(&pass);
}
