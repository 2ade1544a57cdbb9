/* Takes an address apart into what follows the core, and what one item adds to that. */
#include "rewrites/cores/pitch.h"

#include "base/text.h"
#include "checkers/facts/addresses.h"
#include "rewrites/retile/access.h"
#include "rewrites/support/lines.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_CALL_DEPTH = 8, MAX_FACTORS = 6 };

static struct polynomial term_at(struct polynomial sum, size_t index)
{
    return (struct polynomial){.count = 1, .terms = {sum.terms[index]}};
}

/* The part of a term that changes with nothing. */
static struct polynomial steady_part(const struct ruler *ruler, struct polynomial term)
{
    term.terms[0].factor = fabs(term.terms[0].factor);
    for (int unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        if (term.terms[0].powers[unknown] && ruler_motion(ruler, unknown) != MOTION_NONE)
            term.terms[0].powers[unknown] = 0;
    }
    return term;
}

static bool divides(struct polynomial divisor, struct polynomial value)
{
    struct polynomial quotient = polynomial_divide(value, divisor);
    for (size_t i = 0; i < quotient.count; i++) {
        for (int unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
            if (quotient.terms[i].powers[unknown] < 0)
                return false;
        }
        if (quotient.terms[i].factor != floor(quotient.terms[i].factor))
            return false;
    }
    return !quotient.is_too_complex;
}

static struct polynomial position_of(struct ruler *ruler, const struct gm_store *store)
{
    ruler->steps = 0;
    struct polynomial start = syntax_type(store->tensor).is_pointer
                                  ? pointer_offset(&ruler->algebra, store->tensor)
                                  : global_position(&ruler->algebra, store->tensor);
    return store->index ? polynomial_add(start, 1, ruler_value(ruler, store->index)) : start;
}

/* The tensor has no room for anything but one pitch for each item, or for each of this core's. */
static bool length_is_declared(struct ruler *ruler, const struct pitch *pitch)
{
    const struct syntax *pointer = address_binding(pitch->tensor);
    const struct syntax *length = pointer ? syntax_argument(pointer->parent, 1) : NULL;
    if (!length)
        return false;
    struct polynomial declared = ruler_value(ruler, length);
    if (flow_from_call(pointer, "GetBlockIdx"))
        return ruler_most_motion(ruler, declared) != MOTION_NONE &&
               divides(pitch->elements, declared);
    return polynomial_equal(
        declared, polynomial_multiply(pitch->elements, ruler_value(ruler, pitch->deal->items)));
}

/* The loop whose counter's progress is a factor of the term. Sets `*unknown` to that factor. */
static bool counter_of(const struct ruler *ruler, struct polynomial term, int *unknown,
                       struct counted_loop *loop)
{
    for (*unknown = UNKNOWN_FIRST_FREE; *unknown < UNKNOWN_COUNT; ++*unknown) {
        const struct syntax *node = ruler->algebra.unknowns[*unknown];
        if (term.terms[0].powers[*unknown] == 1 && node->kind == SYNTAX_VARIABLE)
            return flow_counted_loop(syntax_enclosing(node, SYNTAX_FOR), loop) &&
                   loop->counter == node->symbol && !loop->is_inclusive;
    }
    return false;
}

/* The loops within an item reach no further than its pitch. */
static bool loops_stay_within(struct ruler *ruler, const struct pitch *pitch,
                              struct polynomial rest)
{
    struct polynomial room = polynomial_add(pitch->elements, -1, polynomial_number(1));
    for (size_t i = 0; i < rest.count; i++) {
        struct polynomial term = term_at(rest, i);
        struct counted_loop loop;
        int unknown = 0;
        if (term.terms[0].factor < 0)
            return false;
        if (ruler_most_motion(ruler, term) != MOTION_NONE) {
            if (!counter_of(ruler, term, &unknown, &loop))
                return false;
            struct polynomial turns =
                polynomial_add(ruler_value(ruler, loop.limit), -1, ruler_value(ruler, loop.first));
            /* A loop over the core's items. */
            if (ruler_most_motion(ruler, turns) != MOTION_NONE && divides(pitch->elements, term))
                continue;
            term = polynomial_multiply(polynomial_divide(term, polynomial_unknown(unknown)),
                                       polynomial_add(turns, -1, polynomial_number(1)));
        }
        room = polynomial_add(room, -1, term);
    }
    double left = 0;
    return polynomial_is_number(room, &left) && left >= 0;
}

