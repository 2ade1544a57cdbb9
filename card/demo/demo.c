#include "card/demo/demo.h"

#include "base/files.h"
#include "card/demo/literals.h"

#include <string.h>

enum { INTEGER_BOUND = 100 };

const char *const demo_form_names[] = {"cases", "inputs", "script", NULL};

static const struct field argument_fields[] = {
    FIELD(struct demo_argument, name, STRING, NULL),
    FIELD(struct demo_argument, is_keyword, BOOL, NULL),
    FIELD(struct demo_argument, is_tensor, BOOL, NULL),
    FIELD(struct demo_argument, code, STRING, NULL),
};
static const struct record_type argument_type = RECORD_TYPE(struct demo_argument, argument_fields);

static const struct field case_fields[] = {
    FIELD_LIST(struct demo_case, arguments, RECORD, &argument_type),
    FIELD(struct demo_case, inputs, STRING, NULL),
    FIELD(struct demo_case, dtypes, STRING, NULL),
    FIELD(struct demo_case, outputs, STRING, NULL),
    FIELD(struct demo_case, failure, STRING, NULL),
};
static const struct record_type case_type = RECORD_TYPE(struct demo_case, case_fields);

static const struct field demo_fields[] = {
    FIELD(struct demo, callee, STRING, NULL),
    FIELD(struct demo, dtype, STRING, NULL),
    FIELD(struct demo, form, ENUM, demo_form_names),
    FIELD_LIST(struct demo, cases, RECORD, &case_type),
};
const struct record_type demo_type = RECORD_TYPE(struct demo, demo_fields);

void demo_clear(struct demo *demo)
{
    record_clear(&demo_type, demo);
}

/* How an operator's name may begin, and what that stands for. */
static const char *const prefixes[][2] = {{"torch.", "torch."},
                                          {"torch_npu.", "torch_npu."},
                                          {"F.", "torch.nn.functional."},
                                          {"nn.functional.", "torch.nn.functional."},
                                          {"Tensor.", "torch.Tensor."}};

static const char *in_full(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i][0]))
            return internf("%s%s", prefixes[i][1], name + strlen(prefixes[i][0]));
    return NULL;
}

bool is_torch_name(const char *name)
{
    return in_full(name) != NULL;
}

static bool take_name(struct demo *demo, const char *name, GError **err)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    bool is_name = *parts && (is_torch_name(name) || !parts[1]);

    for (char **part = parts; *part; part++)
        is_name = is_name && is_python_name(*part) && !is_reserved_word(*part);
    demo->callee = is_torch_name(name) ? in_full(name) : intern(name);
    return is_name || fail(err, STATUS_BAD_INPUT,
                           "'%s' is not the name of a torch operator. Write one such as "
                           "torch.softmax, torch_npu.npu_rms_norm, torch.ops.aten.add or gelu",
                           name);
}

/* Integers are often indices, so they stay below every size that they might index. */
static int64_t integer_bound(const struct case_spec *spec)
{
    int64_t bound = INTEGER_BOUND;

    EACH (const struct case_input, input, spec->inputs)
        EACH (const struct tensor, tensor, input->value.tensors)
            EACH (const int64_t, size, tensor->shape)
                bound = *size > 1 ? MIN(bound, *size) : bound;
    return bound;
}

static bool add_argument(struct demo_case *made, struct demo_argument argument, GError **err)
{
    EACH (const struct demo_argument, earlier, made->arguments)
        if (argument.is_keyword && earlier->name == argument.name)
            return fail(err, STATUS_BAD_INPUT, "the argument %s is given twice", argument.name);
    APPEND(&made->arguments, &argument);
    return true;
}

static bool add_value(struct demo_case *made, const char *given, GError **err)
{
    size_t length = strcspn(given, "=");
    const char *word = internf("%.*s", (int)length, given);
    const char *name = given[length] && is_python_name(word) ? word : NULL;
    const char *code = typed_literal(name, name ? given + length + 1 : given);

    return add_argument(made, (struct demo_argument){name, name != NULL, false, code}, err);
}

/* The tensors that it begins with go by position, and from then on whatever has a name by that. */
static bool add_case(struct demo *demo, const struct case_spec *spec, const GArray *values,
                     GError **err)
{
    struct demo_case *made = APPEND(&demo->cases, &(struct demo_case){0});
    bool is_leading = true;

    EACH (const struct case_input, input, spec->inputs) {
        const struct value *value = &input->value;
        struct demo_argument argument = {.name = value->name,
                                         .is_tensor = value->tensors != NULL,
                                         .code = input_expression(input, integer_bound(spec))};

        is_leading = is_leading && argument.is_tensor;
        argument.is_keyword = !is_leading && value->name;
        if (argument.is_tensor)
            made->inputs = case_shapes(spec), made->dtypes = case_dtypes(spec);
        if (!add_argument(made, argument, err))
            return false;
    }
    EACH (const char *, value, values)
        if (!add_value(made, *value, err))
            return false;
    return true;
}

