#include "orchestrator/profile/inference.h"

#include <math.h>

#define BALANCED 0.85         /* the least core_balance that is not worth a remark */
#define LONG_WAIT 0.25        /* for other cores, as a share of the slowest core's time */
#define OVERLAPPED 0.75       /* the same for the busiest pipe's share of its core's time */
#define SHORT_COPY_BYTES 4096 /* a shorter one takes far less time to move than to start */

const char *const limit_names[LIMIT_COUNT] = {"scalar", "vector", "mte2", "mte3",
                                              "memory", "launch", "host"};

const char *limit_key(int limit)
{
    return limit < PIPE_COUNT ? pipe_names[limit] : limit_names[limit];
}

static double limit_time(const struct evidence *evidence, int limit)
{
    if (limit < PIPE_COUNT)
        return evidence->pipe_us[limit];
    if (limit == LIMIT_MEMORY)
        return evidence->memory_us;
    return limit == LIMIT_LAUNCH ? evidence->launch_us : evidence->host_us;
}

int limit_of(const struct evidence *evidence)
{
    int largest = 0;

    for (int limit = 1; limit < LIMIT_COUNT; limit++)
        if (limit_time(evidence, limit) > limit_time(evidence, largest))
            largest = limit;
    return largest;
}

int limit_by_gain(const struct evidence *evidence, const double speedup_if_free[PIPE_COUNT])
{
    int limit = limit_of(evidence);

    for (int pipe = 0; limit < PIPE_COUNT && pipe < PIPE_COUNT; pipe++)
        if (speedup_if_free[pipe] > speedup_if_free[limit])
            limit = pipe;
    return limit;
}

void bottleneck_add(struct bottleneck *bottleneck, const struct evidence *evidence, int limit)
{
    int cores = evidence->cores_busy;

    bottleneck->fewest_cores = bottleneck->cases ? MIN(bottleneck->fewest_cores, cores) : cores;
    bottleneck->most_cores = MAX(bottleneck->most_cores, cores);
    if (evidence->time_us > 0)
        bottleneck->shares_by_limit[limit] += limit_time(evidence, limit) / evidence->time_us;
    if (++bottleneck->cases_by_limit[limit] < bottleneck->cases)
        return;
    bottleneck->limit = limit;
    bottleneck->cases = bottleneck->cases_by_limit[limit];
    bottleneck->share = bottleneck->shares_by_limit[limit] / bottleneck->cases;
}

bool cores_are_few(int cores_busy, int chip_cores)
{
    return 2 * cores_busy <= chip_cores;
}

/* The mean core's wait for other cores, over the slowest core's time. */
static double share_of_waiting(const struct evidence *evidence)
{
    double wait_us = 0;

    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == SITE_SYNC && site->stalled_on == PIPE_SCALAR)
            wait_us += site->stall_us;
    return MIN(wait_us, evidence->mean_core_us) / evidence->core_us;
}

/* A barrier makes all cores end together, however their work is shared. */
double core_balance(const struct evidence *evidence)
{
    if (!(evidence->core_us > 0))
        return NAN;
    return evidence->mean_core_us / evidence->core_us - share_of_waiting(evidence);
}

bool cores_are_uneven(const struct evidence *evidence)
{
    return core_balance(evidence) < BALANCED;
}

double above_floor(const struct evidence *evidence)
{
    return evidence->floor_us > 0 ? evidence->time_us / evidence->floor_us : NAN;
}

double bytes_per_copy(const struct evidence *evidence, unsigned kinds)
{
    double bytes = 0, calls = 0;

    EACH (const struct site_stats, site, evidence->sites)
        if (kinds >> site->kind & 1) {
            bytes += (double)site->bytes;
            calls += (double)site->calls;
        }
    return calls > 0 ? bytes / calls : NAN;
}

/* With one tile for each core, there is nothing to overlap. */
static bool has_several_turns(const struct evidence *evidence)
{
    EACH (const struct site_stats, site, evidence->sites)
        if (site->kind == SITE_COPY_IN &&
            site->calls > (int64_t)evidence->cores_busy * evidence->launches)
            return true;
    return false;
}

static void infer(GArray **inferences, const char *id, double figure)
{
    struct inference inference = {id,
                                  SAY(internf("inference.%s", id), WITH("figure", "%.0f", figure))};

    APPEND(inferences, &inference);
}

static void infer_from_cores(GArray **inferences, const struct evidence *evidence, int chip_cores)
{
    int busiest = limit_of(evidence);
    double overlap = limit_time(evidence, busiest) / evidence->core_us;
    double copy_bytes = bytes_per_copy(evidence, busiest == PIPE_LOAD ? COPIES_IN : COPIES_OUT);

    /* The other remarks would be about a core that is held up, and not about the cause. */
    if (share_of_waiting(evidence) >= LONG_WAIT) {
        infer(inferences, "waits_for_cores", 100 * share_of_waiting(evidence));
        return;
    }
    if (cores_are_few(evidence->cores_busy, chip_cores))
        infer(inferences, "few_cores", chip_cores - evidence->cores_busy);
    if (cores_are_uneven(evidence))
        infer(inferences, "uneven_cores", 100 * core_balance(evidence));
    if (!has_several_turns(evidence))
        return;
    if ((busiest == PIPE_LOAD || busiest == PIPE_STORE) && copy_bytes < SHORT_COPY_BYTES)
        infer(inferences, "short_copies", copy_bytes);
    if (overlap < OVERLAPPED)
        infer(inferences, "no_overlap", 100 * overlap);
}

GArray *inferences_draw(const struct evidence *evidence, int chip_cores)
{
    GArray *inferences = NULL;
    int limit = limit_of(evidence);
    double share = 100 * limit_time(evidence, limit) / evidence->time_us;

    if (!(evidence->time_us > 0))
        return NULL;
    if (limit == LIMIT_LAUNCH)
        infer(&inferences, evidence->launches > 1 ? "many_launches" : "small_case", share);
    else if (limit == LIMIT_HOST)
        infer(&inferences, "host_work", share);
    else if (evidence->time_us <= NEAR_LIMIT * (evidence->floor_us + evidence->launch_us))
        infer(&inferences, "near_floor",
              100 * (evidence->floor_us + evidence->launch_us) / evidence->time_us);
    else if (limit != LIMIT_MEMORY)
        infer_from_cores(&inferences, evidence, chip_cores);
    if (limit == LIMIT_MEMORY && evidence->memory_us > NEAR_LIMIT * evidence->floor_us)
        infer(&inferences, "extra_traffic", 100 * (1 - evidence->floor_us / evidence->memory_us));
    return inferences;
}
