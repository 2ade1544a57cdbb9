#include "rewrites/spread/nest.h"

#include "base/chip.h"
#include "checkers/facts/ascendc.h"
#include "rewrites/spread/independence.h"
#include "rewrites/spread/spelling.h"

enum { MAX_WAYS = 3, MAX_CHAIN = 16 };

static bool is_output(const struct outline *outline, const struct storage *storage)
{
    EACH (const struct access, access, outline->accesses)
        if (access->storage == storage && access->is_write)
            return storage->is_global;
    return false;
}

static const struct visit *outermost(const struct visit *visit)
{
    while (visit && visit->parent)
        visit = visit->parent;
    return visit;
}

/* Are they on the two sides of a test that stays the same while a block runs? */
static bool exclude_each_other(const struct outline *outline, const struct access *a,
                               const struct access *b)
{
    for (const struct fact *one = a->facts; one; one = one->before)
        for (const struct fact *other = b->facts; other; other = other->before)
            if (one->test == other->test && one->holds != other->holds &&
                !atom_at(&outline->atoms, one->test)->loop)
                return true;
    return false;
}

/* The accesses to outputs (const struct access *); NULL unless one loop has those of each. */
static GPtrArray *output_accesses(const struct outline *outline)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();

    EACH (const struct access, access, outline->accesses) {
        if (!access->storage->is_global || !is_output(outline, access->storage))
            continue;
        if (!access->visit)
            return NULL;
        for (guint i = 0; i < accesses->len; i++) {
            const struct access *other = accesses->pdata[i];

            if (other->storage == access->storage &&
                outermost(other->visit) != outermost(access->visit) &&
                !exclude_each_other(outline, other, access))
                return NULL;
        }
        g_ptr_array_add(accesses, (void *)access);
    }
    return g_steal_pointer(&accesses);
}

/* "for (T i = 0; i < limit; i += step)", with a limit and a step that no loop changes. */
static bool read_level(const struct outline *outline, const struct visit *outer,
                       const struct visit *visit, struct nest_level *level)
{
    const struct syntax *init = visit->loop->init;

    level->visit = visit;
    if (!visit->counter || visit->call != outer->call ||
        !flow_counted_loop(visit->loop, &level->counted) || level->counted.is_inclusive ||
        init->arguments.count != 1 || element_bytes(level->counted.counter->type) < 4 ||
        syntax_uncast(level->counted.first)->kind != SYNTAX_LITERAL || !sum_is(visit->first, 0) ||
        visit->end.is_lost || sum_loop(&outline->atoms, visit->end) ||
        sum_loop(&outline->atoms, visit->step))
        return false;
    level->limit = spell_operand(outline, outer, level->counted.limit, visit->end);
    return level->limit;
}

/* How the turns of a nest divide one output. */
struct division {
    struct sum stride; /* for a step of 1 of the innermost counter */
    enum nest_base base;
    bool has_scalars;
};

static bool is_multiple_of(struct sum sum, atom_id atom)
{
    return !sum_divide(sum, sum_atom(atom)).is_lost;
}

static bool stays_in_its_turn(const struct outline *outline, const struct nest *nest,
                              const struct access *access, struct division *division)
{
    const struct atoms *atoms = &outline->atoms;
    const struct visit *inner = nest->levels[nest->depth - 1].visit;
    struct sum rest = access->offset;
    struct sum whole = division->stride;

    for (size_t i = nest->depth; i-- > 0;) {
        const struct visit *visit = nest->levels[i].visit;

        if (!sum_equal(sum_coefficient(rest, visit->counter, &rest), whole))
            return false;
        whole = sum_multiply(whole, visit->end);
    }
    struct sum within = sum_remainder(rest, whole);
    struct sum base = sum_subtract(rest, within);
    struct sum end = sum_add(within, access->reach);
    struct sum start = sum_multiply(sum_atom(inner->counter), division->stride);

    if (!sum_is(base, 0))
        division->base = MAX(division->base,
                             is_multiple_of(base, outline->block_index) ? BASE_BY_BLOCK : BASE_ANY);
    division->has_scalars |= access->is_scalar;
    /* With a longer step, the last turn's stretch could reach into the next run of the nest. */
    return sum_at_most(atoms, access->facts, sum_number(0), within) &&
           sum_at_most(atoms, access->facts, end, sum_multiply(division->stride, inner->step)) &&
           (!nest->step || sum_is(base, 0) ||
            sum_at_most(atoms, access->facts, sum_add(start, end), whole));
}

