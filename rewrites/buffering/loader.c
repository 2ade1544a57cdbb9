/* Members are also compared by name, since the model cannot follow every base class. */
#include "rewrites/buffering/loader.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/source/conditionals.h"
#include "rewrites/order/callees.h"
#include "rewrites/strided/linear.h"

/* The framework's calls that load, or only work out a value. */
static const char loading_calls[] =
    "AlignUp AllocTensor Ceil CeilDivision DataCopy DataCopyExtParams DataCopyPad "
    "DataCopyPadExtParams DataCopyPadParams DataCopyParams DivCeil EnQue GetBlockIdx GetBlockNum "
    "GetValue ReinterpretCast max min";

static bool has(const GPtrArray *list, const void *item)
{
    return g_ptr_array_find((GPtrArray *)list, item, NULL);
}

/* The operator's functions that a node may call. */
static GPtrArray *callees_of(const struct syntax *call, GHashTable *namesakes)
{
    const GPtrArray *functions =
        call->kind == SYNTAX_CALL && call->name ? g_hash_table_lookup(namesakes, call->name) : NULL;
    GPtrArray *callees = g_ptr_array_new();

    for (guint i = 0; functions && i < functions->len; i++)
        if (may_be_called(functions->pdata[i], call))
            g_ptr_array_add(callees, functions->pdata[i]);
    return callees;
}

/* Adds the functions that the code leads to. */
static void add_callees(GPtrArray *code, GHashTable *namesakes)
{
    for (guint i = 0; i < code->len; i++) {
        EACH_NODE (node, code->pdata[i]) {
            g_autoptr(GPtrArray) callees =
                node->kind == SYNTAX_CALL ? callees_of(node, namesakes) : NULL;

            for (guint j = 0; callees && j < callees->len; j++)
                if (!has(code, callees->pdata[j]))
                    g_ptr_array_add(code, callees->pdata[j]);
        }
    }
}

/* What becomes of a tensor's elements shows in the graph. */
static bool may_change_argument(struct type parameter)
{
    return (parameter.is_reference || parameter.is_pointer || parameter.is_array) &&
           !parameter.is_const && !parameter.is_gm &&
           (parameter.kind < TYPE_GLOBAL_TENSOR || parameter.kind > TYPE_PIPE);
}

