#include "orchestrator/record/conditions.h"

#include "base/files.h"
#include "orchestrator/gate/reference.h"

const char *conditions_digest(GBytes *bytes)
{
    return bytes ? digest_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) : NULL;
}

void conditions_take(struct conditions *conditions, const struct session *session,
                     const char *source_tree, GBytes *cases_text)
{
    const struct config *config = &session->project.config;

    *conditions = (struct conditions){
        .version = OPTIM_VERSION,
        .command = session->command_line,
        .source_tree = source_tree,
        .cases_file = session->op.cases_file,
        .cases_digest = conditions_digest(cases_text),
        .reference_file = session->op.reference_file,
        .reference_digest = session->reference ? session->reference->digest : NULL,
        .python = session->reference ? session->reference->versions : NULL,
        .seed = config->seed,
        .names_device = config->npu.device >= 0,
        .limits = config->gate,
        .vector_cores = session->backend.chips[0]->vector_cores,
        .other_vector_cores = session->backend.chips[1]->vector_cores,
        .ub_bytes = session->backend.chips[0]->ub_bytes,
    };
    if (!session_is_simulated(session))
        conditions->timing = config->timing;
    for (int dtype = 0; dtype < OPTIM_DTYPE_COUNT; dtype++)
        APPEND(&conditions->tolerances, &config->tolerance[dtype]);
}

static const char *describe_settings(const struct conditions *conditions)
{
    const struct gate_limits *limits = &conditions->limits;
    const char *text =
        internf("%" G_GINT64_FORMAT " %a %a %a %a", conditions->seed, limits->min_gain_percent,
                limits->tie_percent, limits->regression_percent, limits->regression_us);

    EACH (const double, tolerance, conditions->tolerances)
        text = internf("%s %a", text, *tolerance);
    return text;
}

static const char *describe_timing(const struct timing_settings *timing)
{
    return internf("%d %d %d %d", timing->warmup, timing->samples, timing->sweeps, timing->graph);
}

struct text conditions_differ(const struct run *old, const struct run *new)
{
    const struct conditions *was = &old->conditions, *is = &new->conditions;
    const struct {
        const char *was, *is, *key;
    } facts[] = {
        {was->source_tree, is->source_tree, "stale.sources"},
        {was->cases_digest, is->cases_digest, "stale.cases"},
        {was->reference_digest, is->reference_digest, "stale.reference"},
        {old->backend.name, new->backend.name, "stale.chip"},
        {old->backend.soc, new->backend.soc, "stale.chip"},
        {old->backend.chip_digest, new->backend.chip_digest, "stale.model"},
        {old->backend.compiler, new->backend.compiler, "stale.tools"},
        {old->backend.flags, new->backend.flags, "stale.tools"},
        {old->backend.card.torch_version, new->backend.card.torch_version, "stale.environment"},
        {old->backend.card.torch_npu_version, new->backend.card.torch_npu_version,
         "stale.environment"},
        {describe_timing(&was->timing), describe_timing(&is->timing), "stale.timing"},
        {was->version, is->version, "stale.tools"},
        {describe_settings(was), describe_settings(is), "stale.settings"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (g_strcmp0(facts[i].was, facts[i].is) != 0)
            return text_lookup(facts[i].key);
    return (struct text){0};
}
