/* Running a stand-alone program (LAYOUT_PROGRAM), which is its own one case, and judging it. */
#pragma once

#include "orchestrator/session.h"

/* What compared the program's results with expected values. */
enum judge { JUDGE_NONE, JUDGE_SCRIPT, JUDGE_PROGRAM, JUDGE_FILES };
extern const char *const judge_names[];

struct program_exam {
    struct outcome outcome;
    int exit_status; /* -1 if a fault stopped it */
    enum judge judge;
    GArray *compared;    /* the golden files, for JUDGE_FILES */
    struct text problem; /* why it fails, apart from its faults; or none */
    GArray *notes;       /* struct text: what else the user should know of the verdict */
    GString *printed;    /* by the program, on stdout and stderr */
    GString *check_printed;
};

enum program_chips { ON_TIMED_CHIP, ON_BOTH_CHIPS };

/* Starts the back end, builds the working tree's program, and runs it between its scripts. Clear
 * the exam either way. */
bool program_examine(struct session *session, enum program_chips chips, struct program_exam *exam,
                     GError **err);
void program_exam_clear(struct program_exam *exam);
typedef struct program_exam ProgramExam; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProgramExam, program_exam_clear)

/* After that, runs it once more with a request for the timing model, and judges nothing. Clear the
 * outcome either way. */
bool program_time(const struct session *session, struct timing_request timing,
                  struct outcome *outcome, GError **err);

/* Why it fails, its first error fault before all else; none if it passes. */
struct text program_failure(const struct program_exam *exam);
