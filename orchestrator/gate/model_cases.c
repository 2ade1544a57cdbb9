/* Sizes are tried from below, where a try is cheap: the first that the operator gets right settles
 * the mapping, and tells what larger ones will cost. */
#include "orchestrator/gate/model_cases.h"

#include "base/request.h"
#include "orchestrator/gate/dtypes.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/generate.h"
#include "orchestrator/gate/model.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/progress.h"

#include <math.h>

enum {
    OWN_EFFORT = 1 << 28,    /* up to here the Model's own shapes are kept: a few seconds a call */
    SHRUNK_EFFORT = 1 << 26, /* of the case that stands in for them */
    SMALL_EFFORT = 1 << 22,  /* of the other cases */
    WORK_PER_EFFORT = 16,    /* multiplications of the Model, in float64 */
    RUNG_STRIDE = 3,
    MOST_FAILURES = 6,
};

struct search {
    struct model_trial trial;
    struct answer mappings, ladders;
    GArray *tried; /* strings: sizes */
    int failures;  /* a costly one counts for several */

    /* The best try so far, and where it stands. */
    struct attempt base;
    const struct ladder *ladder;
    guint height;        /* the number of its rung; 0 is the Model's own size */
    struct attempt lead; /* the first case, if it is larger than the base */
    bool is_shrunk;
};

static void search_clear(struct search *search)
{
    record_clear(&answer_type, &search->mappings);
    record_clear(&answer_type, &search->ladders);
    g_clear_pointer(&search->tried, g_array_unref);
    attempt_clear(&search->base);
    attempt_clear(&search->lead);
}
typedef struct search Search; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static const struct rung *rung_at(const struct ladder *ladder, guint height)
{
    return AT(ladder->rungs, struct rung, height);
}

static bool try_sizes(const struct search *search, const char *sizes, int64_t limit, bool is_hollow,
                      struct attempt *attempt, GError **err)
{
    struct model_trial trial = search->trial;
    struct case_spec spec = {0};
    g_autoptr(GArray) settled = NULL;

    if (search->base.reach >= REACH_FAULTY) {
        strings_add(&settled, search->base.mapping);
        trial.mappings = settled;
    }
    trial.instruction_limit = limit;
    trial.is_hollow = is_hollow;
    model_case_set(&spec, "sizes", sizes);
    return model_try(&trial, &spec, attempt, err);
}

static void move_attempt(struct attempt *to, struct attempt *from)
{
    attempt_clear(to);
    *to = *from;
    *from = (struct attempt){0};
}

/* An error that the base has too is the operator's own at any size. */
static bool serves(const struct search *search, enum reach reach)
{
    return reach >= REACH_FAULTY && reach >= search->base.reach;
}

/* Makes a rung the base, if the operator gets further on it, or it serves as well. */
static bool try_rung(struct search *search, const struct ladder *ladder, guint height,
                     int64_t limit, GError **err)
{
    g_auto(Attempt) attempt = {0};

    if (!try_sizes(search, rung_at(ladder, height)->sizes, limit, false, &attempt, err))
        return false;
    if (attempt.reach != REACH_NOWHERE && attempt.reach != REACH_RIGHT)
        search->failures += 1 + (int)MIN(attempt.instructions / SMALL_EFFORT, MOST_FAILURES);
    if (!search->ladder || attempt.reach > search->base.reach || serves(search, attempt.reach) ||
        (attempt.reach == REACH_COSTLY && search->base.reach == REACH_COSTLY &&
         rung_at(ladder, height)->elements <= rung_at(search->ladder, search->height)->elements)) {
        move_attempt(&search->base, &attempt);
        search->ladder = ladder;
        search->height = height;
    }
    return true;
}

/* The lowest rung of each ladder, then higher ones: an operator may need some least size. */
static bool find_foothold(struct search *search, int64_t most_elements, int most_failures,
                          GError **err)
{
    search->failures = 0;
    for (guint up = 1; up < 64; up += RUNG_STRIDE)
        EACH (const struct ladder, ladder, search->ladders.ladders) {
            const struct rung *rung =
                up < ladder->rungs->len ? rung_at(ladder, ladder->rungs->len - up) : NULL;

            if (search->base.reach == REACH_RIGHT || search->failures >= most_failures)
                return true;
            if (!rung || rung->elements > most_elements ||
                strings_contain(search->tried, rung->sizes))
                continue;
            strings_add(&search->tried, rung->sizes);
            if (!try_rung(search, ladder, ladder->rungs->len - up, SHRUNK_EFFORT, err))
                return false;
        }
    return true;
}

