#include "orchestrator/gate/guess.h"

#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/dtypes.h"

/* A guess holds each form in four bits, so later parameters keep their plainest. */
enum { MOST_GUESSES = 1024, FORM_BITS = 4, MOST_VARIED = 16, INTEGER_FORMS = 6 };

/* A list of integers has these forms too. */
enum {
    LIST_SCALED = INTEGER_FORMS, /* twice the dimensions that follow the batch and the channels */
    LIST_SHAPE,                  /* the first tensor's */
    LIST_STACKED,                /* that of two such tensors */
    LIST_FORMS,
};

static const enum optim_dtype main_dtypes[] = {OPTIM_FLOAT16, OPTIM_FLOAT32, OPTIM_BFLOAT16,
                                               OPTIM_INT32};

enum extent {
    EXTENT_WHOLE,
    EXTENT_ROW,
    EXTENT_COLUMN,
    EXTENT_SINGLE,
    EXTENT_SQUARE,
    /* The rest are whole but for the last dimension. */
    EXTENT_DOUBLED,
    EXTENT_HALVED,
    EXTENT_STATISTIC, /* 1 */
    EXTENT_ROWS,      /* none */
    EXTENT_PAIRS,     /* 2 */
};

/* How a tensor after the first may relate to it. OPTIM_DTYPE_COUNT is the first one's dtype, and an
 * OpDef needs no others. */
static const struct tensor_form {
    enum extent extent;
    enum optim_dtype dtype;
} tensor_forms[] = {
    {EXTENT_WHOLE, OPTIM_DTYPE_COUNT},     {EXTENT_ROW, OPTIM_DTYPE_COUNT},
    {EXTENT_COLUMN, OPTIM_DTYPE_COUNT},    {EXTENT_SINGLE, OPTIM_DTYPE_COUNT},
    {EXTENT_SQUARE, OPTIM_DTYPE_COUNT},    {EXTENT_COLUMN, OPTIM_INT32},
    {EXTENT_ROW, OPTIM_FLOAT32},           {EXTENT_WHOLE, OPTIM_INT32},
    {EXTENT_COLUMN, OPTIM_INT64},          {EXTENT_WHOLE, OPTIM_BOOL},
    {EXTENT_DOUBLED, OPTIM_DTYPE_COUNT},   {EXTENT_HALVED, OPTIM_DTYPE_COUNT},
    {EXTENT_STATISTIC, OPTIM_DTYPE_COUNT}, {EXTENT_ROWS, OPTIM_DTYPE_COUNT},
    {EXTENT_PAIRS, OPTIM_DTYPE_COUNT},
};

#define INDEX_NAMES "ind(ex|ices)|idx|(^|_)ids?($|_)|label|target|table|offset|slot|loc($|_)|pos"
#define LENGTH_NAMES "len(s|gths?)?($|_)|count"
#define AXIS_NAMES "(^|_)dims?$|ax[ie]s"
#define SINGLE_NAMES "^(eps|epsilon|alpha|lr|margin|step)$"
#define ROW_NAMES "scales|zero_?point|smooth|running"
#define STATISTIC_NAMES "^(saved?_)?(mean|rstd|inv_?std|inv_?rms|variance)$"

