#include "orchestrator/gate/generate.h"

#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/domain.h"
#include "orchestrator/gate/trial.h"

enum { MAX_GUESSES = 96, MAX_RANK = 4, GUESS_SECONDS = 2 };

struct size {
    int64_t rows, length;
};

static const struct size trial_size = {64, 256};
/* In order of preference: the later ones stand in for those that the operator does not take. */
static const struct size sizes[] = {
    {32, 1024},  {128, 1024},  {100, 4096}, {256, 2048}, {1000, 1024}, {512, 4096},
    {250, 8192}, {1024, 4096}, {512, 1024}, {2048, 256}, {1024, 256},  {512, 256},
    {256, 256},  {128, 256},   {64, 512},   {64, 256},   {32, 256},    {16, 256},
};

static const enum optim_dtype main_dtypes[] = {OPTIM_FLOAT16, OPTIM_FLOAT32, OPTIM_BFLOAT16,
                                               OPTIM_INT32};

enum extent { EXTENT_WHOLE, EXTENT_ROW, EXTENT_COLUMN };

/* How a tensor after the first may relate to it. OPTIM_DTYPE_COUNT is the first one's dtype. */
static const struct tensor_form {
    enum extent extent;
    enum optim_dtype dtype;
} tensor_forms[] = {
    {EXTENT_WHOLE, OPTIM_DTYPE_COUNT},  {EXTENT_ROW, OPTIM_DTYPE_COUNT},
    {EXTENT_WHOLE, OPTIM_INT32},        {EXTENT_ROW, OPTIM_FLOAT32},
    {EXTENT_COLUMN, OPTIM_DTYPE_COUNT}, {EXTENT_COLUMN, OPTIM_INT32},
    {EXTENT_COLUMN, OPTIM_INT64},       {EXTENT_WHOLE, OPTIM_BOOL},
};
enum { INTEGER_FORMS = 4 };

/* The rank of the first tensor, and for each parameter the number of a form. */
struct guess {
    int rank;
    GArray *forms; /* int */
};