static double effort_of(const struct attempt *attempt)
{
    return (double)attempt->instructions + (double)attempt->model_work / WORK_PER_EFFORT +
           ELEMENT_EFFORT * (double)case_size(&attempt->spec);
}

/* Of a higher rung on the base's ladder. Each step at least doubles the kernel's work. */
static double foresee(const struct search *search, guint height)
{
    double growth = (double)rung_at(search->ladder, height)->elements /
                    (double)MAX(rung_at(search->ladder, search->height)->elements, 1);

    return (double)search->base.instructions * MAX(growth, exp2(search->height - height)) +
           ELEMENT_EFFORT * (double)case_size(&search->base.spec) * growth;
}

static guint highest_within(const struct search *search, int64_t effort)
{
    guint height = search->height;

    while (height > 0 && foresee(search, height - 1) <= (double)effort)
        height--;
    return height;
}

/* Until further notice, sizes are passed over if the Model itself takes more effort; 0 is none. */
static void limit_model(struct search *search, int64_t effort)
{
    search->trial.work_limit = effort * WORK_PER_EFFORT;
}

/* Raises the base to the largest small case that the operator gets right. */
static bool climb(struct search *search, GError **err)
{
    limit_model(search, SMALL_EFFORT);
    for (guint height = highest_within(search, SMALL_EFFORT); height < search->height; height++)
        if (!try_rung(search, search->ladder, height, SHRUNK_EFFORT, err))
            return false;
    return true;
}

/* Such a call may meet the instruction limit before its fault, with the cores in another order. */
static bool was_stopped_late(const struct attempt *attempt)
{
    return attempt->was_stopped && attempt->instructions > SHRUNK_EFFORT / 2;
}

/* Whatever the operator makes of the Model's own shapes is the answer that the user asked for, so
 * they lead if they look affordable, and are neither refused nor past the instruction limit. */
static bool choose_lead(struct search *search, GError **err)
{
    struct attempt *lead = &search->lead;

    limit_model(search, OWN_EFFORT);
    if (search->height > 0 && foresee(search, 0) <= OWN_EFFORT) {
        if (!try_sizes(search, "{}", INSTRUCTION_LIMIT, true, lead, err))
            return false;
        if (lead->reach > REACH_COSTLY && !was_stopped_late(lead))
            return true;
    }
    search->is_shrunk = search->height > 0;
    limit_model(search, SHRUNK_EFFORT);
    for (guint height = MAX(highest_within(search, SHRUNK_EFFORT), 1);
         height < search->height && search->base.reach >= REACH_FAULTY; height++) {
        if (!try_sizes(search, rung_at(search->ladder, height)->sizes, OWN_EFFORT, false, lead,
                       err))
            return false;
        if (serves(search, lead->reach))
            return true;
    }
    attempt_clear(lead);
    return true;
}

