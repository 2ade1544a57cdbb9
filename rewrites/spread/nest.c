#include "rewrites/spread/nest.h"

#include "base/chip.h"
#include "checkers/facts/ascendc.h"
#include "rewrites/spread/division.h"
#include "rewrites/spread/independence.h"
#include "rewrites/spread/spelling.h"

enum { MAX_WAYS = 3, MAX_CHAIN = 16 };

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
    if (bytes && bytes % CHIP_CACHE_LINE_BYTES == 0 && !nest->step && division->base != BASE_LOOSE)
        return true;
    nest->turn_bytes = nest->uses ? MIN(nest->turn_bytes, bytes) : bytes;
    if (MIN(nest->base, division->base) == BASE_ANY &&
        MAX(nest->base, division->base) == BASE_LOOSE)
        return false;
    nest->base = MAX(nest->base, division->base);
    APPEND(&nest->uses, &use);
    return (use.stride || sum_is(stride, 1)) &&
           can_name(syntax_enclosing(outer->loop, SYNTAX_FUNCTION), element) &&
           (!nest->step || division->base == BASE_ZERO);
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
    g_clear_pointer(&((struct nest *)nest)->tasks, g_array_unref);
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
        struct division division;

        if (g_hash_table_add(outputs, (void *)access->storage) &&
            (!division_find(&division, outline, nest, accesses, access) ||
             (division.has_scalars && !add_line_use(outline, nest, access->element, &division)))) {
            nest_clear(nest);
            return false;
        }
    }
    nest->skips_outer_turns = depth > 1 && inner->parent->loop->body->kind == SYNTAX_BLOCK &&
                              has_other_work(outline, inner) &&
                              turns_are_independent(outline, inner->parent);
    return true;
}

GArray *nests_new(void)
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

static bool is_under(const struct access *access, const struct step *branch)
{
    const struct step *step = access->step;

    while (step && step != branch)
        step = step->outer;
    return step;
}

/* The nests that are left if all turns stay on one core whenever the loop takes that branch. */
static GArray *nests_without(const struct outline *outline, const GPtrArray *accesses,
                             const struct step *branch)
{
    const struct syntax *test = branch->statement->parent;
    g_autoptr(GPtrArray) others = g_ptr_array_new();

    if (test->kind != SYNTAX_IF || test->body != branch->statement || test->init ||
        !branch->facts || atom_at(&outline->atoms, branch->facts->test)->loop)
        return NULL;
    for (guint i = 0; i < accesses->len; i++)
        if (!is_under(accesses->pdata[i], branch))
            g_ptr_array_add(others, accesses->pdata[i]);
    g_autoptr(GArray) nests = others->len ? nests_around(outline, others) : NULL;

    EACH (struct nest, nest, nests) {
        nest->exception = spell_test(nest->levels[0].visit, test->condition);
        if (!nest->exception || !visit_holds(nest->levels[nest->depth - 1].visit, branch->visit))
            return NULL;
    }
    return LENGTH(nests) ? g_steal_pointer(&nests) : NULL;
}

GArray *nests_of(const struct outline *outline, const GPtrArray *accesses)
{
    GArray *nests = nests_around(outline, accesses);

    if (nests->len)
        return nests;
    g_clear_pointer(&nests, g_array_unref);
    for (guint i = 0; !nests && i < outline->steps->len; i++) {
        const struct step *step = outline->steps->pdata[i];
        bool has_output = false;

        for (guint j = 0; step->visit && !has_output && j < accesses->len; j++)
            has_output = is_under(accesses->pdata[j], step);
        nests = has_output ? nests_without(outline, accesses, step) : NULL;
    }
    return nests;
}
