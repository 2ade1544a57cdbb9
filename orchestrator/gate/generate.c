#include "orchestrator/gate/generate.h"

#include "checkers/source/dry_run.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/guess_search.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/progress.h"

enum {
    CASE_INSTRUCTIONS = 1 << 23, /* as far as that can be foreseen */
    MOST_INSTRUCTIONS = 1 << 25,
    CASE_ELEMENTS = 1 << 25,
};

/* In order of preference: the later ones stand in for those that the operator does not take. */
static const struct size sizes[] = {
    {32, 1024},  {128, 1024},  {100, 4096}, {256, 2048}, {1000, 1024}, {512, 4096},
    {250, 8192}, {1024, 4096}, {512, 1024}, {2048, 256}, {1024, 256},  {512, 256},
    {256, 256},  {128, 256},   {64, 512},   {64, 256},   {32, 256},    {16, 256},
    {48, 256},   {96, 128},    {64, 128},   {32, 128},   {64, 64},     {32, 64},
    {8, 256},    {16, 128},    {16, 64},    {4, 256},    {8, 128},     {8, 64},
};

/* A place in the file decides a case's values, so a case is tried for one place, and keeps it. */
struct draft {
    const struct session *session;
    const struct build *baseline;
    const struct host_checks *checks;
    struct found_guess found;
    struct case_spec places[GENERATED_CASES]; /* no JSON while it is vacant */
    guint wanted;                             /* the later places only repeat */
    size_t next_size;
    guint next_typing;
    int *failures; /* of each typing, less its successes */
    GArray *tried; /* strings: cases */
    /* The cases have passed in one process and in their order: a host may keep state. */
    bool is_confirmed;
    const char *failure; /* the last one in the first place */
};

uint64_t generated_case_seed(const struct session *session, guint place)
{
    struct random random = case_seeds(session);

    for (guint i = 0; i < place; i++)
        random_next(&random);
    return random_next(&random);
}

struct random case_seeds(const struct session *session)
{
    return random_stream(session->project.config.seed, 0);
}

static void vacate(struct case_spec *place)
{
    record_clear(&case_spec_type, place);
    *place = (struct case_spec){0};
}

static void write_guess(const struct draft *draft, struct guess guess, struct size size,
                        struct case_spec *place)
{
    guess_case(draft->checks, guess, size, place);
    g_autofree char *line = case_format(place);

    place->json = intern(line);
}

/* The typings take turns, but one that fails more often than not is dropped. */
static guint take_typing(struct draft *draft)
{
    guint typing = draft->next_typing;

    do
        draft->next_typing = (draft->next_typing + 1) % typing_count(draft->checks->schema);
    while (draft->failures[draft->next_typing] > 0 &&
           draft->next_typing != draft->found.guess.typing);
    return typing;
}

/* Puts the next size that is new and can be afforded in `place`, if there is one. */
static bool propose(struct draft *draft, struct case_spec *place, guint *typing)
{
    int64_t most_elements = MIN(effort_affordable(draft->found.pace, CASE_INSTRUCTIONS),
                                (int64_t)(CASE_ELEMENTS / MAX(2 * draft->found.output_share, 1)));
    struct guess guess = draft->found.guess;

    while (draft->next_size < G_N_ELEMENTS(sizes)) {
        *typing = guess.typing = take_typing(draft);
        write_guess(draft, guess, sizes[draft->next_size++], place);
        if (!strings_contain(draft->tried, place->json) && case_size(place) <= most_elements) {
            strings_add(&draft->tried, place->json);
            return true;
        }
        vacate(place);
    }
    return false;
}

/* Calls the baseline on the places that have a bit in `chosen`, and vacates those that fail. */
static bool try_places(struct draft *draft, guint chosen, int64_t limit, GError **err)
{
    g_auto(SampleSet) set = {.instruction_limit = limit, .skips_other_chip = true};
    guint made = 0;

    for (guint i = 0; i < GENERATED_CASES; i++)
        if (chosen >> i & 1)
            sample_set_add(&set, &draft->places[i], SAMPLE_SHAPE,
                           generated_case_seed(draft->session, i));
    if (!trial_establish(draft->session, draft->baseline, &set, 0, err))
        return false;
    draft->is_confirmed = true;
    for (guint i = 0; i < GENERATED_CASES; i++) {
        if (!(chosen >> i & 1)) {
            draft->is_confirmed &= !draft->places[i].json;
            continue;
        }
        const struct sample *sample = AT(set.samples, struct sample, made);

        made++;
        if (guess_serves(draft->session, &draft->found, sample))
            continue;
        if (i == 0 && guess_failure(sample))
            draft->failure = internf("%s: %s", sample_label(sample), guess_failure(sample));
        draft->is_confirmed = false;
        vacate(&draft->places[i]);
    }
    return true;
}

