#include "rewrites/peephole/amount.h"

#include "rewrites/support/algebra.h"

enum { MAX_PARTS = 100 };

static const char pure_calls[] = "GetBlockIdx GetBlockNum max Ceil CeilDiv CeilDivision DivCeil "
                                 "AlignUp CeilAlign AlignDown FloorAlign";

static const struct amount *unique(struct course *course, struct amount amount)
{
    return course_unique(course, &amount, sizeof amount);
}

const struct amount *amount_number(struct course *course, int64_t number)
{
    return unique(course, (struct amount){.number = number});
}

const struct amount *amount_variable(struct course *course, const struct variable *variable)
{
    return variable ? unique(course, (struct amount){.variable = variable}) : NULL;
}

static int part_count(const struct amount *amount)
{
    return amount ? 1 + part_count(amount->left) + part_count(amount->right) : 0;
}

const struct amount *amount_combine(struct course *course, const struct amount *left,
                                    const char *operation, const struct amount *right)
{
    if (!left || !right || part_count(left) + part_count(right) > MAX_PARTS)
        return NULL;
    return unique(course, (struct amount){intern(operation), left, .right = right});
}

const struct variable *type_variable(struct course *course, struct expression written)
{
    struct type type = syntax_type(written.node);
    struct variable variable = {written.node, .frame = written.frame};

    if (!written.node || type.is_pointer || type.is_array)
        return NULL;
    if (type.kind == TYPE_INTEGER || type.kind == TYPE_FLOAT)
        return course_unique(course, &(struct variable){.what = intern(type.name)},
                             sizeof variable);
    const struct symbol *symbol = type.symbol ? type.symbol : written.node->symbol;

    if (!symbol && !written.node->qualifier && !written.node->template_arguments.count)
        variable = (struct variable){intern(type.name), .object = written.frame->object};
    else if (symbol && symbol->owner && symbol->owner->kind == SYMBOL_FUNCTION)
        variable.what = symbol;
    else if (symbol && !written.node->template_arguments.count)
        variable = (struct variable){symbol, .object = written.frame->object};
    return course_unique(course, &variable, sizeof variable);
}

const struct amount *amount_of_type(struct course *course, const struct variable *type)
{
    if (!type)
        return NULL;
    if (type->frame || type->object)
        return amount_variable(course, type);
    return amount_number(course,
                         element_size((struct type){TYPE_INTEGER, .name = type->what}).most);
}

bool step_changes(const struct step *step, const struct amount *amount)
{
    if (!amount)
        return false;
    if (amount->variable)
        return step->kind == STEP_HIDDEN || step_may_set(step, amount->variable);
    return step_changes(step, amount->left) || step_changes(step, amount->right);
}

const struct step *sole_setting(const struct course *course, const struct variable *variable)
{
    const GPtrArray *settings = course_settings(course, variable);
    const struct step *setting = settings->len == 1 ? settings->pdata[0] : NULL;

    return setting && setting->target == variable && setting->value.node ? setting : NULL;
}

bool amount_outlasts(const struct course *course, const struct amount *amount,
                     const struct step *setting)
{
    if (!amount)
        return false;
    for (const struct variable *part = amount->variable; part; part = part->object) {
        const GPtrArray *changes = course_settings(course, part);

        for (guint i = 0; i < changes->len; i++) {
            guint index = ((const struct step *)changes->pdata[i])->index;

            if (setting->span_start <= index && index < setting->span_end)
                return false;
        }
    }
    return !amount->left || (amount_outlasts(course, amount->left, setting) &&
                             amount_outlasts(course, amount->right, setting));
}

/* May it be written by what is no step: through a pointer, or by the library? */
static bool is_exposed(const struct symbol *symbol)
{
    EACH (const struct definition, definition, symbol ? symbol->definitions : NULL)
        if (definition->kind == DEFINITION_OPAQUE && syntax_is_expression(definition->at) &&
            !definition->at->symbol && syntax_is_kernel(definition->at) &&
            symbol->kind != SYMBOL_TEMPLATE_PARAMETER)
            return true;
    return symbol && symbol->type.is_reference && !symbol->type.is_const;
}

struct reader {
    struct course *course;
    int parts_left;
};

static const struct amount *read_amount(struct reader *reader, struct expression expression);

static const struct amount *read_variable(struct reader *reader, struct expression expression)
{
    const struct variable *variable = course_variable(reader->course, expression);

    if (!variable || is_exposed(variable->symbol))
        return NULL;
    const struct step *setting = sole_setting(reader->course, variable);
    const struct amount *value =
        setting && setting->is_declaration ? read_amount(reader, setting->value) : NULL;

    return amount_outlasts(reader->course, value, setting)
               ? value
               : amount_variable(reader->course, variable);
}

/* An operand that is absent counts as 0. */
static const struct amount *read_pair(struct reader *reader, const struct frame *frame,
                                      const struct syntax *left, const char *operation,
                                      const struct syntax *right)
{
    const struct amount *zero = amount_number(reader->course, 0);
    const struct amount *first =
        left ? read_amount(reader, (struct expression){left, frame}) : zero;

    return amount_combine(reader->course, first, operation,
                          right ? read_amount(reader, (struct expression){right, frame}) : zero);
}