static bool fail_search(const struct search *search, const struct attempt *own, GError **err)
{
    const char *file = search->trial.session->op.reference_file;
    const struct attempt *base = &search->base;
    const char *smaller =
        base->reach == REACH_COSTLY
            ? internf("the smallest that the operator takes, %s, take %s", case_shapes(&base->spec),
                      base->message)
            : internf("the operator takes none of the smaller ones that optim tried%s",
                      search->height && base->message ? internf(" (%s)", base->message) : "");

    if (!own->spec.inputs)
        return fail_at(err, STATUS_BAD_INPUT, file, 0, "%s", own->message);
    if (case_size(&own->spec) > CASE_ELEMENT_LIMIT)
        return fail_at(
            err, STATUS_BAD_INPUT, file, 0,
            "the Model's shapes, %s, are above the size limit of %d elements in all, and "
            "%s. Let the operator take smaller shapes",
            case_shapes(&own->spec), CASE_ELEMENT_LIMIT, smaller);
    if (was_stopped_late(own))
        return fail_at(err, STATUS_REJECTED, file, 0,
                       "the operator is right on no smaller shapes that optim tried, and fails on "
                       "the Model's own, %s: %s",
                       case_shapes(&own->spec), own->message);
    if (own->reach == REACH_COSTLY)
        return fail_at(err, STATUS_BAD_INPUT, file, 0,
                       "the Model's shapes, %s, are above the simulator's instruction limit (they "
                       "take %s), and %s. Let the operator take smaller shapes",
                       case_shapes(&own->spec), own->message, smaller);
    return fail_at(err, STATUS_BAD_INPUT, file, 0,
                   "the operator refuses the Model's arguments (%s), which are %s: %s. If it takes "
                   "others, say so under `operators: %s: binding:` in optim.yaml, as `<parameter>: "
                   "<a Python expression>`",
                   model_mapping_words(own->mapping), case_shapes(&own->spec), own->message,
                   search->trial.session->op.name);
}

/* No smaller size that is cheap to run has served, so anything within the simulator's limits will
 * do: a kernel may be written for the Model's shapes alone, whether or not its host says so. */
static bool settle_for_less(struct search *search, GError **err)
{
    g_auto(Attempt) own = {0};
    bool has_finished = search->base.reach >= REACH_WRONG;

    if (search->base.reach == REACH_COSTLY && search->height > 0 &&
        !try_rung(search, search->ladder, search->height, INSTRUCTION_LIMIT, err))
        return false;
    /* A kernel with a fixed number of turns costs no more on larger shapes, so even those that look
     * too costly get a short try. */
    bool looks_costly = has_finished && foresee(search, 0) > (double)INSTRUCTION_LIMIT;
    int64_t limit = looks_costly ? OWN_EFFORT : INSTRUCTION_LIMIT;

    if (search->base.reach >= REACH_FAULTY ||
        (looks_costly && rung_at(search->ladder, 0)->elements > OWN_EFFORT / ELEMENT_EFFORT))
        return true;
    /* If smaller shapes are past the limit, the Model's own need not be waited for. */
    bool is_hopeless = search->base.reach == REACH_COSTLY && search->height > 0;

    if (!try_sizes(search, "{}", is_hopeless ? 1 : limit, true, &own, err))
        return false;
    if (is_hopeless && own.reach == REACH_COSTLY)
        own.message = internf("more than %.2g instructions", (double)INSTRUCTION_LIMIT);
    /* Zeros do not tell mappings apart. */
    if (own.reach >= REACH_WRONG && search->trial.mappings->len > 1 &&
        effort_of(&own) <= OWN_EFFORT &&
        !try_sizes(search, "{}", INSTRUCTION_LIMIT, false, &own, err))
        return false;
    /* If its own are refused or had only a short try, the smaller shapes show what is wrong. */
    if (own.reach < REACH_WRONG && search->base.reach >= REACH_WRONG &&
        (own.reach == REACH_NOWHERE || looks_costly))
        return true;
    if (own.reach < REACH_WRONG || was_stopped_late(&own))
        return fail_search(search, &own, err);
    move_attempt(&search->base, &own);
    if (!search->ladder) /* there was no rung to try */
        search->ladder = AT(search->ladders.ladders, struct ladder, 0);
    search->height = 0;
    return true;
}

static bool find_sizes(struct search *search, GError **err)
{
    const struct ladder *first = AT(search->ladders.ladders, struct ladder, 0);

    if (rung_at(first, 0)->elements <= SMALL_EFFORT / ELEMENT_EFFORT) {
        limit_model(search, OWN_EFFORT);
        if (!try_rung(search, first, 0, SMALL_EFFORT, err))
            return false;
        if (search->base.reach >= REACH_WRONG)
            return true;
    }
    limit_model(search, 0);
    if (!find_foothold(search, SMALL_EFFORT / ELEMENT_EFFORT, MOST_FAILURES, err) ||
        !find_foothold(search, OWN_EFFORT / ELEMENT_EFFORT, 1, err))
        return false;
    if (search->base.reach != REACH_RIGHT && !settle_for_less(search, err))
        return false;
    return (search->base.reach < REACH_FAULTY || climb(search, err)) && choose_lead(search, err);
}