static bool can_name(const struct syntax *function, struct type element)
{
    return element.name &&
           (!element.symbol || element.symbol->owner == function->symbol ||
            (element.symbol->owner && element.symbol->owner == function->symbol->owner));
}

static bool add_line_use(const struct outline *outline, struct nest *nest, struct type element,
                         const struct division *division)
{
    const struct visit *outer = nest->levels[0].visit;
    struct sum stride = sum_multiply(division->stride, nest->levels[nest->depth - 1].visit->step);
    struct line_use use = {sum_is(stride, 1) ? NULL : spell_size(outline, outer, stride),
                           element.name};
    int64_t bytes = 0;

    if (!sum_is_number(sum_multiply(stride, sum_number(element_bytes(element))), &bytes))
        bytes = 0;
    if (bytes && bytes % CHIP_CACHE_LINE_BYTES == 0 && !nest->step)
        return true;
    nest->turn_bytes = nest->uses ? MIN(nest->turn_bytes, bytes) : bytes;
    nest->base = MAX(nest->base, division->base);
    APPEND(&nest->uses, &use);
    return (use.stride || sum_is(stride, 1)) &&
           can_name(syntax_enclosing(outer->loop, SYNTAX_FUNCTION), element) &&
           (!nest->step || division->base == BASE_ZERO);
}

/* `first` is the first access to it of `accesses`. */
static bool divides_output(const struct outline *outline, struct nest *nest,
                           const GPtrArray *accesses, const struct access *first)
{
    struct sum rest;
    struct division division = {
        .stride =
            sum_coefficient(first->offset, nest->levels[nest->depth - 1].visit->counter, &rest)};

    if (!division.stride.count || sum_loop(&outline->atoms, division.stride))
        return false;
    for (guint i = 0; i < accesses->len; i++) {
        const struct access *access = accesses->pdata[i];

        if (access->storage == first->storage &&
            (!is_same_element(access->element, first->element) ||
             !stays_in_its_turn(outline, nest, access, &division)))
            return false;
    }
    return !division.has_scalars || add_line_use(outline, nest, first->element, &division);
}

static bool has_other_work(const struct outline *outline, const struct visit *inner)
{
    const struct visit *outer = inner->parent;

    for (guint i = outer->first_access; i < outer->end_access; i++) {
        const struct access *access = AT(outline->accesses, struct access, i);

        if (!visit_holds(inner, access->visit) && (access->visit != outer || !access->is_scalar))
            return true;
    }
    return false;
}

static bool read_levels(const struct outline *outline, struct nest *nest,
                        const struct visit *const *chain)
{
    const struct nest_level *inner = &nest->levels[nest->depth - 1];

    for (size_t i = 0; i < nest->depth; i++) {
        if (!read_level(outline, chain[0], chain[i], &nest->levels[i]) ||
            (nest->depth > 1 && nest->levels[i].counted.step))
            return false;
        for (size_t j = 0; j < i; j++)
            if (name_is_in(nest->levels[i].counted.counter->name,
                           nest->levels[j].counted.counter->name))
                return false;
    }
    if (inner->counted.step && !sum_is(inner->visit->step, 1))
        nest->step = spell_operand(outline, chain[0], inner->counted.step, inner->visit->step);
    return nest->step || sum_is(inner->visit->step, 1);
}

static void nest_clear(void *nest)
{
    g_clear_pointer(&((struct nest *)nest)->uses, g_array_unref);
}

static bool read_nest(const struct outline *outline, struct nest *nest, const GPtrArray *accesses,
                      const struct visit *const *chain, size_t depth)
{
    g_autoptr(GHashTable) outputs = g_hash_table_new(NULL, NULL);
    const struct visit *inner = chain[depth - 1];

    *nest = (struct nest){.depth = depth};
    if (depth > NEST_MAX_DEPTH || !read_levels(outline, nest, chain))
        return false;
    for (guint i = 0; i < accesses->len; i++) {
        const struct access *access = accesses->pdata[i];

        if (g_hash_table_add(outputs, (void *)access->storage) &&
            !divides_output(outline, nest, accesses, access)) {
            nest_clear(nest);
            return false;
        }
    }
    nest->skips_outer_turns = depth > 1 && inner->parent->loop->body->kind == SYNTAX_BLOCK &&
                              has_other_work(outline, inner) &&
                              turns_are_independent(outline, inner->parent);
    return true;
}

static GArray *nests_new(void)
{
    GArray *nests = g_array_new(FALSE, FALSE, sizeof(struct nest));

    g_array_set_clear_func(nests, nest_clear);
    return nests;
}

