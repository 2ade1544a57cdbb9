/* Every way that control can take through a kernel, as a graph of steps. The operator's functions
 * are opened at each call, so a line has one step for each way of coming to it.
 *
 * No condition is evaluated: every branch may be taken, and every loop may make any number of
 * turns. Everything belongs to the course. */
#pragma once

#include "checkers/source/model.h"

/* One call of one of the operator's functions. */
struct frame {
    const struct syntax *function;
    const struct syntax *call; /* NULL if its caller is not seen */
    const struct frame *caller;
    const struct variable *object; /* "this" */
};

/* A variable of one frame or object, or the result of a call. Equal ones are the same pointer.
 * Members of one name may be the same, since the model cannot follow every base class. */
struct variable {
    const void *what;
    const struct symbol *symbol; /* may be NULL */
    const struct frame *frame;
    const struct variable *object;
};

struct expression {
    const struct syntax *node;
    const struct frame *frame;
};

enum step_kind {
    STEP_JOIN,   /* does nothing */
    STEP_CALL,   /* of a function that is not the operator's; it sets its result */
    STEP_SET,    /* a declaration, an assignment, a parameter or a return */
    STEP_HIDDEN, /* code that the model does not show, which may do anything */
};

struct step {
    enum step_kind kind;
    guint index; /* in source order, with calls opened */
    const struct syntax *node;
    const struct frame *frame;
    GSList *next, *previous;
    bool is_repeated;

    const struct variable *target; /* may be NULL */
    struct expression value;       /* no node if the target is only changed */
    bool is_declaration;
    guint span_start, span_end; /* the steps that may run while the target holds that value */
};

struct course {
    GPtrArray *steps;
    GArray *leaks; /* struct expression: values put where no variable tells that they are */
    GPtrArray *frames;
    GHashTable *uniques, *settings, *known_settings, *by_node;
    GHashTable *members; /* a name to a tensor, queue or buffer of some class */
};

/* NULL if the kernel is too large or has a goto. */
struct course *course_new(const struct source_model *source);
void course_free(struct course *course);

/* The steps of a call, one for each way to it; NULL for none. */
const GPtrArray *course_steps_of(const struct course *course, const struct syntax *call);
GHashTable *course_uniques_new(void);
/* The one copy of a variable or an amount. */
const void *course_unique(struct course *course, const void *value, size_t size);

/* What a name, a member or a call stands for, references followed; else NULL. */
const struct variable *course_variable(struct course *course, struct expression expression);
/* The steps of a finished course that may set it or a part of it. */
const GPtrArray *course_settings(const struct course *course, const struct variable *variable);
bool step_may_set(const struct step *step, const struct variable *variable);
