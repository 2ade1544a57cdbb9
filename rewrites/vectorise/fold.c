/* Calls and branches. Those without loops are folded into formulas, with a choice where they
 * branch. A function with loops is written out in the caller's place. */
#include "rewrites/vectorise/reader.h"

/* What runs after a statement, within `root`; NULL at its end. */
static const struct syntax *next_after(const struct syntax *statement, const struct syntax *root)
{
    for (; statement != root; statement = statement->parent) {
        const struct syntax *parent = statement->parent;

        if (parent->kind == SYNTAX_BLOCK && statement->position + 1 < parent->children.count)
            return parent->children.items[statement->position + 1];
    }
    return NULL;
}

static bool has_exit(const struct syntax *code)
{
    EACH_NODE (node, code)
        if (node->kind == SYNTAX_RETURN || node->kind == SYNTAX_JUMP)
            return true;
    return false;
}

static const struct pending *counterpart(const struct state *state, const struct pending *pending)
{
    for (size_t i = 0; i < state->count; i++) {
        const struct pending *other = &state->pending[i];

        if (pending->variable ? other->variable == pending->variable
                              : other->store.node && is_same_access(other->store, pending->store))
            return other;
    }
    return NULL;
}

/* What a branch leaves where only the other one changes something. An element of GM cannot be
 * written back as it was: it may belong to another core. */
static const struct formula *unchanged(struct reader *reader, const struct pending *pending)
{
    struct element_access access;

    if (pending->variable)
        return read_variable(reader, pending->variable);
    element_access_of(pending->store.node, &access);
    return access.is_global ? NULL : read_load(reader, pending->store);
}

/* The reader's state is still the one from before the branches. */
static bool merge(struct reader *reader, const struct test *test, const struct state sides[2])
{
    struct state merged = {0};

    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            const struct pending *own = &sides[side].pending[i];
            const struct pending *other = counterpart(&sides[!side], own);

            if (other ? side == 1 : own->variable && own->variable->kind == VARIABLE_FOLDED)
                continue;
            const struct formula *formulas[2];

            formulas[side] = own->formula;
            formulas[!side] = other ? other->formula : unchanged(reader, own);
            if (merged.count == MOST_PENDING)
                return false;
            merged.pending[merged.count] = *own;
            merged.pending[merged.count].formula =
                test_choose(reader, test, formulas[0], formulas[1]);
            if (!merged.pending[merged.count++].formula &&
                !(own->variable && own->variable->kind == VARIABLE_FOLDED))
                return false;
        }
    }
    merged.result = test_choose(reader, test, sides[0].result, sides[1].result);
    *reader->state = merged;
    return true;
}

static bool fold_from(struct reader *reader, struct expression from, const struct syntax *root);

/* With `root`, each side goes on to the end of that. */
static bool fold_if(struct reader *reader, struct expression branch, const struct syntax *root)
{
    const struct syntax *node = branch.node;
    const struct test *test =
        node->init ? NULL : read_test(reader, part_of(branch, node->condition));
    const struct syntax *starts[2] = {
        node->body, node->otherwise || !root ? node->otherwise : next_after(node, root)};
    struct state *before = reader->state;
    struct state sides[2] = {*before, *before};
    bool is_read = test;

    for (int side = 0; side < 2 && is_read; side++) {
        reader->state = &sides[side];
        test_governs(reader, test, 1);
        is_read = fold_from(reader, part_of(branch, starts[side]), root ? root : starts[side]);
        test_governs(reader, test, -1);
    }
    reader->state = before;
    return is_read && merge(reader, test, sides);
}

