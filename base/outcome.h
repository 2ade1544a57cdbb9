/* What came of one call of an operator. */
#pragma once

#include "base/evidence.h"
#include "base/fault.h"
#include "base/tensor.h"
#include "base/timeline.h"

enum call_status {
    CALL_FINISHED,    /* it returned; there may still be faults, also errors */
    CALL_REFUSED,     /* the host code threw, as TORCH_CHECK does */
    CALL_ABORTED,     /* a fault stopped it: no results, no time */
    CALL_UNSUPPORTED, /* it reached something that the back end does not implement */
};

struct outcome {
    enum call_status status;
    const char *message; /* why it was refused, or the name of what is not supported */
    struct location at;  /* where, if known */
    /* struct value: first what the operator returned ("output", or "output0", "output1", ...),
     * then, under their own names, the tensor arguments that it did not return and that it
     * changed or is declared to write. */
    GArray *results;
    GArray *faults; /* struct fault */
    struct evidence evidence;
    struct timeline timeline; /* this and the next only if the timing_request asks for them */
    const char *trace;        /* a file */
    bool is_timing_only;      /* it was asked for, and the call did not have to be made in full */
    /* The simulator's work on the call, and the most that it was allowed; 0 from other back ends.
     * A call past the limit was stopped, and counts what it would have taken, or else the least
     * that is known of that. */
    int64_t instructions;
    int64_t instruction_limit;
};
extern const struct record_type outcome_type;

/* Whether it is CALL_UNSUPPORTED only for its size. */
bool outcome_is_too_large(const struct outcome *outcome);
