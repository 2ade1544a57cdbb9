#include "orchestrator/gate/effort.h"

#include "base/request.h"
#include "orchestrator/gate/trial.h"

#include <math.h>

enum {
    LEAST_LIMIT = 1 << 24,
    EXAM_INSTRUCTIONS = 1 << 26, /* of one exam's new shapes of one kind */
    EXAM_ELEMENTS = 1 << 29,
    MOST_RESULTS = 1 << 24, /* elements, of a case of optim's own, unless the user's have more */
    CASES_EFFORT = 1 << 27,
    SLOWEST_INSTRUCTIONS_PER_SECOND = 10000000,
    BUSY_FROM = 1 << 20, /* instructions; with fewer, a kernel that is out of time is stuck */
    MARGIN = 4,          /* over an estimate */
    ENDLESS_FROM = 32,   /* times what is known to suffice */
    FEWEST_PACED = 4096, /* below this, starting the cores outweighs the elements */
};

static const char too_long[] = "it would take too long to simulate";

int64_t case_size(const struct case_spec *spec)
{
    int64_t elements = case_elements(spec);

    EACH (const struct case_output, output, spec->outputs)
        EACH (const struct tensor, tensor, output->has_shape ? output->tensors : NULL)
            elements += shape_elements(tensor->shape);
    return elements;
}

guint effort_case_count(double effort)
{
    return (guint)MIN(1 + CASES_EFFORT / effort, GENERATED_CASES);
}

static int64_t result_elements(const struct sample *sample)
{
    g_autoptr(GArray) results = values_tensors(sample->baseline[0].outcome.results);
    int64_t elements = 0;

    EACH (const struct tensor, tensor, results)
        elements += shape_elements(tensor->shape);
    return elements;
}

/* As a diagonal matrix does with its vector, or an outer product. */
static bool results_grow_fast(const struct sample *small, const struct sample *large)
{
    double growth = (double)sample_elements(large) / (double)MAX(sample_elements(small), 1);

    return growth >= 2 && result_elements(large) > sample_elements(large) &&
           (double)result_elements(large) > pow(growth, 1.5) * (double)result_elements(small);
}

struct pace effort_pace(const struct sample_set *set)
{
    const struct sample *small = NULL, *large = NULL;

    EACH (const struct sample, sample, set->samples) {
        if (!grade_finished(&sample->baseline[0]) || !sample_elements(sample))
            continue;
        if (!large || sample_elements(sample) > sample_elements(large))
            large = sample;
        if (!small || sample_elements(sample) < sample_elements(small))
            small = sample;
    }
    if (!large)
        return (struct pace){0};
    return (struct pace){sample_elements(large),
                         (double)large->baseline[0].outcome.instructions /
                             (double)MAX(sample_elements(large), FEWEST_PACED),
                         results_grow_fast(small, large) ? result_elements(large) : 0};
}

bool effort_results_fit(struct pace pace, int64_t elements)
{
    double growth = (double)elements / (double)MAX(pace.elements, 1);

    return (double)pace.squared_results * growth * growth <=
           (double)MAX(MOST_RESULTS, 2 * pace.squared_results);
}

int64_t effort_affordable(struct pace pace, int64_t instructions)
{
    return (int64_t)((double)instructions / MAX(pace.instructions_per_element, 0x1p-10));
}

bool effort_can_repeat(struct pace pace, const struct case_spec *spec, int times)
{
    return case_elements(spec) <= effort_affordable(pace, EXAM_INSTRUCTIONS / times);
}

static int64_t estimate(struct pace pace, const struct sample *sample)
{
    return (int64_t)(pace.instructions_per_element * (double)sample_elements(sample));
}

static void allow(struct sample_set *set, int64_t instructions)
{
    int64_t limit = MIN(LEAST_LIMIT + MARGIN * instructions, INSTRUCTION_LIMIT);

    set->instruction_limit = MAX(set->instruction_limit, limit);
    set->patience_s = MAX(set->patience_s, (double)limit / SLOWEST_INSTRUCTIONS_PER_SECOND);
}

struct sample_set effort_new_set(const struct sample_set *perf, double patience_s)
{
    struct sample_set set = {.patience_s = patience_s, .pace = perf->pace};
    int64_t least = INSTRUCTION_LIMIT;

