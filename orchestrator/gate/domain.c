#include "orchestrator/gate/domain.h"

#include "base/parallel.h"
#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/dtypes.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/trial.h"

/* No row longer than this fits the UB in any dtype, so a kernel that takes it has no such limit. */
enum { LONGEST_ROW = 1 << 18, STEPS = 16, REFINEMENTS = 2, PROBE_ELEMENT_LIMIT = 1 << 21 };
enum { SMALL_INSTRUCTIONS = 1 << 21, PROBE_INSTRUCTIONS = 1 << 22 };

static const enum optim_dtype probed_dtypes[] = {
    OPTIM_FLOAT16, OPTIM_BFLOAT16, OPTIM_FLOAT32, OPTIM_FLOAT64, OPTIM_INT8,
    OPTIM_UINT8,   OPTIM_INT16,    OPTIM_INT32,   OPTIM_INT64,   OPTIM_BOOL,
};

bool kernel_handles(const struct evidence *evidence, enum optim_dtype dtype)
{
    bool only_moves_bytes = true;

    EACH (const struct site_stats, site, evidence->sites) {
        if (site->kind == SITE_HOST || site->kind == SITE_SYNC)
            continue;
        if (site->dtype == dtype && site->kind != SITE_VECTOR)
            return true;
        only_moves_bytes &= site->kind != SITE_VECTOR && dtype_size(site->dtype) == 1;
    }
    return only_moves_bytes;
}

struct prober {
    const struct session *session;
    const struct build *baseline;
    struct domain *domain;
    struct sample_set blank; /* what each batch of probes starts from */
};

/* One with a few thousand elements is preferred to a degenerate one. `best` may be NULL. */
static const struct case_spec *smaller(const struct case_spec *best, const struct case_spec *spec)
{
    enum { ENOUGH = 4096 };
    int64_t old = best ? case_elements(best) : 0, new = case_elements(spec);

    if (!case_main_tensor(spec))
        return best;
    return !best || (old < ENOUGH ? new > old : new >= ENOUGH &&new < old) ? spec : best;
}

/* The smallest of the cases whose main tensor has `dtype`, or of all for OPTIM_DTYPE_COUNT. */
static const struct case_spec *smallest_case(const GArray *cases, enum optim_dtype dtype)
{
    const struct case_spec *best = NULL;

    EACH (const struct case_spec, spec, cases)
        if (dtype == OPTIM_DTYPE_COUNT ||
            (case_main_tensor(spec) && case_main_tensor(spec)->dtype == dtype))
            best = smaller(best, spec);
    return best;
}

static void add_copy(GArray **list, const struct case_spec *spec)
{
    record_copy(&case_spec_type, APPEND(list, spec), spec);
}

/* The two below make the dtypes that the cases have typical, and add a probe for each other one. */

