/* Where the model cannot tell what code touches, everything that it might touch gets a definition
 * without a value. So no claim rests on having seen only some of the writes. */
#include "checkers/source/build.h"

static void doubt(const struct symbol *symbol)
{
    EACH (const struct definition, definition, symbol->definitions)
        if (definition->kind == DEFINITION_OPAQUE && definition->at == symbol->declaration)
            return;
    symbol_define(symbol, DEFINITION_OPAQUE, symbol->declaration, NULL);
}

/* Of a function or a template that is used where that is not seen. A type parameter stays as it is:
 * its dtypes are those of the uses that were read. */
static void doubt_parameters(const struct symbol *symbol)
{
    struct syntax_list parts = symbol->declaration->children;

    for (size_t i = 0; i < parts.count; i++)
        if (parts.items[i]->kind == SYNTAX_VARIABLE && parts.items[i]->symbol->owner == symbol &&
            parts.items[i]->symbol->type.kind == TYPE_INTEGER &&
            !parts.items[i]->symbol->type.is_pointer)
            doubt(parts.items[i]->symbol);
}

static bool is_callee(const struct syntax *node)
{
    return node->parent->kind == SYNTAX_CALL && node->parent->left == node;
}

static bool may_be_written(const struct syntax *node)
{
    const struct syntax *user = node->parent;
    const struct symbol *parameter = symbol_for_argument(node);

    if (parameter)
        return parameter->type.is_reference && !parameter->type.is_const;
    return (user->kind == SYNTAX_ASSIGN && user->left == node) ||
           (user->kind == SYNTAX_UNARY && is_among(user->name, "++ -- &"));
}

/* A member of a class that is not known, such as a base that is a template's parameter. */
static bool is_loose_member(const struct syntax *node)
{
    if (node->kind == SYNTAX_NAME)
        return !node->symbol && inside(node)->traits & TRAIT_THIS;
    struct type object = syntax_type(node->left);

    return object.kind == TYPE_UNKNOWN || object.kind == TYPE_PARAMETER ||
           (object.kind == TYPE_CLASS && !node->symbol);
}

static void follow_loose_member(const struct syntax *node)
{
    const GPtrArray *namesakes = symbols_named(node->file->model, node->name);

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *member = namesakes->pdata[i];

        if (member == node->symbol || !member->owner || member->owner->kind != SYMBOL_CLASS ||
            !files_share_side(node->file, member->declaration->file))
            continue;
        if (is_callee(node) && is_overload_for(member, member, node->parent->arguments.count)) {
            pass_arguments(member, node->parent, node->parent->arguments);
        } else if (member->kind == SYMBOL_MEMBER && !is_callee(node) && !node->symbol) {
            symbol_use(member, node);
            if (may_be_written(node))
                doubt(member);
        }
    }
}

/* A lambda that takes a reference, and a library's "GetConstInt(context, 1, value)". */
static void follow_open_call(const struct syntax *call)
{
    const struct symbol *callee = call->left->symbol;
    const struct syntax *lambda = callee ? callee->declaration->right : NULL;
    size_t count = call->arguments.count;

    for (size_t i = 0; i < count; i++) {
        const struct symbol *passed = symbol_read_by(call->arguments.items[i]);
        struct type parameter =
            syntax_type(syntax_is(lambda, SYNTAX_LAMBDA, NULL) ? syntax_argument(lambda, i) : NULL);
        bool is_result = !call->file->is_kernel && g_str_has_prefix(call->name, "Get") && i > 0 &&
                         i == count - 1 && passed && LENGTH(passed->definitions) == 1 &&
                         syntax_is(passed->declaration->right, SYNTAX_LITERAL, NULL);

        if (passed && !passed->type.is_const &&
            (is_result || (parameter.is_reference && !parameter.is_const)))
            symbol_define(passed, DEFINITION_OPAQUE, call, NULL);
    }
}

static bool has_same_value(const struct symbol *a, const struct symbol *b)
{
    return syntax_text(a->declaration->right) == syntax_text(b->declaration->right);
}

static void follow_name(const struct syntax *node)
{
    const struct symbol *symbol = node->symbol;

    if (is_loose_member(node))
        follow_loose_member(node);
    if (!symbol)
        return;
    if (symbol->kind == SYMBOL_FUNCTION && !symbol->is_entry && !is_callee(node))
        doubt_parameters(symbol); /* whoever gets its address may call it */
    if (symbol->kind == SYMBOL_GLOBAL && lookup_rival(node) &&
        !has_same_value(symbol, lookup_rival(node)))
        doubt(symbol);
    /* The arguments in "Kernel<T, 4>::Run" are not kept. */
    const struct symbol *qualifier = lookup_qualifier(node);

    if (qualifier && strstr(syntax_text(node), ">::") &&
        !syntax_contains(qualifier->declaration, node))
        doubt_parameters(qualifier);
}

