/* What a loop writes to UB or to an array must be written anew before it is read again. */
#include "rewrites/spread/independence.h"

struct span {
    struct sum start, length;
};

static const struct span unknown_span = {{.is_lost = true}, {.is_lost = true}};

/* What the span of one turn comes to over all turns. If `is_filled`, it may have no gaps. */
static struct span over_turns(const struct outline *outline, const struct visit *loop,
                              struct span span, bool is_filled)
{
    if (!is_filled && !visit_changes(outline, loop, span.start) &&
        !visit_changes(outline, loop, span.length))
        return span;
    if (!loop->counter)
        return unknown_span;
    struct sum rest;
    struct sum stride = sum_coefficient(span.start, loop->counter, &rest);
    struct sum steps = sum_subtract(loop->end, sum_add(loop->first, sum_number(1)));
    struct span whole = {sum_add(rest, sum_multiply(stride, loop->first)),
                         sum_add(span.length, sum_multiply(stride, steps))};

    if (visit_changes(outline, loop, whole.start) || visit_changes(outline, loop, whole.length) ||
        !sum_at_most(&outline->atoms, NULL, sum_number(0), stride) ||
        (is_filled &&
         (loop->leaves_early || !sum_is(loop->step, 1) || !sum_equal(stride, span.length))))
        return unknown_span;
    return whole;
}

/* All that the access may ever touch. */
static struct span hull_of(const struct outline *outline, const struct access *access)
{
    struct span span = {access->offset, access->reach};

    for (const struct visit *loop = access->visit; loop; loop = loop->parent)
        span = over_turns(outline, loop, span, false);
    return span;
}

static bool ends_before(const struct outline *outline, struct span a, struct span b)
{
    return sum_at_most(&outline->atoms, NULL, sum_add(a.start, a.length), b.start);
}

static bool may_be_written_in(const struct outline *outline, const struct visit *loop,
                              const struct access *read)
{
    for (guint i = loop->first_access; i < loop->end_access; i++) {
        const struct access *write = AT(outline->accesses, struct access, i);

        if (!write->is_write || write->storage != read->storage)
            continue;
        struct span written = hull_of(outline, write), wanted = hull_of(outline, read);

        if (!is_same_element(write->element, read->element) ||
            !(ends_before(outline, written, wanted) || ends_before(outline, wanted, written)))
            return true;
    }
    return false;
}

/* The tests that `write` depends on, less the last one if its other branch writes as well. */
static const struct fact *needed_facts(const struct access *write, const struct access *read,
                                       bool to_same_place)
{
    const struct fact *last = write->facts;

    for (const struct access *twin = write + 1; last && twin < read; twin++) {
        if (twin->is_write && twin->storage == write->storage && twin->facts &&
            twin->facts->before == last->before && twin->facts->test == last->test &&
            twin->facts->holds != last->holds &&
            (!to_same_place ||
             (twin->visit == write->visit && is_same_element(twin->element, write->element) &&
              sum_equal(twin->offset, write->offset) && sum_equal(twin->filled, write->filled))))
            return last->before;
    }
    return last;
}

/* What `write` is sure to have filled when `read` runs. */
static struct span filled_for(const struct outline *outline, const struct access *write,
                              const struct access *read)
{
    struct span span = {write->offset, write->filled};

    if (!write->is_write || write->storage != read->storage ||
        !is_same_element(write->element, read->element) ||
        !facts_include(read->facts, needed_facts(write, read, true)))
        return unknown_span;
    for (const struct visit *loop = write->visit; !visit_holds(loop, read->visit);
         loop = loop->parent)
        span = over_turns(outline, loop, span, true);
    return span;
}

/* Do the accesses from `first` on fill all that it reads, alone or one after the other? */
static bool is_filled_since(const struct outline *outline, guint first, const struct access *read)
{
    struct sum start = read->offset;
    struct sum end = sum_add(read->offset, read->reach);

    for (const struct access *write = AT(outline->accesses, struct access, first); write < read;
         write++) {
        struct span span = filled_for(outline, write, read);
        struct sum span_end = sum_add(span.start, span.length);

        if (span_end.is_lost || !sum_at_most(&outline->atoms, read->facts, span.start, start))
            continue;
        if (sum_at_most(&outline->atoms, read->facts, end, span_end) ||
            (sum_is(read->reach, 1) && sum_equal(span.start, read->offset)))
            return true;
        if (sum_equal(span.start, start))
            start = span_end;
    }
    return false;
}

/* AllocTensor promises no contents, so it is enough that every turn writes the tensor first. */
static bool is_written_first(const struct outline *outline, const struct visit *loop, guint first,
                             const struct access *read)
{
    for (const struct access *write = AT(outline->accesses, struct access, first); write < read;
         write++) {
        if (!write->is_write || write->storage != read->storage)
            continue;
        const struct fact *fact = needed_facts(write, read, false);

        while (!facts_include(read->facts, fact) &&
               atom_at(&outline->atoms, fact->test)->loop != loop->number)
            fact = fact->before;
        if (facts_include(read->facts, fact))
            return true;
    }
    return false;
}

static bool inherits(const struct outline *outline, const struct visit *loop, guint index)
{
    const struct access *read = AT(outline->accesses, struct access, index);
    const struct visit *common = loop;

    if (visit_holds(loop, read->storage->home))
        return read->storage->is_slot && !is_written_first(outline, loop, loop->first_access, read);
    if (!may_be_written_in(outline, loop, read))
        return false;
    if (index >= loop->end_access)
        return !is_filled_since(outline, loop->end_access, read);
    while (!visit_holds(common, read->visit))
        common = common->parent;
    return common && !visit_holds(common, read->storage->home) &&
           !is_filled_since(outline, common->first_access, read);
}

/* A scalar may also leave the loop by way of the next turn of one around it. */
static bool feeds_outer_loop(const struct visit *loop)
{
    for (const struct visit *outer = loop->parent; outer; outer = outer->parent)
        for (guint i = 0; outer->carries && i < loop->written->len; i++)
            if (g_ptr_array_find(outer->written, loop->written->pdata[i], NULL))
                return true;
    return false;
}

bool turns_are_independent(const struct outline *outline, const struct visit *loop)
{
    if (loop->carries || loop->leaves_early || feeds_outer_loop(loop))
        return false;
    for (guint i = 0; i < LENGTH(outline->accesses); i++) {
        const struct access *access = AT(outline->accesses, struct access, i);

        if (!access->is_write && !access->storage->is_global && inherits(outline, loop, i))
            return false;
    }
    return true;
}

bool stretch_is_independent(const struct outline *outline, const struct visit *top, guint first,
                            guint end)
{
    for (guint i = first; i < end; i++) {
        const struct access *read = AT(outline->accesses, struct access, i);
        const struct storage *storage = read->storage;

        if (read->is_write || storage->is_global)
            continue;
        if (storage->is_slot && storage->home
                ? !is_written_first(outline, storage->home, first, read)
                : may_be_written_in(outline, top, read) && !is_filled_since(outline, first, read))
            return false;
    }
    return true;
}
