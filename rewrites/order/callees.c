#include "rewrites/order/callees.h"

#include "checkers/facts/ascendc.h"

GHashTable *namesakes_of(const struct source_model *source)
{
    struct syntax_list functions = source_nodes(source, SYNTAX_FUNCTION);
    GHashTable *namesakes =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);

    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *function = functions.items[i];

        if (!function->body || !function->name || !syntax_is_kernel(function->body))
            continue;
        if (!g_hash_table_contains(namesakes, function->name))
            g_hash_table_insert(namesakes, (void *)function->name, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(namesakes, function->name), (void *)function);
    }
    return namesakes;
}

static const char *owner_name(const struct symbol *function)
{
    return function->owner ? function->owner->name : NULL;
}

bool may_be_called(const struct syntax *function, const struct syntax *call)
{
    size_t given = call ? call->arguments.count : 0, taken = function->arguments.count;

    if (!call || call->kind != SYNTAX_CALL)
        return taken >= given;
    if (call->symbol == function->symbol)
        return true;
    if (taken < given)
        return false;
    if (call->symbol)
        return (taken == given || taken == call->symbol->declaration->arguments.count ||
                function->arguments.items[given]->right) &&
               g_strcmp0(owner_name(function->symbol), owner_name(call->symbol)) == 0;

    enum type_kind receiver = syntax_type(call->receiver).kind;

    if (!function->symbol->owner || g_strcmp0(owner_name(function->symbol), function->name) == 0)
        return false;
    if (call->receiver)
        return receiver < TYPE_GLOBAL_TENSOR || receiver > TYPE_PIPE;
    return g_str_has_prefix(call->file->text + call->start, "this") ||
           (call->qualifier && !name_is_in(call->qualifier, "AscendC std"));
}
