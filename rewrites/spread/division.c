#include "rewrites/spread/division.h"

#include "checkers/facts/ascendc.h"

struct proof {
    const struct outline *outline;
    const struct nest *nest;
    const struct visit *inner;
    struct division *division;
    struct sum whole; /* what one run of the nest covers */
    struct sum start; /* of the output's first access, less what the nest's counters add */
};

/* `rest` is the access's offset, less what the nest's counters add. */
typedef bool claim(const struct proof *proof, const struct access *access, struct sum rest);

static bool is_multiple_of(struct sum sum, atom_id atom)
{
    return !sum_divide(sum, sum_atom(atom)).is_lost;
}

/* Lost unless the counters number the turns through. */
static struct sum rest_of(const struct proof *proof, const struct access *access)
{
    struct sum rest = access->offset;
    struct sum stride = proof->division->stride;

    for (size_t i = proof->nest->depth; i-- > 0;) {
        const struct visit *visit = proof->nest->levels[i].visit;

        if (!sum_equal(sum_coefficient(rest, visit->counter, &rest), stride))
            return SUM_LOST;
        stride = sum_multiply(stride, visit->end);
    }
    return rest;
}

static bool is_at_most(const struct proof *proof, const struct access *access, struct sum lesser,
                       struct sum greater)
{
    return sum_at_most(&proof->outline->atoms, access->facts, lesser, greater);
}

static bool fits_turn(const struct proof *proof, const struct access *access, struct sum within)
{
    return is_at_most(proof, access, sum_number(0), within) &&
           is_at_most(proof, access, sum_add(within, access->reach),
                      sum_multiply(proof->division->stride, proof->inner->step));
}

/* Does it end by `limit`, counted from the base? */
static bool ends_by(const struct proof *proof, const struct access *access, struct sum within,
                    struct sum limit)
{
    struct sum start = sum_multiply(sum_atom(proof->inner->counter), proof->division->stride);

    return is_at_most(proof, access, sum_add(start, sum_add(within, access->reach)), limit);
}

static bool has_whole_base(const struct proof *proof, const struct access *access, struct sum rest)
{
    struct sum within = sum_remainder(rest, proof->whole);
    struct sum base = sum_subtract(rest, within);

    if (!sum_is(base, 0))
        proof->division->base =
            MAX(proof->division->base,
                is_multiple_of(base, proof->outline->block_index) ? BASE_BY_BLOCK : BASE_ANY);
    /* With a longer step, the last turn's stretch could reach into the next run of the nest. */
    return fits_turn(proof, access, within) &&
           (!proof->nest->step || sum_is(base, 0) || ends_by(proof, access, within, proof->whole));
}

/* Is it under a test like "i == count - 1"? */
static bool is_in_last_turn(const struct proof *proof, const struct access *access)
{
    struct sum gap =
        sum_subtract(sum_add(sum_atom(proof->inner->counter), sum_number(1)), proof->inner->end);

    for (const struct fact *fact = access->facts; fact; fact = fact->before) {
        const struct atom *test = atom_at(&proof->outline->atoms, fact->test);
        const struct atom *parts[] = {test, test};

        if (name_is_in(test->name, "&&") && sum_as_atom(test->left) && sum_as_atom(test->right)) {
            parts[0] = atom_at(&proof->outline->atoms, sum_as_atom(test->left));
            parts[1] = atom_at(&proof->outline->atoms, sum_as_atom(test->right));
        }
        for (size_t i = 0; fact->holds && i < G_N_ELEMENTS(parts); i++)
            if (name_is_in(parts[i]->name, "==") &&
                (sum_equal(sum_subtract(parts[i]->left, parts[i]->right), gap) ||
                 sum_equal(sum_subtract(parts[i]->right, parts[i]->left), gap)))
                return proof->nest->depth == 1;
    }
    return false;
}

/* The terms that no loop changes. */
static struct sum steady_part(const struct atoms *atoms, struct sum sum)
{
    struct sum steady = sum_number(0);

    for (size_t i = 0; i < sum.count; i++)
        if (!sum_loop(atoms, sum_term(sum.terms[i])))
            steady = sum_add(steady, sum_term(sum.terms[i]));
    return steady;
}

static bool has_fixed_base(const struct proof *proof, const struct access *access, struct sum rest)
{
    struct sum base = steady_part(&proof->outline->atoms, proof->start);
    struct sum within = sum_subtract(rest, base);

    if (!sum_is(base, 0)) {
        proof->division->base = BASE_LOOSE;
        if (access->is_scalar && !is_multiple_of(base, proof->outline->block_index))
            return false;
    }
    return fits_turn(proof, access, within) ||
           (is_in_last_turn(proof, access) && is_at_most(proof, access, sum_number(0), within));
}

static bool has_row_base(const struct proof *proof, const struct access *access, struct sum rest)
{
    const struct visit *rows = proof->inner->parent;
    struct sum others;

    if (proof->nest->depth > 1 || !rows || !rows->counter || access->is_scalar)
        return false;
    struct sum pitch = sum_coefficient(proof->start, rows->counter, &others);

    if (pitch.is_lost || pitch.count != 1 || sum_loop(&proof->outline->atoms, pitch))
        return false;
    struct sum within = sum_remainder(rest, pitch);

    return fits_turn(proof, access, within) && ends_by(proof, access, within, pitch);
}

static bool holds_for_all(const struct proof *proof, claim *holds, const GPtrArray *accesses,
                          const struct access *first)
{
    proof->division->base = BASE_ZERO;
    for (guint i = 0; i < accesses->len; i++) {
        const struct access *access = accesses->pdata[i];

        if (access->storage != first->storage)
            continue;
        struct sum rest = rest_of(proof, access);

        proof->division->has_scalars |= access->is_scalar;
        if (rest.is_lost || !is_same_element(access->element, first->element) ||
            !holds(proof, access, rest))
            return false;
    }
    return true;
}

bool division_find(struct division *division, const struct outline *outline,
                   const struct nest *nest, const GPtrArray *accesses, const struct access *first)
{
    struct proof proof = {outline, nest, nest->levels[nest->depth - 1].visit, .division = division};
    struct sum rest;

    *division =
        (struct division){.stride = sum_coefficient(first->offset, proof.inner->counter, &rest)};
    if (!division->stride.count || sum_loop(&outline->atoms, division->stride))
        return false;
    proof.start = rest_of(&proof, first);
    proof.whole = division->stride;
    for (size_t i = 0; i < nest->depth; i++)
        proof.whole = sum_multiply(proof.whole, nest->levels[i].visit->end);
    return holds_for_all(&proof, has_whole_base, accesses, first) ||
           holds_for_all(&proof, has_fixed_base, accesses, first) ||
           holds_for_all(&proof, has_row_base, accesses, first);
}
