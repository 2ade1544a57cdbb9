/* Reads expressions as formulas of floats. A bool is 1 or 0, and a 16-bit float is rounded after
 * each step. */
#include "rewrites/vectorise/reader.h"

#include "rewrites/vectorise/cost.h"

static bool is_number(const struct syntax *node)
{
    node = origin_of(node);
    if (syntax_is(node, SYNTAX_UNARY, "-"))
        node = node->left;
    return node->kind == SYNTAX_LITERAL;
}

static const struct formula *read_scalar(struct reader *reader, struct expression expression)
{
    struct number_type type = type_of(reader, expression.node);
    struct formula scalar = {OP_SCALAR, .text = spell(reader, expression),
                             .is_constant = is_number(expression.node)};

    if (!is_safe_untested(reader, variation(reader, expression)) ||
        !note_scalar_work(reader, expression))
        return NULL;
    if (is_float32(type)) {
        scalar.is_compound = scalar.text != spell_as_operand(reader, expression);
    } else if (type.dtypes == DTYPE_BIT(OPTIM_BFLOAT16)) {
        scalar.text = internf("%sToFloat(%s)", reader->kernel->names.library, scalar.text);
    } else if (type.dtypes & DTYPE_BIT(OPTIM_BFLOAT16)) {
        return NULL;
    } else if (name_is_in(scalar.text, "true false")) {
        scalar.text = intern(scalar.text[0] == 't' ? "1.0f" : "0.0f");
    } else if (strspn(scalar.text, "0123456789") == strlen(scalar.text) &&
               (scalar.text[0] != '0' || !scalar.text[1])) {
        scalar.text = internf("%s.0f", scalar.text);
    } else {
        scalar.text = internf("static_cast<float>(%s)", scalar.text);
    }
    if (is_real(type))
        scalar.type = type;
    return formula_keep(reader, scalar);
}

const struct formula *read_variable(struct reader *reader, struct variable *variable)
{
    const struct pending *pending = state_find(reader->state, variable);
    struct expression name = {variable->symbol->declaration, variable->frame};
    struct formula formula = {OP_TILE, variable->axes, .variable = variable->tile,
                              .type = type_of(reader, name.node)};

    if (pending || variable->kind == VARIABLE_FOLDED)
        return pending ? pending->formula : NULL;
    if (variable->kind == VARIABLE_ALIAS)
        return read_as(reader, variable->value, formula.type);
    if (variable->kind != VARIABLE_TILE) {
        if (variable->axes || (!is_float32(formula.type) && !is_bool(formula.type)))
            return NULL;
        formula.op = OP_SCALAR;
        formula.text =
            intern(is_bool(formula.type) ? internf("static_cast<float>(%s)", variable->name)
                                         : variable->name);
    }
    if (variable_is_carried(reader, variable))
        formula.carries = variable;
    return formula_keep(reader, formula);
}

static enum operation operation_of(const char *sign)
{
    return sign[0] == '+'   ? OP_ADD
           : sign[0] == '-' ? OP_SUBTRACT
           : sign[0] == '*' ? OP_MULTIPLY
                            : OP_DIVIDE;
}

const struct formula *read_choice(struct reader *reader, struct expression choice)
{
    const struct test *test = read_test(reader, part_of(choice, choice.node->condition));

    if (!test)
        return NULL;
    test_governs(reader, test, 1);
    const struct formula *yes = read_number(reader, part_of(choice, choice.node->left));
    const struct formula *no = read_number(reader, part_of(choice, choice.node->right));

    test_governs(reader, test, -1);
    return test_choose(reader, test, yes, no);
}

static const struct formula *read_library_call(struct reader *reader, struct expression call)
{
    const struct formula *operand =
        call.node->arguments.count == 1
            ? read_number(reader, part_of(call, call.node->arguments.items[0]))
            : NULL;

    if (!operand || is_api_call(call.node, "ToFloat"))
        return operand;
    if (is_api_call(call.node, "ToBfloat16"))
        return formula_round(reader, operand, type_of(reader, call.node));
    if (!operand->axes || !is_float32(type_of(reader, call.node)))
        return NULL;
    return formula_keep(reader, (struct formula){call.node->name[0] == 's' ? OP_ROOT : OP_ABS,
                                                 operand->axes, .in = {operand}});
}

