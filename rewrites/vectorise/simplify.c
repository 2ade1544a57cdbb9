/* Spares the tiles that a short loop over the kernel's own tensors can do without. */
#include "rewrites/vectorise/reader.h"

/* "const float v = ...; y.SetValue(i, v);" needs no tile for v. */
static void store_directly(struct nest *nest)
{
    for (guint i = 0; i + 2 < nest->actions->len; i++) {
        struct action *next = AT(nest->actions, struct action, i);

        if (next[0].kind == ACTION_DECLARE && next[0].formula && next[1].kind == ACTION_STORE &&
            next[1].formula->variable == next[0].variable && next[2].kind == ACTION_RELEASE &&
            next[2].variable == next[0].variable && next[1].transfer->route == ROUTE_VIEW) {
            next[1].formula = next[0].formula;
            next[1].statement = NULL;
            g_array_remove_index(nest->actions, i + 2);
            g_array_remove_index(nest->actions, i);
        }
    }
}

static bool is_half_view(const struct transfer *transfer)
{
    return transfer && transfer->route == ROUTE_VIEW &&
           transfer->type.dtypes == DTYPE_BIT(OPTIM_FLOAT16);
}

/* The load that an operand is, or that its variable was declared with. */
static const struct formula *load_behind(const struct nest *nest, const struct formula *operand)
{
    EACH (const struct action, action, nest->actions)
        if (action->kind == ACTION_DECLARE && action->variable == operand->variable)
            operand = action->formula ? action->formula : operand;
    return is_half_view(operand->transfer) ? operand : NULL;
}

/* One sum, difference or product of halves is the same whether or not it goes through float. */
static void compute_in_halves(struct nest *nest)
{
    const struct action *store = NULL;

    for (guint i = 1; i + 1 < nest->actions->len; i++) {
        const struct action *action = AT(nest->actions, struct action, i);

        if (action->kind == ACTION_STORE && !store)
            store = action;
        else if (action->kind != ACTION_DECLARE && action->kind != ACTION_RELEASE)
            return;
    }
    if (!store || !is_half_view(store->transfer) || store->formula->op < OP_ADD ||
        store->formula->op > OP_MULTIPLY)
        return;
    struct formula *formula = g_memdup2(store->formula, sizeof *formula);
    struct action move = {ACTION_MOVE, .formula = formula, .transfer = store->transfer,
                          .turns = store->turns};

    g_ptr_array_add(nest->arena, formula);
    for (int i = 0; i < 2; i++) {
        formula->in[i] = load_behind(nest, formula->in[i]);
        if (!formula->in[i])
            return;
    }
    g_array_remove_range(nest->actions, 1, nest->actions->len - 2);
    g_array_insert_val(nest->actions, 1, move);
}

void nest_simplify(struct nest *nest)
{
    store_directly(nest);
    compute_in_halves(nest);
}
