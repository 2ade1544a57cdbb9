/* What the files that read a nest share. Whatever cannot be read yields NULL or false. */
#pragma once

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/vectorise/nest.h"

enum { MOST_LOOPS = 14, MOST_FRAMES = 6, MOST_PENDING = 24 };

/* A call whose function is being read. The nest's own function has none. */
struct frame {
    const struct syntax *call;
    const struct frame *caller;
    int depth;
};

struct expression {
    const struct syntax *node;
    const struct frame *frame;
};

enum variable_kind {
    VARIABLE_SCALAR,  /* it stays; an integer with axes has the value of the lane at `origin` */
    VARIABLE_COUNTER, /* the same, of the loop at `depth` */
    VARIABLE_TILE,
    VARIABLE_ALIAS,  /* `value` is written in its place */
    VARIABLE_FOLDED, /* its value is in the state */
};

struct variable {
    enum variable_kind kind;
    const struct symbol *symbol;
    const struct frame *frame;
    const char *name;
    struct expression value; /* the first that it has */
    const struct tile_variable *tile;
    unsigned axes;
    bool is_mutable, is_released;
    bool is_factor; /* a tile of small integers of either sign, only for arithmetic on floats */
    /* Where it was declared. One from outside the nest has no open axis. */
    int depth;
    unsigned open;
    struct ranges ranges;
    enum reduction reduction;
};

struct turning {
    struct counting counting;
    bool is_counted;
    const struct frame *frame;
    const struct axis *axis; /* NULL if it stays a loop */
    struct ranges ranges;    /* at its start */
};

/* What the statements that are being folded into formulas have done so far. */
struct state {
    struct pending {
        struct variable *variable; /* or else a store: */
        struct expression store;
        const struct formula *formula;
    } pending[MOST_PENDING];
    size_t count;
    const struct formula *result;
};

struct reader {
    const struct kernel *kernel;
    struct nest *nest;
    const struct loop_turn *turn;
    GHashTable *shapes; /* symbol to its axes and SHAPE_ flags, from earlier passes */
    bool must_restart;
    GPtrArray *variables; /* in scope */
    GPtrArray *outsiders;
    GArray *taken; /* names */
    struct turning loops[MOST_LOOPS];
    int depth;
    unsigned open;
    struct ranges ranges;
    int clipped_depth;             /* of the loops around the nearest `if` that clips, or 0 */
    const char *lanes[AXIS_COUNT]; /* while spelling for the scalar unit, a lane at a time */
    bool is_in_rest;
    bool is_ahead; /* in a function that runs for lanes that would not have called it */
    struct state *state;
    int conditions;       /* around what is read, which are not kept as branches */
    int promises;         /* those of them that may be what makes a load safe */
    bool has_lane_values; /* tiles that hold more than what elements give */
    GPtrArray *loads;     /* of this statement */
    double turns;
    int work_left;   /* in statements and formulas */
    int *steps_left; /* in nodes looked at; below zero, no answer holds and the nest is given up */
};

enum { SHAPE_READ_IN_REST = 1 << AXIS_COUNT };

/* scope.c */

void *reader_keep(struct reader *reader, const void *item, size_t size);
#define KEEP(reader, type, ...) ((type *)reader_keep(reader, &(type){__VA_ARGS__}, sizeof(type)))
void reader_act(struct reader *reader, struct action action);
void reader_line(struct reader *reader, enum action_kind kind, const char *text);
/* `wanted`, or that with a number, such that it hides nothing that the nest may name. */
const char *reader_name(struct reader *reader, const char *wanted, const struct frame *frame);
const char *reader_fresh_name(struct reader *reader, const char *name, const char *word);
/* Do the members and constants that the frame's function names mean the same in the nest? */
bool sees_the_same_names(const struct reader *reader, const struct frame *frame);

