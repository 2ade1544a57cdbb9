#include "orchestrator/gate/generate.h"

#include "checkers/source/dry_run.h"
#include "orchestrator/gate/domain.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/guess.h"
#include "orchestrator/gate/trial.h"

#include <string.h>

enum {
    GUESS_SECONDS = 4,
    GUESS_INSTRUCTIONS = 1 << 25,
    CASE_INSTRUCTIONS = 1 << 23, /* as far as that can be foreseen */
    MOST_TRIES = 128,
    MOST_UNMENDED = 8, /* in a row; then the dry run is of no help with this host */
    /* A guess is larger only where the host pins its sizes, and then another is no use. */
    PINNED_FROM = 1 << 22,
};

static const struct size trial_size = {64, 256};
/* In order of preference: the later ones stand in for those that the operator does not take. */
static const struct size sizes[] = {
    {32, 1024},  {128, 1024},  {100, 4096}, {256, 2048}, {1000, 1024}, {512, 4096},
    {250, 8192}, {1024, 4096}, {512, 1024}, {2048, 256}, {1024, 256},  {512, 256},
    {256, 256},  {128, 256},   {64, 512},   {64, 256},   {32, 256},    {16, 256},
    {48, 256},   {96, 128},    {64, 128},   {32, 128},   {64, 64},     {32, 64},
};

struct search {
    const struct session *session;
    const struct build *baseline;
    struct host_checks checks;
    GArray *queue; /* struct guess */
    GArray *tried; /* strings: cases */
    int unmended;
    bool is_over;
    struct guess costly;   /* the first that passed the guesses' instruction limit; else no rank */
    const char *complaint; /* about the guess that got furthest */
    bool was_taken;        /* the host did not refuse that one */

    bool has_found;
    struct guess found;
    bool is_faulty; /* on that guess, by its own doing */
    const char *found_line;
    struct pace pace;
};

static const char *line_of(const struct case_spec *spec)
{
    g_autofree char *line = case_format(spec);

    return intern(line);
}

/* Samples, and the guess behind each. */
struct batch {
    struct sample_set set;
    GArray *guesses;
};

static struct batch new_batch(void)
{
    return (struct batch){.set = {.patience_s = GUESS_SECONDS,
                                  .instruction_limit = GUESS_INSTRUCTIONS,
                                  .skips_other_chip = true}};
}

static void batch_clear(struct batch *batch)
{
    sample_set_clear(&batch->set);
    g_clear_pointer(&batch->guesses, g_array_unref);
}
typedef struct batch Batch; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

/* Unless it comes to a case that has been tried, or has more than `most_elements`. */
static void add_guess(struct search *search, struct batch *batch, struct guess guess,
                      struct size size, int64_t most_elements)
{
    struct case_spec spec;

    search->unmended = guess_case(&search->checks, guess, size, &spec) ? 0 : search->unmended + 1;
    if (search->unmended >= MOST_UNMENDED && !search->has_found)
        g_ptr_array_set_size(search->checks.entries, 0);
    if (!strings_contain(search->tried, line_of(&spec)) && case_size(&spec) <= most_elements) {
        strings_add(&search->tried, line_of(&spec));
        sample_set_add(&batch->set, &spec, SAMPLE_SHAPE, search->tried->len);
        APPEND(&batch->guesses, &guess);
    }
    record_clear(&case_spec_type, &spec);
}

/* Other errors are the operator's own on any arguments, and the user needs cases to see them. A
 * race may come of indices that repeat. */
static bool blames_arguments(const struct sample *sample)
{
    bool has_indices = false;

    EACH (const struct case_input, input, sample->spec.inputs)
        has_indices |= input->has_range;
    EACH (const struct fault, fault, sample->baseline[0].outcome.faults)
        if (fault->severity == SEVERITY_ERROR && fault->kind != FAULT_PIPE_HAZARD &&
            fault->kind != FAULT_INPUT_MODIFIED && (fault->kind != FAULT_CORE_RACE || has_indices))
            return true;
    return false;
}

