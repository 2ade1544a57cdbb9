/* Finds the literal, constant or macro behind blockDim, and the other names that the count goes by.
 */
#include "rewrites/cores/count.h"

#include "checkers/facts/conditions.h"

enum { MAX_HOPS = 12, MAX_CHOICE_HOPS = 8 };

static bool is_number(const struct syntax *node, int64_t *value)
{
    return (node->kind == SYNTAX_LITERAL || node->kind == SYNTAX_NAME) &&
           flow_constant(node, value);
}

/* Is it what the work is divided by, before the count is worked out again from the share? */
static bool is_first_divisor(const struct syntax *number, const GPtrArray *slice)
{
    for (guint i = 0; i < slice->len; i++) {
        struct quotient cores;
        if (!idiom_quotient(slice->pdata[i], &cores))
            continue;
        g_autoptr(GPtrArray) share = flow_slice(cores.divisor);
        for (guint j = 0; j < share->len; j++) {
            struct quotient split;
            if (idiom_quotient(share->pdata[j], &split) && syntax_uncast(split.divisor) == number &&
                syntax_equal(origin_of(split.dividend), origin_of(cores.dividend)))
                return true;
        }
    }
    return false;
}

struct number {
    const struct syntax *at;
    int64_t value;
};

/* The numbers that blockDim is chosen from. */
struct choices {
    const struct syntax *function;
    struct number cap;    /* the lowest that it may not pass, as in "min(n, 8)" */
    struct number chosen; /* the highest that it is set to */
};

enum role { ROLE_CHOSEN, ROLE_CAP, ROLE_FLOOR };

/* Also by way of the operator's own helper. */
static bool is_minimum(const struct syntax *node, const struct syntax *operands[2])
{
    if (idiom_minimum(node, operands))
        return true;
    g_autoptr(GArray) results = node->kind == SYNTAX_CALL ? value_definitions(node) : NULL;
    if (LENGTH(results) != 1 || node->arguments.count != 2 ||
        !idiom_minimum(syntax_uncast(AT(results, struct definition, 0)->value), operands))
        return false;
    operands[0] = syntax_argument(node, 0);
    operands[1] = syntax_argument(node, 1);
    return true;
}

/* What "if (n > 8) n = 8;" and "if (n < 8) n = 8;" make of the 8. */
static enum role role_of(const struct definition *definition, const struct symbol *symbol)
{
    const struct syntax *branch = syntax_enclosing(definition->at, SYNTAX_IF);
    if (!branch)
        return ROLE_CHOSEN;
    g_autoptr(GArray) conditions = conditions_at(definition->at);
    EACH (const struct condition, condition, conditions) {
        const struct syntax *lesser = NULL;
        const struct syntax *greater = NULL;
        if (!syntax_contains(branch->condition, condition->test) ||
            !condition_orders(condition, &lesser, &greater))
            continue;
        if (greater->symbol == symbol && syntax_equal(lesser, syntax_uncast(definition->value)))
            return ROLE_CAP;
        if (lesser->symbol == symbol)
            return ROLE_FLOOR;
    }
    return ROLE_CHOSEN;
}

static void note_number(struct choices *choices, struct number number, enum role role)
{
    if (function_of(number.at) != choices->function || number.value <= 1)
        return;
    if (role == ROLE_CAP && (!choices->cap.at || number.value < choices->cap.value))
        choices->cap = number;
    if (role == ROLE_CHOSEN && number.value > choices->chosen.value)
        choices->chosen = number;
}

/* It stops at arithmetic: a number beyond that is a tile or a size. */
static void find_choices(struct choices *choices, const struct syntax *node, enum role role,
                         int hops)
{
    const struct syntax *sides[2];
    struct number number = {node = syntax_uncast(node), 0};
    if (!node || hops-- == 0)
        return;
    if (is_number(node, &number.value)) {
        note_number(choices, number, role);
    } else if (is_minimum(node, sides)) {
        find_choices(choices, sides[0], ROLE_CAP, hops);
        find_choices(choices, sides[1], ROLE_CAP, hops);
    } else if (is_max_call(node)) {
        for (size_t i = 0; i < node->arguments.count; i++)
            find_choices(choices, node->arguments.items[i], ROLE_FLOOR, hops);
    } else if (node->kind == SYNTAX_CONDITIONAL) {
        find_choices(choices, node->left, ROLE_CHOSEN, hops);
        find_choices(choices, node->right, ROLE_CHOSEN, hops);
    } else {
        g_autoptr(GArray) definitions = flow_definitions(node);
        EACH (const struct definition, definition, definitions) {
            if (definition->value && definition->kind != DEFINITION_UPDATE)
                find_choices(choices, definition->value,
                             definitions->len == 1 ? role : role_of(definition, node->symbol),
                             hops);
        }
    }
}

