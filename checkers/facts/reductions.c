#include "checkers/facts/reductions.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

enum { MAX_HOPS = 4 };

enum reduction reduction_named(const char *api)
{
    if (name_is_in(api, "ReduceSum ReduceMax ReduceMin"))
        return REDUCTION_GENERIC;
    if (name_is_in(api,
                   "WholeReduceSum WholeReduceMax WholeReduceMin RepeatReduceSum ReduceRepeat"))
        return REDUCTION_WHOLE;
    if (name_is_in(api, "BlockReduceSum BlockReduceMax BlockReduceMin ReduceDataBlock"))
        return REDUCTION_BLOCK;
    return REDUCTION_NONE;
}

GPtrArray *reduction_calls(const struct source_model *source)
{
    GPtrArray *calls = kernel_calls(source, NULL);

    for (guint i = calls->len; i-- > 0;) {
        const struct syntax *call = calls->pdata[i];

        if (call->symbol || call->receiver || reduction_named(call->name) == REDUCTION_NONE)
            g_ptr_array_remove_index(calls, i);
    }
    return calls;
}

bool reduction_wants_index(const struct syntax *call)
{
    const struct syntax *last = syntax_argument(call, call->arguments.count - 1);

    if (is_api_call(call, "ReduceMax ReduceMin"))
        return call->template_arguments.count < 2 && syntax_is(last, SYNTAX_LITERAL, "true");
    return last && name_has(last->name, "ORDER_") && name_has(last->name, "INDEX");
}

/* Adds the variables that a tensor expression may be a view of. */
static void add_variables(GPtrArray *variables, const struct syntax *tensor, int hops)
{
    const struct symbol *base = syntax_base_symbol(tensor);

    if (!base || hops > MAX_HOPS || g_ptr_array_find(variables, base, NULL))
        return;
    g_ptr_array_add(variables, (void *)base);
    EACH (const struct definition, definition, base->definitions)
        if (definition->kind == DEFINITION_ARGUMENT ||
            (base->kind == SYMBOL_LOCAL && syntax_is(definition->value, SYNTAX_NAME, NULL)))
            add_variables(variables, definition->value, hops + 1);
}

bool may_be_same_tensor(const struct syntax *a, const struct syntax *b)
{
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) second = g_ptr_array_new();

    add_variables(first, a, 0);
    add_variables(second, b, 0);
    for (guint i = 0; i < first->len; i++)
        if (g_ptr_array_find(second, first->pdata[i], NULL))
            return true;
    return false;
}

/* In place, a call overwrites its own source; that alone does not make it run twice. */
static bool may_feed_itself(const struct syntax *call)
{
    const struct syntax *function = function_of(call);

    return syntax_is(syntax_enclosing_loop(call), SYNTAX_WHILE, NULL) ||
           (function && function->symbol && function->symbol->uses.count > 1 &&
            syntax_base_symbol(syntax_argument(call, 0)) !=
                syntax_base_symbol(syntax_argument(call, 1)));
}

static bool surely_feeds(const struct syntax *call, const struct syntax *next)
{
    const struct symbol *result = syntax_base_symbol(syntax_argument(call, 0));
    const struct symbol *source = syntax_base_symbol(syntax_argument(next, 1));

    for (const struct syntax *branch = call; (branch = syntax_enclosing(branch, SYNTAX_IF));)
        if (syntax_contains(branch->body, call) && syntax_contains(branch->otherwise, next))
            return false;
    if (result == source && reduction_named(call->name) == REDUCTION_BLOCK)
        return syntax_equal(syntax_argument(call, 0), syntax_argument(next, 1));
    return result == source || result->kind != SYMBOL_PARAMETER || source->kind != SYMBOL_PARAMETER;
}

static const struct syntax *find_next(const struct syntax *call, enum reduction kind, bool is_sure)
{
    EACH_NODE (next, function_of(call))
        if (next->kind == SYNTAX_CALL && !next->symbol && reduction_named(next->name) == kind &&
            next->order > call->order &&
            may_be_same_tensor(syntax_argument(call, 0), syntax_argument(next, 1)) &&
            (!is_sure || surely_feeds(call, next)))
            return next;
    return call && reduction_named(call->name) == kind && may_feed_itself(call) &&
                   may_be_same_tensor(syntax_argument(call, 0), syntax_argument(call, 1))
               ? call
               : NULL;
}

const struct syntax *next_reduction(const struct syntax *call, enum reduction kind)
{
    return find_next(call, kind, false);
}

const struct syntax *sure_next_reduction(const struct syntax *call, enum reduction kind)
{
    return find_next(call, kind, true);
}