static const struct amount *read_amount(struct reader *reader, struct expression expression)
{
    const struct syntax *node = expression.node = syntax_uncast(expression.node);
    const struct frame *frame = expression.frame;
    const struct syntax *operands[2];
    int64_t number = 0;

    if (!node || reader->parts_left-- <= 0)
        return NULL;
    if ((node->kind == SYNTAX_LITERAL ||
         (node->kind == SYNTAX_NAME && syntax_type(node).is_const &&
          node->symbol->kind >= SYMBOL_MEMBER && node->symbol->kind <= SYMBOL_MACRO)) &&
        is_literal_value(node, &number))
        return amount_number(reader->course, number);
    if (idiom_minimum(node, operands))
        return read_pair(reader, frame, operands[0], "min", operands[1]);
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return read_pair(reader, frame, NULL, node->name, NULL);
    case SYNTAX_SIZEOF:
        return node->left->kind != SYNTAX_TYPE
                   ? NULL
                   : amount_of_type(
                         reader->course,
                         type_variable(reader->course, (struct expression){node->left, frame}));
    case SYNTAX_BINARY:
        return read_pair(reader, frame, node->left, node->name, node->right);
    case SYNTAX_UNARY:
        return name_is_in(node->name, "- ~ !")
                   ? read_pair(reader, frame, NULL, node->name, node->left)
                   : NULL;
    case SYNTAX_INDEX:
        return syntax_type(node->left).is_array && syntax_type(node->left).is_const
                   ? read_pair(reader, frame, node->left, "[]", node->right)
                   : NULL;
    case SYNTAX_CONDITIONAL:
        return amount_combine(reader->course, read_pair(reader, frame, NULL, "?", node->condition),
                              "?", read_pair(reader, frame, node->left, ":", node->right));
    case SYNTAX_CALL:
        if (is_api_call(node, pure_calls) && node->arguments.count <= 2)
            return read_pair(reader, frame, syntax_argument(node, 0), node->name,
                             syntax_argument(node, 1));
        return course_steps_of(reader->course, node) ? NULL : read_variable(reader, expression);
    default:
        return read_variable(reader, expression);
    }
}

const struct amount *amount_of(struct course *course, struct expression expression)
{
    return read_amount(&(struct reader){course, MAX_PARTS}, expression);
}

/* What stands in for a minimum, which is no more than either of its operands. */
enum stand_in { STAND_IN_NONE, STAND_IN_LEFT, STAND_IN_RIGHT };

struct unknowns {
    const struct amount *items[UNKNOWN_COUNT];
    int count;
};

static struct polynomial polynomial_of(struct unknowns *unknowns, const struct amount *amount,
                                       enum stand_in stand_in)
{
    const char *operation = amount->operation;
    int unknown = 0;

    if (!operation && !amount->variable)
        return polynomial_number((double)amount->number);
    if (stand_in != STAND_IN_NONE && name_is_in(operation, "min"))
        return polynomial_of(unknowns, stand_in == STAND_IN_LEFT ? amount->left : amount->right,
                             stand_in);
    if (operation && name_is_in(operation, "+ - *")) {
        struct polynomial left = polynomial_of(unknowns, amount->left, stand_in);
        struct polynomial right =
            polynomial_of(unknowns, amount->right, *operation == '-' ? STAND_IN_NONE : stand_in);

        return *operation == '*' ? polynomial_multiply(left, right)
                                 : polynomial_add(left, *operation == '+' ? 1 : -1, right);
    }
    while (unknown < unknowns->count && unknowns->items[unknown] != amount)
        unknown++;
    if (unknown == UNKNOWN_COUNT)
        return (struct polynomial){.is_too_complex = true};
    unknowns->items[unknown] = amount;
    unknowns->count = MAX(unknowns->count, unknown + 1);
    return polynomial_unknown(unknown);
}

bool amounts_fit(const struct amount *a, const struct amount *b, const struct amount *c,
                 const struct amount *d)
{
    if (!a || !b || !c || !d)
        return false;
    if (a == c && b == d)
        return true;
    for (enum stand_in stand_in = STAND_IN_NONE; stand_in <= STAND_IN_RIGHT; stand_in++) {
        struct unknowns unknowns = {0};
        struct polynomial room = polynomial_of(&unknowns, c, STAND_IN_NONE);

        room = polynomial_add(room, 1, polynomial_of(&unknowns, d, STAND_IN_NONE));
        room = polynomial_add(room, -1, polynomial_of(&unknowns, a, STAND_IN_NONE));
        room = polynomial_add(room, -1, polynomial_of(&unknowns, b, stand_in));
        bool fits = !room.is_too_complex;

        for (size_t i = 0; i < room.count; i++)
            fits &= room.terms[i].factor > 0;
        if (fits)
            return true;
    }
    return false;
}
