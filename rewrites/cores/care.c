#include "rewrites/cores/care.h"

#include "checkers/facts/core_split.h"

enum {
    REPEAT_ELEMENTS = 128, /* a whole repeat of the vector unit, in any dtype that it computes in */
    MAX_GRAIN = 1 << 20,
};

bool varies_by_core(const struct syntax *expression)
{
    return flow_from_call(expression, "GetBlockIdx") != NULL;
}

static bool is_signed(const struct syntax *node)
{
    struct type type = syntax_type(node);
    return type.kind == TYPE_INTEGER && type.name && g_str_has_prefix(type.name, "int");
}

/* Does `node` give the items that a floor share leaves over to some core? */
static bool uses_remainder(const struct search *search, const struct syntax *node,
                           const struct syntax *share, struct polynomial work)
{
    if (node->kind != SYNTAX_BINARY)
        return false;
    bool is_rest = syntax_is(node, SYNTAX_BINARY, "%")
                       ? core_count_reaches(search->count, node->right)
                       : syntax_is(node, SYNTAX_BINARY, "-") && depends_on(node->right, share);
    /* A remainder that is only tested belongs to a check that refuses uneven splits. */
    bool is_tested = syntax_is(node->parent, SYNTAX_BINARY, "==") ||
                     syntax_is(node->parent, SYNTAX_BINARY, "!=") ||
                     node->parent->condition == node;
    return is_rest && !is_tested && algebra_is(search->algebra, node->left, work);
}

/* Is it a core's position, or what is left after it in a type that can go below zero? */
static bool meets_the_end(const struct search *search, const struct syntax *position,
                          const struct syntax *bound, struct polynomial work)
{
    if (!varies_by_core(position))
        return false;
    const struct syntax *rest = origin_of(position);
    if (syntax_is(rest, SYNTAX_BINARY, "-") && algebra_is(search->algebra, rest->left, work))
        return is_signed(position) && is_signed(rest->left) && is_signed(rest->right);
    return algebra_is(search->algebra, bound, work);
}

/* With a ceiling share, the last cores may start beyond the end. Does `node` look out for that? */
static bool stops_at_the_end(const struct search *search, const struct syntax *node,
                             struct polynomial work)
{
    const struct syntax *sides[2] = {node->left, node->right};
    if (!idiom_is_ordering(node) && !idiom_minimum(node, sides))
        return false;
    return syntax_is_kernel(node) && (meets_the_end(search, sides[0], sides[1], work) ||
                                      meets_the_end(search, sides[1], sides[0], work));
}

/* The "share - 1" or "n / cores" of a split in which the first cores take a ceiling share and the
 * rest one less. */
static bool is_smaller_share(const struct syntax *node, const struct syntax *share,
                             struct quotient ceiling)
{
    struct quotient floor;
    if (node->kind != SYNTAX_BINARY ||
        !target_of(node->parent->kind == SYNTAX_CONDITIONAL ? node->parent : node))
        return false;
    if (idiom_quotient(node, &floor))
        return !floor.rounds_up && syntax_equal(floor.dividend, ceiling.dividend) &&
               syntax_equal(floor.divisor, ceiling.divisor);
    return syntax_is(node, SYNTAX_BINARY, "-") && constant_of(node->right) == 1 &&
           origin_of(node->left) == share;
}

bool is_in_division_helper(const struct syntax *node)
{
    const struct syntax *function = function_of(node);
    struct quotient quotient;
    return function && function->symbol && function->symbol->uses.count &&
           idiom_quotient(function->symbol->uses.items[0], &quotient);
}

enum care { CARE_NONE, CARE_TAIL, CARE_ALL, CARE_END /* also for larger shares */ };

/* Does a core take its start from something, unsigned, and never look at where it starts? */
static bool may_wrap_around(const struct search *search, const struct syntax *share)
{
    struct polynomial start = polynomial_multiply(algebra_value(search->algebra, share),
                                                  polynomial_unknown(UNKNOWN_CORE_INDEX));
    struct syntax_list operations = source_nodes(search->model, SYNTAX_BINARY);
    bool subtracts = false;
    for (size_t i = 0; i < operations.count; i++) {
        const struct syntax *node = operations.items[i];
        if (!syntax_is_kernel(node))
            continue;
        if (idiom_is_ordering(node) && (algebra_is(search->algebra, node->left, start) ||
                                        algebra_is(search->algebra, node->right, start)))
            return false;
        subtracts |= syntax_is(node, SYNTAX_BINARY, "-") && !is_signed(node->right) &&
                     algebra_is(search->algebra, node->right, start);
    }
    return subtracts;
}

static enum care care_of(const struct search *search, const struct syntax *share,
                         struct quotient quotient, struct polynomial work)
{
    /* The host launches only the cores that the share leaves work for. */
    if (quotient.rounds_up && depends_on(search->count->launch->block_dim, share))
        return CARE_END;
    enum care care = CARE_NONE;
    for (size_t i = 0; i < source_file_count(search->model); i++) {
        EACH_NODE (node, source_file_at(search->model, i)->tree) {
            if (quotient.rounds_up && is_smaller_share(node, share, quotient))
                return CARE_ALL;
            if (quotient.rounds_up && stops_at_the_end(search, node, work))
                return may_wrap_around(search, share) ? CARE_TAIL : CARE_END;
            if (uses_remainder(search, node, share, work))
                care = quotient.rounds_up ? CARE_TAIL : CARE_ALL;
        }
    }
    return care;
}

