/* Walks entries, functions and their statements. */
#include "rewrites/spread/walk.h"

#include "checkers/facts/branches.h"
#include "rewrites/spread/aliases.h"

enum { MAX_STEPS = 100000 };

static bool has_methods(const struct symbol *class_symbol)
{
    struct syntax_list members = class_symbol->declaration->children;

    for (size_t i = 0; i < members.count; i++)
        if (members.items[i]->kind == SYNTAX_FUNCTION)
            return true;
    return false;
}

static void declare(struct walk *walk, const struct syntax *variable, const struct syntax *initial);

const struct symbol *constructed_class(const struct syntax *node)
{
    const struct symbol *named = syntax_is(node, SYNTAX_CALL, NULL) ? node->left->symbol : NULL;

    return named && named->kind == SYMBOL_CLASS ? named : NULL;
}

/* Members are known by their symbols, so only one object of a class may live at a time. */
void walk_construct(struct walk *walk, const struct symbol *class_symbol,
                    const struct syntax *initial)
{
    struct syntax_list members = class_symbol->declaration->children;
    struct syntax_list arguments = initial ? initial->arguments : (struct syntax_list){0};
    const struct syntax *constructor = NULL;

    if (class_symbol->declaration->arguments.count || cell_named(walk, class_symbol) >= 0 ||
        (initial && initial->kind != SYNTAX_LIST && constructed_class(initial) != class_symbol)) {
        walk_fail(walk);
        return;
    }
    cell_push(walk, class_symbol, NULL);
    for (size_t i = 0; i < members.count; i++) {
        const struct syntax *member = members.items[i];

        for (size_t j = 0; member->kind == SYNTAX_DECLARATION && j < member->arguments.count; j++)
            declare(walk, member->arguments.items[j], member->arguments.items[j]->right);
        if (member->kind != SYNTAX_FUNCTION || !member->symbol)
            continue;
        const struct syntax *defined = member->symbol->declaration;

        if (name_is_in(member->name, "~ operator") && defined->body &&
            defined->body->children.count)
            walk_fail(walk);
        if (name_is_in(member->name, class_symbol->name) &&
            member->arguments.count == arguments.count)
            constructor = defined;
    }
    if (constructor && constructor->body)
        walk_function(walk, constructor, arguments);
    else if (arguments.count)
        walk_fail(walk);
    walk->unused_object = class_symbol;
}

static const struct value *first_value(struct walk *walk, const struct syntax *variable,
                                       const struct value *initial)
{
    struct type type = variable->symbol->type;
    struct storage storage = {.symbol = variable->symbol};
    bool is_memory = type.kind >= TYPE_GLOBAL_TENSOR && type.kind <= TYPE_BUFFER;

    if (type.is_array && variable->symbol->kind != SYMBOL_PARAMETER)
        return is_memory || type.is_pointer
                   ? walk_fail(walk)
                   : value_storage(walk, storage, type, MAX(variable->arguments.count, 1));
    if (type.kind == TYPE_QUEUE)
        return initial || type.is_pointer ? walk_fail(walk)
                                          : value_new(walk, (struct value){.kind = VALUE_QUEUE});
    if (initial)
        return value_convert(walk, initial, type);
    if (type.kind == TYPE_BUFFER)
        return value_storage(walk, storage, type, 0);
    if (variable->parent->kind == SYNTAX_DECLARATION &&
        g_str_has_prefix(syntax_text(variable->parent), "GET_TILING_DATA"))
        return value_new(walk, (struct value){VALUE_RECORD, .sum = walk_unknown(walk, true)});
    return NULL;
}

/* The cell of a variable or parameter, which is not pushed yet. */
static struct cell bind(struct walk *walk, const struct syntax *variable,
                        const struct syntax *initial)
{
    const struct symbol *symbol = variable->symbol;
    int target = symbol && symbol->type.is_reference ? cell_of(walk, initial) : -1;

    if (target >= 0)
        return (struct cell){symbol, NULL, (guint)target + 1};
    const struct value *value = initial ? walk_expression(walk, initial) : NULL;

    if (symbol && symbol->type.is_reference && !symbol->type.is_const &&
        (!value || (value->kind != VALUE_VIEW && value->kind != VALUE_RECORD)))
        walk_fail(walk);
    return (struct cell){symbol, symbol ? first_value(walk, variable, value) : NULL, 0};
}

static void declare(struct walk *walk, const struct syntax *variable, const struct syntax *initial)
{
    struct type type = syntax_type(variable);

    if (!type.is_const && g_str_has_prefix(syntax_text(variable->parent), "static "))
        walk_fail(walk);
    if (type.kind == TYPE_CLASS && !type.is_pointer && !type.is_reference &&
        has_methods(type.symbol)) {
        walk->has_failed |= type.is_array;
        walk_construct(walk, type.symbol, initial);
        return;
    }
    struct cell cell = bind(walk, variable, initial);

    APPEND(&walk->state.cells, &cell);
}