/* For each loop that holds all of `accesses`, the deepest nest that ends with it. */
static GArray *nests_around(const struct outline *outline, const GPtrArray *accesses)
{
    const struct visit *common = ((const struct access *)accesses->pdata[0])->visit;
    const struct visit *chain[MAX_CHAIN];
    GArray *nests = nests_new();
    size_t length = 0;

    for (guint i = 1; i < accesses->len; i++)
        while (!visit_holds(common, ((const struct access *)accesses->pdata[i])->visit))
            common = common->parent;
    for (guint i = 0; i < outline->visits->len && length < MAX_CHAIN; i++)
        if (visit_holds(outline->visits->pdata[i], common))
            chain[length++] = outline->visits->pdata[i];
    for (size_t last = 0; last < length && nests->len < MAX_WAYS; last++) {
        struct nest nest;
        size_t first = turns_are_independent(outline, chain[last]) ? 0 : last + 1;

        while (first <= last &&
               !read_nest(outline, &nest, accesses, chain + first, last - first + 1))
            first++;
        if (first <= last)
            g_array_append_val(nests, nest);
    }
    return nests;
}

static bool is_same_edit(const struct nest *a, const struct nest *b)
{
    bool is_same = a->depth == b->depth && a->step == b->step && a->base == b->base &&
                   a->skips_outer_turns == b->skips_outer_turns &&
                   LENGTH(a->uses) == LENGTH(b->uses);

    for (size_t i = 0; is_same && i < a->depth; i++)
        is_same = a->levels[i].visit->loop == b->levels[i].visit->loop &&
                  a->levels[i].limit == b->levels[i].limit;
    for (guint i = 0; is_same && i < LENGTH(a->uses); i++) {
        const struct line_use *one = AT(a->uses, struct line_use, i);
        const struct line_use *other = AT(b->uses, struct line_use, i);

        is_same = one->stride == other->stride && name_is_in(one->element, other->element);
    }
    return is_same;
}

static const struct nest *nest_for_way(const GArray *nests, guint way)
{
    return AT(nests, struct nest, MIN(way, nests->len - 1));
}

/* An edit holds for every call of its function, so each of them must want the same one. */
static bool suits_every_call(const struct outline *outline, const GPtrArray *sections, guint way,
                             const struct nest *nest)
{
    for (guint i = 0; i < outline->visits->len; i++) {
        const struct visit *visit = outline->visits->pdata[i];
        bool is_suited = visit->loop != nest->levels[nest->depth - 1].visit->loop;

        for (guint j = 0; !is_suited && j < sections->len; j++) {
            const struct nest *other = nest_for_way(sections->pdata[j], way);

            is_suited = other->levels[other->depth - 1].visit == visit && is_same_edit(nest, other);
        }
        if (!is_suited)
            return false;
    }
    return true;
}

static GArray *way_through(const struct outline *outline, const GPtrArray *sections, guint way)
{
    g_autoptr(GArray) nests = nests_new();

    for (guint i = 0; i < sections->len; i++) {
        struct nest nest = *nest_for_way(sections->pdata[i], way);
        bool is_known = false;

        if (!suits_every_call(outline, sections, way, &nest))
            return NULL;
        EACH (const struct nest, known, nests)
            is_known |= is_same_edit(known, &nest);
        if (is_known)
            continue;
        nest.uses = nest.uses ? g_array_ref(nest.uses) : NULL;
        g_array_append_val(nests, nest);
    }
    return g_steal_pointer(&nests);
}

static void array_free(void *array)
{
    g_array_unref(array);
}

GPtrArray *nests_find(const struct outline *outline)
{
    g_autoptr(GPtrArray) all = output_accesses(outline);
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(array_free);
    g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func(array_free);
    guint most = 0;

    for (guint i = 0; all && i < all->len;) {
        const struct visit *top = outermost(((const struct access *)all->pdata[i])->visit);
        g_autoptr(GPtrArray) own = g_ptr_array_new();

        for (; i < all->len && visit_holds(top, ((const struct access *)all->pdata[i])->visit); i++)
            g_ptr_array_add(own, all->pdata[i]);
        GArray *nests = nests_around(outline, own);

        g_ptr_array_add(sections, nests);
        if (!nests->len)
            return NULL;
        most = MAX(most, nests->len);
    }
    for (guint way = 0; way < most; way++) {
        GArray *nests = way_through(outline, sections, way);

        if (nests)
            g_ptr_array_add(ways, nests);
    }
    return ways->len ? g_steal_pointer(&ways) : NULL;
}
