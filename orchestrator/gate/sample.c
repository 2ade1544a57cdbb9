#include "orchestrator/gate/sample.h"

#include "base/scratch.h"
#include "orchestrator/gate/stage.h"

const char *const sample_kind_names[] = {"perf",  "shape",   "constant", "boundary",
                                         "fresh", "unusual", "mixed",    NULL};
const char *const fill_names[] = {"random", "zeros", "negative", "small",   "large", "constant",
                                  "offset", "tiny",  "huge",     "nan-inf", NULL};
const char *const verdict_names[] = {"pass",        "imprecise", "wrong",   "stopped", "refused",
                                     "unsupported", "empty",     "invalid", NULL};

static const struct field grade_fields[] = {
    FIELD(struct grade, verdict, ENUM, verdict_names),
    FIELD(struct grade, message, STRING, NULL),
    FIELD_LIST(struct grade, deviations, RECORD, &deviation_type),
    FIELD(struct grade, outcome, RECORD, &outcome_type),
};
const struct record_type grade_type = RECORD_TYPE(struct grade, grade_fields);

void grade_clear(struct grade *grade)
{
    record_clear(&grade_type, grade);
}

/* A field that is missing here would be missing from the keys of remembered results. */
static const struct field sample_fields[] = {
    FIELD(struct sample, spec, RECORD, &case_spec_type),
    FIELD(struct sample, kind, ENUM, sample_kind_names),
    FIELD(struct sample, fill, ENUM, fill_names),
    FIELD(struct sample, seed, INT64, NULL),
    FIELD(struct sample, original, INT, NULL),
    FIELD(struct sample, call, RECORD, &call_type),
    FIELD_LIST(struct sample, to_draw, STRING, NULL),
    FIELD(struct sample, problem, STRING, NULL),
    FIELD(struct sample, rejection, STRING, NULL),
    FIELD(struct sample, reference_count, INT, NULL),
    FIELD_LIST(struct sample, expected, RECORD, &tensor_type),
    FIELD_LIST(struct sample, shadows, RECORD, &tensor_type),
    FIELD(struct sample, baseline[0], RECORD, &grade_type),
    FIELD(struct sample, baseline[1], RECORD, &grade_type),
    FIELD(struct sample, is_presumed, BOOL, NULL),
    FIELD(struct sample, origin, STRING, NULL),
};
const struct record_type sample_type = RECORD_TYPE(struct sample, sample_fields);

static const struct field set_fields[] = {
    FIELD_LIST(struct sample_set, samples, RECORD, &sample_type),
    FIELD(struct sample_set, instruction_limit, INT64, NULL),
    FIELD(struct sample_set, pace.elements, INT64, NULL),
    FIELD(struct sample_set, pace.instructions_per_element, DOUBLE, NULL),
    FIELD(struct sample_set, pace.squared_results, INT64, NULL),
    FIELD(struct sample_set, timing, RECORD, &timing_request_type),
    FIELD(struct sample_set, skips_other_chip, BOOL, NULL),
    FIELD(struct sample_set, is_hollow, BOOL, NULL),
};
const struct record_type sample_set_type = RECORD_TYPE(struct sample_set, set_fields);

struct sample *sample_set_add(struct sample_set *set, const struct case_spec *spec,
                              enum sample_kind kind, uint64_t seed)
{
    struct sample sample = {.kind = kind, .seed = seed};

    record_copy(&case_spec_type, &sample.spec, spec);
    return APPEND(&set->samples, &sample);
}

struct value *sample_add_argument(struct sample *sample, const struct schema *schema,
                                  const struct value *value)
{
    guint position = LENGTH(sample->call.arguments);
    struct value argument;

    record_copy(&value_type, &argument, value);
    argument.writable = AT(schema->parameters, struct parameter, position)->writable;
    return APPEND(&sample->call.arguments, &argument);
}

void sample_set_clear(struct sample_set *set)
{
    record_list_free(&sample_type, &set->samples);
    g_clear_pointer(&set->backlog, backlog_free);
    if (set->folder)
        scratch_discard(set->folder);
    set->folder = NULL;
}

GArray *values_tensors(const GArray *values)
{
    GArray *tensors = g_array_new(FALSE, TRUE, sizeof(struct tensor));

    EACH (const struct value, value, values)
        EACH (const struct tensor, tensor, value->tensors)
            APPEND(&tensors, tensor);
    return tensors;
}

static const char *describe(const struct sample *sample,
                            const char *(*describe_case)(const struct case_spec *))
{
    g_autoptr(GArray) inputs = NULL;

    if (!sample->call.arguments)
        return describe_case(&sample->spec);
    EACH (const struct value, argument, sample->call.arguments) {
        struct case_input input = {.value = *argument};

        APPEND(&inputs, &input);
    }
    return describe_case(&(struct case_spec){.inputs = inputs});
}

const char *sample_shapes(const struct sample *sample)
{
    return describe(sample, case_shapes);
}

const char *sample_dtypes(const struct sample *sample)
{
    return describe(sample, case_dtypes);
}

const char *sample_key(const struct sample *sample)
{
    g_autofree char *json = case_format(&sample->spec);

    return internf("%d %s", sample->fill, json);
}

int64_t sample_elements(const struct sample *sample)
{
    g_autoptr(GArray) tensors = values_tensors(sample->call.arguments);
    int64_t elements = 0;

    EACH (const struct tensor, tensor, tensors)
        elements += shape_elements(tensor->shape);
    return sample->call.arguments ? elements : case_elements(&sample->spec);
}

const char *sample_label(const struct sample *sample)
{
    const char *label = internf("%s %s", sample_shapes(sample), sample_dtypes(sample));

    return sample->fill == FILL_RANDOM ? label
                                       : internf("%s (%s)", label, fill_names[sample->fill]);
}
