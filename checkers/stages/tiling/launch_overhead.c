/* Rule 3.10: what a call pays before any work is done. */
#include "checkers/facts/ascendc.h"
#include "checkers/facts/cube.h"
#include "checkers/facts/vector_calls.h"
#include "checkers/gain.h"

#define TYPE_MACROS "KERNEL_TASK_TYPE_DEFAULT KERNEL_TASK_TYPE"

/* How often a case starts the kernel that it starts most, which is `*launch`. */
static int most_launches(const struct evidence *evidence, const struct launch_stats **launch)
{
    int most = 0;

    EACH (const struct launch_stats, one, evidence->launch_list) {
        int count = 0;

        EACH (const struct launch_stats, other, evidence->launch_list)
            count += one->name == other->name;
        if (count > most) {
            most = count;
            *launch = one;
        }
    }
    return most;
}

/* A launch costs the sum of these, so their savings add up. */
static double one_launch_speedup(const struct check *check, const struct evidence *evidence,
                                 const void *context)
{
    const char *const costs[] = {"launch_us", "launch_core_us"};
    const struct launch_stats *launch = NULL;
    int count = most_launches(evidence, &launch);
    double left = 1;

    (void)context;
    if (count < check_threshold(check, "many_launches"))
        return 1;
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        struct scenario cheaper = {.kind = SCENARIO_SCALED,
                                   .constant = intern(costs[i]),
                                   .factor = 1 - (count - 1.0) / LENGTH(evidence->launch_list)};

        left -= 1 - 1 / what_if(check, evidence, cheaper);
    }
    return 1 / left;
}

static enum verdict review_repeated_launches(struct check *check)
{
    struct prospect prospect = prospect_of(check, one_launch_speedup, NULL);
    const struct launch_stats *launch = NULL;
    int count = most_launches(prospect.best, &launch);

    if (launch && prospect.speedup > 1)
        check_report(check, launch->at, prospect.speedup,
                     MESSAGE(check, "repeated", WITH("case", "%zu", prospect.best_index),
                             WITH("kernel", "%s", launch->name), WITH("count", "%d", count),
                             WITH("launch_us", "%.1f", prospect.best->launch_us),
                             WITH("time_us", "%.1f", prospect.best->time_us)));
    return isnan(prospect.speedup) ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

static bool may_be_short(const struct check *check)
{
    const struct subject *subject = check->subject;
    double limit = check_threshold(check, "short_us");

    if (subject->card && !isnan(subject->card->time_us))
        return subject->card->time_us < limit;
    for (size_t i = 0; i < subject->evidence_count; i++)
        if (subject->evidence[i].time_us < limit)
            return true;
    return !subject->evidence_count;
}

/* Also in directives, where a macro without a value leaves no other sign. */
static bool has_word(const struct source_model *source, const char *words)
{
    for (size_t i = 0; i < source_file_count(source); i++) {
        const struct source_file *file = source_file_at(source, i);

        for (size_t t = 0; t < file->token_count; t++)
            if (file->tokens[t].kind == TOKEN_WORD && name_is_in(file->tokens[t].text, words))
                return true;
    }
    return false;
}

static void report(struct check *check, const struct syntax *node, const char *message)
{
    check_report(check, syntax_location(node), NAN, rule_message(check->rule, message));
}

static void report_matmul_alone(struct check *check)
{
    const struct source_model *source = check->subject->source;
    g_autoptr(GPtrArray) calls = kernel_calls(source, NULL);
    g_autoptr(GPtrArray) matmuls = kernel_calls(source, "REGIST_MATMUL_OBJ");
    g_autoptr(GArray) buffers = ub_buffers(source);
    struct vector_call vector;

    if (!matmuls->len || buffers ||
        has_word(source, "ASCENDC_CUBE_ONLY KERNEL_TYPE_AIC_ONLY __cube__"))
        return;
    for (guint i = 0; i < calls->len; i++)
        if (vector_call_of(calls->pdata[i], &vector))
            return;
    report(check, matmuls->pdata[0], "cube_only");
}

static void report_vector_kernel(struct check *check)
{
    const struct source_model *source = check->subject->source;
    g_autoptr(GPtrArray) types = kernel_calls(source, TYPE_MACROS);
    g_autoptr(GPtrArray) setups = kernel_calls(source, "SetSysWorkspace");
    g_autoptr(GArray) buffers = ub_buffers(source);

    for (guint i = 0; buffers && i < types->len; i++)
        EACH_NODE (node, (const struct syntax *)types->pdata[i])
            if (name_is_in(node->name, "KERNEL_TYPE_MIX_AIC_1_1 KERNEL_TYPE_MIX_AIC_1_2") &&
                !has_word(source, "ASCEND_IS_AIC AIC __DAV_C220_CUBE__"))
                report(check, node, "mixed");
    /* Only an operator project has its workspace set up for it. */
    EACH (const struct launch, launch, source_launches(source))
        if (launch->style == LAUNCH_SET_BLOCK_DIM && setups->len)
            report(check, setups->pdata[0], "workspace");
    if (has_word(source, TYPE_MACROS " ASCENDC_TPL_KERNEL_TYPE_SEL __vector__ __mix__"))
        return;
    EACH (const struct launch, launch, source_launches(source))
        if (launch->entry)
            report(check, launch->entry->declaration, "untyped");
}

static enum verdict review_launches(struct check *check)
{
    enum verdict verdict =
        check->subject->evidence_count ? review_repeated_launches(check) : VERDICT_CLEAN;

    if (LENGTH(check->sightings) || !may_be_short(check))
        return verdict;
    if (uses_cube(check->subject->source))
        report_matmul_alone(check);
    else
        report_vector_kernel(check);
    return LENGTH(source_launches(check->subject->source)) ? verdict : VERDICT_UNKNOWN;
}

const struct check_type launch_overhead_check = {"launch_overhead", review_launches,
                                                 "repeated cube_only mixed workspace untyped",
                                                 "many_launches short_us"};
