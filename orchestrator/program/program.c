/* A check is believed only once it has been seen to fail. So after a run that nothing objects to,
 * the program runs again with every result spoilt on its way to the host, and the judge is whatever
 * objects then: the checking script, the program itself, or optim's comparison with golden files.
 * Every run starts from the same files, so that nothing else can be the cause. */
#include "orchestrator/program/program.h"

#include "orchestrator/program/goldens.h"
#include "orchestrator/program/printed.h"
#include "orchestrator/progress.h"
#include "orchestrator/report/phrases.h"

#include <string.h>

/* The first two count. The others only show how the check behaves. */
enum run_kind { RUN_FIRST, RUN_OTHER_CHIP, RUN_SPOILT, RUN_ON_ZEROS };

/* A plain number in every type. A NaN would slip through the common test `error > tolerance`. */
enum { POISON = POISON_NUMBER };

const char *const judge_names[] = {"none", "script", "program", "files", NULL};

/* What program_examine works with. */
struct examiner {
    const struct session *session;
    const struct build *build;
    struct stage stage;
    struct timing_request timing;
};

static bool is_said(struct text text)
{
    return text.in[0] != NULL;
}

static bool run_program(const struct examiner *examiner, enum run_kind kind,
                        struct program_exam *exam, GError **err)
{
    const struct session *session = examiner->session;
    g_autoptr(GArray) arguments = NULL;
    struct run_request request = {.chip = session->backend.chips[kind == RUN_OTHER_CHIP],
                                  .poison = kind == RUN_ON_ZEROS ? 0 : POISON,
                                  .keep_results = true,
                                  .timeout_s = session->project.config.timeout_s,
                                  .folder = session_folder(session, err),
                                  .work_folder = examiner->stage.run_folder,
                                  .spoil_results = kind == RUN_SPOILT,
                                  .leaves_suspects = kind == RUN_SPOILT || kind == RUN_ON_ZEROS,
                                  .timing = examiner->timing,
                                  .printed = exam->printed = g_string_new(NULL)};

    EACH (const char *, word, session->op.plan.arguments)
        APPEND(&arguments, (&(struct value){.name = *word, .kind = VALUE_STRING, .string = *word}));
    if (!request.folder || (kind != RUN_FIRST && !stage_rewind(&examiner->stage, err)) ||
        !session_call(session, examiner->build, &request, &(struct call){.arguments = arguments}, 1,
                      &exam->outcome, err))
        return false;
    exam->exit_status = -1;
    EACH (const struct value, result, exam->outcome.results)
        exam->exit_status = (int)*AT(result->integers, int64_t, 0);
    return true;
}

static struct text objection(const char *who, int exit_status, const GString *printed)
{
    const char *complaint = printed_complaint(printed);

    if (complaint)
        return SAY("program.complains", WITH("who", "%s", who), WITH("line", "%s", complaint));
    if (exit_status != 0)
        return SAY("program.exits", WITH("who", "%s", who), WITH("status", "%d", exit_status));
    return (struct text){0};
}

static struct text program_objection(const struct examiner *examiner,
                                     const struct program_exam *exam)
{
    return objection(examiner->session->op.name, exam->exit_status, exam->printed);
}

/* Sets the exam's problem if the script objects. */
static bool run_check(struct examiner *examiner, struct program_exam *exam, GError **err)
{
    const char *script = examiner->session->op.plan.check.path;
    g_auto(ProcessResult) result = {0};

    if (!script)
        return true;
    if (!stage_check(&examiner->stage, &result, err))
        return false;
    exam->check_printed = g_string_append(g_steal_pointer(&result.out), result.errors->str);
    exam->problem = objection(script, result.exit_code, exam->check_printed);
    return true;
}

/* A failed assert aborts, and says so. Any other crash is an accident of the spoilt data, as when
 * a count among them is too large to allocate. */
static bool has_asserted(const struct program_exam *exam)
{
    EACH (const struct fault, fault, exam->outcome.faults)
        if (fault->kind == FAULT_CRASH && strstr(fault->message, "SIGABRT"))
            return printed_complaint(exam->printed) != NULL;
    return false;
}