/* All that a failed attempt has to take back. */
struct mark {
    guint actions, transfers, inlined, variables, taken;
    int depth;
    unsigned open;
    struct ranges ranges;
    double turns;
    bool clips;
};
struct mark reader_mark(const struct reader *reader);
void reader_undo(struct reader *reader, struct mark mark);

struct variable *variable_add(struct reader *reader, enum variable_kind kind,
                              const struct symbol *symbol, const struct frame *frame);
struct variable *variable_named(const struct reader *reader, struct expression name);
/* Notes that a variable needs these axes or flags, for the next pass. */
void variable_widen(struct reader *reader, const struct symbol *symbol, unsigned shape);
/* Is it declared outside an open axis, and changed inside? */
bool variable_is_carried(const struct reader *reader, const struct variable *variable);
struct pending *state_find(struct state *state, const struct variable *variable);
bool ranges_equal(struct ranges a, struct ranges b);

/* The axes along which an expression may vary, and: */
enum {
    READS_TILE = 1 << 2,
    READS_CARRIED = 1 << 3, /* what another lane changes */
    READS_MUTABLE = 1 << 4, /* a variable of the nest that is assigned to */
    READS_MEMORY = 1 << 5,
    HAS_EFFECT = 1 << 6, /* or cannot be told */
    DIVIDES = 1 << 7,    /* an integer by what may be 0 */
    NOT_UNIFORM = ALONG_BOTH | READS_TILE | READS_CARRIED | HAS_EFFECT,
};
unsigned variation(const struct reader *reader, struct expression expression);
/* May the scalar unit work out what varies so, whatever the conditions around it say? */
bool is_safe_untested(const struct reader *reader, unsigned varies);
struct number_type type_of(const struct reader *reader, const struct syntax *node);

static inline struct expression part_of(struct expression whole, const struct syntax *node)
{
    return (struct expression){node, whole.frame};
}

/* purity.c */

/* Is it an array of constants, or a parameter that only ever points to one? */
bool is_constant_table(const struct syntax *pointer);
/* A statement with an assertion, which is empty but for debugging on the CPU. */
bool is_debug_check(const struct syntax *statement);
/* Does it read nothing but numbers and such tables, and so may run for lanes that never call it? */
bool is_pure_function(const struct symbol *function);

/* spell.c: the source's text, with integers moved on to the present lane. */

const char *spell(const struct reader *reader, struct expression expression); /* on one line */
const char *spell_as_operand(const struct reader *reader, struct expression expression);
/* The bytes of `root` up to `end`, with their line breaks but without its indentation. */
const char *spell_lines(const struct reader *reader, struct expression root, size_t end);
/* Keeps the comments and empty lines before a statement. False if there is a directive. */
bool keep_remarks(struct reader *reader, const struct syntax *statement);

/* strides.c */

/* How the value moves with a turn of the loop at `depth`, or with a lane if that is an axis. */
bool stride_of(const struct reader *reader, struct expression expression, int depth, bool by_lane,
               struct stride *stride);
bool stride_along(const struct reader *reader, struct expression expression, int axis,
                  struct stride *stride);
bool stride_add(struct stride *sum, const struct stride *other, int sign);
bool stride_multiply(const struct reader *reader, struct stride *stride, struct expression factor);
bool is_unsigned(const struct syntax *node);
bool may_be_negative(const struct reader *reader, struct expression expression);

bool is_a_size(const struct syntax *node); /* which is never below zero */

/* runs.c */

/* Shortens the tile for the divisions in a declaration at the top of a flat loop. */
void read_runs(struct reader *reader, const struct syntax *declaration);

/* digits.c */

/* Does no other turn of the loops that are open give the access the same element? */
bool is_one_to_one(const struct reader *reader, const struct element_access *access,
                   const struct frame *frame);

/* ranges.c */

/* Narrows the ranges to the lanes for which `test` is `wanted`. What is the same for all lanes is
 * tested first. Without `opens` a lane that fails continues; with it, counts the blocks opened. */