/* The deal whose counter or share the store's address is made from. */
static const struct deal *deal_of(const struct split *split, const struct gm_store *store,
                                  bool is_of_turns)
{
    for (size_t i = 0; i < split->deal_count; i++) {
        const struct deal *deal = &split->deals[i];
        const struct syntax *mark = deal->at;
        struct counted_loop loop;
        if (is_of_turns != (deal->kind == DEAL_TURNS) || !deal->items)
            continue;
        if (is_of_turns && flow_counted_loop(deal->at, &loop))
            mark = loop.first;
        if (depends_on(store->index, mark) || depends_on(store->tensor, mark) ||
            depends_on(address_binding(store->tensor), mark))
            return deal;
    }
    return NULL;
}

/* The counter of the loop, and perhaps jumps by whole pitches, as from one batch to the next. */
static bool follow_turns(const struct ruler *ruler, struct polynomial of_core, struct pitch *pitch)
{
    for (size_t i = 0; i < of_core.count; i++) {
        if (of_core.terms[i].powers[UNKNOWN_TURN])
            pitch->elements = polynomial_add(
                pitch->elements, 1,
                polynomial_divide(term_at(of_core, i), polynomial_unknown(UNKNOWN_TURN)));
    }
    for (int unknown = 0; unknown < UNKNOWN_COUNT; unknown++) {
        if (unknown != UNKNOWN_TURN && polynomial_has(of_core, unknown) &&
            ruler_motion(ruler, unknown) == MOTION_CORE && !ruler_is_quotient(ruler, unknown))
            return false;
    }
    return ruler_most_motion(ruler, pitch->elements) == MOTION_NONE &&
           (divides(pitch->elements, of_core) ||
            polynomial_equal(
                of_core, polynomial_multiply(pitch->elements, polynomial_unknown(UNKNOWN_TURN))));
}

static bool follow_shares(const struct ruler *ruler, struct polynomial of_core, struct pitch *pitch)
{
    pitch->elements = steady_part(ruler, term_at(of_core, 0));
    for (size_t i = 1; i < of_core.count; i++) {
        if (!polynomial_equal(pitch->elements, steady_part(ruler, term_at(of_core, i))))
            return false;
    }
    pitch->follows_share =
        polynomial_equal(polynomial_divide(of_core, pitch->elements),
                         polynomial_multiply(polynomial_unknown(UNKNOWN_CORE_INDEX),
                                             polynomial_unknown(UNKNOWN_LENGTH)));
    return true;
}

bool pitch_of(struct ruler *ruler, const struct split *split, const struct gm_store *store,
              struct pitch *pitch)
{
    if (!store->tensor)
        return false;
    struct polynomial position = position_of(ruler, store);
    bool is_of_turns = polynomial_has(position, UNKNOWN_TURN);
    struct polynomial of_core = {0};
    *pitch = (struct pitch){.tensor = store->tensor, .deal = deal_of(split, store, is_of_turns)};
    if (!pitch->deal || ruler_most_motion(ruler, position) != MOTION_CORE)
        return false;
    for (size_t i = 0; i < position.count; i++) {
        if (ruler_most_motion(ruler, term_at(position, i)) == MOTION_CORE)
            of_core = polynomial_add(of_core, 1, term_at(position, i));
    }
    if (!(is_of_turns ? follow_turns : follow_shares)(ruler, of_core, pitch))
        return false;
    pitch->is_dense = (!is_of_turns || of_core.count == 1) &&
                      (length_is_declared(ruler, pitch) ||
                       loops_stay_within(ruler, pitch, polynomial_add(position, -1, of_core)));
    return true;
}

/* Where the build chooses the dtype, a scalar store may be of any. */
static int64_t least_bytes(const struct syntax *tensor)
{
    struct type type = syntax_type(tensor);
    return type_dtypes(type) ? element_size(type).least : 1;
}

int64_t pitch_group(const struct pitch *pitch)
{
    double elements = 0;
    bool is_fixed = polynomial_is_number(pitch->elements, &elements);
    if (!is_fixed && pitch->elements.count == 1 && divides(polynomial_number(1), pitch->elements))
        elements = pitch->elements.terms[0].factor;
    int64_t bytes = MAX((int64_t)elements, 1) * least_bytes(pitch->tensor);
    int64_t group = 1;
    while (group * bytes % CHIP_CACHE_LINE_BYTES)
        group *= 2;
    return is_fixed || group == 1 ? group : 0;
}

