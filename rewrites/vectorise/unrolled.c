/* Runs one turn of the unrolled loop, and as many of its tail, on numbers that stand for unknowns.
 * Sums and products are those of the integers modulo 2^64, in which their order does not matter;
 * all else is a hash of its operands. Two bodies that differ come to the same numbers only by an
 * accident of one in billions. */
#include "rewrites/vectorise/unrolled.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/values.h"

enum { MOST_TURNS = 16, TURNS_OF_INNER_LOOP = 3, MOST_STEPS = 200000 };

struct binding {
    const struct symbol *symbol;
    uint64_t value;
};

struct trial {
    GArray *bindings;
    uint64_t stores; /* the sum of a hash of each one's place and value */
    GArray *read, *written;
    int steps;
    bool failed;
};

static uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t x = (a ^ a >> 31) * 0x9e3779b97f4a7c15U + b;

    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static uint64_t hash_of(const char *name)
{
    uint64_t hash = 1;

    for (; name && *name; name++)
        hash = mix(hash, (unsigned char)*name);
    return hash;
}

static uint64_t *variable_in(struct trial *trial, const struct symbol *symbol)
{
    struct binding unknown = {symbol, mix(symbol->declaration->order, 0)};

    EACH (struct binding, binding, trial->bindings)
        if (binding->symbol == symbol)
            return &binding->value;
    return &((struct binding *)APPEND(&trial->bindings, &unknown))->value;
}

static uint64_t value_in(struct trial *trial, const struct syntax *node);

static uint64_t hash_of_parts(struct trial *trial, const struct syntax *node)
{
    uint64_t hash = mix(node->kind, hash_of(node->name));

    for (size_t i = 0; i < node->children.count; i++)
        hash = mix(hash, value_in(trial, node->children.items[i]));
    return hash;
}

static uint64_t place_in(struct trial *trial, const struct element_access *access)
{
    trial->failed |= !tensor_name(access->tensor);
    strings_add_once(access->is_write ? &trial->written : &trial->read,
                     intern(tensor_name(access->tensor)));
    return mix(value_in(trial, access->tensor), access->index ? value_in(trial, access->index) : 0);
}