bool read_clip(struct reader *reader, struct expression test, bool wanted, int *opens);

/* formulas.c */

const struct formula *formula_scalar(struct reader *reader, const char *text);
const struct formula *formula_binary(struct reader *reader, enum operation op,
                                     const struct formula *a, const struct formula *b);
const struct formula *formula_repeat(struct reader *reader, const struct formula *formula,
                                     unsigned axes);
const struct formula *formula_round(struct reader *reader, const struct formula *formula,
                                    struct number_type type);
const struct formula *formula_select(struct reader *reader, const char *mode,
                                     const struct formula *const in[4]);
const struct formula *formula_choose(struct reader *reader, const char *test,
                                     const struct formula *yes, const struct formula *no);
const struct formula *formula_keep(struct reader *reader, struct formula formula);
bool formulas_equal(const struct formula *a, const struct formula *b);
const char *formula_operand(const struct formula *scalar);

/* numbers.c */

const struct formula *read_number(struct reader *reader, struct expression expression);
const struct formula *read_variable(struct reader *reader, struct variable *variable);
const struct formula *read_choice(struct reader *reader, struct expression choice); /* "?:" */
/* As it would be stored in something of that type. */
const struct formula *read_as(struct reader *reader, struct expression expression,
                              struct number_type type);
/* The new value in "target op= value", where `old` is the target's. */
const struct formula *read_update(struct reader *reader, struct expression assignment,
                                  const struct formula *old);

/* choices.c */

struct test;
const struct test *read_test(struct reader *reader, struct expression expression);
const struct formula *test_choose(struct reader *reader, const struct test *test,
                                  const struct formula *yes, const struct formula *no);
/* 1 or 0. */
const struct formula *test_value(struct reader *reader, const struct test *test);
/* Around what only happens if the test comes out one way: 1 before it, and -1 after. */
void test_governs(struct reader *reader, const struct test *test, int change);

/* transfers.c */

const struct formula *read_load(struct reader *reader, struct expression access);
bool act_store(struct reader *reader, struct expression access, const struct formula *formula,
               const struct syntax *statement);
/* A copy or a fill that needs no arithmetic, of elements that are not float32. */
bool read_move(struct reader *reader, struct expression access);
bool is_same_access(struct expression a, struct expression b);
/* Notes the accesses in code that the scalar unit goes on running. */
bool note_scalar_work(struct reader *reader, struct expression code);
bool note_called_work(struct reader *reader, const struct syntax *body);

/* assign.c */

/* An assignment or a store: into the state if there is one, else as actions. */
bool read_change(struct reader *reader, struct expression change);
bool act_assign(struct reader *reader, struct variable *variable, const struct formula *formula,
                const struct syntax *statement);
/* Does it move by a stride along each axis, if at all? */
bool is_linear(const struct reader *reader, struct expression value);
bool read_declaration(struct reader *reader, struct expression declaration);
/* `shape` is what earlier passes have found that it needs. */
bool declare_tile(struct reader *reader, struct expression declared, struct expression value,
                  unsigned shape);
bool declare_variable(struct reader *reader, struct expression declared, struct expression value);

/* fold.c */

const struct formula *read_call(struct reader *reader, struct expression call);
bool read_void_call(struct reader *reader, struct expression call);
/* An `if` whose test differs between lanes; `with_rest` of its block, if it may continue. */
bool fold_branch(struct reader *reader, struct expression branch, bool with_rest);

/* statements.c */

bool read_statements(struct reader *reader, struct syntax_list list, const struct frame *frame);
/* The statements of a body from `skip` on, in a scope of their own. */
bool read_scope(struct reader *reader, const struct syntax *const *body, const struct frame *frame,
                size_t skip);

/* axes.c, rest.c, simplify.c */

bool read_axis(struct reader *reader, struct expression loop, int index);
bool read_rest(struct reader *reader, struct syntax_list rest);
void nest_simplify(struct nest *nest);
