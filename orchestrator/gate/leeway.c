#include "orchestrator/gate/leeway.h"

#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/domain.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/trial.h"

enum { MOST_AXES = 8, MOST_ELEMENTS = 1 << 20, MOST_INSTRUCTIONS = 1 << 22 };
/* The calls for one axis. */
enum { AT_OWN, AT_DOUBLE, AT_HALF, STEP_COUNT };

struct inquiry {
    const struct session *session;
    const struct build *baseline;
    struct sample_set blank;
    struct leeway *leeway;
    struct axes axes;
    int64_t own[MOST_AXES];
    bool is_answered[MOST_AXES];
    guint count;
};

/* The axis at its own size, and no more than `rows` in the other outer ones. */
static void set_base(struct inquiry *inquiry, guint index, int64_t rows)
{
    for (guint i = 0; i < inquiry->count; i++) {
        struct axis *axis = AT(inquiry->axes.axes, struct axis, i);

        axis->size = inquiry->own[i];
        if (i != index && axis->role == AXIS_OUTER)
            axis->size = MIN(axis->size, rows);
    }
}

static void add_calls(struct inquiry *inquiry, struct sample_set *set, guint index, int64_t rows)
{
    struct axis *axis = AT(inquiry->axes.axes, struct axis, index);
    int64_t own = inquiry->own[index];
    const int64_t sizes[STEP_COUNT] = {own, 2 * own, (own + 1) / 2};

    set_base(inquiry, index, rows);
    for (int step = 0; step < STEP_COUNT; step++) {
        struct case_spec spec;

        axis->size = sizes[step];
        axes_apply(&inquiry->axes, &spec);
        struct sample *sample = sample_set_add(set, &spec, SAMPLE_MIXED, LENGTH(set->samples));

        if (inquiry->is_answered[index] || axis->role == AXIS_ATTRIBUTE ||
            case_elements(&spec) >
                MIN(MOST_ELEMENTS, effort_affordable(set->pace, MOST_INSTRUCTIONS)))
            sample->problem = "it is not asked";
        record_clear(&case_spec_type, &spec);
    }
}

static bool is_turned_down(const struct grade *grade)
{
    return grade->verdict != VERDICT_INVALID && !grade_is_sound(grade);
}

static void take_answer(struct inquiry *inquiry, guint index, int64_t rows,
                        const struct grade *grades)
{
    struct growth growth = {index, .ub_bytes = {grades[AT_OWN].outcome.evidence.ub_peak_bytes,
                                                grades[AT_DOUBLE].outcome.evidence.ub_peak_bytes}};

    if (!grade_is_sound(&grades[AT_OWN]))
        return;
    inquiry->is_answered[index] = true;
    if (is_turned_down(&grades[AT_DOUBLE]) && is_turned_down(&grades[AT_HALF]))
        APPEND(&inquiry->leeway->rigid, &inquiry->own[index]);
    if (!grade_is_sound(&grades[AT_DOUBLE]) || growth.ub_bytes[1] <= growth.ub_bytes[0])
        return;
    set_base(inquiry, index, rows);
    EACH (const struct axis, axis, inquiry->axes.axes)
        APPEND(&growth.sizes, &axis->size);
    APPEND(&inquiry->leeway->growths, &growth);
}

static bool ask(struct inquiry *inquiry, int64_t rows, GError **err)
{
    g_auto(SampleSet) set = inquiry->blank;
    bool has_calls = false;

    for (guint i = 0; i < inquiry->count; i++)
        add_calls(inquiry, &set, i, rows);
    EACH (const struct sample, sample, set.samples)
        has_calls |= !sample->problem;
    if (!has_calls)
        return true;
    g_autoptr(Grades) grades = trial_probe(inquiry->session, inquiry->baseline, &set, err);

    for (guint i = 0; grades && i < inquiry->count; i++)
        take_answer(inquiry, i, rows, AT(grades, struct grade, (size_t)STEP_COUNT * i));
    return grades != NULL;
}

static size_t width(const struct domain *domain, guint index)
{
    return dtype_size(case_main_tensor(AT(domain->typical, struct case_spec, index))->dtype);
}

bool leeway_probe(const struct session *session, const struct build *baseline,
                  struct sample_set blank, struct domain *domain, GError **err)
{
    struct leeway *leeway = &domain->leeway;
    struct inquiry inquiry = {session, baseline, blank, .leeway = leeway};

    if (leeway->is_known || !domain->typical)
        return true;
    for (guint i = 0; i < domain->typical->len; i++)
        if (width(domain, i) > width(domain, leeway->parent))
            leeway->parent = i;
    axes_find(&inquiry.axes, AT(domain->typical, struct case_spec, leeway->parent), domain->cases);
    inquiry.blank.skips_other_chip = true;
    inquiry.count = MIN(LENGTH(inquiry.axes.axes), MOST_AXES);
    for (guint i = 0; i < inquiry.count; i++)
        inquiry.own[i] = AT(inquiry.axes.axes, struct axis, i)->size;
    /* Few rows cost little, but the baseline may need the user's. */
    leeway->is_known = ask(&inquiry, 2, err) && ask(&inquiry, G_MAXINT64, err);
    axes_clear(&inquiry.axes);
    return leeway->is_known;
}

void leeway_clear(struct leeway *leeway)
{
    EACH (struct growth, growth, leeway->growths)
        g_array_unref(growth->sizes);
    g_clear_pointer(&leeway->growths, g_array_unref);
    g_clear_pointer(&leeway->rigid, g_array_unref);
}