static bool is_multiplied_by_core(const struct search *search, const struct syntax *value)
{
    struct syntax_list operations = source_nodes(search->model, SYNTAX_BINARY);
    for (size_t i = 0; i < operations.count; i++) {
        const struct syntax *node = operations.items[i];
        if (syntax_is(node, SYNTAX_BINARY, "*") && syntax_is_kernel(node) &&
            ((is_core_index(node->left) && depends_on(node->right, value)) ||
             (is_core_index(node->right) && depends_on(node->left, value))))
            return true;
    }
    return false;
}

/* The multiple that the share is rounded to: 1 for none, and 0 if it is not a constant. */
static int64_t rounding_of(const struct search *search, const struct syntax *share)
{
    int64_t grain = 1;
    for (size_t i = 0; i < source_file_count(search->model); i++) {
        EACH_NODE (node, source_file_at(search->model, i)->tree) {
            const struct syntax *value = NULL;
            const struct syntax *unit = NULL;
            if (split_rounding(node, &value, &unit) && depends_on(value, share) &&
                !varies_by_core(value) && is_multiplied_by_core(search, node))
                return flow_constant(unit, &grain) ? grain : 0;
        }
    }
    return grain;
}

/* DataCopy drops what does not fill a block, which a share of any length would leave. */
static bool copies_whole_blocks(const struct search *search)
{
    g_autoptr(GPtrArray) copies = kernel_calls(search->model, "DataCopy");
    g_autoptr(GPtrArray) padded = kernel_calls(search->model, "DataCopyPad");
    return copies->len && !padded->len;
}

static int64_t common_multiple(int64_t a, int64_t b)
{
    int64_t divisor = a;
    for (int64_t rest = b; rest;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

static bool sizes_a_buffer(const struct search *search, const struct syntax *node)
{
    g_autoptr(GArray) buffers = ub_buffers(search->model);
    EACH (const struct ub_buffer, buffer, buffers) {
        if (depends_on(buffer->bytes, node))
            return true;
    }
    return false;
}

/* The number that `node` needs to divide a share: 1 if it needs none, 0 if that is no constant. */
static int64_t divisor_demanded(const struct search *search, const struct syntax *node,
                                const struct syntax *share)
{
    struct algebra *algebra = search->algebra;
    struct quotient quotient;
    struct polynomial parts;
    double number = 0;
    if (syntax_is(node, SYNTAX_BINARY, "%") && core_count_reaches(search->count, node->right) &&
        !depends_on(node->right, share))
        parts = polynomial_divide(algebra_value(algebra, node->right),
                                  algebra_value(algebra, algebra->block_dim));
    else if (node != share && idiom_quotient(node, &quotient) && !quotient.rounds_up &&
             depends_on(quotient.dividend, share) && !is_in_division_helper(node) &&
             !varies_by_core(node))
        parts = polynomial_divide(algebra_value(algebra, share), algebra_value(algebra, node));
    else
        return 1;
    return polynomial_is_number(parts, &number) && number >= 1 && number <= MAX_GRAIN
               ? (int64_t)number
               : 0;
}

/* The items that a share must be a multiple of for every floor division of it to come out even, and
 * every length in whole repeats; 0 if that is not a constant. */
static int64_t even_grain(const struct search *search, const struct split *split)
{
    int64_t unit = split->counts_elements ? REPEAT_ELEMENTS : 1;
    int64_t grain = unit;
    for (size_t i = 0; i < source_file_count(search->model); i++) {
        EACH_NODE (node, source_file_at(search->model, i)->tree) {
            int64_t divisor = divisor_demanded(search, node, split->at);
            if (divisor > 1)
                grain = common_multiple(grain, divisor * (sizes_a_buffer(search, node) ? unit : 1));
            if (!divisor || grain > MAX_GRAIN)
                return 0;
        }
    }
    return grain;
}

/* A fixed part of the share is what a DataCopy moves, so that its items are elements too. */
static bool is_copied(const struct search *search, const struct syntax *share)
{
    g_autoptr(GPtrArray) copies = kernel_calls(search->model, "DataCopy");
    for (guint i = 0; i < copies->len; i++) {
        const struct syntax *length = syntax_argument(copies->pdata[i], 2);
        double part = 0;
        if (depends_on(length, share) &&
            polynomial_is_number(polynomial_divide(algebra_value(search->algebra, length),
                                                   algebra_value(search->algebra, share)),
                                 &part) &&
            part <= 1)
            return true;
    }
    return false;
}

void judge_share(const struct search *search, struct split *split, struct quotient quotient)
{
    struct deal *deal = &split->deals[0];
    enum care care = care_of(search, split->at, quotient, split->work);
    split->counts_elements |= is_copied(search, split->at);
    deal->rounding = rounding_of(search, split->at);
    deal->kind = care == CARE_END ? DEAL_CLAMPED : DEAL_SHARES;
    if (split->counts_elements && deal->rounding == 1 && copies_whole_blocks(search)) {
        split->needs_rounding = care == CARE_END;
        care = split->needs_rounding ? care : CARE_NONE;
    }
    if (care == CARE_TAIL) {
        split->rule = (struct count_rule){COUNT_BUSY, deal->rounding};
    } else if (care == CARE_NONE) {
        int64_t grain = even_grain(search, split);
        split->rule = (struct count_rule){
            COUNT_EVEN, grain && deal->rounding ? common_multiple(grain, deal->rounding) : 0};
    }
}

int64_t gm_line_elements(const struct source_model *model)
{
    g_autoptr(GPtrArray) bindings = kernel_calls(model, "SetGlobalBuffer");
    int64_t elements = REPEAT_ELEMENTS;
    for (guint i = 0; i < bindings->len; i++) {
        const struct syntax *tensor = ((const struct syntax *)bindings->pdata[i])->receiver;
        elements = MAX(elements, CHIP_GM_LINE_BYTES / element_size(syntax_type(tensor)).least);
    }
    return elements;
}
