#include "workspace/opdef.h"

#include "base/files.h"
#include "workspace/encoding.h"
#include "workspace/file_kinds.h"

#include <string.h>

#define CLASS_PATTERN(name)                                                                        \
    "\\bclass\\s+" name "\\s*(?:final\\s*)?:\\s*public\\s+(?:ops::)?OpDef\\b"
#define ALIAS_PATTERN(type, name) "\\busing\\s+" type "\\s*=\\s*" name "\\s*;"
#define CHIP_NAME "\"ascend910b\""

enum { COMBINATION_LIMIT = 4096 };

static const struct {
    const char *method;
    const char *torch_type;
} attribute_types[] = {
    {"Int", "int"},         {"Float", "float"},         {"Bool", "bool"},
    {"String", "str"},      {"ListInt", "int[]"},       {"ListFloat", "float[]"},
    {"ListBool", "bool[]"}, {"ListListInt", "int[][]"},
};

/* The class of one operator type. */
struct definition {
    char *code; /* of its whole file */
    char *body;
    struct location at;
};

static void definition_clear(struct definition *definition)
{
    g_free(definition->code);
    g_free(definition->body);
}
typedef struct definition Definition;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Definition, definition_clear)

void opdef_add_types(const char *root, const struct outline *source, GArray **types)
{
    if (!outline_mentions(source, "OpDef"))
        return;

    g_autofree char *code = code_read(path_join(root, source->path));
    g_autoptr(GArray) found = code_matches(code, CLASS_PATTERN("(\\w+)"));

    EACH (const char *, name, found) {
        const char *alias = code_match(code, internf(ALIAS_PATTERN("(\\w+)", "%s"), *name));

        strings_add_once(types, alias ? alias : *name);
    }
}

static bool definition_find(struct definition *definition, const struct op_folder *folder,
                            const char *type)
{
    g_autofree char *escaped = g_regex_escape_string(type, -1);

    EACH (const struct outline, source, folder->host) {
        g_autofree char *code = code_read(path_join(folder->root, source->path));
        const char *name = code_match(code, internf(ALIAS_PATTERN("%s", "(\\w+)"), escaped));
        const char *head =
            code_match(code, internf("(" CLASS_PATTERN("%s") ")", name ? name : escaped));
        const char *start = head ? strstr(code, head) : NULL;
        const char *open = start ? strchr(start, '{') : NULL;

        if (!open)
            continue;
        definition->body = g_strndup(open, code_skip_brackets(open) - open);
        definition->at = (struct location){source->path, line_number(code, start)};
        definition->code = g_steal_pointer(&code);
        return true;
    }
    return false;
}

/* The variable that AddConfig gives for A2, or NULL. */
static const char *config_name(const struct definition *definition)
{
    return code_match(definition->body, "AddConfig\\s*\\(\\s*" CHIP_NAME "\\s*,\\s*(\\w+)\\s*\\)");
}

const char *opdef_kernel_file(const struct op_folder *folder, const char *type)
{
    g_auto(Definition) definition = {0};
    const char *config =
        definition_find(&definition, folder, type) ? config_name(&definition) : NULL;

    if (!config)
        return NULL;
    return code_match(definition.body,
                      internf("\\b%s\\s*\\.[^;]*\"opFile\\.value\"\\s*,\\s*\"(\\w+)\"", config));
}

/* The statements that declare ports or attributes, each from its name on: "x").ParamType(... */
static GArray *declarations(const struct definition *definition, const char *method)
{
    return code_matches(definition->body,
                        internf("(?:\\bthis\\s*->|[;{}])\\s*%s\\s*\\(\\s*(\"\\w+\"[^;]*)", method));
}

static const char *declared_name(const char *declaration)
{
    return code_match(declaration, "\"(\\w+)\"");
}

/* The text in the brackets of a call in a chain, or NULL if there is no such call. */
static const char *argument_of(const char *declaration, const char *method)
{
    const char *call = code_match(declaration, internf("(\\.\\s*%s\\s*\\()", method));

    if (!call)
        return NULL;

    const char *open = strstr(declaration, call) + strlen(call) - 1;
    g_autofree char *text = g_strndup(open + 1, MAX(code_skip_brackets(open) - open - 2, 0));

    return intern(g_strstrip(text));
}

