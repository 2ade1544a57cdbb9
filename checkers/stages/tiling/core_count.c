#include "checkers/stages/tiling/core_count.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/core_split.h"
#include "checkers/facts/elements.h"
#include "checkers/facts/evidence.h"
#include "checkers/facts/fixed_numbers.h"
#include "checkers/facts/values.h"
#include "checkers/facts/workload.h"

/* A shorter row does not pay for a barrier and a second pass to combine its parts. */
#define LONG_ROW_US 15.0
/* Launches on a card vary by more than this. */
#define LEAST_SAVING_US 0.25

/* What the source says about the launch. */
struct launch_plan {
    int available;
    bool is_split;
    bool tile_follows_share; /* so that any number of cores can split the work */
    GArray *numbers;         /* struct fixed_number */
    struct core_bounds bounds;
    const struct syntax *block_dim;
    const struct syntax *free_loop; /* only without a split */
    enum core_cause asked;
};

/* One case's cause, and the counts to try for it. */
struct core_case {
    enum core_cause cause;
    const struct syntax *at;
    int most;
};

static bool follows_share(const struct ub_buffer *buffer, const GArray *core_counts)
{
    EACH (const struct fixed_number, count, core_counts)
        if (count->value > 1 && depends_on(buffer->bytes, count->at))
            return true;
    return flow_from_call(buffer->bytes, "GetBlockNum") != NULL;
}

static struct launch_plan plan_of(const struct subject *subject)
{
    const struct source_model *source = subject->source;
    g_autoptr(GArray) buffers = ub_buffers(source);
    struct launch_plan plan = {.available = cores_available(subject),
                               .is_split = work_may_be_split(subject),
                               .numbers = fixed_core_counts(source),
                               .bounds = core_bounds_of(source)};

    EACH (const struct launch, launch, source_launches(source)) {
        struct fixed_number wrong_kind = {flow_from_call(launch->block_dim, "GetCoreNumAic"),
                                          subject->chip->cube_cores, true};

        if (wrong_kind.at && !flow_from_call(launch->block_dim, "GetCoreNumAiv"))
            APPEND(&plan.numbers, &wrong_kind);
        if (!plan.block_dim)
            plan.block_dim = flow_origin(launch->block_dim);
    }
    EACH (const struct ub_buffer, buffer, buffers)
        plan.tile_follows_share = plan.tile_follows_share || follows_share(buffer, plan.numbers);
    if (!plan.is_split)
        plan.free_loop = independent_outer_loop(subject);
    return plan;
}

/* The number in the source that a case's launch ran into, or NULL. A share that is rounded up can
 * leave the launch a little short of it. */
static const struct fixed_number *binding_limit(const struct launch_plan *plan, int block_dim)
{
    const struct fixed_number *binding = NULL;

    EACH (const struct fixed_number, number, plan->numbers)
        if (number->value >= block_dim && number->value < plan->available &&
            number->value - number->value / 8 <= block_dim &&
            (!binding || number->value < binding->value))
            binding = number;
    return binding;
}

/* How many cores could have a tile each. */
static int tile_count(const struct launch_plan *plan, const struct evidence *evidence)
{
    const struct site_stats *copy = heaviest_copy(evidence);

    if (!copy || plan->tile_follows_share || is_element_case(evidence))
        return plan->available;
    return (int)MIN(copy->calls, plan->available);
}

static struct core_case split_case_of(const struct launch_plan *plan,
                                      const struct evidence *evidence)
{
    const struct core_bounds *bounds = &plan->bounds;
    const struct fixed_number *limit = binding_limit(plan, evidence->block_dim);
    bool is_long = evidence->core_us >= LONG_ROW_US;
    int tiles = tile_count(plan, evidence);
    /* Cores that were started and found nothing to do show that the work has run out. */
    bool has_run_out = evidence->cores_busy < evidence->block_dim;
    /* One core is also what a computed count falls back to. */
    bool is_fallback = limit && limit->value == 1 && (bounds->query || bounds->axis);

    if (!has_run_out && tiles > evidence->cores_busy && limit && !is_fallback)
        return (struct core_case){CAUSE_LOW_LIMIT, limit->at, tiles};
    if (!has_run_out && tiles > evidence->cores_busy && bounds->argument)
        return (struct core_case){CAUSE_LOW_LIMIT, plan->block_dim, tiles};
    if (is_long && (has_run_out || bounds->axis))
        return (struct core_case){CAUSE_SHORT_AXIS, plan->block_dim, plan->available};
    if (has_run_out || bounds->axis || (limit && !is_fallback))
        return (struct core_case){.cause = CAUSE_NONE};
    return (struct core_case){bounds->grain || is_fallback ? CAUSE_SMALL_INPUT : CAUSE_LOW_LIMIT,
                              bounds->grain ? bounds->grain : plan->block_dim, plan->available};
}

