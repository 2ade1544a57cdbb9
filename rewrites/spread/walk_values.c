/* Walks expressions. */
#include "rewrites/spread/walk.h"

#include "base/text.h"

#include <string.h>

/* The fields of a copy's parameters, in order. */
static const char *const copy_fields[LIST_ITEMS] = {"blockCount", "blockLen", "srcStride",
                                                    "dstStride"};

/* What "p[i]", "*p" or "tensor(i)" leads to; NULL for other nodes. `is_element` tells whether that
 * is an element, or a view from there on. */
static const struct value *place_of(struct walk *walk, const struct syntax *node, bool *is_element)
{
    bool is_call = node->kind == SYNTAX_CALL && !node->symbol && node->arguments.count == 1 &&
                   cell_of(walk, node->left) >= 0;

    if (node->kind != SYNTAX_INDEX && !syntax_is(node, SYNTAX_UNARY, "*") && !is_call)
        return NULL;
    const struct syntax *subscript = is_call ? syntax_argument(node, 0) : node->right;
    const struct value *base = walk_expression(walk, node->left);
    struct sum index = subscript ? value_sum(walk_expression(walk, subscript)) : sum_number(0);
    struct type type = syntax_type(node->left);

    *is_element = false;
    if (base->kind == VALUE_RECORD && !type.is_gm)
        return subscript ? value_other() : base;
    /* A table of constants. */
    if (base->kind != VALUE_VIEW)
        return type.is_array && type.is_const && !type.is_pointer ? value_other() : walk_fail(walk);
    if (base->rank > 1)
        return view_as(walk, view_moved(walk, base, SUM_LOST), base->element, base->rank - 1);
    *is_element = is_call || base->rank == 1;
    return view_moved(walk, base, index);
}

static const struct value *operate(struct walk *walk, const char *name, const struct value *left,
                                   const struct value *right)
{
    if (left->kind == VALUE_VIEW && left->rank == 1 && name_is_in(name, "+ -"))
        return view_moved(walk, left,
                          sum_multiply(value_sum(right), sum_number(name[0] == '+' ? 1 : -1)));
    if (name_is_in(name, "&& ||") && left->kind != right->kind) {
        left = left->kind == VALUE_NUMBER ? left : value_number(walk, SUM_LOST);
        right = right->kind == VALUE_NUMBER ? right : value_number(walk, SUM_LOST);
    }
    if (left->kind != VALUE_NUMBER || right->kind != VALUE_NUMBER)
        return value_other();
    return value_number(walk, atom_operation(&walk->outline->atoms, name, left->sum, right->sum));
}

/* Other fields than those of a copy's parameters are not kept apart. */
static void assign_field(struct walk *walk, const struct syntax *field, const struct value *value)
{
    const struct syntax *whole = field;

    while (whole->kind == SYNTAX_MEMBER && cell_of(walk, whole) < 0)
        whole = whole->left;
    int cell = cell_of(walk, whole);

    if (cell < 0 || syntax_type(whole).is_pointer) {
        walk_fail(walk);
        return;
    }
    const struct value *old = cell_at(walk, cell)->value;
    struct value list = {VALUE_LIST, .origins = old ? old->origins : NULL};
    bool is_parameters = name_is_in(syntax_type(whole).name, "DataCopyParams DataCopyExtParams");

    for (size_t i = 0; is_parameters && i < LIST_ITEMS; i++)
        list.items[i] = strcmp(field->name, copy_fields[i]) == 0 ? value
                        : old && old->kind == VALUE_LIST         ? old->items[i]
                                                                 : NULL;
    cell_write(walk, cell, value_new(walk, list));
}

/* `operation` is NULL for a plain "=". */
static const struct value *assign(struct walk *walk, const struct syntax *target,
                                  const char *operation, const struct value *value)
{
    bool is_element = false;
    const struct value *place = place_of(walk, target, &is_element);
    int cell = cell_of(walk, target);

    if (place) {
        if (operation)
            walk_element(walk, target, place, false);
        walk_element(walk, target, place, true);
        return is_element ? value_other() : walk_fail(walk);
    }
    if (operation) {
        const struct value *old = walk_expression(walk, target);

        if (name_is_in(operation, "+") && walk->visit && !walk->written)
            APPEND(&walk->outline->advances,
                   (&(struct advance){target, walk->step, value_sum(old), value_sum(value)}));
        value = operate(walk, operation, old, value);
    }
    if (cell >= 0)
        cell_write(walk, cell, value_convert(walk, value, cell_at(walk, cell)->symbol->type));
    else if (target->kind == SYNTAX_MEMBER)
        assign_field(walk, target, value);
    else
        walk_fail(walk);
    return value_other();
}

