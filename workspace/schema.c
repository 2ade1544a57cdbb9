/* Parses a torch schema into its parameters. */
#include "workspace/schema.h"

#include <string.h>

#define FIXED_LENGTH_LIMIT 64

static const struct torch_type {
    const char *name;
    enum value_kind kind;
    enum value_kind list_kind; /* VALUE_NONE if no case can describe such a list */
} torch_types[] = {
    {"Tensor", VALUE_TENSOR, VALUE_TENSOR_LIST}, {"int", VALUE_INT, VALUE_INT_LIST},
    {"SymInt", VALUE_INT, VALUE_INT_LIST},       {"float", VALUE_FLOAT, VALUE_FLOAT_LIST},
    {"Scalar", VALUE_FLOAT, VALUE_FLOAT_LIST},   {"bool", VALUE_BOOL, VALUE_INT_LIST},
    {"str", VALUE_STRING, VALUE_NONE},           {"ScalarType", VALUE_INT, VALUE_NONE},
};

/* Splits at the commas outside brackets and quotes, up to the bracket that closes the list.
 * Returns what follows that bracket, or NULL if there is none. */
static const char *split_list(const char *text, GArray **items)
{
    const char *start = text;
    char quote = 0;
    int depth = 0;

    for (const char *at = text; *at; at++) {
        if (quote) {
            quote = *at == quote ? 0 : quote;
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (*at == '(' || *at == '[') {
            depth++;
        } else if (depth > 0) {
            depth -= *at == ')' || *at == ']';
        } else if (strchr(",)]", *at)) {
            g_autofree char *item = g_strstrip(g_strndup(start, at - start));

            if (*item || *at == ',')
                strings_add(items, intern(item));
            if (*at != ',')
                return at + 1;
            start = at + 1;
        }
    }
    return NULL;
}

static bool append_number(struct value *value, const char *text, bool real)
{
    char *end = NULL;

    if (real) {
        double number = g_ascii_strtod(text, &end);
        APPEND(&value->reals, &number);
    } else if (strcmp(text, "True") == 0 || strcmp(text, "False") == 0) {
        int64_t truth = *text == 'T';
        APPEND(&value->integers, &truth);
        return true;
    } else {
        int64_t number = g_ascii_strtoll(text, &end, 10);
        APPEND(&value->integers, &number);
    }
    return end != text && !*end;
}

static bool parse_list(struct value *value, const char *text, enum value_kind kind)
{
    g_autoptr(GArray) items = NULL;
    const char *rest = split_list(text + 1, &items);

    value->kind = kind == VALUE_FLOAT_LIST || kind == VALUE_TENSOR_LIST ? kind : VALUE_INT_LIST;
    EACH (const char *, item, items)
        if (!append_number(value, *item, kind == VALUE_FLOAT_LIST))
            return false;
    return rest && !*rest;
}

/* Reads a default as what it looks like; parameter_convert then makes it fit. */
static bool parse_literal(struct value *value, const char *text, enum value_kind wanted)
{
    size_t length = strlen(text);

    if (strcmp(text, "None") == 0)
        return true;
    if (*text == '[')
        return parse_list(value, text, wanted);
    if (length >= 2 && strchr("\"'", *text) && text[length - 1] == *text) {
        value->kind = VALUE_STRING;
        value->string = internf("%.*s", (int)length - 2, text + 1);
        return true;
    }
    if (strcmp(text, "True") == 0 || strcmp(text, "False") == 0) {
        value->kind = VALUE_BOOL;
    } else if (g_ascii_isalpha(*text) && wanted != VALUE_FLOAT) { /* ScalarType dtype=long */
        value->kind = VALUE_STRING;
        value->string = intern(text);
        return true;
    } else {
        value->kind = strspn(text, "+-0123456789") == length ? VALUE_INT : VALUE_FLOAT;
    }
    return append_number(value, text, value->kind == VALUE_FLOAT);
}

static const char *group(const GMatchInfo *match, const char *name)
{
    g_autofree char *text = g_match_info_fetch_named(match, name);

    return text && *text ? intern(text) : NULL;
}

static void set_type(struct parameter *parameter, const GMatchInfo *match)
{
    const char *type = group(match, "type");
    const char *marks = group(match, "marks");
    const char *list = marks ? strchr(marks, '[') : NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(torch_types); i++)
        if (strcmp(torch_types[i].name, type) == 0)
            parameter->kind = list ? torch_types[i].list_kind : torch_types[i].kind;
    if (list && strchr(list + 1, '['))
        parameter->kind = VALUE_NONE;
    parameter->is_scalar = !list && strcmp(type, "Scalar") == 0;
    parameter->is_dtype = !list && strcmp(type, "ScalarType") == 0;
    parameter->writable = marks && strchr(marks, '!');
    parameter->optional = marks && strchr(list ? list : marks, '?');
    if (list)
        parameter->fixed_length =
            (int)MIN(g_ascii_strtoull(list + 1, NULL, 10), FIXED_LENGTH_LIMIT);
}

