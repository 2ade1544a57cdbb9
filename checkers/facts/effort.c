#include "checkers/facts/effort.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"

#include <math.h>

enum {
    MAX_CALL_DEPTH = 4,
    LONG_TURNS = 64,
    UNKNOWN_TURNS = 16,
    REMAINDER_TURNS = 2,
    FALLBACK_ODDS = 16,
    FILL_ODDS = 8,  /* storing a constant is the least of what a scalar kernel does */
    LEAST_SIZE = 8, /* a smaller constant in a test is a mode or a flag */
};

GHashTable *effort_memo(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static double remember(GHashTable *memo, const struct syntax *node, double value)
{
    g_hash_table_insert(memo, (void *)node, g_memdup2(&value, sizeof value));
    return value;
}

bool loop_is_unrolled(const struct syntax *loop)
{
    if (loop->kind != SYNTAX_FOR || !syntax_is(loop->step, SYNTAX_ASSIGN, "+=") ||
        !idiom_is_ordering(loop->condition) || !loop->step->left->symbol ||
        !syntax_is(loop->condition->left, SYNTAX_BINARY, "+"))
        return false;

    const struct syntax *counter = loop->step->left->symbol->declaration;

    return constant_of(counter->right) == 0 && constant_of(loop->step->right) > 1;
}

/* It goes on from where an earlier loop has left its counter. */
static bool is_remainder(const struct syntax *loop)
{
    const struct syntax *counter = loop->kind == SYNTAX_FOR && loop->step ? loop->step->left : NULL;

    if (!counter || !counter->symbol || syntax_contains(loop, counter->symbol->declaration) ||
        (loop->init && loop->init->left))
        return false;
    EACH (const struct definition, definition, counter->symbol->definitions)
        if (definition->kind == DEFINITION_UPDATE && definition->at->order < loop->order)
            return true;
    return false;
}

/* The host often fixes the mode that a kernel's test asks for. */
static double branch_share(const struct syntax *body)
{
    const struct syntax *test = body->parent->condition;
    double gap = syntax_is(test, SYNTAX_BINARY, "==")
                     ? constant_of(test->left) - constant_of(test->right)
                     : NAN;

    if (!isnan(gap))
        return (gap == 0) == (body == body->parent->body) ? 1 : 1.0 / LONG_TURNS;
    return is_fallback(body) ? 1.0 / FALLBACK_ODDS : 0.5;
}

/* Of a loop, how many times it runs its body; of a branch, the share of the times. */
static double factor_of(GHashTable *memo, const struct syntax *body)
{
    const double *known = g_hash_table_lookup(memo, body);
    const struct syntax *parent = body->parent;

    if (known)
        return *known;
    if (parent->kind == SYNTAX_IF)
        return remember(memo, body, branch_share(body));

    double turns = is_remainder(parent) ? REMAINDER_TURNS : loop_turns(parent);

    return remember(memo, body, isnan(turns) ? UNKNOWN_TURNS : fmin(turns, LONG_TURNS));
}

static double calls_of(GHashTable *memo, const struct syntax *function)
{
    const double *known = g_hash_table_lookup(memo, function);
    double most = 0;

    if (known)
        return *known;
    remember(memo, function, 1); /* for a function that leads back to itself */
    for (size_t i = 0; function->symbol && i < function->symbol->uses.count; i++)
        if (syntax_is_live(function->symbol->uses.items[i]))
            most = fmax(most, effort_runs(memo, function->symbol->uses.items[i]));
    return remember(memo, function, most > 0 ? most : 1);
}

double effort_runs(GHashTable *memo, const struct syntax *node)
{
    double runs = 1;

    for (; node->parent && node->kind != SYNTAX_FUNCTION; node = node->parent) {
        const struct syntax *parent = node->parent;
        bool is_choice = parent->kind == SYNTAX_IF && parent->otherwise;

        if ((is_choice || syntax_is_loop(parent)) &&
            (node == parent->body || node == parent->otherwise))
            runs *= factor_of(memo, node);
    }
    return node->kind == SYNTAX_FUNCTION ? runs * calls_of(memo, node) : runs;
}

static int compare_nodes(const void *left, const void *right, void *memo)
{
    double a = effort_runs(memo, *(const struct syntax *const *)left);
    double b = effort_runs(memo, *(const struct syntax *const *)right);

    return (a < b) - (a > b);
}

void sort_busiest_first(GPtrArray *nodes)
{
    g_autoptr(GHashTable) memo = effort_memo();

    g_ptr_array_sort_with_data(nodes, compare_nodes, memo);
}

static double access_effort(GHashTable *memo, const struct element_access *access)
{
    bool fills =
        access->is_write && syntax_is(syntax_uncast(stored_value(access)), SYNTAX_LITERAL, NULL);

    return effort_runs(memo, access->node) / (fills ? FILL_ODDS : 1);
}

static int compare_accesses(const void *left, const void *right, void *memo)
{
    double a = access_effort(memo, &((const struct looped_access *)left)->access);
    double b = access_effort(memo, &((const struct looped_access *)right)->access);

    return (a < b) - (a > b);
}

GArray *busiest_accesses(const struct source_model *source)
{
    GArray *accesses = looped_accesses(source);
    g_autoptr(GHashTable) memo = effort_memo();

    if (accesses)
        g_array_sort_with_data(accesses, compare_accesses, memo);
    return accesses;
}

static bool needs_size_within(const struct syntax *node, int depth)
{
    g_autoptr(GArray) conditions = conditions_at(node);
    const struct syntax *function = function_of(node);
    bool is_called = false;

    EACH (const struct condition, condition, conditions)
        if (syntax_is(condition->test, SYNTAX_BINARY, condition->holds ? "==" : "!=") &&
            isnan(constant_of(condition->test->left)) &&
            constant_of(condition->test->right) >= LEAST_SIZE)
            return true;
    if (!function || !function->symbol || depth == MAX_CALL_DEPTH)
        return false;
    for (size_t i = 0; i < function->symbol->uses.count; i++) {
        const struct syntax *call = function->symbol->uses.items[i];

        if (!syntax_is_live(call))
            continue;
        if (!needs_size_within(call, depth + 1))
            return false;
        is_called = true;
    }
    return is_called;
}

bool needs_one_size(const struct syntax *node)
{
    return needs_size_within(node, 0);
}
