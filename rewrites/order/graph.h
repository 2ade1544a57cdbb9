/* What a kernel gives its pipes to do, as a graph of acts with every call of the operator's own
 * functions opened up. Each branch may be taken, and each loop may run any number of times. */
#pragma once

#include "base/evidence.h"
#include "checkers/source/model.h"

enum act_kind {
    ACT_JOIN, /* nothing: paths part or meet */
    ACT_ACCESS,
    ACT_BARRIER, /* on `pipe`; PIPE_COUNT for all */
    /* `pipe` signals, and `to` waits. */
    ACT_SET,
    ACT_WAIT,
    ACT_ENQUE,
    ACT_DEQUE,
    ACT_FREE,
    ACT_ALLOC,

    ACT_RESERVE,  /* InitBuffer */
    ACT_NEW_PIPE, /* UB is handed out afresh */
};

/* As bits. A call that is not understood may use both, on any pipe. */
enum space { SPACE_UB = 1, SPACE_GM = 2, SPACE_ANY = 3 };

enum { NO_ACT = -1 };

struct act {
    enum act_kind kind;
    const struct syntax *at;
    const struct symbol *memory; /* see memories.h; NULL if it may be any of its space */
    enum space space;
    enum pipe pipe, to; /* PIPE_COUNT for a queue whose pipes are not known */
    bool is_write;
    bool repeats; /* it is in a loop */
    int next[2];
};

/* The acts of one way to a "for" loop, or to a statement of its body: `first` to `end`, exclusive.
 */
struct span {
    const struct syntax *node;
    int first, end;
};

struct act_graph {
    GArray *acts;          /* the first leads to every entry */
    GArray *spans;         /* none for code without acts */
    GHashTable *functions; /* the SYNTAX_FUNCTIONs that were opened up */
    /* Not every order shows: a flag is not understood, an #if may hide acts, or a loop may wait for
     * another core. */
    bool is_partial;
};

/* NULL for a kernel that uses the cube or a TBufPool, has code that was not read, or whose control
 * cannot be followed. */
struct act_graph *graph_of(const struct source_model *model);
void graph_free(struct act_graph *graph);
typedef struct act_graph ActGraph; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ActGraph, graph_free)

static inline const struct act *graph_act(const struct act_graph *graph, int index)
{
    return AT(graph->acts, struct act, index);
}

/* Does the graph hold the node, and every way to it? */
bool graph_covers(const struct act_graph *graph, const struct syntax *node);

/* The acts (const struct act *), other than joins, that paths from `start` come to. A path ends at
 * the first that `stops` it, which is among them. */
GPtrArray *graph_reach(const struct act_graph *graph, const struct act *start,
                       bool (*stops)(const struct act *act, const struct act *start));

/* The indices of all acts, each before those that it leads to but for a loop's way back, and a
 * loop's before what follows it. The caller frees them. */
int *graph_sorted(const struct act_graph *graph);
/* For each act, whether a path leads from it to one at `node`. The caller frees them. */
bool *graph_leading_to(const struct act_graph *graph, const int *sorted, const struct syntax *node);

/* Could the acts from `first` on be a wait for a value that another core stores? The order of
 * accesses to different memories then matters too. */
bool graph_may_poll(const struct act_graph *graph, int first);

/* Could the two accesses need an order? */
bool acts_conflict(const struct act *a, const struct act *b);
