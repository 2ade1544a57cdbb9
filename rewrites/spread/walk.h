/* What the files that make an outline share. */
#pragma once

#include "checkers/facts/ascendc.h"
#include "checkers/facts/values.h"
#include "rewrites/spread/outline.h"

enum value_kind {
    VALUE_OTHER,  /* a float, or anything else that no address is made of */
    VALUE_NUMBER, /* `sum` */
    VALUE_VIEW,   /* a tensor, buffer, pointer or array: `storage` from the offset `sum` */
    VALUE_RECORD, /* a struct whose fields are known by `sum` and their names */
    VALUE_LIST,   /* `items`, such as a copy's parameters */
    VALUE_QUEUE,  /* `items[0]` is the tensor that it holds, if any */
};

/* The loops whose turns may have left a value behind. */
struct origin {
    struct visit *visit;
    const struct origin *next;
};

enum { LIST_ITEMS = 4, MAX_CALL_DEPTH = 12 };

/* Of a list such as "{.rows = n}". */
struct named_item {
    const char *name;
    const struct value *value;
    const struct named_item *next;
};

/* Never changed once it is made. */
struct value {
    enum value_kind kind;
    struct sum sum;
    const struct storage *storage;
    struct type element;
    size_t rank; /* the subscripts that lead to an element; 0 for a tensor */
    const struct value *items[LIST_ITEMS];
    const struct named_item *fields;
    const struct origin *origins;
};

struct cell {
    const struct symbol *symbol;
    const struct value *value; /* NULL until it is set */
    guint target;              /* of a reference: the index of the cell that it names, plus 1 */
};

struct state {
    GArray *cells; /* the variables in scope and the members of their objects, as a stack */
    const struct fact *facts;
    struct sum flags; /* an atom for each kind of flag, times its sets less its waits */
    bool is_left;     /* control does not come here */
};

struct frame {
    unsigned call;
    guint result; /* the cell of the function's result, which is its first */
    struct state returned;
};

struct walk {
    struct outline *outline;
    const struct symbol *entry;
    struct state state;
    struct frame *frame;
    struct visit *visit;
    struct step *step;
    const struct state *turn; /* as the present turn of `visit` began */
    GArray *written;          /* guint: the cells assigned, in a trial of a loop; else NULL */
    const struct symbol *unused_object; /* the class of an object that has had no call yet */
    unsigned calls, jumps, returns;
    int depth, steps;
    bool has_failed;
};

/* Gives up on the kernel. Returns a value to go on with. */
const struct value *walk_fail(struct walk *walk);
/* A copy that lives as long as the outline. */
void *walk_keep(struct walk *walk, const void *item, size_t size);
const struct value *value_new(struct walk *walk, struct value value);
const struct value *value_other(void);
/* A lost sum becomes an unknown number. */
const struct value *value_number(struct walk *walk, struct sum sum);
struct sum walk_unknown(struct walk *walk, bool is_natural);
/* Lost unless it is a number. Takes NULL. */
struct sum value_sum(const struct value *value);
const struct value *value_storage(struct walk *walk, struct storage storage, struct type element,
                                  size_t rank);

/* The index of the cell that a name or member stands for, past references; -1 if none. */
int cell_of(const struct walk *walk, const struct syntax *node);
int cell_named(const struct walk *walk, const struct symbol *symbol);
struct cell *cell_at(const struct walk *walk, int index);
void cell_push(struct walk *walk, const struct symbol *symbol, const struct value *value);
const struct value *cell_read(struct walk *walk, int index);
void cell_write(struct walk *walk, int index, const struct value *value);
/* Forgets what a cell holds, since a turn of `visit` may have changed it. */
void cell_forget(struct walk *walk, int index, struct visit *visit);

struct state state_copy(const struct state *state);
void state_clear(struct state *state);
/* Makes `into` what holds on either path. Facts are the caller's to settle. */
void state_merge(struct walk *walk, struct state *into, const struct state *other);
/* Gives up unless the turn leaves queues, flags and tensors as the next one expects them. */
void state_end_turn(struct walk *walk);
bool state_is_idle(const struct state *state);
/* `test` may be NULL for one that is not known. */
void state_assume(struct walk *walk, const struct value *test, bool holds);

/* Walks both sides of a test, either of which may be NULL. Returns the value of expressions. */
const struct value *walk_branches(struct walk *walk, const struct value *test,
                                  const struct syntax *taken, const struct syntax *otherwise);
void walk_statement(struct walk *walk, const struct syntax *statement);
/* All but its init. */
void walk_loop(struct walk *walk, const struct syntax *loop);
const struct value *walk_expression(struct walk *walk, const struct syntax *node);
/* The arguments of a list or a call. */
const struct value *walk_list(struct walk *walk, const struct syntax *node);
/* The class of a call like "Kernel(x, y)", or NULL. */
const struct symbol *constructed_class(const struct syntax *node);
/* Pushes an object's members. `initial` is its list of arguments, such a call, or NULL. */
void walk_construct(struct walk *walk, const struct symbol *class_symbol,
                    const struct syntax *initial);
/* Runs one of the operator's functions. */
const struct value *walk_function(struct walk *walk, const struct syntax *function,
                                  struct syntax_list arguments);
const struct value *walk_api_call(struct walk *walk, const struct syntax *call);

/* The value as a variable of that type holds it. */
const struct value *value_convert(struct walk *walk, const struct value *value, struct type type);
const struct value *view_moved(struct walk *walk, const struct value *view, struct sum elements);
const struct value *view_as(struct walk *walk, const struct value *view, struct type element,
                            size_t rank);
struct sum size_of(struct walk *walk, struct type type);
/* Notes `access` through the view, which gives it its place. */
void walk_access(struct walk *walk, const struct value *view, struct access access);
/* The same for the first element of the view. */
void walk_element(struct walk *walk, const struct syntax *node, const struct value *view,
                  bool is_write);

/* What the host passes for a tiling field or an entry's parameter, as a product of its sizes. */
struct sum passed_size(struct atoms *atoms, const struct symbol *symbol);
