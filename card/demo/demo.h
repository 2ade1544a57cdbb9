/* A demo: a small Python file whose cases are timed on a card. It is the user's own, or is written
 * here to call one torch operator. What the user typed gets into such a file only as literals, and
 * as names that have been checked. */
#pragma once

#include "card/install/install.h"

struct demo_argument {
    const char *name; /* may be NULL unless it is a keyword */
    bool is_keyword;
    bool is_tensor;   /* or a list of them */
    const char *code; /* a Python expression, which may use `torch` and `device` */
};

struct demo_case {
    GArray *arguments; /* struct demo_argument; none in the user's demo */
    /* NULL while they are unknown. */
    const char *inputs; /* their shapes */
    const char *dtypes;
    const char *outputs;
    const char *failure; /* why it does not run */
};

/* What is timed: what each case function returns; a function on get_inputs(); the whole file. */
enum demo_form { DEMO_CASES, DEMO_INPUTS, DEMO_SCRIPT };
extern const char *const demo_form_names[];

struct demo {
    const char *callee; /* "torch.softmax", or still bare; NULL for the user's demo */
    const char *dtype;  /* of the tensors that optim has to choose; NULL if that is open too */
    const char *file;   /* the user's, as messages name it; NULL for a generated demo */
    const char *code;
    enum demo_form form;
    GArray *cases; /* struct demo_case */
};
extern const struct record_type demo_type;

void demo_clear(struct demo *demo);
typedef struct demo Demo; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Demo, demo_clear)

/* A call, as the command line gives it. The lists hold strings. */
struct demo_wish {
    const char *name;
    const GArray *shapes;
    const GArray *dtypes;
    const GArray *values; /* "[NAME=]VALUE" */
    const GArray *cases;  /* struct case_spec, in place of shapes and dtypes; may be NULL */
};

/* Whether it has dots, and begins as the names of torch's operators do. */
bool is_torch_name(const char *name);

/* Each overwrites `demo`, and fails with STATUS_BAD_INPUT. Clear the demo either way. */
bool demo_generate(struct demo *demo, const struct demo_wish *wish, GError **err);
bool demo_read(struct demo *demo, const char *path, const char *shown_as, GError **err);

/* Writes `code` afresh, from the callee and the cases' arguments. */
void demo_write(struct demo *demo);

/* The code and the shapes, for a failure report. */
struct attempt_note demo_note(const struct demo *demo);

/* Puts the demo at the card and runs each case once, which tells its form and its shapes. A
 * generated one first gets its callee's full name and the arguments that it lacks. A case that
 * raises has a failure; if all do, that is the card's failure report. */
struct installation *demo_install(struct card *card, struct demo *demo, GError **err);
/* Puts it, as it is and untried, into an installation that is otherwise empty. */
bool demo_place(struct installation *installation, const struct demo *demo, GError **err);
/* What a caller is given (struct call) to make the calls of `count` cases. */
GArray *demo_calls(int64_t first, int64_t count);
/* How much to evict between samples. A chip that optim does not know passes for the default. */
int64_t demo_l2_bytes(const struct card *card);