static const struct formula *read_parts(struct reader *reader, struct expression expression)
{
    const struct syntax *node = expression.node;
    struct number_type type = type_of(reader, node);
    struct variable *variable = variable_named(reader, expression);
    struct element_access access;

    if (variable)
        return read_variable(reader, variable);
    if (is_bool(type) && node->kind != SYNTAX_NAME && !element_access_of(node, &access) &&
        node->kind != SYNTAX_CALL && node->kind != SYNTAX_INDEX)
        return read_as(reader, expression, type);
    if (element_access_of(node, &access))
        return read_load(reader, expression);
    if (!is_real(type))
        return NULL;
    if (node->kind == SYNTAX_CAST)
        return read_as(reader, part_of(expression, node->right), type);
    if (node->kind == SYNTAX_CONDITIONAL)
        return read_choice(reader, expression);
    if (is_api_call(node, "ToFloat ToBfloat16 sqrt abs"))
        return read_library_call(reader, expression);
    if (node->kind == SYNTAX_CALL)
        return node->symbol ? read_call(reader, expression) : NULL;
    if (syntax_is(node, SYNTAX_UNARY, "-"))
        return formula_binary(reader, OP_MULTIPLY,
                              read_number(reader, part_of(expression, node->left)),
                              formula_scalar(reader, "-1.0f"));
    if (node->kind != SYNTAX_BINARY || !name_is_in(node->name, "+ - * /"))
        return NULL;
    const struct formula *left = read_number(reader, part_of(expression, node->left));
    const struct formula *right =
        left ? read_number(reader, part_of(expression, node->right)) : NULL;

    return formula_round(reader, formula_binary(reader, operation_of(node->name), left, right),
                         type);
}

static bool reads_only_float_tiles(const struct reader *reader, struct expression expression)
{
    EACH_NODE (node, expression.node) {
        const struct variable *variable = variable_named(reader, part_of(expression, node));

        if (variable && variable->kind == VARIABLE_TILE && !is_float32(type_of(reader, node)))
            return false;
        if (variable && variable->kind == VARIABLE_ALIAS &&
            !reads_only_float_tiles(reader, variable->value))
            return false;
    }
    return true;
}

/* A tile for an argument that is more than a name, if vector calls can work it out. */
static const struct variable *hold_argument(struct reader *reader, struct expression call,
                                            size_t index)
{
    struct expression argument = part_of(call, call.node->arguments.items[index]);
    const struct syntax *parameter = syntax_argument(call.node->symbol->declaration, index);
    const struct frame *frame = KEEP(reader, struct frame, call.node, call.frame, 1);
    struct expression declared = {parameter, frame};
    struct mark mark = reader_mark(reader);

    if (parameter && parameter->symbol && argument.node->kind != SYNTAX_NAME &&
        variation(reader, argument) & ALONG_BOTH && is_float32(type_of(reader, parameter)) &&
        declare_variable(reader, declared, argument))
        return variable_named(reader, declared);
    reader_undo(reader, mark);
    return NULL;
}

static const char *spell_by_lane(struct reader *reader, struct expression expression)
{
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        reader->lanes[axis] = lane_name(&reader->kernel->names, reader->nest, axis);
    const char *text = spell(reader, expression);

    reader->lanes[OUTER] = reader->lanes[INNER] = NULL;
    return text;
}

/* Only the function itself is left to the scalar unit. */
static bool read_scalar_call(struct reader *reader, struct expression call, struct formula *formula)
{
    const struct syntax *body = call.node->symbol->declaration->body;
    const char *list = NULL;

    formula->cycles = scalar_cycles(reader->kernel, body);
    for (size_t i = 0; i < call.node->arguments.count; i++) {
        struct expression argument = part_of(call, call.node->arguments.items[i]);
        const struct variable *held = hold_argument(reader, call, i);
        const char *text =
            held ? internf("%s.GetValue(%s)", held->name,
                           lane_place(&reader->kernel->names, reader->nest, held->axes))
                 : spell_by_lane(reader, argument);

        if (!held &&
            !(reads_only_float_tiles(reader, argument) && note_scalar_work(reader, argument)))
            return false;
        formula->axes |= held ? held->axes : 0;
        formula->cycles += held ? 0 : scalar_cycles(reader->kernel, argument.node);
        list = list ? internf("%s, %s", list, text) : text;
    }
    formula->text = internf("%s(%s)", spell(reader, part_of(call, call.node->left)), list);
    return note_called_work(reader, body);
}

/* The scalar unit works it out as before, so that the rest need not be left to it too. It must not
 * be tried for lanes that a condition would have spared. */
