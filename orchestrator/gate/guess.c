#include "orchestrator/gate/guess.h"

#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/dtypes.h"

/* A guess holds each form in four bits, so later parameters keep their plainest. */
enum { MOST_GUESSES = 160, FORM_BITS = 4, MOST_VARIED = 16, INTEGER_FORMS = 6 };

static const enum optim_dtype main_dtypes[] = {OPTIM_FLOAT16, OPTIM_FLOAT32, OPTIM_BFLOAT16,
                                               OPTIM_INT32};

enum extent { EXTENT_WHOLE, EXTENT_ROW, EXTENT_COLUMN, EXTENT_SINGLE, EXTENT_SQUARE, EXTENT_COUNT };

/* How a tensor after the first may relate to it. OPTIM_DTYPE_COUNT is the first one's dtype. Those
 * come first, by extent, since an OpDef needs no others. */
static const struct tensor_form {
    enum extent extent;
    enum optim_dtype dtype;
} tensor_forms[] = {
    {EXTENT_WHOLE, OPTIM_DTYPE_COUNT},  {EXTENT_ROW, OPTIM_DTYPE_COUNT},
    {EXTENT_COLUMN, OPTIM_DTYPE_COUNT}, {EXTENT_SINGLE, OPTIM_DTYPE_COUNT},
    {EXTENT_SQUARE, OPTIM_DTYPE_COUNT}, {EXTENT_COLUMN, OPTIM_INT32},
    {EXTENT_ROW, OPTIM_FLOAT32},        {EXTENT_WHOLE, OPTIM_INT32},
    {EXTENT_COLUMN, OPTIM_INT64},       {EXTENT_WHOLE, OPTIM_BOOL},
};

enum { INDEX_FORM = EXTENT_COUNT };

#define INDEX_NAMES "ind(ex|ices)|idx|(^|_)ids?($|_)|label|target|table|offset|slot|loc($|_)|pos"
#define LENGTH_NAMES "len(s|gths?)?($|_)|count"
#define AXIS_NAMES "(^|_)dims?$|ax[ie]s"

