#include "orchestrator/gate/guess_search.h"

#include "orchestrator/gate/domain.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/trial.h"

enum {
    GUESS_SECONDS = 4,
    GUESS_INSTRUCTIONS = 1 << 25,
    MOST_CALLS = 192,
    FIRST_TYPINGS = 2, /* of an OpDef, which should list only those that work */
    MOST_TYPINGS = 6,
    FIRST_UNMENDED = 8, /* with none mended; then the dry run is of no help with this host */
    MOST_UNMENDED = 32,
    /* A guess is larger only where the host pins its sizes, and then another is no use. */
    PINNED_FROM = 1 << 22,
    MOST_RESULTS = 1 << 24, /* elements; with more, a guess is costly */
    FEWEST_ELEMENTS = 256,  /* in the largest tensor of a call that is worth timing */
};

/* How far a guess got. */
enum stop { STOP_NONE, STOP_AT_REFERENCE, STOP_AT_HOST, STOP_IN_KERNEL };

struct search {
    const struct session *session;
    const struct build *baseline;
    const struct host_checks *checks;
    uint64_t seed;
    GArray *queue; /* struct guess */
    guint next;    /* the first of them that is in no batch yet */
    GArray *tried; /* strings: cases */
    guint calls;
    int unmended;
    bool has_mended;
    bool is_over;
    /* Last resorts, with no rank if there is none: the first guess that passed the instruction
     * limit for guesses, and the first that was right but had hardly any elements. */
    struct guess costly, meagre;
    const char *complaint; /* about the first of the guesses that got furthest */
    enum stop furthest;
    struct guess launched; /* the first that got to the kernel, in any typing */
    bool is_costly_first;  /* none did before the costly one */

    bool has_found;
    struct found_guess found; /* until then, what may be put up with */
};

/* Samples, and the guess behind each. */
struct batch {
    struct sample_set set;
    GArray *guesses;
};

static struct sample_set new_set(void)
{
    return (struct sample_set){.patience_s = GUESS_SECONDS,
                               .instruction_limit = GUESS_INSTRUCTIONS,
                               .skips_other_chip = true};
}

static void batch_clear(struct batch *batch)
{
    sample_set_clear(&batch->set);
    g_clear_pointer(&batch->guesses, g_array_unref);
}
typedef struct batch Batch; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, batch_clear)

/* A dry run that fails is slow, so only so many may. */
static void note_dry_run(struct search *search, bool passes)
{
    search->has_mended |= passes;
    if (!passes && ++search->unmended == (search->has_mended ? MOST_UNMENDED : FIRST_UNMENDED))
        for (guint i = search->next; i < search->queue->len; i++)
            AT(search->queue, struct guess, i)->is_unmended = true;
}

