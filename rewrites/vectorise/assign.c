/* Declarations and assignments. An assignment to a variable from outside an axis must be a sum, a
 * maximum or a minimum. */
#include "rewrites/vectorise/reader.h"

#include "rewrites/vectorise/cost.h"

static bool holds_floats(struct number_type type)
{
    return is_real(type) || is_bool(type);
}

static bool is_old_value(const struct formula *formula, const struct variable *variable)
{
    if (formula->op == OP_REPEAT)
        formula = formula->in[0];
    return formula->carries == variable && (formula->op == OP_SCALAR || formula->op == OP_TILE);
}

/* What a formula adds to the variable's old value. */
static const struct formula *addend(struct reader *reader, const struct formula *formula,
                                    const struct variable *variable)
{
    if (--*reader->steps_left < 0)
        return NULL;
    if (is_old_value(formula, variable))
        return formula_scalar(reader, "0.0f");
    if (formula->op == OP_REPEAT)
        return addend(reader, formula->in[0], variable);
    if (formula->op == OP_SELECT && !formula->in[0]->carries && !formula->in[1]->carries)
        return formula_select(reader, formula->text,
                              (const struct formula *[]){formula->in[0], formula->in[1],
                                                         addend(reader, formula->in[2], variable),
                                                         addend(reader, formula->in[3], variable)});
    if (formula->op != OP_ADD && formula->op != OP_SUBTRACT)
        return NULL;
    bool is_second = formula->op == OP_ADD && !formula->in[0]->carries;
    const struct formula *sum = formula->in[is_second];
    const struct formula *term = formula->in[!is_second];

    if (term->carries)
        return NULL;
    if (!is_old_value(sum, variable))
        return formula_binary(reader, formula->op, addend(reader, sum, variable), term);
    return formula->op == OP_ADD
               ? term
               : formula_binary(reader, OP_MULTIPLY, term, formula_scalar(reader, "-1.0f"));
}

/* "v > m ? v : m" passes over NaN. So does the largest of that choice over all lanes. */
static enum reduction extreme_of(const struct formula *formula, const struct variable *variable)
{
    if (formula->op != OP_SELECT || formula->text[0] == 'E' ||
        !is_old_value(formula->in[3], variable) || formula->in[2]->carries)
        return REDUCTION_NONE;
    for (int side = 0; side < 2; side++)
        if (formulas_equal(formula->in[side], formula->in[2]) &&
            is_old_value(formula->in[!side], variable))
            return (formula->text[0] == 'G') == (side == 0) ? REDUCTION_MAX : REDUCTION_MIN;
    return REDUCTION_NONE;
}

static bool act_reduction(struct reader *reader, struct variable *variable,
                          const struct formula *formula, const struct syntax *statement)
{
    enum reduction kind = extreme_of(formula, variable);
    const struct formula *neutral = kind ? formula->in[3] : formula_scalar(reader, "0.0f");
    const struct formula *terms = kind ? formula : addend(reader, formula, variable);

    kind = kind ? kind : REDUCTION_SUM;
    if (!terms || !is_float32(type_of(reader, variable->symbol->declaration)) ||
        (variable->reduction && variable->reduction != kind))
        return false;
    variable->reduction = kind;
    terms = formula_repeat(reader, terms, reader->open);
    if (terms && !ranges_equal(reader->ranges, variable->ranges))
        terms = formula_keep(
            reader, (struct formula){OP_MASK, reader->open,
                                     .in = {terms, formula_repeat(reader, neutral, reader->open)},
                                     .ranges = reader->ranges});
    if (terms && reader->open == ALONG_BOTH)
        terms = formula_keep(
            reader, (struct formula){OP_REDUCE, ALONG_OUTER, .in = {terms}, .reduction = kind});
    if (!terms)
        return false;
    if (!variable->open) {
        reader_act(reader, (struct action){ACTION_TOTAL, variable->name, statement,
                                           .formula = terms, .reduction = kind});
        return true;
    }
    if (variable->kind != VARIABLE_TILE) {
        variable_widen(reader, variable->symbol, ALONG_OUTER);
        return reader->must_restart;
    }
    if (kind == REDUCTION_SUM)
        terms = formula_binary(reader, OP_ADD, read_variable(reader, variable), terms);
    reader_act(reader, (struct action){ACTION_ASSIGN, .statement = statement,
                                       .variable = variable->tile, .formula = terms});
    return terms;
}

