/* Chooses which values to try for each constant and pair of constants. */
#include "rewrites/knobs/knobs.h"

#include "checkers/facts/ascendc.h"
#include "rewrites/knobs/guesses.h"

enum {
    MAX_VALUES = 4,
    MAX_PROMISING = 4, /* ideas */
    MAX_IDEAS = 6,
    MAX_PAIRED = 6,
};
#define LEAST_GAIN 0.01
/* A pair, or a value that is not round, must promise this much more than the simpler change. */
#define CLEARLY_MORE 1.02

struct search {
    struct tiling tiling;
    GPtrArray *families; /* each a GArray of struct option, the best first */
    GPtrArray *guessed;  /* the same, for those that are not ranked */
    GPtrArray *seen;     /* const struct constant: those whose effect the estimate can tell */
};

static struct option try_value(const struct search *search, struct move move, int64_t value)
{
    if (search->tiling.prober->steps_left <= 0 ||
        !move_aim(&move, value, search->tiling.subject->chip) ||
        move_narrows_shapes(&move, &search->tiling))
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
    int64_t grain = is_coefficient ? 1 : constant_grain(fitting.move.constants[0]);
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

    move_aim(&last.move, move.constants[0]->value, search->tiling.subject->chip);
    for (int steps = 0; steps < MAX_DOUBLINGS; steps++) {
        int64_t value = upwards ? last.move.values[0] * 2 : step_down(last.move.values[0]);
        struct option option = try_value(search, move, value);

        is_felt |= option.promise.is_felt;
        for (size_t i = 0; i < move.count && option.promise.is_seen; i++)
            g_ptr_array_add(search->seen, (void *)move.constants[i]);
        /* A host that divides UB counts its buffers, and is not made to claim more. */
        if (upwards && option.promise.tile < 1 && search->tiling.asks_ub_size &&
            !constant_may_be_length(move.constants[0]))
            break;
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
        GArray *guesses = guesses_for_least_work(&search->tiling, constant);

        if (guesses) {
            g_ptr_array_add(search->guessed, guesses);
            g_ptr_array_add(search->seen, (void *)constant);
            continue;
        }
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

/* Such a number states a fact about the chip, and there is no more room than it says. */
static void drop_ub_sizes(GArray *constants, const struct chip *chip)
{
    for (guint i = constants->len; i-- > 0;) {
        const struct constant *constant = AT(constants, struct constant, i);

        if (name_has(constant->name, "ub") && could_be_ub_size(chip, (double)constant->value) &&
            constant->value <= chip->ub_bytes)
            g_array_remove_index(constants, i);
    }
}

/* Two numbers may go by one name, such as a variable's values for two dtypes. */
static void offer(GArray **ideas, struct idea idea)
{
    EACH (const struct idea, other, *ideas)
        if (g_str_equal(other->id, idea.id))
            idea.id = internf("%s#%" G_GINT64_FORMAT, idea.id, idea.knobs[0].present);
    APPEND(ideas, &idea);
}

bool knobs_might_serve(const struct subject *subject, const char *rule)
{
    struct tiling tiling;

    if (!name_is_in(rule, "1.5 2.1"))
        return false;
    tiling_find(&tiling, subject);
    g_autoptr(GArray) constants = tiling_constants(&tiling);

    tiling_clear(&tiling);
    return LENGTH(constants) > 0;
}

void knobs_find(GArray **ideas, const struct subject *subject, const struct review *review)
{
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    struct search search = {.families = families, .guessed = g_ptr_array_new(), .seen = seen};

    (void)review;
    tiling_find(&search.tiling, subject);
    g_autoptr(GArray) constants = tiling_constants(&search.tiling);

    drop_ub_sizes(constants, subject->chip);
    explore_all(&search, constants);
    g_ptr_array_sort(families, by_best_gain);
    g_ptr_array_set_size(families, (int)MIN(families->len, MAX_PROMISING));
    g_ptr_array_extend_and_steal(families, search.guessed);
    guesses_add(families, &search.tiling, constants, seen);
    tiling_clear(&search.tiling);
    for (guint i = 0; i < MIN(families->len, MAX_IDEAS); i++)
        offer(ideas, proposal_idea(subject, constants, g_array_ref(families->pdata[i])));
}