static bool name_has(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static bool is_tensor(const struct parameter *parameter)
{
    return parameter->kind == VALUE_TENSOR || parameter->kind == VALUE_TENSOR_LIST;
}

static bool is_left_out(const struct parameter *parameter)
{
    return parameter->has_default || parameter->optional;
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

/* The form that a parameter's name suggests changes places with the first. */
static struct tensor_form tensor_form(const struct parameter *parameter, int number, bool is_typed)
{
    int suggested = 0;

    if (name_has(parameter->name, "^(eps|epsilon|alpha|lr|margin|step)$|" AXIS_NAMES))
        suggested = EXTENT_SINGLE;
    else if (names_a_row(parameter->name))
        suggested = EXTENT_ROW;
    else if (name_has(parameter->name, INDEX_NAMES "|" LENGTH_NAMES))
        suggested = is_typed ? EXTENT_COLUMN : INDEX_FORM;
    return tensor_forms[number == 0 ? suggested : number == suggested ? 0 : number];
}

static void add_tensor(struct case_input *input, struct tensor_form form, const GArray *whole,
                       enum optim_dtype dtype)
{
    struct tensor tensor = {.dtype = form.dtype == OPTIM_DTYPE_COUNT ? dtype : form.dtype};
    int64_t length = *AT(whole, int64_t, whole->len - 1);
    const int64_t sizes[EXTENT_COUNT] = {[EXTENT_ROW] = length,
                                         [EXTENT_COLUMN] = *AT(whole, int64_t, 0),
                                         [EXTENT_SINGLE] = 1,
                                         [EXTENT_SQUARE] = length};

    if (form.extent == EXTENT_WHOLE)
        tensor.shape = g_array_copy((GArray *)whole);
    else
        APPEND(&tensor.shape, &sizes[form.extent]);
    if (form.extent == EXTENT_SQUARE && whole->len > 1)
        APPEND(&tensor.shape, &length);
    APPEND(&input->value.tensors, &tensor);
}

static void guess_value(struct case_input *input, const struct parameter *parameter, int form,
                        struct size size)
{
    int64_t plain = name_has(parameter->name, AXIS_NAMES)        ? -1
                    : name_has(parameter->name, "^pad")          ? 0
                    : name_has(parameter->name, "kernel|window") ? 2
                                                                 : 1;
    const int64_t integers[INTEGER_FORMS] = {plain,       plain != 0 ? 0 : 1, size.length / 2,
                                             size.length, plain < 0 ? 1 : 2,  size.rows};
    double real = name_has(parameter->name, "eps") ? 1e-5 : 0.5;

    if (parameter->kind == VALUE_FLOAT || parameter->kind == VALUE_FLOAT_LIST)
        APPEND(&input->value.reals, &real);
    else if (parameter->kind == VALUE_BOOL)
        APPEND(&input->value.integers, &(int64_t){0});
    else if (parameter->kind == VALUE_STRING)
        input->value.string = name_has(parameter->name, "reduc") ? "mean" : "";
    else
        for (int i = 0; i < MAX(parameter->fixed_length, 1); i++)
            APPEND(&input->value.integers, &integers[form]);
}

static void add_inputs(struct case_spec *spec, const struct schema *schema, struct guess guess,
                       struct size size)
{
    g_autoptr(GArray) whole = shape_of_rank(guess.rank, size.rows, size.length);

    for (guint i = 0; i < LENGTH(schema->parameters); i++) {
        const struct parameter *parameter = AT(schema->parameters, struct parameter, i);
        struct case_input input = {.value = {.name = parameter->name, .kind = parameter->kind}};
        int form = i < MOST_VARIED ? (int)(guess.forms >> i * FORM_BITS) & 15 : 0;

        if (is_left_out(parameter))
            continue;
        for (int n = 0; is_tensor(parameter) && n < 1 + (parameter->kind == VALUE_TENSOR_LIST); n++)
            add_tensor(&input,
                       i ? tensor_form(parameter, form, parameter->dtypes) : tensor_forms[0], whole,
                       main_dtypes[guess.typing % G_N_ELEMENTS(main_dtypes)]);
        if (!is_tensor(parameter))
            guess_value(&input, parameter, form, size);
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
 * into. */
static void bound_indices(struct case_spec *spec)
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
        if (!name_has(name, AXIS_NAMES)) {
            input->low = name_has(name, LENGTH_NAMES) || shape_elements(tensor->shape) == 1;
            input->high = MAX((double)shortest_dimension(spec, input) - 1, input->low);
        }
    }
}

static void add_outputs(struct case_spec *spec, const struct schema *schema,
                        enum output_guess guess)
{
    const GArray *model = NULL;

    EACH (const struct case_input, input, spec->inputs)
        if (input->value.tensors && (!model || guess == OUTPUTS_LIKE_LAST))
            model = AT(input->value.tensors, struct tensor, 0)->shape;
    EACH (const struct parameter, parameter, guess ? schema->outputs : NULL) {
        struct case_output output = {.name = parameter->name, .has_shape = true};
        struct tensor tensor = {0};

        for (guint i = 0; guess != OUTPUTS_SINGLE && i + (guess == OUTPUTS_REDUCED) < LENGTH(model);
             i++)
            APPEND(&tensor.shape, AT(model, int64_t, i));
        if (!tensor.shape)
            APPEND(&tensor.shape, &(int64_t){1});
        APPEND(&output.tensors, &tensor);
        APPEND(&spec->outputs, &output);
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
    bool passes = host_checks_satisfy(checks, spec);

    if (combinations) /* again, for tensors that the checks asked for */
        case_take_combination(spec, schema, *AT(combinations, guint, guess.typing));
    bound_indices(spec);
    add_outputs(spec, schema, guess.outputs);
    return passes;
}

static guint form_count(const struct schema *schema, guint index)
{
    const struct parameter *parameter = AT(schema->parameters, struct parameter, index);

    if (is_left_out(parameter) || (index == 0 && is_tensor(parameter)))
        return 1;
    if (is_tensor(parameter))
        return parameter->dtypes ? EXTENT_COUNT : G_N_ELEMENTS(tensor_forms);
    return parameter->kind == VALUE_INT || parameter->kind == VALUE_INT_LIST ? INTEGER_FORMS : 1;
}

/* Appends the guesses that give `changes` more parameters, from `index` on, another form. */
static void add_guesses(GArray **guesses, const struct schema *schema, struct guess guess,
                        guint index, int changes)
{
    if (changes == 0) {
        APPEND(guesses, &guess);
        return;
    }
    for (guint i = index; i < MIN(LENGTH(schema->parameters), MOST_VARIED); i++)
        for (uint64_t form = 1; form < form_count(schema, i) && LENGTH(*guesses) < MOST_GUESSES;
             form++)
            add_guesses(guesses, schema,
                        (struct guess){guess.rank, .forms = guess.forms | form << i * FORM_BITS},
                        i + 1, changes - 1);
}

GArray *guesses_list(const struct schema *schema)
{
    static const int ranks[] = {2, 1, 3, 4, 5};
    GArray *guesses = NULL;

    for (int changes = 0; changes <= 3; changes++)
        for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
            add_guesses(&guesses, schema, (struct guess){.rank = ranks[i]}, 0, changes);
    return guesses;
}
