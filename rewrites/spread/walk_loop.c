/* A loop's body is walked for one turn, of which nothing is known but the range of its counter. A
 * trial walk comes first, to find the variables that the loop assigns. */
#include "rewrites/spread/walk.h"

bool visit_holds(const struct visit *visit, const struct visit *inner)
{
    while (inner && inner != visit)
        inner = inner->parent;
    return inner == visit;
}

bool visit_changes(const struct outline *outline, const struct visit *visit, struct sum sum)
{
    return sum.is_lost || sum_loop(&outline->atoms, sum) >= visit->number;
}

/* "key == 1" and "key == 2", or the same of the tiling key. */
static bool are_other_cases(const struct atom *a, const struct atom *b)
{
    bool is_key = name_is_in(a->name, "TILING_KEY_IS");
    int64_t gap = 0;

    return a->name == b->name &&
           (is_key || (name_is_in(a->name, "==") && sum_equal(a->left, b->left))) &&
           sum_is_number(is_key ? sum_subtract(a->left, b->left) : sum_subtract(a->right, b->right),
                         &gap) &&
           gap != 0;
}

bool facts_exclude(const struct outline *outline, const struct fact *a, const struct fact *b)
{
    for (; a; a = a->before) {
        const struct atom *test = atom_at(&outline->atoms, a->test);

        for (const struct fact *other = test->loop ? NULL : b; other; other = other->before)
            if (a->test == other->test
                    ? a->holds != other->holds
                    : a->holds && other->holds &&
                          are_other_cases(test, atom_at(&outline->atoms, other->test)))
                return true;
    }
    return false;
}

static void restore(struct walk *walk, const struct state *state)
{
    state_clear(&walk->state);
    walk->state = state_copy(state);
}

/* Passes once through every part of the loop, and leaves the state as it was. */
static void try_loop(struct walk *walk, const struct syntax *loop)
{
    const struct syntax *const parts[] = {loop->condition, loop->body, loop->step};
    struct visit *outer = walk->visit;
    struct visit trial = {.number = outer ? outer->number : 0};
    struct state before = state_copy(&walk->state);

    walk->visit = &trial;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (syntax_is_expression(parts[i]))
            walk_expression(walk, parts[i]);
        else
            walk_statement(walk, parts[i]);
        restore(walk, &before);
    }
    walk->visit = outer;
    state_clear(&before);
}

/* The cells (guint) from outside the loop that it assigns, each once. */
static GArray *assigned_cells(struct walk *walk, const struct syntax *loop)
{
    struct frame frame = {walk->frame->call, walk->frame->result, {.is_left = true}};
    struct frame *own = walk->frame;
    GArray *cells = NULL;

    walk->frame = &frame;
    walk->written = g_array_new(FALSE, FALSE, sizeof(guint));
    try_loop(walk, loop);
    for (guint i = 0; i < walk->state.cells->len; i++) {
        bool is_assigned = false;

        EACH (const guint, index, walk->written)
            is_assigned |= *index == i;
        if (is_assigned)
            APPEND(&cells, &i);
    }
    g_clear_pointer(&walk->written, g_array_unref);
    state_clear(&frame.returned);
    walk->frame = own;
    return cells;
}

/* "for (i = last; i >= least; --i)", as the loop that goes the other way. */
static bool counts_down(const struct syntax *loop, struct counted_loop *counted)
{
    const struct syntax *test = loop->condition;

    if (!syntax_is(loop->step, SYNTAX_UNARY, "--") || !syntax_is(test, SYNTAX_BINARY, NULL) ||
        !name_is_in(test->name, "> >=") || !syntax_is(test->left, SYNTAX_NAME, NULL) ||
        !test->left->symbol || !syntax_equal(test->left, loop->step->left))
        return false;
    *counted = (struct counted_loop){
        .counter = test->left->symbol, .limit = test->right, .is_inclusive = test->name[1] == '='};
    EACH (const struct definition, definition, counted->counter->definitions)
        if (syntax_contains(loop->body, definition->at))
            return false;
    return true;
}

