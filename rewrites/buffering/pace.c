/* Follows a length back through the steps that keep its proportion: products, quotients, rounding
 * and minimums. The budget is divided as early as may be, so that all that is worked out from it
 * stays consistent, as it would on a chip with less UB. */
#include "rewrites/buffering/pace.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/workload.h"

enum {
    LEAST_UB_BYTES = 64 * 1024, /* a constant in this range stands for the size of UB */
    MOST_UB_BYTES = 256 * 1024,
    MOST_GRAIN = 16 * 1024, /* of UB for one unit of a length, if a part of UB is to hold some */
    MOST_FLOOR = 512,
    ALIGNED_LENGTH = 64,
    MAX_STEPS = 400,
};

struct search {
    struct pacing pacing;
    GPtrArray *paces;
    GPtrArray *open; /* the definitions' values that are being followed */
    int steps;
    double least;   /* that the value at hand must reach, or the length comes to zero */
    bool is_coarse; /* a shorter budget may not reach that */
};

static enum following follow(struct search *search, const struct syntax *node);

static bool is_ub_size(const struct syntax *value)
{
    g_autoptr(GPtrArray) slice = flow_slice(value);
    int64_t bytes = 0;
    bool is_found =
        flow_upper_bound(value, &bytes) && bytes >= LEAST_UB_BYTES && bytes <= MOST_UB_BYTES;

    for (guint i = 0; i < slice->len && !is_found; i++) {
        const struct syntax *node = slice->pdata[i];

        is_found = is_api_call(node, "GetCoreMemSize") || name_has(node->name, "ubSize") ||
                   name_has(node->name, "ub_size");
    }
    return is_found && !is_caller_sized(value);
}

/* A helper that many share divides other things, too. */
static bool is_always_ub_size(const struct syntax *dividend)
{
    const struct symbol *parameter = syntax_base_symbol(dividend);

    EACH (const struct definition, definition, parameter ? parameter->definitions : NULL)
        if (definition->kind == DEFINITION_ARGUMENT && !is_ub_size(definition->value))
            return false;
    return is_ub_size(dividend);
}

/* Hosts often find the size of an element as a tensor's bytes over its elements. */
static bool is_same_for_all_shapes(const struct syntax *value)
{
    if (!is_caller_sized(value))
        return true;

    g_autoptr(GPtrArray) slice = flow_slice(value);

    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];

        if (node->kind == SYNTAX_BINARY)
            return syntax_is(node, SYNTAX_BINARY, "/") &&
                   flow_from_call(node->left, "GetDataTypeLength") && is_caller_sized(node->right);
    }
    return false;
}

static bool is_refusal(const struct syntax *test)
{
    const struct syntax *holder = test->parent;

    while (holder->kind == SYNTAX_BINARY || holder->kind == SYNTAX_UNARY)
        holder = holder->parent;
    if (holder->kind == SYNTAX_CALL)
        return idiom_is_check(holder) || name_has(holder->name, "check");
    EACH_NODE (node, holder->kind == SYNTAX_IF ? holder->body : NULL)
        if (node->kind == SYNTAX_RETURN && name_has(syntax_text(node), "fail"))
            return true;
    return false;
}

/* Does the host refuse shapes by comparing them with it? */
static bool limits_shapes(const struct syntax *pace)
{
    struct syntax_list tests = source_nodes(pace->file->model, SYNTAX_BINARY);

    for (size_t i = 0; i < tests.count; i++) {
        const struct syntax *test = tests.items[i];

        if (!idiom_is_ordering(test) || syntax_is_kernel(test) || !is_refusal(test))
            continue;
        if ((depends_on(test->left, pace) && is_caller_sized(test->right)) ||
            (depends_on(test->right, pace) && is_caller_sized(test->left)))
            return true;
    }
    return false;
}

static bool is_step_of(const struct syntax *loop, const struct syntax *constant)
{
    struct counted_loop counted;
    struct quotient turns;

    return flow_counted_loop(loop, &counted) &&
           ((counted.step && origin_of(counted.step) == constant) ||
            (idiom_quotient(origin_of(counted.limit), &turns) &&
             origin_of(turns.divisor) == constant));
}

/* Does it set how many turns a loop of copies takes? With `is_exact`, all by itself. */
static bool sets_turns(const struct syntax *pace, bool is_exact)
{
    static const enum syntax_kind kinds[] = {SYNTAX_FOR, SYNTAX_WHILE};

    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        struct syntax_list loops = source_nodes(pace->file->model, kinds[kind]);

        for (size_t i = 0; i < loops.count; i++) {
            const struct syntax *loop = loops.items[i];

            if (syntax_is_kernel(loop) &&
                (is_exact ? is_step_of(loop, pace) : depends_on(loop->condition, pace)) &&
                loop_copies(loop))
                return true;
        }
    }
    return false;
}