/* A macro may name itself. */
static const struct value *walk_macro(struct walk *walk, const struct symbol *macro)
{
    walk->has_failed |= ++walk->depth > MAX_CALL_DEPTH;
    const struct value *value = walk_expression(walk, macro->declaration->right);

    walk->depth--;
    return value;
}

static const struct value *walk_name(struct walk *walk, const struct syntax *node)
{
    const struct symbol *symbol = node->symbol;
    int64_t number = 0;

    if (!symbol)
        return name_is_in(node->name, "block_idx block_num this") ? walk_fail(walk) : value_other();
    if (symbol->kind != SYMBOL_TEMPLATE_PARAMETER && symbol->type.kind != TYPE_CLASS &&
        !symbol->type.is_const)
        return walk_fail(walk);
    if (symbol->kind == SYMBOL_MACRO)
        return walk_macro(walk, symbol);
    if (symbol->type.kind != TYPE_INTEGER || symbol->type.is_array || symbol->type.is_pointer)
        return value_other();
    return value_number(walk, flow_constant(node, &number)
                                  ? sum_number(number)
                                  : atom_named(&walk->outline->atoms,
                                               internf("node %zu", symbol->declaration->order)));
}

static const struct value *walk_field(struct walk *walk, const struct syntax *node)
{
    struct atoms *atoms = &walk->outline->atoms;
    const struct value *whole = walk_expression(walk, node->left);
    struct type type = syntax_type(node);
    struct sum identity = whole->sum;

    for (const struct named_item *field = whole->fields; field; field = field->next)
        if (name_is_in(node->name, field->name))
            return value_convert(walk, field->value, type);
    if (whole->kind == VALUE_VIEW) {
        walk_access(walk, whole, (struct access){node, .reach = SUM_LOST, .is_scalar = true});
        if (!whole->storage->is_global)
            return value_other();
        identity = sum_add(
            identity,
            atom_named(atoms, internf("node %zu", whole->storage->symbol->declaration->order)));
    } else if (whole->kind != VALUE_RECORD) {
        return syntax_type(node->left).is_gm ? walk_fail(walk) : value_other();
    }
    struct sum field = atom_operation(atoms, internf(".%s", node->name), identity, sum_number(0));

    if (type.kind == TYPE_FLOAT || type.is_pointer || field.is_lost)
        return value_other();
    if (type.kind != TYPE_INTEGER || type.is_array)
        return value_new(walk, (struct value){VALUE_RECORD, .sum = field});
    /* The host's setters name the fields of the tiling data itself, and not of those inside it. */
    bool is_tiling_field =
        whole->kind == VALUE_RECORD && sum_as_atom(identity) &&
        !atom_at(atoms, sum_as_atom(identity))->name &&
        g_str_has_prefix(syntax_text(node->symbol->declaration->parent), "TILING");

    return value_number(walk, is_tiling_field ? passed_size(atoms, node->symbol) : field);
}

static const struct value *walk_variable(struct walk *walk, const struct syntax *node)
{
    int cell = cell_of(walk, node);
    const struct value *value = cell >= 0                   ? cell_read(walk, cell)
                                : node->kind == SYNTAX_NAME ? walk_name(walk, node)
                                                            : walk_field(walk, node);

    if (value->kind == VALUE_NUMBER && walk->visit && !walk->written &&
        !sum_loop(&walk->outline->atoms, value->sum))
        APPEND(&walk->outline->readings, (&(struct reading){node, value->sum, walk->visit}));
    return value;
}

static const struct value *walk_unary(struct walk *walk, const struct syntax *node)
{
    const struct value *zero = value_number(walk, sum_number(0));
    bool is_element = false;

    if (name_is_in(node->name, "++ --"))
        return assign(walk, node->left, node->name + 1, value_number(walk, sum_number(1)));
    if (name_is_in(node->name, "&")) {
        const struct value *place = place_of(walk, node->left, &is_element);
        const struct value *whole = place ? place : walk_expression(walk, node->left);
        bool is_shared = whole->kind == VALUE_RECORD || syntax_type(node->left).kind == TYPE_PIPE;

        return is_element || is_shared ? whole : walk_fail(walk);
    }
    if (!name_is_in(node->name, "+ - ! ~"))
        return walk_fail(walk);
    const struct value *operand = walk_expression(walk, node->left);

    return name_is_in(node->name, "+ -") ? operate(walk, node->name, zero, operand)
                                         : operate(walk, node->name, operand, zero);
}

