#include "rewrites/spread/aliases.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/support/inputs.h"

/* Any other method of a tensor may give a view of it. */
#define COPYING_METHODS "clone new_empty new_full new_ones new_zeros"

/* Adds the nodes and names that `tensor` may have its memory from. Two calls that are written
 * alike, such as at::empty_like(x), give two tensors. */
static void add_sources(GHashTable *sources, const struct syntax *tensor)
{
    tensor = syntax_uncast(tensor);
    if (!tensor || !g_hash_table_add(sources, (void *)tensor))
        return;
    if (tensor->kind == SYNTAX_CONDITIONAL) {
        add_sources(sources, tensor->left);
        add_sources(sources, tensor->right);
    } else if (tensor->kind == SYNTAX_BINARY && syntax_type(tensor).is_pointer) {
        add_sources(sources, tensor->left);
    } else if (tensor->kind == SYNTAX_CALL && !is_api_call(tensor, COPYING_METHODS)) {
        add_sources(sources, tensor->receiver);
    } else if (tensor->kind == SYNTAX_NAME && tensor->symbol) {
        g_autoptr(GArray) definitions = flow_definitions(tensor);

        g_hash_table_add(sources, (void *)tensor->symbol);
        EACH (const struct definition, definition, definitions)
            add_sources(sources, definition->value);
    }
}

static bool may_share_memory(const struct syntax *a, const struct syntax *b)
{
    g_autoptr(GHashTable) of_a = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) of_b = g_hash_table_new(NULL, NULL);
    GHashTableIter sources;
    void *source = NULL;

    add_sources(of_a, a);
    add_sources(of_b, b);
    for (g_hash_table_iter_init(&sources, of_a); g_hash_table_iter_next(&sources, &source, NULL);)
        if (g_hash_table_contains(of_b, source))
            return true;
    return false;
}

static bool is_written(const struct outline *outline, const struct syntax *argument)
{
    const struct symbol *parameter = symbol_for_argument(argument);

    EACH (const struct access, access, outline->accesses)
        if (access->is_write && access->storage->symbol == parameter)
            return true;
    return false;
}

static bool launch_has_alias(const struct outline *outline, struct syntax_list arguments)
{
    for (size_t i = 0; i < arguments.count; i++) {
        if (!is_written(outline, arguments.items[i]))
            continue;
        for (size_t j = 0; j < arguments.count; j++) {
            const struct symbol *other = symbol_for_argument(arguments.items[j]);

            if (j != i && other && other->type.is_pointer &&
                may_share_memory(arguments.items[i], arguments.items[j]))
                return true;
        }
    }
    return false;
}

/* An OpDef works in place by giving an output the name of an input. That is no alias if the kernel
 * uses only one of the two. */
static bool uses_twins(const struct outline *outline)
{
    g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tensors = g_hash_table_new(NULL, NULL);

    EACH (const struct access, access, outline->accesses) {
        const struct symbol *argument = access->storage->symbol;

        if (access->storage->is_global && g_hash_table_add(arguments, (void *)argument) &&
            !g_hash_table_add(tensors, (void *)argument_twin(argument)))
            return true;
    }
    return false;
}

bool output_may_have_alias(const struct outline *outline, const struct source_model *model)
{
    if (source_calls(model, "Output").count && uses_twins(outline))
        return true;
    EACH (const struct launch, launch, source_launches(model))
        if (launch_has_alias(outline, launch->arguments))
            return true;
    return false;
}
