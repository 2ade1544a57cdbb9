/* The conversation with reference_runner.py: one Python process, which lives as long as the
 * session, since importing torch takes seconds. */
#pragma once

#include "base/process.h"
#include "orchestrator/gate/sample.h"
#include "orchestrator/session.h"

struct task {
    const char *case_json;
    bool is_users; /* the case is one of the user's own */
    enum fill fill;
    bool varies_weights; /* those of a Model that start as constants */
    int64_t seed;
    const char *prefix; /* of the files that it writes */
    GArray *stated;     /* struct case_input: for a Model, the case's inputs by parameter */
    GArray *arguments;  /* struct value: the call, once it is made */
};

/* A Model at one size. Sizes are JSON objects, which name only those that are not its own. */
struct rung {
    const char *sizes;
    int64_t elements; /* of its inputs and weights */
    GArray *nearby;   /* strings: sizes that are somewhat smaller */
};

/* Its own size first; then, step by step, about half as much. */
struct ladder {
    GArray *rungs;
};

struct answer {
    const char *error;
    int line;
    GArray *values;   /* struct value: arguments, or outputs */
    GArray *to_draw;  /* make_inputs: see struct sample */
    GArray *outputs;  /* describe: struct tensor, of which only the shapes count */
    int64_t work;     /* describe: about the multiplications that the Model takes, or 0 */
    GArray *mappings; /* mappings: strings, each a JSON object from parameters to expressions */
    GArray *ladders;  /* ladders: struct ladder */
};
extern const struct record_type answer_type;

struct exchange {
    const char *action; /* a method of the runner's Functions or ModelReference, or "inspect" */
    GArray *tasks;
    GArray *parameters; /* filled in by exchange_run, as is the next */
    int64_t element_limit;

    GArray *answers;       /* one for each task */
    struct answer failure; /* the file as a whole cannot be used */
    const char *missing;   /* inspect: a module that this Python lacks */
    const char *version;
    bool makes_inputs;
    bool is_model;
    bool uses_torch;
    const char *fingerprint; /* of the code that answers; NULL once its answers may vary */
};
extern const struct record_type exchange_type;
void exchange_clear(struct exchange *exchange);
typedef struct exchange Exchange; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exchange, exchange_clear)

struct runner {
    const char *python;
    const char *folder;
    struct worker worker;
    GMutex lock; /* held for a whole exchange */
};

/* On the main thread. Stop its worker when it is no longer needed. */
bool runner_start(struct runner *runner, const struct session *session, const char *python,
                  GError **err);

/* Appends a task for a case. */
struct task *exchange_add(struct exchange *exchange, const struct session *session,
                          const struct case_spec *spec, GError **err);
/* Sends the exchange's tasks, and replaces it with the reply. Any thread. */
bool exchange_run(struct exchange *exchange, const struct session *session, struct runner *runner,
                  GError **err);
