#include "rewrites/peephole/calls.h"

#include "checkers/facts/ascendc.h"
#include "rewrites/peephole/liveness.h"

#include <string.h>

struct argument argument_at(const struct syntax *call, size_t index)
{
    const struct syntax *node = syntax_argument(call, index);

    return (struct argument){syntax_text(node), {node}};
}

struct new_call call_like(const struct syntax *call, const char *name)
{
    g_autoptr(GString) callee = g_string_new(syntax_text(call->left));
    struct new_call like = {call, .count = MIN(call->arguments.count, CALL_MAX_ARGUMENTS)};

    g_string_replace(callee, call->name, name ? name : call->name, 1);
    like.callee = intern(callee->str);
    for (size_t i = 0; i < like.count; i++)
        like.arguments[i] = argument_at(call, i);
    return like;
}

const char *call_text(const struct new_call *call)
{
    g_autoptr(GArray) texts = NULL;

    for (size_t i = 0; i < call->count; i++) {
        if (!call->arguments[i].text)
            return NULL;
        strings_add(&texts, call->arguments[i].text);
    }
    return internf("%s(%s)", call->callee, strings_join(texts, ", "));
}

void call_write(struct patch *patch, const struct new_call *call)
{
    for (size_t i = 0; i < call->count; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(call->arguments[i].sources); j++)
            patch_quote(patch, call->arguments[i].sources[j]);
    patch_replace(patch, call->old, call_text(call));
}

/* The type to which the call's own template argument converts its scalar; NULL if it has it. */
static const char *implied_cast(const struct syntax *call, const struct syntax *scalar)
{
    const struct syntax *type =
        call->template_arguments.count ? call->template_arguments.items[0] : NULL;

    return type && g_strcmp0(syntax_type(type).name, syntax_type(scalar).name) != 0
               ? syntax_text(type)
               : NULL;
}

struct argument scalar_of(const struct syntax *call, size_t index)
{
    struct argument scalar = argument_at(call, index);
    const char *cast = implied_cast(call, scalar.sources[0]);

    if (cast)
        scalar.text = internf("static_cast<%s>(%s)", cast, scalar.text);
    return scalar;
}

/* NULL unless it is a float, or a literal that has a negative. */
static const char *negative_of(const struct syntax *value)
{
    const struct syntax *size = syntax_is(value, SYNTAX_UNARY, "-") ? value->left : value;
    bool is_signed_literal = size->kind == SYNTAX_LITERAL && !strpbrk(size->name, "uUxX") &&
                             g_ascii_strtod(size->name, NULL) != 0;

    if (!is_signed_literal && !name_is_in(syntax_type(value).name, "float double"))
        return NULL;
    return size != value ? syntax_operand_text(size) : internf("-%s", syntax_operand_text(value));
}

struct argument negated_scalar_of(const struct syntax *call, size_t index)
{
    const struct syntax *scalar = syntax_argument(call, index);
    const char *cast = implied_cast(call, scalar);
    const char *text = negative_of(scalar);

    if (scalar->kind == SYNTAX_CAST && negative_of(scalar->right)) {
        const char *source = scalar->file->text;

        text = internf("%.*s%s%.*s", (int)(scalar->right->start - scalar->start),
                       source + scalar->start, negative_of(scalar->right),
                       (int)(scalar->end - scalar->right->end), source + scalar->right->end);
    }
    return (struct argument){text && cast ? internf("static_cast<%s>(%s)", cast, text) : text,
                             {scalar}};
}

bool is_plain_statement(const struct syntax *call)
{
    if (call->parent->kind != SYNTAX_STATEMENT || call->parent->parent->kind != SYNTAX_BLOCK ||
        memchr(call->file->text + call->start, '#', call->end - call->start))
        return false;
    EACH_NODE (node, call)
        if (node->in_macro || node->kind == SYNTAX_ASSIGN || node->kind == SYNTAX_UNKNOWN ||
            (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --")) ||
            (node != call && node->kind == SYNTAX_CALL &&
             !is_api_call(node, "Get GetWithOffset ReinterpretCast GetValue min max")))
            return false;
    return true;
}

static bool is_in_scope(const struct syntax *variable, const struct syntax *place)
{
    return variable->order < place->order &&
           syntax_contains(syntax_statement(variable)->parent, place);
}

bool names_reach(const struct syntax *node, const struct syntax *place)
{
    EACH_NODE (use, node) {
        if (use->kind != SYNTAX_NAME && use->kind != SYNTAX_TYPE)
            continue;
        const struct symbol *symbol = use->symbol;

        if (symbol && symbol->kind != SYMBOL_PARAMETER &&
            syntax_contains(function_of(place)->body, symbol->declaration) &&
            !is_in_scope(symbol->declaration, place))
            return false;
        EACH_NODE (other, function_of(place)->body)
            if (syntax_is(other, SYNTAX_VARIABLE, use->name) && other->order > use->order &&
                is_in_scope(other, place))
                return false;
    }
    return true;
}

static bool is_barrier_statement(const struct syntax *statement)
{
    return syntax_is(statement, SYNTAX_STATEMENT, NULL) && !statement->in_macro &&
           is_vector_barrier(statement->left);
}

void call_delete(struct patch *patch, const struct syntax *call)
{
    const struct syntax *statement = call->parent;
    struct syntax_list siblings = statement->parent->children;
    size_t at = statement->position;

    patch_delete(patch, statement);
    if (at > 0 && at + 1 < siblings.count && is_barrier_statement(siblings.items[at - 1]) &&
        is_barrier_statement(siblings.items[at + 1]))
        patch_delete(patch, siblings.items[at + 1]);
}
