/* What types do to the walk's values, and accesses through views. */
#include "rewrites/spread/walk.h"

#include "base/text.h"

enum { MAX_ACCESSES = 1000 }; /* proofs compare each with all others */

bool is_same_element(struct type a, struct type b)
{
    return a.symbol == b.symbol && g_strcmp0(a.name, b.name) == 0;
}

int64_t element_bytes(struct type element)
{
    unsigned dtypes =
        element.kind == TYPE_INTEGER || element.kind == TYPE_FLOAT ? type_dtypes(element) : 0;

    return dtypes ? (int64_t)dtype_size((enum optim_dtype)g_bit_nth_lsf(dtypes, -1)) : 0;
}

struct sum size_of(struct walk *walk, struct type type)
{
    if (element_bytes(type))
        return sum_number(element_bytes(type));
    if (!type.name)
        return SUM_LOST;
    return atom_named(
        &walk->outline->atoms,
        internf("sizeof %s %zu", type.name, type.symbol ? type.symbol->declaration->order : 0));
}

const struct value *view_moved(struct walk *walk, const struct value *view, struct sum elements)
{
    struct value moved = *view;

    moved.sum = sum_add(view->sum, elements);
    return value_new(walk, moved);
}

const struct value *view_as(struct walk *walk, const struct value *view, struct type element,
                            size_t rank)
{
    struct value seen = *view;

    if (!is_same_element(view->element, element) && !sum_is(view->sum, 0))
        seen.sum = sum_divide(sum_multiply(view->sum, size_of(walk, view->element)),
                              size_of(walk, element));
    seen.element = element;
    seen.rank = rank;
    return value_new(walk, seen);
}

static bool holds_integers(struct type type)
{
    unsigned dtypes = type.kind == TYPE_PARAMETER ? type_dtypes(type) : 0;

    for (enum optim_dtype dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        if ((dtypes & 1U << dtype) && (dtype_is_float(dtype) || dtype_size(dtype) < 4))
            return false;
    return dtypes || type.kind == TYPE_INTEGER;
}

static const struct value *as_integer(struct walk *walk, const struct value *value,
                                      struct type type)
{
    struct atoms *atoms = &walk->outline->atoms;
    bool is_unsigned =
        type.kind == TYPE_INTEGER && (type.name[0] == 'u' || name_is_in(type.name, "size_t bool"));
    struct sum sum = value_sum(value);
    int64_t number = 0;

    if (sum.is_lost)
        return value_number(walk, walk_unknown(walk, is_unsigned));
    if (name_is_in(type.name, "bool"))
        return sum_as_atom(sum) &&
                       name_is_in(atom_at(atoms, sum_as_atom(sum))->name, "< == ! && ||")
                   ? value
                   : value_number(walk, atom_operation(atoms, "!=", sum, sum_number(0)));
    if (sum_is_number(sum, &number) && number >= 0 && number <= INT8_MAX)
        return value;
    if (type.kind == TYPE_INTEGER && element_bytes(type) < 4)
        return value_number(walk, walk_unknown(walk, is_unsigned));
    /* A difference that serves as a size becomes an atom, so that products of it stay one term. */
    if (is_unsigned && sum.count > 1 && !sum_loop(atoms, sum) &&
        !sum_at_most(atoms, NULL, sum_number(0), sum)) {
        struct sum size = atom_operation(atoms, "size", sum, sum_number(0));
        struct atom *atom = atom_at(atoms, sum_as_atom(size));

        atom->is_natural = true;
        atom->least = atom->most[0] = sum;
        return value_number(walk, size);
    }
    return value;
}

const struct value *value_convert(struct walk *walk, const struct value *value, struct type type)
{
    bool is_scalar = type.kind == TYPE_INTEGER || type.kind == TYPE_FLOAT;

    if (value->kind == VALUE_QUEUE)
        return walk_fail(walk);
    if (type.is_pointer || type.is_array)
        return value->kind == VALUE_VIEW && value->rank == 1 && type.name
                   ? view_as(walk, value, type, 1)
                   : value;
    if (value->kind == VALUE_LIST && is_scalar)
        value = value->items[0] ? value->items[0] : value_number(walk, sum_number(0));
    if (holds_integers(type))
        return as_integer(walk, value, type);
    return value->kind == VALUE_NUMBER && type.kind != TYPE_UNKNOWN ? value_other() : value;
}

void walk_access(struct walk *walk, const struct value *view, struct access access)
{
    if (view->kind != VALUE_VIEW || LENGTH(walk->outline->accesses) == MAX_ACCESSES) {
        walk_fail(walk);
        return;
    }
    access.storage = view->storage;
    access.element = view->element;
    access.offset = view->sum;
    access.visit = walk->visit;
    access.facts = walk->state.facts;
    access.entry = walk->entry;
    access.step = walk->step;
    if (!walk->written)
        APPEND(&walk->outline->accesses, &access);
}

void walk_element(struct walk *walk, const struct syntax *node, const struct value *view,
                  bool is_write)
{
    walk_access(walk, view,
                (struct access){node, .reach = sum_number(1), .filled = sum_number(1),
                                .is_write = is_write, .is_scalar = true});
}
