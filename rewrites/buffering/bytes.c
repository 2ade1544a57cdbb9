/* Multiplies sizes out. Only literals are folded, so that a test which is written from the result
 * stays true when somebody changes a constant. */
#include "rewrites/buffering/bytes.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_DEPTH = 8,
    LINE_LENGTH = 80,
    MAX_NUMBER = 1 << 20,
    WIDEST_ELEMENT = 8,
    LENGTH_GRAIN = 64, /* a long limit is a round number */
};

/* Is a definition made between the two, there or in a function that is called there? */
static bool is_made_between(const struct syntax *at, const struct syntax *a, const struct syntax *b)
{
    size_t first = MIN(a->order, b->order), last = MAX(a->order, b->order);

    if (function_of(at) == function_of(a))
        return first <= at->order && at->order < last;
    EACH_NODE (node, function_of(at) ? function_of(a) : NULL) {
        if (node->kind != SYNTAX_CALL || !node->symbol || node->order < first ||
            node->order >= last)
            continue;

        g_autoptr(GPtrArray) calls = syntax_calls(node, function_of(at)->name, true);

        if (calls->len)
            return true;
    }
    return false;
}

/* May the expression have different values at the two places? */
static bool changes_between(const struct syntax *expression, const struct syntax *a,
                            const struct syntax *b)
{
    EACH_NODE (node, expression)
        EACH (const struct definition, definition, node->symbol ? node->symbol->definitions : NULL)
            if (definition->kind != DEFINITION_ARGUMENT && is_made_between(definition->at, a, b))
                return true;
    return false;
}

static bool is_same_factor(const struct syntax *a, const struct syntax *b)
{
    return syntax_equal(a, b) && function_of(a) == function_of(b) && !changes_between(a, a, b);
}

static bool is_like(const struct product *a, const struct product *b)
{
    unsigned matched = 0;

    for (size_t i = 0; i < a->count && a->count == b->count; i++) {
        size_t j = 0;

        while (j < b->count && (matched >> j & 1 || !is_same_factor(a->factors[i], b->factors[j])))
            j++;
        if (j == b->count)
            return false;
        matched |= 1U << j;
    }
    return a->count == b->count;
}

/* Takes over `more`. */
static void merge(GArray **sum, GArray *more, bool is_alternative)
{
    EACH (const struct product, product, more) {
        struct product *like = NULL;

        EACH (struct product, other, *sum)
            like = is_like(other, product) ? other : like;
        if (!like)
            APPEND(sum, product);
        else if (is_alternative)
            like->number = MAX(like->number, product->number);
        else
            like->number += product->number;
    }
    g_clear_pointer(&more, g_array_unref);
}

static GArray *sum_of(struct product product)
{
    GArray *sum = NULL;

    APPEND(&sum, &product);
    return sum;
}

/* NULL if the result is too large to hold. */
static GArray *multiply(const GArray *a, const GArray *b)
{
    g_autoptr(GArray) sum = NULL;

    EACH (const struct product, left, a) {
        EACH (const struct product, right, b) {
            struct product product = *left;

            if (left->count + right->count > MAX_FACTORS ||
                (double)left->number * (double)right->number > MAX_NUMBER)
                return NULL;
            product.number *= right->number;
            for (size_t i = 0; i < right->count; i++)
                product.factors[product.count++] = right->factors[i];
            merge(&sum, sum_of(product), false);
        }
    }
    return g_steal_pointer(&sum);
}

static bool is_in_scope(const struct symbol *local, const struct syntax *place)
{
    return local->declaration->order < place->order &&
           syntax_contains(local->declaration->parent->parent, place);
}

