/* Cases of a KernelBench Model. Beside its inputs, such a case has the key
 *
 *     "model": {"sizes": {"batch_size": 16}, "arguments": {"x": "x", "w": "model.gemm.weight.T"}}
 *
 * with the sizes that are not the file's own, and the mapping: what each parameter gets. */
#pragma once

#include "orchestrator/gate/exchange.h"

/* Sets "sizes" or "arguments" to a JSON object. */
void model_case_set(struct case_spec *spec, const char *key, const char *json);
bool model_case_has_mapping(const struct case_spec *spec);
/* "x = x, w = model.gemm.weight.T" */
const char *model_mapping_words(const char *mapping);
/* Tells the user. */
void model_note_mapping(const char *mapping);

/* The runner's answer to "mappings" or "ladders" for a case, which may be empty. Overwrites
 * `answer`. */
bool model_ask(const struct session *session, const char *action, const struct case_spec *spec,
               struct answer *answer, GError **err);

/* Gives a case that has only that key its inputs, and if torch can tell them the shapes of its
 * outputs, which stay out of its JSON. If the Model fails at those sizes, sets `*problem`. */
bool model_describe(const struct session *session, struct case_spec *spec, const char **problem,
                    GError **err);

/* How far an operator gets with a case, the best last. */
enum reach {
    REACH_NOWHERE, /* the Model or the host refuses it */
    REACH_COSTLY,  /* past the instruction limit */
    REACH_WRONG,
    REACH_FAULTY, /* the right values, and an error */
    REACH_RIGHT,
};

struct attempt {
    struct case_spec spec;
    const char *mapping;
    enum reach reach;
    const char *message;  /* why it is not right */
    int64_t instructions; /* the least that is known */
    bool was_stopped;     /* by a fault, so that the whole call may take any number */
    int64_t model_work;   /* about the multiplications that the Model itself takes */
};
void attempt_clear(struct attempt *attempt);
typedef struct attempt Attempt; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

struct model_trial {
    const struct session *session;
    const struct build *baseline;
    const GArray *mappings; /* strings, the likeliest first */
    int64_t instruction_limit;
    int64_t work_limit; /* sizes at which the Model takes more get nowhere; 0 for none */
    bool is_hollow;     /* on zeros and without the Model: what finishes is REACH_WRONG */
};

/* Tries `spec` under each mapping, and replaces `best` with the first that gets furthest. */
bool model_try(const struct model_trial *trial, const struct case_spec *spec, struct attempt *best,
               GError **err);
/* Of a sample that is established. */
enum reach sample_reach(const struct sample *sample);