/* A torch host may let any dtype through to a kernel of another. */
static bool is_good(const struct search *search, const struct sample *sample)
{
    const struct grade *grade = &sample->baseline[0];
    const struct case_input *first = array_begin(sample->spec.inputs);
    const struct tensor *tensor = first ? array_begin(first->value.tensors) : NULL;

    return grade_is_right(grade) && !blames_arguments(sample) && !sample->rejection &&
           (grade_is_sound(grade) || !search->has_found || search->is_faulty) &&
           (search->session->op.schema.outputs || !tensor ||
            kernel_handles(&grade->outcome.evidence, tensor->dtype));
}

static bool has_guessed_output(const struct grade *grade)
{
    EACH (const struct fault, fault, grade->outcome.faults)
        if (fault->cause && g_str_has_prefix(fault->cause, "guessed shape"))
            return true;
    return false;
}

static void note_failure(struct search *search, const struct sample *sample, struct guess guess,
                         guint next)
{
    const struct grade *grade = &sample->baseline[0];
    const struct fault *fault = faults_first_error(grade->outcome.faults);
    const char *why = fault               ? fault->message
                      : sample->rejection ? sample->rejection
                                          : grade->message;
    bool was_taken = grade->verdict != VERDICT_REFUSED && !sample->rejection;

    if (outcome_is_too_large(&grade->outcome))
        why = internf("above the instruction limit, with %s", effort_excess(&grade->outcome));
    if (outcome_is_too_large(&grade->outcome) && !search->costly.rank)
        search->costly = guess;
    if (why && (!search->complaint || was_taken > search->was_taken)) {
        search->complaint = internf("%s: %s", sample_label(sample), why);
        search->was_taken = was_taken;
    }
    while (has_guessed_output(grade) && ++guess.outputs < OUTPUTS_COUNT)
        g_array_insert_val(search->queue, next++, guess);
}

/* `next` is the first guess of the queue that is not in the batch. */
static bool try_batch(struct search *search, struct batch *batch, guint next, GError **err)
{
    if (!trial_establish(search->session, search->baseline, &batch->set, 0, err))
        return false;
    for (guint i = 0; i < batch->guesses->len && !search->has_found; i++) {
        const struct sample *sample = AT(batch->set.samples, struct sample, i);
        const struct grade *grade = &sample->baseline[0];

        if (grade->verdict == VERDICT_UNSUPPORTED && !outcome_is_too_large(&grade->outcome))
            return fail_at(err, STATUS_UNSUPPORTED, grade->outcome.at.file, grade->outcome.at.line,
                           "%s", grade->message);
        if (!is_good(search, sample)) {
            note_failure(search, sample, *AT(batch->guesses, struct guess, i), next);
            continue;
        }
        search->has_found = true;
        search->is_faulty = !grade_is_sound(grade);
        search->found = *AT(batch->guesses, struct guess, i);
        search->found_line = line_of(&sample->spec);
        search->pace.elements = sample_elements(sample);
        search->pace.instructions_per_element =
            (double)grade->outcome.instructions / (double)MAX(search->pace.elements, 1);
    }
    return true;
}

static bool try_costly(struct search *search, GError **err)
{
    g_auto(Batch) batch = {.set.skips_other_chip = true};

    g_clear_pointer(&search->tried, g_array_unref);
    search->complaint = NULL;
    add_guess(search, &batch, search->costly, trial_size, CASE_ELEMENT_LIMIT);
    return !batch.guesses || try_batch(search, &batch, 0, err);
}

/* In growing batches, since the first guess is usually right. Of an OpDef's typings two are enough
 * to try, as it lists only those that work. */