bool act_assign(struct reader *reader, struct variable *variable, const struct formula *formula,
                const struct syntax *statement)
{
    if (!formula)
        return false;
    if (reader->open != variable->open)
        return act_reduction(reader, variable, formula, statement);
    struct action assign = {ACTION_ASSIGN, .statement = statement, .variable = variable->tile};
    unsigned axes = formula->axes;

    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (reader->ranges.of[axis] != variable->ranges.of[axis]) {
            assign.ranges.of[axis] = reader->ranges.of[axis];
            axes |= 1U << axis;
        }
    }
    if (axes & ~variable->axes || variable->kind != VARIABLE_TILE) {
        variable_widen(reader, variable->symbol, axes ? axes : reader->open);
        return reader->must_restart;
    }
    assign.formula = formula_repeat(reader, formula, variable->axes);
    reader_act(reader, assign);
    return assign.formula && !formula->carries;
}

static bool add_pending(struct reader *reader, struct variable *variable, struct expression store,
                        const struct formula *formula)
{
    struct state *state = reader->state;
    size_t i = 0;

    while (i < state->count && !(variable ? state->pending[i].variable == variable
                                          : state->pending[i].store.node &&
                                                is_same_access(state->pending[i].store, store)))
        i++;
    if (i == MOST_PENDING)
        return false;
    state->pending[i] = (struct pending){variable, store, formula};
    state->count = MAX(state->count, i + 1);
    return true;
}

static bool read_store(struct reader *reader, struct expression change,
                       struct element_access *access)
{
    struct expression target = part_of(change, access->node);
    struct number_type type = number_type_of(reader->kernel->source, syntax_type(access->tensor));
    bool is_plain = change.node->kind != SYNTAX_ASSIGN || g_str_equal(change.node->name, "=");
    struct mark mark = reader_mark(reader);

    if (is_plain && !reader->state && read_move(reader, target))
        return true;
    if (!reader->state)
        reader_undo(reader, mark);
    const struct formula *formula =
        is_plain ? read_as(reader, part_of(change, stored_value(access)), type)
                 : read_update(reader, change, read_load(reader, target));

    return reader->state
               ? formula && !reader->promises && add_pending(reader, NULL, target, formula)
               : act_store(reader, target, formula, change.node->parent);
}

/* One that is done once for all lanes, as it stands. An index may move on by as much in each. */
static bool is_scalar_change(const struct reader *reader, struct expression change,
                             const struct variable *variable)
{
    return !reader->state && variable->kind == VARIABLE_SCALAR && variable->open == reader->open &&
           ranges_equal(variable->ranges, reader->ranges) &&
           !(variation(reader, part_of(change, change.node->right)) & NOT_UNIFORM) &&
           (!variable->axes || name_is_in(change.node->name, "+= -= ++ --"));
}

