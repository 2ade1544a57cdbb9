#include "checkers/source/build.h"
#include "checkers/source/dry_state.h"
#include "checkers/source/flow.h"

#include <string.h>

enum { MOST_STEPS = 20000, MOST_DEPTH = 12, MOST_TURNS = 16, MOST_PASSED = 32 };

enum ending { GOES_ON, BREAKS, CONTINUES, RETURNS };

static bool has_body(const struct syntax *declaration)
{
    return declaration && declaration->kind == SYNTAX_FUNCTION && declaration->body;
}

/* The frameworks' macros that refuse a call, by what their first argument is when they do. */
static const char refuse_if_true[] = "OP_CHECK_IF OP_TILING_CHECK OP_CHECK OPS_CHECK OPS_ERR_IF "
                                     "OP_LOGE_IF OPS_LOG_E_IF CHECK_FAIL";
static const char refuse_if_false[] = "TORCH_CHECK TORCH_INTERNAL_ASSERT AT_ASSERT assert";

static const struct term unknown;

static struct term evaluate(struct dry_state *state, const struct syntax *node);
static enum ending execute(struct dry_state *state, const struct syntax *node);

static bool has_stopped(const struct dry_state *state)
{
    return state->run.refuses || state->steps > MOST_STEPS;
}

/* One value for each variable or member, whichever object holds it. */
static void store(struct dry_state *state, const struct symbol *symbol, struct term term)
{
    if (symbol)
        g_hash_table_insert(state->variables, (void *)symbol, g_memdup2(&term, sizeof term));
}

static struct term load(const struct dry_state *state, const struct syntax *name)
{
    const struct term *stored = g_hash_table_lookup(state->variables, name->symbol);
    int64_t value = 0;

    if (stored)
        return *stored;
    if (!name->symbol)
        return dry_constant(name->name);
    return flow_constant(name, &value) ? term_integer(value) : unknown;
}

/* After code that may or may not have run. */
static void forget_assigned(struct dry_state *state, const struct syntax *root)
{
    EACH_NODE (node, root)
        if (node->kind == SYNTAX_ASSIGN || syntax_is(node, SYNTAX_UNARY, "++") ||
            syntax_is(node, SYNTAX_UNARY, "--"))
            store(state, syntax_base_symbol(node->left), unknown);
}

/* 1 or 0, or unknown. */
static struct term truth(struct dry_state *state, const struct syntax *node)
{
    struct term term = evaluate(state, node);

    if (term.kind == TERM_UNKNOWN)
        return term;
    if (term.kind != TERM_INTEGER || term.is_pointer)
        return dry_compare(state, node, "!=", term, (struct term){.kind = TERM_NULL});
    if (term.number.modulus)
        return dry_compare(state, node, "!=", term, term_integer(0));
    term.number.value = term.number.value != 0;
    return term;
}

/* A refusal that no argument causes is taken for a mistake of the dry run's own. */
static bool is_caused(struct term term)
{
    return term.kind == TERM_INTEGER && term.number.count > 0;
}

static struct term arithmetic(const char *sign, struct term left, struct term right)
{
    struct term result = left;

    if (left.kind != TERM_INTEGER || right.kind != TERM_INTEGER ||
        !integer_binary(sign, left.number.value, right.number.value, &result.number.value))
        return unknown;
    operand_merge(&result.number, &right.number);
    result.number.modulus = same(sign, "%")   ? right.number.value
                            : same(sign, "&") ? right.number.value + 1
                                              : 0;
    return result;
}

static struct term evaluate_binary(struct dry_state *state, const struct syntax *node)
{
    if (is_among(node->name, "&& ||")) {
        int64_t decisive = same(node->name, "||");
        struct term left = truth(state, node->left);

        if (left.kind == TERM_INTEGER && left.number.value == decisive)
            return left;
        struct term right = truth(state, node->right);

        if (left.kind != TERM_INTEGER && right.number.value != decisive)
            return unknown;
        operand_merge(&right.number, &left.number);
        return right;
    }
    struct term left = evaluate(state, node->left);
    struct term right = evaluate(state, node->right);

    return is_among(node->name, "== != < <= > >=")
               ? dry_compare(state, node, node->name, left, right)
               : arithmetic(node->name, left, right);
}

static void assign(struct dry_state *state, const struct syntax *target, struct term term)
{
    if (syntax_is(target, SYNTAX_UNARY, "*"))
        target = target->left;
    if (syntax_is(target, SYNTAX_NAME, NULL) || syntax_is(target, SYNTAX_MEMBER, NULL))
        store(state, target->symbol, term);
}

static struct term evaluate_unary(struct dry_state *state, const struct syntax *node)
{
    bool negates = same(node->name, "!");
    struct term term = negates ? truth(state, node->left) : evaluate(state, node->left);

    state->run.refuses |= same(node->name, "throw");
    if (is_among(node->name, "* &")) {
        term.is_pointer = false;
    } else if (is_among(node->name, "++ --")) {
        assign(state, node->left, arithmetic(node->name + 1, term, term_integer(1)));
        return unknown;
    } else if (term.kind != TERM_INTEGER ||
               !integer_unary(node->name, term.number.value, &term.number.value)) {
        return unknown;
    }
    return term;
}

