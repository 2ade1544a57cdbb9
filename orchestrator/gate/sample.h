/* A sample is a case with values: what an operator is called with, and what it should return. */
#pragma once

#include "base/outcome.h"
#include "base/scenario.h"
#include "orchestrator/gate/compare.h"
#include "workspace/cases.h"

enum sample_kind {
    SAMPLE_PERF,     /* one of the user's cases */
    SAMPLE_SHAPE,    /* a shape near one of them */
    SAMPLE_CONSTANT, /* a shape near one of the code's own constants */
    SAMPLE_BOUNDARY, /* boundary values */
    SAMPLE_FRESH,    /* a known shape with other values */
    /* Other attributes, an optional tensor, no elements, or strides. The operator need not take
     * these, so they only hold a change to what the baseline gets right. */
    SAMPLE_UNUSUAL,
    SAMPLE_MIXED, /* a shape far from the user's, which the operator need not take either */
};
extern const char *const sample_kind_names[];

enum fill {
    FILL_RANDOM,
    FILL_ZERO,
    FILL_NEGATIVE,
    FILL_SMALL,
    FILL_LARGE,
    /* A sound operator may miss its reference on the rest, so they only hold a change to what the
     * baseline gets right. */
    FILL_FIRST_HARSH,
    FILL_CONSTANT = FILL_FIRST_HARSH,
    FILL_OFFSET,
    FILL_TINY,
    FILL_HUGE,
    FILL_SPECIAL,
    FILL_COUNT,
};
extern const char *const fill_names[];

enum verdict {
    VERDICT_PASS,
    VERDICT_IMPRECISE, /* misses the standard by under tenfold */
    VERDICT_WRONG,
    VERDICT_STOPPED, /* by a fault */
    VERDICT_REFUSED, /* by the operator's host code */
    VERDICT_UNSUPPORTED,
    VERDICT_EMPTY,   /* every expected element is NaN or depends on poison: it proves nothing */
    VERDICT_INVALID, /* the reference does not take it, or it was not run */
};
extern const char *const verdict_names[];

/* One build's call on one sample, judged. */
struct grade {
    enum verdict verdict;
    const char *message; /* why it is not a pass */
    GArray *deviations;  /* struct deviation, one for each result tensor */
    struct outcome outcome;
};
extern const struct record_type grade_type;
void grade_clear(struct grade *grade);

enum { CHIP_COUNT = 2 };

struct sample {
    struct case_spec spec;
    enum sample_kind kind;
    enum fill fill;
    uint64_t seed;
    /* 1 + the index of an earlier sample of the same case, or 0. It shares that one's values and
     * calls, so an operator with one costly shape pays for it once. */
    guint original;

    struct call call;
    GArray *to_draw;       /* names of arguments whose values from the reference optim replaces */
    const char *problem;   /* why it cannot be run */
    const char *rejection; /* why reference() does not take it */
    guint reference_count; /* of the expected tensors, those that are the reference's */
    GArray *expected; /* struct tensor: the reference's outputs, then the baseline's for the rest */
    GArray *shadows;  /* struct tensor: the baseline's under other poison; no path if not needed */
    struct grade baseline[CHIP_COUNT];
    bool is_presumed; /* those grades are of the same case with other values: see presume.h */
    /* Stands for the elements of its tensors: the key of its last stage (stage.h), if any. */
    const char *origin;
};
extern const struct record_type sample_type;

/* What the user's largest case cost the simulator: the only guide to what other cases will. */
struct pace {
    int64_t elements;
    double instructions_per_element;
    /* Its results' elements, if the cases show those to grow like the square of the arguments' */
    int64_t squared_results;
};

/* Samples, and the folder that holds their tensors. */
struct sample_set {
    GArray *samples; /* struct sample */
    const char *folder;
    /* For cases of optim's own, on which a baseline may never end: how long it gets for each before
     * the next is tried. With 0 it gets the configured time-out, and one ends the batch. */
    double patience_s;
    int64_t instruction_limit; /* of each call of the baseline; 0 for the back end's own */
    struct pace pace;
    struct timing_request timing; /* for calls on the chip that times are for */
    bool skips_other_chip;        /* the baseline is judged only on the chip that times are for */
    bool is_hollow;               /* its tensors are all zeros, and the reference is not asked */
    size_t valued_count;          /* so many of the samples have been given values */
    double seconds;               /* that its stages took, when they were really taken */
    struct backlog *backlog;      /* the stages whose files are still to be made; may be NULL */
};
/* Its fields are those that the results of calls depend on. */
extern const struct record_type sample_set_type;

/* Appends a sample of a copy of `spec`. */
struct sample *sample_set_add(struct sample_set *set, const struct case_spec *spec,
                              enum sample_kind kind, uint64_t seed);
/* Appends a copy of `value` to the sample's call, as the argument of the schema's next parameter.
 */
struct value *sample_add_argument(struct sample *sample, const struct schema *schema,
                                  const struct value *value);
/* Also removes the folder. */
void sample_set_clear(struct sample_set *set);
typedef struct sample_set SampleSet; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampleSet, sample_set_clear)

/* Whether a sound operator must get such a sample right, if it takes it at all. */
static inline bool is_ordinary(enum sample_kind kind, enum fill fill)
{
    return kind != SAMPLE_UNUSUAL && kind != SAMPLE_MIXED && fill < FILL_FIRST_HARSH;
}

static inline bool sample_is_ordinary(const struct sample *sample)
{
    return is_ordinary(sample->kind, sample->fill) && !sample->rejection;
}

/* Those of the arguments, if the case does not list its tensors. */
const char *sample_shapes(const struct sample *sample);
const char *sample_dtypes(const struct sample *sample);
/* "[8, 1024] float16", and the fill if it is not the random one. */
const char *sample_label(const struct sample *sample);

/* The same for samples that differ only in their seeds. Interned. */
const char *sample_key(const struct sample *sample);

/* Of its arguments, or else of the tensors that its case lists. */
int64_t sample_elements(const struct sample *sample);

/* The tensors of a list of struct value, in order, as a list of borrowed struct tensor. */
GArray *values_tensors(const GArray *values);