static bool takes_limit(const struct core_count *count, struct algebra *algebra,
                        struct polynomial work, const struct syntax *node, int hops)
{
    int64_t value = 0;
    node = unguarded(node);
    const struct syntax *sides[2] = {node->left, node->right};
    if (algebra_is(algebra, node, work))
        return true;
    if (flow_constant(node, &value))
        return value <= count->value;
    if (hops-- == 0)
        return false;
    if (node->kind == SYNTAX_CONDITIONAL || is_minimum(node, sides))
        return takes_limit(count, algebra, work, sides[0], hops) &&
               takes_limit(count, algebra, work, sides[1], hops);
    g_autoptr(GArray) definitions = flow_definitions(node);
    EACH (const struct definition, definition, definitions) {
        if (definition->value && definition->kind != DEFINITION_UPDATE &&
            !takes_limit(count, algebra, work, definition->value, hops))
            return false;
    }
    /* It may be worked out again from the share. */
    return definitions || core_count_reaches(count, node);
}

bool core_count_takes_limit(const struct core_count *count, struct algebra *algebra,
                            struct polynomial work)
{
    return takes_limit(count, algebra, work, count->launch->block_dim, MAX_CHOICE_HOPS);
}

static void find_limit(struct core_count *count)
{
    const struct syntax *block_dim = count->launch->block_dim;
    if (flow_constant(block_dim, &count->value)) {
        count->limit = syntax_uncast(block_dim);
        count->is_fixed = true;
        return;
    }
    struct choices choices = {.function = function_of(block_dim)};
    find_choices(&choices, block_dim, ROLE_CHOSEN, MAX_CHOICE_HOPS);
    g_autoptr(GPtrArray) slice = flow_slice(block_dim);
    for (guint i = 0; i < slice->len; i++) {
        struct number number = {slice->pdata[i], 0};
        if (is_number(number.at, &number.value) && is_first_divisor(number.at, slice))
            note_number(&choices, number, ROLE_CHOSEN);
    }
    bool is_capped =
        choices.cap.at && (!choices.chosen.at || choices.cap.value <= choices.chosen.value);
    struct number limit = is_capped ? choices.cap : choices.chosen;
    count->limit = limit.at;
    count->value = limit.value;
}

static bool is_named_for_cores(const char *name)
{
    return (name_has(name, "core") || name_has(name, "block")) &&
           (name_has(name, "num") || name_has(name, "dim") || name_has(name, "count") ||
            name_has(name, "cores")) &&
           !name_has(name, "per") && !name_has(name, "elem") && !name_has(name, "align");
}

/* Is it the step of a loop from the core's index, or a constant named for the number of cores? */
static bool counts_cores(const struct syntax *number)
{
    struct counted_loop loop;
    const struct syntax *around = syntax_enclosing(number, SYNTAX_FOR);
    if (around && flow_counted_loop(around, &loop) && loop.step == number)
        return syntax_is(origin_of(loop.first), SYNTAX_CALL, "GetBlockIdx");
    return number->symbol && number->symbol->kind >= SYMBOL_GLOBAL &&
           is_named_for_cores(number->name);
}

static const struct syntax *find_twin(const struct core_count *count)
{
    const struct source_model *model = count->launch->call->file->model;
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            int64_t value = 0;
            if (function_of(node) && syntax_is_kernel(node) && counts_cores(node) &&
                is_number(node, &value) && value == count->value &&
                (!node->symbol || node->symbol->type.is_const ||
                 node->symbol->kind == SYMBOL_MACRO))
                return node;
        }
    }
    return NULL;
}

static bool is_equal_uncast(const struct syntax *a, const struct syntax *b)
{
    a = syntax_uncast(a);
    b = syntax_uncast(b);
    if (!a->children.count || a->kind != b->kind || a->children.count != b->children.count)
        return syntax_equal(a, b);
    for (size_t i = 0; i < a->children.count; i++) {
        if (!is_equal_uncast(a->children.items[i], b->children.items[i]))
            return false;
    }
    return g_strcmp0(a->name, b->name) == 0;
}

/* "tiling.set_blockDim(8)" beside "SetBlockDim(8)". */
static const struct syntax *find_copy(const struct core_count *count)
{
    const struct syntax *block_dim = count->launch->block_dim;
    EACH_NODE (node, syntax_contains(block_dim, count->limit) ? function_of(block_dim) : NULL) {
        const struct syntax *value = NULL;
        if (node->kind == SYNTAX_CALL && g_str_has_prefix(node->name, "set_") &&
            is_named_for_cores(node->name))
            value = syntax_argument(node, 0);
        else if (syntax_is(node, SYNTAX_ASSIGN, "=") && node->left->kind == SYNTAX_MEMBER &&
                 is_named_for_cores(node->left->name))
            value = node->right;
        if (value && is_equal_uncast(value, block_dim))
            return syntax_uncast(value);
    }
    return NULL;
}

static bool is_literal(const struct syntax *node, int64_t wanted)
{
    int64_t value = 0;
    node = syntax_uncast(node);
    return syntax_is(node, SYNTAX_LITERAL, NULL) && flow_constant(node, &value) && value == wanted;
}

/* One core in a branch of its own, as for an empty tensor, counts for less than another launch. So
 * does the wrapper that a msopgen kernel has for its own tests, which is given the count. */
