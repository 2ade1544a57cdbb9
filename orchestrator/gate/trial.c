#include "orchestrator/gate/trial.h"

#include "base/files.h"
#include "base/memo.h"
#include "base/parallel.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/identity.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/pass.h"
#include "orchestrator/gate/stage.h"

/* What is remembered of a pass. A session does not take its own word for one until it has got the
 * same grades twice. So a change that is kept has shown that it repeats itself, and one that does
 * not is found out. */
struct testimony {
    GArray *grades;
    const char *sole_witness; /* the scratch folder of that session, or NULL */
};
static const struct field testimony_fields[] = {
    FIELD_LIST(struct testimony, grades, RECORD, &grade_type),
    FIELD(struct testimony, sole_witness, STRING, NULL),
};
static const struct record_type testimony_type = RECORD_TYPE(struct testimony, testimony_fields);

static bool judge_call(void *context, size_t index, GError **err)
{
    const struct pass *pass = context;
    const struct sample *sample = pass_sample(pass, index);
    struct grade *grade = AT(pass->grades, struct grade, index);
    bool judged = grade_judge(pass->session, sample, grade, &sample->baseline[pass->chip], err);

    /* Their files go with the pass's folder. */
    EACH (const struct value, result, grade->outcome.results)
        EACH (struct tensor, tensor, result->tensors)
            tensor->path = NULL;
    return judged;
}

static bool make_grades(struct pass *pass, GError **err)
{
    if (!stages_catch_up(pass->set, err))
        return false;
    if (!pass->is_judged)
        return pass_make(pass, err);
    pass->folder = session_folder(pass->session, err);
    if (!pass->folder)
        return false;
    bool done =
        pass_make(pass, err) &&
        parallel_for(pass->grades->len, pass->session->project.config.jobs, judge_call, pass, err);

    path_remove(pass->folder);
    return done;
}

static const char *pass_key(const struct pass *pass)
{
    if (pass->timing.trace_folder)
        return NULL;
    return MEMO_KEY("pass", identity_of_calls(pass->session, pass->build),
                    identity_of_set(pass->set),
                    record_digest(&timing_request_type, &pass->timing, NULL),
                    internf("%d %d %d %d %" G_GINT64_FORMAT, pass->chip, pass->poison,
                            pass->is_patient, pass->is_judged, pass->instruction_limit));
}

static const char *digest_grades(GArray *grades)
{
    return record_digest(&testimony_type, &(struct testimony){grades, NULL}, NULL);
}

/* `earlier` are the grades that this session got before, or NULL. */
static void testify(const struct pass *pass, const char *key, GArray *earlier)
{
    struct testimony testimony = {pass->grades, earlier ? NULL : pass->session->scratch.path};

    if (earlier && digest_grades(earlier) != digest_grades(pass->grades))
        identity_revoke(identity_of_calls(pass->session, pass->build));
    else if (key && !pass->is_chancy && pass_key(pass) == key)
        memo_keep(key, &testimony_type, &testimony, NULL);
}

static GArray *grades_of(struct pass *pass, GError **err)
{
    const char *key = pass_key(pass);
    struct testimony known = {0};

    if (memo_recall(key, &testimony_type, &known, NULL) &&
        known.sole_witness != pass->session->scratch.path)
        return known.grades;
    if (make_grades(pass, err))
        testify(pass, key, known.grades);
    else
        g_clear_pointer(&pass->grades, grades_free);
    grades_free(known.grades);
    return pass->grades;
}

GArray *trial_run(const struct session *session, const struct build *build,
                  const struct sample_set *set, int chip, enum trial_depth depth, GError **err)
{
    struct pass pass = {session,      build,          set,
                        .chip = chip, .poison = chip, .is_patient = depth == TRIAL_PROBE};

    pass.is_judged = depth == TRIAL_RESULTS;
    if (chip == 0)
        pass.timing = set->timing;
    pass.instruction_limit = pass.is_patient ? set->instruction_limit : effort_allowance(set);
    return grades_of(&pass, err);
}

GArray *trial_time(const struct session *session, const struct build *build,
                   const struct sample_set *set, struct timing_request timing, GError **err)
{
    struct pass pass = {session, build, set, .instruction_limit = set->instruction_limit,
                        .timing = timing};

    return grades_of(&pass, err);
}

GArray *trial_quick(const struct session *session, const struct build *build,
                    const struct sample_set *set, GArray *scenarios, GError **err)
{
    struct pass pass = {session, build, set, .instruction_limit = effort_allowance(set),
                        .timing = {.only = true, .scenarios = scenarios}};

    return grades_of(&pass, err);
}

GArray *trial_probe(const struct session *session, const struct build *build,
                    struct sample_set *set, GError **err)
{
    return inputs_plan(session, set, 0, false, err)
               ? trial_run(session, build, set, 0, TRIAL_PROBE, err)
               : NULL;
}

int trial_jobs(const struct session *session, const struct build *build)
{
    return build->backend->facts.simulated ? session->project.config.jobs : 1;
}
