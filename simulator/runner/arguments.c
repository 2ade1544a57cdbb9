/* Loading a call's arguments. */
#include "simulator/runner/arguments.h"

#include "simulator/device/hollow.h"
#include "simulator/device/input_file.h"
#include "simulator/host/tensor.h"

/* Straight into device memory: a search loads the same large inputs hundreds of times. */
static bool load_tensor(struct optim_argument *item, const struct value *value, size_t index,
                        GError **err)
{
    const struct tensor *stored = AT(value->tensors, struct tensor, index);
    struct optim_ints sizes = {array_begin(stored->shape), LENGTH(stored->shape)};

    item->kind = OPTIM_ARGUMENT_TENSOR;
    item->tensor = tensor_new_unfilled(argument_tensor_name(value, index), sizes, stored->dtype);
    if (!item->tensor)
        return fail(err, STATUS_BAD_INPUT, "cannot load the argument %s", optim_refusal());
    for (int dim = 0; stored->column_major && dim < item->tensor->dims; dim++)
        item->tensor->strides[dim] =
            dim ? item->tensor->strides[dim - 1] * item->tensor->sizes[dim - 1] : 1;
    if (!value->writable)
        gm_declare_input(item->tensor->data);
    gm_mark(item->tensor->data, tensor_extent(item->tensor), true);
    return hollow_is_on || !optim_tensor_elements(item->tensor) ||
           input_file_load(item->tensor->data, stored->path, value->writable, err);
}

static bool load_item(struct optim_argument *item, const struct value *value, size_t index,
                      GError **err)
{
    item->name = value->name;
    if (index < LENGTH(value->tensors))
        return load_tensor(item, value, index, err);
    item->kind = OPTIM_ARGUMENT_SCALAR;
    if (index < LENGTH(value->reals)) {
        item->scalar =
            (struct optim_scalar){OPTIM_FLOAT64, {.real = *AT(value->reals, double, index)}};
    } else if (index < LENGTH(value->integers)) {
        int64_t integer = *AT(value->integers, int64_t, index);

        item->scalar = value->kind == VALUE_BOOL
                           ? (struct optim_scalar){OPTIM_BOOL, {.truth = integer != 0}}
                           : (struct optim_scalar){OPTIM_INT64, {.integer = integer}};
    } else {
        item->kind = value->string ? OPTIM_ARGUMENT_STRING : OPTIM_ARGUMENT_NONE;
        item->string = value->string;
    }
    return true;
}

static void make_list(struct optim_argument *list, const char *name, size_t count)
{
    *list = (struct optim_argument){.name = name,
                                    .kind = OPTIM_ARGUMENT_LIST,
                                    .items = g_new0(struct optim_argument, count),
                                    .count = count};
}

static bool load_value(struct optim_argument *argument, const struct value *value, GError **err)
{
    if (value->kind != VALUE_TENSOR_LIST && value->kind != VALUE_INT_LIST &&
        value->kind != VALUE_FLOAT_LIST)
        return load_item(argument, value, 0, err);
    make_list(argument, value->name,
              LENGTH(value->tensors) + LENGTH(value->integers) + LENGTH(value->reals));
    for (size_t i = 0; i < argument->count; i++)
        if (!load_item(&argument->items[i], value, i, err))
            return false;
    return true;
}

bool arguments_load(struct optim_argument *list, const struct call *call, GError **err)
{
    make_list(list, NULL, LENGTH(call->arguments));
    for (size_t i = 0; i < list->count; i++)
        if (!load_value(&list->items[i], AT(call->arguments, struct value, i), err))
            return false;
    return true;
}

void argument_clear(struct optim_argument *argument)
{
    for (size_t i = 0; i < argument->count; i++)
        argument_clear(&argument->items[i]);
    g_free(argument->items);
    optim_tensor_release(argument->tensor);
    *argument = (struct optim_argument){0};
}

const struct optim_tensor *argument_tensor(const struct optim_argument *argument, size_t index)
{
    return argument->kind == OPTIM_ARGUMENT_LIST ? argument->items[index].tensor : argument->tensor;
}

const char *argument_tensor_name(const struct value *value, size_t index)
{
    return value->kind == VALUE_TENSOR_LIST ? internf("%s[%zu]", value->name, index) : value->name;
}
