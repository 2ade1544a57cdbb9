/* Finds the copies, buffers, loops and core count of an operator, and probes them. */
#include "rewrites/knobs/tiling.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "rewrites/support/footprint.h"

#include <math.h>

enum { MAX_LOOPS = 8, LARGEST_SCALE = 1 << 26 };
/* Rounding and tails blur the product of a copy's length and its number of calls by this much. */
#define SAME_DATA_RATIO 1.3
#define ALIKE_RATIO 1.05

/* Where an API takes a scalar that becomes part of the result. */
static const struct {
    const char *api;
    size_t index;
} scalar_operands[] = {{"Adds", 2}, {"Muls", 2},      {"Maxs", 2},       {"Mins", 2},
                       {"Axpy", 2}, {"ShiftLeft", 2}, {"ShiftRight", 2}, {"Duplicate", 1}};

static void add_copy(struct tiling *tiling, const struct syntax *call)
{
    struct size size = {SIZE_COPY, call, .amount = syntax_argument(call, 2)};
    const struct syntax *loop = call;

    if (!size.amount || (syntax_type(call->arguments.items[0]).kind == TYPE_LOCAL_TENSOR &&
                         syntax_type(call->arguments.items[1]).kind == TYPE_LOCAL_TENSOR))
        return;
    for (int count = 0; count < MAX_LOOPS && (loop = syntax_repeating_loop(loop)); count++) {
        struct counted_loop counted;

        if (flow_counted_loop(loop, &counted))
            APPEND(&size.loops, &counted);
        else
            size.has_other_loops = true;
    }
    APPEND(&tiling->sizes, &size);
}

/* The number in "if (otherBytes <= MAX_BUFFER_BYTES)", around `node` or a call of its function.
 * Else 0. */
static int64_t bytes_allowed_at(const struct syntax *node, bool looks_at_callers)
{
    g_autoptr(GArray) conditions = conditions_at(node);
    const struct syntax *function =
        looks_at_callers ? syntax_enclosing(node, SYNTAX_FUNCTION) : NULL;
    const struct syntax *lesser = NULL, *greater = NULL;
    int64_t bytes = 0;

    EACH (const struct condition, condition, conditions)
        if (condition_orders(condition, &lesser, &greater) && name_has(greater->name, "byte") &&
            is_literal_value(greater, &bytes))
            return bytes;
    bytes = 0;
    for (size_t i = 0; function && function->symbol && i < function->symbol->uses.count; i++) {
        int64_t allowed = bytes_allowed_at(function->symbol->uses.items[i], false);

        bytes = MAX(bytes, allowed);
    }
    return bytes;
}

static bool follows_input(const struct tiling *tiling, const struct syntax *amount)
{
    g_autoptr(GPtrArray) slice = flow_slice(amount);
    g_autoptr(Probe) large = probe_new(tiling->prober, &(struct move){0}, LARGEST_SCALE / 4.0);
    g_autoptr(Probe) larger = probe_new(tiling->prober, &(struct move){0}, LARGEST_SCALE);

    for (guint i = 0; i < slice->len; i++)
        if (is_size_call(slice->pdata[i]) || reads_axis(slice->pdata[i]))
            return probe_value(larger, amount) > 2 * probe_value(large, amount);
    return false;
}

static void add_buffer(struct tiling *tiling, const struct syntax *call)
{
    struct size size = {SIZE_BUFFER, call,
                        .amount = syntax_argument(call, call->arguments.count - 1)};
    const struct syntax *slots = ub_buffer_of(call).slots;
    int64_t allowed = bytes_allowed_at(call, true), count = 1, bytes = 0;

    tiling->other_bytes = MAX(tiling->other_bytes, allowed);
    if ((!slots || flow_upper_bound(slots, &count)) && flow_upper_bound(size.amount, &bytes))
        size.most_bytes = (double)count * (double)bytes;
    size.follows_input = size.most_bytes == 0 && follows_input(tiling, size.amount);
    tiling->asks_ub_size |= flow_from_call(size.amount, "GetCoreMemSize") != NULL;
    APPEND(&tiling->sizes, &size);
}