/* Gives the counter its range. False if the loop has no plain counter. */
static bool read_range(struct walk *walk, struct visit *visit, const struct state *before)
{
    struct counted_loop counted;
    bool is_rising = flow_counted_loop(visit->loop, &counted);
    bool is_counted = is_rising || counts_down(visit->loop, &counted);
    int cell = is_counted ? cell_named(walk, counted.counter) : -1;

    if (cell < 0 || counted.counter->kind != SYMBOL_LOCAL || counted.counter->type.is_reference ||
        counted.counter->type.kind != TYPE_INTEGER || counted.counter->type.is_pointer ||
        !syntax_contains(visit->loop->init, counted.counter->declaration))
        return false;
    struct atoms *atoms = &walk->outline->atoms;
    struct sum start = value_sum(AT(before->cells, struct cell, cell)->value);
    struct sum limit = value_sum(walk_expression(walk, counted.limit));

    visit->step = counted.step ? value_sum(walk_expression(walk, counted.step)) : sum_number(1);
    visit->first = is_rising ? start : sum_add(limit, sum_number(!counted.is_inclusive));
    visit->end = is_rising ? sum_add(limit, sum_number(counted.is_inclusive))
                           : sum_add(start, sum_number(1));
    if (!sum_at_most(atoms, NULL, sum_number(0), visit->step))
        visit->first = SUM_LOST;
    visit->counter =
        atom_new(atoms, visit->number, sum_at_most(atoms, NULL, sum_number(0), visit->first));
    atom_at(atoms, visit->counter)->least = visit->first;
    atom_at(atoms, visit->counter)->most[0] = sum_subtract(visit->end, sum_number(1));
    cell_at(walk, cell)->value = value_number(walk, sum_atom(visit->counter));
    return true;
}

static void walk_turn(struct walk *walk, struct visit *visit, const struct state *before)
{
    const struct syntax *loop = visit->loop;
    const struct state *outer_turn = walk->turn;
    struct state turn = state_copy(&walk->state);

    walk->turn = &turn;
    if (!read_range(walk, visit, before)) {
        if (loop->step)
            walk_expression(walk, loop->step);
        state_end_turn(walk);
        restore(walk, &turn);
        const struct value *test = loop->condition ? walk_expression(walk, loop->condition) : NULL;

        state_assume(walk, loop->kind == SYNTAX_DO ? NULL : test, true);
    }
    walk_statement(walk, loop->body);
    state_end_turn(walk);
    walk->turn = outer_turn;
    state_clear(&turn);
}

void walk_loop(struct walk *walk, const struct syntax *loop)
{
    if (walk->written) {
        try_loop(walk, loop);
        return;
    }
    struct outline *outline = walk->outline;
    unsigned jumps = walk->jumps, returns = walk->returns;
    g_autoptr(GArray) assigned = assigned_cells(walk, loop);
    struct state before = state_copy(&walk->state);
    struct visit *outer = walk->visit;
    struct visit *visit = g_new(struct visit, 1);

    *visit = (struct visit){.loop = loop,
                            .number = outline->visits->len + 1,
                            .parent = outer,
                            .call = walk->frame->call,
                            .facts = before.facts,
                            .first_access = LENGTH(outline->accesses),
                            .written = g_ptr_array_new()};
    g_ptr_array_add(outline->visits, visit);
    walk->visit = visit;
    EACH (const guint, index, assigned) {
        g_ptr_array_add(visit->written, (void *)cell_at(walk, (int)*index)->symbol);
        cell_forget(walk, (int)*index, visit);
    }
    walk_turn(walk, visit, &before);
    visit->end_access = LENGTH(outline->accesses);

    walk->visit = outer;
    walk->jumps = jumps;
    restore(walk, &before);
    state_clear(&before);
    EACH (const guint, index, assigned)
        cell_forget(walk, (int)*index, visit);
    if (walk->returns != returns)
        state_assume(walk, NULL, true);
}