bool read_change(struct reader *reader, struct expression change)
{
    const struct syntax *node = change.node;
    bool is_assignment = node->kind == SYNTAX_ASSIGN;
    struct element_access access;

    if (element_access_of(is_assignment ? node->left : node, &access))
        return access.is_write && read_store(reader, change, &access);
    if (!is_assignment && !(node->kind == SYNTAX_UNARY && name_is_in(node->name, "++ --")))
        return false;
    struct variable *variable = variable_named(reader, part_of(change, node->left));
    struct number_type type = type_of(reader, node->left);

    if (!variable || variable->kind == VARIABLE_ALIAS || variable->kind == VARIABLE_COUNTER)
        return false;
    if (is_scalar_change(reader, change, variable)) {
        reader_act(reader, (struct action){ACTION_LINE,
                                           internf("%s;", spell_lines(reader, change, node->end)),
                                           .cycles = scalar_cycles(reader->kernel, node)});
        return note_scalar_work(reader, change);
    }
    if (is_position(type) && reader->state && variable->kind == VARIABLE_SCALAR &&
        !variable->axes && variable->open == reader->open)
        variable_widen(reader, variable->symbol, reader->open);
    if (!is_assignment || !(holds_floats(type) || variable->kind == VARIABLE_TILE))
        return false;
    const struct formula *formula =
        g_str_equal(node->name, "=") ? read_as(reader, part_of(change, node->right), type)
                                     : read_update(reader, change, read_variable(reader, variable));

    return reader->state ? formula && add_pending(reader, variable, (struct expression){0}, formula)
                         : act_assign(reader, variable, formula, node->parent);
}

static bool is_small_integer(const struct syntax *node)
{
    if (syntax_is(node, SYNTAX_UNARY, "-"))
        node = node->left;
    return node->kind == SYNTAX_LITERAL && strspn(node->name, "0123456789") == strlen(node->name) &&
           constant_of(node) <= INT8_MAX;
}

/* "int sign = x < 0 ? -1 : 1;" */
static bool is_sign_choice(const struct reader *reader, struct expression declared,
                           struct expression value)
{
    return type_of(reader, declared.node).dtypes == DTYPE_BIT(OPTIM_INT32) &&
           declared.node->symbol->kind == SYMBOL_LOCAL &&
           LENGTH(declared.node->symbol->definitions) == 1 &&
           syntax_is(value.node, SYNTAX_CONDITIONAL, NULL) && is_small_integer(value.node->left) &&
           is_small_integer(value.node->right) && variation(reader, value) & READS_TILE;
}

bool declare_tile(struct reader *reader, struct expression declared, struct expression value,
                  unsigned shape)
{
    const struct symbol *symbol = declared.node->symbol;
    bool is_factor = is_sign_choice(reader, declared, value);
    const struct formula *formula = is_factor ? read_choice(reader, value)
                                    : value.node
                                        ? read_as(reader, value, type_of(reader, declared.node))
                                        : NULL;

    if (value.node && (!formula || formula->carries))
        return false;
    struct variable *variable = variable_add(reader, VARIABLE_TILE, symbol, declared.frame);

    variable->is_factor = is_factor;
    variable->axes = (shape | (formula ? formula->axes : 0)) & reader->open;
    variable->axes = variable->axes ? variable->axes : reader->open;
    if (symbol->kind == SYMBOL_PARAMETER && !variable->is_mutable && formula &&
        formula->op == OP_TILE && formula->axes == variable->axes) {
        variable->tile = formula->variable;
        variable->name = formula->variable->name;
        variable->is_released = true;
        return true;
    }
    variable->name = shape & SHAPE_READ_IN_REST ? reader_fresh_name(reader, symbol->name, "tile")
                                                : reader_name(reader, symbol->name, declared.frame);
    variable->tile = KEEP(reader, struct tile_variable, variable->name, variable->axes);
    formula = formula_repeat(reader, formula, variable->axes);
    reader_act(reader, (struct action){ACTION_DECLARE, .statement = declared.node->parent,
                                       .variable = variable->tile, .formula = formula});
    return formula || !value.node;
}

static bool declare_alias(struct reader *reader, struct expression declared,
                          struct expression value)
{
    struct variable *variable =
        variable_add(reader, VARIABLE_ALIAS, declared.node->symbol, declared.frame);

    variable->value = value;
    return value.node && !variable->is_mutable;
}

bool is_linear(const struct reader *reader, struct expression value)
{
    struct stride stride;

    return !(variation(reader, value) & (NOT_UNIFORM & ~ALONG_BOTH)) &&
           stride_along(reader, value, OUTER, &stride) &&
           stride_along(reader, value, INNER, &stride);
}

