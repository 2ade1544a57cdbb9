#include "rewrites/knobs/by_size.h"

#include "checkers/source/conditionals.h"
#include "rewrites/support/style.h"

#include <string.h>

static const char *first_parameter_of_type(const struct syntax *function, const char *type)
{
    for (size_t i = 0; function && i < function->arguments.count; i++)
        if (g_strcmp0(syntax_type(function->arguments.items[i]).name, type) == 0)
            return function->arguments.items[i]->name;
    return NULL;
}

const char *host_context(const struct syntax *place)
{
    return first_parameter_of_type(function_of(place), "TilingContext");
}

static bool launches(const struct syntax *function)
{
    EACH (const struct launch, launch, source_launches(function->file->model))
        if (function_of(launch->call) == function)
            return true;
    return false;
}

static bool is_input_size(const char *text, const char *context, const char *size)
{
    return strcmp(text, size) == 0 ||
           (context && g_str_has_suffix(text, "GetShapeSize()") && !strpbrk(text, "*/+ ") &&
            (g_str_has_prefix(text, internf("%s->GetInputShape(0)", context)) ||
             g_str_has_prefix(text, internf("%s->GetInputTensor(0)", context))));
}

const char *host_input_size(const struct syntax *place)
{
    const struct syntax *function = function_of(place), *statement = outer_statement(place);
    const char *context = host_context(place);
    const char *tensor = first_parameter_of_type(function, "Tensor");

    if (!statement || !(context || (tensor && launches(function))))
        return NULL;
    const char *size =
        context ? internf("%s->GetInputShape(0)->GetStorageShape().GetShapeSize()", context)
                : internf("%s.numel()", tensor);

    EACH_NODE (node, function->body)
        if (node->kind == SYNTAX_VARIABLE && node->right && node->symbol &&
            node->parent->parent == function->body && node->order < statement->order &&
            LENGTH(node->symbol->definitions) == 1 &&
            is_input_size(syntax_text(syntax_uncast(node->right)), context, size))
            return intern(node->name);
    return size;
}

static bool runs_on_host(const struct syntax *node)
{
    const struct syntax *statement = syntax_statement(node);

    return function_of(node) && statement && !syntax_is_kernel(node) && !node->in_macro &&
           !syntax_enclosing(node, SYNTAX_TYPE) && !syntax_enclosing(node, SYNTAX_LAMBDA) &&
           (statement->kind != SYNTAX_DECLARATION ||
            !g_regex_match_simple("\\b(constexpr|static)\\b", syntax_text(statement), REGEX_BYTES,
                                  0));
}

/* The name that stands for it wherever it is read; NULL for a number in running code. */
static const struct symbol *fixed_name(const struct constant *constant)
{
    const struct syntax *place = constant->places->pdata[0];

    return runs_on_host(place) ? NULL : symbol_defined_by(place);
}

const struct syntax *constant_first_reader(const struct constant *constant)
{
    const struct syntax *place = constant->places->pdata[0], *first = NULL;
    const struct symbol *symbol = fixed_name(constant);

    if (constant->places->len != 1 ||
        (symbol && (LENGTH(symbol->definitions) != 1 || source_skips_use(symbol))))
        return NULL;
    if (!symbol)
        return runs_on_host(place) ? outer_statement(place) : NULL;
    for (size_t i = 0; i < symbol->uses.count; i++) {
        const struct syntax *use = symbol->uses.items[i];

        if (!runs_on_host(use) || (first && function_of(use) != function_of(first)))
            return NULL;
        first = earlier(first, outer_statement(use));
    }
    return first;
}

/* The variable must have the number's type, or a std::min on it would not compile. */
static const char *type_of(const struct constant *constant)
{
    const struct symbol *symbol = fixed_name(constant);
    const char *suffix = number_like(constant->places->pdata[0], 0);

    if (symbol && symbol->kind != SYMBOL_MACRO && symbol->type.kind == TYPE_INTEGER &&
        symbol->type.name)
        return symbol->type.name;
    return internf("%sint%d_t", strpbrk(suffix, "uU") ? "u" : "", strpbrk(suffix, "lL") ? 64 : 32);
}

void constant_make_variable(struct patch *patch, const struct constant *constant, const char *words,
                            const char *lines, const char *value)
{
    const struct syntax *reader = constant_first_reader(constant);
    const struct symbol *symbol = fixed_name(constant);
    const char *name = edit_fresh_name(patch_edits(patch), style_variable(reader->file, words));

    patch_insert_before(patch, reader,
                        internf("%sconst %s %s = %s;", lines, type_of(constant), name, value));
    for (size_t i = 0; symbol && i < symbol->uses.count; i++)
        patch_replace(patch, symbol->uses.items[i], name);
    if (!symbol)
        patch_replace(patch, constant->places->pdata[0], name);
}

bool constant_takes_rule(const struct constant *constant)
{
    return host_input_size(constant_first_reader(constant)) != NULL;
}

bool constant_write_rule(struct patch *patch, const struct constant *constant,
                         struct size_rule rule)
{
    if (!constant_takes_rule(constant))
        return false;
    const struct syntax *place = constant->places->pdata[0];
    const struct syntax *reader = constant_first_reader(constant);
    const struct symbol *symbol = fixed_name(constant);
    const char *is_small =
        internf("%s < %s", host_input_size(reader),
                patch_add_constant(patch, reader, "small input length", rule.threshold,
                                   "An input with fewer elements is tiled as a small one."));

    if (!symbol) {
        const char *choice = internf("%s ? %s : %s", is_small, number_like(place, rule.small),
                                     number_like(place, rule.large));
        bool is_whole_value = symbol_defined_by(place) && place->parent->kind != SYNTAX_CAST;

        patch_replace(patch, place, is_whole_value ? choice : internf("(%s)", choice));
        return true;
    }
    const char *words = words_of(symbol->name);
    const char *small =
        patch_add_constant(patch, reader, internf("small %s", words), rule.small,
                           internf("In place of %s, for a small input.", symbol->name));

    if (rule.large != constant->value)
        constant_rewrite(patch_edits(patch), constant, rule.large);
    patch_keep(patch, symbol);
    constant_make_variable(patch, constant, internf("chosen %s", words), "",
                           internf("%s ? %s : %s", is_small, small, symbol->name));
    return true;
}