/* The one call that leads to the node's function, or NULL. */
static const struct syntax *only_caller(const struct syntax *node)
{
    const struct syntax *function = function_of(node);
    const struct symbol *symbol = function ? function->symbol : NULL;
    return symbol && symbol->uses.count == 1 ? symbol->uses.items[0] : NULL;
}

static bool runs_before(const struct syntax *first, const struct syntax *second)
{
    for (int i = 0; first && i < MAX_CALL_DEPTH; i++, first = only_caller(first)) {
        const struct syntax *other = second;
        for (int j = 0; other && j < MAX_CALL_DEPTH; j++, other = only_caller(other)) {
            if (function_of(first) == function_of(other))
                return first->order < other->order;
        }
    }
    return false;
}

static bool can_be_read_at(const struct syntax *use, const struct syntax *place)
{
    if (use->in_macro || !use->symbol || is_assigned_to(use) ||
        !algebra_can_name(use, place, true) || syntax_type(use).kind != TYPE_INTEGER ||
        syntax_type(use).is_pointer)
        return false;
    if (use->symbol->kind >= SYMBOL_GLOBAL)
        return use->order < place->order || function_of(use) == function_of(place);
    if (use->kind == SYNTAX_MEMBER)
        return syntax_is_kernel(use) || use->order < place->order;
    EACH (const struct definition, definition, use->symbol->definitions) {
        if (use->symbol->kind == SYMBOL_MEMBER && definition->kind != DEFINITION_INITIAL &&
            !runs_before(definition->at, place))
            return false;
    }
    return true;
}

static int degree_of(struct polynomial product)
{
    int degree = 0;
    for (int unknown = 0; unknown < UNKNOWN_COUNT; unknown++)
        degree += abs(product.terms[0].powers[unknown]);
    return degree;
}

/* The name that accounts for most of the product, which is then divided by it. */
static const struct syntax *take_factor(const struct ruler *ruler, struct polynomial *product,
                                        const struct syntax *place)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autofree struct ruler *trial = g_new(struct ruler, 1);
    const struct syntax *best = NULL;
    struct polynomial least = *product;
    EACH_NODE (use, place->file->tree) {
        if (!syntax_is_expression(use) || g_hash_table_contains(seen, use->symbol) ||
            !can_be_read_at(use, place))
            continue;
        g_hash_table_add(seen, (void *)use->symbol);
        *trial = *ruler;
        struct polynomial value = ruler_value(trial, use);
        struct polynomial rest = polynomial_divide(*product, value);
        if (divides(value, *product) && degree_of(rest) < degree_of(least)) {
            best = use;
            least = rest;
        }
    }
    *product = least;
    return best;
}

static bool spell(const struct ruler *ruler, struct polynomial product, struct patch *patch,
                  const struct syntax *place, const char **text)
{
    g_autoptr(GArray) factors = NULL;
    double number = 0;
    while (!polynomial_is_number(product, &number)) {
        const struct syntax *name = take_factor(ruler, &product, place);
        if (!name || LENGTH(factors) == MAX_FACTORS)
            return false;
        strings_add(&factors, patch_quote(patch, name));
    }
    if (number != 1)
        strings_add(&factors, internf("%" PRId64, (int64_t)number));
    *text = factors ? strings_join(factors, " * ") : NULL;
    return true;
}

/* The element's own type where the name means the same, and else one that is no wider. */
static const char *element_at(const struct syntax *tensor, const struct syntax *place)
{
    const struct syntax *element = syntax_type(tensor).element;
    if (element && name_is_in(syntax_text(element), "float int32_t uint32_t int64_t"))
        return syntax_text(element);
    if (element && element->file == place->file && syntax_is_kernel(place) &&
        syntax_enclosing(element, SYNTAX_CLASS) == syntax_enclosing(place, SYNTAX_CLASS) &&
        (!function_of(element) || function_of(element) == function_of(place)))
        return syntax_text(element);
    return internf("uint%" PRId64 "_t", 8 * least_bytes(tensor));
}

bool pitches_spell(const struct ruler *ruler, const GArray *pitches, struct patch *patch,
                   const struct syntax *place, GArray **uses)
{
    EACH (const struct pitch, pitch, pitches) {
        struct line_use use = {.element = element_at(pitch->tensor, place)};
        if (!spell(ruler, pitch->elements, patch, place, &use.stride))
            return false;
        APPEND(uses, &use);
    }
    return true;
}