bool declare_variable(struct reader *reader, struct expression declared, struct expression value)
{
    const struct symbol *symbol = declared.node->symbol;
    struct number_type type = type_of(reader, declared.node);
    unsigned shape = GPOINTER_TO_UINT(g_hash_table_lookup(reader->shapes, symbol));
    unsigned varies = variation(reader, value);
    bool is_parameter = symbol->kind == SYMBOL_PARAMETER;
    bool is_view =
        symbol->type.kind == TYPE_GLOBAL_TENSOR || symbol->type.kind == TYPE_LOCAL_TENSOR;

    /* A reference is read as a copy, so nothing may change what it refers to. */
    bool is_copy =
        !symbol->type.is_reference || is_view ||
        (symbol->type.is_const && (is_parameter || !(varies & (READS_MUTABLE | READS_MEMORY))));

    if (symbol->type.is_array || !is_copy || varies & HAS_EFFECT)
        return false;
    if (is_bool(type) && varies & ALONG_BOTH && !(shape & ALONG_BOTH) &&
        !(varies & (READS_TILE | READS_MEMORY | READS_MUTABLE | READS_CARRIED)))
        return declare_alias(reader, declared, value);
    if (holds_floats(type) && reader->state) {
        const struct formula *formula = value.node ? read_as(reader, value, type) : NULL;

        return (formula || !value.node) &&
               add_pending(reader, variable_add(reader, VARIABLE_FOLDED, symbol, declared.frame),
                           (struct expression){0}, formula);
    }
    if ((holds_floats(type) && (varies & NOT_UNIFORM || shape & reader->open)) ||
        (!reader->state &&
         ((is_position(type) && shape & reader->open) || is_sign_choice(reader, declared, value) ||
          (is_byte(type) && varies & ALONG_BOTH))))
        return declare_tile(reader, declared, value, shape);
    if (!is_linear(reader, value))
        return false;
    if (reader->state || is_parameter)
        return !(varies & READS_MEMORY && !reader->state) && declare_alias(reader, declared, value);
    if (!note_scalar_work(reader, value))
        return false;
    struct variable *variable = variable_add(reader, VARIABLE_SCALAR, symbol, declared.frame);

    variable->value = value;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        struct stride stride;

        if (stride_along(reader, value, axis, &stride) && stride.times != 0)
            variable->axes |= 1U << axis;
    }
    variable->name = reader_name(reader, symbol->name, declared.frame);
    return is_linear(reader, declared);
}

bool read_declaration(struct reader *reader, struct expression declaration)
{
    struct syntax_list list = declaration.node->arguments;
    size_t scalars = 0;

    for (size_t i = 0; i < list.count; i++) {
        const struct syntax *value = list.items[i]->right;

        if (syntax_is(value, SYNTAX_LIST, NULL) && !value->left && value->arguments.count == 1)
            value = value->arguments.items[0];
        if (!list.items[i]->symbol || !declare_variable(reader, part_of(declaration, list.items[i]),
                                                        part_of(declaration, value)))
            return false;
        scalars +=
            variable_named(reader, part_of(declaration, list.items[i]))->kind == VARIABLE_SCALAR;
    }
    if (scalars)
        reader_act(
            reader,
            (struct action){
                ACTION_LINE, spell_lines(reader, declaration, declaration.node->end),
                .cycles = scalar_cycles(reader->kernel, declaration.node),
                .declared = list.count == 1 && syntax_is(list.items[0]->right, SYNTAX_LITERAL, NULL)
                                ? variable_named(reader, part_of(declaration, list.items[0]))->name
                                : NULL});
    if (scalars == 0 || scalars == list.count)
        return !g_str_has_prefix(syntax_text(declaration.node), "static ") ||
               syntax_type(list.items[0]).is_const;
    /* They cannot share a declaration, so all become tiles. */
    for (size_t i = 0; i < list.count; i++)
        variable_widen(reader, list.items[i]->symbol, reader->open);
    return false;
}
