#include "rewrites/vectorise/cost.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/loops.h"
#include "checkers/facts/values.h"

#include <math.h>

enum { MANY_TURNS = 512, USUAL_TURNS = 64, TURNS_OF_A_CORE = 8, FEW_TURNS = 3 };

/* After the constants of the timing model, with each latency paid in full. */
enum {
    CACHED_CYCLES = 7, /* an element of GM, with its share of the fetches */
    CALL_CYCLES = 45,
    READ_BACK_CYCLES = 120,
    LOAD_CYCLES = 280,
    STORE_CYCLES = 170,
    BURST_CYCLES = 4,
    GATHERED_A_CYCLE = 4,
    BLOCK_FLOATS = CHIP_BLOCK_BYTES / 4,
    FOLDS = 5,
};

static bool spans_a_window(const struct syntax *limit)
{
    const char *name = syntax_uncast(limit)->name;

    return name_has(name, "kernel") || name_has(name, "window") ||
           (name_has(name, "pool") && name_has(name, "size")) ||
           name_is_in(name, "kh kw kd kH kW kD KH KW KD kh_ kw_ kd_ KH_ KW_ KD_");
}

static double guess_turns(const struct syntax *loop)
{
    struct counting counting;
    int64_t first = 0;
    int64_t limit = 0;
    int64_t step = 1;

    if (!counting_of(loop, &counting))
        return loop->kind == SYNTAX_FOR && !is_unrolled_part(loop) ? TURNS_OF_A_CORE : FEW_TURNS;
    if (!counting.first || spans_a_window(counting.limit))
        return FEW_TURNS;
    if (counts_flat_index(&counting))
        return USUAL_TURNS;
    if (flow_from_call(counting.first, "GetBlockIdx") && !loop_is_innermost(loop))
        return TURNS_OF_A_CORE;
    if (counting.step && !flow_constant(counting.step, &step))
        step = USUAL_TURNS / TURNS_OF_A_CORE;
    step = MAX(step, 1);
    if (!flow_constant(counting.first, &first)) {
        /* A window that is clipped or that slides, or else a part of a row. */
        if (syntax_enclosing_loop(loop) && syntax_type(counting.first).kind == TYPE_INTEGER &&
            type_dtypes(counting.counter->type) == 1U << OPTIM_INT32)
            return FEW_TURNS;
    } else if (flow_constant(counting.limit, &limit)) {
        return (double)MAX((limit - first) / step, 1);
    }
    if (flow_upper_bound(counting.limit, &limit) && limit < USUAL_TURNS)
        return (double)MAX(limit / step, 1);
    g_autoptr(GArray) accesses = loop_is_innermost(loop) ? loop_accesses(loop) : NULL;

    if (accesses && !counting.unrolled && !has_element_loop(loop))
        return FEW_TURNS;
    bool is_flat =
        accesses && (!syntax_repeating_loop(loop) || reads_total_size(origin_of(counting.limit)));

    return (double)MAX((is_flat ? MANY_TURNS : USUAL_TURNS) / step, 1);
}

/* How often the accesses that the loop itself repeats ran: the most of any, or the least. */
static double calls_in(const struct evidence *evidence, const struct syntax *loop, bool is_most)
{
    double calls = NAN;

    EACH (const struct site_stats, site, evidence->sites)
        if ((site->kind == SITE_SCALAR_GM || site->kind == SITE_SCALAR_UB) && site->calls &&
            loop->line <= site->at.line && site->at.line <= loop->last_line &&
            site_loop(loop->file->model, site) == loop)
            calls = (is_most ? fmax : fmin)(calls, (double)site->calls);
    return calls;
}

/* At least how often it was entered: in each turn of the loops around it, up to a branch. */
static double entries_of(const struct evidence *evidence, const struct syntax *loop)
{
    const struct syntax *outer = syntax_enclosing_loop(loop);

    if (!outer || syntax_contains(outer, syntax_enclosing(loop, SYNTAX_IF)))
        return 1;
    double turns = calls_in(evidence, outer, false);

    return isnan(turns) ? entries_of(evidence, outer) : turns;
}

/* What its mean number of turns does not pass in any case; NaN if no case shows. */
static double seen_turns(const struct subject *subject, const struct syntax *loop)
{
    double turns = NAN;

    for (size_t i = 0; i < subject->evidence_count; i++)
        turns = fmax(turns, ceil(calls_in(&subject->evidence[i], loop, true) /
                                 entries_of(&subject->evidence[i], loop)));
    return turns;
}

static double *guess_add(const struct kernel *kernel, const struct syntax *code)
{
    double *guess = g_new0(double, 1);

    g_hash_table_insert(kernel->guesses, (void *)code, guess);
    return guess;
}

double likely_turns(const struct kernel *kernel, const struct syntax *loop)
{
    double *turns = g_hash_table_lookup(kernel->guesses, loop);

    if (!turns) {
        turns = guess_add(kernel, loop);
        /* The tail of an unrolled loop ran only the last few of the turns that it now takes. */
        *turns = fmin(guess_turns(loop), loop->init ? seen_turns(kernel->subject, loop) : NAN);
    }
    return *turns;
}

