/* From a call's arguments to the values that gert::RuntimeAttrs points to. */
#include "simulator/opdef/invocation.h"

static const struct {
    const char *words;
    size_t size;                       /* of a value */
    enum optim_attribute_kind element; /* of a list, else the kind itself */
} kinds[] = {
    [OPTIM_ATTRIBUTE_INT] = {"an integer", sizeof(int64_t), OPTIM_ATTRIBUTE_INT},
    [OPTIM_ATTRIBUTE_FLOAT] = {"a number", sizeof(float), OPTIM_ATTRIBUTE_FLOAT},
    [OPTIM_ATTRIBUTE_BOOL] = {"true or false", sizeof(bool), OPTIM_ATTRIBUTE_BOOL},
    [OPTIM_ATTRIBUTE_STRING] = {"a string", 0, OPTIM_ATTRIBUTE_STRING},
    [OPTIM_ATTRIBUTE_INT_LIST] = {"a list of integers", sizeof(struct optim_list),
                                  OPTIM_ATTRIBUTE_INT},
    [OPTIM_ATTRIBUTE_FLOAT_LIST] = {"a list of numbers", sizeof(struct optim_list),
                                    OPTIM_ATTRIBUTE_FLOAT},
    [OPTIM_ATTRIBUTE_BOOL_LIST] = {"a list of true and false", sizeof(struct optim_list),
                                   OPTIM_ATTRIBUTE_BOOL},
    [OPTIM_ATTRIBUTE_INT_LISTS] = {"a list of lists of integers", sizeof(struct optim_list),
                                   OPTIM_ATTRIBUTE_INT_LIST},
};

static bool store_number(void *to, enum optim_attribute_kind kind, struct optim_scalar number)
{
    bool is_real = number.dtype == OPTIM_FLOAT64;
    int64_t integer = number.dtype == OPTIM_BOOL ? number.as.truth : number.as.integer;

    if (kind == OPTIM_ATTRIBUTE_FLOAT)
        *(float *)to = is_real ? (float)number.as.real : (float)integer;
    else if (is_real)
        return false;
    else if (kind == OPTIM_ATTRIBUTE_BOOL)
        *(bool *)to = integer != 0;
    else
        *(int64_t *)to = integer;
    return true;
}

/* What lacks a level of brackets is a list of one. */
static bool store(struct invocation *invocation, void *to, enum optim_attribute_kind kind,
                  const struct optim_argument *argument)
{
    enum optim_attribute_kind element = kinds[kind].element;
    bool is_list = argument->kind == OPTIM_ARGUMENT_LIST;
    size_t count;
    char *values;

    if (element == kind)
        return argument->kind == OPTIM_ARGUMENT_SCALAR && store_number(to, kind, argument->scalar);
    if (kind == OPTIM_ATTRIBUTE_INT_LISTS && argument->count)
        is_list = argument->items[0].kind == OPTIM_ARGUMENT_LIST;
    count = is_list ? argument->count : 1;
    values = invocation_allocate(invocation, count, kinds[element].size);
    *(struct optim_list *)to = (struct optim_list){values, count};
    for (size_t i = 0; i < count; i++)
        if (!store(invocation, values + i * kinds[element].size, element,
                   is_list ? &argument->items[i] : argument))
            return false;
    return true;
}

/* NULL if the argument does not fit. Zeros follow a value, since hosts read some as a wider type.
 */
static const void *value_of(struct invocation *invocation, const struct optim_attribute *attribute,
                            const struct optim_argument *argument)
{
    void *value = invocation_allocate(invocation, 1, sizeof(struct optim_list));

    if (argument->kind == OPTIM_ARGUMENT_NONE)
        return attribute->fallback || !attribute->is_optional ? attribute->fallback : value;
    if (attribute->kind == OPTIM_ATTRIBUTE_STRING)
        return argument->string;
    return store(invocation, value, attribute->kind, argument) ? value : NULL;
}

bool attributes_bind(struct invocation *invocation)
{
    const GPtrArray *attributes = invocation->definition->interface->attributes;
    size_t first = LENGTH(invocation->definition->inputs);
    const GArray *hidden = invocation->definition->registration->private_attributes;
    size_t count = attributes->len + LENGTH(hidden);
    const void **values = invocation_allocate(invocation, count, sizeof *values);

    if (invocation->call->arguments->count > first + attributes->len)
        return invocation_refuse(
            invocation, invocation->definition->site,
            "the call has %zu arguments, but %s has %zu inputs and %u attributes",
            invocation->call->arguments->count, invocation->node.type, first, attributes->len);
    for (guint i = 0; i < attributes->len; i++) {
        const struct optim_attribute *attribute = attributes->pdata[i];

        values[i] = value_of(invocation, attribute, invocation_argument(invocation, first + i));
        if (!values[i])
            return invocation_refuse(invocation, attribute->site, "the attribute '%s' must be %s",
                                     attribute->name, kinds[attribute->kind].words);
    }
    for (guint i = 0; i < LENGTH(hidden); i++)
        values[attributes->len + i] = *AT(hidden, const void *, i);
    invocation->node.attributes = (struct optim_list){values, count};
    return true;
}
