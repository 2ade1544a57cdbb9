/* A best-first search. A dry run says on which comparisons the host refuses; each way to make one
 * of them come out otherwise is a new guess; the guess that gets furthest is taken up next. */
#include "orchestrator/gate/host_checks.h"

#include "checkers/source/dry_run.h"
#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/effort.h"

enum { MOST_RUNS = 1500, MOST_RANK = 6, MOST_ITEMS = 8, FILTER_SIZE = 3 };

struct mended {
    GArray *arguments; /* struct value */
    struct dry_run run;
    bool is_open;
};

struct mender {
    const struct host_checks *checks;
    guint input_count;
    GArray *tries; /* struct mended */
    GHashTable *seen;
    bool is_solved; /* by the last guess */
};

GArray *shape_of_rank(int rank, int64_t rows, int64_t length)
{
    const int64_t shapes[MOST_RANK + 1][MOST_RANK] = {
        [1] = {rows * length},
        [2] = {rows, length},
        [3] = {2, rows / 2, length},
        [4] = {2, rows / 2, 16, length / 16},
        [5] = {2, rows / 8, 4, 16, length / 16},
        [6] = {2, rows / 16, 2, 4, 16, length / 16},
    };
    GArray *shape = NULL;

    for (int i = 0; i < rank; i++)
        APPEND(&shape, &(int64_t){MAX(shapes[rank][i], 1)});
    return shape;
}

static GArray *copy_values(const GArray *values)
{
    GArray *copy = NULL;

    EACH (const struct value, value, values)
        record_copy(&value_type, APPEND(&copy, value), value);
    return copy;
}

/* NULL if it is too large to be of use. */
static char *fingerprint(const GArray *arguments)
{
    g_autoptr(GString) text = g_string_new("");

    EACH (const struct value, value, arguments) {
        const struct tensor *tensor = array_begin(value->tensors);

        if (tensor && shape_elements(tensor->shape) > CASE_ELEMENT_LIMIT)
            return NULL;
        g_string_append_printf(text, "/%d", tensor ? (int)tensor->dtype : -1);
        EACH (const int64_t, number, *value_numbers(value))
            g_string_append_printf(text, " %" G_GINT64_FORMAT, *number);
    }
    return g_string_free(g_steal_pointer(&text), FALSE);
}

/* Takes over `arguments`. */
static void consider(struct mender *mender, GArray *arguments)
{
    char *key = mender->is_solved ? NULL : fingerprint(arguments);

    if (!key || !g_hash_table_add(mender->seen, key)) {
        record_list_free(&value_type, &arguments);
        return;
    }
    struct mended guess = {arguments,
                           dry_run(mender->checks->entries, arguments, mender->input_count), true};

    mender->is_solved = !guess.run.refuses;
    APPEND(&mender->tries, &guess);
}

static const struct tensor *first_tensor(const GArray *arguments)
{
    EACH (const struct value, value, arguments)
        if (LENGTH(value->tensors))
            return AT(value->tensors, struct tensor, 0);
    return NULL;
}

/* The first tensor keeps its elements. Another is like its last dimensions, or like a filter. */
static GArray *with_rank(const struct value *value, const struct tensor *first, bool leads,
                         int rank)
{
    guint known = LENGTH(first->shape);
    int64_t elements = shape_elements(first->shape);
    int64_t length = known > 1 ? MAX(*AT(first->shape, int64_t, known - 1), 256) : 256;
    GArray *shape = NULL;

    if (leads)
        return shape_of_rank(rank, MAX(elements / length, 16), length);
    bool is_filter = rank > 2 && (guint)rank == known && names_a_row(value->name);

    for (int i = 0; i < rank; i++) {
        int from = (int)known - rank + i;
        int64_t size = from < 0 ? 2 : *AT(first->shape, int64_t, from);

        APPEND(&shape, &(int64_t){!is_filter || i == 1 ? size : i == 0 ? 8 : FILTER_SIZE});
    }
    return shape;
}

static void set_count(const struct mender *mender, GArray *arguments, guint position, int64_t count,
                      bool moves_equals)
{
    struct value *value = AT(arguments, struct value, position);
    const struct tensor *first = first_tensor(arguments);
    GArray **numbers = value_numbers(value);

    if (value->kind == VALUE_NONE && first &&
        AT(mender->checks->schema->parameters, struct parameter, position)->kind == VALUE_TENSOR) {
        value->kind = VALUE_TENSOR;
        record_copy(&tensor_type, APPEND(&value->tensors, first), first);
    } else if (value->kind == VALUE_INT_LIST && numbers && count >= 0 && count <= MOST_ITEMS) {
        while (LENGTH(*numbers) < count)
            APPEND(numbers, &(int64_t){LENGTH(*numbers) ? *AT(*numbers, int64_t, 0) : 1});
        if (*numbers)
            g_array_set_size(*numbers, (guint)count);
    } else if (value->kind == VALUE_TENSOR && numbers && count >= 0 && count <= MOST_RANK) {
        g_autoptr(GArray) shape = with_rank(value, first, &first->shape == numbers, (int)count);
        g_autoptr(GArray) old = *numbers ? g_array_copy(*numbers) : NULL;

        EACH (struct value, each, arguments)
            if (each == value || (moves_equals && each->kind == VALUE_TENSOR &&
                                  shape_equal(*value_numbers(each), old))) {
                g_clear_pointer(value_numbers(each), g_array_unref);
                *value_numbers(each) = shape ? g_array_copy(shape) : NULL;
            }
    }
}

static int64_t read_quantity(const GArray *arguments, struct quantity quantity)
{
    const struct value *value = AT(arguments, struct value, quantity.argument);

    if (quantity.kind == QUANTITY_DTYPE)
        return AT(value->tensors, struct tensor, 0)->dtype;
    return quantity.kind == QUANTITY_COUNT ? LENGTH(*value_numbers(value))
                                           : *AT(*value_numbers(value), int64_t, quantity.index);
}