static const char *owner_name(const struct syntax *function)
{
    return function->symbol->owner ? function->symbol->owner->name : "-";
}

/* Which overload or specialisation a call means is not known. */
static bool has_namesake(const struct syntax *function)
{
    struct syntax_list functions = source_nodes(function->file->model, SYNTAX_FUNCTION);

    for (size_t i = 0; i < functions.count; i++) {
        const struct syntax *other = functions.items[i];

        if (other != function && other->body && other->symbol && syntax_is_kernel(other) &&
            name_is_in(other->name, function->name) &&
            name_is_in(owner_name(other), owner_name(function)) &&
            other->arguments.count == function->arguments.count)
            return true;
    }
    return false;
}

/* Its parameters are the cells above `result`. */
static const struct value *run_body(struct walk *walk, const struct syntax *function, guint result)
{
    struct frame frame = {++walk->calls, result, {.is_left = true}};
    struct walk caller = *walk;

    if (!function->body || has_namesake(function) || has_other_branch(function) ||
        walk->depth >= MAX_CALL_DEPTH)
        walk_fail(walk);
    walk->frame = &frame;
    walk->depth++;
    for (size_t i = 0; function->init && i < function->init->arguments.count; i++)
        walk_expression(walk, function->init->arguments.items[i]);
    walk_statement(walk, function->body);
    g_array_set_size(walk->state.cells, result + 1);
    state_merge(walk, &walk->state, &frame.returned);
    state_clear(&frame.returned);
    const struct value *value = cell_read(walk, (int)result);

    g_array_set_size(walk->state.cells, result);
    walk->state.facts = caller.state.facts;
    walk->frame = caller.frame;
    walk->depth = caller.depth;
    walk->jumps = caller.jumps;
    walk->returns = caller.returns;
    return value;
}

const struct value *walk_function(struct walk *walk, const struct syntax *function,
                                  struct syntax_list arguments)
{
    g_autoptr(GArray) parameters = NULL;
    struct type result = function->symbol->type;

    if (arguments.count > function->arguments.count || (result.is_reference && !result.is_const))
        return walk_fail(walk);
    for (size_t i = 0; i < function->arguments.count; i++) {
        const struct syntax *parameter = function->arguments.items[i];
        const struct syntax *argument = i < arguments.count ? arguments.items[i] : parameter->right;
        struct type type = syntax_type(parameter);

        if (!argument || (type.kind == TYPE_CLASS && has_methods(type.symbol) &&
                          !type.is_reference && !type.is_pointer))
            return walk_fail(walk);
        struct cell cell = bind(walk, parameter, argument);

        APPEND(&parameters, &cell);
    }
    guint first = walk->state.cells->len;

    cell_push(walk, function->symbol, NULL);
    EACH (const struct cell, cell, parameters)
        APPEND(&walk->state.cells, cell);
    return run_body(walk, function, first);
}

static void walk_return(struct walk *walk, const struct syntax *statement)
{
    int result = (int)walk->frame->result;

    if (statement->left) {
        const struct value *value = walk_expression(walk, statement->left);

        value = value_convert(walk, value, cell_at(walk, result)->symbol->type);
        cell_at(walk, result)->value = value;
    }
    for (const struct visit *visit = walk->visit; visit && visit->call == walk->frame->call;
         visit = visit->parent)
        ((struct visit *)visit)->leaves_early = true;
    struct state leaving = state_copy(&walk->state);
    struct state *returned = &walk->frame->returned;
    bool is_first = returned->is_left;

    g_array_set_size(leaving.cells, (guint)result + 1);
    state_merge(walk, returned, &leaving);
    state_clear(&leaving);
    /* What holds at one return need not hold at another. */
    if (!is_first) {
        struct fact unknown = {sum_as_atom(walk_unknown(walk, true)), true, NULL};

        returned->facts = walk_keep(walk, &unknown, sizeof unknown);
    }
    walk->state.is_left = true;
    walk->returns++;
}

static void walk_jump(struct walk *walk, const struct syntax *statement)
{
    if (!walk->visit || syntax_is(statement, SYNTAX_JUMP, "goto")) {
        walk_fail(walk);
        return;
    }
    walk->visit->leaves_early |= syntax_is(statement, SYNTAX_JUMP, "break");
    state_end_turn(walk);
    walk->state.is_left = true;
    walk->jumps++;
}

