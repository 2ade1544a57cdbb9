/* Unfolds a kernel into its steps, and tells what stays the same from turn to turn of a loop. */
#include "checkers/stages/cube/steps.h"

#include "checkers/facts/arithmetic.h"
#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/turns.h"
#include "checkers/facts/values.h"

enum { MOST_STEPS = 20000, DEEPEST_CALL = 16, MOST_HOPS = 400 };

static bool may_unfold(const struct step *step)
{
    int depth = 0;

    for (const struct step *outer = step->caller; outer; outer = outer->caller)
        if (outer->call->symbol == step->call->symbol || ++depth > DEEPEST_CALL)
            return false;
    return true;
}

static void unfold(struct walk *walk, const struct syntax *node, const struct step *caller)
{
    int64_t truth = 0;

    if (!node)
        return;
    if (walk->steps->len >= MOST_STEPS) {
        walk->is_cut_short = true;
        return;
    }
    if (node->kind == SYNTAX_IF && is_literal_value(node->condition, &truth)) {
        unfold(walk, truth ? node->body : node->otherwise, caller);
        return;
    }
    for (size_t i = 0; i < node->children.count; i++)
        unfold(walk, node->children.items[i], caller);
    if (node->kind != SYNTAX_CALL)
        return;

    struct step *step = g_new(struct step, 1);

    *step = (struct step){node, caller};
    g_ptr_array_add(walk->steps, step);
    if (!node->symbol)
        return;
    if (may_unfold(step))
        unfold(walk, node->symbol->declaration->body, step);
    else
        walk->is_cut_short = true;
}

/* From the entries; or, in a piece of a kernel, from the functions that nothing calls. */
struct walk kernel_walk(const struct source_model *source)
{
    struct syntax_list functions = source_nodes(source, SYNTAX_FUNCTION);
    struct walk walk = {.steps = g_ptr_array_new_with_free_func(g_free)};

    for (int pass = 0; pass < 2 && !walk.steps->len; pass++) {
        for (size_t i = 0; i < functions.count; i++) {
            const struct symbol *function = functions.items[i]->symbol;

            if (function && syntax_is_kernel(functions.items[i]->body) &&
                (pass ? !function->uses.count : function->is_entry))
                unfold(&walk, functions.items[i]->body, NULL);
        }
    }
    return walk;
}

void walk_clear(struct walk *walk)
{
    g_clear_pointer(&walk->steps, g_ptr_array_unref);
}

static struct step_loop loop_around(const struct syntax *node, const struct step *caller)
{
    for (; caller && !syntax_enclosing_loop(node); caller = caller->caller)
        node = caller->call;
    return (struct step_loop){syntax_enclosing_loop(node), caller};
}

struct step_loop step_innermost_loop(const struct step *step)
{
    return loop_around(step->call, step->caller);
}

struct step_loop step_outer_loop(struct step_loop inner)
{
    return loop_around(inner.loop, inner.caller);
}

bool step_is_in(const struct step *step, struct step_loop loop)
{
    while (step && step->caller != loop.caller)
        step = step->caller;
    return step && syntax_contains(loop.loop, step->call);
}

bool step_is_conditional_in(const struct step *step, struct step_loop loop)
{
    for (; step; step = step->caller) {
        for (const struct syntax *node = step->call; node && node != loop.loop; node = node->parent)
            if (node->kind == SYNTAX_IF || node->kind == SYNTAX_SWITCH)
                return true;

        g_autoptr(GArray) exits = conditions_at(step->call);

        if (step->caller == loop.caller) {
            g_autoptr(GArray) exits_before = conditions_at(loop.loop);

            return LENGTH(exits) > LENGTH(exits_before);
        }
        if (exits)
            return true;
    }
    return false;
}

struct repetition {
    const struct loop_turn *turn;
    GPtrArray *inner;
    int hops;
};

static bool repeats(struct repetition *question, const struct syntax *node,
                    const struct step *caller);

static bool counter_repeats(struct repetition *question, const struct syntax *loop,
                            const struct counted_loop *counted, const struct step *caller)
{
    if (loop == question->turn->loop)
        return false;
    if (!turn_contains(question->turn, loop))
        return true;
    if (question->inner && !g_ptr_array_find(question->inner, loop, NULL))
        g_ptr_array_add(question->inner, (void *)loop);
    return repeats(question, counted->first, caller) && repeats(question, counted->limit, caller) &&
           repeats(question, counted->step, caller);
}

/* An object may be changed by its methods. */
static bool is_called_on(const struct loop_turn *turn, const struct symbol *object)
{
    for (guint i = 0; i < turn->calls->len; i++) {
        const struct syntax *call = turn->calls->pdata[i];

        if (call->symbol && syntax_base_symbol(call->receiver) == object)
            return true;
    }
    return false;
}

static bool name_repeats(struct repetition *question, const struct syntax *name,
                         const struct step *caller)
{
    const struct symbol *symbol = name->symbol;
    struct counted_loop counted;

    if (!symbol)
        return true;
    for (const struct syntax *loop = syntax_enclosing_loop(name); loop;
         loop = syntax_enclosing_loop(loop))
        if (flow_counted_loop(loop, &counted) && counted.counter == symbol)
            return counter_repeats(question, loop, &counted, caller);
    EACH (const struct definition, definition, symbol->definitions) {
        if (definition->kind == DEFINITION_ARGUMENT ||
            !turn_contains(question->turn, definition->at))
            continue;
        if (definition->kind != DEFINITION_INITIAL || !repeats(question, definition->value, caller))
            return false;
    }
    if (symbol->kind != SYMBOL_PARAMETER &&
        (turn_points_anew(question->turn, symbol) || is_called_on(question->turn, symbol)))
        return false;
    if (symbol->kind != SYMBOL_PARAMETER || !caller || !turn_contains(question->turn, caller->call))
        return true;
    return repeats(question, argument_for(symbol, caller->call), caller->caller);
}

static bool is_pure_call(const struct syntax *call)
{
    struct quotient quotient;

    return is_min_call(call) || is_max_call(call) || idiom_quotient(call, &quotient) ||
           is_api_call(call, "GetBlockIdx GetBlockNum GetSubBlockIdx");
}

static bool repeats(struct repetition *question, const struct syntax *node,
                    const struct step *caller)
{
    node = syntax_uncast(node);
    if (!node || node->kind == SYNTAX_SIZEOF)
        return true;
    if (++question->hops > MOST_HOPS || node->kind == SYNTAX_UNKNOWN ||
        (node->kind == SYNTAX_CALL && !is_pure_call(node)))
        return false;
    if ((node->kind == SYNTAX_NAME || node->kind == SYNTAX_MEMBER) &&
        !name_repeats(question, node, caller))
        return false;

    struct syntax_list parts = node->kind == SYNTAX_CALL ? node->arguments : node->children;

    for (size_t i = 0; i < parts.count; i++)
        if (syntax_is_expression(parts.items[i]) && !repeats(question, parts.items[i], caller))
            return false;
    return true;
}

bool step_repeats(struct walk *walk, const struct step *step, const struct syntax *expression,
                  struct step_loop loop, GPtrArray *inner)
{
    g_auto(LoopTurn) turn = turn_of(loop.loop);
    struct repetition question = {&turn, inner, 0};
    bool is_same = repeats(&question, expression, step->caller);

    walk->is_cut_short |= question.hops > MOST_HOPS;
    return is_same;
}
