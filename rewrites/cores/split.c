/* The safe ways to share out work. */
#include "rewrites/cores/split.h"

#include "checkers/facts/conditions.h"
#include "rewrites/cores/care.h"
#include "rewrites/cores/ties.h"

enum { MAX_SIZE_HOPS = 14 };

/* The "total" of "for (size : x.sizes()) total *= size;". */
static bool is_product_of_sizes(const struct syntax *use)
{
    EACH (const struct definition, definition, use->symbol ? use->symbol->definitions : NULL) {
        if (syntax_is(definition->at, SYNTAX_ASSIGN, "*=") &&
            syntax_enclosing(definition->at, SYNTAX_RANGE_FOR))
            return true;
    }
    return false;
}

/* Items are single elements if a tensor is as long as there are items. */
static bool counts_elements(const struct syntax *items)
{
    g_autoptr(GPtrArray) slice = flow_slice(items);
    bool is_length = false;
    for (guint i = 0; i < slice->len; i++) {
        const struct syntax *node = slice->pdata[i];
        struct quotient quotient;
        if (idiom_quotient(node, &quotient))
            return false;
        is_length |= is_api_call(node, "numel GetShapeSize") || is_product_of_sizes(node);
    }
    return is_length;
}

/* "for (row = index; row < rows; row += cores)", or the same in steps of several items. */
static bool takes_turns(const struct search *search, const struct syntax *node, struct deal *deal)
{
    struct counted_loop loop;
    if (!syntax_is_loop(node) || !flow_counted_loop(node, &loop) || !loop.step ||
        !core_count_reaches(search->count, loop.step) || varies_by_core(loop.limit))
        return false;
    struct algebra *algebra = search->algebra;
    struct polynomial run = polynomial_divide(algebra_value(algebra, loop.first),
                                              polynomial_unknown(UNKNOWN_CORE_INDEX));
    *deal = (struct deal){DEAL_TURNS, node, loop.limit, 1};
    if (core_count_is(search->count, loop.step))
        return polynomial_equal(run, polynomial_number(1));
    return algebra_is(algebra, loop.step,
                      polynomial_multiply(run, algebra_value(algebra, algebra->block_dim)));
}

/* "next = item + cores" or "item += cores" in a loop that looks ahead, from the core's index. */
static bool moves_on_by_count(const struct search *search, const struct syntax *node)
{
    const struct syntax *loop = syntax_enclosing_loop(node);
    if (!loop || node == loop->step || !syntax_is_kernel(node) ||
        (!syntax_is(node, SYNTAX_BINARY, "+") && !syntax_is(node, SYNTAX_ASSIGN, "+=")) ||
        !core_count_is(search->count, node->right))
        return false;
    g_autoptr(GPtrArray) slice = flow_slice(node->left);
    for (guint i = 0; i < slice->len; i++) {
        if (syntax_is(slice->pdata[i], SYNTAX_BINARY, "*") && varies_by_core(slice->pdata[i]))
            return false;
    }
    return varies_by_core(node->left);
}

/* Is it the number of cores, perhaps capped or kept above zero, and not a share made with it? */
static bool is_core_number(const struct search *search, const struct syntax *expression)
{
    const struct core_count *count = search->count;
    if (!core_count_reaches(count, expression))
        return false;
    const struct syntax *origin = origin_of(expression);
    if (origin == origin_of(count->limit) || core_count_is(count, expression) ||
        origin == origin_of(count->twin) ||
        algebra_is(search->algebra, expression,
                   algebra_value(search->algebra, count->launch->block_dim)))
        return true;
    g_autoptr(GPtrArray) slice = flow_slice(expression);
    for (guint i = 0; i < slice->len; i++) {
        struct quotient quotient;
        if (is_api_call(slice->pdata[i], "GetBlockIdx") ||
            (idiom_quotient(slice->pdata[i], &quotient) &&
             core_count_reaches(count, quotient.divisor)))
            return false;
    }
    return true;
}

static struct split split_of(const struct search *search, struct deal deal)
{
    return (struct split){.at = deal.at,
                          .work = algebra_value(search->algebra, deal.items),
                          .counts_elements = deal.items && counts_elements(deal.items),
                          .rule = {COUNT_ANY, 1},
                          .deals = {deal},
                          .deal_count = 1};
}

/* The "rows" of "rows * index" and "(index + 1) * rows"; NULL if it has no node of its own. */
static const struct syntax *steady_factor(const struct syntax *product)
{
    product = syntax_uncast(product);
    if (!syntax_is(product, SYNTAX_BINARY, "*"))
        return NULL;
    return varies_by_core(product->left) ? product->right : product->left;
}