/* Statement order says little in a function with a loop made of a goto. */
static void follow_goto(const struct syntax *jump)
{
    const struct syntax *function = syntax_enclosing(jump, SYNTAX_FUNCTION);
    bool may_go_back = false;

    EACH_NODE (node, function)
        may_go_back |= node->kind == SYNTAX_LABEL && node->order < jump->order &&
                       !is_among(node->name, "case default");
    EACH_NODE (node, may_go_back ? function : NULL)
        if (node->kind == SYNTAX_VARIABLE)
            symbol_inside(node->symbol)->is_unordered = true;
}

/* Of a struct that bytes are read as, the fields' defaults say nothing. */
static void follow_cast(const struct syntax *cast)
{
    struct type from = syntax_type(cast->right), to = syntax_type(cast);
    const struct symbol *read_as = type_class(to) ? type_class(to) : type_class(from);

    if (!to.is_pointer || (type_class(to) && type_class(from)))
        return;
    EACH_NODE (node, read_as ? read_as->declaration : NULL) {
        const struct symbol *field = node->kind == SYNTAX_VARIABLE ? node->symbol : NULL;

        if (field && field->kind == SYMBOL_MEMBER && !field->type.is_const && node->right &&
            LENGTH(field->definitions) == 1)
            doubt(field);
    }
}

static bool has_trait(const struct syntax *node, enum trait trait)
{
    return node && inside(node)->traits & trait;
}

static void follow_virtual(const struct symbol *method)
{
    const GPtrArray *namesakes = symbols_named(method->declaration->file->model, method->name);

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *other = namesakes->pdata[i];

        if (other->kind != SYMBOL_FUNCTION || !other->owner || other->owner == method->owner)
            continue;
        symbol_inside(method)->is_ambiguous = symbol_inside(other)->is_ambiguous = true;
        doubt_parameters(other);
    }
}

/* Names lead to the first of a template's specialisations, whichever is meant. */
static void follow_specialisations(const struct symbol *member)
{
    const struct symbol *owner = member->owner;
    const GPtrArray *namesakes = symbols_named(member->declaration->file->model, member->name);

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *other = namesakes->pdata[i];

        if (other->kind != member->kind || !other->owner || other->owner == owner ||
            !same(other->owner->name, owner->name) ||
            other->owner->declaration->file != owner->declaration->file ||
            !owner->declaration->template_arguments.count)
            continue;
        if (member->kind == SYMBOL_FUNCTION)
            symbol_inside(member)->is_ambiguous = true;
        else if (member->type.is_const && !has_same_value(member, other))
            doubt(member);
    }
}

/* A helper's type parameter whose uses are not all known is taken for a size; a kernel's is not. */
static bool may_be_real(const struct symbol *parameter)
{
    unsigned dtypes = type_dtypes(parameter->type);

    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if (dtypes & 1U << dtype && dtype_is_float(dtype))
            return true;
    return !dtypes && parameter->owner && parameter->owner->kind == SYMBOL_CLASS;
}

static void follow_symbol(const struct symbol *symbol)
{
    const struct syntax *declaration = symbol->declaration;

    if (has_trait(declaration, TRAIT_TYPENAME))
        symbol_inside(symbol)->may_be_real = may_be_real(symbol);
    if (symbol->kind == SYMBOL_LOCAL && has_trait(declaration->parent->left, TRAIT_STATIC))
        symbol_inside(symbol)->is_unordered = true;
    if (!symbol->owner || (symbol->kind != SYMBOL_MEMBER && symbol->kind != SYMBOL_FUNCTION))
        return;
    if (has_trait(declaration, TRAIT_VIRTUAL) ||
        has_trait(symbol_inside(symbol)->prototype, TRAIT_VIRTUAL))
        follow_virtual(symbol);
    follow_specialisations(symbol);
}

static void follow_unread(const struct unread_target *target)
{
    bool is_setter = g_str_has_prefix(target->name, "set_");
    const GPtrArray *namesakes =
        symbols_named(target->file->model, target->name + (is_setter ? strlen("set_") : 0));

    for (guint i = 0; i < namesakes->len; i++) {
        const struct symbol *symbol = namesakes->pdata[i];
        const struct syntax *scope = symbol_inside(symbol)->scope;
        const struct source_file *file = symbol->declaration->file;

        if (scope ? file != target->file || target->offset < scope->start ||
                        target->offset >= scope->end
                  : !files_share_side(file, target->file))
            continue;
        if (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_CLASS)
            doubt_parameters(symbol);
        else if (symbol->kind <= SYMBOL_MACRO && symbol->type.kind == TYPE_INTEGER &&
                 !symbol->type.is_pointer)
            doubt(symbol);
    }
}

void find_doubts(struct source_model *model)
{
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            if (node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER)
                follow_name(node);
            else if (node->kind == SYNTAX_CALL && !node->symbol)
                follow_open_call(node);
            else if (node->kind == SYNTAX_CAST)
                follow_cast(node);
            else if (syntax_is(node, SYNTAX_JUMP, "goto"))
                follow_goto(node);
        }
    }
    for (guint i = 0; i < model->symbols->len; i++)
        follow_symbol(model->symbols->pdata[i]);
    EACH (const struct unread_target, target, model->unread_targets)
        follow_unread(target);
}
