/* What must have been true for control to reach a place. */
#include "checkers/facts/conditions.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/source/flow.h"

enum { MAX_CONDITIONS = 64, MAX_DEPTH = 8 };

static void add(GArray **conditions, const struct syntax *test, bool holds, int depth)
{
    if (syntax_is(test, SYNTAX_NAME, NULL))
        test = flow_origin(test);
    if (!test || depth > MAX_DEPTH || LENGTH(*conditions) >= MAX_CONDITIONS)
        return;
    if (syntax_is(test, SYNTAX_UNARY, "!")) {
        add(conditions, test->left, !holds, depth + 1);
    } else if (is_api_call(test, "likely unlikely")) {
        add(conditions, syntax_argument(test, 0), holds, depth + 1);
    } else if (syntax_is(test, SYNTAX_BINARY, holds ? "&&" : "||")) {
        add(conditions, test->left, holds, depth + 1);
        add(conditions, test->right, holds, depth + 1);
    } else {
        struct condition condition = {test, holds};
        APPEND(conditions, &condition);
    }
}

static bool leaves(const struct syntax *statement)
{
    while (syntax_is(statement, SYNTAX_BLOCK, NULL) && statement->children.count)
        statement = statement->children.items[statement->children.count - 1];
    return syntax_is(statement, SYNTAX_RETURN, NULL) || syntax_is(statement, SYNTAX_JUMP, NULL);
}

static void add_earlier_statements(GArray **conditions, const struct syntax *statement)
{
    for (size_t i = statement->position; i-- > 0;) {
        const struct syntax *earlier = statement->parent->children.items[i];
        if (earlier->kind == SYNTAX_IF && leaves(earlier->body))
            add(conditions, earlier->condition, false, 0);
        else if (earlier->kind == SYNTAX_STATEMENT &&
                 is_api_call(earlier->left, "TORCH_CHECK static_assert"))
            add(conditions, syntax_argument(earlier->left, 0), true, 0);
    }
}

GArray *conditions_at(const struct syntax *node)
{
    GArray *conditions = NULL;

    for (; node && node->parent && node->kind != SYNTAX_FUNCTION; node = node->parent) {
        const struct syntax *parent = node->parent;
        if (parent->kind == SYNTAX_BLOCK)
            add_earlier_statements(&conditions, node);
        else if (parent->kind == SYNTAX_IF && (node == parent->body || node == parent->otherwise))
            add(&conditions, parent->condition, node == parent->body, 0);
        else if (parent->kind == SYNTAX_CONDITIONAL && node != parent->condition)
            add(&conditions, parent->condition, node == parent->left, 0);
    }
    return conditions;
}

bool condition_orders(const struct condition *condition, const struct syntax **lesser,
                      const struct syntax **greater)
{
    const struct syntax *test = condition->test;

    if (!idiom_is_ordering(test))
        return false;
    bool left_is_less = (test->name[0] == '<') == condition->holds;
    *lesser = syntax_uncast(left_is_less ? test->left : test->right);
    *greater = syntax_uncast(left_is_less ? test->right : test->left);
    return true;
}

bool is_for_other_chip(const struct syntax *node)
{
    g_autoptr(GArray) conditions = conditions_at(node);

    EACH (const struct condition, condition, conditions) {
        if (!syntax_is(condition->test, SYNTAX_BINARY, condition->holds ? "==" : "!="))
            continue;
        EACH_NODE (part, condition->test)
            if (part->kind == SYNTAX_NAME && name_has(part->qualifier, "SocVersion") &&
                !name_is_in(part->name, "ASCEND910B ASCEND910_93"))
                return true;
    }
    return false;
}