static const struct formula *read_by_lane(struct reader *reader, struct expression expression,
                                          unsigned varies)
{
    const struct syntax *node = expression.node;
    struct number_type type = type_of(reader, node);
    struct formula formula = {OP_BY_LANE, varies & ALONG_BOTH, .ranges = reader->ranges};

    if (reader->state || reader->conditions || reader->is_ahead || varies & READS_CARRIED ||
        !type.dtypes || type.dtypes & NARROW_FLOATS)
        return NULL;
    if (node->kind == SYNTAX_CALL && node->symbol && !node->receiver) {
        if (!read_scalar_call(reader, expression, &formula))
            return NULL;
    } else {
        if (!reads_only_float_tiles(reader, expression) || !note_scalar_work(reader, expression))
            return NULL;
        formula.text = spell_by_lane(reader, expression);
        formula.cycles = scalar_cycles(reader->kernel, node);
    }
    if (!is_float32(type))
        formula.text = internf("static_cast<float>(%s)", formula.text);
    reader->has_lane_values = true;
    return formula_keep(reader, formula);
}

const struct formula *read_number(struct reader *reader, struct expression expression)
{
    unsigned varies = variation(reader, expression);
    struct mark mark = reader_mark(reader);

    if (varies & HAS_EFFECT)
        return NULL;
    if (!(varies & NOT_UNIFORM) && !is_api_call(expression.node, "ToBfloat16"))
        return read_scalar(reader, expression);
    const struct formula *formula = read_parts(reader, expression);

    if (formula)
        return formula;
    reader_undo(reader, mark);
    return varies & ALONG_BOTH ? read_by_lane(reader, expression, varies) : NULL;
}

/* Has a float all the counter's values? If only the run can tell, the nest gets a limit. */
static bool counts_exactly(struct reader *reader, const struct variable *counter)
{
    const struct turning *loop = &reader->loops[counter->depth - 1];
    struct expression limit = {loop->counting.limit, loop->frame};
    int64_t most = 0;

    if (counter->axes || !is_a_size(loop->counting.first))
        return false;
    if (flow_upper_bound(limit.node, &most))
        return most <= LARGEST_EXACT_FLOAT;
    EACH_NODE (node, limit.node)
        if (loop->frame || node->kind == SYNTAX_CALL ||
            variable_named(reader, part_of(limit, node)))
            return false;
    strings_add_once(&reader->nest->limits, spell_as_operand(reader, limit));
    return true;
}

/* The place of a maximum, or the like: a small number or a loop's counter, which is only kept. */
static const struct formula *read_position(struct reader *reader, struct expression expression)
{
    while (expression.node->kind == SYNTAX_CAST && is_position(type_of(reader, expression.node)))
        expression.node = expression.node->right;
    struct variable *variable = variable_named(reader, expression);
    int64_t number = 0;

    if (!is_position(type_of(reader, expression.node)))
        return NULL;
    if (variable && variable->kind == VARIABLE_TILE)
        return variable->is_factor ? NULL : read_variable(reader, variable);
    bool is_exact = variable && variable->kind == VARIABLE_COUNTER
                        ? counts_exactly(reader, variable)
                        : expression.node->kind == SYNTAX_LITERAL &&
                              flow_constant(expression.node, &number) &&
                              number <= LARGEST_EXACT_FLOAT;

    return is_exact ? read_scalar(reader, expression) : NULL;
}

const struct formula *read_as(struct reader *reader, struct expression expression,
                              struct number_type type)
{
    struct element_access access;

    if (is_real(type))
        return formula_round(reader, read_number(reader, expression), type);
    if (is_position(type))
        return read_position(reader, expression);
    if (is_byte(type) && type_of(reader, expression.node).dtypes == type.dtypes &&
        element_access_of(expression.node, &access))
        return read_load(reader, expression);
    if (!is_bool(type))
        return NULL;
    if (is_bool(type_of(reader, expression.node)) &&
        (expression.node->kind == SYNTAX_NAME || expression.node->kind == SYNTAX_LITERAL))
        return read_number(reader, expression);
    return test_value(reader, read_test(reader, expression));
}

const struct formula *read_update(struct reader *reader, struct expression assignment,
                                  const struct formula *old)
{
    const struct syntax *node = assignment.node;
    struct number_type type = type_of(reader, node->left);
    struct number_type given = type_of(reader, node->right);

    if (!old || !is_real(type) || !name_is_in(node->name, "+= -= *= /=") || !given.dtypes ||
        given.dtypes & DTYPE_BIT(OPTIM_FLOAT64) || (!is_float32(type) && !is_real(given)))
        return NULL;
    return formula_round(reader,
                         formula_binary(reader, operation_of(node->name), old,
                                        read_number(reader, part_of(assignment, node->right))),
                         type);
}