static bool parse_parameter(struct schema *schema, const char *text, GError **err)
{
    g_autoptr(GRegex) syntax =
        g_regex_new("^(?<type>[\\w.]++)(?<marks>(?:\\s*(?:\\([^()]*\\)|\\[\\s*\\d*\\s*\\]|[!?]))*)"
                    "\\s*(?<name>[A-Za-z_]\\w*)\\s*(?:=\\s*(?<default>.+))?$",
                    REGEX_BYTES | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct location at = schema->at;

    if (!g_regex_match(syntax, text, 0, &match))
        return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                       "the schema of '%s' has the parameter '%s'; write a type and a name, as in "
                       "'Tensor x' or 'int dim=0'",
                       schema->name, text);

    struct parameter named = {.name = group(match, "name")};
    struct parameter *parameter = APPEND(&schema->parameters, &named);
    const char *literal = group(match, "default");

    set_type(parameter, match);
    if (parameter->kind == VALUE_NONE && !parameter->optional)
        return fail_at(
            err, STATUS_UNSUPPORTED, at.file, at.line,
            "optim cannot pass the parameter '%s' of '%s': no case can describe its type", text,
            schema->name);
    parameter->has_default = literal != NULL;
    if (literal && !(parse_literal(&parameter->default_value, literal, parameter->kind) &&
                     parameter_convert(parameter, &parameter->default_value)))
        return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                       "in the schema of '%s', the default of '%s' does not fit its type",
                       schema->name, text);
    return true;
}

bool schema_parse(struct schema *schema, const char *text, struct location at, GError **err)
{
    const char *open = strchr(text, '(');
    g_autoptr(GArray) items = NULL;
    const char *rest = open ? split_list(open + 1, &items) : NULL;

    *schema = (struct schema){.text = intern(text), .name = schema_name(text), .at = at};
    if (!rest || !*schema->name || !strstr(rest, "->"))
        return fail_at(err, STATUS_BAD_INPUT, at.file, at.line,
                       "'%s' is not a schema; write it as 'name(Tensor x) -> Tensor'", text);
    EACH (const char *, item, items)
        if (strcmp(*item, "*") != 0 && !parse_parameter(schema, *item, err))
            return false;
    return true;
}

const char *schema_name(const char *text)
{
    g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, "(")));
    const char *colon = strrchr(name, ':');

    return intern(colon ? colon + 1 : name);
}

static void parameters_free(GArray **parameters)
{
    EACH (struct parameter, parameter, *parameters) {
        record_clear(&value_type, &parameter->default_value);
        g_clear_pointer(&parameter->dtypes, g_array_unref);
    }
    g_clear_pointer(parameters, g_array_unref);
}

void schema_clear(struct schema *schema)
{
    parameters_free(&schema->parameters);
    parameters_free(&schema->outputs);
    *schema = (struct schema){0};
}
