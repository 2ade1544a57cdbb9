/* Runs the baseline on samples, which settles what is expected of a change. See trial.h. */
#include "base/files.h"
#include "base/parallel.h"
#include "orchestrator/gate/inputs.h"
#include "orchestrator/gate/pass.h"
#include "orchestrator/gate/stage.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/gate/written.h"

/* The baseline's passes: one on each chip, and the first again under the other poison. */
enum { PASS_SHADOW = CHIP_COUNT, PASS_COUNT };

static bool run_pass(void *passes, size_t index, GError **err)
{
    return pass_make((struct pass *)passes + index, err);
}

/* Whether some result has no expected value from the reference. */
static bool needs_shadow(const struct pass *pass)
{
    for (size_t i = 0; i < pass->grades->len; i++) {
        const struct grade *grade = AT(pass->grades, struct grade, i);
        g_autoptr(GArray) results = values_tensors(grade->outcome.results);

        if (results->len > pass_sample(pass, i)->reference_count)
            return true;
    }
    return false;
}

/* What the reference does not give is expected to stay as the baseline has it. */
static void expect_baseline(struct sample *sample, const struct grade *shadow_grade)
{
    g_autoptr(GArray) results = values_tensors(sample->baseline[0].outcome.results);
    g_autoptr(GArray) shadows = values_tensors(shadow_grade->outcome.results);

    for (guint i = 0; i < results->len; i++) {
        const struct tensor *result = AT(results, struct tensor, i);
        struct tensor shadow = {0};

        if (i >= LENGTH(sample->expected)) {
            record_copy(&tensor_type, APPEND(&sample->expected, result), result);
            if (i < shadows->len &&
                shape_equal(AT(shadows, struct tensor, i)->shape, result->shape))
                record_copy(&tensor_type, &shadow, AT(shadows, struct tensor, i));
        }
        APPEND(&sample->shadows, &shadow);
    }
}

static bool judge_baseline(void *context, size_t index, GError **err)
{
    const struct pass *passes = context;
    struct sample *sample = pass_sample(passes, index);

    if (sample->is_presumed)
        return true;
    for (int chip = 0; chip < CHIP_COUNT; chip++) {
        struct grade not_run = {.verdict = VERDICT_INVALID};
        struct grade *grade =
            passes[chip].grades ? AT(passes[chip].grades, struct grade, index) : &not_run;

        sample->baseline[chip] = *grade;
        *grade = (struct grade){0};
    }
    written_align(sample);
    if (passes[PASS_SHADOW].grades)
        expect_baseline(sample, AT(passes[PASS_SHADOW].grades, struct grade, index));
    for (int chip = 0; chip < CHIP_COUNT; chip++)
        if (!grade_judge(passes->session, sample, &sample->baseline[chip], NULL, err))
            return false;
    return true;
}

static bool grade_baseline(const struct stage *stage, struct sample_set *set, bool *is_chancy,
                           GError **err)
{
    const struct session *session = stage->session;
    const struct build *baseline = stage->build;
    size_t first = stage->first;
    int jobs = session->project.config.jobs;
    struct pass passes[PASS_COUNT];

    for (int i = 0; i < PASS_COUNT; i++)
        passes[i] = (struct pass){session,
                                  baseline,
                                  set,
                                  first,
                                  .chip = i % CHIP_COUNT,
                                  .poison = MIN(i, 1),
                                  .is_patient = set->patience_s > 0,
                                  .spares_presumed = true,
                                  .instruction_limit = set->instruction_limit,
                                  .folder = internf("%s/baseline-%zu-%d", set->folder, first, i)};
    passes[0].timing = set->timing;
    for (int i = 1; i < PASS_COUNT && !baseline->backend->facts.simulated; i++)
        passes[i].earlier = &passes[0];
    bool done = parallel_for(set->skips_other_chip ? 1 : CHIP_COUNT, trial_jobs(session, baseline),
                             run_pass, passes, err) &&
                (!needs_shadow(&passes[0]) || pass_make(&passes[PASS_SHADOW], err)) &&
                parallel_for(LENGTH(set->samples) - first, jobs, judge_baseline, passes, err);

    path_remove(passes[1].folder); /* the others' results are expected, or are precedents */
    for (int i = 0; i < PASS_COUNT; i++) {
        grades_free(passes[i].grades);
        *is_chancy |= passes[i].is_chancy;
    }
    return done;
}

bool trial_establish(const struct session *session, const struct build *baseline,
                     struct sample_set *set, size_t first, GError **err)
{
    bool has_values = first < set->valued_count;
    struct stage stage = {grade_baseline, "baseline", session, baseline, first};

    return (has_values || inputs_plan(session, set, first, true, err)) &&
           stage_pass(&stage, set, err);
}
