/* An operator as checkers and rewrites see it. Everything is borrowed. */
#pragma once

#include "base/chip.h"
#include "base/design_notes.h"
#include "base/scenario.h"
#include "checkers/source/model.h"

/* What a card's profiler measured of the operator's longest kernel. What it lacks is NaN, or 0. */
struct card_counters {
    double time_us;
    int block_dim;
    double pipe_share[PIPE_COUNT]; /* of that time, in which each pipe was busy */
    double slowest_over_mean;      /* of the cores' times */
    double bank_conflict_share;    /* of its cycles */
};

/* A replay that a rule wants (gain.h). The answer is a scenario_time of that name in the evidence
 * at `index`. */
struct question {
    size_t index;
    struct scenario scenario;
};
void questions_free(GArray **questions);

struct subject {
    const struct source_model *source;
    const struct design_notes *design;
    const struct chip *chip;
    const struct evidence *evidence; /* one for each case that ran; none in a static review */
    size_t evidence_count;
    const guint *case_numbers;        /* of each evidence; NULL if every case has one */
    const struct card_counters *card; /* NULL unless the user has a profile */
    GArray **questions;               /* gets each struct question; NULL if none can be answered */
};

/* The number by which the user knows the case of the evidence at `index`. */
static inline size_t subject_case_number(const struct subject *subject, size_t index)
{
    return subject->case_numbers ? subject->case_numbers[index] : index;
}
