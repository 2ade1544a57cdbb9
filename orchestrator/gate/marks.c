#include "orchestrator/gate/marks.h"

#include "orchestrator/gate/trial.h"

/* A card is both chips. */
static const char *name_second_call(const struct marker *marker)
{
    return marker->chips[0] == marker->chips[1]
               ? "on its second call"
               : internf("on %d cores", marker->chips[1]->vector_cores);
}

/* Says which call of the newest row a message is about. */
static const char *describe_call(const struct marker *marker, const struct sample *sample, int chip,
                                 const char *message)
{
    return internf("%s [case %u: %s%s]", message, marker->precision->rows->len - 1,
                   sample_label(sample), chip ? internf(", %s", name_second_call(marker)) : "");
}

/* Starts the sample's row with what `grade` says. */
static struct precision_row *add_row(const struct marker *marker, const struct sample *sample,
                                     const struct grade *grade)
{
    g_autoptr(GArray) arguments = values_tensors(sample->call.arguments);
    struct precision_row row = {
        /* Stored rows have one kind for all that the operator need not take. */
        .kind = sample->kind == SAMPLE_MIXED ? SAMPLE_UNUSUAL : sample->kind,
        .fill = sample->fill,
        .shapes = sample_shapes(sample),
        .dtypes = sample_dtypes(sample),
        .verdict = grade->verdict,
        .message = grade->message,
        .counted = standing_counts(marker->standing, sample, 0),
        .by_reference = sample->reference_count > 0,
    };

    row.passed = row.counted;
    row.one_chip_only = row.counted && !standing_counts(marker->standing, sample, 1);
    EACH (const struct tensor, tensor, arguments)
        row.elements = MAX(row.elements, shape_elements(tensor->shape));
    if (grade_worst(grade))
        row.deviation = *grade_worst(grade);
    marker->precision->ran = true;
    return APPEND(&marker->precision->rows, &row);
}

static void fail_row(const struct marker *marker, struct precision_row *row, int chip,
                     enum verdict verdict, const char *message)
{
    row->counted = true;
    row->passed = false;
    row->verdict = verdict == VERDICT_PASS ? VERDICT_WRONG : verdict;
    row->message = chip ? internf("%s: %s", name_second_call(marker), message) : message;
}

static void add_fault(const struct marker *marker, const struct sample *sample, int chip,
                      struct fault fault)
{
    fault.message = describe_call(marker, sample, chip, fault.message);
    fault.has_case = true;
    fault.case_index = (int)marker->precision->rows->len - 1;
    faults_add(&marker->precision->faults, &fault);
}

/* Without a reference, two poisons are the only way to see a result that is garbage. */
static struct fault poison_fault(const struct grade *grade)
{
    struct fault fault = {FAULT_UNINITIALIZED, SEVERITY_ERROR, .at = grade_last_store(grade)};

    EACH (const struct deviation, deviation, grade_is_sound(grade) ? grade->deviations : NULL)
        if (deviation->left_out > 0)
            fault.message = internf("%" G_GINT64_FORMAT " elements of an output change with what "
                                    "memory held before the call. Fill a buffer before reading it",
                                    deviation->left_out);
    return fault;
}

static void add_baseline_faults(const struct marker *marker, const struct sample *sample)
{
    struct fault poison = poison_fault(&sample->baseline[0]);

    for (int chip = 0; chip < CHIP_COUNT; chip++)
        EACH (const struct fault, fault, sample->baseline[chip].outcome.faults)
            add_fault(marker, sample, chip, *fault);
    if (poison.message)
        add_fault(marker, sample, 0, poison);
}

void mark_baseline(const struct marker *marker, const struct sample *sample)
{
    struct precision_row *row = add_row(marker, sample, &sample->baseline[0]);
    const struct fault *fault = faults_first_error(sample->baseline[0].outcome.faults);

    if (!row->counted && fault && row->verdict < VERDICT_STOPPED) {
        row->verdict = VERDICT_WRONG;
        row->message = fault->message;
    }
    /* Faults of a call that nobody need make stay in its row. */
    if (sample_is_ordinary(sample))
        add_baseline_faults(marker, sample);
    else if (sample->rejection && !row->counted)
        row->verdict = VERDICT_INVALID;
}

void mark_verified(const struct marker *marker, const struct sample *sample)
{
    struct precision_row *row = add_row(marker, sample, &sample->baseline[0]);
    const char *garbage = poison_fault(&sample->baseline[0]).message;

    row->one_chip_only = false;
    if (sample->rejection) {
        row->counted = row->passed = false;
        row->verdict = VERDICT_INVALID;
        row->message = sample->rejection;
        return;
    }
    for (int chip = CHIP_COUNT - 1; chip >= 0; chip--) {
        const struct grade *grade = &sample->baseline[chip];
        const struct fault *fault = faults_first_error(grade->outcome.faults);
        /* A host may refuse a shape on one number of cores, but not the user's on the first. */
        bool must_take =
            sample->kind == SAMPLE_PERF && chip == 0 && grade->verdict != VERDICT_EMPTY;

        if (fault ||
            (grade->verdict != VERDICT_PASS && (grade->verdict <= VERDICT_STOPPED || must_take)))
            fail_row(marker, row, chip, grade->verdict, fault ? fault->message : grade->message);
    }
    if (garbage)
        fail_row(marker, row, 0, VERDICT_WRONG, garbage);
    add_baseline_faults(marker, sample);
}

struct objection mark_candidate(const struct marker *marker, const struct sample *sample,
                                const struct grade *const *grades)
{
    struct precision_row *row = add_row(marker, sample, grades[0]);
    struct objection first = {0};

    if (row->counted && sample->baseline[0].verdict == VERDICT_IMPRECISE)
        row->verdict = VERDICT_IMPRECISE;
    if (!row->counted && grade_is_sound(grades[0])) {
        row->passed = row->by_reference && row->verdict == VERDICT_PASS;
        row->newly_taken = !row->by_reference && sample->baseline[0].verdict == VERDICT_REFUSED;
    }
    /* Without a reference, it was compared with an answer that does not count. */
    if (!row->counted && !row->by_reference && row->verdict < VERDICT_STOPPED) {
        row->verdict = VERDICT_EMPTY;
        row->message = NULL;
    }
    for (int chip = 0; chip < CHIP_COUNT && !first.kind; chip++) {
        first = standing_object(marker->standing, sample, chip, grades[chip]);
        if (first.kind) {
            fail_row(marker, row, chip, grades[chip]->verdict, first.message);
            first.message = describe_call(marker, sample, chip, first.message);
        }
    }
    for (int chip = 0; chip < CHIP_COUNT && (sample_is_ordinary(sample) || first.kind); chip++)
        EACH (const struct fault, fault, grades[chip]->outcome.faults)
            add_fault(marker, sample, chip, *fault);
    return first;
}
