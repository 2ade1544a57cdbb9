/* Every use of the class, of its aliases and of the classes that derive from it must be one that is
 * understood. Dead code counts, since it must still compile. */
#include "rewrites/pipe/holder.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "checkers/source/conditionals.h"

/* Every node of a kind with that name, live or not. */
static GPtrArray *nodes_named(const struct source_model *model, enum syntax_kind kind,
                              const char *name)
{
    GPtrArray *nodes = g_ptr_array_new();

    for (size_t i = 0; i < source_file_count(model); i++) {
        const struct source_file *file = source_file_at(model, i);

        for (const struct syntax *node = file->is_kernel ? file->tree : NULL; node;
             node = (node->kind == SYNTAX_FUNCTION ? syntax_skip : syntax_next)(node, file->tree))
            if (syntax_is(node, kind, name))
                g_ptr_array_add(nodes, (void *)node);
    }
    return nodes;
}

/* The functions of that name in a class, prototypes too. */
static GPtrArray *methods_named(const struct symbol *owner, const char *name)
{
    GPtrArray *methods = nodes_named(owner->declaration->file->model, SYNTAX_FUNCTION, name);

    for (guint i = methods->len; i-- > 0;)
        if (((const struct syntax *)methods->pdata[i])->symbol->owner != owner)
            g_ptr_array_remove_index(methods, i);
    return methods;
}

GPtrArray *declarations_of(const struct symbol *function)
{
    return methods_named(function->owner, function->name);
}

static bool add_objects(struct holder *holder, const struct syntax *declaration)
{
    for (size_t i = 0; i < declaration->arguments.count; i++) {
        const struct syntax *variable = declaration->arguments.items[i];
        struct type type = syntax_type(variable);

        if (type.is_pointer || type.is_reference)
            continue;
        struct holder_object object = {.variable = variable};

        if (variable->symbol->kind != SYMBOL_LOCAL || type.is_array ||
            (variable->in_macro ? !object_macro_of(&object.macro, variable)
                                : declaration->in_macro) ||
            declaration->parent->kind != SYNTAX_BLOCK || declaration->arguments.count > 1 ||
            (variable->right && variable->right->kind != SYNTAX_LIST))
            return false;
        APPEND(&holder->objects, &object);
    }
    return true;
}

static bool find_objects(struct holder *holder, GPtrArray *types)
{
    const struct source_model *model = holder->pipe->declaration->file->model;

    g_ptr_array_add(types, (void *)holder->pipe->owner);
    for (guint i = 0; i < types->len; i++) {
        const struct symbol *type = types->pdata[i];
        g_autoptr(GPtrArray) namesakes = nodes_named(model, type->declaration->kind, type->name);

        if (namesakes->len > 1 || source_skips_word(model, type->name))
            return false;
        for (size_t j = 0; j < type->uses.count; j++) {
            const struct syntax *user = type->uses.items[j]->parent;
            struct type used = syntax_type(user);

            /* The operator's name, which the class often shares, in the macros that register it. */
            if (!user->file->is_kernel || (user->kind == SYNTAX_CALL && !function_of(user)))
                continue;
            if (user->kind == SYNTAX_CLASS || user->kind == SYNTAX_ALIAS) {
                if (!g_ptr_array_find(types, user->symbol, NULL))
                    g_ptr_array_add(types, (void *)user->symbol);
            } else if (user->kind == SYNTAX_DECLARATION) {
                if (!add_objects(holder, user))
                    return false;
            } else if (user->kind != SYNTAX_VARIABLE || !(used.is_pointer || used.is_reference)) {
                return false;
            }
        }
    }
    return holder->objects;
}

static bool leads_to_pipe(const struct syntax *function, const struct symbol *pipe)
{
    g_autoptr(GPtrArray) calls = syntax_calls(function, NULL, true);
    bool leads = syntax_mentions(function, pipe);

    for (guint i = 0; i < calls->len; i++) {
        const struct symbol *callee = ((const struct syntax *)calls->pdata[i])->symbol;

        leads |= callee && syntax_mentions(callee->declaration, pipe);
    }
    return leads;
}

static bool is_needed_to_construct(const struct symbol *pipe, const GPtrArray *types)
{
    for (guint i = 0; i < types->len; i++) {
        const struct symbol *type = types->pdata[i];
        g_autoptr(GPtrArray) constructors = methods_named(type, type->name);

        for (guint j = 0; j < constructors->len; j++)
            if (leads_to_pipe(constructors->pdata[j], pipe))
                return true;
    }
    return false;
}