static void run_statement(struct walk *walk, const struct syntax *statement)
{
    guint scope = walk->state.cells->len;

    switch (statement->kind) {
    case SYNTAX_DECLARATION:
        for (size_t i = 0; i < statement->arguments.count; i++)
            declare(walk, statement->arguments.items[i], statement->arguments.items[i]->right);
        return;
    case SYNTAX_BLOCK:
        for (size_t i = 0; i < statement->children.count; i++)
            walk_statement(walk, statement->children.items[i]);
        break;
    case SYNTAX_STATEMENT:
        if (statement->left)
            walk_expression(walk, statement->left);
        break;
    case SYNTAX_IF:
        walk_statement(walk, statement->init);
        walk_branches(walk, walk_expression(walk, statement->condition), statement->body,
                      statement->otherwise);
        break;
    case SYNTAX_FOR:
    case SYNTAX_WHILE:
    case SYNTAX_DO:
        walk_statement(walk, statement->init);
        walk_loop(walk, statement);
        break;
    case SYNTAX_RETURN:
        walk_return(walk, statement);
        break;
    case SYNTAX_JUMP:
        walk_jump(walk, statement);
        break;
    case SYNTAX_ALIAS:
    case SYNTAX_MACRO:
        break;
    default:
        walk_fail(walk);
    }
    g_array_set_size(walk->state.cells, scope);
}

void walk_statement(struct walk *walk, const struct syntax *statement)
{
    walk->has_failed |= ++walk->steps > MAX_STEPS;
    if (!statement || walk->has_failed || walk->state.is_left)
        return;
    if (walk->written) {
        run_statement(walk, statement);
        return;
    }
    struct outline *outline = walk->outline;
    struct step first = {statement,
                         walk->step,
                         walk->visit,
                         walk->state.facts,
                         LENGTH(outline->accesses),
                         .scope = walk->state.cells->len,
                         .starts_idle = state_is_idle(&walk->state)};
    struct step *step = walk_keep(walk, &first, sizeof first);

    g_ptr_array_add(outline->steps, step);
    walk->step = step;
    run_statement(walk, statement);
    walk->step = step->outer;
    step->end_access = LENGTH(outline->accesses);
    step->ends_idle = state_is_idle(&walk->state);
}

static const struct value *entry_argument(struct walk *walk, const struct symbol *parameter)
{
    if (parameter->type.is_pointer)
        return value_storage(walk, (struct storage){parameter, .is_global = true}, parameter->type,
                             1);
    if (parameter->type.kind == TYPE_INTEGER)
        return value_number(walk, passed_size(&walk->outline->atoms, parameter));
    if (parameter->type.kind == TYPE_FLOAT)
        return value_other();
    return value_new(walk, (struct value){VALUE_RECORD, .sum = walk_unknown(walk, true)});
}

static bool walk_entry(struct outline *outline, const struct syntax *entry)
{
    struct walk walk = {.outline = outline,
                        .entry = entry->symbol,
                        .state.cells = g_array_new(FALSE, TRUE, sizeof(struct cell))};

    cell_push(&walk, entry->symbol, NULL);
    for (size_t i = 0; i < entry->arguments.count; i++) {
        const struct symbol *parameter = entry->arguments.items[i]->symbol;

        if (parameter)
            cell_push(&walk, parameter, entry_argument(&walk, parameter));
    }
    run_body(&walk, entry, 0);
    state_clear(&walk.state);
    return !walk.has_failed && !outline->atoms.is_full;
}

static void visit_free(void *visit)
{
    g_ptr_array_unref(((struct visit *)visit)->written);
    g_free(visit);
}

static struct outline *outline_new(const struct source_model *model, bool is_one_block)
{
    struct syntax_list functions = source_nodes(model, SYNTAX_FUNCTION);
    struct outline *outline = g_new(struct outline, 1);
    bool is_known = !LENGTH(source_gaps(model)) &&
                    !is_named_in_other_branch(
                        model, "GetBlockIdx GetBlockNum DataCopy DataCopyPad SetValue for");

    *outline = (struct outline){.is_one_block = is_one_block,
                                .visits = g_ptr_array_new_with_free_func(visit_free),
                                .steps = g_ptr_array_new(),
                                .block_calls = g_ptr_array_new(),
                                .first_calls = g_ptr_array_new(),
                                .memory = g_ptr_array_new_with_free_func(g_free)};
    outline->block_index = atom_new(&outline->atoms, 0, true);
    for (size_t i = 0; is_known && i < functions.count; i++)
        if (functions.items[i]->body && functions.items[i]->symbol->is_entry)
            is_known = walk_entry(outline, functions.items[i]);
    if (!is_known || output_may_have_alias(outline, model))
        g_clear_pointer(&outline, outline_free);
    return outline;
}

struct outline *outline_of(const struct source_model *model)
{
    return outline_new(model, false);
}

struct outline *outline_of_one_block(const struct source_model *model)
{
    return outline_new(model, true);
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    g_array_unref(outline->atoms.list);
    g_clear_pointer(&outline->accesses, g_array_unref);
    g_clear_pointer(&outline->readings, g_array_unref);
    g_clear_pointer(&outline->advances, g_array_unref);
    g_ptr_array_unref(outline->visits);
    g_ptr_array_unref(outline->steps);
    g_ptr_array_unref(outline->block_calls);
    g_ptr_array_unref(outline->first_calls);
    g_ptr_array_unref(outline->memory);
    g_free(outline);
}
