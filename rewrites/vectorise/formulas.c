/* Builds the graph of an expression. A NULL operand gives a NULL result. */
#include "rewrites/vectorise/reader.h"

const struct formula *formula_keep(struct reader *reader, struct formula formula)
{
    if (--reader->work_left < 0)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formula.in); i++)
        if (formula.in[i] && formula.in[i]->carries)
            formula.carries = formula.in[i]->carries;
    return reader_keep(reader, &formula, sizeof formula);
}

const struct formula *formula_scalar(struct reader *reader, const char *text)
{
    return formula_keep(reader,
                        (struct formula){OP_SCALAR, .text = intern(text),
                                         .is_compound = text[0] == '-', .is_constant = true});
}

const char *formula_operand(const struct formula *scalar)
{
    return scalar->is_compound ? internf("(%s)", scalar->text) : scalar->text;
}

bool formulas_equal(const struct formula *a, const struct formula *b)
{
    if (a == b || a->op != b->op)
        return a == b;
    if (a->op == OP_REPEAT)
        return formulas_equal(a->in[0], b->in[0]);
    return (a->op == OP_SCALAR && a->text == b->text) ||
           (a->op == OP_TILE && a->variable == b->variable);
}

const struct formula *formula_repeat(struct reader *reader, const struct formula *formula,
                                     unsigned axes)
{
    if (!formula || !formula->axes || formula->axes == axes)
        return formula;
    return formula_keep(reader, (struct formula){OP_REPEAT, axes, .in = {formula}});
}

/* Gives the node the axes of all its operands, and them too. */
static const struct formula *combine(struct reader *reader, struct formula formula, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!formula.in[i])
            return NULL;
        formula.axes |= formula.in[i]->axes;
    }
    const struct formula given = formula;

    for (size_t i = 0; i < count; i++) {
        formula.in[i] = formula_repeat(reader, given.in[i], formula.axes);
        for (size_t j = 0; j < i; j++)
            if (formulas_equal(given.in[i], given.in[j]))
                formula.in[i] = formula.in[j];
        if (!formula.in[i])
            return NULL;
    }
    return formula_keep(reader, formula);
}

const struct formula *formula_binary(struct reader *reader, enum operation op,
                                     const struct formula *a, const struct formula *b)
{
    static const char signs[] = {
        [OP_ADD] = '+', [OP_SUBTRACT] = '-', [OP_MULTIPLY] = '*', [OP_DIVIDE] = '/'};

    if (a && b && !a->axes && !b->axes && !a->carries && !b->carries)
        return formula_keep(reader,
                            (struct formula){OP_SCALAR, .is_compound = true,
                                             .text = internf("%s %c %s", formula_operand(a),
                                                             signs[op], formula_operand(b))});
    return combine(reader, (struct formula){op, .in = {a, b}}, 2);
}

static bool is_held_by(const struct formula *formula, struct number_type type)
{
    return formula->type.name && g_strcmp0(formula->type.name, type.name) == 0;
}

const struct formula *formula_round(struct reader *reader, const struct formula *formula,
                                    struct number_type type)
{
    if (!formula || is_float32(type) || is_held_by(formula, type))
        return formula;
    /* A scalar is rounded in a tile too, since the scalar unit has no cast to bfloat16. */
    return formula_keep(reader,
                        (struct formula){OP_ROUND, formula->axes ? formula->axes : reader->open,
                                         .in = {formula}, .type = type});
}

static bool is_zero(const struct formula *formula)
{
    char *end = NULL;

    return formula->op == OP_SCALAR && g_ascii_isdigit(formula->text[0]) &&
           g_ascii_strtod(formula->text, &end) == 0 && name_is_in(end, "f F");
}

static bool is_negation_of(const struct formula *negated, const struct formula *formula)
{
    return negated->op == OP_MULTIPLY && formulas_equal(negated->in[0], formula) &&
           negated->in[1]->op == OP_SCALAR && g_str_equal(negated->in[1]->text, "-1.0f");
}

/* Max and Min give NaN for NaN, so they only stand for a choice that keeps it. */
const struct formula *formula_select(struct reader *reader, const char *mode,
                                     const struct formula *const in[4])
{
    if (!in[0] || !in[1] || !in[2] || !in[3])
        return NULL;
    if (formulas_equal(in[2], in[3]))
        return in[2];
    if (!in[0]->axes && (in[1]->axes || in[1]->carries) && (!in[0]->carries || in[1]->axes)) {
        const char *mirrored = internf("%c%c",
                                       mode[0] == 'L'   ? 'G'
                                       : mode[0] == 'G' ? 'L'
                                                        : 'E',
                                       mode[1]);

        return formula_select(reader, mirrored,
                              (const struct formula *[]){in[1], in[0], in[2], in[3]});
    }
    bool is_less = mode[0] == 'L';

    if (mode[0] != 'E' && in[1]->is_constant && formulas_equal(in[1], in[2]) &&
        formulas_equal(in[0], in[3]))
        return combine(reader, (struct formula){is_less ? OP_MAX : OP_MIN, .in = {in[0], in[1]}},
                       2);
    if (mode[0] != 'E' && is_zero(in[1]) && formulas_equal(in[0], in[is_less ? 3 : 2]) &&
        is_negation_of(in[is_less ? 2 : 3], in[0]))
        return combine(reader, (struct formula){OP_ABS, .in = {in[0]}}, 1);
    /* One rounding after the choice does for one on each side. */
    if (in[2]->op == OP_ROUND && in[3]->op == OP_ROUND && is_held_by(in[2], in[3]->type) &&
        in[0]->op != OP_ROUND && in[1]->op != OP_ROUND)
        return formula_round(
            reader,
            formula_select(reader, mode,
                           (const struct formula *[]){in[0], in[1], in[2]->in[0], in[3]->in[0]}),
            in[2]->type);
    struct formula select = {OP_SELECT, .in = {in[0], in[1], in[2], in[3]}, .text = intern(mode)};

    if (is_held_by(in[2], in[3]->type))
        select.type = in[2]->type;
    return combine(reader, select, 4);
}

const struct formula *formula_choose(struct reader *reader, const char *test,
                                     const struct formula *yes, const struct formula *no)
{
    if (!yes || !no || formulas_equal(yes, no))
        return no ? yes : NULL;
    if (!yes->axes && !no->axes && !yes->carries && !no->carries)
        return formula_keep(
            reader, (struct formula){OP_SCALAR, .is_compound = true,
                                     .text = internf("%s ? %s : %s", test, formula_operand(yes),
                                                     formula_operand(no))});
    return combine(reader, (struct formula){OP_CHOOSE, .in = {yes, no}, .text = test}, 2);
}
