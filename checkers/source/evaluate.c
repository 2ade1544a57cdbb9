/* What is certain about an integer expression: its value, a divisor, an upper bound. One abstract
 * evaluation yields all three; where several definitions reach a name, what they share is kept. */
#include "checkers/source/build.h"
#include "checkers/source/flow.h"

enum { MAX_STEPS = 20000, MAX_DEPTH = 300 };
#define NO_BOUND INT64_MAX

struct facts {
    bool is_constant;
    int64_t bound;   /* the value itself, if it is constant */
    int64_t divisor; /* never negative; 0 if the value is 0 */
    bool is_real;    /* it may be a floating-point number, of which products are not multiples */
};
static const struct facts nothing = {false, NO_BOUND, .divisor = 1};
static const struct facts real = {false, NO_BOUND, 1, true};

/* A call of one of the operator's functions that is being evaluated. */
struct frame {
    const struct syntax *call;
    const struct frame *caller;
};

/* A definition that is being evaluated. One that depends on itself, as in a loop, is assumed to
 * be a multiple of the wanted factor; if it then turns out to be one, induction proves it. */
struct open_definition {
    const struct definition *definition;
    const struct frame *frame;
    bool was_assumed;
    struct open_definition *outer;
};

struct evaluator {
    int64_t factor;
    bool wants_constant;    /* and nothing else, so the first part that is none ends the work */
    const char *sized_type; /* sizeof of the type with this name is `type_size` */
    int64_t type_size;
    int steps, depth, assumptions;
    struct open_definition *open;
    GHashTable *known; /* a name to its struct facts, where no frame or assumption played a part */
};

static struct facts evaluate(struct evaluator *evaluator, const struct syntax *node,
                             const struct frame *frame);

static int64_t gcd(int64_t a, int64_t b)
{
    return b ? gcd(b, a % b) : a;
}

static struct facts constant(int64_t value)
{
    return value == INT64_MIN ? nothing : (struct facts){true, value, .divisor = ABS(value)};
}

static struct facts either(struct facts a, struct facts b)
{
    return (struct facts){a.is_constant && b.is_constant && a.bound == b.bound,
                          MAX(a.bound, b.bound), gcd(a.divisor, b.divisor), a.is_real || b.is_real};
}

/* Gathers alternatives one by one. */
static void admit(struct facts *all, size_t index, struct facts more)
{
    *all = index ? either(*all, more) : more;
}

static int64_t bound_of(const char *sign, struct facts a, struct facts b)
{
    int64_t bound;

    if (is_among(sign, "/ >>") && !b.is_constant)
        return a.bound;
    if (same(sign, "-") && !b.is_constant)
        return a.bound;
    if (same(sign, "%"))
        return MIN(a.bound, b.bound == NO_BOUND || b.bound < 1 ? NO_BOUND : b.bound - 1);
    if (same(sign, "&"))
        return MIN(a.bound < 0 ? NO_BOUND : a.bound, b.bound < 0 ? NO_BOUND : b.bound);
    if (a.bound == NO_BOUND || b.bound == NO_BOUND || !is_among(sign, "+ - * / << >>") ||
        (b.bound < 0 && !is_among(sign, "+ -")))
        return NO_BOUND;
    return integer_binary(sign, a.bound, b.bound, &bound) ? bound : NO_BOUND;
}

static int64_t divisor_of(const char *sign, struct facts a, struct facts b)
{
    int64_t result;

    if (is_among(sign, "+ - %"))
        return gcd(a.divisor, b.divisor);
    if (same(sign, "*"))
        return integer_binary(sign, a.divisor, b.divisor, &result) ? result
                                                                   : MAX(a.divisor, b.divisor);
    if (same(sign, "&"))
        return MAX(a.divisor & -a.divisor, b.divisor & -b.divisor);
    if (same(sign, "<<"))
        return b.is_constant && integer_binary(sign, a.divisor, b.bound, &result) ? result
                                                                                  : a.divisor;
    if (same(sign, ">>") && b.is_constant && integer_binary("<<", 1, b.bound, &result))
        return a.divisor % result ? 1 : a.divisor / result;
    if (same(sign, "/") && b.is_constant && b.divisor)
        return a.divisor % b.divisor ? 1 : a.divisor / b.divisor;
    return 1;
}

static struct facts combine(const char *sign, struct facts a, struct facts b)
{
    int64_t value;

    if (same(sign, ","))
        return b;
    if (a.is_real || b.is_real)
        return real;
    if (a.is_constant && b.is_constant)
        return integer_binary(sign, a.bound, b.bound, &value) ? constant(value) : nothing;
    return (struct facts){false, bound_of(sign, a, b), .divisor = divisor_of(sign, a, b)};
}

