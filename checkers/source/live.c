/* Which code can run on Atlas A2: the functions that a kernel entry or the host leads to, less the
 * branches that are for other chips or can never be taken.
 *
 * It goes by names wherever a symbol is in doubt, and so errs towards live: a method is reached
 * once its class has been named and something of its name has been called. */
#include "checkers/source/macros.h"

#include <string.h>

struct tracer {
    struct source_model *model;
    GHashTable *names;     /* what live code has named */
    GHashTable *methods;   /* "Class::method", for calls whose class is known; "Class::" for all */
    GPtrArray *waiting;    /* functions, classes, aliases and global declarations not yet reached */
    GPtrArray *open_calls; /* the live calls of anything but the operator's functions */
    bool on_device;
    bool has_seen_calls; /* all that is reached without a guess at operator() has been traced */
};

static void mark_dead(const struct syntax *root, bool is_dead)
{
    EACH_NODE (node, root)
        inside(node)->is_dead = is_dead;
}

static void add_name(struct tracer *tracer, const char *name)
{
    if (name)
        g_hash_table_add(tracer->names, (void *)name);
}

static void add_words(struct tracer *tracer, const struct source_file *file,
                      struct span_of_text span)
{
    for (const struct token *token = token_from(file, span.start); token->start < span.end; token++)
        if (token->kind == TOKEN_WORD)
            add_name(tracer, token->text);
}

static void add_qualifier(struct tracer *tracer, const char *qualifier)
{
    g_auto(GStrv) parts = g_strsplit(qualifier, "::", -1);

    for (char **part = parts; *part; part++)
        add_name(tracer, model_word(tracer->model, *part));
}

/* A library's template or macro may call any method of a class that it is given. */
static bool is_given_to_library(const struct syntax *node)
{
    const struct syntax *taker = node->parent;

    if (!node->symbol || node->symbol->kind != SYMBOL_CLASS || taker->symbol || node == taker->left)
        return false;
    return taker->kind == SYNTAX_TYPE || taker->kind == SYNTAX_NAME || taker->kind == SYNTAX_CALL;
}

static bool is_some_field(const struct source_model *model, const char *name)
{
    for (guint i = 0; i < model->symbols->len; i++) {
        const struct symbol *symbol = model->symbols->pdata[i];

        if (symbol->kind == SYMBOL_MEMBER && same(symbol->name, name))
            return true;
    }
    return false;
}

static bool may_call_object(const struct source_model *model, const struct syntax *call)
{
    const struct syntax *callee = call->left;

    if (callee->symbol)
        return callee->symbol->kind != SYMBOL_CLASS && callee->symbol->kind != SYMBOL_ALIAS;
    return (callee->kind != SYNTAX_NAME && callee->kind != SYNTAX_MEMBER) ||
           is_some_field(model, callee->name);
}

static void note_use(struct tracer *tracer, const struct syntax *node)
{
    const struct symbol *symbol = node->symbol;

    if (node->kind == SYNTAX_CALL && !node->symbol)
        g_ptr_array_add(tracer->open_calls, (void *)node);
    if (node->kind == SYNTAX_UNKNOWN)
        add_words(tracer, node->file, (struct span_of_text){node->start, node->end});
    if (node->kind != SYNTAX_NAME && node->kind != SYNTAX_MEMBER && node->kind != SYNTAX_TYPE)
        return;
    if (node->qualifier)
        add_qualifier(tracer, node->qualifier);
    if (is_given_to_library(node))
        g_hash_table_add(tracer->methods, g_strconcat(node->name, "::", NULL));
    if (symbol && symbol->kind == SYMBOL_FUNCTION && symbol->owner &&
        !tracer->model->unread_words->len) {
        add_name(tracer, symbol->owner->name);
        g_hash_table_add(tracer->methods, g_strconcat(symbol->owner->name, "::", node->name, NULL));
    } else if (!symbol || (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_PARAMETER)) {
        add_name(tracer, node->name);
    }
}

static bool is_ruled_out(const struct syntax *node)
{
    const struct syntax *choice = node->parent;
    bool holds;

    return choice->kind == SYNTAX_IF && (node == choice->body || node == choice->otherwise) &&
           condition_is_settled(choice->condition, &holds) && holds != (node == choice->body);
}

