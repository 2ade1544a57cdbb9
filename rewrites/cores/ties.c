#include "rewrites/cores/ties.h"

#include "checkers/facts/addresses.h"
#include "checkers/facts/branches.h"
#include "checkers/facts/core_split.h"
#include "checkers/facts/cube.h"
#include "rewrites/cores/stores.h"

#define SHARING_CALLS CORE_WAITS " " CORE_SIGNALS " " ATOMIC_MODES

/* Many kernels fetch the workspace, pass it on, and never point a tensor at it. */
static bool uses_workspace(const struct source_model *model)
{
    g_autoptr(GPtrArray) calls = kernel_calls(model, NULL);
    struct syntax_list casts = source_nodes(model, SYNTAX_CAST);
    if (!kernel_has_call(model, "GetUserWorkspace"))
        return false;
    for (guint i = 0; i < calls->len; i++) {
        const struct syntax *call = calls->pdata[i];
        for (size_t j = 0; !call->symbol && j < call->arguments.count; j++) {
            if (flow_from_call(call->arguments.items[j], "GetUserWorkspace"))
                return true;
        }
    }
    for (size_t i = 0; i < casts.count; i++) {
        if (syntax_type(casts.items[i]).is_pointer &&
            flow_from_call(casts.items[i], "GetUserWorkspace"))
            return true;
    }
    return false;
}

/* Partial results for each core, as in at::empty({blockDim, n}). */
static bool sizes_a_tensor(const struct core_count *count, const struct syntax *node)
{
    return is_api_call(node, "empty zeros ones full") &&
           core_count_reaches(count, syntax_argument(node, 0));
}

/* As for a partial sum, or on a path with one block for each row. */
static bool follows_core_alone(const struct core_count *count, const struct gm_store *store)
{
    const struct syntax *const parts[] = {store->tensor, store->index,
                                          address_binding(store->tensor)};
    bool follows_core = false;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (core_count_reaches(count, parts[i]))
            return false;
        follows_core |= flow_from_call(parts[i], "GetBlockIdx") != NULL;
    }
    return follows_core;
}

bool cores_are_tied(const struct core_count *count, const struct source_model *model)
{
    if (uses_cube(model) || kernel_has_call(model, SHARING_CALLS) || uses_workspace(model) ||
        is_named_in_other_branch(model, SHARING_CALLS " GetUserWorkspace GetBlockIdx GetBlockNum"))
        return true;
    EACH_NODE (node, count->launch->call->file->tree) {
        if (!syntax_is_kernel(node) && sizes_a_tensor(count, node))
            return true;
    }
    g_autoptr(GArray) stores = gm_stores(model);
    EACH (const struct gm_store, store, stores) {
        if (store->tensor && follows_core_alone(count, store))
            return true;
    }
    return false;
}

/* "starts[GetBlockIdx()]", or "starts[i]" in a loop over the cores. A simulated run need not notice
 * that it is too short. */
static bool is_table_of_cores(const struct core_count *count, const struct syntax *node)
{
    struct counted_loop loop;
    if (node->kind != SYNTAX_INDEX || !syntax_type(node->left).is_array)
        return false;
    return is_core_index(node->right) ||
           (flow_counted_loop(syntax_enclosing_loop(node), &loop) &&
            syntax_uncast(node->right)->symbol == loop.counter && core_count_is(count, loop.limit));
}

/* "GetBlockIdx() == 3", or "GetBlockIdx() < 7" for all but the last of eight. */
static bool singles_out_a_core(const struct core_count *count, const struct syntax *node)
{
    if (node->kind != SYNTAX_BINARY || !name_is_in(node->name, "== != < <= > >="))
        return false;
    const struct syntax *other = is_core_index(node->left)    ? node->right
                                 : is_core_index(node->right) ? node->left
                                                              : NULL;
    int64_t least = name_is_in(node->name, "== !=") ? 1 : MAX(count->value - 1, 2);
    double number = other ? constant_of(other) : 0;
    return number >= (double)least && number <= (double)count->value &&
           !core_count_reaches(count, other);
}

bool cores_are_numbered(const struct core_count *count, const struct source_model *model)
{
    for (size_t i = 0; i < source_file_count(model); i++) {
        EACH_NODE (node, source_file_at(model, i)->tree) {
            if (is_table_of_cores(count, node) || singles_out_a_core(count, node))
                return true;
        }
    }
    return false;
}