/* "op.Init(...);" as the object's first use, which nothing can pass by. */
static const struct syntax *first_call(const struct syntax *variable)
{
    struct syntax_list uses = variable->symbol->uses;
    const struct syntax *call = uses.count ? uses.items[0]->parent->parent : NULL;

    return call && call->kind == SYNTAX_CALL && call->receiver == uses.items[0] && call->symbol &&
                   (variable->in_macro ? call->start == variable->start : !call->in_macro) &&
                   syntax_statement(call)->parent == variable->parent->parent &&
                   !source_branches_between(call->file, variable->start, call->end) &&
                   !(uses.count > 1 && syntax_contains(call, uses.items[1]))
               ? call
               : NULL;
}

static const struct symbol *constructor_of(const struct symbol *class_symbol)
{
    g_autoptr(GPtrArray) constructors = methods_named(class_symbol, class_symbol->name);

    return constructors->len ? ((const struct syntax *)constructors->pdata[0])->symbol : NULL;
}

static bool is_private(const struct symbol *member)
{
    const struct syntax *class_node = member->owner->declaration;
    const struct source_file *file = class_node->file;
    const char *access = NULL;

    for (const struct token *token = file->tokens; token->start < member->declaration->start;
         token++)
        if (token->start >= class_node->start &&
            (name_is_in(token->text, "public protected private")
                 ? name_is_in(token[1].text, ":")
                 : !access && name_is_in(token->text, "struct")))
            access = token->text;
    return !access || name_is_in(access, "private");
}

/* It has no overload and no default argument, sees the pipe, and is only called to open objects. */
static bool can_take_pipe(const struct holder *holder, const struct symbol *opener)
{
    const struct symbol *pipe = holder->pipe;
    g_autoptr(GPtrArray) declarations = declarations_of(opener);
    const struct syntax *body = opener->declaration->body;

    if (!body || !body->children.count || symbol_member(opener->owner, pipe->name) != pipe ||
        (opener->owner != pipe->owner && is_private(pipe)) ||
        syntax_mentions(opener->declaration->init, pipe) || source_may_swap(opener->declaration) ||
        source_branches_between(body->file, body->start, body->children.items[0]->start))
        return false;
    for (guint i = 0; i < declarations->len; i++) {
        const struct syntax *function = declarations->pdata[i];
        const struct syntax *last = syntax_argument(function, function->arguments.count - 1);

        if (function->symbol != opener || function->in_macro || (last && last->right))
            return false;
    }
    for (size_t i = 0; i < opener->uses.count; i++) {
        bool is_opening = false;

        EACH (const struct holder_object, object, holder->objects)
            is_opening |= object->opening == opener->uses.items[i];
        if (!is_opening)
            return false;
    }
    return true;
}

/* A macro that also serves another class cannot change. */
static bool is_sole_use(const struct holder *holder, const struct holder_object *object)
{
    size_t count = 0;

    EACH (const struct holder_object, other, holder->objects)
        count += other->macro.close == object->macro.close;
    return object->opening && count == object->macro.expansions;
}

static bool find_openers(struct holder *holder, bool by_constructor)
{
    EACH (struct holder_object, object, holder->objects) {
        const struct symbol *class_symbol = syntax_type(object->variable).symbol;
        const struct symbol *opener = NULL;

        object->opening = by_constructor ? NULL : first_call(object->variable);
        if (object->opening)
            opener = object->opening->symbol;
        else if (by_constructor && class_symbol == holder->pipe->owner)
            opener = constructor_of(class_symbol);
        if (!opener || !opener->owner || (object->macro.file && !is_sole_use(holder, object)))
            return false;
        if (!g_ptr_array_find(holder->openers, opener, NULL))
            g_ptr_array_add(holder->openers, (void *)opener);
    }
    for (guint i = 0; i < holder->openers->len; i++)
        if (!can_take_pipe(holder, holder->openers->pdata[i]))
            return false;
    return true;
}

bool holder_of(struct holder *holder, const struct symbol *pipe)
{
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    const struct syntax *variable = pipe->declaration;
    bool is_plain = !variable->in_macro && !variable->right && !pipe->type.is_array &&
                    variable->parent->arguments.count == 1 &&
                    !source_skips_word(variable->file->model, pipe->name);

    *holder = (struct holder){pipe, NULL, g_ptr_array_new()};
    for (size_t i = 0; i < pipe->uses.count; i++)
        is_plain &= !pipe->uses.items[i]->in_macro && function_of(pipe->uses.items[i]);
    if (is_plain && find_objects(holder, types) &&
        find_openers(holder, is_needed_to_construct(pipe, types)))
        return true;
    holder_clear(holder);
    return false;
}

void holder_clear(struct holder *holder)
{
    g_clear_pointer(&holder->objects, g_array_unref);
    g_clear_pointer(&holder->openers, g_ptr_array_unref);
}