static GArray *expand(const struct syntax *node, const struct syntax *place, int depth)
{
    int64_t number = 0;

    node = syntax_uncast(node);
    if (node->kind == SYNTAX_LITERAL && flow_constant(node, &number) && number <= MAX_NUMBER)
        return sum_of((struct product){.number = number});

    const struct symbol *local = node->kind == SYNTAX_NAME ? node->symbol : NULL;
    GArray *sum = NULL;

    if (depth < MAX_DEPTH && local && local->kind == SYMBOL_LOCAL && !is_in_scope(local, place) &&
        LENGTH(local->definitions) == 1 && local->declaration->right)
        return expand(local->declaration->right, place, depth + 1);
    if (depth < MAX_DEPTH && syntax_is(node, SYNTAX_BINARY, "+")) {
        sum = expand(node->left, place, depth + 1);
        merge(&sum, expand(node->right, place, depth + 1), false);
    } else if (depth < MAX_DEPTH && syntax_is(node, SYNTAX_BINARY, "*")) {
        g_autoptr(GArray) left = expand(node->left, place, depth + 1);
        g_autoptr(GArray) right = expand(node->right, place, depth + 1);

        sum = multiply(left, right);
    }
    return sum ? sum : sum_of((struct product){1, 1, {node}});
}

static GArray *bytes_of_call(const struct syntax *call, bool is_doubled, const struct syntax *place)
{
    struct ub_buffer buffer = ub_buffer_of(call);
    int64_t count = is_doubled ? 2 : 1;
    bool is_fixed = is_doubled || !buffer.slots || flow_constant(buffer.slots, &count);
    g_autoptr(GArray) slots = sum_of(is_fixed ? (struct product){.number = count}
                                              : (struct product){1, 1, {buffer.slots}});
    g_autoptr(GArray) slot = expand(buffer.bytes, place, 0);
    GArray *bytes = multiply(slots, slot);

    return bytes ? bytes
                 : sum_of(is_fixed ? (struct product){count, 1, {buffer.bytes}}
                                   : (struct product){1, 2, {buffer.slots, buffer.bytes}});
}

static GArray *bytes_below(const struct syntax *node, const GPtrArray *calls,
                           const GPtrArray *doubled, const struct syntax *place)
{
    bool has_call = false;
    GArray *sum = NULL;

    for (guint i = 0; i < calls->len && !has_call; i++)
        has_call = syntax_contains(node, calls->pdata[i]);
    if (!has_call)
        return NULL;
    if (g_ptr_array_find((GPtrArray *)calls, node, NULL))
        return bytes_of_call(node, g_ptr_array_find((GPtrArray *)doubled, node, NULL), place);
    for (size_t i = 0; i < node->children.count; i++)
        merge(&sum, bytes_below(node->children.items[i], calls, doubled, place),
              node->children.items[i] == node->otherwise);
    return sum;
}

GArray *bytes_of(const GPtrArray *calls, const GPtrArray *doubled, const struct syntax *place)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    GArray *sum = NULL;

    for (guint i = 0; i < calls->len; i++)
        if (g_hash_table_add(functions, (void *)function_of(calls->pdata[i])))
            merge(&sum, bytes_below(function_of(calls->pdata[i]), calls, doubled, place), false);
    return sum;
}

double factor_most(const struct syntax *factor)
{
    int64_t bound = 0;

    if (flow_upper_bound(factor, &bound))
        return (double)bound;

    struct type type = syntax_type(factor->left);

    if (factor->kind == SYNTAX_SIZEOF &&
        (type.kind == TYPE_PARAMETER || (type.name && g_str_has_prefix(type.name, "DTYPE_"))))
        return WIDEST_ELEMENT;

    /* What a check like TORCH_CHECK(columns <= 4096) keeps it below. */
    const struct syntax *origin = origin_of(factor);
    const struct syntax *function = function_of(origin);

    EACH_NODE (node, function ? function->body : NULL) {
        const struct syntax *holder = node->parent;

        while (syntax_is(holder, SYNTAX_BINARY, "&&"))
            holder = holder->parent;
        if (idiom_is_ordering(node) && node->name[0] == '<' && idiom_is_check(holder) &&
            !syntax_is_kernel(node) && holder->parent->parent == function->body &&
            syntax_equal(origin_of(node->left), origin) && flow_constant(node->right, &bound))
            return (double)bound;
    }
    return INFINITY;
}

double product_most(const struct product *product)
{
    double most = (double)product->number;

    for (size_t i = 0; i < product->count && most > 0; i++)
        most *= factor_most(product->factors[i]);
    return most;
}

static bool changes_members(const struct symbol *function)
{
    EACH_NODE (node, function->declaration->body) {
        const struct symbol *target = node->kind == SYNTAX_ASSIGN || name_is_in(node->name, "++ --")
                                          ? syntax_base_symbol(node->left)
                                          : NULL;

        if (target && (target->kind == SYMBOL_MEMBER || target->type.is_reference))
            return true;
    }
    return false;
}

