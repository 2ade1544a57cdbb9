/* Reads the marks of optim/template_argument.h, and turns keys into arguments and back. */
#include "simulator/driver/template_keys.h"

#include "simulator/driver/kernel_types.h"
#include "simulator/include/optim/launch.h"

#include <inttypes.h>
#include <string.h>

/* How a UINT lists its values: ASCENDC_TPL_UI_*. */
enum { FORM_RANGE, FORM_LIST, FORM_MIX };
enum { VALUE_LIMIT = 1 << 16 };

static const char *const kind_names[] = {"number", "type", "task", "index", NULL};

/* By the numbers of ASCENDC_TPL_AIV_ONLY and its kin. */
static const enum optim_task tasks[] = {
    [0] = OPTIM_TASK_VECTOR, [1] = OPTIM_TASK_CUBE,      [4] = OPTIM_TASK_VECTOR,
    [5] = OPTIM_TASK_CUBE,   [6] = OPTIM_TASK_MIXED_1_1, [7] = OPTIM_TASK_MIXED_1_2,
};

static const struct field parameter_fields[] = {
    FIELD(struct template_parameter, kind, ENUM, kind_names),
    FIELD(struct template_parameter, name, STRING, NULL),
    FIELD(struct template_parameter, bits, INT, NULL),
    FIELD_LIST(struct template_parameter, values, INT64, NULL),
    FIELD(struct template_parameter, input, INT, NULL),
    FIELD(struct template_parameter, output, INT, NULL),
};
static const struct record_type parameter_record =
    RECORD_TYPE(struct template_parameter, parameter_fields);

static const struct field selection_fields[] = {
    FIELD_LIST(struct template_selection, parameters, RECORD, &parameter_record),
    FIELD(struct template_selection, tiling_type, STRING, NULL),
};
static const struct record_type selection_record =
    RECORD_TYPE(struct template_selection, selection_fields);

static const struct field keys_fields[] = {
    FIELD_LIST(struct template_keys, parameters, RECORD, &parameter_record),
    FIELD_LIST(struct template_keys, selections, RECORD, &selection_record),
};
const struct record_type template_keys_type = RECORD_TYPE(struct template_keys, keys_fields);

/* Spells out what follows a UINT's form: the number of ranges, their ends, and single values. */
static bool expand_ranges(GArray **values)
{
    g_autoptr(GArray) written = g_steal_pointer(values);
    const int64_t *numbers = array_begin(written);
    guint count = LENGTH(written);

    if (count < 2 || (numbers[0] != FORM_LIST && (uint64_t)numbers[1] > (count - 2) / 2))
        return false;

    guint at = numbers[0] == FORM_LIST ? 1 : 2;
    for (; numbers[0] != FORM_LIST && at < 2 + 2 * numbers[1]; at += 2)
        for (int64_t value = numbers[at]; value <= numbers[at + 1]; value++) {
            if (LENGTH(*values) == VALUE_LIMIT)
                return false;
            APPEND(values, &value);
        }
    for (; numbers[0] != FORM_RANGE && at < count; at++)
        APPEND(values, &numbers[at]);
    return true;
}

/* From the "," before a value to the token after it. The vendor's build takes only numbers too. */
static bool read_value(struct token *token, struct template_parameter *parameter)
{
    int *port = NULL;
    uint64_t number = 0;

    token_advance(token);
    if (token_is(token, ")"))
        return true;
    if (token_is(token, "optim_input") || token_is(token, "optim_output")) {
        port = token_is(token, "optim_input") ? &parameter->input : &parameter->output;
        token_advance(token);
    }
    if (!token_read_number(token, &number))
        return false;
    if (port)
        *port = (int)number + 1;
    else
        APPEND(&parameter->values, &number);
    return true;
}

/* mark(kind, name, bits, values...) */
static bool read_parameter(struct token token, GArray **parameters)
{
    struct template_parameter *parameter = APPEND(parameters, &(struct template_parameter){0});
    uint64_t bits = 0;

    token_skip(&token, 2);
    while (kind_names[parameter->kind + 1] && !token_is(&token, kind_names[parameter->kind]))
        parameter->kind++;
    token_skip(&token, 2);
    parameter->name = token_text(&token);
    token_skip(&token, 2);
    if (!token_read_number(&token, &bits) || bits > 63)
        return false;
    parameter->bits = (int)bits;
    while (token_is(&token, ","))
        if (!read_value(&token, parameter))
            return false;
    return token_is(&token, ")") &&
           (parameter->kind != PARAMETER_INDEX || expand_ranges(&parameter->values)) &&
           parameter->values;
}

