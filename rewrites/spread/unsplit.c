#include "rewrites/spread/unsplit.h"

#include "base/text.h"
#include "rewrites/spread/single.h"

#include <math.h>

/* The statement "if (GetBlockIdx() != 0) return;" that is the call's only use, or NULL. */
static const struct syntax *guard_of(const struct syntax *call)
{
    const struct syntax *variable = target_of(call);
    const struct syntax *index = call;
    int64_t number = 0;

    if (syntax_is(variable, SYNTAX_VARIABLE, NULL) && variable->symbol->uses.count == 1)
        index = variable->symbol->uses.items[0];
    const struct syntax *guard = syntax_statement(index);

    if (!is_api_call(call, "GetBlockIdx") || !syntax_is(guard, SYNTAX_IF, NULL) ||
        guard->otherwise || guard->init || guard->parent->kind != SYNTAX_BLOCK)
        return NULL;
    const struct syntax *test = guard->condition;
    const struct syntax *body =
        guard->body->kind == SYNTAX_BLOCK && guard->body->children.count == 1
            ? guard->body->children.items[0]
            : guard->body;

    return test->kind == SYNTAX_BINARY && syntax_uncast(test->left) == index &&
                   name_is_in(test->name, "!= > >=") && flow_constant(test->right, &number) &&
                   number == name_is_in(test->name, ">=") && body->kind == SYNTAX_RETURN
               ? guard
               : NULL;
}

bool ignores_its_core(const struct outline *outline)
{
    for (guint i = 0; i < outline->block_calls->len; i++)
        if (!guard_of(outline->block_calls->pdata[i]) &&
            !(outline->is_one_block && block_offset_of(outline->block_calls->pdata[i])))
            return false;
    return true;
}

static bool only_launches(const struct syntax *block_dim)
{
    g_autoptr(GPtrArray) slice = flow_slice(block_dim);

    for (guint i = 0; i < slice->len; i++) {
        const struct symbol *symbol = ((const struct syntax *)slice->pdata[i])->symbol;

        for (size_t j = 0; symbol && j < symbol->uses.count; j++) {
            bool is_launched = g_ptr_array_find(slice, symbol->uses.items[j], NULL);

            EACH (const struct launch, launch, source_launches(block_dim->file->model))
                is_launched |= syntax_contains(launch->block_dim, symbol->uses.items[j]);
            if (!is_launched)
                return false;
        }
    }
    return true;
}

bool is_plain_launch(const struct core_count *count)
{
    const struct source_model *model = count->launch->call->file->model;

    EACH (const struct launch, launch, source_launches(model))
        if (launch->style == count->launch->style &&
            !syntax_equal(launch->block_dim, count->launch->block_dim))
            return false;
    return !source_calls(model, "GetBlockDim").count && only_launches(count->launch->block_dim);
}

static const char *without_offset(struct patch *patch, const struct syntax *sum)
{
    const char *operand = patch_quote(patch, sum->left);

    return sum->parent->kind == SYNTAX_BINARY ? operand : syntax_text(sum->left);
}

bool launch_all_cores(struct patch *patch, const struct outline *outline, struct core_count count,
                      const GArray *nests, bool has_tail, int cores)
{
    const struct nest *nest = array_begin(nests);
    struct algebra algebra = {.block_dim = count.launch->block_dim};
    struct core_demand demand = {.algebra = &algebra,
                                 .work = polynomial_number(1),
                                 .least_work = 1,
                                 .least_work_name = "min core work"};

    bool has_offsets = false;

    for (guint i = 0; i < outline->block_calls->len; i++) {
        const struct syntax *call = outline->block_calls->pdata[i];
        const struct syntax *sum = block_offset_of(call);

        if (sum)
            patch_replace(patch, sum, without_offset(patch, sum));
        else
            patch_delete(patch, guard_of(call));
        has_offsets |= sum != NULL;
    }
    if (count.launch->style == LAUNCH_SET_BLOCK_DIM && outline->is_one_block &&
        (has_offsets || has_tail || nest->tasks || !is_plain_launch(&count)))
        return single_launch_anew(patch, &count, nests, has_tail);
    if (!count.is_fixed || count.value >= cores)
        return true;
    for (size_t i = 0; i < nest->depth; i++)
        demand.work = polynomial_multiply(demand.work,
                                          algebra_value(&algebra, nest->levels[i].counted.limit));
    if (nest->step)
        demand.work =
            polynomial_divide(demand.work, algebra_value(&algebra, nest->levels[0].counted.step));
    /* A number of tiles is the length over that of a tile. */
    if (demand.work.count == 1 && demand.work.terms[0].factor < 1 &&
        demand.work.terms[0].factor > 1.0 / INT32_MAX) {
        demand.least_work = llround(1 / demand.work.terms[0].factor);
        demand.work.terms[0].factor = 1;
    }
    demand.work.is_too_complex |= nests->len > 1 || has_tail;
    count.twin = NULL;
    drop_stale_comment(patch, count.launch->call);
    return core_count_raise(patch, &count, &demand);
}