static bool fold_from(struct reader *reader, struct expression from, const struct syntax *root)
{
    for (const struct syntax *node = from.node; node;) {
        struct expression statement = part_of(from, node);
        bool is_read = node->kind == SYNTAX_BLOCK;

        if (--reader->work_left < 0 || node->in_macro)
            return false;
        if (node->kind == SYNTAX_BLOCK && node->children.count) {
            node = node->children.items[0];
            continue;
        }
        if (node->kind == SYNTAX_RETURN) {
            const struct syntax *function = function_of(node);

            if (root == function->body && node->left)
                reader->state->result =
                    read_as(reader, part_of(from, node->left),
                            number_type_of(reader->kernel->source, function->symbol->type));
            return reader->state->result;
        }
        if (node->kind == SYNTAX_JUMP)
            return syntax_is(node, SYNTAX_JUMP, "continue") && syntax_is_loop(root->parent);
        if (node->kind == SYNTAX_IF && has_exit(node))
            return fold_if(reader, statement, root);
        if (node->kind == SYNTAX_IF)
            is_read = fold_if(reader, statement, NULL);
        else if (node->kind == SYNTAX_DECLARATION)
            is_read = read_declaration(reader, statement);
        else if (node->kind == SYNTAX_STATEMENT)
            is_read = !node->left || is_debug_check(node) ||
                      read_change(reader, part_of(from, node->left));
        if (!is_read)
            return false;
        node = next_after(node, root);
    }
    return true;
}

static bool act_pending(struct reader *reader, const struct pending *pending,
                        const struct formula *formula, const struct syntax *statement)
{
    return pending->variable ? act_assign(reader, pending->variable, formula, statement)
                             : act_store(reader, pending->store, formula, statement);
}

/* Is it declared beside the branch, and not used after it? */
static bool ends_with(const struct variable *variable, const struct syntax *branch)
{
    struct syntax_list uses = variable->symbol->uses;

    for (size_t i = 0; i < uses.count && branch; i++)
        if (uses.items[i]->start >= branch->end)
            return false;
    return branch && variable->symbol->kind == SYMBOL_LOCAL &&
           variable->symbol->declaration->parent->parent == branch->parent;
}

/* All formulas read the old values, so all but the last are held until that one is done. */
static bool commit(struct reader *reader, const struct state *state, const struct syntax *statement)
{
    const struct pending *changes[MOST_PENDING];
    const struct formula *held[MOST_PENDING];
    size_t count = 0;

    for (size_t i = 0; i < state->count; i++)
        if (!state->pending[i].variable || (state->pending[i].variable->kind != VARIABLE_FOLDED &&
                                            !ends_with(state->pending[i].variable, statement)))
            changes[count++] = &state->pending[i];
    for (size_t i = 0; i < count; i++) {
        const struct formula *formula = held[i] = changes[i]->formula;

        if (i + 1 == count)
            break;
        struct tile_variable *hold = KEEP(reader, struct tile_variable,
                                          .axes = formula->axes ? formula->axes : reader->open);

        held[i] = formula_keep(reader, (struct formula){OP_TILE, hold->axes, .variable = hold});
        reader_act(reader, (struct action){ACTION_DECLARE, .variable = hold, .formula = formula});
        if (formula->carries || !held[i])
            return false;
    }
    for (size_t i = count; i-- > 0;) {
        if (!act_pending(reader, changes[i], held[i], count == 1 ? statement : NULL))
            return false;
        if (i + 1 < count)
            reader_act(reader, (struct action){ACTION_RELEASE, .variable = held[i]->variable});
    }
    return true;
}

bool fold_branch(struct reader *reader, struct expression branch, bool with_rest)
{
    struct state state = {0};
    guint variables = reader->variables->len;

    reader->state = &state;
    bool is_read = (with_rest || !has_exit(branch.node)) &&
                   fold_if(reader, branch, with_rest ? branch.node->parent : NULL);

    reader->state = NULL;
    is_read = is_read && commit(reader, &state, with_rest ? NULL : branch.node);
    g_ptr_array_set_size(reader->variables, (int)variables);
    return is_read;
}

/* A parameter of a function that is written out ahead of the branches that are being folded. Its
 * value is read in their state, and has to stand without it. */
static bool declare_ahead(struct reader *reader, struct expression declared,
                          struct expression value)
{
    struct state *state = reader->state;
    unsigned varies = variation(reader, value);

    if (is_float32(type_of(reader, declared.node)) && varies & ALONG_BOTH &&
        !declared.node->symbol->type.is_reference)
        return declare_tile(reader, declared, value, 0);
    EACH_NODE (node, value.node)
        if (variable_named(reader, part_of(value, node)))
            return false;
    reader->state = NULL;
    bool is_declared = !varies && declare_variable(reader, declared, value);

    reader->state = state;
    return is_declared;
}

typedef bool declarer(struct reader *reader, struct expression declared, struct expression value);