/* The last dtype that is given serves for the rest. */
static bool dtype_at(const GArray *dtypes, guint position, enum optim_dtype *dtype, GError **err)
{
    const char *name = dtypes ? *AT(dtypes, const char *, MIN(position, dtypes->len - 1)) : NULL;
    g_autofree char *known = g_strjoinv(", ", (char **)dtype_names);

    *dtype = OPTIM_FLOAT16;
    return !name || dtype_parse(name, dtype) ||
           fail(err, STATUS_BAD_INPUT, "--dtype is '%s'; use one of %s", name, known);
}

static bool case_from_flags(struct case_spec *spec, const struct demo_wish *wish, GError **err)
{
    if (LENGTH(wish->dtypes) > MAX(LENGTH(wish->shapes), 1))
        return fail(err, STATUS_BAD_INPUT,
                    "--dtype is given %u times, but each goes with one --shape, of which there "
                    "are %u",
                    wish->dtypes->len, LENGTH(wish->shapes));
    for (guint i = 0; i < LENGTH(wish->shapes); i++) {
        struct case_input *input =
            APPEND(&spec->inputs, &(struct case_input){.value.kind = VALUE_TENSOR});
        struct tensor *tensor = APPEND(&input->value.tensors, &(struct tensor){0});

        if (!dtype_at(wish->dtypes, i, &tensor->dtype, err) ||
            !shape_parse(*AT(wish->shapes, const char *, i), &tensor->shape, err))
            return false;
    }
    return true;
}

static bool add_cases(struct demo *demo, const struct demo_wish *wish, GError **err)
{
    struct case_spec flagged = {0};

    EACH (const struct case_spec, spec, wish->cases) {
        if (!spec->inputs)
            return fail_at(err, STATUS_BAD_INPUT, spec->at.file, spec->at.line,
                           "this case has no \"inputs\", so it tells no arguments of %s",
                           wish->name);
        if (!add_case(demo, spec, wish->values, err))
            return false;
    }
    bool added = wish->cases || (case_from_flags(&flagged, wish, err) &&
                                 add_case(demo, &flagged, wish->values, err));

    record_clear(&case_spec_type, &flagged);
    return added;
}

bool demo_generate(struct demo *demo, const struct demo_wish *wish, GError **err)
{
    enum optim_dtype dtype;

    *demo = (struct demo){0};
    if (!take_name(demo, wish->name, err) || !dtype_at(wish->dtypes, 0, &dtype, err) ||
        !add_cases(demo, wish, err))
        return false;
    demo->dtype = wish->dtypes || wish->cases ? dtype_names[dtype] : NULL;
    demo_write(demo);
    return true;
}

bool demo_read(struct demo *demo, const char *path, const char *shown_as, GError **err)
{
    g_autoptr(GBytes) content = file_read(path, err);

    *demo = (struct demo){.file = intern(shown_as)};
    if (!content)
        return false;
    gsize size = 0;
    const char *text = g_bytes_get_data(content, &size);

    if (!size || !g_utf8_validate_len(text, size, NULL))
        return fail_at(err, STATUS_BAD_INPUT, demo->file, 0, "%s",
                       size ? "this is not UTF-8 text; save it as that" : "the demo is empty");
    demo->code = intern(text);
    return true;
}

static const char *keyword_argument(const char *name, const char *code)
{
    if (is_python_name(name) && !is_reserved_word(name))
        return internf("%s=%s", name, code);
    return internf("**{%s: %s}", string_literal(name), code);
}

static void write_case(GString *code, const char *callee, const struct demo_case *each)
{
    g_autoptr(GArray) positional = NULL;
    g_autoptr(GArray) keywords = NULL;
    int tensors = 0;

    EACH (const struct demo_argument, argument, each->arguments) {
        const char *word = argument->is_tensor ? internf("x%d", tensors++) : argument->code;

        if (argument->is_tensor)
            g_string_append_printf(code, "    %s = %s\n", word, argument->code);
        if (argument->is_keyword)
            strings_add(&keywords, keyword_argument(argument->name, word));
        else
            strings_add(&positional, word);
    }
    EACH (const char *, keyword, keywords)
        strings_add(&positional, *keyword);
    g_string_append_printf(code, "    return lambda: %s(%s)\n", callee,
                           positional ? strings_join(positional, ", ") : "...");
}

void demo_write(struct demo *demo)
{
    g_autoptr(GString) code = g_string_new("import torch\nimport torch_npu\n");
    const char *callee =
        strchr(demo->callee, '.') ? demo->callee : internf("torch.%s", demo->callee);

    for (guint i = 0; i < LENGTH(demo->cases); i++) {
        g_string_append_printf(code, "\n\ndef case_%u(device):\n", i);
        write_case(code, callee, AT(demo->cases, struct demo_case, i));
    }
    demo->code = intern(code->str);
}

struct attempt_note demo_note(const struct demo *demo)
{
    g_autoptr(GArray) lines = NULL;

    EACH (const struct demo_case, each, demo->cases)
        if (each->inputs)
            strings_add(&lines, each->outputs ? internf("%s -> %s", each->inputs, each->outputs)
                                              : each->inputs);
    return (struct attempt_note){demo->code, lines ? strings_join(lines, "\n") : NULL};
}