/* Would its text have the same value just before `place`? */
static bool can_move(const struct syntax *factor, const struct syntax *place)
{
    if (function_of(factor) != function_of(place))
        return false;

    const struct syntax *guard = syntax_enclosing(factor, SYNTAX_IF);

    EACH_NODE (node, factor) {
        const struct symbol *symbol = node->symbol;

        /* The "if" may be what keeps a divisor from being zero. */
        if (guard && !syntax_contains(guard, place->parent) && node->kind == SYNTAX_BINARY &&
            name_is_in(node->name, "/ %") && node->right->kind != SYNTAX_SIZEOF &&
            isnan(constant_of(node->right)))
            return false;
        if (node->in_macro || node->kind == SYNTAX_ASSIGN || node->kind == SYNTAX_UNKNOWN ||
            name_is_in(node->name, "++ --"))
            return false;
        if (!symbol)
            continue;
        if (symbol->kind == SYMBOL_FUNCTION && changes_members(symbol))
            return false;
        if (symbol->kind == SYMBOL_LOCAL && !is_in_scope(symbol, place))
            return false;
        if (symbol->kind == SYMBOL_ALIAS && function_of(symbol->declaration) &&
            symbol->declaration->order > place->order)
            return false;
    }
    return !changes_between(factor, place, factor);
}

/* The product with its sizes of known types worked in. */
static struct product folded(const struct product *product)
{
    struct product result = {.number = product->number};

    for (size_t i = 0; i < product->count; i++) {
        const struct syntax *factor = product->factors[i];
        enum type_kind kind = syntax_type(factor->left).kind;
        int64_t size = 0;

        if (factor->kind == SYNTAX_SIZEOF && (kind == TYPE_INTEGER || kind == TYPE_FLOAT) &&
            flow_constant(factor, &size))
            result.number *= size;
        else
            result.factors[result.count++] = factor;
    }
    return result;
}

static const char *product_text(const struct product *product)
{
    g_autoptr(GArray) parts = NULL;

    if (product->number != 1)
        strings_add(&parts, internf("%" PRId64, product->number));
    for (size_t i = 0; i < product->count; i++)
        strings_add(&parts, syntax_operand_text(product->factors[i]));
    return strings_join(parts, " * ");
}

/* A long one starts on a line of its own, and breaks between its terms. */
static const char *sum_text(const GArray *sum)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t line_start = 0;

    EACH (const struct product, product, sum) {
        const char *term = product_text(product);
        bool breaks = text->len - line_start + strlen(term) > LINE_LENGTH;

        g_string_append(text, !text->len ? "" : breaks ? " +\n\t" : " + ");
        line_start = breaks ? text->len : line_start;
        g_string_append(text, term);
    }
    return internf("%s%s", line_start ? "\n\t" : " ", text->str);
}

bool bytes_test(const GArray *bytes, int64_t limit, const struct syntax *place,
                struct byte_test *test)
{
    g_autoptr(GArray) terms = NULL;
    g_autoptr(GArray) plain = NULL;

    EACH (const struct product, product, bytes) {
        struct product simple = folded(product);
        bool is_written = simple.count > 0;

        for (size_t i = 0; i < product->count && is_written; i++)
            is_written = can_move(product->factors[i], place);
        if (is_written) {
            APPEND(&terms, product);
            merge(&plain, sum_of(simple), false);
        } else if (product_most(product) < (double)limit) {
            limit -= (int64_t)product_most(product);
        } else {
            return false;
        }
    }
    if (!plain)
        return false;

    const struct product *only = plain->len == 1 ? AT(plain, struct product, 0) : NULL;

    if (only && only->count == 1 && only->number > 0 && only->factors[0]->kind != SYNTAX_SIZEOF)
        *test =
            (struct byte_test){syntax_operand_text(only->factors[0]), true, limit / only->number};
    else
        *test =
            (struct byte_test){sum_text(terms->len > plain->len + 1 ? plain : terms), false, limit};
    if (test->most >= LENGTH_GRAIN * LENGTH_GRAIN)
        test->most -= test->most % LENGTH_GRAIN;
    return test->most > 0;
}