static struct term evaluate_assignment(struct dry_state *state, const struct syntax *node)
{
    struct term term = evaluate(state, node->right);

    if (!same(node->name, "="))
        term = arithmetic(internf("%.*s", (int)strlen(node->name) - 1, node->name),
                          evaluate(state, node->left), term);
    assign(state, node->left, term);
    return term;
}

/* What a function returns depends on the comparison that led there. */
static struct term run_function(struct dry_state *state, const struct syntax *function,
                                const struct term *passed, size_t count)
{
    int progress = state->run.progress;

    if (state->depth >= MOST_DEPTH)
        return unknown;
    for (size_t i = 0; i < function->arguments.count; i++)
        store(state, function->arguments.items[i]->symbol, i < count ? passed[i] : unknown);
    state->depth++;
    struct term result = execute(state, function->body) == RETURNS ? state->returned : unknown;

    state->depth--;
    for (int side = 0; side < 2 && !result.number.count && state->run.progress > progress; side++)
        if (result.kind == TERM_INTEGER)
            operand_merge(&result.number, &state->run.last[0].sides[side]);
    return result;
}

static bool may_be_written(const struct symbol *symbol)
{
    EACH (const struct definition, definition, symbol ? symbol->definitions : NULL)
        if (definition->kind == DEFINITION_OPAQUE)
            return symbol->type.kind == TYPE_INTEGER;
    return false;
}

/* `function` is NULL if it is not the operator's own. */
static void take_back_arguments(struct dry_state *state, const struct syntax *call,
                                const struct syntax *function)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const struct syntax *argument = call->arguments.items[i];
        const struct syntax *parameter = syntax_argument(function, i);
        const struct symbol *symbol = parameter ? parameter->symbol : NULL;

        if (syntax_is(argument, SYNTAX_UNARY, "&"))
            argument = argument->left;
        else if (symbol && (!symbol->type.is_reference || symbol->type.is_const))
            continue;
        if (symbol ? g_hash_table_contains(state->variables, symbol)
                   : may_be_written(argument->symbol))
            assign(state, argument, symbol ? load(state, parameter) : unknown);
    }
}

static struct term evaluate_call(struct dry_state *state, const struct syntax *call)
{
    struct term passed[MOST_PASSED] = {0};
    size_t count = MIN(call->arguments.count, MOST_PASSED);

    if (!call->name)
        return unknown;
    if (is_among(call->name, refuse_if_true) || is_among(call->name, refuse_if_false)) {
        struct term condition = truth(state, syntax_argument(call, 0));

        state->run.refuses |=
            is_caused(condition) && condition.number.value == is_among(call->name, refuse_if_true);
        return unknown;
    }
    struct term callee = evaluate(state, call->receiver ? call->receiver : call->left);
    const struct syntax *function = call->symbol ? call->symbol->declaration : NULL;

    for (size_t i = 0; i < count; i++)
        passed[i] = evaluate(state, call->arguments.items[i]);
    if (callee.kind == TERM_LAMBDA)
        function = callee.lambda;
    else if (!has_body(function))
        function = NULL;
    gsize path = state->path;

    state->path = path * 31 + call->order;
    struct term result = function ? run_function(state, function, passed, count)
                                  : dry_accessor(state, call, callee, passed[0]);

    state->path = path;
    take_back_arguments(state, call, function);
    return result;
}

static struct term evaluate(struct dry_state *state, const struct syntax *node)
{
    int64_t value = 0;

    state->steps++;
    if (!node || has_stopped(state))
        return unknown;
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return integer_parse(node->name, &value) ? term_integer(value) : dry_constant(node->name);
    case SYNTAX_NAME:
    case SYNTAX_MEMBER:
        return load(state, node);
    case SYNTAX_CALL:
        return evaluate_call(state, node);
    case SYNTAX_INDEX: {
        struct term list = evaluate(state, node->left);

        return dry_item(state, node, list, evaluate(state, node->right));
    }
    case SYNTAX_UNARY:
        return evaluate_unary(state, node);
    case SYNTAX_BINARY:
        return evaluate_binary(state, node);
    case SYNTAX_ASSIGN:
        return evaluate_assignment(state, node);
    case SYNTAX_CONDITIONAL: {
        struct term condition = truth(state, node->condition);

        return condition.kind == TERM_INTEGER
                   ? evaluate(state, condition.number.value ? node->left : node->right)
                   : unknown;
    }
    case SYNTAX_CAST:
        return syntax_type(node).kind == TYPE_FLOAT ? unknown : evaluate(state, node->right);
    case SYNTAX_LIST:
        return node->arguments.count == 1 ? evaluate(state, node->arguments.items[0]) : unknown;
    case SYNTAX_LAMBDA:
        return (struct term){TERM_LAMBDA, .lambda = node};
    default:
        return flow_constant(node, &value) ? term_integer(value) : unknown;
    }
}