static bool may_be_real(struct type type)
{
    return type.kind == TYPE_PARAMETER
               ? symbol_inside(type.symbol)->may_be_real
               : type.kind == TYPE_OTHER && g_str_has_prefix(type.name, "DTYPE_");
}

/* What storing it in `type` leaves of it. */
static struct facts convert(struct facts facts, struct type type)
{
    if (type.is_pointer || type.is_array)
        return nothing;
    if (type.kind == TYPE_FLOAT)
        return real;
    facts.is_real = type.kind != TYPE_INTEGER && (facts.is_real || may_be_real(type));
    if (type.kind != TYPE_INTEGER)
        return type.kind == TYPE_UNKNOWN || type.kind == TYPE_PARAMETER || type.kind == TYPE_OTHER
                   ? facts
                   : nothing;
    if (!facts.is_constant && !same(type.name, "bool"))
        return facts;
    enum optim_dtype dtype = (enum optim_dtype)g_bit_nth_lsf(type_dtypes(type), -1);
    size_t bits = 8 * dtype_size(dtype);

    if (dtype == OPTIM_BOOL)
        return facts.is_constant ? constant(facts.bound != 0)
                                 : (struct facts){false, 1, .divisor = 1};
    if (bits == 64)
        return facts;
    int64_t value = facts.bound & ((INT64_C(1) << bits) - 1);

    return constant((double)value > dtype_highest(dtype) ? value - (INT64_C(1) << bits) : value);
}

static struct facts evaluate_sizeof(const struct evaluator *evaluator, const struct syntax *node)
{
    struct type type = syntax_type(node->left);
    unsigned dtypes = type_dtypes(type);
    struct facts all = nothing;
    size_t count = 0;

    if (type.is_pointer || type.is_array || type.element)
        return nothing;
    if (same(type.name, evaluator->sized_type))
        return constant(evaluator->type_size);
    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if (dtypes & 1U << dtype)
            admit(&all, count++, constant((int64_t)dtype_size(dtype)));
    return all;
}

static struct facts evaluate_update(struct evaluator *evaluator, const struct syntax *update,
                                    const struct frame *frame)
{
    if (!symbol_read_by(update->left))
        return nothing;
    g_autofree char *sign = g_strndup(update->name, strlen(update->name) - 1);
    struct facts operand = update->right ? evaluate(evaluator, update->right, frame) : constant(1);

    return combine(sign, evaluate(evaluator, update->left, frame), operand);
}

static struct facts evaluate_definition(struct evaluator *evaluator,
                                        const struct definition *definition,
                                        const struct frame *frame)
{
    struct open_definition open = {definition, frame, false, evaluator->open};

    for (struct open_definition *other = open.outer; other; other = other->outer) {
        if (other->definition->at == definition->at &&
            other->definition->value == definition->value && other->frame == frame) {
            other->was_assumed = true;
            evaluator->assumptions++;
            return (struct facts){false, NO_BOUND, .divisor = evaluator->factor};
        }
    }
    evaluator->open = &open;
    struct facts facts = definition->kind == DEFINITION_UPDATE
                             ? evaluate_update(evaluator, definition->at, frame)
                             : evaluate(evaluator, definition->value, frame);

    evaluator->open = open.outer;
    if (open.was_assumed)
        facts.divisor = facts.divisor % evaluator->factor ? 1 : evaluator->factor;
    return facts;
}

/* Of a test like "a > b", the side that is smaller when it holds; `larger` gets the other. */
static const struct syntax *smaller_side(const struct syntax *test, const struct syntax **larger)
{
    if (!syntax_is(test, SYNTAX_BINARY, NULL) || !is_among(test->name, "< <= > >="))
        return NULL;
    *larger = syntax_uncast(test->name[0] == '<' ? test->right : test->left);
    return syntax_uncast(test->name[0] == '<' ? test->left : test->right);
}

/* Is it the assignment in "if (x > cap) x = cap;", with that test always made before `use`? */
static bool is_clamp(const struct definition *definition, const struct syntax *use)
{
    const struct syntax *branch = definition->at->parent;
    const struct syntax *larger = NULL;

    if (definition->kind != DEFINITION_ASSIGN || branch->kind != SYNTAX_STATEMENT ||
        (use->symbol && use->symbol->kind == SYMBOL_MEMBER))
        return false;
    if (branch->parent->kind == SYNTAX_BLOCK)
        branch = branch->parent;
    const struct syntax *test = branch->parent;

    return test->kind == SYNTAX_IF && branch == test->body && always_precedes(test, use) &&
           !syntax_enclosing_loop(test) == !syntax_enclosing_loop(use) &&
           syntax_equal(smaller_side(test->condition, &larger), syntax_uncast(definition->value)) &&
           syntax_equal(larger, definition->at->left);
}