/* A function that calls itself costs nothing there. */
static double function_cycles(const struct kernel *kernel, const struct syntax *function)
{
    double *cycles = g_hash_table_lookup(kernel->guesses, function);

    if (!cycles) {
        cycles = guess_add(kernel, function);
        *cycles = scalar_cycles(kernel, function->body);
    }
    return *cycles;
}

double scalar_cycles(const struct kernel *kernel, const struct syntax *code)
{
    struct element_access access;
    double cycles = 0;

    if (!code)
        return 0;
    for (size_t i = 0; i < code->children.count; i++)
        cycles += scalar_cycles(kernel, code->children.items[i]);
    if (syntax_is_loop(code))
        return cycles * likely_turns(kernel, code);
    if (element_access_of(code, &access))
        return cycles + (access.is_global ? CACHED_CYCLES : ELEMENT_CYCLES);
    if (code->kind == SYNTAX_CALL && code->symbol)
        return cycles + function_cycles(kernel, code->symbol->declaration);
    return cycles + (code->kind == SYNTAX_BINARY || code->kind == SYNTAX_ASSIGN ||
                     code->kind == SYNTAX_IF || code->kind == SYNTAX_CONDITIONAL);
}

struct estimate {
    const struct nest *nest;
    double lanes[AXIS_COUNT];
    GHashTable *seen;
};

static double lanes_of(const struct estimate *estimate, unsigned axes)
{
    return (axes & ALONG_OUTER ? estimate->lanes[OUTER] : 1) *
           (axes & ALONG_INNER ? estimate->lanes[INNER] : 1);
}

/* A stride that is the length of a row takes a burst for each element; that of a window does not.
 */
static bool is_far(const struct stride *stride)
{
    bool is_long = stride->times > BLOCK_FLOATS;

    for (size_t i = 0; i < stride->count; i++) {
        const struct syntax *factor = syntax_uncast(stride->factors[i].node);
        int64_t number = 0;

        if (flow_constant(factor, &number))
            is_long |= number > BLOCK_FLOATS;
        else if (!name_has(factor->name, "kernel"))
            is_long |= !name_has(factor->name, "stride") || flow_from_call(factor, "GetDim") ||
                       flow_from_call(factor, "size");
    }
    return is_long;
}

static double transfer_cycles(const struct estimate *estimate, const struct transfer *transfer)
{
    bool is_block = transfer->axes == ALONG_BOTH;
    const struct stride *step = row_stride(estimate->nest, transfer);
    double rows = is_block ? estimate->lanes[row_axis(estimate->nest)] : 1;
    double lanes = lanes_of(estimate, transfer->axes);
    double gathering = CALL_CYCLES * 2 + rows * ELEMENT_CYCLES + lanes / GATHERED_A_CYCLE;

    if (transfer->route == ROUTE_VIEW)
        return 0;
    if (transfer->route == ROUTE_SCALAR)
        return READ_BACK_CYCLES + lanes * 2 * ELEMENT_CYCLES;
    if (transfer->route == ROUTE_LOCAL)
        return gathering;
    double cycles = (transfer->access.is_write ? STORE_CYCLES : LOAD_CYCLES) + rows * BURST_CYCLES;

    if (stride_is_one(step))
        return cycles;
    if (is_far(step))
        return cycles + gathering + lanes * BURST_CYCLES;
    /* A window's stride that only the run knows is most often 1. */
    return cycles + (step->count ? gathering / 4 : gathering);
}

static double formula_cycles(const struct estimate *estimate, const struct formula *formula)
{
    double cycles = 0;

    if (!formula || !g_hash_table_add(estimate->seen, (void *)formula))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(formula->in); i++)
        cycles += formula_cycles(estimate, formula->in[i]);
    double call = CALL_CYCLES + lanes_of(estimate, formula->axes) / BLOCK_COLUMNS;

    switch (formula->op) {
    case OP_SCALAR:
    case OP_TILE:
        return 0;
    case OP_LOAD:
        return transfer_cycles(estimate, formula->transfer);
    case OP_BY_LANE:
        return READ_BACK_CYCLES +
               lanes_of(estimate, formula->axes) * (formula->cycles + 2 * ELEMENT_CYCLES);
    case OP_SELECT:
    case OP_MASK:
        return cycles + 3 * call;
    case OP_REDUCE:
        return cycles + (estimate->nest->layout.is_upright ? 3 : FOLDS) * call;
    default:
        return cycles + call;
    }
}

double nest_cycles(const struct nest *nest)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct estimate estimate = {nest, {1, 1}, seen};
    double total = 0;

    EACH (const struct action, action, nest->actions) {
        double cycles = formula_cycles(&estimate, action->formula);

        if (action->kind == ACTION_AXIS)
            estimate.lanes[action->axis->index] = action->axis->lanes;
        else if (action->kind == ACTION_STORE || action->kind == ACTION_MOVE)
            cycles += transfer_cycles(&estimate, action->transfer) +
                      action->cycles * lanes_of(&estimate, action->transfer->axes);
        else if (action->kind == ACTION_TOTAL || action->kind == ACTION_REST)
            cycles += READ_BACK_CYCLES + CALL_CYCLES;
        else
            cycles += action->cycles;
        if (action->formula && !action->formula->axes)
            cycles += CALL_CYCLES;
        total += action->turns * cycles;
    }
    return total;
}
