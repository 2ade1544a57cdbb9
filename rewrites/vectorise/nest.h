/* A nest of loops as the vectoriser sees it: a list of actions on tiles of floats.
 *
 * The turns of its outer loop, and perhaps of loops inside it, become the lanes of a tile. Each
 * such loop is an axis. With two axes a tile is a block, whose rows are one repeat long. Other
 * loops stay as they are. So does all integer arithmetic, which then gives the values of the first
 * lane. */
#pragma once

#include "checkers/facts/turns.h"
#include "rewrites/vectorise/counting.h"
#include "rewrites/vectorise/memory.h"

enum { OUTER, INNER, AXIS_COUNT };
enum { ALONG_OUTER = 1 << OUTER, ALONG_INNER = 1 << INNER, ALONG_BOTH = ALONG_OUTER | ALONG_INNER };
enum { LARGEST_EXACT_FLOAT = 1 << 24 };
enum { BLOCK_COLUMNS = 64, USUAL_TILE_LENGTH = 2048 };

/* What the new code calls things. */
struct tile_names {
    const char *library; /* "AscendC::" or "" */
    const char *type, *object, *lanes_type;
    const char *length, *rows, *columns;
    const char *lane, *row, *column;
};

struct kernel {
    const struct source_model *source;
    const struct subject *subject;
    struct memories memories;
    struct tile_names names;
    GHashTable *guesses;  /* to double *: the turns of a loop, the cycles of a function */
    uint64_t scalar_only; /* GM that must not be copied, for the data cache's sake */
};

/* How far an integer moves from one lane to the next: `times` the product of the factors. */
enum { MOST_FACTORS = 5 };
struct stride {
    int64_t times;
    size_t count;
    struct factor {
        const struct syntax *node;
        const char *text;
    } factors[MOST_FACTORS];
};

struct axis {
    struct counting counting;
    int index;                                          /* OUTER or INNER */
    const char *counter, *counter_type, *start, *limit; /* as the new code spells them */
    const char *bare_limit;                             /* without parentheses */
    const char *count;                                  /* the variable that has a tile's lanes */
    struct stride spacing;                              /* of the counter, from lane to lane */
    /* The variable of a further loop, if lanes are spaced so that a remainder is the same in all.
     */
    const char *phase;
    bool is_flat;        /* a tile may end early, where a quotient of the counter changes */
    const char *left;    /* the variable for the lanes still to come, if they are spaced */
    double turns, lanes; /* guesses: the tiles that it makes, and the lanes of one */
};

/* The variables that say which lanes have passed the tests so far; NULL for all lanes. */
struct ranges {
    const char *of[AXIS_COUNT];
};

/* A variable that has a float for each lane. */
struct tile_variable {
    const char *name; /* NULL for one that only holds a value for a moment */
    unsigned axes;
};

enum route {
    ROUTE_SCALAR, /* as before, for all lanes at once or for one after the other */
    ROUTE_VIEW,   /* vector calls use the kernel's own tensor */
    ROUTE_LOCAL,  /* between that and a tile */
    ROUTE_GLOBAL, /* between GM and a tile */
};

/* An access to an element, for all lanes. */
struct transfer {
    struct element_access access;
    const void *frame;
    uint64_t memory;
    enum route route;
    bool is_in_rest;    /* among the statements that are left to the scalar unit */
    bool is_steady;     /* its index has one value throughout a turn */
    bool is_one_to_one; /* a write: no two lanes ever meet in an element */
    unsigned axes;
    struct number_type type;
    struct stride strides[AXIS_COUNT];
    struct ranges ranges;
    const char *tensor, *index; /* for the first lane of the ranges */
};

enum operation {
    OP_SCALAR,  /* `text` */
    OP_TILE,    /* `variable` */
    OP_LOAD,    /* `transfer` */
    OP_BY_LANE, /* `text`, which the scalar unit works out for each lane of the ranges */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MAX, /* with a constant */
    OP_MIN,
    OP_ABS,
    OP_ROOT,
    OP_ROUND,  /* to `type` */
    OP_SELECT, /* in[0] compared with in[1] by the mode in `text` ? in[2] : in[3] */
    OP_CHOOSE, /* the scalar `text` ? in[0] : in[1] */
    OP_REPEAT, /* along the axis that in[0] lacks */
    OP_MASK,   /* in[0] within the ranges, and in[1] elsewhere */
    OP_REDUCE, /* along the inner axis */
};

