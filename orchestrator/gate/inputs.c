#include "orchestrator/gate/inputs.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/process.h"
#include "orchestrator/gate/draw.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/stage.h"

#include <string.h>

static const char with_expected[] = "inputs and expected outputs";

struct batch {
    const struct session *session;
    struct sample_set *set;
    size_t first;
};

static bool draw_arguments(const struct batch *batch, struct sample *sample, const char *prefix,
                           GError **err)
{
    const struct schema *schema = &batch->session->op.schema;
    GArray *bound = NULL;
    bool made = case_bind(&sample->spec, schema, &bound, err);
    uint64_t stream = 0;

    for (guint i = 0; made && i < LENGTH(bound); i++) {
        const struct case_input *input = AT(bound, struct case_input, i);
        const struct value *argument = sample_add_argument(sample, schema, &input->value);

        EACH (struct tensor, tensor, argument->tensors) {
            tensor->path = internf("%s-%d", prefix, (int)stream);
            made = made && tensor_draw(tensor, batch->set->is_hollow ? NULL : input, sample->fill,
                                       random_stream(sample->seed, stream++), err);
        }
    }
    record_list_free(&case_input_type, &bound);
    return made;
}

/* The reference made the arguments, and left some to be drawn again. */
static bool redraw_arguments(const struct batch *batch, struct sample *sample, GError **err)
{
    const GArray *arguments = sample->call.arguments;
    GArray *stated = NULL;
    uint64_t stream = 0;
    bool made = !reference_is_model(batch->session->reference) ||
                case_bind_partly(&sample->spec, &batch->session->op.schema, &stated, err);

    for (guint i = 0; made && i < LENGTH(arguments); i++) {
        const struct value *argument = AT(arguments, struct value, i);
        const struct case_input any = {0};

        if (strings_contain(sample->to_draw, argument->name))
            EACH (const struct tensor, tensor, argument->tensors)
                made =
                    made && tensor_draw(tensor, stated ? AT(stated, struct case_input, i) : &any,
                                        sample->fill, random_stream(sample->seed, stream++), err);
    }
    record_list_free(&case_input_type, &stated);
    return made;
}

static bool is_made_by_reference(const struct batch *batch)
{
    return reference_makes_inputs(batch->session->reference) && !batch->set->is_hollow;
}

static bool make_one(void *context, size_t index, GError **err)
{
    const struct batch *batch = context;
    struct sample *sample = AT(batch->set->samples, struct sample, batch->first + index);
    const char *prefix = internf("%s/input-%zu", batch->set->folder, batch->first + index);

    if (!interrupt_check(err))
        return false;
    if (sample->problem || sample->original)
        return true;
    return is_made_by_reference(batch) ? redraw_arguments(batch, sample, err)
                                       : draw_arguments(batch, sample, prefix, err);
}

/* The reference's tensors `first` to `end` are those of this output. */
static struct output_form output_form(const struct sample *sample, const struct case_output *stated,
                                      guint first, guint end)
{
    bool has_dtype = stated && stated->has_dtype && stated->tensors;
    enum optim_dtype dtype =
        has_dtype ? AT(stated->tensors, struct tensor, 0)->dtype : OPTIM_FLOAT32;
    struct output_form form = {.has_dtype = has_dtype,
                               .is_ignored = stated && stated->is_ignored,
                               .unless_written = stated && stated->unless_written};
    bool is_stated = stated && stated->has_shape;
    const GArray *tensors = is_stated ? stated->tensors : sample->expected;

    for (guint i = is_stated ? 0 : first; i < LENGTH(tensors) && (is_stated || i < end); i++) {
        struct tensor tensor = *AT(tensors, struct tensor, i);

        tensor.path = NULL;
        if (has_dtype)
            tensor.dtype = dtype;
        record_copy(&tensor_type, APPEND(&form.tensors, &tensor), &tensor);
    }
    return form;
}

/* Of the reference only shapes are passed on. A list takes the tensors that the others leave. */
static void add_output_forms(struct sample *sample, const struct schema *schema)
{
    guint surplus = sample->reference_count, first = 0;

    for (guint i = 0; i < LENGTH(schema->outputs); i++) {
        const struct case_output *stated = case_output(&sample->spec, schema, i);

        surplus -= surplus > 0 && !(stated && stated->is_ignored);
    }
    for (guint i = 0; i < LENGTH(schema->outputs); i++) {
        const struct case_output *stated = case_output(&sample->spec, schema, i);
        guint end = first + !(stated && stated->is_ignored);

        if (end > first && AT(schema->outputs, struct parameter, i)->kind == VALUE_TENSOR_LIST) {
            end += surplus;
            surplus = 0;
        }
        struct output_form form = output_form(sample, stated, first, end);

        APPEND(&sample->call.outputs, &form);
        first = end;
    }
}

static void share_values(struct sample *sample, const struct sample *original)
{
    record_copy(&call_type, &sample->call, &original->call);
    EACH (const struct tensor, tensor, original->expected)
        record_copy(&tensor_type, APPEND(&sample->expected, tensor), tensor);
    sample->reference_count = original->reference_count;
}

static bool speaks_of_memory(const char *message)
{
    return message && strstr(message, "memory");
}

static bool make_values(const struct stage *stage, struct sample_set *set, bool *is_chancy,
                        GError **err)
{
    const struct session *session = stage->session;
    size_t first = stage->first;
    struct batch batch = {session, set, first};

    if ((is_made_by_reference(&batch) && !reference_make_inputs(session, set, first, err)) ||
        !parallel_for(LENGTH(set->samples) - first, session->project.config.jobs, make_one, &batch,
                      err) ||
        (stage->name == with_expected && !reference_expect(session, set, first, err)))
        return false;
    for (size_t i = first; i < LENGTH(set->samples); i++) {
        struct sample *sample = AT(set->samples, struct sample, i);

        if (sample->original)
            share_values(sample, AT(set->samples, struct sample, sample->original - 1));
        else
            add_output_forms(sample, &session->op.schema);
        *is_chancy |= speaks_of_memory(sample->problem) || speaks_of_memory(sample->rejection);
    }
    return true;
}

bool inputs_plan(const struct session *session, struct sample_set *set, size_t first,
                 bool wants_expected, GError **err)
{
    bool asks =
        session->reference && !set->is_hollow && (wants_expected || session->op.schema.outputs);
    struct stage stage = {make_values, asks ? with_expected : "inputs", session, .first = first};

    set->valued_count = LENGTH(set->samples);
    return stage_pass(&stage, set, err);
}

bool inputs_make(const struct session *session, struct sample_set *set, size_t first,
                 bool wants_expected, GError **err)
{
    return inputs_plan(session, set, first, wants_expected, err) && stages_catch_up(set, err);
}
