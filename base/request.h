/* What a back end is asked to do. */
#pragma once

#include "base/chip.h"
#include "base/recipe.h"
#include "base/scenario.h"
#include "base/tensor.h"

/* Sources that are built for the simulator may say OPTIM_KNOB(i) for `values[i]`. Builds that
 * differ only in these need no compiler. */
enum { BUILD_KNOB_LIMIT = 8 };
struct build_knobs {
    int count;
    int32_t values[BUILD_KNOB_LIMIT];
};

struct build_request {
    const struct recipe *recipe;
    const char *root;          /* a copy of the project, or the project itself; never written */
    const char *fallback_root; /* searched for headers that the copy lacks; may be NULL */
    int jobs;
    double timeout_s; /* for one run of the compiler; 0 for five minutes */
    struct build_knobs knobs;
};

/* The most work that the simulator does for one call, which takes it under a minute. A scalar
 * access counts 1; a copy or a vector call counts 4, and 1 more for each 64 B of its widest
 * operand. */
#define INSTRUCTION_LIMIT INT64_C(1000000000)

/* What fresh memory is filled with. The one is NaN in every float type, which a maximum or a
 * comparison may pass over. The other is a plain large number in each. */
enum { POISON_NAN = 0xff, POISON_NUMBER = 0x5b };

struct run_request {
    const struct chip *chip;
    uint8_t poison;
    bool keep_results;
    double timeout_s;
    int64_t instruction_limit;    /* a lower one; 0 for INSTRUCTION_LIMIT */
    const char *folder;           /* empty and the caller's; result tensors are left in it */
    struct timing_request timing; /* for the simulator */
    /* For a stand-alone program. */
    const char *work_folder; /* where it runs */
    bool spoil_results;      /* all that it copies to the host is made wrong, to test its check */
    bool leaves_suspects; /* it is not run again to settle faults, which would replace its files */
    GString *printed;     /* gets what it prints; may be NULL */
};

/* One side's turn in a measurement: every case is warmed up, and then timed `samples` times. */
struct sweep_request {
    const struct call *calls; /* none for a back end that has cases of its own */
    size_t count;
    int warmup;
    int samples;
    bool graph;
    double timeout_s;   /* for one call */
    int64_t l2_bytes;   /* to evict before each sample */
    const char *folder; /* empty and the caller's */
    /* To time the user's reference in the operator's place: its file, absolute; else NULL. */
    const char *reference_file;
    const GArray *cases; /* strings: the JSON of each call's case */
    const char *binding; /* JSON: for a Model, optim.yaml's expression by parameter; may be NULL */
};
