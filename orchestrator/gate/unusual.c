#include "orchestrator/gate/unusual.h"

#include "base/random.h"
#include "orchestrator/gate/axes.h"
#include "orchestrator/gate/dtypes.h"
#include "orchestrator/gate/reference.h"

#include <math.h>

enum { CHANGES_OF_AN_INPUT = 2 };

static void add(struct sample_set *set, struct case_spec *spec, struct random *random)
{
    case_refresh(spec);
    sample_set_add(set, spec, SAMPLE_UNUSUAL, random_next(random));
}

/* Like the main tensor, or like one of its rows, as a weight or a bias is. Nothing says which an
 * optional tensor should be, but a row of indices could ask for a huge result. */
static bool supply_tensor(struct case_input *input, const struct tensor *main, int change)
{
    struct tensor tensor = {.dtype = main->dtype};

    if (change > 0 && !names_a_row(input->value.name))
        return false;
    for (guint i = change ? MAX(LENGTH(main->shape), 1) - 1 : 0; i < LENGTH(main->shape); i++)
        APPEND(&tensor.shape, AT(main->shape, int64_t, i));
    input->value.kind = VALUE_TENSOR;
    APPEND(&input->value.tensors, &tensor);
    return true;
}

static bool change_attribute(struct value *value, int change)
{
    EACH (double, real, value->reals) /* a tiny one is an epsilon, which must grow to show */
        *real = change ? -*real - 0.25 : fabs(*real) < 0.01 ? 0.125 : *real * 1.5;
    if (value->kind == VALUE_BOOL || value->kind == VALUE_INT) {
        int64_t *integer = AT(value->integers, int64_t, 0);

        if (*integer > -G_MAXINT64 && *integer < G_MAXINT64)
            *integer = value->kind == VALUE_BOOL ? !*integer : *integer + 1 - 2 * change;
        return value->kind == VALUE_INT || change == 0;
    }
    return value->reals != NULL;
}

/* With the schema's defaults spelt out, unless make_inputs() decides what a case means. */
static void spell_out(struct case_spec *spec, const struct session *session)
{
    GArray *bound = NULL;

    if (!reference_makes_inputs(session->reference) &&
        case_bind(spec, &session->op.schema, &bound, NULL)) {
        record_list_free(&case_input_type, &spec->inputs);
        spec->inputs = g_steal_pointer(&bound);
        spec->json = NULL;
    }
    record_list_free(&case_input_type, &bound);
}

/* An OpDef tells the dtypes that a supplied tensor may have beside those of `parent`. */
static void add_supplied(struct sample_set *set, const struct schema *schema,
                         const struct case_spec *parent, struct case_spec *supplied,
                         struct random *random)
{
    if (!combination_count(schema))
        add(set, supplied, random);
    for (guint k = 0; k < combination_count(schema); k++) {
        struct case_spec spec;

        if (!combination_is_usable(schema, k) || !case_has_combination(parent, schema, k))
            continue;
        record_copy(&case_spec_type, &spec, supplied);
        case_take_combination(&spec, schema, k);
        add(set, &spec, random);
        record_clear(&case_spec_type, &spec);
    }
}

static void add_changed_inputs(struct sample_set *set, const struct session *session,
                               const struct case_spec *parent, struct random *random)
{
    const GArray *parameters = session->op.schema.parameters;

    for (guint i = 0; i < CHANGES_OF_AN_INPUT * LENGTH(parent->inputs); i++) {
        guint index = i / CHANGES_OF_AN_INPUT;
        int change = (int)(i % CHANGES_OF_AN_INPUT);
        struct case_spec spec;

        record_copy(&case_spec_type, &spec, parent);
        struct case_input *input = AT(spec.inputs, struct case_input, index);
        bool is_left_out = input->value.kind == VALUE_NONE && !spec.json &&
                           index < LENGTH(parameters) &&
                           AT(parameters, struct parameter, index)->kind == VALUE_TENSOR;

        if (is_left_out && supply_tensor(input, case_main_tensor(parent), change))
            add_supplied(set, &session->op.schema, parent, &spec, random);
        else if (!is_left_out && change_attribute(&input->value, change))
            add(set, &spec, random);
        record_clear(&case_spec_type, &spec);
    }
}

/* Only a reference can tell whether the baseline minds strides. An OpDef never sees any. */
static void add_strided(struct sample_set *set, const struct session *session,
                        struct case_spec *spec, struct random *random)
{
    if (!session->reference || session->op.schema.outputs ||
        LENGTH(case_main_tensor(spec)->shape) < 2)
        return;
    /* The main tensor first, and then all of them. */
    ((struct tensor *)case_main_tensor(spec))->column_major = true;
    add(set, spec, random);
    EACH (struct case_input, input, spec->inputs)
        EACH (struct tensor, tensor, input->value.tensors)
            tensor->column_major = true;
    add(set, spec, random);
}

static void add_empty(struct sample_set *set, const struct case_spec *parent, const GArray *peers,
                      struct random *random)
{
    g_auto(Axes) axes = {0};
    struct case_spec spec;

    axes_find(&axes, parent, peers);
    struct axis *rows = axes_role(&axes, AXIS_OUTER);

    if (!rows && !(rows = axes_role(&axes, AXIS_INNER)))
        return;
    rows->size = 0;
    axes_apply(&axes, &spec);
    add(set, &spec, random);
    record_clear(&case_spec_type, &spec);
}

/* An OpDef may offer several dtypes of output for the same inputs. */
static void add_other_outputs(struct sample_set *set, const struct schema *schema,
                              const struct case_spec *parent, struct random *random)
{
    for (guint k = 0; k < combination_count(schema); k++) {
        struct case_spec spec;

        if (!combination_is_second_choice(schema, k) || !case_has_combination(parent, schema, k))
            continue;
        record_copy(&case_spec_type, &spec, parent);
        case_state_output_dtypes(&spec, schema, k);
        add(set, &spec, random);
        record_clear(&case_spec_type, &spec);
    }
}

void unusual_add(struct sample_set *set, const struct session *session, const struct domain *domain,
                 uint64_t seed)
{
    struct random random = random_stream(seed, G_MAXUINT64);

    EACH (const struct case_spec, small, domain->small) {
        struct case_spec spec;

        record_copy(&case_spec_type, &spec, small);
        spell_out(&spec, session);
        add_changed_inputs(set, session, &spec, &random);
        add_other_outputs(set, &session->op.schema, &spec, &random);
        add_strided(set, session, &spec, &random);
        record_clear(&case_spec_type, &spec);
        add_empty(set, small, domain->cases, &random);
    }
}