static enum following add_pace(struct search *search, const struct syntax *pace, bool is_exact)
{
    if (g_ptr_array_find(search->paces, pace, NULL))
        return FOLLOWS_ALWAYS;
    if (pace->in_macro || !sets_turns(pace, is_exact) || limits_shapes(pace))
        return FOLLOWS_NEVER;
    g_ptr_array_add(search->paces, (void *)pace);
    return FOLLOWS_ALWAYS;
}

bool pace_is_number(const struct syntax *node, int64_t *value)
{
    EACH_NODE (part, node)
        if (part->kind != SYNTAX_LITERAL && !syntax_is(part, SYNTAX_BINARY, "*"))
            return false;
    return target_of(node) && flow_constant(node, value);
}

static enum following follow_constant(struct search *search, const struct syntax *node,
                                      int64_t value)
{
    const char *name = target_of(node)->name;
    bool is_named = (name_has(name, "tile") || name_has(name, "chunk")) && !name_has(name, "align");

    if (!pace_can_divide(node, 2) || add_pace(search, node, !is_named) == FOLLOWS_NEVER)
        return FOLLOWS_NEVER;
    search->pacing.has_constant = true;
    search->pacing.largest = MAX(search->pacing.largest, value);
    return FOLLOWS_ALWAYS;
}

/* The values that a length may have, one after the other. */
struct choices {
    bool follows, strays;
};

static void add_choice(struct search *search, struct choices *choices, const struct syntax *value)
{
    enum following following = follow(search, value);
    int64_t number = 0;

    if (following == FOLLOWS_NEVER && flow_constant(value, &number) && number <= MOST_FLOOR)
        search->pacing.floor = MAX(search->pacing.floor, number);
    else
        choices->strays |= following != FOLLOWS_ALWAYS;
    choices->follows |= following != FOLLOWS_NEVER;
}

static enum following verdict_of(struct choices choices)
{
    return !choices.follows ? FOLLOWS_NEVER : choices.strays ? FOLLOWS_AT_TIMES : FOLLOWS_ALWAYS;
}

static bool rounds_down(const struct syntax *update)
{
    return syntax_is(update, SYNTAX_ASSIGN, "&=") ||
           (syntax_is(update, SYNTAX_ASSIGN, "-=") && syntax_is(update->right, SYNTAX_BINARY, "%"));
}

/* Is the value only given where it is less than the variable's own, or than one that follows? */
static bool only_lowers(struct search *search, const struct definition *definition)
{
    g_autoptr(GArray) conditions =
        definition->kind == DEFINITION_ASSIGN ? conditions_at(definition->at) : NULL;
    const struct syntax *lesser = NULL, *greater = NULL;

    EACH (const struct condition, condition, conditions)
        if (condition_orders(condition, &lesser, &greater) &&
            syntax_equal(syntax_uncast(lesser), syntax_uncast(definition->value)) &&
            (syntax_equal(syntax_uncast(greater), definition->at->left) ||
             follow(search, greater) == FOLLOWS_ALWAYS))
            return true;
    return false;
}

static void add_definitions(struct search *search, struct choices *choices,
                            const struct symbol *symbol, const GArray *definitions, bool is_output)
{
    EACH (const struct definition, definition, definitions) {
        const struct syntax *at = definition->at;
        const void *key = definition->value ? definition->value : at;
        const struct symbol *output = NULL;

        if (is_output && definition->kind == DEFINITION_ARGUMENT)
            continue;
        if (g_ptr_array_find(search->open, key, NULL))
            continue;
        for (size_t i = 0; definition->kind == DEFINITION_OPAQUE && at->kind == SYNTAX_CALL &&
                           i < at->arguments.count;
             i++)
            if (at->arguments.items[i]->symbol == symbol)
                output = symbol_for_argument(at->arguments.items[i]);
        g_ptr_array_add(search->open, (void *)key);
        if (output)
            add_definitions(search, choices, output, output->definitions, true);
        else if (definition->kind == DEFINITION_UPDATE || !definition->value)
            choices->strays |= !rounds_down(at);
        else if (!only_lowers(search, definition))
            add_choice(search, choices, definition->value);
        g_ptr_array_remove_index(search->open, search->open->len - 1);
    }
}

static enum following at_best(enum following following, bool is_proportional)
{
    return is_proportional ? following : MIN(following, FOLLOWS_AT_TIMES);
}

/* 1 if the source shows none. */
static double bound_of(const struct syntax *value)
{
    int64_t most = 0;

    return flow_upper_bound(value, &most) && most > 0 ? (double)most : 1;
}

