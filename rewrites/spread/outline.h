/* All that a kernel may do to memory, found by walking each entry through its calls with sums in
 * place of numbers. A kernel that does anything which the walk does not know has no outline. */
#pragma once

#include "checkers/source/flow.h"
#include "rewrites/spread/atoms.h"

/* A loop, as one chain of calls comes to it. */
struct visit {
    const struct syntax *loop;
    unsigned number; /* from 1, in the order of the walk */
    const struct visit *parent;
    unsigned call;            /* the same for loops of one call of a function */
    const struct fact *facts; /* before it */
    guint first_access, end_access;
    GPtrArray *written; /* const struct symbol *: the variables from outside that it assigns */

    /* If the counter is not 0, it stays from `first` to below `end`. */
    atom_id counter;
    struct sum first, end, step;

    bool leaves_early; /* by break or return */
    /* A scalar goes from one turn to a later one or out of the loop, or one turn is singled out to
     * wait for a pipe. */
    bool carries;
};

/* A statement, as one chain of calls comes to it. */
struct step {
    const struct syntax *statement;
    struct step *outer;
    const struct visit *visit; /* the innermost loop around it */
    const struct fact *facts;  /* before it */
    guint first_access, end_access;
    guint scope;                 /* how many variables there are before it */
    bool assigns;                /* to one of those, other than a queue */
    bool starts_idle, ends_idle; /* no queue holds a tensor, and no flag is set */
};

/* "target += amount", in a loop. */
struct advance {
    const struct syntax *target;
    const struct step *step;
    struct sum before, amount;
};

/* An argument in GM, a buffer, an array, or what one AllocTensor gave. */
struct storage {
    const struct symbol *symbol;
    bool is_global, is_slot;
    const struct visit *home; /* each of its turns makes the storage anew; NULL outside loops */
};

struct access {
    const struct syntax *node;
    const struct storage *storage;
    struct type element;
    /* In elements, and lost if not known. It stays within `reach`, and a write fills `filled`. */
    struct sum offset, reach, filled;
    bool is_write, is_scalar;
    const struct visit *visit; /* the innermost */
    const struct fact *facts;
    const struct symbol *entry;
    const struct step *step; /* the innermost */
};

/* An integer name or field, and what it held. */
struct reading {
    const struct syntax *node;
    struct sum value;
    const struct visit *visit;
};

struct outline {
    struct atoms atoms;
    bool is_one_block;
    atom_id block_index;
    GPtrArray *visits;      /* struct visit *, by number */
    GPtrArray *steps;       /* const struct step *, in the order in which they begin */
    GArray *accesses;       /* struct access, in the order in which they run */
    GArray *readings;       /* struct reading, of those in loops */
    GArray *advances;       /* struct advance */
    GPtrArray *block_calls; /* const struct syntax *: GetBlockIdx and GetBlockNum, each once */
    GPtrArray *first_calls; /* const struct syntax *: of each object, the first call of a method */
    GPtrArray *memory;
};

/* NULL if the kernel cannot be followed, or its arguments in GM may not be apart. */
struct outline *outline_of(const struct source_model *model);
/* The same for a launch of one block, whose index is 0. */
struct outline *outline_of_one_block(const struct source_model *model);
void outline_free(struct outline *outline);

/* Is `inner` that visit, or one inside it? NULL stands for all of the kernel. */
bool visit_holds(const struct visit *visit, const struct visit *inner);
/* May the sum change while the loop runs? */
bool visit_changes(const struct outline *outline, const struct visit *visit, struct sum sum);
/* Do tests that stay the same while a block runs rule out that both hold? */
bool facts_exclude(const struct outline *outline, const struct fact *a, const struct fact *b);
bool is_same_element(struct type a, struct type b);
/* 0 unless the source fixes it. */
int64_t element_bytes(struct type element);