static bool ends_in_failure(const struct syntax *statement)
{
    while (syntax_is(statement, SYNTAX_BLOCK, NULL) && statement->children.count > 0)
        statement = statement->children.items[statement->children.count - 1];
    return statement && (syntax_is(statement->left, SYNTAX_NAME, "GRAPH_FAILED") ||
                         syntax_is(statement->left, SYNTAX_UNARY, "throw"));
}

static enum ending execute_if(struct dry_state *state, const struct syntax *node)
{
    execute(state, node->init);
    struct term condition = truth(state, node->condition);

    if (!is_caused(condition) && ends_in_failure(node->body))
        return execute(state, node->otherwise);
    if (!is_caused(condition) && ends_in_failure(node->otherwise))
        return execute(state, node->body);
    if (condition.kind == TERM_INTEGER)
        return execute(state, condition.number.value ? node->body : node->otherwise);
    forget_assigned(state, node);
    return GOES_ON;
}

static enum ending execute_loop(struct dry_state *state, const struct syntax *node)
{
    execute(state, node->init);
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        struct term condition =
            node->kind == SYNTAX_DO && turn == 0 ? term_integer(1) : truth(state, node->condition);

        if (condition.kind != TERM_INTEGER)
            break;
        enum ending ending = condition.number.value ? execute(state, node->body) : BREAKS;

        if (ending == BREAKS || ending == RETURNS)
            return ending == RETURNS ? RETURNS : GOES_ON;
        evaluate(state, node->step);
    }
    forget_assigned(state, node);
    return GOES_ON;
}

static enum ending execute(struct dry_state *state, const struct syntax *node)
{
    enum ending ending = GOES_ON;

    if (!node || has_stopped(state))
        return GOES_ON;
    switch (node->kind) {
    case SYNTAX_BLOCK:
        for (size_t i = 0; ending == GOES_ON && i < node->children.count; i++)
            ending = execute(state, node->children.items[i]);
        return ending;
    case SYNTAX_DECLARATION:
        for (size_t i = 0; i < node->arguments.count; i++) {
            const struct syntax *variable = node->arguments.items[i];
            struct term term = evaluate(state, variable->right);

            store(state, variable->symbol,
                  syntax_type(variable).kind == TYPE_FLOAT ? unknown : term);
        }
        return GOES_ON;
    case SYNTAX_STATEMENT:
        evaluate(state, node->left);
        return GOES_ON;
    case SYNTAX_IF:
        return execute_if(state, node);
    case SYNTAX_FOR:
    case SYNTAX_WHILE:
    case SYNTAX_DO:
        return execute_loop(state, node);
    case SYNTAX_RETURN:
        state->returned = evaluate(state, node->left);
        return RETURNS;
    case SYNTAX_JUMP:
        return same(node->name, "continue") ? CONTINUES : BREAKS;
    default:
        forget_assigned(state, node);
        return GOES_ON;
    }
}

struct dry_run dry_run(const GPtrArray *entries, const GArray *arguments, guint input_count)
{
    g_autoptr(GHashTable) variables = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) compared = g_hash_table_new(NULL, NULL);
    struct dry_state state = {arguments, input_count, .variables = variables, .compared = compared};

    for (guint i = 0; i < entries->len && !state.run.refuses; i++) {
        const struct syntax *function = entries->pdata[i];
        const char *first_type = syntax_type(syntax_argument(function, 0)).name;
        bool takes_context = first_type && g_str_has_suffix(first_type, "Context");
        struct term passed[MOST_PASSED] = {0};

        for (guint j = 0; !takes_context && j < MOST_PASSED; j++)
            passed[j] = dry_argument(&state, j);
        struct term status = run_function(&state, function, passed, MOST_PASSED);

        state.run.refuses |= takes_context && is_caused(status) && status.number.value != 0;
    }
    return state.run;
}

static void add_registered(GPtrArray *entries, const struct source_model *model, const char *setter)
{
    struct syntax_list calls = source_calls(model, setter);

    for (size_t i = 0; i < calls.count; i++) {
        const struct syntax *named = syntax_argument(calls.items[i], 0);
        const struct syntax *function = named && named->symbol ? named->symbol->declaration : NULL;

        if (has_body(function)) {
            g_ptr_array_add(entries, (void *)function);
            return;
        }
    }
}

GPtrArray *dry_run_entries(const struct source_model *model, const char *name, guint count)
{
    static const char *const setters[] = {"SetTiling", "Tiling", "SetInferShape", "InferShape"};
    struct syntax_list functions = source_nodes(model, SYNTAX_FUNCTION);
    GPtrArray *entries = g_ptr_array_new();
    const struct syntax *best = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(setters); i++)
        add_registered(entries, model, setters[i]);
    for (size_t i = 0; entries->len == 0 && i < functions.count; i++) {
        const struct syntax *function = functions.items[i];

        if (function->body && function->symbol && !syntax_is_kernel(function) &&
            function->arguments.count == count && !(best && same(best->name, name)) &&
            (same(function->name, name) || function->symbol->uses.count == 0))
            best = function;
    }
    if (best)
        g_ptr_array_add(entries, (void *)best);
    return entries;
}
