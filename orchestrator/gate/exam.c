#include "orchestrator/gate/exam.h"

#include "base/parallel.h"
#include "base/random.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/marks.h"
#include "orchestrator/gate/mixed.h"
#include "orchestrator/gate/presume.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/gate/unusual.h"
#include "orchestrator/gate/variants.h"

enum { LEAST_CASES = 30, SET_PERF = 0, SET_MADE = 1, SET_COUNT = 2 };

struct exam {
    const struct session *session;
    struct baseline *baseline;
    struct sample_set made;
    struct standing standing;
    const struct build *candidate;
    bool needs_full_count;                 /* LEAST_CASES, whatever they cost */
    bool presumes;                         /* see presume.h */
    bool is_in_doubt;                      /* its objection is to a presumed case */
    int sitting;                           /* the set that it is running */
    GArray *grades[SET_COUNT][CHIP_COUNT]; /* the candidate's */
};

static void exam_clear(struct exam *exam)
{
    sample_set_clear(&exam->made);
    standing_clear(&exam->standing);
    for (int set = 0; set < SET_COUNT; set++)
        for (int chip = 0; chip < CHIP_COUNT; chip++)
            grades_free(exam->grades[set][chip]);
}
typedef struct exam Exam; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exam, exam_clear)

static const struct sample_set *exam_set(const struct exam *exam, int set)
{
    return set == SET_PERF ? &exam->baseline->perf : &exam->made;
}

static int smallest_first(const void *a, const void *b)
{
    int64_t first = case_elements(a), second = case_elements(b);

    return (first > second) - (first < second);
}

static bool establish(struct exam *exam, size_t first, GError **err)
{
    struct baseline *baseline = exam->baseline;

    if (!inputs_plan(exam->session, &exam->made, first, true, err))
        return false;
    /* Its sizes may not go together at all, and then the baseline's outputs mean nothing. */
    EACH (struct sample, sample, exam->made.samples)
        if (sample->kind == SAMPLE_MIXED && sample->rejection)
            sample->problem = sample->rejection;
    if (exam->presumes)
        presume(baseline->proofs, &exam->made, first);
    if (!trial_establish(exam->session, baseline->build, &exam->made, first, err))
        return false;
    presume_learn(&baseline->proofs, &exam->made);
    return true;
}

/* Fresh values make up the number, on the shapes that count: of many, on the smallest. */
static bool top_up(struct exam *exam, uint64_t seed, GError **err)
{
    GArray *usable = NULL;
    guint first = LENGTH(exam->made.samples), counted = 0;

    for (int set = SET_COUNT - 1; set >= 0; set--)
        EACH (const struct sample, sample, exam_set(exam, set)->samples)
            if (standing_counts(&exam->standing, sample, 0) && !sample->rejection) {
                counted += !sample->original;
                if (sample->fill == FILL_RANDOM && sample_is_ordinary(sample))
                    record_copy(&case_spec_type, APPEND(&usable, &sample->spec), &sample->spec);
            }
    if (usable)
        g_array_sort(usable, smallest_first);
    /* More values on a costly shape would tell a run nothing new about its baseline. */
    if (usable && !exam->needs_full_count &&
        !effort_can_repeat(exam->made.pace, AT(usable, struct case_spec, 0), LEAST_CASES))
        counted = LEAST_CASES;
    for (guint i = 0; usable && counted + i < LEAST_CASES; i++) {
        struct random random = random_stream(seed, i + 1);

        sample_set_add(&exam->made, AT(usable, struct case_spec, i % MIN(usable->len, 4)),
                       SAMPLE_FRESH, random_next(&random));
    }
    record_list_free(&case_spec_type, &usable);
    return first == LENGTH(exam->made.samples) || establish(exam, first, err);
}

/* With no reference, its outputs would be the standard. A card may give the same garbage twice. */
static bool gives_garbage(const struct exam *exam, const struct sample *sample)
{
    EACH (const struct fault, fault, sample->baseline[0].outcome.faults)
        if (fault->severity == SEVERITY_ERROR &&
            (fault->kind == FAULT_UNINITIALIZED || fault->kind == FAULT_CORE_RACE))
            return !sample->reference_count && !standing_counts(&exam->standing, sample, 0);
    return false;
}

/* A card may get right what stops the simulator, so an ordinary case must stop there itself. */
static void keep_from_card(const struct exam *exam, struct sample *sample, const char *key)
{
    struct baseline *baseline = exam->baseline;
    bool is_card = !baseline->backend->facts.simulated;
    bool stops = sample->baseline[0].verdict == VERDICT_STOPPED;

    if ((stops && (is_card || !sample_is_ordinary(sample))) || gives_garbage(exam, sample))
        strings_add_once(&baseline->unfit, key);
    if (is_card && (strings_contain(baseline->unfit, key) ||
                    (baseline->scout && strings_contain(baseline->scout->unfit, key))))
        sample->problem = "the baseline has a fault on it";
}