static const struct frame *enter(struct reader *reader, struct expression call, declarer *declare)
{
    const struct syntax *function = call.node->symbol->declaration;
    const struct frame *frame =
        KEEP(reader, struct frame, call.node, call.frame, call.frame ? call.frame->depth + 1 : 1);

    if (!function->body || frame->depth > MOST_FRAMES || !sees_the_same_names(reader, frame) ||
        function->arguments.count != call.node->arguments.count)
        return NULL;
    for (size_t i = 0; i < function->template_arguments.count; i++)
        if (function->template_arguments.items[i]->symbol &&
            function->template_arguments.items[i]->symbol->owner == function->symbol)
            return NULL;
    for (size_t i = 0; i < function->arguments.count; i++)
        if (!function->arguments.items[i]->symbol ||
            !declare(reader, (struct expression){function->arguments.items[i], frame},
                     part_of(call, call.node->arguments.items[i])))
            return NULL;
    g_ptr_array_add(reader->nest->inlined, (void *)call.node);
    return frame;
}

static const struct formula *fold_call(struct reader *reader, struct expression call)
{
    struct state *before = reader->state;
    struct state state = before ? *before : (struct state){0};
    const struct syntax *body = call.node->symbol->declaration->body;
    guint variables = reader->variables->len;

    state.result = NULL;
    reader->state = &state;
    const struct frame *frame = enter(reader, call, declare_variable);
    bool is_read = frame && fold_from(reader, (struct expression){body, frame}, body);

    reader->state = before;
    g_ptr_array_set_size(reader->variables, (int)variables);
    return is_read ? state.result : NULL;
}

static size_t count_returns(const struct syntax *body)
{
    size_t count = 0;

    EACH_NODE (node, body)
        count += node->kind == SYNTAX_RETURN;
    return count;
}

/* Under a condition, it runs for all lanes, before the statement that has the condition. */
static const struct formula *write_call_out(struct reader *reader, struct expression call)
{
    const struct syntax *body = call.node->symbol->declaration->body;
    const struct syntax *last = body->children.items[body->children.count - 1];
    struct syntax_list work = {body->children.items, body->children.count - 1};
    struct state *state = reader->state;
    int conditions = reader->conditions;
    bool was_ahead = reader->is_ahead;
    const struct frame *frame =
        last->kind == SYNTAX_RETURN && count_returns(body) == 1
            ? enter(reader, call, state || conditions ? declare_ahead : declare_variable)
            : NULL;

    reader->state = NULL;
    reader->conditions = 0;
    reader->is_ahead |= state || conditions;
    const struct formula *result =
        frame && read_statements(reader, work, frame)
            ? read_as(reader, (struct expression){last->left, frame}, type_of(reader, call.node))
            : NULL;

    reader->state = state;
    reader->conditions = conditions;
    reader->is_ahead = was_ahead;
    return result;
}

/* Folding forgets the variables, so the tiles that the result does not need are given back now. */
static void release_all_but(struct reader *reader, guint first, const struct tile_variable *kept)
{
    for (guint i = first; i < reader->variables->len; i++) {
        struct variable *variable = reader->variables->pdata[i];

        if (variable->kind == VARIABLE_TILE && !variable->is_released && variable->tile != kept) {
            variable->is_released = true;
            reader_act(reader, (struct action){ACTION_RELEASE, .variable = variable->tile});
        }
    }
}

const struct formula *read_call(struct reader *reader, struct expression call)
{
    const struct syntax *body = call.node->symbol->declaration->body;
    struct mark mark = reader_mark(reader);
    const struct formula *result = fold_call(reader, call);
    bool is_ahead = reader->state || reader->conditions;

    if (result || !body || !body->children.count ||
        (is_ahead && (reader->promises || !is_pure_function(call.node->symbol) ||
                      variation(reader, call) & (HAS_EFFECT | DIVIDES | READS_CARRIED))))
        return result;
    reader_undo(reader, mark);
    result = write_call_out(reader, call);
    if (is_ahead && result && result->op == OP_TILE)
        release_all_but(reader, mark.variables, result->variable);
    return result;
}

bool read_void_call(struct reader *reader, struct expression call)
{
    const struct syntax *body = call.node->symbol->declaration->body;
    const struct frame *frame =
        count_returns(body) == 0 ? enter(reader, call, declare_variable) : NULL;

    return frame && read_statements(reader, body->children, frame);
}