static bool name_has(const char *name, const char *pattern)
{
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

static void add_tensor(struct case_input *input, struct tensor_form form, int rank,
                       struct size size, enum optim_dtype dtype)
{
    struct tensor tensor = {.dtype = form.dtype == OPTIM_DTYPE_COUNT ? dtype : form.dtype};
    const int64_t shapes[MAX_RANK + 1][MAX_RANK] = {
        [1] = {size.rows * size.length},
        [2] = {size.rows, size.length},
        [3] = {2, size.rows / 2, size.length},
        [4] = {2, size.rows / 2, 16, size.length / 16},
    };

    for (int i = 0; i < rank; i++)
        if (form.extent == EXTENT_WHOLE || i == (form.extent == EXTENT_ROW ? rank - 1 : 0))
            APPEND(&tensor.shape, &shapes[rank][i]);
    APPEND(&input->value.tensors, &tensor);
    if (form.extent == EXTENT_COLUMN && !dtype_is_float(tensor.dtype)) { /* perhaps an index */
        input->has_range = true;
        input->high = (double)shapes[rank][0] - 1;
    }
}

static void guess_value(struct case_input *input, const struct parameter *parameter, int form,
                        struct size size)
{
    const int64_t integers[INTEGER_FORMS] = {name_has(parameter->name, "dim|axis") ? -1 : 1,
                                             size.length / 2, size.length, 0};
    double real = name_has(parameter->name, "eps") ? 1e-5 : 0.5;
    int64_t no = 0;

    if (parameter->kind == VALUE_FLOAT || parameter->kind == VALUE_FLOAT_LIST)
        APPEND(&input->value.reals, &real);
    else if (parameter->kind == VALUE_BOOL)
        APPEND(&input->value.integers, &no);
    else if (parameter->kind == VALUE_STRING)
        input->value.string = "";
    else
        for (int i = 0; i < MAX(parameter->fixed_length, 1); i++)
            APPEND(&input->value.integers, &integers[form]);
}

static bool is_tensor(const struct parameter *parameter)
{
    return parameter->kind == VALUE_TENSOR || parameter->kind == VALUE_TENSOR_LIST;
}

static void add_case(struct sample_set *set, const struct schema *schema, const struct guess *guess,
                     struct size size, enum optim_dtype dtype)
{
    struct case_spec spec = {0};

    for (guint i = 0; i < LENGTH(schema->parameters); i++) {
        const struct parameter *parameter = AT(schema->parameters, struct parameter, i);
        struct case_input input = {.value = {.name = parameter->name, .kind = parameter->kind}};
        int form = *AT(guess->forms, int, i);

        if (parameter->has_default || parameter->optional)
            continue;
        if (form < 2 && i > 0 && is_tensor(parameter) && names_a_row(parameter->name))
            form = 1 - form;
        for (int n = 0; is_tensor(parameter) && n < 1 + (parameter->kind == VALUE_TENSOR_LIST); n++)
            add_tensor(&input, tensor_forms[form], guess->rank, size, dtype);
        if (!is_tensor(parameter))
            guess_value(&input, parameter, form, size);
        APPEND(&spec.inputs, &input);
    }
    sample_set_add(set, &spec, SAMPLE_SHAPE, LENGTH(set->samples));
    record_clear(&case_spec_type, &spec);
}

static int form_count(const struct schema *schema, guint index)
{
    const struct parameter *parameter = AT(schema->parameters, struct parameter, index);

    if (parameter->has_default || parameter->optional)
        return 1;
    if (is_tensor(parameter))
        return index == 0 ? 1 : (int)G_N_ELEMENTS(tensor_forms);
    return parameter->kind == VALUE_INT || parameter->kind == VALUE_INT_LIST ? INTEGER_FORMS : 1;
}

/* Appends the guesses whose form numbers from `index` on add up to `distance`. */
static void add_guesses(GArray **guesses, const struct schema *schema, struct guess *guess,
                        guint index, int distance)
{
    if (index == guess->forms->len) {
        struct guess copy = {guess->rank, distance == 0 ? g_array_copy(guess->forms) : NULL};

        if (copy.forms)
            APPEND(guesses, &copy);
        return;
    }
    for (int form = 0;
         form <= distance && form < form_count(schema, index) && LENGTH(*guesses) < MAX_GUESSES;
         form++) {
        *AT(guess->forms, int, index) = form;
        add_guesses(guesses, schema, guess, index + 1, distance - form);
    }
}

/* The plainest first. */
static GArray *list_guesses(const struct schema *schema, int rank)
{
    g_autoptr(GArray) forms = g_array_new(FALSE, TRUE, sizeof(int));
    GArray *guesses = NULL;

    g_array_set_size(forms, LENGTH(schema->parameters));
    for (int distance = 0; distance < 2 * (int)G_N_ELEMENTS(tensor_forms); distance++)
        add_guesses(&guesses, schema, &(struct guess){rank, forms}, 0, distance);
    return guesses;
}

static bool is_good(const struct sample *sample, enum optim_dtype dtype)
{
    const struct grade *grade = &sample->baseline[0];

    return grade_is_right(grade) && grade_is_sound(grade) &&
           kernel_handles(&grade->outcome.evidence, dtype);
}

struct search {
    const struct session *session;
    const struct build *baseline;
    struct guess guess;
    GArray *dtypes;        /* enum optim_dtype: those for which the guess works */
    const char *complaint; /* about the plainest guess */
};

/* Tries guesses `first` to `end` in every dtype, and takes the first that works in any. */
static bool try_guesses(struct search *search, const GArray *guesses, guint first, guint end,
                        GError **err)
{
    g_auto(SampleSet) set = {.patience_s = GUESS_SECONDS};
    const guint dtype_count = G_N_ELEMENTS(main_dtypes);

    for (guint i = first * dtype_count; i < end * dtype_count; i++)
        add_case(&set, &search->session->op.schema, AT(guesses, struct guess, i / dtype_count),
                 trial_size, main_dtypes[i % dtype_count]);
    if (!trial_establish(search->session, search->baseline, &set, 0, err))
        return false;
    for (guint i = 0; i < LENGTH(set.samples) && (!search->dtypes || i % dtype_count); i++) {
        const struct sample *sample = AT(set.samples, struct sample, i);
        const struct grade *grade = &sample->baseline[0];
        const struct guess *guess = AT(guesses, struct guess, first + i / dtype_count);
        const struct fault *fault = faults_first_error(grade->outcome.faults);

        if (grade->verdict == VERDICT_UNSUPPORTED)
            return fail_at(err, STATUS_UNSUPPORTED, grade->outcome.at.file, grade->outcome.at.line,
                           "%s", grade->message);
        if (!search->complaint && (fault || grade->message))
            search->complaint =
                internf("%s: %s", sample_label(sample), fault ? fault->message : grade->message);
        if (!is_good(sample, main_dtypes[i % dtype_count]))
            continue;
        if (!search->dtypes)
            search->guess = (struct guess){guess->rank, g_array_copy(guess->forms)};
        APPEND(&search->dtypes, &main_dtypes[i % dtype_count]);
    }
    return true;
}

static bool find_guess(struct search *search, GError **err)
{
    static const int ranks[] = {2, 1, 3, 4};
    bool done = true;

    for (size_t i = 0; done && !search->dtypes && i < G_N_ELEMENTS(ranks); i++) {
        g_autoptr(GArray) guesses = list_guesses(&search->session->op.schema, ranks[i]);

        /* In growing batches, since the first guess is usually right. */
        for (guint first = 0; done && !search->dtypes && first < LENGTH(guesses);
             first = 4 * first + 1)
            done = try_guesses(search, guesses, first, MIN(4 * first + 1, guesses->len), err);
        EACH (struct guess, guess, guesses)
            g_array_unref(guess->forms);
    }
    return done;
}

/* Appends a line for each size that works, with the dtypes in turn, until there are enough. */
static bool write_cases(const struct search *search, GString *lines, GError **err)
{
    guint written = 0;

    for (size_t next = 0; written < GENERATED_CASES && next < 2 * G_N_ELEMENTS(sizes);) {
        g_auto(SampleSet) set = {0};
        size_t first = next;

        for (; next < first + GENERATED_CASES - written; next++)
            add_case(&set, &search->session->op.schema, &search->guess,
                     sizes[next % G_N_ELEMENTS(sizes)],
                     *AT(search->dtypes, enum optim_dtype, next % search->dtypes->len));
        if (!trial_establish(search->session, search->baseline, &set, 0, err))
            return false;
        for (guint i = 0; i < set.samples->len; i++) {
            const struct sample *sample = AT(set.samples, struct sample, i);
            g_autofree char *line = case_format(&sample->spec);

            if (is_good(sample,
                        *AT(search->dtypes, enum optim_dtype, (first + i) % search->dtypes->len))) {
                g_string_append_printf(lines, "%s\n", line);
                written++;
            }
        }
    }
    return written == GENERATED_CASES ||
           fail_at(err, STATUS_BAD_INPUT, search->session->op.cases_file, 0,
                   "the operator takes too few of the shapes that optim tried. Write this file, "
                   "with one case a line");
}

GBytes *cases_generate(const struct session *session, const struct build *baseline, GError **err)
{
    struct search search = {.session = session, .baseline = baseline};
    g_autoptr(GString) lines = g_string_new("");
    bool done = find_guess(&search, err);

    if (done && !search.dtypes)
        done = fail_at(err, STATUS_BAD_INPUT, session->op.cases_file, 0,
                       "there are no cases, and the operator gets none of optim's guesses right "
                       "(%s). Write this file, with one case a line",
                       search.complaint ? search.complaint : "its kernel uses other dtypes");
    done = done && write_cases(&search, lines, err);
    g_clear_pointer(&search.guess.forms, g_array_unref);
    g_clear_pointer(&search.dtypes, g_array_unref);
    return done ? g_string_free_to_bytes(g_steal_pointer(&lines)) : NULL;
}