static bool name_has(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static bool is_tensor(const struct parameter *parameter)
{
    return parameter->kind == VALUE_TENSOR || parameter->kind == VALUE_TENSOR_LIST;
}

static bool names_a_shape(const struct parameter *parameter)
{
    return parameter->kind == VALUE_INT_LIST && name_has(parameter->name, "shape$");
}

static bool is_left_out(const struct parameter *parameter, struct guess guess)
{
    return (parameter->has_default || parameter->optional) &&
           !(guess.supplies && (is_tensor(parameter) || names_a_shape(parameter)));
}

static const struct parameter *parameter_at(const struct schema *schema, guint index)
{
    return AT(schema->parameters, struct parameter, index);
}

static int form_at(struct guess guess, guint index)
{
    return index < MOST_VARIED ? (int)(guess.forms >> index * FORM_BITS) & 15 : 0;
}

/* The statistics of a norm have one form, which is kept at the first of them. */
static guint form_holder(const struct schema *schema, guint index)
{
    for (guint i = 1; i < index && name_has(parameter_at(schema, index)->name, STATISTIC_NAMES);
         i++)
        if (parameter_at(schema, i)->kind == parameter_at(schema, index)->kind &&
            name_has(parameter_at(schema, i)->name, STATISTIC_NAMES))
            return i;
    return index;
}

/* Those with a float first come first, since an integer may be a special case. */
static GArray *list_combinations(const struct schema *schema)
{
    GArray *combinations = NULL;

    for (int floats = 1; floats >= 0; floats--)
        for (guint k = 0; k < combination_count(schema); k++) {
            const GArray *dtypes = AT(schema->parameters, struct parameter, 0)->dtypes;

            if (combination_is_usable(schema, k) && !combination_is_second_choice(schema, k) &&
                (k < LENGTH(dtypes) && dtype_is_float(*AT(dtypes, enum optim_dtype, k))) == floats)
                APPEND(&combinations, &k);
        }
    return combinations;
}

guint typing_count(const struct schema *schema)
{
    g_autoptr(GArray) combinations = list_combinations(schema);

    return combinations ? combinations->len : G_N_ELEMENTS(main_dtypes);
}

static bool is_always(const struct parameter *parameter, bool floats)
{
    EACH (const enum optim_dtype, dtype, parameter->dtypes)
        if (floats ? !dtype_is_float(*dtype) : *dtype != OPTIM_INT32 && *dtype != OPTIM_INT64)
            return false;
    return parameter->dtypes != NULL;
}

static struct tensor_form suggested_form(const struct schema *schema, guint index)
{
    const struct parameter *parameter = parameter_at(schema, index);
    struct tensor_form form = {EXTENT_WHOLE, OPTIM_DTYPE_COUNT};

    if (name_has(parameter->name, SINGLE_NAMES "|" AXIS_NAMES))
        form.extent = EXTENT_SINGLE;
    else if (names_a_row(parameter->name) || name_has(parameter->name, ROW_NAMES))
        form.extent = EXTENT_ROW;
    else if (name_has(parameter->name, STATISTIC_NAMES))
        form.extent = EXTENT_STATISTIC;
    else if (name_has(parameter->name, "grid"))
        form.extent = EXTENT_PAIRS;
    else if (name_has(parameter->name, INDEX_NAMES "|" LENGTH_NAMES) ||
             (is_always(parameter, false) && is_always(parameter_at(schema, 0), true)))
        form = (struct tensor_form){EXTENT_COLUMN, parameter->dtypes ? form.dtype : OPTIM_INT32};
    return form;
}

/* The form that a parameter's name or dtypes suggest changes places with the first. */
static struct tensor_form tensor_form(const struct schema *schema, guint index, int number)
{
    struct tensor_form suggested = index ? suggested_form(schema, index) : tensor_forms[0];
    struct tensor_form form = tensor_forms[number];

    if (number == 0)
        return suggested;
    return form.extent == suggested.extent && form.dtype == suggested.dtype ? tensor_forms[0]
                                                                            : form;
}

/* What the arguments of one guess are made from. */
struct pattern {
    struct outline outline;
    struct size size;
    const GArray *whole; /* the first tensor's shape */
};

static GArray *extent_shape(enum extent extent, const struct pattern *pattern)
{
    const GArray *whole = pattern->whole;
    int64_t length = *AT(whole, int64_t, whole->len - 1);
    const int64_t lasts[] = {
        [EXTENT_WHOLE] = length,
        [EXTENT_ROW] = pattern->outline.kind == OUTLINE_CHANNELS ? *AT(whole, int64_t, 1) : length,
        [EXTENT_COLUMN] = *AT(whole, int64_t, 0),
        [EXTENT_SINGLE] = 1,
        [EXTENT_SQUARE] = length,
        [EXTENT_DOUBLED] = 2 * length,
        [EXTENT_HALVED] = (length + 1) / 2,
        [EXTENT_STATISTIC] = 1,
        [EXTENT_ROWS] = MIN(pattern->size.rows, length), /* of a flat tensor */
        [EXTENT_PAIRS] = 2,
    };
    GArray *shape = NULL;

    if (extent == EXTENT_WHOLE || extent >= EXTENT_DOUBLED)
        for (guint i = 0; i + 1 < whole->len; i++)
            APPEND(&shape, AT(whole, int64_t, i));
    if (extent == EXTENT_SQUARE && whole->len > 1)
        APPEND(&shape, &length);
    if (extent != EXTENT_ROWS || !shape)
        APPEND(&shape, &lasts[extent]);
    return shape;
}

static void guess_sizes(GArray **sizes, const struct parameter *parameter, int form,
                        const GArray *whole)
{
    guint count = form != LIST_SCALED       ? whole->len
                  : parameter->fixed_length ? MIN((guint)parameter->fixed_length, whole->len)
                                            : MAX(whole->len, 3) - 2;

    if (form == LIST_STACKED)
        APPEND(sizes, &(int64_t){2});
    for (guint i = whole->len - count; i < whole->len; i++)
        APPEND(sizes, &(int64_t){*AT(whole, int64_t, i) * (form == LIST_SCALED ? 2 : 1)});
}

static void guess_value(struct case_input *input, const struct parameter *parameter, int form,
                        const struct pattern *pattern)
{
    struct size size = pattern->size;
    int64_t plain = name_has(parameter->name, AXIS_NAMES)        ? -1
                    : name_has(parameter->name, "^pad")          ? 0
                    : name_has(parameter->name, "kernel|window") ? 2
                    : pattern->outline.kind == OUTLINE_SINGLE    ? size.rows * size.length
                                                                 : 1;
    const int64_t integers[INTEGER_FORMS] = {plain,       plain != 0 ? 0 : 1, size.length / 2,
                                             size.length, plain < 0 ? 1 : 2,  size.rows};
    double real = name_has(parameter->name, "eps") ? 1e-5 : 0.5;

    if (names_a_shape(parameter) && !parameter->fixed_length && (form == 0 || form == LIST_STACKED))
        form = LIST_STACKED - form;
    if (parameter->kind == VALUE_FLOAT || parameter->kind == VALUE_FLOAT_LIST)
        APPEND(&input->value.reals, &real);
    else if (parameter->kind == VALUE_BOOL)
        APPEND(&input->value.integers, &(int64_t){0});
    else if (parameter->kind == VALUE_STRING)
        input->value.string = name_has(parameter->name, "reduc") ? "mean" : "";
    else if (form >= INTEGER_FORMS)
        guess_sizes(&input->value.integers, parameter, form, pattern->whole);
    else
        for (int i = 0; i < MAX(parameter->fixed_length, 1); i++)
            APPEND(&input->value.integers, &integers[form]);
}

static void add_tensor(struct case_input *input, struct tensor_form form,
                       const struct pattern *pattern, enum optim_dtype dtype)
{
    struct tensor tensor = {.dtype = form.dtype == OPTIM_DTYPE_COUNT ? dtype : form.dtype,
                            .shape = extent_shape(form.extent, pattern)};

    APPEND(&input->value.tensors, &tensor);
}

static bool is_switch(const struct parameter *parameter)
{
    return (parameter->kind == VALUE_BOOL || parameter->kind == VALUE_INT) &&
           parameter->has_default && parameter->default_value.integers;
}

/* 1 if its default is 0, and otherwise 0. */
static void add_switched(struct case_spec *spec, const struct parameter *parameter)
{
    struct case_input input = {.value = {.name = parameter->name, .kind = parameter->kind}};

    APPEND(&input.value.integers, &(int64_t){!*AT(parameter->default_value.integers, int64_t, 0)});
    APPEND(&spec->inputs, &input);
}

static void add_inputs(struct case_spec *spec, const struct schema *schema, struct guess guess,
                       struct size size)
{
    g_autoptr(GArray) whole = outline_shape(guess.outline, size);
    const struct pattern pattern = {guess.outline, size, whole};

    for (guint i = 0; i < LENGTH(schema->parameters); i++) {
        const struct parameter *parameter = parameter_at(schema, i);
        struct case_input input = {.value = {.name = parameter->name, .kind = parameter->kind}};
        int form = form_at(guess, form_holder(schema, i));

        if (is_left_out(parameter, guess)) {
            if (form && is_switch(parameter))
                add_switched(spec, parameter);
            continue;
        }
        for (int n = 0; is_tensor(parameter) && n < 1 + (parameter->kind == VALUE_TENSOR_LIST); n++)
            add_tensor(&input, tensor_form(schema, i, form), &pattern,
                       main_dtypes[guess.typing % G_N_ELEMENTS(main_dtypes)]);
        if (!is_tensor(parameter))
            guess_value(&input, parameter, form, &pattern);
        APPEND(&spec->inputs, &input);
    }
}

/* The shortest dimension of the other tensors that is not there to broadcast. */
static int64_t shortest_dimension(const struct case_spec *spec, const struct case_input *index)
{
    int64_t shortest = 0;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input == index ? NULL : input->value.tensors)
            EACH (const int64_t, size, tensor->shape)
                if (*size > 1 && (!shortest || *size < shortest))
                    shortest = *size;
    return MAX(shortest, 1);
}

