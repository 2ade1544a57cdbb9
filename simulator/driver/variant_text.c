/* Spells out a variant's macros, structs and caller. What they do is in optim/tiling.h. */
#include "simulator/driver/variant_text.h"

#include "simulator/driver/kernel_types.h"
#include "simulator/include/optim/tiling_abi.h"

#include <string.h>

/* A source may also paste the name together. */
static void define_if_mentioned(GString *text, const struct variant_plan *plan, const char *prefix,
                                const char *port, const char *value)
{
    const char *name = internf("%s%s", prefix, port);

    if (held_sources_mention(plan->sources, name, MENTION_ENDING_A_WORD) ||
        held_sources_mention(plan->sources, prefix, MENTION_ENDING_A_WORD))
        g_string_append_printf(text, "#undef %s\n#define %s %s\n", name, name, value);
}

static void define_port(GString *text, const struct variant_plan *plan, const struct port *port,
                        const char *suffix)
{
    g_autofree char *upper = g_ascii_strup(internf("%s%s", port->name, suffix), -1);
    int dtype = port_entry(port->dtypes, plan->combination);

    define_if_mentioned(text, plan, "DTYPE_", upper, kernel_type_name(dtype));
    define_if_mentioned(text, plan, "ORIG_DTYPE_", upper, internf("%d", dtype));
    define_if_mentioned(text, plan, "FORMAT_", upper,
                        internf("%d", port_entry(port->formats, plan->combination)));
}

static bool is_input(const struct op_description *description, const char *name)
{
    EACH (struct port, input, description->inputs)
        if (input->name == name)
            return true;
    return false;
}

static GString *port_macros(const struct variant_plan *plan)
{
    GString *text = g_string_new(NULL);

    EACH (struct port, port, plan->description->inputs)
        define_port(text, plan, port, "");
    EACH (struct port, port, plan->description->outputs)
        define_port(text, plan, port, is_input(plan->description, port->name) ? "_REF" : "");
    return text;
}

char *variant_survey_preamble(const struct variant_plan *plan)
{
    GString *text = port_macros(plan);

    g_string_append(text, "#define OPTIM_SURVEY\n#include <optim/tiling.h>\n");
    return g_string_free(text, false);
}

/* What follows the operator's type in the owner's name: "" or "_<key>". NULL for another's. */
static const char *key_suffix(const struct variant_plan *plan,
                              const struct tiling_registration *registration)
{
    const char *type = plan->description->type;
    const char *rest =
        g_str_has_prefix(registration->owner, type) ? registration->owner + strlen(type) : NULL;

    return rest && (!*rest || (rest[0] == '_' && g_ascii_isdigit(rest[1]))) ? rest : NULL;
}

static const char *registered_class(const struct variant_plan *plan, const char *suffix)
{
    EACH (struct tiling_registration, registration, plan->description->registrations)
        if (g_strcmp0(key_suffix(plan, registration), suffix) == 0)
            return registration->tiling_class;
    return NULL;
}

static const struct tiling_class *class_named(const struct variant_plan *plan, const char *name)
{
    EACH (struct tiling_class, class, plan->description->tiling_classes)
        if (class->name == name)
            return class;
    return NULL;
}

/* With the classes that it holds. `defined` names those that the kernel has already. */
static void define_struct(GString *text, const struct variant_plan *plan, const char *name,
                          GArray **defined)
{
    const struct tiling_class *class = class_named(plan, name);

    if (!class || strings_contain(*defined, name))
        return;
    strings_add(defined, name);
    EACH (struct tiling_field, field, class->fields)
        define_struct(text, plan, field->type, defined);
    g_string_append_printf(text, "struct alignas(8) %s {\n", name);
    EACH (struct tiling_field, field, class->fields)
        g_string_append_printf(text, "    %s%s %s%s = {};\n",
                               class_named(plan, field->type) ? "alignas(8) " : "", field->type,
                               field->name, field->length ? internf("[%d]", field->length) : "");
    g_string_append(text, "};\n");
    EACH (struct tiling_field, field, class->fields)
        g_string_append_printf(text,
                               "static_assert(__builtin_offsetof(%s, %s) == %d, "
                               "\"optim-unsupported: the layout of %s\");\n",
                               name, field->name, field->offset, name);
}

static void define_structs(GString *text, const struct variant_plan *plan)
{
    g_autoptr(GArray) defined = NULL;

    words_add_all(&defined, plan->survey.library_tilings);
    EACH (struct tiling_registration, registration, plan->description->registrations)
        if (key_suffix(plan, registration))
            define_struct(text, plan, registration->tiling_class, &defined);
}

/* GET_TILING_DATA gives the default struct under every key, although the host may have written a
 * shorter one that is registered for the key. */
static void define_default_tiling(GString *text, const struct variant_plan *plan)
{
    const char *for_key = registered_class(plan, internf("_%s", plan->tiling_key));
    const char *choices[] = {plan->choice.tiling_type, plan->survey.tiling_type,
                             registered_class(plan, ""), for_key,
                             "no_tiling_data_is_registered_for_this_operator"};
    const char *const *type = choices;

    while (!*type)
        type++;
    g_string_append_printf(text,
                           "#define OPTIM_TILING_TYPE %s\n#define OPTIM_TILING_MAY_BE_SHORT %d\n",
                           *type, plan->survey.has_other_tilings || (for_key && for_key != *type));
}

char *variant_preamble(const struct variant_plan *plan)
{
    GString *text = port_macros(plan);

    if (held_sources_mention(plan->sources, "TILING_KEY", MENTION_ANYWHERE))
        g_string_append_printf(text, "#define TILING_KEY_VAR %sUL\n", plan->tiling_key);
    define_default_tiling(text, plan);
    g_string_append(text, "#include <optim/tiling.h>\n");
    if (!plan->survey.tiling_type && !plan->survey.has_other_tilings)
        define_structs(text, plan);
    return g_string_free(text, false);
}

/* One line, which passes for the entry's own in messages and in debug information. */
char *variant_epilogue(const struct variant_plan *plan)
{
    const struct entry *entry = plan->entry;
    g_autofree char *file = g_strescape(entry->at.file, NULL);
    GString *text = g_string_new(NULL);

    g_string_append_printf(text,
                           "#line %d \"%s\"\nOPTIM_STUB OPTIM_FLATTEN "
                           "void " OPTIM_RUN_BLOCK "(uint8_t **optim_arguments) { %s%s",
                           entry->at.line, file, entry->scope, entry->name);
    if (entry->is_template)
        g_string_append_printf(text, "<%s>", strings_join(plan->choice.arguments, ", "));
    g_string_append_c(text, '(');
    for (guint i = 0; i < LENGTH(entry->parameters); i++)
        g_string_append_printf(text, "%soptim_arguments[%u]", i ? ", " : "", i);
    g_string_append(text, "); }\n");
    return g_string_free(text, false);
}