/* The files are the judge unless they are seen to match even now. */
static bool find_judge(struct examiner *examiner, enum judge *judge, GError **err)
{
    g_auto(ProgramExam) control = {0};
    g_auto(FileComparison) files = {0};

    progress_step(text_lookup("progress.control"));
    if (!run_program(examiner, RUN_SPOILT, &control, err))
        return false;
    if (control.outcome.status != CALL_FINISHED) {
        *judge = has_asserted(&control) ? JUDGE_PROGRAM : JUDGE_FILES;
        return true;
    }
    if (!goldens_compare(&examiner->stage, &files, err) || !run_check(examiner, &control, err))
        return false;
    *judge = is_said(control.problem)                         ? JUDGE_SCRIPT
             : is_said(program_objection(examiner, &control)) ? JUDGE_PROGRAM
             : is_said(files.difference)                      ? JUDGE_FILES
                                                              : JUDGE_NONE;
    return true;
}

static void add_note(struct program_exam *exam, struct text note)
{
    APPEND(&exam->notes, &note);
}

/* An author's check is often blind to NaN, so optim looks for that in any case. */
static void weigh_files(struct program_exam *exam, struct file_comparison *files)
{
    if (exam->judge == JUDGE_SCRIPT || exam->judge == JUDGE_PROGRAM) {
        exam->problem = files->misplaced;
        return;
    }
    if (!files->compared)
        exam->judge = JUDGE_NONE;
    exam->compared = g_steal_pointer(&files->compared);
    exam->problem = files->difference;
}

/* A checking script that is not the judge has accepted spoilt results. */
static void weigh_script(struct program_exam *exam, const char *script)
{
    if (!script || exam->judge == JUDGE_SCRIPT)
        return;

    struct text useless = SAY("program.cannot_fail", WITH("script", "%s", script));

    if (exam->judge == JUDGE_NONE)
        exam->problem = useless;
    else
        add_note(exam, useless);
}

/* Sets the exam's problem if the run, the program or the script shows one, and then its judge. */
static bool hear_objections(struct examiner *examiner, struct program_exam *exam, GError **err)
{
    const struct outcome *outcome = &exam->outcome;

    if (outcome->status == CALL_UNSUPPORTED)
        return fail_at(err, STATUS_UNSUPPORTED, outcome->at.file, outcome->at.line,
                       "the simulator does not implement %s", outcome->message);
    if (outcome->status != CALL_FINISHED) {
        exam->problem = text_lookup("program.stopped");
        return true;
    }
    exam->problem = program_objection(examiner, exam);
    if (!outcome->evidence.launches) {
        exam->problem = say_then(text_lookup("program.no_launch"), exam->problem);
        return true;
    }
    if (is_said(exam->problem)) {
        /* An exit status alone does not show that any value was looked at. */
        if (printed_complaint(exam->printed) && !printed_lacks_input(exam->printed))
            exam->judge = JUDGE_PROGRAM;
        return true;
    }
    if (!run_check(examiner, exam, err))
        return false;
    if (is_said(exam->problem) && !printed_lacks_input(exam->check_printed))
        exam->judge = JUDGE_SCRIPT;
    return true;
}

/* The first run also finds the judge, which that on the other chip is given. */
static bool run_and_judge(struct examiner *examiner, enum run_kind kind, struct program_exam *exam,
                          GError **err)
{
    g_auto(FileComparison) files = {0};

    if (!run_program(examiner, kind, exam, err) || !hear_objections(examiner, exam, err))
        return false;
    if (is_said(exam->problem))
        return true;
    if (!goldens_compare(&examiner->stage, &files, err) ||
        (kind == RUN_FIRST && !find_judge(examiner, &exam->judge, err)))
        return false;
    weigh_files(exam, &files);
    weigh_script(exam, examiner->session->op.plan.check.path);
    return true;
}

/* Of that run, only a failure is kept. */
static bool try_other_chip(struct examiner *examiner, struct program_exam *exam, GError **err)
{
    int cores = examiner->session->backend.chips[1]->vector_cores;
    g_auto(ProgramExam) other = {.judge = exam->judge};

    if (is_said(program_failure(exam)))
        return true;
    progress_step(SAY("progress.other_chip", WITH("cores", "%d", cores)));
    if (!run_and_judge(examiner, RUN_OTHER_CHIP, &other, err))
        return false;
    if (is_said(program_failure(&other)))
        exam->problem = SAY("program.other_chip", WITH("cores", "%d", cores),
                            WITH_TEXT("problem", program_failure(&other)));
    EACH (struct fault, fault, other.outcome.faults)
        if (fault->severity == SEVERITY_ERROR) {
            fault->message = internf("%s [on %d cores]", fault->message, cores);
            APPEND(&exam->outcome.faults, fault);
        }
    return true;
}