static bool describe_sizes(const struct search *search, const char *sizes, struct case_spec *spec,
                           const char **problem, GError **err)
{
    model_case_set(spec, "sizes", sizes);
    model_case_set(spec, "arguments", search->base.mapping);
    return model_describe(search->trial.session, spec, problem, err);
}

/* Cases somewhat smaller than the base, with the combinations of dtypes in turn, and the values
 * that they will have from that place in the file on. */
static bool add_neighbours(const struct search *search, guint place, guint count,
                           struct sample_set *set, GError **err)
{
    const struct schema *schema = &search->trial.session->op.schema;
    g_autoptr(GArray) sizes = NULL;

    EACH (const char *, each, rung_at(search->ladder, search->height)->nearby)
        strings_add(&sizes, *each);
    for (guint height = search->height + 1; height < search->ladder->rungs->len; height++)
        strings_add_once(&sizes, rung_at(search->ladder, height)->sizes);
    for (guint i = 0; i < MIN(count, LENGTH(sizes)); i++) {
        struct sample *sample =
            sample_set_add(set, &(struct case_spec){0}, SAMPLE_FRESH,
                           generated_case_seed(search->trial.session, place + i));
        guint k = i % MAX(combination_count(schema), 1);

        if (!describe_sizes(search, *AT(sizes, const char *, i), &sample->spec, &sample->problem,
                            err))
            return false;
        record_list_free(&case_output_type, &sample->spec.outputs);
        if (combination_count(schema) > 1 && combination_is_usable(schema, k))
            case_take_combination(&sample->spec, schema, k);
    }
    return !set->samples ||
           trial_establish(search->trial.session, search->trial.baseline, set, 0, err);
}

static void add_line(GString *lines, const struct case_spec *spec, const char *shrunk_from)
{
    struct case_spec line = {.json = spec->json};

    if (shrunk_from)
        case_set_key(&line, "shrunk_from", internf("\"%s\"", shrunk_from));
    g_string_append_printf(lines, "%s\n", line.json);
}

static bool write_cases(const struct search *search, const char *shrunk_from, GString *lines,
                        GError **err)
{
    g_auto(SampleSet) set = {.instruction_limit = OWN_EFFORT, .skips_other_chip = true};
    guint written = search->lead.mapping ? 2 : 1;
    guint count = MAX(effort_case_count(effort_of(&search->base)), written);

    if (search->lead.mapping)
        add_line(lines, &search->lead.spec, shrunk_from);
    add_line(lines, &search->base.spec, shrunk_from);
    if (search->base.reach >= REACH_FAULTY &&
        !add_neighbours(search, written, count - written, &set, err))
        return false;
    EACH (const struct sample, sample, set.samples)
        add_line(lines, serves(search, sample_reach(sample)) ? &sample->spec : &search->base.spec,
                 shrunk_from);
    for (written += LENGTH(set.samples); written < GENERATED_CASES; written++)
        add_line(lines, &search->base.spec, shrunk_from);
    return true;
}

GBytes *model_cases_generate(const struct session *session, const struct build *baseline,
                             GError **err)
{
    g_auto(Search) search = {.trial = {.session = session, .baseline = baseline}};
    g_autoptr(GString) lines = g_string_new("");
    g_auto(Attempt) own = {0};

    if (!model_ask(session, "mappings", &own.spec, &search.mappings, err) ||
        !model_ask(session, "ladders", &own.spec, &search.ladders, err))
        return NULL;
    search.trial.mappings = search.mappings.mappings;
    if (!find_sizes(&search, err) || !describe_sizes(&search, "{}", &own.spec, &own.message, err) ||
        !write_cases(&search, search.is_shrunk ? case_shapes(&own.spec) : NULL, lines, err))
        return NULL;
    model_note_mapping(search.base.mapping);
    if (search.base.reach < REACH_FAULTY)
        progress_note(SAY("cases.binding_doubt", WITH("op", "%s", session->op.name)));
    return g_string_free_to_bytes(g_steal_pointer(&lines));
}