/* Globals and tiling data start as zero, and the host may leave a field so. */
static bool may_stay_zero(const struct symbol *symbol)
{
    bool is_field = symbol->kind == SYMBOL_MEMBER && is_tiling_class(symbol->owner);

    if (!is_field && symbol->kind != SYMBOL_GLOBAL)
        return false;
    EACH (const struct definition, definition, symbol->definitions)
        if (definition->kind == DEFINITION_INITIAL ||
            (is_field && !syntax_enclosing(definition->at, SYNTAX_IF) &&
             !syntax_enclosing(definition->at, SYNTAX_SWITCH)))
            return false;
    return true;
}

static struct facts evaluate_definitions(struct evaluator *evaluator, const struct syntax *use,
                                         const struct frame *frame)
{
    const struct symbol *symbol = symbol_read_by(use);
    g_autoptr(GArray) definitions = flow_definitions(use);
    bool is_in_frame = frame && symbol->owner == frame->call->symbol;
    struct facts all = nothing;
    size_t count = 0;

    EACH (struct definition, definition, definitions) {
        bool is_passed = is_in_frame && definition->kind == DEFINITION_ARGUMENT;

        if (is_passed && definition->at != frame->call)
            continue;
        struct facts facts = evaluate_definition(evaluator, definition,
                                                 is_passed     ? frame->caller
                                                 : is_in_frame ? frame
                                                               : NULL);

        if (count && is_clamp(definition, use) && all.bound > facts.bound) {
            all.bound = facts.bound;
            all.is_constant &= facts.is_constant;
        }
        admit(&all, count++, convert(facts, symbol->type));
        if (evaluator->wants_constant && !all.is_constant)
            return nothing;
    }
    if (count && may_stay_zero(symbol))
        return either(all, constant(0));
    return count ? all : convert(nothing, symbol->type);
}

static struct facts evaluate_name(struct evaluator *evaluator, const struct syntax *use,
                                  const struct frame *frame)
{
    const struct facts *known = frame ? NULL : g_hash_table_lookup(evaluator->known, use);
    int assumptions = evaluator->assumptions;

    if (known)
        return *known;
    struct facts facts = evaluate_definitions(evaluator, use, frame);

    if (!frame && assumptions == evaluator->assumptions)
        g_hash_table_insert(evaluator->known, (void *)use, g_memdup2(&facts, sizeof facts));
    return facts;
}

static struct facts least(struct facts a, struct facts b)
{
    if (a.is_constant && b.is_constant)
        return a.bound < b.bound ? a : b;
    return (struct facts){false, MIN(a.bound, b.bound), gcd(a.divisor, b.divisor),
                          a.is_real || b.is_real};
}

/* Helpers of the standard library and the vendor, on two integers. */
static struct facts evaluate_helper(const char *name, struct facts a, struct facts b)
{
    if (is_among(name, "min Min"))
        return least(a, b);
    if (is_among(name, "max Max"))
        return a.is_constant && b.is_constant ? constant(MAX(a.bound, b.bound)) : either(a, b);
    struct facts rounded_up = combine("/", combine("-", combine("+", a, b), constant(1)), b);

    if (is_among(name, "Ceil CeilDiv CeilDivision DivCeil"))
        return rounded_up;
    if (is_among(name, "AlignUp CeilAlign"))
        return combine("*", rounded_up, b);
    return is_among(name, "AlignDown FloorAlign") ? combine("*", combine("/", a, b), b) : nothing;
}

static struct facts evaluate_call(struct evaluator *evaluator, const struct syntax *call,
                                  const struct frame *frame)
{
    struct facts all = nothing;
    size_t count = 0;

    if (call->symbol && !symbol_inside(call->symbol)->is_ambiguous) {
        g_autoptr(GPtrArray) results = returned_values(call);

        for (guint i = 0; i < results->len; i++)
            admit(&all, i, evaluate(evaluator, results->pdata[i], &(struct frame){call, frame}));
        return convert(all, call->symbol->type);
    }
    if (call->symbol || call->receiver)
        return nothing;
    if (same(call->name, "GetBlockNum"))
        EACH (struct launch, launch, source_launches(call->file->model))
            admit(&all, count++, evaluate(evaluator, launch->block_dim, NULL));
    if (call->arguments.count != 2)
        return all;
    struct facts second = evaluate(evaluator, call->arguments.items[1], frame);

    return evaluate_helper(call->name, evaluate(evaluator, call->arguments.items[0], frame),
                           second);
}