static enum following follow_above(struct search *search, const struct syntax *node, double least)
{
    double outer = search->least;

    search->least = MAX(least, 1);

    enum following following = follow(search, node);

    search->least = outer;
    return following;
}

static enum following follow_quotient(struct search *search, const struct syntax *node,
                                      struct quotient quotient)
{
    /* A count of rows could come to zero. */
    if (!is_same_for_all_shapes(quotient.divisor))
        return FOLLOWS_NEVER;

    double least = search->least * bound_of(quotient.divisor);
    enum following following = follow_above(search, quotient.dividend, least);
    bool can_append = node->kind == SYNTAX_BINARY
                          ? syntax_is(node, SYNTAX_BINARY, "/")
                          : node->parent->right != node || node->parent->kind != SYNTAX_BINARY;

    search->is_coarse |= least > MOST_GRAIN && is_ub_size(quotient.dividend);
    if (following == FOLLOWS_NEVER && can_append && !search->is_coarse &&
        is_always_ub_size(quotient.dividend)) {
        following = add_pace(search, node, false);
        search->pacing.has_budget |= following != FOLLOWS_NEVER;
    }
    return at_best(following, !quotient.rounds_up);
}

static enum following follow_product(struct search *search, const struct syntax *node)
{
    const struct syntax *other = node->right, *value = NULL, *unit = NULL;
    enum following following = follow_above(search, node->left, search->least / bound_of(other));

    if (following == FOLLOWS_NEVER) {
        following = follow_above(search, node->right, search->least / bound_of(node->left));
        other = node->left;
    }
    if (following == FOLLOWS_NEVER)
        return following;
    search->pacing.is_multiplied |= !split_rounding(node, &value, &unit);
    return at_best(following, is_same_for_all_shapes(other));
}

static enum following follow(struct search *search, const struct syntax *node)
{
    const struct syntax *operands[2];
    struct choices choices = {0};
    struct quotient quotient;
    int64_t value = 0;

    node = syntax_uncast(node);
    if (!node || search->steps++ > MAX_STEPS)
        return FOLLOWS_NEVER;
    if (pace_is_number(node, &value))
        return follow_constant(search, node, value);
    if (idiom_minimum(node, operands)) {
        enum following first = follow(search, operands[0]);
        enum following second = first == FOLLOWS_ALWAYS ? first : follow(search, operands[1]);

        return MAX(first, second);
    }
    if (idiom_quotient(node, &quotient))
        return follow_quotient(search, node, quotient);
    if (syntax_is(node, SYNTAX_BINARY, "*"))
        return follow_product(search, node);
    if (node->kind == SYNTAX_BINARY)
        return name_is_in(node->name, "& >>") ||
                       (name_is_in(node->name, "-") && syntax_is(node->right, SYNTAX_BINARY, "%"))
                   ? follow(search, node->left)
                   : FOLLOWS_NEVER;
    if (node->kind == SYNTAX_CALL && node->arguments.count == 2 && !is_max_call(node)) {
        const struct syntax *first = node->arguments.items[0];
        bool rounds_up = name_has(node->name, "ceil") || name_has(node->name, "up");

        if (name_has(node->name, "align") || name_has(node->name, "round"))
            return at_best(
                follow_above(search, first, MAX(search->least, bound_of(node->arguments.items[1]))),
                name_has(node->name, "down") || name_has(node->name, "floor"));
        if (name_has(node->name, "div"))
            return follow_quotient(search, node,
                                   (struct quotient){first, node->arguments.items[1], rounds_up});
    }
    if (node->kind == SYNTAX_CONDITIONAL || (is_max_call(node) && node->arguments.count == 2)) {
        add_choice(search, &choices,
                   node->kind == SYNTAX_CALL ? node->arguments.items[0] : node->left);
        add_choice(search, &choices,
                   node->kind == SYNTAX_CALL ? node->arguments.items[1] : node->right);
    } else {
        g_autoptr(GArray) definitions = value_definitions(node);

        add_definitions(search, &choices, node->symbol, definitions, false);
    }
    return verdict_of(choices);
}

struct pacing pacing_of(const struct syntax *length, GPtrArray *paces)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    struct search search = {.paces = paces, .open = open, .least = 1};

    search.pacing.following = follow(&search, length);
    return search.pacing;
}

bool pace_can_divide(const struct syntax *pace, int64_t divisor)
{
    int64_t value = 0;

    if (!pace_is_number(pace, &value))
        return true;
    bool counts_lines = value < ALIGNED_LENGTH && name_has(target_of(pace)->name, "row");

    return value > 0 && value % (counts_lines ? divisor : ALIGNED_LENGTH * divisor) == 0;
}
