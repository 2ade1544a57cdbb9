#include "orchestrator/calibrate/traces.h"

#include "base/cache.h"
#include "base/files.h"
#include "base/memo.h"
#include "base/parallel.h"
#include "orchestrator/gate/effort.h"
#include "orchestrator/gate/model_cases.h"
#include "orchestrator/gate/reference.h"
#include "orchestrator/gate/time_alone.h"
#include "orchestrator/gate/trial.h"
#include "orchestrator/progress.h"

#include <stdio.h>

#define TRACE_FILE "trace"
#define EVIDENCE_FILE "evidence.json"

enum { VECTOR_BYTES_PER_CYCLE = 256 };

struct tracing {
    const struct built_operator *built;
    const struct chip *chip;
    struct traced_call *calls;
};

/* What anyone can work out by hand: the traffic at the rate of HBM, or the vector work at the peak
 * rate of the cores that are launched. */
static double roofline_us(const struct evidence *evidence, const struct chip *chip)
{
    double traffic = (double)(evidence->gm_read_bytes + evidence->gm_written_bytes), work = 0;
    int cores = CLAMP(evidence->block_dim, 1, chip->vector_cores);

    EACH (const struct site_stats, site, evidence->sites)
        work += site->kind == SITE_VECTOR ? (double)site->bytes : 0;
    return MAX(traffic / chip_constant(chip, MODEL_HBM_GB_PER_S) / 1e3,
               work / VECTOR_BYTES_PER_CYCLE / cores / chip->clock_mhz);
}

/* A trace does not depend on the constants that fit, so one serves before and after a fit. That of
 * a build which may not repeat itself serves only this session. */
static const char *trace_key(const struct tracing *tracing, const struct case_spec *spec)
{
    const struct session *session = &tracing->built->session;
    const char *identity = build_identity(tracing->built->baseline.build);
    struct chip chip = *tracing->chip;
    g_autofree char *json = case_format(spec);

    for (int i = 0; i < MODEL_COUNT; i++)
        if (chip.model[i].fits)
            chip.model[i] = (struct chip_constant){.key = chip.model[i].key};
    return MEMO_KEY("trace", identity ? identity : session->scratch.path, chip_digest(&chip),
                    session->reference ? session->reference->digest : "",
                    internf("%" G_GINT64_FORMAT, session->project.config.seed), json);
}

static const char *problem_of(const struct grade *grade)
{
    if (outcome_is_too_large(&grade->outcome))
        return internf("it is too large to simulate: %s", effort_excess(&grade->outcome));
    if (!grade_finished(grade))
        return grade->message ? grade->message : verdict_names[grade->verdict];
    return grade->outcome.trace ? NULL : "the simulator gave no trace of it";
}

static bool keep_trace(const struct outcome *outcome, const char *key, GError **err)
{
    const char *draft = cache_draft(err);

    if (!draft)
        return false;
    bool is_kept =
        (rename(outcome->trace, path_join(draft, TRACE_FILE)) == 0 ||
         fail(err, STATUS_ENVIRONMENT, "cannot keep the trace %s", outcome->trace)) &&
        record_save(&evidence_type, &outcome->evidence, path_join(draft, EVIDENCE_FILE), err) &&
        cache_publish(draft, key, err);

    path_remove(draft);
    return is_kept;
}

/* Fills the cache's entry for `key`, or sets `*problem`. */
static bool record_call(const struct tracing *tracing, const struct case_spec *spec,
                        const char *key, const char **problem, GError **err)
{
    const struct session *session = &tracing->built->session;
    const char *folder = cache_draft(err); /* on the cache's disk, so that a trace can be moved */
    g_auto(SampleSet) set = {.timing = {.only = true, .trace_folder = folder}};
    const struct grade *grade =
        &sample_set_add(&set, spec, SAMPLE_PERF, (uint64_t)session->project.config.seed)
             ->baseline[0];

    if (!folder)
        return false;
    bool done = time_alone(session, tracing->built->baseline.build, &set, err) &&
                ((*problem = problem_of(grade)) || keep_trace(&grade->outcome, key, err));

    path_remove(folder);
    return done;
}

static bool load_call(const struct chip *chip, const char *key, struct traced_call *call,
                      GError **err)
{
    const char *entry = cache_find(key);
    struct evidence evidence = {0};

    if (!entry)
        return fail(err, STATUS_ENVIRONMENT, "a trace has gone from the cache. Try again");
    if (record_load(&evidence_type, &evidence, path_join(entry, EVIDENCE_FILE), err)) {
        call->roofline_us = roofline_us(&evidence, chip);
        call->trace = trace_load(path_join(entry, TRACE_FILE), err);
    }
    record_clear(&evidence_type, &evidence);
    if (!call->trace)
        cache_forget(key);
    return call->trace != NULL;
}

static bool trace_case(void *context, size_t index, GError **err)
{
    const struct tracing *tracing = context;
    const struct case_spec *spec = AT(tracing->built->baseline.cases, struct case_spec, index);
    const char *key = trace_key(tracing, spec);
    struct traced_call *call = &tracing->calls[index];

    return load_call(tracing->chip, key, call, NULL) ||
           (record_call(tracing, spec, key, &call->problem, err) &&
            (call->problem || load_call(tracing->chip, key, call, err)));
}

bool traces_make(const struct row_group *group, const struct config *config, enum language language,
                 struct traced_call *calls, GError **err)
{
    g_auto(BuiltOperator) built = {0};
    g_autoptr(GError) error = NULL;
    const struct session *session = &built.session;

    if (!built_operator_open(&built, group,
                             (struct operator_setup){&sim_backend, config, language, NULL}, err))
        return false;
    if (!built_operator_build(&built, &error) ||
        (reference_is_model(session->reference) &&
         !model_cases_adopt(session, built.baseline.build, built.baseline.cases, &error))) {
        for (guint i = 0; i < group->cases->len; i++)
            calls[i].problem = intern(error->message);
        if (build_error_is_verdict(error))
            return true;
        g_propagate_error(err, g_steal_pointer(&error));
        return false;
    }
    struct tracing tracing = {&built, session->backend.chips[0], calls};
    /* A reference is for the main thread. */
    bool needs_reference = session->reference && (session->op.schema.outputs ||
                                                  reference_makes_inputs(session->reference));

    progress_step(SAY("calibrate.tracing", WITH("op", "%s", session->op.name)));
    return parallel_for(group->cases->len, needs_reference ? 1 : config->jobs, trace_case, &tracing,
                        err);
}