/* Takes note of all that `root` names. The methods of a class wait for their own turn. */
static void trace(struct tracer *tracer, const struct syntax *root)
{
    if (root->kind == SYNTAX_FUNCTION) {
        mark_dead(root, false);
        symbol_inside(root->symbol)->runs_on_device |= tracer->on_device;
    }
    for (const struct syntax *node = root; node;) {
        bool is_passed_over =
            node != root && node->kind == SYNTAX_FUNCTION && root->kind == SYNTAX_CLASS;

        if (node != root && is_ruled_out(node)) {
            mark_dead(node, true);
            is_passed_over = true;
        }
        if (!is_passed_over)
            note_use(tracer, node);
        node = is_passed_over ? syntax_skip(node, root) : syntax_next(node, root);
    }
}

static bool is_named(const struct tracer *tracer, const char *name)
{
    return name && g_hash_table_contains(tracer->names, name);
}

static bool is_call_operator(const struct syntax *item)
{
    if (!syntax_is(item, SYNTAX_FUNCTION, "operator") || item->in_macro)
        return false;
    for (const struct token *token = token_from(item->file, item->start); token->start < item->end;
         token++)
        if (same(token->text, "operator"))
            return same(token[1].text, "(");
    return false;
}

static bool is_tensor_kind(enum type_kind kind)
{
    return kind == TYPE_GLOBAL_TENSOR || kind == TYPE_LOCAL_TENSOR;
}

/* By the count of arguments, and by whether each tensor gets one of its kind. */
static bool call_fits(const struct syntax *call, const struct syntax *function)
{
    for (size_t i = 0; i < function->arguments.count; i++) {
        const struct syntax *parameter = function->arguments.items[i];
        const struct syntax *argument = syntax_argument(call, i);
        enum type_kind wanted = syntax_type(parameter).kind;

        if (strstr(syntax_text(parameter), "...") || syntax_is(argument, SYNTAX_UNARY, "..."))
            return true;
        if (!argument)
            return parameter->right != NULL;

        enum type_kind given = syntax_type(argument).kind;

        if (is_tensor_kind(wanted) && given != wanted &&
            (given == TYPE_INTEGER || is_tensor_kind(given)))
            return false;
    }
    return call->arguments.count == function->arguments.count ||
           syntax_is(syntax_argument(call, function->arguments.count), SYNTAX_UNARY, "...");
}

static bool has_fitting_call(const struct tracer *tracer, const struct syntax *function)
{
    for (guint i = 0; i < tracer->open_calls->len; i++)
        if (call_fits(tracer->open_calls->pdata[i], function) &&
            may_call_object(tracer->model, tracer->open_calls->pdata[i]))
            return true;
    return false;
}

/* An operator() that no call fits, while one fits another of its class. If none fits any, the calls
 * are in code that is not at hand. */
static bool is_spare_overload(const struct tracer *tracer, const struct syntax *item)
{
    struct syntax_list members = item->parent->children;

    if (!tracer->on_device || item->parent->kind != SYNTAX_CLASS || !is_call_operator(item) ||
        has_fitting_call(tracer, item))
        return false;
    for (size_t i = 0; i < members.count; i++)
        if (is_call_operator(members.items[i]) && has_fitting_call(tracer, members.items[i]))
            return true;
    return !tracer->has_seen_calls;
}

static bool is_method_reached(const struct tracer *tracer, const struct syntax *item)
{
    const struct symbol *method = item->symbol;
    const char *class_name = method->owner->name;

    if (*class_name && !is_named(tracer, class_name))
        return false;
    if (is_named(tracer, method->name) ||
        (is_among(method->name, "operator ~") && !is_spare_overload(tracer, item)))
        return true;
    g_autofree char *all = g_strconcat(class_name, "::", NULL);
    g_autofree char *own = g_strconcat(all, method->name, NULL);

    return g_hash_table_contains(tracer->methods, all) ||
           g_hash_table_contains(tracer->methods, own);
}

static bool is_reached(const struct tracer *tracer, const struct syntax *item)
{
    if (item->kind == SYNTAX_DECLARATION) {
        for (size_t i = 0; i < item->arguments.count; i++)
            if (is_named(tracer, item->arguments.items[i]->name))
                return true;
        return false;
    }
    if (item->kind != SYNTAX_FUNCTION)
        return !item->name || is_named(tracer, item->name);
    if (item->symbol->is_device && !tracer->on_device)
        return false;
    /* In a program's own file, a class without __aicore__ is the host's. */
    if (tracer->on_device && item->symbol->owner && !item->symbol->is_device &&
        !file_is_header(item->file))
        return false;
    return item->symbol->owner ? is_method_reached(tracer, item)
                               : is_named(tracer, item->name) || same(item->name, "operator");
}

