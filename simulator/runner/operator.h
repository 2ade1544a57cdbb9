/* The user's operator, of whatever layout: its libraries, and one call of it. */
#pragma once

#include "simulator/include/optim/host/binding.h"
#include "simulator/protocol.h"

struct invocation {
    const struct call *call;
    const struct optim_argument *arguments; /* the call's, loaded, as a list */
    GArray **returned; /* struct optim_argument, whose tensors the caller releases */
    struct outcome *outcome;
};

/* Loads the libraries, which runs the user's static constructors, and finds the job's operator.
 * Does nothing if that has been done. */
bool operator_load(const struct job *job, GError **err);

/* Where the operator is registered. */
struct optim_site operator_site(void);

/* Appends what it returns; if it throws or fails, the outcome becomes CALL_REFUSED. */
void operator_call(const struct invocation *invocation);

/* Those three, for one layout. */
struct operator_kind {
    bool (*load)(const struct job *job, GError **err);
    struct optim_site (*site)(void);
    void (*call)(const struct invocation *invocation);
};
extern const struct operator_kind torch_operator;
extern const struct operator_kind opdef_operator;
extern const struct operator_kind standalone_program;

/* For a kind: the handle of a library, or NULL. `scope` is RTLD_GLOBAL or RTLD_LOCAL. */
void *operator_open(const char *path, int scope, GError **err);
