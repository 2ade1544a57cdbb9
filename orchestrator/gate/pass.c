#include "orchestrator/gate/pass.h"

#include "base/files.h"
#include "orchestrator/gate/effort.h"

#include <string.h>

static const uint8_t poisons[CHIP_COUNT] = {POISON_NAN, POISON_NUMBER};

struct sample *pass_sample(const struct pass *pass, size_t index)
{
    return AT(pass->set->samples, struct sample, pass->first + index);
}

static struct grade unjudged(struct outcome outcome)
{
    static const enum verdict verdicts[] = {
        [CALL_FINISHED] = VERDICT_PASS,
        [CALL_REFUSED] = VERDICT_REFUSED,
        [CALL_ABORTED] = VERDICT_STOPPED,
        [CALL_UNSUPPORTED] = VERDICT_UNSUPPORTED,
    };
    const struct fault *fault = faults_first_error(outcome.faults);
    bool stopped = outcome.status == CALL_ABORTED && fault;

    return (struct grade){.verdict = verdicts[outcome.status],
                          .message = stopped ? fault->message : outcome.message,
                          .outcome = outcome};
}

/* A time-out aborts the rest of a batch, so a patient pass makes those calls again. */
static bool call_all(const struct pass *pass, struct run_request request, const GArray *calls,
                     struct outcome *outcomes, GError **err)
{
    const char *folder = request.folder;

    if (pass->is_patient)
        request.timeout_s = MIN(request.timeout_s, pass->set->patience_s);
    for (size_t first = 0; first < LENGTH(calls);) {
        request.folder = internf("%s/%zu", folder, first);
        if (!folder_create(request.folder, err) ||
            !session_call(pass->session, pass->build, &request, AT(calls, struct call, first),
                          calls->len - first, outcomes + first, err))
            return false;
        while (first < calls->len && !(pass->is_patient && outcome_timed_out(&outcomes[first])))
            first++;
        for (size_t i = ++first; i < calls->len; i++)
            record_clear(&outcome_type, &outcomes[i]);
    }
    return true;
}

static const struct grade *stop_before(const struct pass *pass, size_t index)
{
    const struct grade *grade =
        pass->earlier ? AT(pass->earlier->grades, struct grade, index) : NULL;

    return grade && grade->verdict == VERDICT_STOPPED ? grade : NULL;
}

static bool is_left_out(const struct pass *pass, const struct sample *sample)
{
    return sample->problem || (pass->spares_presumed && sample->is_presumed);
}

static struct grade copy_unjudged(const struct grade *grade)
{
    struct grade copy = *grade;

    record_copy(&outcome_type, &copy.outcome, &grade->outcome);
    return copy;
}

static void add_call(GArray **calls, const struct pass *pass, const struct sample *sample)
{
    struct call *call = APPEND(calls, &sample->call);

    call->is_decisive = pass->is_judged && grade_is_right(&sample->baseline[pass->chip]);
    /* Most changes leave every bit as it was, and then need not be written out or compared. */
    if (pass->is_judged && pass->build->backend->facts.simulated)
        call->precedents = values_tensors(sample->baseline[0].outcome.results);
}

/* Any crash but a division by zero may depend on where things lie in memory, or on how much of it
 * there is. That one is common: many a baseline ends so on an empty tensor. A kernel that could not
 * be built or loaded is tried again, as every failed build is. */
static bool is_chancy(const struct outcome *outcome)
{
    const char *message = outcome->status == CALL_ABORTED ? NULL : outcome->message;

    EACH (const struct fault, fault, outcome->faults)
        if (fault->kind == FAULT_TIMEOUT || g_strcmp0(fault->cause, FAULT_CAUSE_NO_BUILD) == 0 ||
            (fault->kind == FAULT_CRASH && !strstr(fault->message, "SIGFPE")))
            return true;
    return message && (strstr(message, "memory") || strstr(message, "bad_alloc"));
}

bool pass_make(struct pass *pass, GError **err)
{
    const struct backend *backend = pass->build->backend;
    size_t count = LENGTH(pass->set->samples) - pass->first;
    g_autofree struct outcome *outcomes = g_new0(struct outcome, count + 1);
    g_autoptr(GArray) calls = NULL;
    struct run_request request = {
        .chip = backend->chips[pass->chip],
        .poison = poisons[pass->poison],
        .keep_results = pass->folder != NULL,
        .timeout_s = pass->session->project.config.timeout_s,
        .instruction_limit = pass->instruction_limit,
        .folder = pass->folder ? pass->folder : session_folder(pass->session, err),
        .timing = pass->timing,
    };

    for (size_t i = 0; i < count; i++)
        if (!is_left_out(pass, pass_sample(pass, i)) && !pass_sample(pass, i)->original &&
            !stop_before(pass, i))
            add_call(&calls, pass, pass_sample(pass, i));
    bool ran = request.folder && call_all(pass, request, calls, outcomes, err);

    EACH (struct call, call, calls)
        g_clear_pointer(&call->precedents, g_array_unref);
    pass->grades = g_array_new(FALSE, TRUE, sizeof(struct grade));
    for (size_t i = 0, made = 0; i < count; i++) {
        struct grade grade = {.verdict = VERDICT_INVALID, .message = pass_sample(pass, i)->problem};

        if (pass_sample(pass, i)->original) {
            grade = copy_unjudged(
                AT(pass->grades, struct grade, pass_sample(pass, i)->original - 1 - pass->first));
        } else if (stop_before(pass, i)) {
            grade = copy_unjudged(stop_before(pass, i));
        } else if (!is_left_out(pass, pass_sample(pass, i))) {
            pass->is_chancy |= is_chancy(&outcomes[made]);
            effort_tell_hang(pass->set, pass_sample(pass, i), &outcomes[made]);
            grade = unjudged(outcomes[made++]);
        }
        APPEND(&pass->grades, &grade);
    }
    if (request.folder && !pass->folder)
        path_remove(request.folder);
    return ran;
}