static bool says(const char *declaration, const char *method, const char *word)
{
    const char *argument = argument_of(declaration, method);

    return argument && g_str_has_suffix(argument, word);
}

/* What a constant or a macro of the file stands for; any other text as it is. */
static const char *resolved(const struct definition *definition, const char *text)
{
    const char *value = NULL;

    if (text && g_regex_match_simple("^[A-Za-z_]\\w*$", text, REGEX_BYTES, 0))
        value = code_match(definition->code,
                           internf("\\b%s(?:\\s*=\\s*|[\\s\\\\]*(?=\\{)|[ \\t]+(?=[-\\d]))"
                                   "(\\{[^}]*\\}|[^;\\n]+)",
                                   text));
    return value ? value : text;
}

/* A C++ literal as a torch schema writes it, or NULL if it is not one. */
static const char *torch_literal(const char *text)
{
    g_autoptr(GArray) numbers = code_matches(text, "(-?[\\d.]+(?:[eE][-+]?\\d+)?)");
    bool is_numeric = g_regex_match_simple("^[-+\\d.eEfFuUlL\\s,{}]*$", text, REGEX_BYTES, 0);

    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return *text == 't' ? "True" : "False";
    if (g_regex_match_simple("^\"[^\"\\\\]*\"$", text, REGEX_BYTES, 0))
        return text;
    if (is_numeric && *text == '{')
        return internf("[%s]", strings_join(numbers, ", "));
    return is_numeric && LENGTH(numbers) == 1 ? *AT(numbers, const char *, 0) : NULL;
}

static const char *attribute_text(const struct definition *definition, const char *declaration)
{
    const char *name = declared_name(declaration);

    for (size_t i = 0; i < G_N_ELEMENTS(attribute_types); i++) {
        const char *type = attribute_types[i].torch_type;
        const char *value =
            resolved(definition, argument_of(declaration, attribute_types[i].method));

        if (value && torch_literal(value))
            return internf("%s %s=%s", type, name, torch_literal(value));
        if (value && (*value || says(declaration, "AttrType", "OPTIONAL")))
            return internf("%s? %s=None", type, name);
        if (value)
            return internf("%s %s", type, name);
    }
    return internf("Any %s", name);
}

static bool declares(const GArray *ports, const char *name)
{
    EACH (const char *, port, ports)
        if (declared_name(*port) == name)
            return true;
    return false;
}

/* An input that an output is named after is written in place. */
static const char *port_text(const char *declaration, const GArray *outputs)
{
    const char *name = declared_name(declaration);

    return internf("Tensor%s%s%s %s", declares(outputs, name) ? "!" : "",
                   says(declaration, "ParamType", "DYNAMIC") ? "[]" : "",
                   says(declaration, "ParamType", "OPTIONAL") ? "?" : "", name);
}

static GArray *dtypes_in(const struct definition *definition, const char *argument)
{
    g_autoptr(GArray) names =
        argument ? code_matches(resolved(definition, argument), "\\bDT_(\\w+)") : NULL;
    GArray *dtypes = NULL;

    EACH (const char *, name, names) {
        enum optim_dtype dtype;

        if (!dtype_parse(*name, &dtype))
            dtype = OPTIM_DTYPE_COUNT;
        APPEND(&dtypes, &dtype);
    }
    return dtypes;
}

/* A port, and the parameter that it has become. */
struct port_types {
    struct parameter *parameter;
    const char *declaration;
};

/* The chip's own declaration of a port replaces the general one. */
static const char *chip_declaration(const struct definition *definition, const char *method,
                                    const char *declaration)
{
    const char *config = config_name(definition);
    const char *own =
        config ? code_match(definition->body, internf("\\b%s\\s*\\.\\s*%s\\s*\\(\\s*(\"%s\"[^;]*)",
                                                      config, method, declared_name(declaration)))
               : NULL;

    return own ? own : declaration;
}

