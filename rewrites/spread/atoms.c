/* A proof replaces atoms by their bounds, the innermost first, until no term can be negative. */
#include "rewrites/spread/atoms.h"

#include "base/array.h"
#include "base/text.h"
#include "checkers/facts/ascendc.h"

enum { MAX_ATOMS = 8000, MAX_PROOF_STEPS = 120, MAX_TEST_DEPTH = 8, MAX_SHIFT = 32 };

struct atom *atom_at(const struct atoms *atoms, atom_id id)
{
    return AT(atoms->list, struct atom, id - 1);
}

atom_id atom_new(struct atoms *atoms, unsigned loop, bool is_natural)
{
    struct atom atom = {
        .loop = loop, .is_natural = is_natural, .least = SUM_LOST, .most = {SUM_LOST, SUM_LOST}};

    atoms->is_full |= LENGTH(atoms->list) == MAX_ATOMS;
    if (!atoms->is_full)
        APPEND(&atoms->list, &atom);
    return (atom_id)atoms->list->len;
}

unsigned sum_loop(const struct atoms *atoms, struct sum sum)
{
    unsigned loop = 0;

    EACH_ATOM (id, &sum)
        loop = MAX(loop, atom_at(atoms, id)->loop);
    return loop;
}

static bool is_natural(const struct atoms *atoms, struct sum sum)
{
    return sum_at_most(atoms, NULL, sum_number(0), sum);
}

static struct sum applied(struct atoms *atoms, const char *name, struct sum left, struct sum right)
{
    name = intern(name);
    if (left.is_lost || right.is_lost)
        return SUM_LOST;
    for (guint id = 1; id <= LENGTH(atoms->list); id++) {
        const struct atom *known = atom_at(atoms, (atom_id)id);

        if (known->name == name && sum_equal(known->left, left) && sum_equal(known->right, right))
            return sum_atom((atom_id)id);
    }
    bool is_test = name_is_in(name, "< == ! && ||");
    bool of_naturals = !is_test && is_natural(atoms, left) && is_natural(atoms, right);
    atom_id id = atom_new(atoms, MAX(sum_loop(atoms, left), sum_loop(atoms, right)),
                          is_test || (of_naturals && !name_is_in(name, "~")));
    struct atom *atom = atom_at(atoms, id);

    atom->name = name;
    atom->left = left;
    atom->right = right;
    if (name_is_in(name, "min") || (of_naturals && name_is_in(name, "/ % &")))
        atom->most[0] = left;
    if (name_is_in(name, "min") || (of_naturals && name_is_in(name, "&")))
        atom->most[1] = right;
    if (of_naturals && name_is_in(name, "%"))
        atom->most[1] = sum_subtract(right, sum_number(1));
    return sum_atom(id);
}

struct sum atom_named(struct atoms *atoms, const char *name)
{
    return applied(atoms, name, sum_number(0), sum_number(0));
}

static struct sum quotient(struct atoms *atoms, struct sum left, struct sum right)
{
    struct sum exact = sum_divide(left, right);
    int64_t a = 0, b = 0;

    if (sum_is_number(left, &a) && sum_is_number(right, &b) && b > 0)
        return sum_number(a / b);
    return exact.is_lost ? applied(atoms, "/", left, right) : exact;
}

/* Comparisons are all written with "<", "==" and "!". */
static struct sum comparison(struct atoms *atoms, const char *name, struct sum left,
                             struct sum right)
{
    if (name_is_in(name, "!="))
        return applied(atoms, "!", applied(atoms, "==", left, right), sum_number(0));
    struct sum lesser = name[0] == '<' ? left : right;
    struct sum greater = name[0] == '<' ? right : left;

    return applied(atoms, "<", lesser, sum_add(greater, sum_number(name[1] == '=')));
}

struct sum atom_operation(struct atoms *atoms, const char *name, struct sum left, struct sum right)
{
    int64_t bits = 0;
    bool is_short_shift = sum_is_number(right, &bits) && bits >= 0 && bits < MAX_SHIFT;