/* Whether it may be taken for a function of its arguments. */
static bool only_computes(const struct syntax *call)
{
    if (!call->symbol)
        return name_is_in(call->name, "ToFloat ToBfloat16 min max abs sqrt");
    EACH_NODE (node, call->symbol->declaration) {
        struct element_access access;
        const struct symbol *target = syntax_base_symbol(node->left);
        bool changes = node->kind == SYNTAX_ASSIGN ||
                       (node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --"));

        if (node->kind == SYNTAX_UNKNOWN || element_access_of(node, &access) ||
            (node->kind == SYNTAX_CALL && node->symbol) || is_api_call(node, "DataCopy") ||
            (changes && (!target || target->owner != call->symbol || target->type.is_reference)))
            return false;
    }
    return call->symbol->declaration->body;
}

static uint64_t arithmetic(const char *sign, uint64_t a, uint64_t b)
{
    if (name_is_in(sign, "+ += ++"))
        return a + b;
    if (name_is_in(sign, "- -= --"))
        return a - b;
    if (name_is_in(sign, "* *="))
        return a * b;
    return g_str_equal(sign, "=") ? b : mix(mix(hash_of(sign), a), b);
}

static uint64_t value_in(struct trial *trial, const struct syntax *node)
{
    struct element_access access;
    int64_t number = 0;

    trial->failed |= ++trial->steps > MOST_STEPS;
    if (trial->failed)
        return 0;
    if (element_access_of(node, &access)) {
        trial->failed |= access.is_write;
        return mix(place_in(trial, &access), 1);
    }
    if (node->kind != SYNTAX_TYPE && syntax_type(node).kind == TYPE_INTEGER &&
        (node->kind == SYNTAX_LITERAL || syntax_type(node).is_const) &&
        is_literal_value(node, &number))
        return (uint64_t)number;
    if (node->kind == SYNTAX_NAME && node->symbol)
        return *variable_in(trial, node->symbol);
    if (node->kind == SYNTAX_CAST && syntax_type(node).kind == TYPE_INTEGER &&
        syntax_type(node->right).kind == TYPE_INTEGER && name_has(syntax_type(node).name, "int") &&
        !name_has(syntax_type(node).name, "8") && !name_has(syntax_type(node).name, "16"))
        return value_in(trial, node->right);
    if (node->kind == SYNTAX_BINARY) {
        uint64_t left = value_in(trial, node->left);

        return arithmetic(node->name, left, value_in(trial, node->right));
    }
    trial->failed |= node->kind == SYNTAX_ASSIGN || node->kind == SYNTAX_UNKNOWN ||
                     node->kind == SYNTAX_LAMBDA ||
                     (node->kind == SYNTAX_UNARY && !name_is_in(node->name, "- ! ~")) ||
                     (node->kind == SYNTAX_CALL && !only_computes(node));
    return hash_of_parts(trial, node);
}

/* `weight` is 1 where it is sure to happen, and else stands for the conditions. */
static void change_in(struct trial *trial, const struct syntax *change, uint64_t weight)
{
    struct element_access access;
    bool is_assignment = change->kind == SYNTAX_ASSIGN;

    if (element_access_of(is_assignment ? change->left : change, &access) && access.is_write) {
        uint64_t place = place_in(trial, &access);

        trial->failed |= is_assignment && !g_str_equal(change->name, "=");
        trial->stores += weight * mix(place, value_in(trial, stored_value(&access)));
    } else if ((is_assignment ||
                (change->kind == SYNTAX_UNARY && name_is_in(change->name, "++ --"))) &&
               change->left->kind == SYNTAX_NAME && change->left->symbol &&
               change->left->symbol->kind == SYMBOL_LOCAL) {
        uint64_t operand = is_assignment ? value_in(trial, change->right) : 1;
        uint64_t *variable = variable_in(trial, change->left->symbol);

        *variable += weight * (arithmetic(change->name, *variable, operand) - *variable);
    } else {
        trial->failed = true;
    }
}

static void run(struct trial *trial, const struct syntax *statement, uint64_t weight);

/* Loops with the same bounds get the same made-up turns. */
static void run_inner_loop(struct trial *trial, const struct syntax *loop, uint64_t weight)
{
    struct counted_loop counted;

    trial->failed |= !flow_counted_loop(loop, &counted) || counted.step || counted.is_inclusive;
    if (trial->failed)
        return;
    uint64_t first = value_in(trial, counted.first);

    for (uint64_t turn = 0; turn < TURNS_OF_INNER_LOOP; turn++) {
        uint64_t limit = value_in(trial, counted.limit);

        *variable_in(trial, counted.counter) = mix(mix(first, limit), turn);
        run(trial, loop->body, weight);
    }
}

static void run(struct trial *trial, const struct syntax *statement, uint64_t weight)
{
    if (!statement || trial->failed)
        return;
    if (statement->kind == SYNTAX_BLOCK) {
        for (size_t i = 0; i < statement->children.count; i++)
            run(trial, statement->children.items[i], weight);
    } else if (statement->kind == SYNTAX_DECLARATION) {
        for (size_t i = 0; i < statement->arguments.count; i++) {
            const struct syntax *variable = statement->arguments.items[i];
            uint64_t value = variable->right ? value_in(trial, variable->right) : 0;
            struct type type = syntax_type(variable);

            trial->failed |=
                type.is_reference || type.is_array ||
                (variable->right && syntax_type(variable->right).kind != TYPE_UNKNOWN &&
                 type.kind != syntax_type(variable->right).kind);
            *variable_in(trial, variable->symbol) = value;
        }
    } else if (statement->kind == SYNTAX_IF && !statement->init) {
        uint64_t holds = mix(value_in(trial, statement->condition), 2);

        run(trial, statement->body, weight * holds);
        trial->failed |= statement->otherwise != NULL;
    } else if (statement->kind == SYNTAX_FOR) {
        run_inner_loop(trial, statement, weight);
    } else if (statement->kind == SYNTAX_STATEMENT && statement->left) {
        change_in(trial, statement->left, weight);
    } else {
        trial->failed = true;
    }
}

/* What `turns` turns of a body leave behind them, as one number. */
static bool outcome_of(const struct syntax *loop, const struct symbol *counter, int64_t turns,
                       uint64_t *outcome)
{
    struct trial trial = {0};

    for (int64_t turn = 0; turn < turns; turn++) {
        *variable_in(&trial, counter) = mix(3, 4) + (uint64_t)turn;
        run(&trial, loop->body, 1);
    }
    *outcome = trial.stores;
    EACH (const struct binding, binding, trial.bindings) {
        uint64_t before = mix(binding->symbol->declaration->order, 0);

        if (binding->symbol != counter && binding->value != before &&
            !syntax_contains(loop, binding->symbol->declaration))
            *outcome += mix(before, binding->value);
    }
    EACH (const char *, name, trial.written)
        trial.failed |= strings_contain(trial.read, *name);
    g_clear_pointer(&trial.bindings, g_array_unref);
    g_clear_pointer(&trial.read, g_array_unref);
    g_clear_pointer(&trial.written, g_array_unref);
    return !trial.failed;
}

/* "n / turns * turns" or "n & ~(turns - 1)". */
static bool is_rounded_down(const struct syntax *bound, const struct syntax *limit, int64_t turns)
{
    const struct symbol *name = syntax_uncast(bound)->symbol;
    int64_t a = 0;
    int64_t b = 0;

    bound = syntax_uncast(name && name->type.is_const ? name->declaration->right : bound);
    if (syntax_is(bound, SYNTAX_BINARY, "&"))
        return syntax_equal(syntax_uncast(bound->left), limit) &&
               syntax_is(bound->right, SYNTAX_UNARY, "~") &&
               is_literal_value(bound->right->left, &a) && a == turns - 1 && !(a & turns);
    return syntax_is(bound, SYNTAX_BINARY, "*") && syntax_is(bound->left, SYNTAX_BINARY, "/") &&
           syntax_equal(syntax_uncast(bound->left->left), limit) &&
           is_literal_value(bound->right, &a) && is_literal_value(bound->left->right, &b) &&
           a == turns && b == turns;
}

/* Does the loop stop before any of its `turns` would pass the tail's limit? */
static bool stays_below(const struct syntax *loop, const struct counting *tail, int64_t turns)
{
    const struct syntax *test = loop->condition;
    const struct syntax *limit = syntax_uncast(tail->limit);
    const struct syntax *declared = tail->counter->declaration;
    struct trial trial = {0};
    int64_t first = 0;

    if (!syntax_is(test, SYNTAX_BINARY, NULL) || !name_is_in(test->name, "< <="))
        return false;
    if (test->left->symbol == tail->counter)
        return g_str_equal(test->name, "<") && is_rounded_down(test->right, limit, turns) &&
               declared->parent->parent == loop->parent &&
               LENGTH(tail->counter->definitions) == 3 &&
               is_literal_value(declared->right, &first) && first == 0;
    uint64_t ahead = value_in(&trial, test->left);

    ahead -= *variable_in(&trial, tail->counter) + g_str_equal(test->name, "<=");
    g_array_unref(trial.bindings);
    g_clear_pointer(&trial.read, g_array_unref);
    return !trial.failed && ahead == (uint64_t)turns - 1 &&
           syntax_equal(syntax_uncast(test->right), limit);
}

bool unrolls(const struct syntax *loop, const struct counting *tail)
{
    int64_t turns = 0;
    uint64_t at_once = 0;
    uint64_t one_by_one = 0;

    if (!syntax_is(loop, SYNTAX_FOR, NULL) || loop->init ||
        !syntax_is(loop->step, SYNTAX_ASSIGN, "+=") || loop->step->left->symbol != tail->counter ||
        !is_literal_value(loop->step->right, &turns) || turns < 2 || turns > MOST_TURNS)
        return false;
    EACH (const struct definition, definition, tail->counter->definitions)
        if (syntax_contains(loop->body, definition->at))
            return false;
    return stays_below(loop, tail, turns) && outcome_of(loop, tail->counter, 1, &at_once) &&
           outcome_of(tail->loop, tail->counter, turns, &one_by_one) && at_once == one_by_one;
}
