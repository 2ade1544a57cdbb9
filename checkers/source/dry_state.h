/* What the two halves of a dry run share: dry_run.c follows statements and calls, and dry_facts.c
 * knows what the frameworks' accessors return. */
#pragma once

#include "checkers/source/dry_run.h"

enum term_kind {
    TERM_UNKNOWN,
    TERM_INTEGER,
    TERM_ARGUMENT, /* a tensor, its shape or its description; or a list */
    TERM_NULL,
    TERM_LAMBDA,
};

struct term {
    enum term_kind kind;
    struct operand number; /* for TERM_ARGUMENT, the value is its position */
    bool is_pointer;       /* to the integer, so it is true whatever that is */
    const struct syntax *lambda;
};

struct dry_state {
    const GArray *arguments;
    guint input_count;
    struct dry_run run;
    GHashTable *variables; /* struct symbol to struct term */
    GHashTable *compared;  /* a set of hashes of a comparison and the calls that led to it */
    gsize path;            /* a hash of those calls */
    int depth, steps;
    struct term returned;
};

struct term term_integer(int64_t value);
/* Adds the quantities that `from` depends on. */
void operand_merge(struct operand *into, const struct operand *from);

/* Notes a comparison at `node`, and returns its result. */
struct term dry_compare(struct dry_state *state, const struct syntax *node, const char *sign,
                        struct term left, struct term right);

struct term dry_argument(const struct dry_state *state, guint position);
/* "nullptr", "at::kHalf", "ge::GRAPH_FAILED". */
struct term dry_constant(const char *name);
/* Size or item number `index` of an argument. One that it lacks is a refusal. */
struct term dry_item(struct dry_state *state, const struct syntax *node, struct term argument,
                     struct term index);
/* The result of a call that is not the operator's own. */
struct term dry_accessor(struct dry_state *state, const struct syntax *call, struct term receiver,
                         struct term first);
