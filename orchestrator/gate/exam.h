/* The precision step of the gate: thirty or more cases, on both chips. */
#pragma once

#include "orchestrator/gate/baseline.h"
#include "orchestrator/gate/precision.h"
#include "orchestrator/gate/standing.h"

enum exam_purpose {
    EXAM_VERIFY,   /* every case that the operator accepts counts */
    EXAM_BASELINE, /* cases that it fails are reported and left out */
};

/* Checks the baseline itself. Overwrites `precision`. */
bool exam_baseline(const struct session *session, struct baseline *baseline,
                   enum exam_purpose purpose, struct precision *precision, GError **err);

struct exam_request {
    const struct build *candidate;
    const GArray *literals; /* int64_t: numbers that it adds to the source */
    uint64_t seed;
};

struct exam_result {
    struct precision precision;
    struct objection objection;
    /* struct evidence, for the guards: of the calls that finished in both builds */
    GArray *baseline_evidence;
    GArray *candidate_evidence;
};
void exam_result_clear(struct exam_result *result);
typedef struct exam_result ExamResult; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExamResult, exam_result_clear)

/* Whatever the baseline gets right, the candidate must get right, and it may add no fault. */
bool exam_candidate(const struct session *session, struct baseline *baseline,
                    const struct exam_request *request, struct exam_result *result, GError **err);

/* The same demand on the first chip alone: on one call, and on the grades of the user's cases. */
struct objection exam_object(const struct baseline *baseline, const struct sample *sample,
                             const struct grade *grade);
struct objection exam_perf_objection(const struct baseline *baseline, const GArray *grades);