/* A case on which the baseline never ends is waited for once, and not given to a candidate. */
static void set_failures_aside(struct exam *exam)
{
    struct baseline *baseline = exam->baseline;

    EACH (struct sample, sample, exam->made.samples) {
        const char *key = sample_key(sample);

        keep_from_card(exam, sample, internf("%d %s", sample->kind, key));
        if (grade_timed_out(&sample->baseline[0]) || grade_timed_out(&sample->baseline[1]))
            strings_add_once(&baseline->hangs, key);
        if (strings_contain(baseline->hangs, key) ||
            (baseline->scout && strings_contain(baseline->scout->hangs, key)))
            sample->problem = "the baseline does not finish it";
    }
}

/* Probing looks for the limits by passing them, so the simulator does it if it can. */
static struct baseline *prober_of(const struct exam *exam)
{
    return exam->baseline->scout ? exam->baseline->scout : exam->baseline;
}

/* Makes the cases and runs the baseline on them. `request` needs its evidence, fills and seed. */
static bool set_exam(struct exam *exam, struct variant_request request, GError **err)
{
    const struct session *session = exam->session;
    struct baseline *baseline = exam->baseline, *prober = prober_of(exam);

    if (!prober->has_domain && !domain_probe(session, prober->build, &prober->perf,
                                             prober->patience_s, &prober->domain, err))
        return false;
    prober->has_domain = true;
    if (exam->candidate &&
        !leeway_probe(session, prober->build, effort_new_set(&prober->perf, prober->patience_s),
                      &prober->domain, err))
        return false;
    request.domain = &prober->domain;
    request.chips = baseline->backend->chips;
    exam->made = effort_new_set(&baseline->perf, baseline->patience_s);
    variants_add(&exam->made, &request);
    if (request.fill_end == FILL_COUNT)
        unusual_add(&exam->made, session, request.domain, request.seed);
    if (exam->candidate)
        mixed_add(&exam->made, &request, &baseline->perf);
    effort_ration(&exam->made);
    set_failures_aside(exam);
    presume_learn(&baseline->proofs, &baseline->perf);
    if (!establish(exam, 0, err))
        return false;
    set_failures_aside(exam);
    standing_add(&exam->standing, &exam->made);
    return top_up(exam, request.seed, err);
}

static void list_ignored(GArray **names, const struct schema *schema, const GArray *cases)
{
    for (guint i = 0; i < LENGTH(schema->outputs); i++)
        EACH (const struct case_spec, spec, cases) {
            const struct case_output *stated = case_output(spec, schema, i);

            if (stated && stated->is_ignored)
                strings_add_once(names, AT(schema->outputs, struct parameter, i)->name);
        }
}

static struct marker start_marking(const struct exam *exam, struct precision *precision)
{
    list_ignored(&precision->ignored_outputs, &exam->session->op.schema, exam->baseline->cases);
    EACH (const char *, name, prober_of(exam)->domain.unchecked_dtypes)
        strings_add(&precision->unchecked_dtypes, *name);
    return (struct marker){precision, &exam->standing, exam->baseline->backend->chips};
}

bool exam_baseline(const struct session *session, struct baseline *baseline,
                   enum exam_purpose purpose, struct precision *precision, GError **err)
{
    g_auto(Exam) exam = {session, baseline, .needs_full_count = purpose == EXAM_VERIFY};
    GArray *evidence = baseline_evidence(&baseline->perf);
    struct random random = random_stream(session->project.config.seed, 1);
    struct variant_request request = {
        .evidence = evidence, .fill_end = FILL_COUNT, .seed = random_next(&random)};
    bool hangs = false;

    /* Values that make_inputs() did not make may be ones that the operator need not take. */
    bool are_special =
        reference_makes_inputs(session->reference) && !reference_is_model(session->reference);

    if (purpose == EXAM_VERIFY)
        request.fill_end = are_special ? FILL_ZERO : FILL_FIRST_HARSH;
    EACH (const struct sample, sample, baseline->perf.samples)
        hangs |= grade_timed_out(&sample->baseline[0]);
    standing_add(&exam.standing, &baseline->perf);
    /* More cases would only wait for the same time-out again. */
    bool done = hangs || set_exam(&exam, request, err);

    record_list_free(&evidence_type, &evidence);
    *precision = (struct precision){0};
    if (!done)
        return false;
    struct marker marker = start_marking(&exam, precision);

    for (int set = 0; set < SET_COUNT; set++)
        EACH (const struct sample, sample, exam_set(&exam, set)->samples)
            (purpose == EXAM_VERIFY ? mark_verified : mark_baseline)(&marker, sample);
    return true;
}

static bool sit_chip(void *context, size_t chip, GError **err)
{
    struct exam *exam = context;

    exam->grades[exam->sitting][chip] =
        trial_run(exam->session, exam->candidate, exam_set(exam, exam->sitting), (int)chip,
                  TRIAL_RESULTS, err);
    return exam->grades[exam->sitting][chip] != NULL;
}

static bool sit(struct exam *exam, int set, GError **err)
{
    exam->sitting = set;
    return parallel_for(CHIP_COUNT, trial_jobs(exam->session, exam->candidate), sit_chip, exam,
                        err);
}