static struct facts evaluate_conditional(struct evaluator *evaluator, const struct syntax *node,
                                         const struct frame *frame)
{
    struct facts test = evaluate(evaluator, node->condition, frame);
    const struct syntax *larger = NULL;

    if (test.is_constant)
        return evaluate(evaluator, test.bound ? node->left : node->right, frame);
    struct facts a = evaluate(evaluator, node->left, frame);

    if (evaluator->wants_constant && !a.is_constant)
        return nothing;
    struct facts b = evaluate(evaluator, node->right, frame);

    if (syntax_equal(smaller_side(node->condition, &larger), syntax_uncast(node->left)) &&
        syntax_equal(larger, syntax_uncast(node->right)))
        return least(a, b);
    return either(a, b);
}

static struct facts evaluate_binary(struct evaluator *evaluator, const struct syntax *node,
                                    const struct frame *frame)
{
    /* The right side first: it is the usual place of a unit, and the steps may run out. */
    struct facts right = evaluate(evaluator, node->right, frame);

    if (evaluator->wants_constant && !right.is_constant)
        return nothing;
    struct facts facts = combine(node->name, evaluate(evaluator, node->left, frame), right);
    const struct syntax *taken = syntax_uncast(node->right);

    if (!facts.is_constant && same(node->name, "-") && syntax_is(taken, SYNTAX_BINARY, "%") &&
        syntax_equal(taken->left, node->left))
        facts.divisor = evaluate(evaluator, taken->right, frame).divisor; /* "n - n % unit" */
    return facts;
}

static struct facts evaluate_node(struct evaluator *evaluator, const struct syntax *node,
                                  const struct frame *frame)
{
    struct facts facts;
    int64_t value;

    if (symbol_read_by(node))
        return evaluate_name(evaluator, node, frame);
    switch (node->kind) {
    case SYNTAX_CALL:
        return evaluate_call(evaluator, node, frame);
    case SYNTAX_UNARY:
        facts = evaluate(evaluator, node->left, frame);
        if (facts.is_real)
            return real;
        return facts.is_constant && integer_unary(node->name, facts.bound, &value) ? constant(value)
                                                                                   : nothing;
    case SYNTAX_BINARY:
        return evaluate_binary(evaluator, node, frame);
    case SYNTAX_CONDITIONAL:
        return evaluate_conditional(evaluator, node, frame);
    case SYNTAX_CAST:
        return convert(evaluate(evaluator, node->right, frame), syntax_type(node));
    case SYNTAX_SIZEOF:
        return evaluate_sizeof(evaluator, node);
    case SYNTAX_LIST:
        return node->arguments.count == 1 ? evaluate(evaluator, node->arguments.items[0], frame)
                                          : nothing;
    default:
        return nothing;
    }
}

static struct facts evaluate(struct evaluator *evaluator, const struct syntax *node,
                             const struct frame *frame)
{
    int64_t value;

    if (syntax_is(node, SYNTAX_LITERAL, NULL))
        return integer_parse(node->name, &value) ? constant(value)
                                                 : convert(nothing, syntax_type(node));
    if (!node || evaluator->steps >= MAX_STEPS || evaluator->depth >= MAX_DEPTH)
        return nothing;
    evaluator->steps++;
    evaluator->depth++;
    struct facts facts = evaluate_node(evaluator, node, frame);

    evaluator->depth--;
    return facts;
}

static struct facts facts_about(const struct syntax *expression, struct evaluator evaluator)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);

    evaluator.known = known;
    return evaluate(&evaluator, expression, NULL);
}

bool flow_constant(const struct syntax *expression, int64_t *value)
{
    struct facts facts = facts_about(expression, (struct evaluator){1, .wants_constant = true});

    if (facts.is_constant)
        *value = facts.bound;
    return facts.is_constant;
}

bool flow_upper_bound(const struct syntax *expression, int64_t *bound)
{
    struct facts facts = facts_about(expression, (struct evaluator){.factor = 1});

    if (facts.bound != NO_BOUND)
        *bound = facts.bound;
    return facts.bound != NO_BOUND;
}

bool flow_is_multiple(const struct syntax *expression, int64_t factor)
{
    return expression && factor > 0 &&
           facts_about(expression, (struct evaluator){.factor = factor}).divisor % factor == 0;
}

bool flow_bytes_are_multiple(const struct syntax *count, struct type tensor, int64_t factor)
{
    struct type element = tensor.element ? syntax_type(tensor.element) : tensor;
    unsigned dtypes = type_dtypes(element);

    for (enum optim_dtype dtype = 0; count && factor > 0 && dtype < OPTIM_DTYPE_COUNT; dtype++) {
        int64_t size = (int64_t)dtype_size(dtype);
        struct evaluator evaluator = {factor / gcd(factor, size), .sized_type = element.name,
                                      .type_size = size};

        if ((!dtypes || dtypes & 1U << dtype) &&
            facts_about(count, evaluator).divisor % evaluator.factor)
            return false;
    }
    return count && factor > 0;
}