/* The name of the variable that a node changes, or a part of which it does; else NULL. */
static const struct syntax *changed_by(const struct syntax *node)
{
    const struct symbol *parameter = symbol_for_argument(node);
    const struct syntax *target = NULL;

    if (node->kind == SYNTAX_ASSIGN ||
        (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ -- &")))
        target = node->left;
    else if (is_api_call(node, "SetAddr SetGlobalBuffer SetL2CacheHint SetSize"))
        target = node->receiver;
    else if ((parameter && may_change_argument(parameter->type)) ||
             (is_api_call(node->parent, "swap") && node != node->parent->left))
        target = node;
    while (target && target->kind != SYNTAX_NAME)
        target = target->kind == SYNTAX_CAST ? target->right : target->left;
    return target;
}

static bool is_variable(const struct symbol *symbol)
{
    return symbol && (symbol->kind == SYMBOL_LOCAL || symbol->kind == SYMBOL_PARAMETER);
}

static bool sets(const struct syntax *statement, const struct symbol *local)
{
    EACH_NODE (node, statement) {
        const struct syntax *target = changed_by(node);

        if (node == local->declaration || (target && target->symbol == local))
            return true;
    }
    return false;
}

/* Does `reader` name a local of the loop's body that `writer` sets? */
static bool is_fed_by(const struct syntax *reader, const struct syntax *writer)
{
    EACH_NODE (node, reader)
        if (node->symbol && syntax_contains(reader->parent, node->symbol->declaration) &&
            sets(writer, node->symbol))
            return true;
    return false;
}

static bool feeds_any(const struct syntax *writer, const GPtrArray *readers)
{
    for (guint i = 0; i < readers->len; i++)
        if (is_fed_by(readers->pdata[i], writer))
            return true;
    return false;
}

/* False if the rest of the turn needs a local that a load sets. */
static bool split_body(struct loader *loader, const GPtrArray *loads)
{
    struct syntax_list body = loader->loop->body->children;
    g_autoptr(GPtrArray) staying = g_ptr_array_new();

    for (size_t i = body.count; i-- > 0;) {
        void *statement = (void *)body.items[i];
        bool is_load = has(loads, statement), is_needed = feeds_any(statement, staying);
        bool goes_ahead = is_load || feeds_any(statement, loader->statements);

        if (is_load && is_needed)
            return false;
        if (goes_ahead)
            g_ptr_array_insert(loader->statements, 0, statement);
        g_ptr_array_add(goes_ahead && !is_needed ? loader->moved : staying, statement);
    }
    return true;
}

/* Does every call of its function, or every turn of the loop, come to it once? */
static bool runs_once(const struct syntax *call, const struct syntax *loop)
{
    const struct syntax *node = call->parent;

    for (; node != loop && node->kind != SYNTAX_FUNCTION; node = node->parent)
        if (node->condition || syntax_is_loop(node) || node->kind == SYNTAX_BINARY)
            return false;
    EACH_NODE (other, node->body)
        if (other->kind == SYNTAX_RETURN && other->order < call->order)
            return false;
    return true;
}

static bool is_own_queue(const struct syntax *queue)
{
    return queue->kind == SYNTAX_NAME && queue->symbol && queue->symbol->kind == SYMBOL_MEMBER &&
           !queue->symbol->type.is_pointer && !queue->symbol->type.is_reference;
}

/* Adds the takings below `root`. `is_sure` if each turn runs that once, for the loop's own object.
 * The graph has shown that the calls do not recur. */
static bool only_loads(struct loader *loader, const struct syntax *root, bool is_sure,
                       GHashTable *namesakes)
{
    EACH_NODE (node, root) {
        if (node->kind == SYNTAX_UNKNOWN || node->kind == SYNTAX_LAMBDA)
            return false;
        if (node->kind != SYNTAX_CALL || !syntax_is_live(node))
            continue;

        g_autoptr(GPtrArray) callees = callees_of(node, namesakes);
        bool is_once = is_sure && runs_once(node, loader->loop);

        for (guint i = 0; i < callees->len; i++)
            if (!only_loads(loader, callees->pdata[i],
                            is_once && !node->receiver && callees->len == 1, namesakes))
                return false;
        if (callees->len)
            continue;
        if (!is_api_call(node, loading_calls) ||
            (is_api_call(node, "AllocTensor EnQue") && !(is_once && is_own_queue(node->receiver))))
            return false;
        if (is_api_call(node, "AllocTensor"))
            g_ptr_array_add(loader->takings, (void *)node);
    }
    return true;
}

/* Does it start anew in each turn? */
static bool is_of_turn(const struct loader *loader, const struct symbol *symbol)
{
    return is_variable(symbol) && (syntax_contains(loader->loop, symbol->declaration) ||
                                   function_of(symbol->declaration) != function_of(loader->loop));
}

/* Could it be another name for a variable that the loads read? */
static bool is_alias(const struct loader *loader, const struct symbol *symbol)
{
    struct type type = symbol ? symbol->type : (struct type){0};

    if (!(type.is_reference || type.is_pointer) || type.is_gm ||
        (type.kind == TYPE_FLOAT && type.is_pointer) || type.kind == TYPE_LOCAL_TENSOR)
        return false;
    /* What is passed for a parameter counts as changed at the call. */
    return type.kind == TYPE_GLOBAL_TENSOR || symbol->kind != SYMBOL_PARAMETER ||
           !is_of_turn(loader, symbol);
}

/* Could it change an argument as another function than the one that the model takes it for? */
static bool hides_change(const struct syntax *call, GHashTable *namesakes)
{
    g_autoptr(GPtrArray) callees = callees_of(call, namesakes);

    for (guint i = 0; i < callees->len; i++) {
        const struct syntax *callee = callees->pdata[i];

        for (size_t j = 0; callee->symbol != call->symbol && j < callee->arguments.count; j++)
            if (may_change_argument(syntax_type(callee->arguments.items[j])))
                return true;
    }
    return false;
}

/* Adds the names of the variables that outlive a turn and that it changes. False if it may change
 * others. */
static bool find_changes(const struct loader *loader, GHashTable *changed, GHashTable *namesakes)
{
    g_autoptr(GPtrArray) code = g_ptr_array_new();

    g_ptr_array_add(code, (void *)loader->loop->body);
    add_callees(code, namesakes);
    for (guint i = 0; i < code->len; i++) {
        EACH_NODE (node, code->pdata[i]) {
            const struct syntax *target = syntax_is_live(node) ? changed_by(node) : NULL;

            if (node->kind == SYNTAX_CALL && hides_change(node, namesakes))
                return false;
            if (target && (target->symbol == loader->counted.counter ||
                           (target != node && is_alias(loader, target->symbol))))
                return false;
            if (!target || is_of_turn(loader, target->symbol))
                continue;
            g_hash_table_add(changed, (void *)target->name);
        }
    }
    return true;
}

/* Could a pointer or a reference lead to a variable that changes? */
static bool leads_to_change(const struct syntax *alias, GHashTable *changed)
{
    g_autoptr(GPtrArray) slice = flow_slice(alias);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (node->symbol && syntax_is_kernel(node) && g_hash_table_contains(changed, node->name))
            return true;
    }
    return false;
}

static bool is_steady(const struct loader *loader, const struct syntax *node, GHashTable *changed)
{
    const struct symbol *symbol = node->symbol;

    if (node->kind == SYNTAX_MEMBER)
        return !g_hash_table_contains(changed, node->name);
    if (node->kind != SYNTAX_NAME)
        return true;
    if (is_open_macro(node) || (is_alias(loader, symbol) && leads_to_change(node, changed)))
        return false;
    if (symbol == loader->counted.counter)
        return !node->in_macro;
    return is_of_turn(loader, symbol) || (!g_hash_table_contains(changed, node->name) &&
                                          !(symbol && symbol->type.kind == TYPE_INTEGER &&
                                            is_alias(loader, symbol) && symbol->type.is_reference));
}

static bool reads_steady_values(const struct loader *loader, GHashTable *namesakes)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) code = g_ptr_array_copy(loader->statements, NULL, NULL);

    if (!find_changes(loader, changed, namesakes))
        return false;
    g_ptr_array_add(code, (void *)loader->loop->condition);
    g_ptr_array_add(code, (void *)loader->loop->step);
    add_callees(code, namesakes);
    for (guint i = 0; i < code->len; i++)
        EACH_NODE (node, code->pdata[i])
            if (syntax_is_live(node) && !is_steady(loader, node, changed))
                return false;
    return true;
}