/* Unless it comes to a case that has been tried. */
static void add_guess(struct search *search, struct batch *batch, struct guess guess)
{
    struct case_spec spec;
    bool passes = guess_case(search->checks, guess, outline_trial_size(guess.outline), &spec);
    g_autofree char *line = case_format(&spec);

    if (!guess.is_unmended)
        note_dry_run(search, passes);
    if (!strings_contain(search->tried, intern(line)) && case_size(&spec) <= CASE_ELEMENT_LIMIT) {
        strings_add(&search->tried, intern(line));
        sample_set_add(&batch->set, &spec, SAMPLE_SHAPE, search->seed);
        APPEND(&batch->guesses, &guess);
        search->is_over |= case_elements(&spec) > PINNED_FROM && !guess.forms &&
                           guess.outline.kind == OUTLINE_PLAIN;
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

static int64_t most_elements(const GArray *tensors)
{
    int64_t most = 0;

    EACH (const struct tensor, tensor, tensors)
        most = MAX(most, shape_elements(tensor->shape));
    return most;
}

static int64_t largest_of(const GArray *values)
{
    g_autoptr(GArray) tensors = values_tensors(values);

    return most_elements(tensors);
}

static bool has_empty_results(const struct sample *sample)
{
    g_autoptr(GArray) results = values_tensors(sample->baseline[0].outcome.results);

    return results->len > 0 && most_elements(results) == 0;
}

static bool is_meagre(const struct sample *sample)
{
    return largest_of(sample->call.arguments) < FEWEST_ELEMENTS &&
           largest_of(sample->baseline[0].outcome.results) < FEWEST_ELEMENTS;
}

/* A torch host may let any dtype through to a kernel of another. */
static bool is_right(const struct session *session, const struct sample *sample)
{
    const struct grade *grade = &sample->baseline[0];
    const struct case_input *first = array_begin(sample->spec.inputs);
    const struct tensor *tensor = first ? array_begin(first->value.tensors) : NULL;

    return grade_is_right(grade) && !blames_arguments(sample) && !sample->rejection &&
           !has_empty_results(sample) && !outputs_pass_reference(session, sample) &&
           (session->op.schema.outputs || !tensor ||
            kernel_handles(&grade->outcome.evidence, tensor->dtype));
}

bool guess_serves(const struct session *session, const struct found_guess *found,
                  const struct sample *sample)
{
    return is_right(session, sample) &&
           (found->is_faulty || grade_is_sound(&sample->baseline[0])) &&
           (found->is_meagre || !is_meagre(sample));
}

const char *guess_failure(const struct sample *sample)
{
    const struct grade *grade = &sample->baseline[0];
    const struct fault *fault = faults_first_error(grade->outcome.faults);

    if (outcome_is_too_large(&grade->outcome))
        return internf("above the instruction limit, with %s", effort_excess(&grade->outcome));
    if (has_empty_results(sample))
        return "its results have no elements";
    return fault ? fault->message : grade->message;
}

static void complain(struct search *search, const struct sample *sample, enum stop stop,
                     const char *why)
{
    if (why && stop > search->furthest) {
        search->complaint = internf("%s: %s", sample_label(sample), why);
        search->furthest = stop;
    }
}

static bool has_guessed_output(const struct grade *grade)
{
    EACH (const struct fault, fault, grade->outcome.faults)
        if (fault->cause && g_str_has_prefix(fault->cause, "guessed shape"))
            return true;
    return false;
}

static void note_costly(struct search *search, struct guess guess)
{
    if (search->costly.outline.rank)
        return;
    search->costly = guess;
    search->is_costly_first = search->furthest < STOP_IN_KERNEL;
}

/* What may mend a guess is tried next. */
static void note_failure(struct search *search, const struct sample *sample, struct guess guess)
{
    const struct grade *grade = &sample->baseline[0];
    struct guess ignoring = guess, heeding = guess;
    guint place = search->next;

    if (is_right(search->session, sample)) {
        search->meagre = search->meagre.outline.rank ? search->meagre : guess;
        return;
    }
    if (outcome_is_too_large(&grade->outcome))
        note_costly(search, guess);
    if (grade->verdict != VERDICT_REFUSED && !search->launched.outline.rank)
        search->launched = guess;
    complain(search, sample, grade->verdict == VERDICT_REFUSED ? STOP_AT_HOST : STOP_IN_KERNEL,
             grade_is_sound(grade) && outputs_pass_reference(search->session, sample)
                 ? "it writes more outputs than the reference returns. Return them all, or write "
                   "cases that mark the others `ignore`"
                 : guess_failure(sample));
    if (grade->verdict == VERDICT_REFUSED && grade->message &&
        guess_heed(&heeding, search->checks->schema, grade->message))
        g_array_insert_val(search->queue, place++, heeding);
    ignoring.ignored = ignored_after_call(search->session, sample, guess.ignored);
    if (ignoring.ignored != guess.ignored)
        g_array_insert_val(search->queue, place++, ignoring);
    while (!search->session->reference && has_guessed_output(grade) &&
           ++guess.outputs < OUTPUTS_COUNT)
        g_array_insert_val(search->queue, place++, guess);
}

/* Leaves in `batch` the guesses that the reference takes, which costs far less than a call. */
static bool screen(struct search *search, struct batch *batch, GError **err)
{
    const struct schema *schema = &search->session->op.schema;
    g_auto(Batch) asked = *batch;

    *batch = (struct batch){.set = {.patience_s = asked.set.patience_s,
                                    .instruction_limit = asked.set.instruction_limit,
                                    .skips_other_chip = true}};
    if (!inputs_plan(search->session, &asked.set, 0, true, err))
        return false;
    for (guint i = 0; i < asked.guesses->len; i++) {
        const struct sample *sample = AT(asked.set.samples, struct sample, i);
        struct guess guess = *AT(asked.guesses, struct guess, i);
        const char *why = sample->problem ? sample->problem : sample->rejection;

        if (!why && asked.set.instruction_limit && most_elements(sample->expected) > MOST_RESULTS) {
            note_costly(search, guess);
            continue;
        }
        if (why) {
            complain(search, sample, STOP_AT_REFERENCE, why);
            continue;
        }
        guess.ignored = guess.ignored ? guess.ignored : ignored_by_reference(schema, sample);
        ignored_mark(&sample_set_add(&batch->set, &sample->spec, SAMPLE_SHAPE, search->seed)->spec,
                     schema, guess.ignored);
        APPEND(&batch->guesses, &guess);
    }
    return true;
}

static void take(struct search *search, const struct sample *sample, struct guess guess)
{
    const struct grade *grade = &sample->baseline[0];
    double elements = (double)MAX(sample_elements(sample), 1);

    search->has_found = true;
    search->found = (struct found_guess){
        guess,
        {sample_elements(sample),
         .instructions_per_element = (double)grade->outcome.instructions / elements},
        .output_share = (double)largest_of(grade->outcome.results) / elements,
        .is_faulty = !grade_is_sound(grade),
        .is_meagre = is_meagre(sample),
    };
}

static bool check_support(const struct grade *grade, GError **err)
{
    return grade->verdict != VERDICT_UNSUPPORTED || outcome_is_too_large(&grade->outcome) ||
           fail_at(err, STATUS_UNSUPPORTED, grade->outcome.at.file, grade->outcome.at.line, "%s",
                   grade->message);
}

static bool try_batch(struct search *search, struct batch *batch, GError **err)
{
    if (batch->guesses && search->session->reference && !screen(search, batch, err))
        return false;
    if (batch->guesses && !trial_establish(search->session, search->baseline, &batch->set, 0, err))
        return false;
    search->calls += LENGTH(batch->guesses);
    for (guint i = 0; i < LENGTH(batch->guesses) && !search->has_found; i++) {
        const struct sample *sample = AT(batch->set.samples, struct sample, i);
        struct guess guess = *AT(batch->guesses, struct guess, i);

        if (!check_support(&sample->baseline[0], err))
            return false;
        if (guess_serves(search->session, &search->found, sample))
            take(search, sample, guess);
        else
            note_failure(search, sample, guess);
    }
    return true;
}

/* In growing batches, since the first guess is usually right. */
static bool try_queue(struct search *search, GError **err)
{
    const struct schema *schema = &search->session->op.schema;
    guint typings =
        schema->outputs ? MIN(typing_count(schema), FIRST_TYPINGS) : typing_count(schema);

    for (guint size = 1; !search->has_found && !search->is_over; size = MIN(4 * size, 32)) {
        g_auto(Batch) batch = {.set = new_set()};

        while (search->next < search->queue->len && LENGTH(batch.guesses) < size &&
               !search->is_over) {
            struct guess guess = *AT(search->queue, struct guess, search->next);

            search->next++;
            for (guess.typing = 0; guess.typing < typings && !search->is_over; guess.typing++)
                add_guess(search, &batch, guess);
        }
        if (!try_batch(search, &batch, err))
            return false;
        search->is_over |= search->next == search->queue->len || search->calls >= MOST_CALLS;
    }
    return true;
}

/* An OpDef may list dtypes that its kernel was not written for. */
static bool try_other_typings(struct search *search, GError **err)
{
    const struct schema *schema = &search->session->op.schema;
    g_auto(Batch) batch = {.set = new_set()};
    struct guess guess = search->launched;

    if (search->has_found || !guess.outline.rank || !schema->outputs)
        return true;
    for (guess.typing = FIRST_TYPINGS; guess.typing < MIN(typing_count(schema), MOST_TYPINGS);
         guess.typing++)
        add_guess(search, &batch, guess);
    return try_batch(search, &batch, err);
}

/* Within the simulator's own limits. */
static bool try_last_resort(struct search *search, struct guess guess, GError **err)
{
    g_auto(Batch) batch = {.set.skips_other_chip = true};

    if (search->has_found || !guess.outline.rank)
        return true;
    g_clear_pointer(&search->tried, g_array_unref);
    if (search->is_costly_first)
        search->furthest = STOP_NONE;
    add_guess(search, &batch, guess);
    return try_batch(search, &batch, err);
}

/* An exception of the reference seldom says what is wrong with a guess; the operator may. */
static bool ask_operator(struct search *search, GError **err)
{
    g_auto(Batch) batch = {.set = new_set()};

    g_clear_pointer(&search->tried, g_array_unref);
    add_guess(search, &batch, *AT(search->queue, struct guess, 0));
    search->complaint = internf("the reference takes none of them; on %s", search->complaint);
    if (!batch.guesses)
        return true;
    batch.set.is_hollow = true;
    g_autoptr(Grades) grades = trial_probe(search->session, search->baseline, &batch.set, err);
    const struct grade *grade = array_begin(grades);

    if (!grade || !check_support(grade, err))
        return false;
    if (grade->verdict == VERDICT_REFUSED)
        search->complaint =
            internf("%s: %s; and %s", sample_label(AT(batch.set.samples, struct sample, 0)),
                    grade->message, search->complaint);
    return true;
}

bool guess_search(const struct session *session, const struct build *baseline,
                  const struct host_checks *checks, uint64_t seed, struct found_guess *found,
                  GError **err)
{
    g_autoptr(GArray) queue = guesses_list(checks->schema);
    struct search search = {session, baseline, checks, seed, queue, .found.is_faulty = true};
    bool done = try_queue(&search, err) && try_last_resort(&search, search.costly, err) &&
                try_other_typings(&search, err);

    search.found.is_meagre |= !search.has_found;
    done = done && try_last_resort(&search, search.meagre, err) &&
           (search.has_found || search.furthest != STOP_AT_REFERENCE || ask_operator(&search, err));
    g_clear_pointer(&search.tried, g_array_unref);
    *found = search.found;
    return done &&
           (search.has_found ||
            fail_at(err, STATUS_BAD_INPUT, session->op.cases_file, 0,
                    "there are no cases, and the operator gets none of optim's guesses right (%s). "
                    "Write this file, with one case a line",
                    search.complaint ? search.complaint : "its kernel uses other dtypes"));
}