bool template_keys_read(struct template_keys *keys, struct token token)
{
    guint count = LENGTH(keys->selections);
    struct template_selection *last =
        count ? AT(keys->selections, struct template_selection, count - 1) : NULL;

    if (token_is(&token, "optim_declare"))
        return read_parameter(token, &keys->parameters);
    if (token_is(&token, "optim_select"))
        return last && read_parameter(token, &last->parameters);
    /* A header without a guard may declare them twice. */
    if (token_is(&token, "optim_declaration"))
        record_clear(&template_keys_type, keys);
    else if (token_is(&token, "optim_selection"))
        APPEND(&keys->selections, &(struct template_selection){0});
    else if (last && token_is(&token, "optim_select_tiling"))
        last->tiling_type = token_argument_text(token);
    return true;
}

static int index_of(const struct template_parameter *parameter, int64_t value)
{
    for (guint i = 0; parameter && i < LENGTH(parameter->values); i++)
        if (*AT(parameter->values, int64_t, i) == value)
            return (int)i;
    return -1;
}

static const struct template_parameter *selected(const struct template_selection *selection,
                                                 const char *name)
{
    EACH (struct template_parameter, parameter, selection->parameters)
        if (strcmp(parameter->name, name) == 0)
            return parameter;
    return NULL;
}

static int task_of(int64_t number)
{
    return (uint64_t)number < G_N_ELEMENTS(tasks) ? (int)tasks[number] : OPTIM_TASK_UNSTATED;
}

static bool decode_in(const struct template_keys *keys, const struct template_selection *selection,
                      uint64_t key, struct template_choice *choice)
{
    const struct template_parameter *task = selected(selection, "optim_task");

    g_clear_pointer(&choice->arguments, g_array_unref);
    choice->tiling_type = selection->tiling_type;
    choice->task = task ? task_of(*AT(task->values, int64_t, 0)) : OPTIM_TASK_UNSTATED;
    EACH (struct template_parameter, parameter, keys->parameters) {
        int64_t value = (int64_t)(key & ((UINT64_C(1) << parameter->bits) - 1));

        key >>= parameter->bits;
        if (parameter->kind == PARAMETER_INDEX) {
            if (value >= parameter->values->len)
                return false;
            value = *AT(parameter->values, int64_t, value);
        }
        if (index_of(selected(selection, parameter->name), value) < 0)
            return false;
        if (parameter->kind == PARAMETER_TASK)
            choice->task = task_of(value);
        strings_add(&choice->arguments, parameter->kind == PARAMETER_TYPE
                                            ? kernel_type_name((int)value)
                                            : internf("%" PRId64, value));
    }
    return key == 0;
}

bool template_keys_decode(const struct template_keys *keys, uint64_t key,
                          struct template_choice *choice)
{
    EACH (struct template_selection, selection, keys->selections)
        if (decode_in(keys, selection, key, choice))
            return true;
    return false;
}

/* The type of the tensor that the parameter follows, or -1. */
static int followed_dtype(const struct template_parameter *parameter,
                          const struct op_description *description, int combination)
{
    const GArray *ports = parameter->input ? description->inputs : description->outputs;
    guint position = (guint)(parameter->input ? parameter->input : parameter->output);

    if (parameter->kind != PARAMETER_TYPE || position == 0 || position > LENGTH(ports))
        return -1;
    return port_entry(AT(ports, struct port, position - 1)->dtypes, combination);
}

/* The selection's first key. Returns whether it suits the combination. */
static bool encode_first(const struct template_keys *keys,
                         const struct template_selection *selection,
                         const struct op_description *description, int combination, uint64_t *key)
{
    bool suits = true;
    int shift = 0;

    *key = 0;
    EACH (struct template_parameter, parameter, keys->parameters) {
        const struct template_parameter *choices = selected(selection, parameter->name);
        int64_t value = followed_dtype(parameter, description, combination);

        if (!choices || shift > 63)
            return false;
        if (value < 0 || index_of(choices, value) < 0) {
            suits &= value < 0;
            value = *AT(choices->values, int64_t, 0);
        }
        if (parameter->kind == PARAMETER_INDEX)
            value = index_of(parameter, value);
        *key |= (uint64_t)value << shift;
        shift += parameter->bits;
    }
    return suits;
}

uint64_t template_keys_first(const struct template_keys *keys,
                             const struct op_description *description, int combination)
{
    uint64_t key = 0;

    EACH (struct template_selection, selection, keys->selections)
        if (encode_first(keys, selection, description, combination, &key))
            break;
    return key;
}