/* Its counter alone decides how many turns it makes. */
static bool is_plain_loop(const struct loader *loader)
{
    const struct syntax *loop = loader->loop, *heads[] = {loop->condition, loop->step};

    if (loop->init->kind != SYNTAX_DECLARATION || loop->init->arguments.count != 1 ||
        loop->in_macro || source_branches_between(loop->file, loop->start, loop->end))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(heads); i++) {
        EACH_NODE (node, heads[i]) {
            const struct syntax *target = changed_by(node);
            struct quotient quotient;

            if ((target && node != loop->step) ||
                (node->kind == SYNTAX_CALL && !idiom_quotient(node, &quotient) &&
                 !is_api_call(node, "GetBlockIdx GetBlockNum")))
                return false;
        }
    }
    EACH_NODE (node, loop->body)
        if (node->kind == SYNTAX_RETURN ||
            (node->kind == SYNTAX_JUMP && syntax_enclosing_loop(node) == loop))
            return false;
    return true;
}

bool loader_find(struct loader *loader, const struct syntax *loop, const GPtrArray *loads,
                 GHashTable *namesakes)
{
    *loader = (struct loader){loop, .statements = g_ptr_array_new(), .moved = g_ptr_array_new(),
                              .takings = g_ptr_array_new()};
    if (!flow_counted_loop(loop, &loader->counted) || !is_plain_loop(loader) ||
        !split_body(loader, loads))
        return false;
    for (guint i = 0; i < loader->statements->len; i++) {
        const struct syntax *statement = loader->statements->pdata[i];
        /* One that also stays would take its slot twice. */
        bool is_moved = has(loader->moved, statement);

        if (statement->in_macro || !only_loads(loader, statement, is_moved, namesakes))
            return false;
    }
    return loader->takings->len && reads_steady_values(loader, namesakes);
}

void loader_clear(struct loader *loader)
{
    g_ptr_array_unref(loader->statements);
    g_ptr_array_unref(loader->moved);
    g_ptr_array_unref(loader->takings);
}