static struct core_case case_of(const struct launch_plan *plan, const struct evidence *evidence)
{
    bool is_short = evidence->time_us / MAX(evidence->launches, 1) < SHORT_CASE_US;

    if (is_short && (plan->is_split || evidence->block_dim > 1)) {
        /* Rows cannot be cut finer by a count, and cores that idle already show no use for more. */
        bool can_grow = !plan->bounds.axis && evidence->cores_busy >= evidence->block_dim;

        return (struct core_case){CAUSE_SMALL_INPUT, plan->block_dim,
                                  can_grow && plan->is_split ? plan->available : 1};
    }
    if (!plan->is_split)
        return (struct core_case){!is_short && plan->free_loop ? CAUSE_NO_SPLIT : CAUSE_NONE,
                                  plan->free_loop, tile_count(plan, evidence)};
    if (evidence->cores_busy >= plan->available)
        return (struct core_case){.cause = CAUSE_NONE};
    return split_case_of(plan, evidence);
}

struct trial {
    int cores;
    double speedup;
};

/* More cores only ever help a long case. For a short one, the best count lies anywhere. */
static struct trial best_count(const struct check *check, const struct evidence *evidence,
                               struct core_case found)
{
    struct trial best = {found.most, 1};
    bool is_searched = found.cause == CAUSE_SMALL_INPUT;
    int top = is_searched ? MAX(found.most, evidence->block_dim / 2) : found.most;

    for (int cores = top; cores > 0; cores = is_searched ? cores / 2 : 0) {
        if (is_searched && cores == evidence->block_dim)
            continue;
        double speedup =
            what_if(check, evidence, (struct scenario){.kind = SCENARIO_CORES, .factor = cores});
        double saved_us = evidence->time_us * (1 - 1 / speedup);

        if (isnan(speedup) || (speedup > best.speedup && saved_us >= LEAST_SAVING_US))
            best = (struct trial){cores, speedup};
    }
    return best;
}

static double speedup_of_cause(const struct check *check, const struct evidence *evidence,
                               const void *context)
{
    const struct launch_plan *plan = context;
    struct core_case found = case_of(plan, evidence);

    return found.cause == plan->asked ? best_count(check, evidence, found).speedup : 1;
}

/* Cases can differ in their cause. That which gains most stands for the operator. */
static bool is_outdone(const struct check *check, struct launch_plan plan, double speedup)
{
    enum core_cause own = plan.asked;
    bool is_outdone = false;

    for (plan.asked = CAUSE_LOW_LIMIT; plan.asked <= CAUSE_SHORT_AXIS; plan.asked++) {
        double other = plan.asked == own ? 1 : prospect_of(check, speedup_of_cause, &plan).speedup;

        is_outdone = is_outdone || other > speedup || (other == speedup && plan.asked < own);
    }
    return is_outdone;
}

static enum verdict verdict_without_gain(const struct launch_plan *plan)
{
    if (plan->asked == CAUSE_NO_SPLIT)
        return plan->free_loop ? VERDICT_CLEAN : VERDICT_UNKNOWN;
    return plan->is_split ? VERDICT_CLEAN : VERDICT_NOT_APPLICABLE;
}

struct core_diagnosis core_diagnosis_of(const struct check *check, enum core_cause cause)
{
    struct launch_plan plan = plan_of(check->subject);
    G_GNUC_UNUSED g_autoptr(GArray) owned = plan.numbers;
    struct core_diagnosis diagnosis = {.verdict = VERDICT_UNKNOWN};

    if (!plan.block_dim)
        return diagnosis;
    plan.asked = cause;
    diagnosis.prospect = prospect_of(check, speedup_of_cause, &plan);

    const struct evidence *best = diagnosis.prospect.best;
    bool is_beaten = is_outdone(check, plan, diagnosis.prospect.speedup);
    struct core_case found = case_of(&plan, best);

    if (isnan(diagnosis.prospect.speedup))
        return diagnosis;
    diagnosis.verdict = verdict_without_gain(&plan);
    if (diagnosis.prospect.speedup <= 1)
        return diagnosis;
    if (is_beaten)
        return (struct core_diagnosis){.verdict = VERDICT_NOT_APPLICABLE};
    diagnosis.at = syntax_location(found.at);
    diagnosis.used = cause == CAUSE_SMALL_INPUT ? best->block_dim : best->cores_busy;
    diagnosis.better = best_count(check, best, found).cores;
    return diagnosis;
}

bool may_need_more_cores(const struct subject *subject, enum verdict *verdict)
{
    enum workload workload = workload_of(subject);

    if (subject->card && !isnan(subject->card->time_us))
        workload = subject->card->time_us < SHORT_CASE_US ? WORKLOAD_SMALL : WORKLOAD_LARGE;
    *verdict = workload == WORKLOAD_SMALL ? VERDICT_CLEAN : VERDICT_UNKNOWN;
    return workload == WORKLOAD_LARGE;
}
