#include "rewrites/spread/sections.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/spread/tasks.h"

#include <string.h>

/* The accesses to outputs of one outermost loop, or one access outside all loops. */
struct section {
    GPtrArray *accesses; /* const struct access * */
    GArray *nests;       /* NULL if it stays on one core */
};

static void section_clear(void *data)
{
    struct section *section = data;

    g_ptr_array_unref(section->accesses);
    g_clear_pointer(&section->nests, g_array_unref);
}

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

static GArray *list_sections(const struct outline *outline)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct section));
    const struct visit *top = NULL;

    g_array_set_clear_func(list, section_clear);
    EACH (const struct access, access, outline->accesses) {
        if (!access->storage->is_global || !is_output(outline, access->storage))
            continue;
        if (!top || outermost(access->visit) != top)
            APPEND(&list, (&(struct section){g_ptr_array_new(), NULL}));
        top = outermost(access->visit);
        g_ptr_array_add(AT(list, struct section, list->len - 1)->accesses, (void *)access);
    }
    EACH (struct section, section, list) {
        if (!((const struct access *)section->accesses->pdata[0])->visit)
            continue;
        section->nests = nests_of(outline, section->accesses);
        if (!section->nests)
            section->nests = tasks_find(outline, section->accesses);
    }
    return list;
}

static bool may_both_run(const struct outline *outline, const struct access *a,
                         const struct access *b)
{
    return a->entry == b->entry && !facts_exclude(outline, a->facts, b->facts);
}

/* Scalars could share a line with what comes before them. */
static bool lies_beyond(const struct outline *outline, const struct access *tail,
                        const struct access *access)
{
    return !tail->is_scalar && !access->is_scalar &&
           is_same_element(tail->element, access->element) &&
           sum_at_most(&outline->atoms, access->facts, sum_add(access->offset, access->reach),
                       tail->offset);
}

/* What stays on one core must come last, since the other cores return before it. */
static bool may_stay_shared(const struct outline *outline, const struct section *shared,
                            const struct section *other, bool *is_tail)
{
    for (guint i = 0; i < shared->accesses->len; i++) {
        for (guint j = 0; j < other->accesses->len; j++) {
            const struct access *own = shared->accesses->pdata[i];
            const struct access *foreign = other->accesses->pdata[j];
            bool is_apart = own->storage != foreign->storage;

            if (!may_both_run(outline, own, foreign))
                continue;
            if (other->nests ? !is_apart
                             : foreign < own || !(is_apart || lies_beyond(outline, foreign, own)))
                return false;
            *is_tail |= !other->nests;
        }
    }
    return true;
}

/* Leaves on one core each loop that another section is in the way of. Returns whether there was
 * one. */
static bool withdraw_loops(const struct outline *outline, GArray *list, bool *has_tail)
{
    bool has_changed = false;

    *has_tail = false;
    EACH (struct section, section, list) {
        EACH (const struct section, other, list) {
            if (section->nests && other != section &&
                !may_stay_shared(outline, section, other, has_tail)) {
                g_clear_pointer(&section->nests, g_array_unref);
                has_changed = true;
            }
        }
    }
    return has_changed;
}

static const struct step *body_around(const struct step *step)
{
    const struct syntax *body = function_of(step->statement)->body;

    while (step->statement != body)
        step = step->outer;
    return step;
}

/* May a core return just before the step? It must skip no shared loop, leave nothing in a queue,
 * and find nothing to do in the callers. */
static bool may_return_at(const struct outline *outline, const GArray *list,
                          const struct step *step)
{
    const struct syntax *function = function_of(step->statement);
    const struct step *body = body_around(step);
    const struct step *entry = body;

    while (entry->outer)
        entry = entry->outer;
    if (step->visit || !step->starts_idle || !body->ends_idle ||
        !syntax_is(function->left, SYNTAX_TYPE, "void") || function->symbol->type.is_pointer)
        return false;
    for (guint i = step->first_access; i < entry->end_access; i++) {
        const struct access *access = AT(outline->accesses, struct access, i);
        bool is_needed = i >= body->end_access;

        EACH (const struct section, section, list)
            is_needed |= section->nests && g_ptr_array_find(section->accesses, access, NULL);
        if (is_needed && !facts_exclude(outline, step->facts, access->facts))
            return false;
    }
    return true;
}

/* An edit holds for every call of its function. */
static bool may_be_exit(const struct outline *outline, const GArray *list,
                        const struct syntax *statement)
{
    const struct syntax *parent = statement->parent;
    bool is_reached = false;

    if (statement->kind == SYNTAX_BLOCK || statement->in_macro ||
        (parent->kind != SYNTAX_BLOCK &&
         (parent->kind != SYNTAX_IF || statement == parent->init || statement->kind == SYNTAX_IF)))
        return false;
    for (guint i = 0; i < outline->steps->len; i++) {
        const struct step *step = outline->steps->pdata[i];

        if (step->statement == statement && !may_return_at(outline, list, step))
            return false;
        is_reached |= step->statement == statement;
    }
    return is_reached;
}

