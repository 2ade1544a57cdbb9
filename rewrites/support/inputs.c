#include "rewrites/support/inputs.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"

enum { MAX_HELPER_DEPTH = 4 };

/* The names of an OpDef's inputs or outputs, in the order of the entry's parameters. */
static GArray *port_names(const struct source_model *source, const char *kind)
{
    struct syntax_list calls = source_calls(source, kind);
    GArray *names = NULL;

    for (size_t i = 0; i < calls.count; i++)
        if (syntax_is(syntax_argument(calls.items[i], 0), SYNTAX_LITERAL, NULL))
            strings_add_once(&names, intern(syntax_argument(calls.items[i], 0)->name));
    return names;
}

static bool are_passed_alike(const struct symbol *a, const struct symbol *b)
{
    EACH (const struct definition, one, a->definitions) {
        EACH (const struct definition, other, b->definitions) {
            if (one->kind != DEFINITION_ARGUMENT || one->at != other->at)
                continue;
            const struct syntax *first = origin_of(one->value), *second = origin_of(other->value);

            if (first == second || (first->kind == SYNTAX_NAME && syntax_equal(first, second)))
                return true;
        }
    }
    return false;
}

const struct symbol *argument_twin(const struct symbol *parameter)
{
    const struct syntax *entry = parameter->declaration->parent;
    g_autoptr(GArray) ports = port_names(entry->file->model, "Input");
    g_autoptr(GArray) outputs = port_names(entry->file->model, "Output");
    size_t index = 0;

    EACH (const char *, output, outputs)
        strings_add(&ports, *output);
    while (index < entry->arguments.count && entry->arguments.items[index]->symbol != parameter)
        index++;
    for (size_t i = 0; i < index; i++) {
        const struct symbol *other = entry->arguments.items[i]->symbol;

        if (other && other->type.is_pointer &&
            (index < LENGTH(ports)
                 ? g_str_equal(*AT(ports, const char *, i), *AT(ports, const char *, index))
                 : are_passed_alike(other, parameter)))
            return other;
    }
    return parameter;
}

/* Adds its loads, also those in functions that it is passed to. False if it has another use. */
static bool add_loads(GPtrArray *loads, const struct symbol *tensor, int depth)
{
    for (size_t i = 0; tensor && i < tensor->uses.count; i++) {
        const struct syntax *view = tensor->uses.items[i];

        while (view->parent->kind == SYNTAX_INDEX && view->parent->left == view)
            view = view->parent;
        const struct syntax *user = view->parent;

        if (!syntax_is_live(view) || syntax_is(user, SYNTAX_MEMBER, "SetGlobalBuffer") ||
            syntax_is(user, SYNTAX_MEMBER, "SetL2CacheHint") ||
            syntax_is(user, SYNTAX_MEMBER, "GetValue") || syntax_is(user, SYNTAX_MEMBER, "GetSize"))
            continue;
        if (is_api_call(user, "DataCopy DataCopyPad") && view == syntax_argument(user, 1))
            g_ptr_array_add(loads, (void *)user);
        else if (depth == MAX_HELPER_DEPTH ||
                 !add_loads(loads, symbol_for_argument(view), depth + 1))
            return false;
    }
    return tensor;
}

/* Is anything written through a tensor or a pointer that may come from the argument? */
static bool may_be_written(const struct symbol *argument)
{
    const struct source_model *source = argument->declaration->file->model;
    g_autoptr(GPtrArray) bindings = kernel_calls(source, "SetGlobalBuffer");
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    struct syntax_list assignments = source_nodes(source, SYNTAX_ASSIGN);
    struct element_access access;

    for (guint i = 0; i < bindings->len; i++) {
        const struct syntax *binding = bindings->pdata[i];

        if (flow_from_symbol(syntax_argument(binding, 0), argument) &&
            !add_loads(loads, syntax_base_symbol(binding->receiver), 0))
            return true;
    }
    for (size_t i = 0; i < assignments.count; i++)
        if (element_access_of(assignments.items[i]->left, &access) && access.is_global &&
            flow_from_symbol(access.tensor, argument))
            return true;
    return false;
}

static bool may_be_written_by_any_name(const struct symbol *argument)
{
    struct syntax_list parameters = argument->declaration->parent->arguments;
    const struct symbol *twin = argument_twin(argument);

    for (size_t i = 0; i < parameters.count; i++) {
        const struct symbol *other = parameters.items[i]->symbol;

        if (other && argument_twin(other) == twin && may_be_written(other))
            return true;
    }
    return false;
}

static bool points_to_input(const struct syntax *pointer)
{
    g_autoptr(GPtrArray) slice = flow_slice(pointer);
    bool is_argument = false;

    for (guint i = 0; i < slice->len; i++) {
        const struct symbol *symbol = ((const struct syntax *)slice->pdata[i])->symbol;

        if (!symbol || symbol->kind != SYMBOL_PARAMETER || !symbol->type.is_pointer ||
            !symbol->owner || !symbol->owner->is_entry)
            continue;
        if (may_be_written_by_any_name(symbol))
            return false;
        is_argument = true;
    }
    return is_argument;
}

GPtrArray *input_loads(const struct syntax *global)
{
    const struct symbol *tensor = syntax_base_symbol(global);
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    bool is_bound = false;

    if (!tensor || tensor->kind == SYMBOL_PARAMETER || tensor->definitions ||
        !add_loads(loads, tensor, 0) || address_is_workspace(global))
        return NULL;
    for (size_t i = 0; i < tensor->uses.count; i++) {
        const struct syntax *call = tensor->uses.items[i]->parent->parent;

        if (!is_api_call(call, "SetGlobalBuffer") || !syntax_is_live(call))
            continue;
        if (!points_to_input(syntax_argument(call, 0)))
            return NULL;
        is_bound = true;
    }
    return is_bound ? g_steal_pointer(&loads) : NULL;
}

bool is_unwritten_input(const struct syntax *global)
{
    g_autoptr(GPtrArray) loads = input_loads(global);

    return loads;
}
