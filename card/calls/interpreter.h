/* A far Python process (optim_card/worker.py) that holds one operator, and is replaced after each
 * fault. Every new process first proves that the card is well. */
#pragma once

#include "base/fault.h"
#include "base/tensor.h"
#include "card/card.h"

struct interpreter {
    /* What it is to run. All is borrowed. */
    struct card *card;
    const char *folder;     /* far; NULL for the link's own */
    const char *activation; /* as in struct installation, like the next two; may be NULL */
    const cJSON *loading;
    const GArray *libraries;

    struct far_process *process;
    enum { STAGE_EMPTY, STAGE_LOADED, STAGE_CALLED } stage; /* of that process */
    const struct call *call; /* the one in hand, for the failure report; may be NULL */
    const char *trouble;     /* the cause of its last error, unless that was the link's */
    struct fault fatal; /* has a message once a fault of its own has put the card out of order */
};

/* Starts a process that has the operator, unless there is one. */
bool interpreter_ready(struct interpreter *interpreter, GError **err);
/* The same without the operator. */
bool interpreter_start(struct interpreter *interpreter, GError **err);
void interpreter_stop(struct interpreter *interpreter);

/* A request for a method of the worker. Those below free it. */
cJSON *request_for(const char *action);

/* A reply; or the operator has refused; or it has faulted, and the process is gone. */
struct far_answer {
    cJSON *reply;
    const char *refusal;
    struct fault fault;
    bool fell_back; /* torch_npu said that it has run something on the CPU */
};
void far_answer_clear(struct far_answer *answer);
typedef struct far_answer FarAnswer; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FarAnswer, far_answer_clear)

/* These three replace `answer`. This one runs the operator's code, which has `timeout_s` a call. */
bool interpreter_call(struct interpreter *interpreter, cJSON *request, double timeout_s,
                      struct far_answer *answer, GError **err);
/* Runs optim's own code, in which a fault of an earlier call may still come to light. */
bool interpreter_tend(struct interpreter *interpreter, cJSON *request, struct far_answer *answer,
                      GError **err);
/* Runs optim's own code, and any failure is the environment's: optim could not do `purpose`. */
bool interpreter_require(struct interpreter *interpreter, cJSON *request, const char *purpose,
                         struct far_answer *answer, GError **err);

/* To be called when the operator has run: proves, once a process, that it was the build's code. */
bool interpreter_prove(struct interpreter *interpreter, GError **err);

/* Fails with the environment's failure report. */
bool interpreter_fail(struct interpreter *interpreter, const char *cause, GError **err);