void tiling_find(struct tiling *tiling, const struct subject *subject)
{
    struct syntax_list calls = source_nodes(subject->source, SYNTAX_CALL);
    const GArray *launches = source_launches(subject->source);

    *tiling = (struct tiling){.subject = subject, .prober = prober_new(subject->chip)};
    if (launches)
        tiling->block_dim = AT(launches, struct launch, 0)->block_dim;
    tiling->asks_core_count = flow_from_call(tiling->block_dim, "GetCoreNum");
    for (size_t i = 0; i < calls.count; i++) {
        const struct syntax *call = calls.items[i];

        if (syntax_is(call, SYNTAX_CALL, "DataCopy") || syntax_is(call, SYNTAX_CALL, "DataCopyPad"))
            add_copy(tiling, call);
        else if (syntax_is(call, SYNTAX_CALL, "InitBuffer") && !call->symbol)
            add_buffer(tiling, call);
    }
}

void tiling_clear(struct tiling *tiling)
{
    EACH (struct size, size, tiling->sizes)
        g_clear_pointer(&size->loops, g_array_unref);
    g_clear_pointer(&tiling->sizes, g_array_unref);
    g_clear_pointer(&tiling->prober, prober_free);
}

static bool reaches_arithmetic(const struct tiling *tiling, const struct constant *constant)
{
    g_autoptr(Probe) probe =
        probe_new(tiling->prober, &(struct move){{constant}, {constant->value}, 1}, INT32_MAX);

    for (size_t i = 0; i < G_N_ELEMENTS(scalar_operands); i++) {
        struct syntax_list calls = source_calls(tiling->subject->source, scalar_operands[i].api);

        for (size_t j = 0; j < calls.count; j++)
            if (probe_is_moved(probe, syntax_argument(calls.items[j], scalar_operands[i].index)))
                return true;
    }
    return false;
}

/* Could it raise the core count beyond the chip's? Then no platform query holds it down. */
static bool is_bare_core_count(const struct tiling *tiling, const struct constant *constant)
{
    int cores = tiling->subject->chip->vector_cores;
    struct move move = {{constant}, {constant->value}, 1};
    g_autoptr(Probe) old = probe_new(tiling->prober, &move, INT32_MAX);

    move.values[0] *= 2 * cores;
    g_autoptr(Probe) new = probe_new(tiling->prober, &move, INT32_MAX);

    return probe_value(new, tiling->block_dim) > fmax(cores, probe_value(old, tiling->block_dim));
}

GArray *tiling_constants(const struct tiling *tiling)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new();

    g_ptr_array_add(roots, (void *)tiling->block_dim);
    EACH (struct size, size, tiling->sizes) {
        g_ptr_array_add(roots, (void *)size->amount);
        EACH (struct counted_loop, loop, size->loops) {
            g_ptr_array_add(roots, (void *)loop->limit);
            g_ptr_array_add(roots, (void *)loop->step);
        }
    }
    GArray *constants = constants_find(tiling->subject->source, roots);

    for (guint i = constants->len; i-- > 0;) {
        const struct constant *constant = AT(constants, struct constant, i);
        /* A length reaches arithmetic too, as in an index or a mean. Its outputs will tell. */
        bool is_probed = tiling->subject->evidence_count && constant_may_be_length(constant);

        if ((!is_probed && reaches_arithmetic(tiling, constant)) ||
            is_bare_core_count(tiling, constant))
            g_array_remove_index(constants, i);
    }
    return constants;
}

/* What is unknown does not change. */
static double ratio(double after, double before)
{
    return before > 0 && after >= 0 && isfinite(after / before) ? after / before : 1;
}

static double turns(struct probe *probe, const struct size *size)
{
    double product = 1;

    EACH (struct counted_loop, loop, size->loops) {
        double span =
            probe_value(probe, loop->limit) + loop->is_inclusive - probe_value(probe, loop->first);

        product *= fmax(1, ceil(span / (loop->step ? fmax(1, probe_value(probe, loop->step)) : 1)));
    }
    return product;
}

static bool resizes_a_buffer_alike(const struct tiling *tiling, const struct effect *effect,
                                   double amount)
{
    for (guint i = 0; i < LENGTH(tiling->sizes); i++)
        if (AT(tiling->sizes, struct size, i)->kind == SIZE_BUFFER &&
            fabs(log(*AT(effect->amounts, double, i) / amount)) < log(ALIKE_RATIO))
            return true;
    return false;
}

/* A count of turns that comes from the host is often beyond the estimate. A copy that changes as a
 * buffer does is then taken for a tile, and the outputs of its first candidate tell. */
