/* The walk's variables, and what becomes of them where paths meet. */
#include "rewrites/spread/walk.h"

const struct value *value_other(void)
{
    static const struct value other = {.kind = VALUE_OTHER};

    return &other;
}

const struct value *walk_fail(struct walk *walk)
{
    walk->has_failed = true;
    return value_other();
}

void *walk_keep(struct walk *walk, const void *item, size_t size)
{
    void *copy = g_memdup2(item, size);

    g_ptr_array_add(walk->outline->memory, copy);
    return copy;
}

const struct value *value_new(struct walk *walk, struct value value)
{
    return walk_keep(walk, &value, sizeof value);
}

struct sum walk_unknown(struct walk *walk, bool is_natural)
{
    return sum_atom(
        atom_new(&walk->outline->atoms, walk->visit ? walk->visit->number : 0, is_natural));
}

const struct value *value_number(struct walk *walk, struct sum sum)
{
    return value_new(
        walk, (struct value){VALUE_NUMBER, .sum = sum.is_lost ? walk_unknown(walk, false) : sum});
}

struct sum value_sum(const struct value *value)
{
    return value && value->kind == VALUE_NUMBER ? value->sum : SUM_LOST;
}

const struct value *value_storage(struct walk *walk, struct storage storage, struct type element,
                                  size_t rank)
{
    storage.home = walk->visit;
    return value_new(walk, (struct value){VALUE_VIEW,
                                          .storage = walk_keep(walk, &storage, sizeof storage),
                                          .element = element, .rank = rank});
}

struct cell *cell_at(const struct walk *walk, int index)
{
    return AT(walk->state.cells, struct cell, index);
}

int cell_named(const struct walk *walk, const struct symbol *symbol)
{
    for (int i = (int)walk->state.cells->len; symbol && i-- > 0;)
        if (cell_at(walk, i)->symbol == symbol)
            return cell_at(walk, i)->target ? (int)cell_at(walk, i)->target - 1 : i;
    return -1;
}

int cell_of(const struct walk *walk, const struct syntax *node)
{
    bool is_name = syntax_is(node, SYNTAX_NAME, NULL) || syntax_is(node, SYNTAX_MEMBER, NULL);

    return is_name ? cell_named(walk, node->symbol) : -1;
}

void cell_push(struct walk *walk, const struct symbol *symbol, const struct value *value)
{
    APPEND(&walk->state.cells, (&(struct cell){symbol, value, 0}));
}

const struct value *cell_read(struct walk *walk, int index)
{
    const struct value *value = cell_at(walk, index)->value;

    if (!value || !value->origins)
        return value ? value : value_other();
    struct value plain = *value;

    for (const struct origin *origin = value->origins; origin; origin = origin->next)
        origin->visit->carries = true;
    plain.origins = NULL;
    return value_new(walk, plain);
}

void cell_write(struct walk *walk, int index, const struct value *value)
{
    if (index < 0) {
        walk_fail(walk);
        return;
    }
    cell_at(walk, index)->value = value;
    for (struct step *step = walk->step; step && value->kind != VALUE_QUEUE; step = step->outer)
        step->assigns |= (guint)index < step->scope;
    if (walk->written)
        APPEND(&walk->written, &(guint){(guint)index});
}

static const struct origin *with_origin(struct walk *walk, const struct origin *origins,
                                        struct visit *visit)
{
    for (const struct origin *origin = origins; origin; origin = origin->next)
        if (origin->visit == visit)
            return origins;
    return walk_keep(walk, &(struct origin){visit, origins}, sizeof(struct origin));
}

void cell_forget(struct walk *walk, int index, struct visit *visit)
{
    struct cell *cell = cell_at(walk, index);
    const struct value *old = cell->value ? cell->value : value_other();
    struct value value = *value_convert(walk, value_other(), cell->symbol->type);

    if (old->kind == VALUE_QUEUE)
        return;
    if (old->kind == VALUE_VIEW)
        value = *view_moved(walk, old, SUM_LOST);
    value.origins = with_origin(walk, old->origins, visit);
    cell->value = value_new(walk, value);
}

struct state state_copy(const struct state *state)
{
    struct state copy = *state;

    copy.cells = g_array_copy(state->cells);
    return copy;
}

void state_clear(struct state *state)
{
    g_clear_pointer(&state->cells, g_array_unref);
}

/* The innermost loop in which the tests may change that only `facts` have. */
static unsigned deciding_loop(const struct atoms *atoms, const struct fact *facts,
                              const struct fact *others)
{
    unsigned loop = 0;

    for (; !facts_include(others, facts); facts = facts->before)
        loop = MAX(loop, atom_at(atoms, facts->test)->loop);
    return loop;
}

/* A value with the facts of the path that gave it. */
struct side {
    const struct value *value;
    const struct fact *facts;
};

/* One of two numbers is a bound if the other is taken only when that is smaller. */
static struct sum either_number(struct atoms *atoms, const struct side sides[2])
{
    struct sum most[2];
    unsigned loop = 0;
    bool is_natural = true;

    for (size_t i = 0; i < 2; i++) {
        struct side own = sides[i], other = sides[!i];

        most[i] = sum_at_most(atoms, other.facts, other.value->sum, own.value->sum) ? own.value->sum
                                                                                    : SUM_LOST;
        is_natural = is_natural && sum_at_most(atoms, own.facts, sum_number(0), own.value->sum);
        loop = MAX(loop, sum_loop(atoms, own.value->sum));
        loop = MAX(loop, deciding_loop(atoms, own.facts, other.facts));
    }
    atom_id id = atom_new(atoms, loop, is_natural);