/* With `moves_equals`, all that are equal to it change too: an earlier check may want them so. */
static void set_quantity(const struct mender *mender, GArray *arguments, struct quantity quantity,
                         int64_t wanted, bool moves_equals)
{
    struct value *value = AT(arguments, struct value, quantity.argument);
    int64_t old = read_quantity(arguments, quantity);

    if (quantity.kind == QUANTITY_COUNT) {
        set_count(mender, arguments, quantity.argument, wanted, moves_equals);
    } else if (quantity.kind == QUANTITY_DTYPE) {
        if (mender->checks->schema->outputs || wanted < 0 || wanted >= OPTIM_DTYPE_COUNT)
            return;
        EACH (struct value, each, arguments)
            EACH (struct tensor, tensor, each->tensors)
                if (each == value || (moves_equals && tensor->dtype == old))
                    tensor->dtype = (enum optim_dtype)wanted;
    } else if (wanted > 0 || (!value->tensors && (value->kind != VALUE_BOOL || wanted == 0))) {
        *AT(*value_numbers(value), int64_t, quantity.index) =
            value->kind == VALUE_BOOL ? wanted != 0 : wanted;
        EACH (struct value, each, moves_equals && old > 1 && wanted > 0 ? arguments : NULL)
            EACH (int64_t, number, *value_numbers(each))
                *number = *number == old ? wanted : *number;
    }
}

/* Values for one quantity that may bring `side` to `goal`, or past it. */
static void try_values(struct mender *mender, const GArray *arguments, struct quantity quantity,
                       const struct operand *side, int64_t goal)
{
    enum { FAR = 1 << 30 };
    int64_t old = CLAMP(read_quantity(arguments, quantity), -FAR, FAR);
    int64_t now = CLAMP(side->value, -FAR, FAR), gap = CLAMP(goal, -FAR, FAR) - now;
    int64_t modulus = CLAMP(side->modulus, 1, FAR), onward = gap < 0 ? -1 : 1;
    const int64_t values[] = {
        modulus > 1 ? (old + modulus - 1) / modulus * modulus : old + gap,
        now ? old * (now + gap) / now : 2,
        old + gap + onward,
        old + gap - onward,
        1,
        old / 2,
    };
    size_t count = quantity.kind == QUANTITY_DTYPE ? 1 : G_N_ELEMENTS(values);

    for (size_t i = 0; i < 2 * count; i++) {
        GArray *changed = copy_values(arguments);

        /* The other tensors were made in the image of the first, so they follow it first. */
        set_quantity(mender, changed, quantity, values[i / 2], i % 2 == (quantity.argument > 0));
        consider(mender, changed);
    }
}

/* The side that belongs to the later argument gives way first. */
static void expand(struct mender *mender, struct mended guess)
{
    for (int i = 0; i < LAST_COMPARISONS; i++) {
        const struct operand *sides = guess.run.last[i].sides;
        int later = sides[1].count && sides[1].from[0].argument > sides[0].from[0].argument;

        for (int turn = 0; turn < 2; turn++)
            for (int j = 0; j < sides[later ^ turn].count; j++)
                try_values(mender, guess.arguments, sides[later ^ turn].from[j],
                           &sides[later ^ turn], sides[!(later ^ turn)].value);
    }
}

static struct mended *furthest(const struct mender *mender, bool must_be_open)
{
    struct mended *best = NULL;

    EACH (struct mended, guess, mender->tries)
        if ((guess->is_open || !must_be_open) &&
            (!best || guess->run.progress > best->run.progress))
            best = guess;
    return best;
}

/* Defaults that were not changed stay out of the case. */
static void take_arguments(struct case_spec *spec, const struct schema *schema,
                           const GArray *arguments)
{
    record_list_free(&case_input_type, &spec->inputs);
    for (guint i = 0; i < LENGTH(arguments); i++) {
        const struct parameter *parameter = AT(schema->parameters, struct parameter, i);
        struct case_input input = {.value = *AT(arguments, struct value, i)};

        if (input.value.kind != VALUE_NONE &&
            (input.value.tensors || !parameter->has_default ||
             !shape_equal(input.value.integers, parameter->default_value.integers)))
            record_copy(&case_input_type, APPEND(&spec->inputs, &input), &input);
    }
}

bool host_checks_satisfy(const struct host_checks *checks, struct case_spec *spec)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct mender mender = {.checks = checks, .seen = seen};
    GArray *bound = NULL, *arguments = NULL;

    if (!case_bind(spec, checks->schema, &bound, NULL))
        return false;
    EACH (const struct parameter, parameter, checks->schema->parameters)
        mender.input_count +=
            parameter->kind == VALUE_TENSOR || parameter->kind == VALUE_TENSOR_LIST;
    EACH (const struct case_input, input, bound)
        record_copy(&value_type, APPEND(&arguments, &input->value), &input->value);
    record_list_free(&case_input_type, &bound);
    consider(&mender, arguments);
    for (struct mended *next; !mender.is_solved && LENGTH(mender.tries) < MOST_RUNS &&
                              (next = furthest(&mender, true));) {
        next->is_open = false;
        expand(&mender, *next);
    }
    if (mender.tries)
        take_arguments(spec, checks->schema,
                       (mender.is_solved ? AT(mender.tries, struct mended, mender.tries->len - 1)
                                         : furthest(&mender, false))
                           ->arguments);
    EACH (struct mended, guess, mender.tries)
        record_list_free(&value_type, &guess->arguments);
    g_clear_pointer(&mender.tries, g_array_unref);
    return mender.is_solved;
}