static bool fill_vacancies(struct draft *draft, GError **err)
{
    for (;;) {
        guint typings[GENERATED_CASES] = {0}, chosen = 0;

        for (guint i = 0; i < draft->wanted; i++)
            if (!draft->places[i].json && propose(draft, &draft->places[i], &typings[i]))
                chosen |= 1U << i;
        if (!chosen)
            return true;
        if (!try_places(draft, chosen, MOST_INSTRUCTIONS, err))
            return false;
        for (guint i = 0; i < draft->wanted; i++)
            if (chosen >> i & 1)
                draft->failures[typings[i]] += draft->places[i].json ? -1 : 1;
    }
}

/* The guess that was found has passed with the values of the first place. */
static void lead_with_found(struct draft *draft)
{
    struct guess guess = draft->found.guess;

    write_guess(draft, guess, outline_trial_size(guess.outline), &draft->places[0]);
    draft->is_confirmed = false;
    for (guint i = 1; i < GENERATED_CASES; i++)
        if (draft->places[i].json == draft->places[0].json)
            vacate(&draft->places[i]);
}

static guint taken_places(const struct draft *draft)
{
    guint taken = 0;

    for (guint i = 0; i < GENERATED_CASES; i++)
        taken |= (draft->places[i].json ? 1U : 0) << i;
    return taken;
}

static bool settle(struct draft *draft, GError **err)
{
    for (bool has_led = false; !draft->is_confirmed;) {
        if (!fill_vacancies(draft, err))
            return false;
        if (!draft->places[0].json && has_led)
            return fail_at(err, STATUS_BAD_INPUT, draft->session->op.cases_file, 0,
                           "there are no cases, and the operator got one of optim's guesses right "
                           "once, but not again (%s). Write this file, with one case a line",
                           draft->failure ? draft->failure : "it may keep state between calls");
        if (!draft->places[0].json) {
            lead_with_found(draft);
            has_led = true;
        }
        if (!draft->is_confirmed && !try_places(draft, taken_places(draft), 0, err))
            return false;
    }
    return true;
}

/* A line that repeats an earlier one shares its values. */
static GBytes *format_cases(const struct draft *draft)
{
    GString *text = g_string_new("");
    g_autoptr(GArray) earlier = NULL;

    for (guint i = 0; i < GENERATED_CASES; i++) {
        if (draft->places[i].json)
            strings_add(&earlier, draft->places[i].json);
        g_string_append_printf(text, "%s\n",
                               draft->places[i].json
                                   ? draft->places[i].json
                                   : *AT(earlier, const char *, i % earlier->len));
    }
    return g_string_free_to_bytes(text);
}

static void note_doubts(const struct session *session, const struct found_guess *found)
{
    if (found->guess.ignored)
        progress_note(
            SAY("cases.ignored_unwritten",
                WITH("outputs", "%s", ignored_names(&session->op.schema, found->guess.ignored))));
    if (found->is_meagre)
        progress_note(text_lookup("cases.meagre"));
}

GBytes *cases_generate(const struct session *session, const struct build *baseline, GError **err)
{
    const struct schema *schema = &session->op.schema;
    g_autoptr(SourceModel) source = session_read_source(session, session->project.root, err);

    if (!source)
        return NULL;
    g_autoptr(GPtrArray) entries =
        dry_run_entries(source, schema->name, LENGTH(schema->parameters));
    g_autofree int *failures = g_new0(int, typing_count(schema));
    const struct host_checks checks = {schema, entries};
    struct draft draft = {session, baseline, &checks, .failures = failures};

    if (!guess_search(session, baseline, &checks, generated_case_seed(session, 0), &draft.found,
                      err))
        return NULL;
    draft.next_typing = draft.found.guess.typing;
    draft.wanted = effort_case_count((double)draft.found.pace.elements *
                                     (draft.found.pace.instructions_per_element + ELEMENT_EFFORT));
    GBytes *text = settle(&draft, err) ? format_cases(&draft) : NULL;

    if (text)
        note_doubts(session, &draft.found);
    for (guint i = 0; i < GENERATED_CASES; i++)
        vacate(&draft.places[i]);
    g_clear_pointer(&draft.tried, g_array_unref);
    return text;
}