static void assume_tiles(struct effect *effect, const struct tiling *tiling)
{
    for (guint i = 0; i < LENGTH(tiling->sizes); i++) {
        double amount = *AT(effect->amounts, double, i);

        if (AT(tiling->sizes, struct size, i)->kind != SIZE_COPY || !(amount > 0) ||
            fabs(log(amount)) < log(ALIKE_RATIO) || !resizes_a_buffer_alike(tiling, effect, amount))
            continue;
        *AT(effect->calls, double, i) = 1 / amount;
        if (fabs(log(amount)) > fabs(log(effect->tile)))
            effect->tile = amount;
    }
}

static struct move at_rest(const struct move *move)
{
    struct move rest = *move;

    for (size_t i = 0; i < move->count; i++)
        rest.values[i] = move->constants[i]->value;
    return rest;
}

void effect_measure(struct effect *effect, const struct tiling *tiling, const struct move *move,
                    double scale)
{
    struct move rest = at_rest(move);
    g_autoptr(Probe) old = probe_new(tiling->prober, &rest, scale);
    g_autoptr(Probe) new = probe_new(tiling->prober, move, scale);

    *effect = (struct effect){.cores_before = fmax(1, probe_value(old, tiling->block_dim)),
                              .cores_after = fmax(1, probe_value(new, tiling->block_dim)),
                              .tile = 1};
    EACH (struct size, size, tiling->sizes) {
        double before = probe_value(old, size->amount);
        double amount = ratio(probe_value(new, size->amount), before);
        double calls =
            ratio(turns(new, size) * effect->cores_after, turns(old, size) * effect->cores_before);

        if (size->has_other_loops && calls == 1 && amount > 0)
            calls = 1 / amount;
        if (size->kind == SIZE_COPY && calls != 1 &&
            fabs(log(amount * calls)) < MIN(log(SAME_DATA_RATIO), fabs(log(amount)) / 2) &&
            fabs(log(amount)) > fabs(log(effect->tile)))
            effect->tile = amount;
        APPEND(&effect->before, &before);
        APPEND(&effect->amounts, &amount);
        APPEND(&effect->calls, &calls);
    }
    if (effect->tile == 1 && tiling->subject->evidence_count)
        assume_tiles(effect, tiling);
}

bool effect_outgrows_room(const struct effect *effect, const struct tiling *tiling)
{
    double before = 0, after = 0;

    for (guint i = 0; tiling->other_bytes && i < LENGTH(tiling->sizes); i++) {
        double bytes = AT(tiling->sizes, struct size, i)->most_bytes;

        before += bytes;
        after += bytes * *AT(effect->amounts, double, i);
    }
    return after > before && after + (double)tiling->other_bytes >
                                 (double)(tiling->subject->chip->ub_bytes - UB_RESERVED_BYTES);
}

static bool enlarges(const struct tiling *tiling, const struct move *move, const struct size *size)
{
    struct move rest = at_rest(move);

    for (int scale = LARGEST_SCALE; scale > 1; scale /= 4) {
        g_autoptr(Probe) old = probe_new(tiling->prober, &rest, scale);
        g_autoptr(Probe) new = probe_new(tiling->prober, move, scale);

        /* Less than a line more is rounding. */
        if (probe_value(new, size->amount) > probe_value(old, size->amount) + CHIP_GM_LINE_BYTES)
            return true;
    }
    return tiling->prober->steps_left <= 0;
}

/* A length that the old count of tiles divided may leave a rest with the new one. */
static bool cuts_anew(const struct tiling *tiling, const struct move *move, const struct size *size)
{
    g_autoptr(GPtrArray) slice = flow_slice(size->amount);
    g_autoptr(Probe) probe = probe_new(tiling->prober, move, LARGEST_SCALE);

    for (guint i = 0; i < slice->len; i++) {
        struct quotient quotient;

        if (idiom_quotient(slice->pdata[i], &quotient) && !quotient.rounds_up &&
            probe_is_moved(probe, quotient.divisor))
            return true;
    }
    return false;
}

bool move_narrows_shapes(const struct move *move, const struct tiling *tiling)
{
    EACH (const struct size, size, tiling->sizes)
        if (size->follows_input && (cuts_anew(tiling, move, size) || enlarges(tiling, move, size)))
            return true;
    return false;
}

void effect_clear(struct effect *effect)
{
    g_clear_pointer(&effect->amounts, g_array_unref);
    g_clear_pointer(&effect->calls, g_array_unref);
    g_clear_pointer(&effect->before, g_array_unref);
}