    atom_at(atoms, id)->most[0] = most[0];
    atom_at(atoms, id)->most[1] = most[1];
    return sum_atom(id);
}

static const struct storage *queued(const struct value *queue)
{
    return queue->items[0] ? queue->items[0]->storage : NULL;
}

static bool is_same_memory(const struct value *a, const struct value *b)
{
    return a->kind == VALUE_VIEW && b->kind == VALUE_VIEW && a->storage == b->storage &&
           is_same_element(a->element, b->element);
}

static const struct value *either_value(struct walk *walk, const struct side sides[2])
{
    const struct value *a = sides[0].value, *b = sides[1].value;
    struct value merged = {.kind = VALUE_OTHER};

    if (a == b || !a || !b)
        return a ? a : b;
    if (a->kind == VALUE_QUEUE)
        return b->kind == VALUE_QUEUE && queued(a) == queued(b) ? a : walk_fail(walk);
    if (is_same_memory(a, b)) {
        merged = *a;
        merged.sum = sum_equal(a->sum, b->sum) ? a->sum : SUM_LOST;
    } else if (a->kind == VALUE_NUMBER && b->kind == VALUE_NUMBER) {
        merged = *a;
        if (!sum_equal(a->sum, b->sum))
            merged.sum = either_number(&walk->outline->atoms, sides);
    }
    merged.origins = a->origins;
    for (const struct origin *origin = b->origins; origin; origin = origin->next)
        merged.origins = with_origin(walk, merged.origins, origin->visit);
    return value_new(walk, merged);
}

void state_merge(struct walk *walk, struct state *into, const struct state *other)
{
    if (other->is_left)
        return;
    if (into->is_left) {
        state_clear(into);
        *into = state_copy(other);
        return;
    }
    if (!sum_equal(into->flags, other->flags))
        walk_fail(walk);
    for (guint i = 0; i < MIN(into->cells->len, other->cells->len); i++) {
        struct cell *cell = AT(into->cells, struct cell, i);
        const struct side sides[] = {{cell->value, into->facts},
                                     {AT(other->cells, struct cell, i)->value, other->facts}};

        cell->value = either_value(walk, sides);
    }
}

void state_end_turn(struct walk *walk)
{
    if (walk->state.is_left || walk->written)
        return;
    if (!sum_equal(walk->state.flags, walk->turn->flags))
        walk_fail(walk);
    for (guint i = 0; i < walk->turn->cells->len; i++) {
        const struct value *before = AT(walk->turn->cells, struct cell, i)->value;
        const struct value *after = cell_at(walk, (int)i)->value;

        if (before && ((before->kind == VALUE_QUEUE && queued(before) != queued(after)) ||
                       (before->kind == VALUE_VIEW && !is_same_memory(before, after))))
            walk_fail(walk);
    }
}

bool state_is_idle(const struct state *state)
{
    EACH (const struct cell, cell, state->cells)
        if (cell->value && cell->value->kind == VALUE_QUEUE && queued(cell->value))
            return false;
    return sum_is(state->flags, 0);
}

static void add_fact(struct walk *walk, struct state *state, atom_id test, bool holds)
{
    state->facts = walk_keep(walk, &(struct fact){test, holds, state->facts}, sizeof(struct fact));
}

static atom_id test_of(struct walk *walk, const struct value *test)
{
    struct sum sum = value_sum(test);

    if (sum.is_lost)
        sum = walk_unknown(walk, true);
    else if (!sum_as_atom(sum))
        sum = atom_operation(&walk->outline->atoms, "!=", sum, sum_number(0));
    return sum_as_atom(sum);
}

void state_assume(struct walk *walk, const struct value *test, bool holds)
{
    add_fact(walk, &walk->state, test_of(walk, test), holds);
}

static struct side walk_side(struct walk *walk, const struct syntax *node)
{
    const struct value *value = NULL;
    guint scope = walk->state.cells->len;

    if (syntax_is_expression(node))
        value = walk_expression(walk, node);
    else
        walk_statement(walk, node);
    g_array_set_size(walk->state.cells, scope);
    return (struct side){value, walk->state.facts};
}

const struct value *walk_branches(struct walk *walk, const struct value *test,
                                  const struct syntax *taken, const struct syntax *otherwise)
{
    const struct fact *before = walk->state.facts;
    unsigned jumps = walk->jumps + walk->returns;
    atom_id id = test_of(walk, test);
    struct state second = state_copy(&walk->state);
    struct side sides[2];

    add_fact(walk, &walk->state, id, true);
    add_fact(walk, &second, id, false);
    sides[0] = walk_side(walk, taken);
    struct state first = walk->state;

    walk->state = second;
    sides[1] = walk_side(walk, otherwise);
    bool both_come_back = !first.is_left && !walk->state.is_left;

    state_merge(walk, &walk->state, &first);
    state_clear(&first);
    if (both_come_back)
        walk->state.facts = before;
    if (both_come_back && walk->jumps + walk->returns != jumps)
        state_assume(walk, NULL, true);
    const struct value *value = either_value(walk, sides);

    return value ? value : value_other();
}
