/* The user's reference, <op>_reference.py, run by reference_runner.py in a child process. */
#pragma once

#include "orchestrator/gate/exchange.h"

#include <stdatomic.h>

/* Each process pays for its imports and holds a whole case in doubles, so there are few. */
enum { MOST_RUNNERS = 2 };

struct reference {
    const char *versions; /* "Python 3.11.2" */
    const char *digest;
    const char *fingerprint; /* that of its first reply */
    atomic_bool may_vary;    /* a later one had another, or none */
    bool uses_torch;
    bool makes_inputs;
    bool is_model; /* a KernelBench file, which makes inputs too */
    struct runner runners[MOST_RUNNERS];
    int runner_count;
};

/* Finds a Python that has the reference's imports. For the main thread. */
struct reference *reference_open(const struct session *session, GError **err);
/* These four take NULL. */
void reference_close(struct reference *reference);
bool reference_makes_inputs(const struct reference *reference);
bool reference_is_model(const struct reference *reference);
/* Stands for its code with all that it imports; NULL if that may not decide its answers. */
const char *reference_identity(const struct reference *reference);

/* Runs or recalls an exchange that reads and writes no tensor. */
bool reference_ask(const struct session *session, struct exchange *exchange, GError **err);
/* Has it import its libraries, unless an earlier run makes it likely that it will not be needed. */
bool reference_warm_up(const struct session *session, GError **err);

/* For the samples from `first` on: their calls from make_inputs(), and their expected outputs from
 * reference(). An exception is an error on a user's case, and the `problem` or the
 * `rejection` of a generated one. */
bool reference_make_inputs(const struct session *session, struct sample_set *set, size_t first,
                           GError **err);
bool reference_expect(const struct session *session, struct sample_set *set, size_t first,
                      GError **err);