/* Wide integers beside floats are taken for indices, which must suit whichever dimension they go
 * into; or else they are all `count`, unless that is 0. */
static void bound_indices(struct case_spec *spec, int64_t count)
{
    bool has_floats = false;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            has_floats |= dtype_is_float(tensor->dtype);
    EACH (struct case_input, input, spec->inputs) {
        const struct tensor *tensor = array_begin(input->value.tensors);
        const char *name = input->value.name;

        if (!tensor || dtype_is_float(tensor->dtype) || dtype_size(tensor->dtype) < 4 ||
            name_has(name, "mask") ||
            !(has_floats || name_has(name, INDEX_NAMES "|" LENGTH_NAMES "|" AXIS_NAMES)))
            continue;
        input->has_range = true;
        if (name_has(name, AXIS_NAMES))
            continue;
        if (count) {
            input->low = input->high = (double)count;
        } else {
            input->low = name_has(name, LENGTH_NAMES) || shape_elements(tensor->shape) == 1;
            input->high = MAX((double)shortest_dimension(spec, input) - 1, input->low);
        }
    }
}

bool guess_case(const struct host_checks *checks, struct guess guess, struct size size,
                struct case_spec *spec)
{
    const struct schema *schema = checks->schema;
    g_autoptr(GArray) combinations = list_combinations(schema);

