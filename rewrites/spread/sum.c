#include "rewrites/spread/sum.h"

#include <string.h>

struct sum sum_term(struct product term)
{
    return (struct sum){.count = term.factor != 0, .terms = {term}};
}

struct sum sum_number(int64_t number)
{
    return sum_term((struct product){.factor = number});
}

struct sum sum_atom(atom_id atom)
{
    return sum_term((struct product){1, {atom}});
}

static void add_term(struct sum *sum, struct product term)
{
    for (size_t i = 0; i < sum->count; i++) {
        struct product *like = &sum->terms[i];

        if (memcmp(like->atoms, term.atoms, sizeof term.atoms) != 0)
            continue;
        sum->is_lost |= __builtin_add_overflow(like->factor, term.factor, &like->factor);
        if (!like->factor)
            *like = sum->terms[--sum->count];
        return;
    }
    if (sum->count == SUM_MAX_TERMS)
        sum->is_lost = true;
    else
        sum->terms[sum->count++] = term;
}

struct sum sum_add(struct sum a, struct sum b)
{
    a.is_lost |= b.is_lost;
    for (size_t i = 0; i < b.count; i++)
        add_term(&a, b.terms[i]);
    return a;
}

struct sum sum_subtract(struct sum a, struct sum b)
{
    return sum_add(a, sum_multiply(b, sum_number(-1)));
}

static bool multiply_term(struct product *a, const struct product *b)
{
    for (size_t i = 0; i < PRODUCT_MAX_ATOMS && b->atoms[i]; i++) {
        size_t place = PRODUCT_MAX_ATOMS - 1;

        if (a->atoms[place])
            return false;
        for (; place > 0 && a->atoms[place - 1] < b->atoms[i]; place--)
            a->atoms[place] = a->atoms[place - 1];
        a->atoms[place] = b->atoms[i];
    }
    return !__builtin_mul_overflow(a->factor, b->factor, &a->factor);
}

struct sum sum_multiply(struct sum a, struct sum b)
{
    struct sum result = {.is_lost = a.is_lost || b.is_lost};

    for (size_t i = 0; i < a.count; i++) {
        for (size_t j = 0; j < b.count; j++) {
            struct product term = a.terms[i];

            if (!multiply_term(&term, &b.terms[j]))
                return SUM_LOST;
            add_term(&result, term);
        }
    }
    return result;
}

static bool divide_term(struct product *a, const struct product *b)
{
    struct product quotient = {0};
    size_t kept = 0, matched = 0;

    for (size_t i = 0; i < PRODUCT_MAX_ATOMS && a->atoms[i]; i++) {
        if (a->atoms[i] == b->atoms[matched])
            matched++;
        else
            quotient.atoms[kept++] = a->atoms[i];
    }
    if ((matched < PRODUCT_MAX_ATOMS && b->atoms[matched]) || b->factor <= 0 ||
        a->factor % b->factor != 0)
        return false;
    quotient.factor = a->factor / b->factor;
    *a = quotient;
    return true;
}

static struct sum long_division(struct sum a, struct sum b, struct sum *rest)
{
    struct sum quotient = {.is_lost = a.is_lost || b.is_lost};

    *rest = quotient;
    for (size_t i = 0; i < a.count; i++) {
        bool divides = b.count == 1 && divide_term(&a.terms[i], &b.terms[0]);

        add_term(divides ? &quotient : rest, a.terms[i]);
    }
    return quotient;
}

struct sum sum_divide(struct sum a, struct sum b)
{
    struct sum rest;
    struct sum quotient = long_division(a, b, &rest);

    if (b.count && sum_equal(a, b))
        return sum_number(1);
    return rest.count || !b.count ? SUM_LOST : quotient;
}

struct sum sum_remainder(struct sum a, struct sum b)
{
    struct sum rest;

    long_division(a, b, &rest);
    return rest;
}

struct sum sum_coefficient(struct sum a, atom_id atom, struct sum *rest)
{
    return long_division(a, sum_atom(atom), rest);
}

bool sum_equal(struct sum a, struct sum b)
{
    return a.count == b.count && sum_is(sum_subtract(a, b), 0);
}

bool sum_is_number(struct sum a, int64_t *number)
{
    *number = a.count ? a.terms[0].factor : 0;
    return !a.is_lost && (!a.count || (a.count == 1 && !a.terms[0].atoms[0]));
}

bool sum_is(struct sum a, int64_t number)
{
    int64_t value = 0;

    return sum_is_number(a, &value) && value == number;
}

atom_id sum_as_atom(struct sum a)
{
    bool is_atom = !a.is_lost && a.count == 1 && a.terms[0].factor == 1 && !a.terms[0].atoms[1];

    return is_atom ? a.terms[0].atoms[0] : 0;
}