static int weight_of(const struct launch *launch)
{
    bool is_aside = is_literal(launch->block_dim, 1) &&
                    syntax_statement(launch->call) != outer_statement(launch->call);
    return 2 * (launch->style == LAUNCH_SET_BLOCK_DIM) + !is_aside;
}

bool core_count_find(struct core_count *count, const struct source_model *model)
{
    const GArray *launches = source_launches(model);
    *count = (struct core_count){.launch = array_begin(launches)};
    EACH (const struct launch, launch, launches) {
        if (weight_of(launch) > weight_of(count->launch))
            count->launch = launch;
    }
    if (!LENGTH(launches) || !function_of(count->launch->block_dim))
        return false;
    EACH (const struct launch, launch, launches) {
        if (weight_of(launch) == weight_of(count->launch) &&
            (function_of(launch->call) != function_of(count->launch->call) ||
             !syntax_equal(launch->block_dim, count->launch->block_dim)))
            return false;
    }
    count->query = flow_from_call(count->launch->block_dim, "GetCoreNum");
    if (!count->query)
        find_limit(count);
    if (count->limit)
        count->copy = find_copy(count);
    if (count->is_fixed)
        count->twin = find_twin(count);
    return true;
}

bool core_count_reaches(const struct core_count *count, const struct syntax *expression)
{
    return flow_from_call(expression, "GetBlockNum") ||
           depends_on(expression, origin_of(count->twin)) || depends_on(expression, count->copy) ||
           depends_on(expression, count->query) ||
           depends_on(expression,
                      origin_of(count->limit ? count->limit : count->launch->block_dim));
}

static bool is_zero_test(const struct syntax *test)
{
    return syntax_is(test, SYNTAX_BINARY, NULL) &&
           (syntax_is(test, SYNTAX_BINARY, "<")
                ? is_literal(test->right, 1)
                : name_is_in(test->name, "== != > <=") && is_literal(test->right, 0));
}

const struct syntax *unguarded(const struct syntax *node)
{
    node = syntax_uncast(node);
    const struct syntax *sides[2] = {node->left, node->right};
    if (is_max_call(node) && node->arguments.count == 2) {
        sides[0] = syntax_argument(node, 0);
        sides[1] = syntax_argument(node, 1);
    } else if (node->kind != SYNTAX_CONDITIONAL || !is_zero_test(node->condition)) {
        return node;
    }
    bool is_first = is_literal(sides[1], 1);
    return is_first || is_literal(sides[0], 1) ? unguarded(sides[!is_first]) : node;
}

/* The definitions of a name, but for "if (n == 0) n = 1;" and what a member starts with. */
static GArray *real_definitions(const struct syntax *use)
{
    g_autoptr(GArray) all = flow_definitions(use);
    GArray *real = NULL;
    EACH (const struct definition, definition, all) {
        const struct syntax *branch = syntax_enclosing(definition->at, SYNTAX_IF);
        bool is_guard = definition->kind == DEFINITION_ASSIGN && is_literal(definition->value, 1) &&
                        branch && is_zero_test(branch->condition) && !branch->otherwise;
        bool is_placeholder = definition->kind == DEFINITION_INITIAL && use->symbol &&
                              use->symbol->kind == SYMBOL_MEMBER;
        if (all->len == 1 || (!is_guard && !is_placeholder))
            APPEND(&real, definition);
    }
    return real;
}

/* Follows a value for as long as it has one real definition. */
static const struct syntax *source_of(const struct syntax *node)
{
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        node = unguarded(node);
        g_autoptr(GArray) definitions = real_definitions(node);
        const struct definition *only = array_begin(definitions);
        if (LENGTH(definitions) != 1 || !only->value || only->kind == DEFINITION_UPDATE)
            break;
        node = only->value;
    }
    return node;
}

static bool is_count_within(const struct core_count *count, const struct syntax *node, int hops)
{
    const struct syntax *launched = source_of(count->launch->block_dim);
    node = source_of(node);
    if (node == launched || is_api_call(node, "GetBlockNum") ||
        (count->copy && node == source_of(count->copy)) ||
        (count->twin && node == source_of(count->twin)))
        return true;
    if (hops == 0)
        return false;
    if (node->kind == SYNTAX_CONDITIONAL && is_zero_test(node->condition))
        return is_count_within(count, node->left, hops - 1) &&
               is_count_within(count, node->right, hops - 1);

    g_autoptr(GArray) definitions = real_definitions(node);
    if (node->symbol && node->symbol == launched->symbol) {
        g_autoptr(GArray) launched_definitions = real_definitions(launched);
        return LENGTH(definitions) == LENGTH(launched_definitions);
    }
    EACH (const struct definition, definition, definitions) {
        if (!definition->value || definition->kind == DEFINITION_UPDATE ||
            !is_count_within(count, definition->value, hops - 1))
            return false;
    }
    return definitions != NULL;
}

bool core_count_is(const struct core_count *count, const struct syntax *expression)
{
    return expression && is_count_within(count, expression, 3);
}