    *spec = (struct case_spec){0};
    add_inputs(spec, schema, guess, size);
    if (combinations)
        case_take_combination(spec, schema, *AT(combinations, guint, guess.typing));
    bool passes = guess.is_unmended || host_checks_satisfy(checks, spec);

    if (combinations) /* again, for tensors that the checks asked for */
        case_take_combination(spec, schema, *AT(combinations, guint, guess.typing));
    bound_indices(spec, guess.outline.kind == OUTLINE_SINGLE ? size.rows * size.length : 0);
    outputs_state(spec, schema, guess.outputs);
    ignored_mark(spec, schema, guess.ignored);
    return passes;
}

bool guess_heed(struct guess *guess, const struct schema *schema, const char *refusal)
{
    for (guint i = 0; i < MIN(LENGTH(schema->parameters), MOST_VARIED); i++) {
        const struct parameter *parameter = parameter_at(schema, i);
        g_autofree char *name = g_regex_escape_string(parameter->name, -1);

        if (is_switch(parameter) && !form_at(*guess, i) && !name_has(parameter->name, AXIS_NAMES) &&
            name_has(refusal, internf("\\b%s\\b", name))) {
            guess->forms |= (uint64_t)1 << i * FORM_BITS;
            return true;
        }
    }
    return false;
}

/* Whether a parameter has that form, besides its first. */
static bool has_form(const struct schema *schema, struct guess guess, guint index, guint form)
{
    const struct parameter *parameter = parameter_at(schema, index);

    if (is_tensor(parameter))
        return index > 0 && form < G_N_ELEMENTS(tensor_forms) &&
               (!parameter->dtypes || tensor_forms[form].dtype == OPTIM_DTYPE_COUNT);
    if (parameter->kind != VALUE_INT_LIST)
        return parameter->kind == VALUE_INT && form < INTEGER_FORMS;
    if (!parameter->fixed_length)
        return form < LIST_FORMS;
    return form < INTEGER_FORMS ||
           (form == LIST_SCALED && parameter->fixed_length <= guess.outline.rank);
}

/* Appends the guesses that give `changes` more parameters, from `index` on, another form. */
static void add_guesses(GArray **guesses, const struct schema *schema, struct guess guess,
                        guint index, int changes)
{
    if (changes == 0) {
        APPEND(guesses, &guess);
        return;
    }
    for (guint i = index; i < MIN(LENGTH(schema->parameters), MOST_VARIED); i++) {
        if (LENGTH(*guesses) >= MOST_GUESSES || is_left_out(parameter_at(schema, i), guess) ||
            form_holder(schema, i) != i)
            continue;
        for (guint form = 1; form < 1 << FORM_BITS; form++) {
            struct guess changed = guess;

            changed.forms |= (uint64_t)form << i * FORM_BITS;
            if (has_form(schema, guess, i, form))
                add_guesses(guesses, schema, changed, i + 1, changes - 1);
        }
    }
}

void guesses_add_changed(GArray **guesses, const struct schema *schema, struct guess guess,
                         int changes)
{
    add_guesses(guesses, schema, guess, 0, changes);
}