static void sort_dtypes(struct domain *domain, const struct case_spec *smallest,
                        struct sample_set *probes)
{
    for (int dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if (smallest_case(domain->cases, dtype))
            add_copy(&domain->typical, smallest_case(domain->cases, dtype));
    for (size_t i = 0; i < G_N_ELEMENTS(probed_dtypes); i++)
        if (!smallest_case(domain->cases, probed_dtypes[i]))
            case_retype(&sample_set_add(probes, smallest, SAMPLE_SHAPE, i)->spec, probed_dtypes[i]);
}

static void sort_combinations(struct domain *domain, const struct schema *schema,
                              const struct case_spec *smallest, struct sample_set *probes)
{
    for (guint k = 0; k < combination_count(schema); k++) {
        const struct case_spec *best = NULL;
        bool is_new = combination_is_usable(schema, k);

        EACH (const struct case_spec, spec, domain->cases)
            if (case_has_combination(spec, schema, k))
                best = smaller(best, spec);
        /* Two may differ only in outputs, or in inputs that the cases leave out. */
        EACH (const struct case_spec, known, domain->typical)
            is_new &= !case_has_combination(known, schema, k);
        EACH (const struct sample, known, probes->samples)
            is_new &= !case_has_combination(&known->spec, schema, k);
        if (is_new && best)
            add_copy(&domain->typical, best);
        else if (is_new)
            case_take_combination(&sample_set_add(probes, smallest, SAMPLE_SHAPE, k)->spec, schema,
                                  k);
    }
}

/* A reference's make_inputs may pay no heed to a case's dtypes. */
static bool has_argument_of(const struct sample *sample, enum optim_dtype dtype)
{
    g_autoptr(GArray) tensors = values_tensors(sample->call.arguments);

    EACH (const struct tensor, tensor, tensors)
        if (tensor->dtype == dtype)
            return true;
    return false;
}

/* An OpDef lists what it accepts, and a host that refuses some dtype means to accept the others.
 * One that refuses none has no check, and accepts only what its kernel is seen to handle. */
static bool probe_dtypes(const struct prober *prober, GError **err)
{
    struct domain *domain = prober->domain;
    const struct schema *schema = &prober->session->op.schema;
    const struct case_spec *smallest = smallest_case(domain->cases, OPTIM_DTYPE_COUNT);
    g_auto(SampleSet) set = prober->blank;
    bool has_check = false;

    if (!smallest)
        return true;
    for (guint k = 0; k < combination_count(schema); k++)
        has_check |= combination_is_usable(schema, k) && case_has_combination(smallest, schema, k);
    if (has_check)
        sort_combinations(domain, schema, smallest, &set);
    else
        sort_dtypes(domain, smallest, &set);
    g_autoptr(Grades) grades = trial_probe(prober->session, prober->baseline, &set, err);

    EACH (const struct grade, grade, grades)
        has_check |= grade->verdict == VERDICT_REFUSED;
    for (guint i = 0; i < LENGTH(grades); i++) {
        const struct grade *grade = AT(grades, struct grade, i);
        const struct case_spec *spec = &AT(set.samples, struct sample, i)->spec;
        enum optim_dtype dtype = case_main_tensor(spec)->dtype;

        if (grade->verdict == VERDICT_REFUSED || grade->verdict == VERDICT_INVALID ||
            !has_argument_of(AT(set.samples, struct sample, i), dtype))
            continue;
        if (has_check || (grade_is_sound(grade) && kernel_handles(&grade->outcome.evidence, dtype)))
            add_copy(&domain->typical, spec);
        else
            strings_add(&domain->unchecked_dtypes, dtype_names[dtype]);
    }
    return grades != NULL;
}

/* A search for one dtype's longest row: `low` runs, and `high` does not (0 while none has failed).
 */
struct bracket {
    struct axes axes;
    int64_t low, high;
    guint first, end; /* its samples in the present batch */
};

static void add_length(struct sample_set *set, struct bracket *bracket, int64_t length)
{
    struct case_spec spec;

    axes_role(&bracket->axes, AXIS_INNER)->size = length;
    axes_apply(&bracket->axes, &spec);
    if (effort_results_fit(set->pace, case_elements(&spec)) &&
        case_elements(&spec) <=
            MIN(PROBE_ELEMENT_LIMIT, effort_affordable(set->pace, PROBE_INSTRUCTIONS)))
        sample_set_add(set, &spec, SAMPLE_SHAPE, length);
    record_clear(&case_spec_type, &spec);
}

/* First doubles the length; then divides the gap into steps that keep rows aligned. */
static void add_lengths(struct sample_set *set, struct bracket *bracket, bool is_first_batch)
{
    int64_t step = MAX((bracket->high - bracket->low) / STEPS / 32 * 32, 32);

    bracket->first = LENGTH(set->samples);
    if (is_first_batch)
        for (int64_t length = 2 * bracket->low; length <= LONGEST_ROW; length *= 2)
            add_length(set, bracket, length);
    else
        for (int64_t length = bracket->low / 32 * 32 + step; length < bracket->high; length += step)
            add_length(set, bracket, length);
    bracket->end = LENGTH(set->samples);
}

static void narrow(struct bracket *bracket, const struct sample_set *set, const GArray *grades)
{
    for (guint i = bracket->first; i < bracket->end; i++) {
        const GArray *shape = case_main_tensor(&AT(set->samples, struct sample, i)->spec)->shape;
        int64_t length = *AT(shape, int64_t, shape->len - 1);

        if (!grade_is_sound(AT(grades, struct grade, i))) {
            bracket->high = length;
            return;
        }
        bracket->low = length;
    }
}

/* A change that needs more UB for each element of a row fails only near the baseline's limit. */
static bool probe_lengths(void *context, GError **err)
{
    const struct prober *prober = context;
    struct domain *domain = prober->domain;
    g_autoptr(GArray) brackets = NULL;
    bool done = true;

    EACH (const struct case_spec, spec, domain->typical) {
        struct bracket bracket = {0};

        axes_find(&bracket.axes, spec, domain->cases);
        EACH (struct axis, axis, bracket.axes.axes) {
            if (axis->role == AXIS_INNER)
                bracket.low = axis->size;
            if (axis->role == AXIS_OUTER)
                axis->size = MIN(axis->size, 2);
        }
        if (bracket.low > 0)
            APPEND(&brackets, &bracket);
        else
            axes_clear(&bracket.axes);
    }
    for (int batch = 0; done && batch <= REFINEMENTS; batch++) {
        g_auto(SampleSet) set = prober->blank;

        EACH (struct bracket, bracket, brackets)
            add_lengths(&set, bracket, batch == 0);
        g_autoptr(Grades) grades = trial_probe(prober->session, prober->baseline, &set, err);

        done = grades != NULL;
        EACH (struct bracket, bracket, done ? brackets : NULL)
            narrow(bracket, &set, grades);
    }
    EACH (struct bracket, bracket, brackets) {
        struct case_spec spec;

        axes_role(&bracket->axes, AXIS_INNER)->size = bracket->low;
        axes_apply(&bracket->axes, &spec);
        APPEND(&domain->longest, &spec);
        axes_clear(&bracket->axes);
    }
    return done;
}

static bool probe_small(const struct prober *prober, GError **err)
{
    struct domain *domain = prober->domain;
    g_auto(SampleSet) set = prober->blank;

    EACH (const struct case_spec, typical, domain->typical) {
        g_auto(Axes) axes = {0};
        struct case_spec spec;

        axes_find(&axes, typical, domain->cases);
        axes_shrink(&axes, axes_role(&axes, AXIS_OUTER) ? axes_role(&axes, AXIS_INNER) : NULL,
                    domain->small_elements);
        axes_apply(&axes, &spec);
        struct sample *sample = sample_set_add(&set, &spec, SAMPLE_SHAPE, LENGTH(set.samples));

        if (case_elements(&spec) == case_elements(typical))
            sample->problem = "it is small already";
        record_clear(&case_spec_type, &spec);
    }
    if (!set.samples)
        return true;
    if (!trial_establish(prober->session, prober->baseline, &set, 0, err))
        return false;
    for (guint i = 0; i < set.samples->len; i++) {
        const struct sample *sample = AT(set.samples, struct sample, i);
        bool serves = sample->baseline[0].verdict == VERDICT_PASS && !sample->rejection &&
                      grade_is_sound(&sample->baseline[0]);

        add_copy(&domain->small, serves ? &sample->spec : AT(domain->typical, struct case_spec, i));
    }
    return true;
}

static bool have_same_shapes(const struct grade *a, const struct grade *b)
{
    g_autoptr(GArray) first = values_tensors(a->outcome.results);
    g_autoptr(GArray) second = values_tensors(b->outcome.results);
    bool same = first->len == second->len;

    for (guint i = 0; same && i < first->len; i++)
        same = shape_equal(AT(first, struct tensor, i)->shape, AT(second, struct tensor, i)->shape);
    return same;
}

/* A stated shape can only be guessed to follow the inputs, so it is dropped if the reference gives
 * shapes, or if the operator infers the same and draws no warning for it. */
static bool probe_outputs(const struct prober *prober, const struct sample_set *perf, GError **err)
{
    const struct sample *stating = NULL;
    g_auto(SampleSet) set = prober->blank;
    bool are_given = prober->session->reference || !prober->session->op.schema.outputs;

    EACH (const struct sample, sample, perf->samples)
        if (case_states_shapes(&sample->spec) && grade_finished(&sample->baseline[0]) &&
            (!stating || sample_elements(sample) < sample_elements(stating)))
            stating = sample;
    if (stating && !are_given) {
        case_forget_output_shapes(&sample_set_add(&set, &stating->spec, SAMPLE_SHAPE, 0)->spec);
        if (!trial_establish(prober->session, prober->baseline, &set, 0, err))
            return false;
        const struct grade *grade = &AT(set.samples, struct sample, 0)->baseline[0];

        are_given = have_same_shapes(grade, &stating->baseline[0]) &&
                    LENGTH(grade->outcome.faults) <= LENGTH(stating->baseline[0].outcome.faults);
    }
    EACH (struct case_spec, spec, are_given ? prober->domain->cases : NULL)
        case_forget_output_shapes(spec);
    return true;
}

bool domain_probe(const struct session *session, const struct build *baseline,
                  const struct sample_set *perf, double patience_s, struct domain *domain,
                  GError **err)
{
    struct prober prober = {session, baseline, domain, effort_new_set(perf, patience_s)};

    prober.blank.skips_other_chip = true;
    *domain =
        (struct domain){.small_elements = CLAMP(effort_affordable(perf->pace, SMALL_INSTRUCTIONS),
                                                1024, SMALL_ELEMENTS)};
    EACH (const struct sample, sample, perf->samples)
        add_copy(&domain->cases, &sample->spec);
    if (!probe_outputs(&prober, perf, err) || !probe_dtypes(&prober, err))
        return false;
    struct side_task *lengths =
        side_task_start(probe_lengths, &prober, trial_jobs(session, baseline));

    return side_task_finish(lengths, probe_small(&prober, err), err);
}

void domain_clear(struct domain *domain)
{
    record_list_free(&case_spec_type, &domain->cases);
    record_list_free(&case_spec_type, &domain->typical);
    record_list_free(&case_spec_type, &domain->small);
    record_list_free(&case_spec_type, &domain->longest);
    g_clear_pointer(&domain->unchecked_dtypes, g_array_unref);
    leeway_clear(&domain->leeway);
}