static bool is_root(const struct tracer *tracer, const struct syntax *item)
{
    if (item->kind != SYNTAX_FUNCTION) /* a macro that was not expanded may make an entry */
        return item->kind == SYNTAX_STATEMENT || item->kind == SYNTAX_UNKNOWN;
    if (tracer->on_device)
        return item->symbol->is_entry || !tracer->model->has_entry;
    return !item->symbol->is_device && !file_inside(item->file)->is_for_other_chip &&
           (item->file->is_host || !file_is_header(item->file));
}

static void trace_side(struct tracer *tracer, bool on_device)
{
    GPtrArray *waiting = tracer->waiting;

    tracer->on_device = on_device;
    for (guint before = 0; before != waiting->len;) {
        before = waiting->len;
        for (guint i = waiting->len; i-- > 0;) {
            const struct syntax *item = waiting->pdata[i];

            if ((item->file->is_kernel || !on_device) &&
                (is_root(tracer, item) || is_reached(tracer, item)))
                trace(tracer, g_ptr_array_steal_index_fast(waiting, i));
        }
    }
}

static void gather_items(GPtrArray *items, const struct syntax *scope)
{
    for (size_t i = 0; i < scope->children.count; i++) {
        const struct syntax *item = scope->children.items[i];
        bool is_function = item->kind == SYNTAX_FUNCTION;

        if (item->kind == SYNTAX_NAMESPACE || item->kind == SYNTAX_CLASS)
            gather_items(items, item);
        if (is_function && item->body)
            mark_dead(item, true);
        if (is_function ? item->body != NULL
                        : scope->kind != SYNTAX_CLASS && item->kind != SYNTAX_NAMESPACE)
            g_ptr_array_add(items, (void *)item);
    }
}

static void drop_dead_nodes(GPtrArray *nodes)
{
    guint kept = 0;

    for (guint i = 0; i < nodes->len; i++)
        if (syntax_is_live(nodes->pdata[i]))
            nodes->pdata[kept++] = nodes->pdata[i];
    g_ptr_array_set_size(nodes, (gint)kept);
}

/* A symbol keeps all of its uses, since an edit must leave dead code fit to compile. */
static void drop_dead_code(struct source_model *model)
{
    for (size_t kind = 0; kind < SYNTAX_KIND_COUNT; kind++)
        drop_dead_nodes(model->nodes[kind]);
    for (guint i = LENGTH(model->launches); i-- > 0;)
        if (!syntax_is_live(AT(model->launches, struct launch, i)->call))
            g_array_remove_index(model->launches, i);
    for (guint i = 0; i < model->symbols->len; i++) {
        struct symbol *symbol = model->symbols->pdata[i];
        GArray *definitions = syntax_is_live(symbol->declaration) ? symbol->definitions : NULL;

        /* The last one stays, or a field that only dead code sets would pass for its default. */
        for (guint j = LENGTH(definitions); j-- > 0;) {
            struct definition *definition = AT(definitions, struct definition, j);

            if (syntax_is_live(definition->at))
                continue;
            if (definitions->len >
                1U + (AT(definitions, struct definition, 0)->kind == DEFINITION_INITIAL))
                g_array_remove_index(definitions, j);
        }
    }
}

void find_live_code(struct source_model *model)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) methods = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    g_autoptr(GPtrArray) open_calls = g_ptr_array_new();
    struct tracer tracer = {model, names, methods, waiting, .open_calls = open_calls};

    for (guint i = 0; i < model->symbols->len; i++) {
        const struct symbol *symbol = model->symbols->pdata[i];

        model->has_entry |= symbol->is_entry && symbol->declaration->body;
    }
    for (size_t i = 0; i < source_file_count(model); i++)
        gather_items(waiting, source_file_at(model, i)->tree);
    for (guint i = 0; i < model->unread_words->len; i++)
        add_name(&tracer, model->unread_words->pdata[i]);
    trace_side(&tracer, true);
    tracer.has_seen_calls = true;
    trace_side(&tracer, true);
    trace_side(&tracer, false);
    drop_dead_code(model);
}

bool syntax_is_live(const struct syntax *node)
{
    return node && !inside(node)->is_dead;
}

bool source_is_live(const struct source_file *file, size_t offset)
{
    EACH (const struct span_of_text, skipped, file_inside(file)->skipped)
        if (skipped->start <= offset && offset < skipped->end)
            return false;
    const struct syntax *node = file->tree;

    while (node && syntax_is_live(node)) {
        bool covers = node->start <= offset && offset < node->end;

        do
            node = covers ? syntax_next(node, file->tree) : syntax_skip(node, file->tree);
        while (node && !(covers = node->start <= offset && offset < node->end));
    }
    return !node;
}