static bool find_guess(struct search *search, GError **err)
{
    const struct schema *schema = &search->session->op.schema;
    guint typings = schema->outputs ? MIN(typing_count(schema), 2) : typing_count(schema);

    for (guint next = 0, size = 1; !search->has_found && !search->is_over;
         size = MIN(4 * size, 32)) {
        g_auto(Batch) batch = new_batch();

        for (; next < search->queue->len && LENGTH(batch.guesses) < size && !search->is_over;
             next++) {
            struct guess guess = *AT(search->queue, struct guess, next);

            for (guess.typing = 0; guess.typing < typings && !search->is_over; guess.typing++) {
                add_guess(search, &batch, guess, trial_size, CASE_ELEMENT_LIMIT);
                EACH (const struct sample, sample, batch.set.samples)
                    search->is_over |= sample_elements(sample) > PINNED_FROM;
            }
        }
        if (batch.guesses && !try_batch(search, &batch, next, err))
            return false;
        search->is_over |= next == search->queue->len || LENGTH(search->tried) >= MOST_TRIES;
    }
    return search->has_found || !search->costly.rank || try_costly(search, err);
}

/* Adds a line for each size that works, with the typings in turn, until there are enough. A typing
 * that fails more often than not is dropped. */
static bool find_sizes(struct search *search, guint wanted, GArray **lines, GError **err)
{
    guint typings = typing_count(&search->session->op.schema);
    g_autofree int *failures = g_new0(int, typings);
    int64_t most_elements = MIN(effort_affordable(search->pace, CASE_INSTRUCTIONS), 1 << 25);
    struct guess guess = search->found;

    g_clear_pointer(&search->tried, g_array_unref);
    for (size_t next = 0; LENGTH(*lines) < wanted && next < G_N_ELEMENTS(sizes);) {
        g_auto(Batch) batch = new_batch();

        batch.set.patience_s = 0;
        for (; next < G_N_ELEMENTS(sizes) && LENGTH(*lines) + LENGTH(batch.guesses) < wanted;
             next++) {
            add_guess(search, &batch, guess, sizes[next], most_elements);
            do
                guess.typing = (guess.typing + 1) % typings;
            while (failures[guess.typing] > 0 && guess.typing != search->found.typing);
        }
        if (batch.guesses &&
            !trial_establish(search->session, search->baseline, &batch.set, 0, err))
            return false;
        for (guint i = 0; i < LENGTH(batch.guesses); i++) {
            const struct sample *sample = AT(batch.set.samples, struct sample, i);

            failures[AT(batch.guesses, struct guess, i)->typing] +=
                is_good(search, sample) ? -1 : 1;
            if (is_good(search, sample))
                strings_add(lines, line_of(&sample->spec));
        }
    }
    return true;
}

static GBytes *write_cases(struct search *search, GError **err)
{
    guint wanted = effort_case_count((double)search->pace.elements *
                                     (search->pace.instructions_per_element + ELEMENT_EFFORT));
    g_autoptr(GArray) lines = NULL;

    if (!find_sizes(search, wanted, &lines, err))
        return NULL;
    while (LENGTH(lines) < GENERATED_CASES)
        strings_add(&lines, search->found_line);
    char *text = g_strconcat(strings_join(lines, "\n"), "\n", NULL);

    return g_bytes_new_take(text, strlen(text));
}

GBytes *cases_generate(const struct session *session, const struct build *baseline, GError **err)
{
    const struct schema *schema = &session->op.schema;
    g_autoptr(SourceModel) source = session_read_source(session, session->project.root, err);

    if (!source)
        return NULL;
    g_autoptr(GPtrArray) entries =
        dry_run_entries(source, schema->name, LENGTH(schema->parameters));
    g_autoptr(GArray) queue = guesses_list(schema);
    struct search search = {session, baseline, {schema, entries}, .queue = queue};
    bool done = find_guess(&search, err);

    if (done && !search.has_found)
        done = fail_at(err, STATUS_BAD_INPUT, session->op.cases_file, 0,
                       "there are no cases, and the operator gets none of optim's guesses right "
                       "(%s). Write this file, with one case a line",
                       search.complaint ? search.complaint : "its kernel uses other dtypes");
    GBytes *text = done ? write_cases(&search, err) : NULL;

    g_clear_pointer(&search.tried, g_array_unref);
    return text;
}