/* Notes the split, if `node` is one. */
static bool is_split(const struct search *search, const struct syntax *node, struct split *split)
{
    struct quotient quotient;
    struct quotient outer;
    struct deal deal = {DEAL_OTHER, node, NULL, 1};
    if (moves_on_by_count(search, node) || takes_turns(search, node, &deal)) {
        *split = split_of(search, deal);
        return true;
    }
    if (!idiom_quotient(node, &quotient) || is_in_division_helper(node) ||
        !is_core_number(search, quotient.divisor) ||
        (idiom_quotient(node->parent, &outer) && outer.divisor == quotient.divisor))
        return false;
    *split = split_of(search, (struct deal){DEAL_OTHER, node, quotient.dividend, 1});
    if (!polynomial_has(split->work, UNKNOWN_CORE_INDEX)) {
        judge_share(search, split, quotient);
        return true;
    }
    /* "rows * index / cores" and "rows * (index + 1) / cores" meet exactly. */
    split->work = polynomial_divide(split->work, polynomial_unknown(UNKNOWN_CORE_INDEX));
    split->deals[0].items = steady_factor(quotient.dividend);
    return split->work.count == 1;
}

/* One count can keep to one rule only. */
static bool merge(struct split *split, const struct split *next)
{
    if (split->deal_count == SPLIT_MAX_DEALS)
        return false;
    split->deals[split->deal_count++] = next->deals[0];
    split->needs_rounding |= next->needs_rounding;
    if (split->rule.kind != COUNT_ANY)
        return next->rule.kind == COUNT_ANY ||
               (next->rule.kind == split->rule.kind && next->rule.grain == split->rule.grain &&
                polynomial_equal(next->work, split->work));
    split->at = next->at;
    split->work = next->work;
    split->counts_elements = next->counts_elements;
    split->rule = next->rule;
    return next->rule.grain > 0;
}

bool split_find(struct split *split, struct algebra *algebra, const struct core_count *count,
                const struct source_model *model)
{
    const struct search search = {algebra, count, model};
    *split = (struct split){0};
    *algebra = (struct algebra){.block_dim = count->launch->block_dim, .keeps_sums = true};
    if (!source_calls(model, "GetBlockIdx").count || cores_are_tied(count, model))
        return false;
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            struct split next;
            if (syntax_is_live(node) && is_split(&search, node, &next) && !merge(split, &next))
                return false;
        }
    }
    /* A number that holds the work down too is a size. */
    for (size_t i = 0; i < split->deal_count; i++) {
        if (split->deals[i].kind != DEAL_OTHER && count->limit &&
            depends_on(split->deals[i].items, origin_of(count->limit)))
            return false;
    }
    return split->at != NULL;
}

/* The second of "tile = room; if (tile > share) tile = share;", which only lowers the first. */
static bool only_lowers(const struct definition *definition)
{
    const struct syntax *branch = syntax_enclosing(definition->at, SYNTAX_IF);
    const struct syntax *lesser = NULL;
    const struct syntax *greater = NULL;
    return branch && syntax_is(definition->at, SYNTAX_ASSIGN, "=") &&
           (branch->body == definition->at->parent ||
            (branch->body->children.count == 1 &&
             branch->body->children.items[0] == definition->at->parent)) &&
           condition_orders(&(struct condition){branch->condition, true}, &lesser, &greater) &&
           syntax_equal(greater, definition->at->left) &&
           syntax_equal(lesser, syntax_uncast(definition->value));
}

/* Does the value grow with the share, past any minimum with something that does not? */
static bool grows_with(const struct syntax *value, const struct syntax *share, int hops)
{
    const struct syntax *sides[2];
    int64_t most = 0;
    value = syntax_uncast(value);
    if (!depends_on(value, share) || flow_upper_bound(value, &most))
        return false;
    if (value == share || hops-- == 0)
        return true;
    if (idiom_minimum(value, sides))
        return grows_with(sides[0], share, hops) && grows_with(sides[1], share, hops);
    if (value->kind == SYNTAX_BINARY)
        return grows_with(value->left, share, hops) || grows_with(value->right, share, hops);
    g_autoptr(GArray) definitions = flow_definitions(value);
    EACH (const struct definition, definition, definitions) {
        if (!definition->value || definition->kind == DEFINITION_UPDATE ||
            (!only_lowers(definition) && grows_with(definition->value, share, hops)))
            return true;
    }
    return !definitions;
}

bool split_may_grow(const struct split *split)
{
    g_autoptr(GArray) buffers = ub_buffers(split->at->file->model);
    EACH (const struct ub_buffer, buffer, buffers) {
        for (size_t i = 0; i < split->deal_count; i++) {
            if (grows_with(buffer->bytes, split->deals[i].at, MAX_SIZE_HOPS))
                return false;
        }
    }
    return true;
}
