/* Rule 1.8: a matmul's tiling keeps the few cores or the small base block of a first sample. */
#include "checkers/stages/checks.h"

#include "checkers/facts/ascendc.h"
#include "checkers/facts/conditions.h"
#include "checkers/facts/cube.h"
#include "checkers/source/flow.h"

/* The calls that count on Atlas A2. */
static GPtrArray *settings(const struct check *check, const char *method)
{
    GPtrArray *calls = matmul_settings(check->subject->source, method);

    for (guint i = calls->len; i-- > 0;)
        if (is_for_other_chip(calls->pdata[i]))
            g_ptr_array_remove_index(calls, i);
    return calls;
}

/* Is the shape fixed, and too small to give more cores a good block, or more than a few us? */
static bool is_small_for(const struct check *check, double cores)
{
    struct matmul_shape shape = matmul_shape(check->subject->source);
    double side = check_threshold(check, "good_block_side");

    return ceil(shape.m / side) * ceil(shape.n / side) <= cores ||
           shape.m * shape.n * shape.k / cores < check_threshold(check, "least_core_work");
}

/* One call among several may serve a small case, or a small product beside the main one. */
static void review_cores(struct check *check)
{
    g_autoptr(GPtrArray) calls = settings(check, "SetDim");
    int available = check->subject->chip->cube_cores;
    int64_t cores = 0;

    if (calls->len != 1 || !flow_constant(syntax_argument(calls->pdata[0], 0), &cores) ||
        (double)cores >= available * check_threshold(check, "enough_cores_share") ||
        is_small_for(check, (double)cores))
        return;
    /* With SetDim(1), the kernel may share out whole products itself. */
    EACH (const struct launch, launch, source_launches(check->subject->source)) {
        int64_t blocks = 0;

        if (!flow_upper_bound(launch->block_dim, &blocks) ? cores == 1 : blocks > cores)
            return;
    }
    check_report(check, syntax_location(calls->pdata[0]), NAN,
                 MESSAGE(check, "cores", WITH("cores", "%" G_GINT64_FORMAT, cores),
                         WITH("available", "%d", available)));
}

static void review_base_block(struct check *check)
{
    g_autoptr(GPtrArray) calls = settings(check, "SetFixSplit");
    struct matmul_shape shape = matmul_shape(check->subject->source);
    int64_t m = 0;
    int64_t n = 0;

    if (calls->len != 1 || !flow_constant(syntax_argument(calls->pdata[0], 0), &m) ||
        !flow_constant(syntax_argument(calls->pdata[0], 1), &n) || m <= 0 || n <= 0)
        return;

    double area = (double)m * (double)n;

    /* Larger blocks would leave cores without one. */
    if (area > check_threshold(check, "small_block_elements") ||
        shape.m * shape.n <= area * check->subject->chip->cube_cores)
        return;
    check_report(check, syntax_location(calls->pdata[0]), NAN,
                 MESSAGE(check, "block", WITH("m", "%" G_GINT64_FORMAT, m),
                         WITH("n", "%" G_GINT64_FORMAT, n)));
}

static enum verdict review_settings(struct check *check)
{
    const struct source_model *source = check->subject->source;

    if (!uses_cube(source))
        return VERDICT_NOT_APPLICABLE;

    g_autoptr(GPtrArray) tilings = matmul_settings(source, "GetTiling");
    g_autoptr(GPtrArray) objects = kernel_calls(source, "SetTensorA");

    review_cores(check);
    review_base_block(check);
    if (tilings->len)
        return tilings->len == 1 ? VERDICT_CLEAN : VERDICT_UNKNOWN;
    return objects->len ? VERDICT_UNKNOWN : VERDICT_NOT_APPLICABLE;
}

const struct check_type sample_settings_check = {
    "sample_settings", review_settings, "cores block",
    "enough_cores_share good_block_side least_core_work small_block_elements"};
