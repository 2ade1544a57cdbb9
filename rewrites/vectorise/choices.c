/* Reads conditions as tests that choose between formulas. */
#include "rewrites/vectorise/reader.h"

enum test_kind { TEST_SCALAR, TEST_COMPARISON, TEST_NOT, TEST_AND, TEST_OR };

struct test {
    enum test_kind kind;
    const char *text; /* the scalar, or the mode of the comparison */
    const struct formula *sides[2];
    const struct test *parts[2];
    bool may_guard; /* it depends on more than elements, and so may keep a load in bounds */
};

static const struct test *negation(struct reader *reader, const struct test *test)
{
    return test ? KEEP(reader, struct test, TEST_NOT, .parts = {test}, .may_guard = test->may_guard)
                : NULL;
}

static struct test *comparison(struct reader *reader, const char *mode, const struct formula *a,
                               const struct formula *b)
{
    return a && b && (a->axes || b->axes)
               ? KEEP(reader, struct test, TEST_COMPARISON, mode, .sides = {a, b},
                      .may_guard = reader->has_lane_values)
               : NULL;
}

/* "mask != 0", in any cast. */
static bool compares_a_mask(const struct reader *reader, const struct syntax *test)
{
    return is_byte(type_of(reader, test->left)) && name_is_in(test->name, "== !=") &&
           syntax_is(syntax_uncast(test->right), SYNTAX_LITERAL, NULL) &&
           name_is_in(syntax_uncast(test->right)->name, "0 1 0U 0u true false");
}

/* The card finds NaN not even unequal, so "!=" is read as the opposite of "==". */
static const struct test *read_comparison(struct reader *reader, struct expression expression)
{
    static const char *const modes[][2] = {{"<", "LT"},  {"<=", "LE"}, {">", "GT"},
                                           {">=", "GE"}, {"==", "EQ"}, {"!=", "EQ"}};
    const struct syntax *node = expression.node;
    struct number_type a = type_of(reader, node->left);
    struct number_type b = type_of(reader, node->right);

    if ((!is_real(a) && !is_real(b) && !compares_a_mask(reader, node)) || !a.dtypes || !b.dtypes ||
        (a.dtypes | b.dtypes) & DTYPE_BIT(OPTIM_FLOAT64))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        if (!g_str_equal(node->name, modes[i][0]))
            continue;
        const struct formula *left = read_number(reader, part_of(expression, node->left));
        const struct test *test = comparison(reader, modes[i][1], left,
                                             read_number(reader, part_of(expression, node->right)));

        return node->name[0] == '!' ? negation(reader, test) : test;
    }
    return NULL;
}

/* A variable may keep the outcome of a test of the index, or of a setting. */
static const struct test *read_flag(struct reader *reader, struct expression flag,
                                    const struct variable *variable)
{
    struct test *test =
        comparison(reader, "EQ", read_number(reader, flag), formula_scalar(reader, "0.0f"));

    if (test && variable)
        test->may_guard |= variable->is_mutable;
    return negation(reader, test);
}

const struct test *read_test(struct reader *reader, struct expression expression)
{
    const struct syntax *node = expression.node;
    unsigned varies = variation(reader, expression);
    struct variable *variable = variable_named(reader, expression);

    if (varies & HAS_EFFECT)
        return NULL;
    if (!(varies & NOT_UNIFORM))
        return !is_safe_untested(reader, varies) || !note_scalar_work(reader, expression)
                   ? NULL
                   : KEEP(reader, struct test, TEST_SCALAR, spell_as_operand(reader, expression),
                          .may_guard = true);
    if (syntax_is(node, SYNTAX_UNARY, "!"))
        return negation(reader, read_test(reader, part_of(expression, node->left)));
    if (variable && variable->kind == VARIABLE_ALIAS)
        return read_test(reader, variable->value);
    if (is_byte(type_of(reader, node)) && (variable || node->kind == SYNTAX_CALL))
        return read_flag(reader, expression, variable);
    if (node->kind != SYNTAX_BINARY)
        return NULL;
    if (!name_is_in(node->name, "&& ||"))
        return read_comparison(reader, expression);
    const struct test *first = read_test(reader, part_of(expression, node->left));

    if (!first)
        return NULL;
    test_governs(reader, first, 1);
    const struct test *second = read_test(reader, part_of(expression, node->right));

    test_governs(reader, first, -1);
    return second
               ? KEEP(reader, struct test, node->name[0] == '&' ? TEST_AND : TEST_OR,
                      .parts = {first, second}, .may_guard = first->may_guard || second->may_guard)
               : NULL;
}

const struct formula *test_value(struct reader *reader, const struct test *test)
{
    if (!test)
        return NULL;
    reader->has_lane_values |= test->may_guard;
    return test_choose(reader, test, formula_scalar(reader, "1.0f"),
                       formula_scalar(reader, "0.0f"));
}

void test_governs(struct reader *reader, const struct test *test, int change)
{
    reader->conditions += change;
    reader->promises += test->may_guard ? change : 0;
}

const struct formula *test_choose(struct reader *reader, const struct test *test,
                                  const struct formula *yes, const struct formula *no)
{
    switch (test->kind) {
    case TEST_SCALAR:
        return formula_choose(reader, test->text, yes, no);
    case TEST_COMPARISON:
        return formula_select(reader, test->text,
                              (const struct formula *[]){test->sides[0], test->sides[1], yes, no});
    case TEST_NOT:
        return test_choose(reader, test->parts[0], no, yes);
    case TEST_AND:
        return test_choose(reader, test->parts[0], test_choose(reader, test->parts[1], yes, no),
                           no);
    default:
        return test_choose(reader, test->parts[0], yes,
                           test_choose(reader, test->parts[1], yes, no));
    }
}