enum reduction { REDUCTION_NONE, REDUCTION_SUM, REDUCTION_MAX, REDUCTION_MIN };

/* A node of an expression's graph. Operands have its axes, or none. */
struct formula {
    enum operation op;
    unsigned axes;
    const struct formula *in[4];
    const char *text;
    bool is_compound; /* a scalar that needs parentheses as an operand */
    bool is_constant; /* a scalar that is a number, and so no NaN */
    const struct tile_variable *variable;
    const struct transfer *transfer;
    struct number_type type;
    struct ranges ranges;
    enum reduction reduction;
    const void *carries; /* a variable that it reads, and that one lane hands on to the next */
    double cycles;       /* of OP_BY_LANE, for one lane */
};

enum action_kind {
    ACTION_LINE,    /* `text` */
    ACTION_COMMENT, /* `text` goes on the last line */
    ACTION_OPEN,    /* `text`, and a brace */
    ACTION_ELSE,
    ACTION_CLOSE,
    ACTION_AXIS,    /* opens the loop of `axis` */
    ACTION_DECLARE, /* `variable`, with `formula` if there is one */
    ACTION_ASSIGN,  /* the same, within the ranges */
    ACTION_RELEASE, /* `variable` is not used again */
    ACTION_STORE,   /* `formula` by `transfer`; lane by lane, `text` has the statement */
    ACTION_MOVE,    /* the same, without passing through float */
    ACTION_TOTAL,   /* the `reduction` of `formula` goes to the scalar `text` */
    ACTION_REST,    /* opens a loop over the outer lanes */
};

/* Stands for the value in the statement of a store. */
#define STORED_VALUE "\001"

struct action {
    enum action_kind kind;
    const char *text;
    const struct syntax *statement; /* that it comes from, or NULL */
    const struct axis *axis;
    const struct tile_variable *variable;
    const struct formula *formula;
    const struct transfer *transfer;
    struct ranges ranges;
    enum reduction reduction;
    double turns;         /* a guess at how often it runs */
    double cycles;        /* of the scalar work in `text` */
    const char *declared; /* what a line declares, if it does nothing else */
};

/* Which loops become axes. */
struct nesting {
    int inner_depth; /* loops so deep inside the outer one; 0 for none */
    bool is_upright; /* the outer axis runs down the rows of a block, and not along them */
};

struct nest {
    struct counting counting;
    struct nesting layout;
    GArray *actions;      /* struct action */
    GPtrArray *transfers; /* struct transfer */
    GPtrArray *inlined;   /* calls whose function was written out or folded in */
    GArray *limits;       /* expressions that must not pass LARGEST_EXACT_FLOAT */
    GPtrArray *runs;      /* the divisions for which tiles end early */
    GPtrArray *arena;
    bool clips;  /* it has ranges */
    double gain; /* a guess, in cycles */
};

/* NULL if the loop cannot be read that way. Whether the result is the same is for legality.h. */
struct nest *nest_read(const struct kernel *kernel, const struct syntax *loop,
                       struct nesting layout);
void nest_free(struct nest *nest);

bool stride_is_one(const struct stride *stride);
const char *stride_text(const struct stride *stride); /* a product, without parentheses */
/* Which axis runs down the rows, and which along them. */
int row_axis(const struct nest *nest);
int column_axis(const struct nest *nest);
/* The axis along which the lanes of a tile with those axes are adjacent, and the stride on it. */
int line_axis(const struct nest *nest, unsigned axes);
const struct stride *row_stride(const struct nest *nest, const struct transfer *transfer);
/* The scalar unit's name for a lane of an axis, and a lane's place in a tile with those axes. */
const char *lane_name(const struct tile_names *names, const struct nest *nest, int axis);
const char *lane_place(const struct tile_names *names, const struct nest *nest, unsigned axes);