/* Has every core but one returned by the time of the access? */
static bool is_past_exit(const struct outline *outline, GPtrArray *exits,
                         const struct access *access)
{
    guint index = (guint)(access - AT(outline->accesses, struct access, 0));

    for (guint i = 0; i < outline->steps->len; i++) {
        const struct step *step = outline->steps->pdata[i];

        if (g_ptr_array_find(exits, step->statement, NULL) && step->first_access <= index &&
            index < body_around(step)->end_access && facts_include(access->facts, step->facts))
            return true;
    }
    return false;
}

/* A tail starts with its loads, so the exit moves up as far as it can. */
static const struct syntax *exit_for(const struct outline *outline, const GArray *list,
                                     const struct access *access)
{
    const struct syntax *exit = NULL;

    for (const struct step *step = access->step; step; step = step->outer) {
        const struct syntax *statement = step->statement;

        for (size_t i = 0; !step->visit && i <= statement->position; i++) {
            const struct syntax *before = statement->parent->children.items[i];

            if ((before == statement || statement->parent->kind == SYNTAX_BLOCK) &&
                may_be_exit(outline, list, before)) {
                exit = before;
                break;
            }
        }
    }
    return exit;
}

static bool add_exits(GPtrArray *exits, const struct outline *outline, const GArray *list)
{
    EACH (const struct section, section, list) {
        const struct access *first = section->accesses->pdata[0];

        if (section->nests || is_past_exit(outline, exits, first))
            continue;
        const struct syntax *exit = exit_for(outline, list, first);

        if (!exit)
            return false;
        g_ptr_array_add(exits, (void *)exit);
    }
    return true;
}

static bool is_same_edit(const struct nest *a, const struct nest *b)
{
    bool is_same = a->depth == b->depth && a->step == b->step && a->base == b->base &&
                   a->exception == b->exception && a->skips_outer_turns == b->skips_outer_turns &&
                   LENGTH(a->uses) == LENGTH(b->uses);

    for (size_t i = 0; is_same && i < a->depth; i++)
        is_same = a->levels[i].visit->loop == b->levels[i].visit->loop &&
                  a->levels[i].limit == b->levels[i].limit;
    is_same = is_same && LENGTH(a->tasks) == LENGTH(b->tasks) &&
              (!a->tasks ||
               memcmp(a->tasks->data, b->tasks->data, a->tasks->len * sizeof(struct task)) == 0);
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
static bool suits_every_call(const struct outline *outline, const GPtrArray *choices, guint way,
                             const struct nest *nest)
{
    for (guint i = 0; i < outline->visits->len; i++) {
        const struct visit *visit = outline->visits->pdata[i];
        bool is_suited = visit->loop != nest->levels[nest->depth - 1].visit->loop;

        for (guint j = 0; !is_suited && j < choices->len; j++) {
            const struct nest *other = nest_for_way(choices->pdata[j], way);

            is_suited = other->levels[other->depth - 1].visit == visit && is_same_edit(nest, other);
        }
        if (!is_suited)
            return false;
    }
    return true;
}

static GArray *way_through(const struct outline *outline, const GPtrArray *choices, guint way)
{
    g_autoptr(GArray) nests = nests_new();

    for (guint i = 0; i < choices->len; i++) {
        struct nest nest = *nest_for_way(choices->pdata[i], way);
        bool is_known = false;

        if (!suits_every_call(outline, choices, way, &nest))
            return NULL;
        EACH (const struct nest, known, nests)
            is_known |= is_same_edit(known, &nest);
        if (is_known)
            continue;
        nest.uses = nest.uses ? g_array_ref(nest.uses) : NULL;
        nest.tasks = nest.tasks ? g_array_ref(nest.tasks) : NULL;
        g_array_append_val(nests, nest);
    }
    return g_steal_pointer(&nests);
}

static void array_free(void *array)
{
    g_array_unref(array);
}

bool sections_find(struct sections *sections, const struct outline *outline)
{
    g_autoptr(GArray) list = list_sections(outline);
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    guint most = 0;

    *sections =
        (struct sections){g_ptr_array_new_with_free_func(array_free), g_ptr_array_new(), false};
    while (withdraw_loops(outline, list, &sections->has_tail))
        continue;
    EACH (const struct section, section, list) {
        if (section->nests)
            g_ptr_array_add(choices, section->nests);
        most = MAX(most, LENGTH(section->nests));
    }
    if (!most || !add_exits(sections->exits, outline, list))
        return false;
    for (guint way = 0; way < most; way++) {
        GArray *nests = way_through(outline, choices, way);

        if (nests)
            g_ptr_array_add(sections->ways, nests);
    }
    return sections->ways->len;
}

void sections_clear(struct sections *sections)
{
    g_clear_pointer(&sections->ways, g_ptr_array_unref);
    g_clear_pointer(&sections->exits, g_ptr_array_unref);
}