    if (name_is_in(name, "+"))
        return sum_add(left, right);
    if (name_is_in(name, "-"))
        return sum_subtract(left, right);
    if (name_is_in(name, "*"))
        return sum_multiply(left, right);
    if (name_is_in(name, "/"))
        return quotient(atoms, left, right);
    if (name_is_in(name, "<<") && is_short_shift)
        return sum_multiply(left, sum_number(INT64_C(1) << bits));
    if (name_is_in(name, "< <= > >= !="))
        return comparison(atoms, name, left, right);
    return applied(atoms, name, left, right);
}

static bool is_plainly_natural(const struct atoms *atoms, const struct sum *sum)
{
    for (size_t i = 0; i < sum->count; i++)
        if (sum->terms[i].factor < 0)
            return false;
    EACH_ATOM (id, sum)
        if (!atom_at(atoms, id)->is_natural)
            return false;
    return true;
}

/* An atom's bounds are made of atoms that were there before it. */
static atom_id innermost_atom(const struct atoms *atoms, const struct sum *sum)
{
    atom_id innermost = 0;

    EACH_ATOM (id, sum) {
        unsigned loop = atom_at(atoms, id)->loop;

        if (!innermost || loop > atom_at(atoms, innermost)->loop ||
            (loop == atom_at(atoms, innermost)->loop && id > innermost))
            innermost = id;
    }
    return innermost;
}

static bool prove_natural(const struct atoms *atoms, struct sum sum, int *steps)
{
    if (sum.is_lost || (*steps)-- <= 0)
        return false;
    if (is_plainly_natural(atoms, &sum))
        return true;
    atom_id id = innermost_atom(atoms, &sum);

    if (!id)
        return false;
    const struct atom *atom = atom_at(atoms, id);
    struct sum rest;
    struct sum rise = sum_coefficient(sum, id, &rest);
    struct sum fall = sum_subtract(sum_number(0), rise);

    if (prove_natural(atoms, rise, steps))
        return prove_natural(atoms, sum_add(rest, sum_multiply(rise, atom->least)), steps) ||
               (atom->is_natural && prove_natural(atoms, rest, steps));
    if (!prove_natural(atoms, fall, steps))
        return false;
    /* "a / b * b" is at most "a". */
    if (atom->is_natural && name_is_in(atom->name, "/") &&
        prove_natural(atoms,
                      sum_subtract(rest, sum_multiply(sum_divide(fall, atom->right), atom->left)),
                      steps))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(atom->most); i++)
        if (prove_natural(atoms, sum_subtract(rest, sum_multiply(fall, atom->most[i])), steps))
            return true;
    return false;
}

static bool is_provable(const struct atoms *atoms, struct sum sum)
{
    return prove_natural(atoms, sum, &(int){MAX_PROOF_STEPS});
}

/* Is the sum at least as large as one that the test shows not to be negative? */
static bool follows_from(const struct atoms *atoms, atom_id id, bool holds, struct sum sum,
                         int depth)
{
    const struct atom *test = id && depth < MAX_TEST_DEPTH ? atom_at(atoms, id) : NULL;

    if (!test)
        return false;
    if (name_is_in(test->name, "!"))
        return follows_from(atoms, sum_as_atom(test->left), !holds, sum, depth + 1);
    if (name_is_in(test->name, holds ? "&&" : "||"))
        return follows_from(atoms, sum_as_atom(test->left), holds, sum, depth + 1) ||
               follows_from(atoms, sum_as_atom(test->right), holds, sum, depth + 1);
    if (!name_is_in(test->name, "<"))
        return false;
    struct sum known = holds ? sum_subtract(test->right, sum_add(test->left, sum_number(1)))
                             : sum_subtract(test->left, test->right);

    return is_provable(atoms, sum_subtract(sum, known));
}

bool sum_at_most(const struct atoms *atoms, const struct fact *facts, struct sum lesser,
                 struct sum greater)
{
    struct sum margin = sum_subtract(greater, lesser);

    if (is_provable(atoms, margin))
        return true;
    for (; facts && !margin.is_lost; facts = facts->before)
        if (follows_from(atoms, facts->test, facts->holds, margin, 0))
            return true;
    return false;
}

bool facts_include(const struct fact *facts, const struct fact *fact)
{
    while (facts && facts != fact)
        facts = facts->before;
    return facts == fact;
}