static const struct value *walk_binary(struct walk *walk, const struct syntax *node)
{
    const struct value *left = walk_expression(walk, node->left);

    if (name_is_in(node->name, "&&"))
        return operate(walk, "&&", left, walk_branches(walk, left, node->right, NULL));
    if (name_is_in(node->name, "||"))
        return operate(walk, "||", left, walk_branches(walk, left, NULL, node->right));
    const struct value *right = walk_expression(walk, node->right);

    return name_is_in(node->name, ",") ? right : operate(walk, node->name, left, right);
}

const struct value *walk_list(struct walk *walk, const struct syntax *node)
{
    struct value list = {.kind = VALUE_LIST};

    for (size_t i = 0; i < node->arguments.count; i++) {
        const struct syntax *item = node->arguments.items[i];
        bool is_named = syntax_is(item, SYNTAX_UNARY, ".");
        const struct value *value = walk_expression(walk, is_named ? item->left : item);

        if (is_named) {
            struct named_item field = {item->qualifier, value, list.fields};

            /* A tensor in a struct could be written through it. */
            walk->has_failed |= value->kind != VALUE_NUMBER && value->kind != VALUE_OTHER;
            list.fields = walk_keep(walk, &field, sizeof field);
        } else if (i < LIST_ITEMS && !list.fields) {
            list.items[i] = value;
        }
    }
    return value_new(walk, list);
}

static const struct value *walk_call(struct walk *walk, const struct syntax *call)
{
    if (!call->symbol)
        return walk_api_call(walk, call);
    if (constructed_class(call->receiver) && call->parent->kind == SYNTAX_STATEMENT) {
        /* The object lasts as long as the statement's scope. */
        walk_construct(walk, constructed_class(call->receiver), call->receiver);
        walk->unused_object = NULL;
    } else if (call->receiver && call->receiver->kind != SYNTAX_NAME)
        return walk_fail(walk);
    if (call->symbol->owner && call->symbol->owner == walk->unused_object && !walk->written) {
        g_ptr_array_add(walk->outline->first_calls, (void *)call);
        walk->unused_object = NULL;
    }
    return walk_function(walk, call->symbol->declaration, call->arguments);
}

const struct value *walk_expression(struct walk *walk, const struct syntax *node)
{
    bool is_element = false;
    int64_t number = 0;

    if (walk->has_failed || !node)
        return walk_fail(walk);
    const struct value *place = place_of(walk, node, &is_element);

    if (place && is_element)
        walk_element(walk, node, place, false);
    if (place)
        return is_element ? value_other() : place;
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return syntax_type(node).kind == TYPE_INTEGER && flow_constant(node, &number)
                   ? value_number(walk, sum_number(number))
                   : value_other();
    case SYNTAX_NAME:
    case SYNTAX_MEMBER:
        return walk_variable(walk, node);
    case SYNTAX_CALL:
        return walk_call(walk, node);
    case SYNTAX_UNARY:
        return walk_unary(walk, node);
    case SYNTAX_BINARY:
        return walk_binary(walk, node);
    case SYNTAX_ASSIGN: {
        g_autofree char *operation = g_strndup(node->name, strlen(node->name) - 1);

        return assign(walk, node->left, *operation ? operation : NULL,
                      walk_expression(walk, node->right));
    }
    case SYNTAX_CONDITIONAL:
        return walk_branches(walk, walk_expression(walk, node->condition), node->left, node->right);
    case SYNTAX_CAST:
        return value_convert(walk, walk_expression(walk, node->right), syntax_type(node));
    case SYNTAX_SIZEOF: {
        struct type type = syntax_type(node->left);

        return value_number(walk,
                            type.is_array || type.is_pointer ? SUM_LOST : size_of(walk, type));
    }
    case SYNTAX_LIST:
        return walk_list(walk, node);
    default:
        return walk_fail(walk);
    }
}