    EACH (const struct sample, sample, perf->samples)
        if (grade_finished(&sample->baseline[0]))
            least = MIN(least, sample->baseline[0].outcome.instructions);
    allow(&set, perf->pace.elements ? least : 0);
    return set;
}

static int smallest_first(const void *a, const void *b)
{
    int64_t first = sample_elements(*(struct sample *const *)a);
    int64_t second = sample_elements(*(struct sample *const *)b);

    return (first > second) - (first < second);
}

static void ration_kind(struct sample_set *set, enum sample_kind kind)
{
    g_autoptr(GArray) shapes = NULL;
    int64_t instructions = 0, elements = 0;

    EACH (struct sample, sample, set->samples)
        if (sample->kind == kind)
            array_append(&shapes, &sample, sizeof(void *));
    if (shapes)
        g_array_sort(shapes, smallest_first);
    EACH (struct sample *, sample, shapes) {
        instructions += estimate(set->pace, *sample);
        elements += sample_elements(*sample);
        if (instructions > EXAM_INSTRUCTIONS || elements > EXAM_ELEMENTS)
            (*sample)->problem = too_long;
    }
}

/* Each kind has its own ration, or nearby shapes would crowd out those above a new threshold. */
void effort_ration(struct sample_set *set)
{
    EACH (struct sample, sample, set->samples)
        if (!effort_results_fit(set->pace, sample_elements(sample)))
            sample->problem = too_long;
    ration_kind(set, SAMPLE_SHAPE);
    ration_kind(set, SAMPLE_CONSTANT);
    EACH (const struct sample, sample, set->samples)
        if (!sample->problem)
            allow(set, estimate(set->pace, sample));
}

int64_t effort_allowance(const struct sample_set *set)
{
    int64_t most = 0;

    EACH (const struct sample, sample, set->samples)
        for (int chip = 0; chip < CHIP_COUNT; chip++)
            if (grade_finished(&sample->baseline[chip]))
                most = MAX(most, sample->baseline[chip].outcome.instructions);
    return MIN(MARGIN * (int64_t)LEAST_LIMIT + ENDLESS_FROM * most, INSTRUCTION_LIMIT);
}

static void make_endless(struct outcome *outcome, int64_t enough)
{
    struct fault fault = {
        FAULT_TIMEOUT, SEVERITY_ERROR, .at = outcome->at,
        .message = internf("the kernel has not ended after %.2g instructions, where %.2g should "
                           "do. Check the bounds and steps of its loops",
                           (double)outcome->instruction_limit, (double)enough)};

    outcome->status = CALL_ABORTED;
    faults_add(&outcome->faults, &fault);
}

/* Its time ran out before its instructions did, which only says that the machine is busy. */
static void make_too_large(struct outcome *outcome)
{
    for (guint i = LENGTH(outcome->faults); i-- > 0;)
        if (AT(outcome->faults, struct fault, i)->kind == FAULT_TIMEOUT) {
            g_array_remove_index(outcome->faults, i);
            outcome->status = CALL_UNSUPPORTED;
            outcome->message = too_long;
            outcome->instructions = outcome->instruction_limit + 1;
        }
}

void effort_tell_hang(const struct sample_set *set, const struct sample *sample,
                      struct outcome *outcome)
{
    bool has_run = grade_finished(&sample->baseline[0]) && sample->baseline[0].outcome.instructions;
    int64_t enough =
        has_run ? sample->baseline[0].outcome.instructions : estimate(set->pace, sample);
    int64_t done = MIN(outcome->instructions, outcome->instruction_limit);
    bool is_endless =
        (has_run || sample_elements(sample) <= set->pace.elements) && done >= ENDLESS_FROM * enough;

    if (is_endless && outcome_is_too_large(outcome))
        make_endless(outcome, enough);
    else if (!is_endless && !has_run && set->patience_s > 0 && done >= BUSY_FROM)
        make_too_large(outcome);
}

const char *effort_excess(const struct outcome *outcome)
{
    double limit = (double)outcome->instruction_limit;

    return outcome->instructions > outcome->instruction_limit + 1
               ? internf("about %.2g instructions, and the limit is %.2g",
                         (double)outcome->instructions, limit)
               : internf("more than %.2g instructions", limit);
}
