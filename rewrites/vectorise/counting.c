#include "rewrites/vectorise/counting.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "rewrites/vectorise/number_types.h"
#include "rewrites/vectorise/unrolled.h"

struct syntax_list statements_of(const struct syntax *const *body)
{
    return (*body)->kind == SYNTAX_BLOCK ? (*body)->children : (struct syntax_list){body, 1};
}

const struct syntax *lone_jump(const struct syntax *branch, const char *name)
{
    struct syntax_list list = statements_of(&branch);

    return list.count == 1 && syntax_is(list.items[0], SYNTAX_JUMP, name) ? list.items[0] : NULL;
}

static const struct syntax *sibling(const struct syntax *statement, int offset)
{
    struct syntax_list list = statement->parent->children;
    size_t position = statement->position + offset;

    return statement->parent->kind == SYNTAX_BLOCK && position < list.count ? list.items[position]
                                                                            : NULL;
}

static bool is_fractional(const struct syntax *limit)
{
    return syntax_type(limit).kind == TYPE_FLOAT ||
           (limit->kind == SYNTAX_BINARY &&
            (is_fractional(limit->left) || is_fractional(limit->right)));
}

static const struct syntax *cap_of(const struct counting *counting)
{
    struct syntax_list body = statements_of(&counting->loop->body);
    const struct syntax *test = body.count ? body.items[0] : NULL;

    return syntax_is(test, SYNTAX_IF, NULL) && !test->otherwise && !test->init &&
                   lone_jump(test->body, "break") &&
                   syntax_is(test->condition, SYNTAX_BINARY, ">=") &&
                   test->condition->left->symbol == counting->counter &&
                   !syntax_mentions(test->condition->right, counting->counter) &&
                   !is_fractional(test->condition->right)
               ? test->condition->right
               : NULL;
}

/* The value that a counter was declared with, if nothing changes it on the way to the loop. */
static const struct syntax *earlier_value(const struct counting *counting)
{
    const struct syntax *variable = counting->counter->declaration;

    EACH (const struct definition, definition, counting->counter->definitions)
        if (definition->kind != DEFINITION_INITIAL &&
            !syntax_contains(counting->loop, definition->at) &&
            !syntax_contains(counting->unrolled, definition->at))
            return NULL;
    return variable->parent->parent == counting->loop->parent ? variable->right : NULL;
}

bool counting_of(const struct syntax *loop, struct counting *counting)
{
    struct counted_loop counted;
    bool has_first = flow_counted_loop(loop, &counted);

    *counting = (struct counting){loop, counted.counter, counted.first, counted.limit,
                                  .step = counted.step};
    if (!counted.counter || !counted.limit || counted.is_inclusive || (loop->init && !has_first) ||
        (loop->init && loop->init->arguments.count > 1) || counted.counter->kind != SYMBOL_LOCAL ||
        counted.counter->type.is_pointer || counted.counter->type.is_reference ||
        !(type_dtypes(counted.counter->type) & INDEX_DTYPES) || is_fractional(counted.limit) ||
        syntax_mentions(counted.limit, counted.counter) ||
        syntax_mentions(counted.step, counted.counter))
        return false;
    EACH (const struct definition, definition, counted.counter->definitions)
        if (syntax_contains(loop->body, definition->at))
            return false;
    counting->cap = cap_of(counting);
    if (!loop->init) {
        if (!counted.step && !counting->cap && unrolls(sibling(loop, -1), counting))
            counting->unrolled = sibling(loop, -1);
        counting->first = earlier_value(counting);
    }
    return true;
}

bool counting_ends_with_loop(const struct counting *counting)
{
    const struct symbol *counter = counting->counter;

    if (syntax_contains(counting->loop, counter->declaration))
        return true;
    for (size_t i = 0; i < counter->uses.count; i++)
        if (counter->uses.items[i]->start >= counting->loop->end)
            return false;
    return syntax_enclosing_loop(counter->declaration) == syntax_enclosing_loop(counting->loop);
}

bool is_unrolled_part(const struct syntax *statement)
{
    struct counting tail;

    return statement->kind == SYNTAX_FOR && counting_of(sibling(statement, 1), &tail) &&
           tail.unrolled;
}

bool counts_flat_index(const struct counting *counting)
{
    struct syntax_list body = statements_of(&counting->loop->body);
    bool divides = false;
    bool stores = false;

    for (size_t i = 0; i < body.count && !counting->step; i++) {
        const struct syntax *statement = body.items[i];
        const struct syntax *target = statement->kind == SYNTAX_STATEMENT ? statement->left : NULL;
        struct element_access access;

        EACH_NODE (node, statement->kind == SYNTAX_DECLARATION ? statement : NULL)
            divides = divides || (node->kind == SYNTAX_BINARY && name_is_in(node->name, "/ %") &&
                                  syntax_type(node).kind == TYPE_INTEGER &&
                                  flow_from_symbol(node->left, counting->counter));
        if (syntax_is(target, SYNTAX_ASSIGN, NULL))
            target = target->left;
        stores |= target && element_access_of(target, &access) && access.is_write &&
                  syntax_mentions(access.index, counting->counter);
    }
    return divides && stores;
}
