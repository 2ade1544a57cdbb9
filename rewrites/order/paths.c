/* Questions about the paths of a graph. */
#include "rewrites/order/graph.h"

#include "checkers/facts/values.h"

bool graph_covers(const struct act_graph *graph, const struct syntax *node)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();

    g_ptr_array_add(functions, (void *)function_of(node));
    for (guint i = 0; i < functions->len; i++) {
        const struct syntax *function = functions->pdata[i];

        if (!g_hash_table_contains(graph->functions, function))
            return false;
        for (size_t j = 0; !function->symbol->is_entry && j < function->symbol->uses.count; j++) {
            const struct syntax *call = function->symbol->uses.items[j];

            if (syntax_is_live(call) && !g_ptr_array_find(functions, function_of(call), NULL))
                g_ptr_array_add(functions, (void *)function_of(call));
        }
    }
    return true;
}

GPtrArray *graph_reach(const struct act_graph *graph, const struct act *start,
                       bool (*stops)(const struct act *act, const struct act *start))
{
    g_autofree bool *is_seen = g_new0(bool, graph->acts->len);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    GPtrArray *reached = g_ptr_array_new();

    g_ptr_array_add(open, (void *)start);
    for (guint i = 0; i < open->len; i++) {
        const struct act *from = open->pdata[i];

        for (size_t j = 0; j < G_N_ELEMENTS(from->next); j++) {
            if (from->next[j] == NO_ACT || is_seen[from->next[j]])
                continue;

            const struct act *act = graph_act(graph, from->next[j]);

            is_seen[from->next[j]] = true;
            if (act->kind != ACT_JOIN)
                g_ptr_array_add(reached, (void *)act);
            if (act->kind == ACT_JOIN || !stops(act, start))
                g_ptr_array_add(open, (void *)act);
        }
    }
    return reached;
}

bool *graph_leading_to(const struct act_graph *graph, const int *sorted, const struct syntax *node)
{
    bool *leads = g_new0(bool, graph->acts->len);

    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (guint rank = graph->acts->len; rank-- > 0;) {
            int i = sorted[rank];
            const struct act *act = graph_act(graph, i);

            if (!leads[i] && (act->at == node || (act->next[0] != NO_ACT && leads[act->next[0]]) ||
                              (act->next[1] != NO_ACT && leads[act->next[1]])))
                leads[i] = has_grown = true;
        }
    }
    return leads;
}

int *graph_sorted(const struct act_graph *graph)
{
    int count = (int)graph->acts->len, unsorted = count, depth = 0;
    int *sorted = g_new(int, count);
    g_autofree int *path = g_new(int, count);
    g_autofree bool *is_seen = g_new0(bool, count);

    for (int start = 0; start < count; start++) {
        if (!is_seen[start])
            is_seen[path[depth++] = start] = true;
        while (depth) {
            const int *next = graph_act(graph, path[depth - 1])->next;
            int unseen = next[0] != NO_ACT && !is_seen[next[0]] ? next[0] : next[1];

            if (unseen != NO_ACT && !is_seen[unseen])
                is_seen[path[depth++] = unseen] = true;
            else
                sorted[--unsorted] = path[--depth];
        }
    }
    return sorted;
}

bool graph_may_poll(const struct act_graph *graph, int first)
{
    bool reads_gm = false, reads_value = false;

    for (int i = first; i < (int)graph->acts->len; i++) {
        const struct act *act = graph_act(graph, i);

        if (act->kind != ACT_ACCESS)
            continue;
        if (act->pipe == PIPE_STORE && act->space == SPACE_GM)
            return false;
        reads_gm |= act->space & SPACE_GM;
        reads_value |= act->pipe == PIPE_SCALAR && !act->is_write;
    }
    return reads_gm && reads_value;
}

bool acts_conflict(const struct act *a, const struct act *b)
{
    if (a->kind != ACT_ACCESS || b->kind != ACT_ACCESS)
        return false;
    /* Vector calls also share registers and the library's scratch. */
    if (a->pipe == b->pipe && (a->pipe == PIPE_SCALAR || a->pipe == PIPE_VECTOR))
        return a->pipe == PIPE_VECTOR;
    return (a->space & b->space) && (a->is_write || b->is_write) &&
           (!a->memory || !b->memory || a->memory == b->memory);
}