static void mark_set(struct exam *exam, int set, const struct marker *marker,
                     struct exam_result *result)
{
    for (guint i = 0; i < LENGTH(exam->grades[set][0]); i++) {
        const struct sample *sample = AT(exam_set(exam, set)->samples, struct sample, i);
        const struct grade *grades[CHIP_COUNT];

        for (int chip = 0; chip < CHIP_COUNT; chip++)
            grades[chip] = AT(exam->grades[set][chip], struct grade, i);
        struct objection objection = mark_candidate(marker, sample, grades);
        const struct evidence *old = &sample->baseline[0].outcome.evidence;
        const struct evidence *new = &grades[0]->outcome.evidence;

        /* What is wrong says more than what could not be run. */
        if (!result->objection.kind || (objection.kind && !objection_is_inability(objection) &&
                                        objection_is_inability(result->objection))) {
            result->objection = objection;
            exam->is_in_doubt = objection.kind && sample->is_presumed;
        }
        if (standing_counts(&exam->standing, sample, 0) && grade_finished(grades[0])) {
            record_copy(&evidence_type, APPEND(&result->baseline_evidence, old), old);
            record_copy(&evidence_type, APPEND(&result->candidate_evidence, new), new);
        }
    }
}

struct objection exam_object(const struct baseline *baseline, const struct sample *sample,
                             const struct grade *grade)
{
    /* Warnings wait for the whole exam, in which the baseline may show them too. */
    g_auto(Standing) standing = {.allows_warnings = true};

    standing_add(&standing, &baseline->perf);
    return standing_object(&standing, sample, 0, grade);
}

struct objection exam_perf_objection(const struct baseline *baseline, const GArray *grades)
{
    for (guint i = 0; i < grades->len; i++) {
        const struct sample *sample = AT(baseline->perf.samples, struct sample, i);
        struct objection objection = exam_object(baseline, sample, AT(grades, struct grade, i));

        if (objection.kind) {
            objection.message =
                internf("%s [case %u: %s]", objection.message, i, sample_label(sample));
            return objection;
        }
    }
    return (struct objection){0};
}

static bool examine(struct exam *exam, const struct exam_request *request,
                    struct exam_result *result, GError **err)
{
    exam->candidate = request->candidate;
    exam->needs_full_count = true;
    *result = (struct exam_result){0};
    standing_add(&exam->standing, &exam->baseline->perf);
    if (!sit(exam, SET_PERF, err))
        return false;
    /* What the user's own cases refute needs no more. */
    if (!exam_perf_objection(exam->baseline, exam->grades[SET_PERF][0]).kind) {
        GArray *evidence = grades_evidence(exam->grades[SET_PERF][0]);
        struct variant_request variants = {.evidence = evidence,
                                           .literals = request->literals,
                                           .fill_end = FILL_COUNT,
                                           .seed = request->seed};
        bool done = set_exam(exam, variants, err) && sit(exam, SET_MADE, err);

        record_list_free(&evidence_type, &evidence);
        if (!done)
            return false;
    }
    struct marker marker = start_marking(exam, &result->precision);

    for (int set = 0; set < SET_COUNT; set++)
        mark_set(exam, set, &marker, result);
    return true;
}

/* Whether the candidate failed in `brief` a call that the baseline has got right in `full`. */
static bool has_failed_fairly(const struct exam *brief, const struct exam *full)
{
    for (guint i = 0; i < MIN(LENGTH(brief->made.samples), LENGTH(full->made.samples)); i++) {
        const struct sample *first = AT(brief->made.samples, struct sample, i);
        const struct sample *again = AT(full->made.samples, struct sample, i);

        if (first->problem || first->seed != again->seed || sample_key(first) != sample_key(again))
            continue;
        for (int chip = 0; chip < CHIP_COUNT; chip++)
            if (standing_counts(&full->standing, again, chip) &&
                grade_is_flawless(&again->baseline[chip]) &&
                !grade_is_flawless(AT(brief->grades[SET_MADE][chip], struct grade, i)))
                return true;
    }
    return false;
}

bool exam_candidate(const struct session *session, struct baseline *baseline,
                    const struct exam_request *request, struct exam_result *result, GError **err)
{
    /* A card's baseline is also the control that shows the device to be well. */
    g_auto(Exam) brief = {session, baseline, .presumes = baseline->backend->facts.simulated};
    g_auto(Exam) full = {session, baseline, .presumes = false};

    if (!examine(&brief, request, result, err))
        return false;
    if (!brief.is_in_doubt)
        return true;
    g_auto(ExamResult) second = {0};

    if (!examine(&full, request, &second, err))
        return false;
    /* It is the baseline that is asked again: a change that fails only at times gains nothing. */
    if ((!second.objection.kind || objection_is_inability(second.objection)) &&
        has_failed_fairly(&brief, &full))
        return true;
    exam_result_clear(result);
    *result = second;
    second = (struct exam_result){0};
    return true;
}

void exam_result_clear(struct exam_result *result)
{
    record_clear(&precision_type, &result->precision);
    record_list_free(&evidence_type, &result->baseline_evidence);
    record_list_free(&evidence_type, &result->candidate_evidence);
}
