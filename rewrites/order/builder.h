/* What graph.c, which follows control, shares with acts.c, which knows the framework's calls. */
#pragma once

#include "rewrites/order/graph.h"
#include "rewrites/order/memories.h"

struct builder {
    struct act_graph *graph;
    const struct call_frame *frame;
    int last; /* the act that the next one follows */
    int break_to, continue_to, return_to;
    int loop_depth, call_depth;
    int effects, jumps; /* counts of acts other than joins, and of jumps */
    int steps_left;
    bool has_failed;
    GHashTable *twins;     /* an entry's parameter to its argument_twin() */
    GHashTable *namesakes; /* a name to its device functions with a body (GPtrArray) */
};

void builder_add(struct builder *builder, struct act act);
/* Adds one of `count` acts, as a branch would. */
void builder_add_choice(struct builder *builder, const struct act *acts, size_t count);

/* For a call of anything but the operator's own functions. */
void add_framework_call(struct builder *builder, const struct syntax *call);
/* For a subscript or an operator, which may work on memory. */
void add_operator(struct builder *builder, const struct syntax *node);
void add_opaque(struct builder *builder, const struct syntax *at);
