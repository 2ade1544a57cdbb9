/* Something that an operator did wrong while it ran. */
#pragma once

#include "base/record.h"

enum fault_kind {
    FAULT_OUT_OF_BOUNDS,
    FAULT_MISALIGNED,
    FAULT_BUFFER_OVERFLOW,
    FAULT_UNINITIALIZED,
    FAULT_UNWRITTEN_OUTPUT,
    FAULT_INPUT_MODIFIED,
    FAULT_PIPE_HAZARD,
    FAULT_CORE_RACE,
    FAULT_DEADLOCK,
    FAULT_API_LIMIT,
    FAULT_CRASH,
    FAULT_TIMEOUT,
    FAULT_KIND_COUNT,
};
extern const char *const fault_kind_names[];

enum severity { SEVERITY_WARNING, SEVERITY_ERROR };
extern const char *const severity_names[];

struct fault {
    enum fault_kind kind;
    enum severity severity;
    struct location at;  /* where it shows */
    const char *message; /* what happened, on which core, any other line involved, the usual fix */
    /* Tells the mistakes of one kind apart: "GM write of x". It is only ever compared, and holds no
     * line, size or API name, which an honest change alters. May be NULL. */
    const char *cause;
    bool has_case;     /* once the gate has seen it: */
    int case_index;    /* the case that showed it */
    const char *guard; /* the id of the one that it breaks, once the orchestrator has looked */
};
extern const struct record_type fault_type;

/* That of a call whose own variant of the kernel does not compile. */
#define FAULT_CAUSE_NO_BUILD "no kernel"

/* Whether the two are of one kind and cause, wherever they show and however grave they are. */
bool fault_same_mistake(const struct fault *a, const struct fault *b);
/* Whether the list has the same mistake, as grave, at the same place. */
bool faults_contain(const GArray *faults, const struct fault *fault);
/* Appends `fault` unless the list contains it. */
void faults_add(GArray **faults, const struct fault *fault);
/* The first fault of severity error, or NULL. */
const struct fault *faults_first_error(const GArray *faults);
