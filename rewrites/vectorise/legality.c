#include "rewrites/vectorise/legality.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/branches.h"
#include "checkers/facts/values.h"

enum { MAX_DEPTH = 8 };

/* The model cannot tell which of them a call means. */
static bool has_namesake(const struct syntax *function)
{
    struct syntax_list others = source_nodes(function->file->model, SYNTAX_FUNCTION);

    for (size_t i = 0; i < others.count; i++)
        if (others.items[i]->symbol != function->symbol &&
            g_str_equal(others.items[i]->name, function->name) &&
            others.items[i]->arguments.count == function->arguments.count &&
            others.items[i]->symbol->owner == function->symbol->owner)
            return true;
    return false;
}

bool loop_is_plain(const struct syntax *loop)
{
    g_auto(LoopTurn) turn = turn_of(loop);

    for (guint i = 0; i < turn.roots->len; i++) {
        const struct syntax *root = turn.roots->pdata[i];

        if (has_conditional_text(root) ||
            (root != loop &&
             (has_namesake(root) || is_named_in_other_branch(root->file->model, root->name))))
            return false;
    }
    return !turn_has_hidden_call(&turn) && !turn_call(&turn, CORE_WAITS " " CORE_SIGNALS);
}

static bool may_overlap(const struct transfer *a, const struct transfer *b)
{
    return a->access.is_global == b->access.is_global && a->memory & b->memory;
}

/* Each lane has an element to itself, and both accesses go to that. */
static bool stays_in_lane(const struct transfer *write, const struct transfer *other)
{
    const struct element_access *a = &write->access;
    const struct element_access *b = &other->access;

    return write->is_one_to_one && write->is_steady && other->is_steady &&
           write->frame == other->frame && syntax_equal(a->tensor, b->tensor) &&
           (a->index == b->index || syntax_equal(a->index, b->index));
}

/* Spaced lanes take the turns in another order, which is only known to be safe for actions. */
static bool reorders_scalar_work(const struct nest *nest)
{
    const struct action *first = AT(nest->actions, struct action, 0);

    EACH (const struct action, action, nest->actions)
        if (action->kind == ACTION_REST && first->axis->phase)
            return true;
    return false;
}

bool nest_is_legal(const struct nest *nest)
{
    for (guint i = 0; i < nest->transfers->len; i++) {
        const struct transfer *write = nest->transfers->pdata[i];

        for (guint j = 0; write->access.is_write && j < nest->transfers->len; j++) {
            const struct transfer *other = nest->transfers->pdata[j];

            if (i != j && may_overlap(write, other) && !(write->is_in_rest && other->is_in_rest) &&
                !stays_in_lane(write, other))
                return false;
        }
    }
    return !reorders_scalar_work(nest);
}

uint64_t nest_copied_memory(const struct nest *nest)
{
    uint64_t memory = 0;

    for (guint i = 0; i < nest->transfers->len; i++) {
        const struct transfer *transfer = nest->transfers->pdata[i];

        memory |= transfer->route == ROUTE_GLOBAL ? transfer->memory : 0;
    }
    return memory;
}

static bool absorbed_within(const struct symbol *function, const GPtrArray *nests, int depth);

/* Does the node only run as a part of the nests? */
static bool is_within(const struct syntax *node, const GPtrArray *nests, int depth)
{
    for (guint i = 0; i < nests->len; i++) {
        const struct nest *nest = nests->pdata[i];

        if (syntax_contains(nest->counting.loop, node) ||
            syntax_contains(nest->counting.unrolled, node))
            return true;
    }
    return absorbed_within(function_of(node)->symbol, nests, depth + 1);
}

static bool absorbed_within(const struct symbol *function, const GPtrArray *nests, int depth)
{
    for (size_t i = 0; i < function->uses.count; i++) {
        const struct syntax *call = function->uses.items[i];
        bool is_inlined = false;

        for (guint j = 0; j < nests->len; j++)
            is_inlined |= g_ptr_array_find(((struct nest *)nests->pdata[j])->inlined, call, NULL);
        if (!is_inlined || depth > MAX_DEPTH || !is_within(call, nests, depth))
            return false;
    }
    return function->uses.count > 0;
}

bool is_absorbed(const struct symbol *function, const GPtrArray *nests)
{
    return absorbed_within(function, nests, 0);
}

uint64_t mixed_memory(const struct kernel *kernel, const GPtrArray *nests)
{
    const struct memories *memories = &kernel->memories;
    uint64_t copied = 0;
    uint64_t cached = 0;

    EACH (const struct element_access, access, memories->accesses)
        if (!is_within(access->node, nests, 0))
            cached |= memory_of(memories, access->tensor);
    for (guint i = 0; i < nests->len; i++) {
        const struct nest *nest = nests->pdata[i];

        copied |= nest_copied_memory(nest);
        cached |= nest->limits ? nest_copied_memory(nest) : 0;
        for (guint j = 0; j < nest->transfers->len; j++) {
            const struct transfer *transfer = nest->transfers->pdata[j];

            if (transfer->access.is_global && transfer->route == ROUTE_SCALAR)
                cached |= transfer->memory;
        }
    }
    return copied & cached & memories->written;
}
