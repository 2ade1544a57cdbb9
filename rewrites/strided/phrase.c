#include "rewrites/strided/phrase.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool is_wide_type(const char *name)
{
    return name_is_in(name, "int64_t uint64_t size_t long");
}

static enum grip grip_of(const struct syntax *node)
{
    if (node->kind == SYNTAX_CONDITIONAL || node->kind == SYNTAX_UNARY)
        return BINDS_LOOSELY;
    if (node->kind != SYNTAX_BINARY)
        return BINDS_AS_NAME;
    return name_is_in(node->name, "* / %") ? BINDS_AS_PRODUCT
           : name_is_in(node->name, "+ -") ? BINDS_AS_SUM
                                           : BINDS_LOOSELY;
}

struct phrase phrase_of(const struct syntax *node)
{
    int64_t most = 0;
    bool is_bounded = flow_upper_bound(node, &most);

    if (node->kind == SYNTAX_LITERAL && is_bounded && most <= 1)
        return phrase_number(most);
    return (struct phrase){syntax_text(node),
                           grip_of(node),
                           node,
                           is_wide_type(syntax_type(node).name),
                           constant_of(node),
                           is_bounded ? (double)most : INFINITY};
}

struct phrase phrase_named(const char *text, double value, double most)
{
    return (struct phrase){intern(text), BINDS_AS_NAME, .value = value, .most = most};
}

struct phrase phrase_number(int64_t number)
{
    return phrase_named(internf("%" PRId64, number), (double)number, (double)number);
}

bool phrase_is(struct phrase phrase, const char *text)
{
    return g_str_equal(phrase.text, text);
}

static bool is_number(struct phrase phrase)
{
    return !phrase.text[strspn(phrase.text, G_CSET_DIGITS)];
}

const char *phrase_operand(struct phrase phrase, enum grip least)
{
    return phrase.grip > least ? internf("(%s)", phrase.text) : phrase.text;
}

static double apply(double a, char sign, double b)
{
    return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : floor(a / b);
}

struct phrase phrase_combine(struct phrase a, char sign, struct phrase b)
{
    bool is_sum = sign == '+' || sign == '-';
    enum grip grip = is_sum ? BINDS_AS_SUM : BINDS_AS_PRODUCT;
    double value = apply(a.value, sign, b.value);

    if (phrase_is(b, is_sum ? "0" : "1") || (!is_sum && phrase_is(a, "0")))
        return a;
    if ((sign == '+' && phrase_is(a, "0")) ||
        (sign == '*' && (phrase_is(a, "1") || phrase_is(b, "0"))))
        return b;
    if (sign == '-' && a.text == b.text)
        return phrase_number(0);
    if (is_number(a) && is_number(b) && value >= 0 && value <= INT32_MAX)
        return phrase_number((int64_t)value);
    double most = sign == '+' || sign == '*' ? apply(a.most, sign, b.most) : a.most;

    return (struct phrase){internf("%s %c %s", phrase_operand(a, grip), sign,
                                   phrase_operand(b, is_sum ? BINDS_AS_PRODUCT : BINDS_AS_NAME)),
                           grip, .is_wide = a.is_wide || b.is_wide, .value = value,
                           .most = isnan(value) ? most : value};
}

struct phrase phrase_cast(struct phrase phrase, const char *type)
{
    if (is_number(phrase) || (phrase.node && name_is_in(syntax_type(phrase.node).name, type)))
        return phrase;
    phrase.text = internf("static_cast<%s>(%s)", type, phrase.text);
    phrase.grip = BINDS_AS_NAME;
    phrase.node = NULL;
    phrase.is_wide = is_wide_type(type);
    return phrase;
}

bool phrase_is_at_most(struct phrase a, struct phrase b)
{
    const struct syntax *operands[2];
    const struct syntax *limit = flow_origin(b.node);

    if (a.text == b.text || a.most <= b.value)
        return true;
    /* A value that is worked out once is the same wherever it is read. */
    return limit && !syntax_repeating_loop(limit) &&
           (flow_origin(a.node) == limit ||
            (idiom_minimum(flow_origin(a.node), operands) &&
             (flow_origin(operands[0]) == limit || flow_origin(operands[1]) == limit)));
}