static bool uses_fresh_memory(const struct outcome *outcome)
{
    EACH (const struct fault, fault, outcome->faults)
        if (fault->kind == FAULT_UNWRITTEN_OUTPUT || fault->kind == FAULT_UNINITIALIZED)
            return true;
    return false;
}

/* Explains why a program that fails here may pass on its author's card. */
static bool try_on_zeros(struct examiner *examiner, struct program_exam *exam, GError **err)
{
    g_auto(ProgramExam) again = {0};

    if (!is_said(exam->problem) || !uses_fresh_memory(&exam->outcome) ||
        (exam->judge != JUDGE_SCRIPT && exam->judge != JUDGE_PROGRAM))
        return true;
    if (!run_program(examiner, RUN_ON_ZEROS, &again, err) || !run_check(examiner, &again, err))
        return false;
    if (!is_said(again.problem) && !is_said(program_objection(examiner, &again)))
        add_note(exam, text_lookup("program.needs_zeros"));
    return true;
}

/* What does not compile for this chip is no mistake in a program that is meant for another. */
static struct build *build_program(const struct session *session, GError **err)
{
    const char *other = session->op.plan.other_architecture;
    struct build_request request = {.recipe = &session->op.recipe,
                                    .root = session->project.root,
                                    .jobs = session->project.config.jobs};
    g_autoptr(GError) error = NULL;
    struct build *build = backend_build(&session->backend, &request, &error);

    if (!build && other && build_error_is_verdict(error))
        error_set(err, STATUS_UNSUPPORTED, error_location(error),
                  "%s is written for %s, and the simulator is an A2 chip (dav-2201): %s",
                  session->op.name, other, error->message);
    else if (!build)
        g_propagate_error(err, g_steal_pointer(&error));
    return build;
}

bool program_examine(struct session *session, enum program_chips chips, struct program_exam *exam,
                     GError **err)
{
    const struct op *op = &session->op;
    struct examiner examiner = {.session = session};

    *exam = (struct program_exam){0};
    if (!session_open_backend(session, err))
        return false;
    progress_step(SAY("progress.build_program", WITH("op", "%s", op->name)));

    g_autoptr(Build) build = build_program(session, err);

    examiner.build = build;
    if (!build || !stage_open(&examiner.stage, session, err))
        return false;
    if (op->plan.other_architecture)
        add_note(exam, SAY("program.other_architecture",
                           WITH("architecture", "%s", op->plan.other_architecture)));
    if (examiner.stage.is_partial)
        add_note(exam, text_lookup("program.partial_copy"));
    progress_step(SAY("progress.run_program", WITH("op", "%s", op->name)));
    return run_and_judge(&examiner, RUN_FIRST, exam, err) && try_on_zeros(&examiner, exam, err) &&
           (chips == ON_TIMED_CHIP || try_other_chip(&examiner, exam, err));
}

bool program_time(const struct session *session, struct timing_request timing,
                  struct outcome *outcome, GError **err)
{
    g_autoptr(Build) build = build_program(session, err);
    struct examiner examiner = {.session = session, .build = build, .timing = timing};
    g_auto(ProgramExam) exam = {0};
    bool ran = build && stage_open(&examiner.stage, session, err) &&
               run_program(&examiner, RUN_FIRST, &exam, err);

    *outcome = exam.outcome;
    exam.outcome = (struct outcome){0};
    return ran;
}

void program_exam_clear(struct program_exam *exam)
{
    record_clear(&outcome_type, &exam->outcome);
    g_clear_pointer(&exam->compared, g_array_unref);
    g_clear_pointer(&exam->notes, g_array_unref);
    if (exam->printed)
        g_string_free(exam->printed, true);
    if (exam->check_printed)
        g_string_free(exam->check_printed, true);
    *exam = (struct program_exam){0};
}

struct text program_failure(const struct program_exam *exam)
{
    const struct fault *fault = faults_first_error(exam->outcome.faults);

    return fault ? say_at(fault->at, text_plain(fault->message)) : exam->problem;
}