static void add_ports(GArray **ports, const struct definition *definition, const char *method,
                      GArray *parameters)
{
    g_autoptr(GArray) declared = declarations(definition, method);

    for (guint i = 0; i < LENGTH(declared); i++) {
        struct port_types port = {
            AT(parameters, struct parameter, i),
            chip_declaration(definition, method, *AT(declared, const char *, i))};

        port.parameter->dtypes = dtypes_in(definition, argument_of(port.declaration, "DataType"));
        APPEND(ports, &port);
    }
}

/* DataTypeList: each of its types goes with every combination of the other ports. */
static void multiply(GArray *ports, struct parameter *parameter, const GArray *choices)
{
    guint before = 1;

    EACH (struct port_types, port, ports)
        before = MAX(before, LENGTH(port->parameter->dtypes));
    if (before * LENGTH(choices) > COMBINATION_LIMIT)
        return;
    EACH (struct port_types, port, ports)
        for (guint i = before; port->parameter->dtypes && i < before * LENGTH(choices); i++) {
            GArray **dtypes = &port->parameter->dtypes;
            enum optim_dtype dtype = *AT(*dtypes, enum optim_dtype, i % before % (*dtypes)->len);

            APPEND(dtypes, &dtype);
        }
    for (guint i = 0; i < before * LENGTH(choices); i++)
        APPEND(&parameter->dtypes, AT(choices, enum optim_dtype, i / before));
}

static void follow(const GArray *ports, struct parameter *parameter, const char *leader)
{
    EACH (const struct port_types, port, ports)
        if (!parameter->dtypes && port->parameter->name == leader && port->parameter->dtypes)
            parameter->dtypes = g_array_copy(port->parameter->dtypes);
}

static void read_dtypes(struct schema *schema, const struct definition *definition)
{
    g_autoptr(GArray) ports = NULL;

    add_ports(&ports, definition, "Input", schema->parameters);
    add_ports(&ports, definition, "Output", schema->outputs);
    EACH (struct port_types, port, ports) {
        g_autoptr(GArray) choices =
            dtypes_in(definition, argument_of(port->declaration, "DataTypeList"));

        if (choices && !port->parameter->dtypes)
            multiply(ports, port->parameter, choices);
    }
    EACH (struct port_types, port, ports)
        if (argument_of(port->declaration, "Follow"))
            follow(ports, port->parameter, declared_name(argument_of(port->declaration, "Follow")));
}

bool opdef_schema(struct schema *schema, const struct op_folder *folder, const char *type,
                  GError **err)
{
    g_auto(Definition) definition = {0};

    if (!definition_find(&definition, folder, type))
        return fail(err, STATUS_UNSUPPORTED,
                    "no source in %s has `class %s : public OpDef`, and optim does not read an "
                    "OpDef that a macro writes; `optim review --static` works without one",
                    path_join(folder->path, HOST_FOLDER), type);

    g_autoptr(GArray) inputs = declarations(&definition, "Input");
    g_autoptr(GArray) outputs = declarations(&definition, "Output");
    g_autoptr(GArray) attributes = declarations(&definition, "Attr");
    g_autoptr(GArray) taken = NULL;
    g_autoptr(GArray) given = NULL;
    struct schema results;

    EACH (const char *, input, inputs)
        strings_add(&taken, port_text(*input, outputs));
    EACH (const char *, attribute, attributes)
        strings_add(&taken, attribute_text(&definition, *attribute));
    EACH (const char *, output, outputs)
        strings_add(&given, port_text(*output, NULL));

    const char *returns = strings_join(given, ", ");
    bool read =
        schema_parse(schema, internf("%s(%s) -> (%s)", type, strings_join(taken, ", "), returns),
                     definition.at, err);

    if (!read)
        return false;
    read = schema_parse(&results, internf("%s(%s) -> ()", type, returns), definition.at, err);
    schema->outputs = g_steal_pointer(&results.parameters);
    if (read)
        read_dtypes(schema, &definition);
    return read;
}
