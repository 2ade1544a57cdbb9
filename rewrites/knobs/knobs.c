/* Chooses which values to try for each constant and pair of constants. */
#include "rewrites/knobs/knobs.h"

#include "rewrites/knobs/proposal.h"

enum {
    MAX_VALUES = 4,
    MAX_IDEAS = 4,

    MAX_PAIRED = 6,
    MAX_DOUBLINGS = 7,
    COARSEST_GRAIN = 256, /* elements: whole vector repeats and, but for bytes, whole GM lines */
};
#define LEAST_GAIN 0.01
/* A pair, or a value that is not round, must promise this much more than the simpler change. */
#define CLEARLY_MORE 1.02

struct search {
    struct tiling tiling;
    GPtrArray *families; /* each a GArray of struct option, the best first */
};

/* The second constant keeps its proportion to the first. Fails if a value would make no sense. */
static bool aim(struct move *move, int64_t value, const struct chip *chip)
{
    for (size_t i = 0; i < move->count; i++) {
        int64_t product = move->constants[i]->value * value;

        move->values[i] = product / move->constants[0]->value;
        /* A number near the size of UB would be a claim about the chip. */
        bool is_ub_size =
            move->values[i] > chip->ub_bytes * 2 / 3 && move->values[i] <= chip->ub_bytes * 3;

        if (product % move->constants[0]->value || move->values[i] < 1 ||
            move->values[i] > INT32_MAX / 2 || is_ub_size)
            return false;
    }
    return true;
}

static struct option try_value(const struct search *search, struct move move, int64_t value)
{
    if (search->tiling.prober->steps_left <= 0 || !aim(&move, value, search->tiling.subject->chip))
        return (struct option){move, .promise = {.is_broken = true}};
    return (struct option){move, promise_of(&search->tiling, &move)};
}

static void keep_if_promising(GArray *options, const struct option *option)
{
    EACH (struct option, other, options)
        if (other->promise.gain == option->promise.gain)
            return; /* a cap hides the difference, and the smaller step came first */
    if (!option->promise.is_broken && option->promise.gain >= LEAST_GAIN)
        g_array_append_val(options, *option);
}

/* Between a value that fits and one that does not, the last that fits and is as well aligned. */
static void try_last_fitting(const struct search *search, struct option fitting, int64_t broken,
                             GArray *options)
{
    int64_t old = fitting.move.constants[0]->value;
    bool is_coefficient = broken < old; /* as in "ub / 12" */
    int64_t grain = is_coefficient ? 1 : MIN(old & -old, COARSEST_GRAIN);
    double round_gain = fitting.promise.gain;

    /* A count of tiles must keep dividing what it divided. */
    if (is_coefficient && !search->tiling.asks_ub_size)
        return;
    while (ABS(broken - fitting.move.values[0]) >= 2 * grain) {
        int64_t middle = (broken + fitting.move.values[0]) / 2 / grain * grain;
        struct option option = try_value(search, fitting.move, middle);

        if (option.promise.is_broken)
            broken = middle;
        else
            fitting = option;
    }
    if (fitting.promise.gain > round_gain * CLEARLY_MORE)
        keep_if_promising(options, &fitting);
}

/* The next smaller divisor that is at most half of `value`, or 0. */
static int64_t step_down(int64_t value)
{
    for (int64_t factor = 2; factor <= MIN(value, COARSEST_GRAIN); factor++)
        if (value % factor == 0)
            return value / factor;
    return 0;
}

/* Doubles or divides for as long as that fits. Returns whether the tiling depends on the move. */
static bool climb(const struct search *search, struct move move, bool upwards, GArray *options)
{
    struct option last = {.move = move};
    bool is_felt = false;

    aim(&last.move, move.constants[0]->value, search->tiling.subject->chip);
    for (int steps = 0; steps < MAX_DOUBLINGS; steps++) {
        int64_t value = upwards ? last.move.values[0] * 2 : step_down(last.move.values[0]);
        struct option option = try_value(search, move, value);

        is_felt |= option.promise.is_felt;
        if (option.promise.is_broken && option.promise.tile > 1)
            try_last_fitting(search, last, value, options);
        if (option.promise.is_broken || !is_felt ||
            (steps && option.promise.gain == last.promise.gain))
            break;
        keep_if_promising(options, &option);
        last = option;
    }
    return is_felt;
}

static double best_gain(const GArray *options)
{
    return options->len ? AT(options, struct option, 0)->promise.gain : 0;
}

static int by_gain(const void *a, const void *b)
{
    double difference =
        ((const struct option *)b)->promise.gain - ((const struct option *)a)->promise.gain;

    return (difference > 0) - (difference < 0);
}

static int by_best_gain(const void *a, const void *b)
{
    return by_gain((*(GArray *const *)a)->data, (*(GArray *const *)b)->data);
}

/* Keeps the move's best values if they beat `rival_gain`. Returns their gain; -1 if it is idle. */
static double explore(struct search *search, struct move move, double rival_gain)
{
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(struct option));
    bool is_felt = climb(search, move, true, options);

    is_felt |= climb(search, move, false, options);
    g_array_sort(options, by_gain);
    g_array_set_size(options, MIN(options->len, MAX_VALUES));
    if (best_gain(options) > rival_gain * CLEARLY_MORE)
        g_ptr_array_add(search->families, g_array_ref(options));
    return is_felt ? best_gain(options) : -1;
}

/* Pairs find what no single step does: a cap that hides another, or a length and its buffer. */
static void explore_all(struct search *search, const GArray *constants)
{
    const struct constant *felt[MAX_PAIRED];
    double gains[MAX_PAIRED];
    size_t count = 0;

    for (guint i = 0; i < constants->len; i++) {
        const struct constant *constant = AT(constants, struct constant, i);
        double gain = explore(search, (struct move){{constant}, .count = 1}, 0);

        if (gain >= 0 && count < MAX_PAIRED &&
            (constant->name || constant->value >= COARSEST_GRAIN)) {
            felt[count] = constant;
            gains[count++] = gain;
        }
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            explore(search, (struct move){{felt[i], felt[j]}, .count = 2}, MAX(gains[i], gains[j]));
}

bool knobs_exist(const struct subject *subject)
{
    struct tiling tiling;

    tiling_find(&tiling, subject);
    g_autoptr(GArray) constants = tiling_constants(&tiling);

    tiling_clear(&tiling);
    return LENGTH(constants) > 0;
}

void knobs_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct search search = {.families = families};

    tiling_find(&search.tiling, subject);
    g_autoptr(GArray) constants = tiling_constants(&search.tiling);

    explore_all(&search, constants);
    tiling_clear(&search.tiling);
    g_ptr_array_sort(families, by_best_gain);
    for (guint i = 0; i < MIN(families->len, MAX_IDEAS); i++) {
        struct idea idea =
            proposal_idea(subject, review, constants, g_array_ref(families->pdata[i]));

        APPEND(ideas, &idea);
    }
}
