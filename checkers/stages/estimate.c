/* What a fix would gain. */
#include "checkers/stages/estimate.h"

double speedup_with_core(const struct chip *chip, const struct evidence *evidence, double core_us,
                         int added_cores)
{
    double fixed_us = evidence->launch_us + fmax(evidence->host_us, 0);
    double memory_us = fmax(evidence->memory_us, 0);
    double kernel_us = evidence->time_us - fixed_us;

    if (isnan(kernel_us) || isnan(evidence->core_us) || isnan(core_us))
        return NAN;
    if (kernel_us <= 0 || evidence->core_us <= 0)
        return 1;
    core_us = fmax(core_us, fmin(core_latency_us(chip), evidence->core_us));
    kernel_us *= chip_contended_us(chip, core_us, memory_us) /
                 chip_contended_us(chip, evidence->core_us, memory_us);
    double after_us = fixed_us + added_cores * chip_constant(chip, MODEL_LAUNCH_CORE_US) +
                      fmax(kernel_us, evidence->floor_us);
    return fmax(evidence->time_us / after_us, 1);
}

bool prospect_is_worth_it(const struct check *check, const struct prospect *prospect)
{
    return prospect->speedup > 1 && prospect->speedup >= check_threshold(check, "min_speedup");
}

enum verdict prospect_verdict(const struct prospect *prospect)
{
    return isnan(prospect->speedup) ? VERDICT_UNKNOWN : VERDICT_CLEAN;
}

double core_latency_us(const struct chip *chip)
{
    return 2 * chip_cycles_us(chip, MODEL_COPY_LATENCY_CYCLES) +
           chip_cycles_us(chip, MODEL_MISS_LATENCY_CYCLES) +
           chip_cycles_us(chip, MODEL_MISS_QUEUE_CYCLES);
}

double streaming_us(const struct chip *chip, const struct evidence *evidence,
                    const struct site_stats *site)
{
    double rate =
        chip_constant(chip, site->kind == SITE_COPY_OUT ? MODEL_STORE_BYTES_PER_CYCLE
                                                        : MODEL_LOAD_MISS_BYTES_PER_CYCLE);
    double bytes_us = per_core(evidence, site->bytes) / rate / chip->clock_mhz;
    double bursts_us = per_core(evidence, site->bursts - site->calls) *
                       chip_cycles_us(chip, MODEL_BURST_LEAST_CYCLES);
    return fmin(fmax(bytes_us, bursts_us), site->busy_us);
}

/* A vector site's time, less the latency that each call has whatever its length. Calls that overlap
 * do not pay that, so a cycle for each repeat always stays. */
static double computing_us(const struct chip *chip, const struct evidence *evidence,
                           const struct site_stats *site)
{
    const double repeat_bytes = 256;
    double latency_us =
        per_core(evidence, site->calls) * chip_cycles_us(chip, MODEL_VECTOR_LATENCY_CYCLES);
    double least_us =
        per_core(evidence, site->bytes) / repeat_bytes * chip_cycles_us(chip, MODEL_SIMPLE_CYCLES);

    return fmin(fmax(site->busy_us - latency_us, least_us), site->busy_us);
}

/* The part of a core's time that depends on the data, however it is cut into tiles. */
struct work {
    double total_us;
    double busiest_us; /* of loading, computing and storing */
    bool overlaps;
};

static struct work work_of(const struct chip *chip, const struct evidence *evidence)
{
    double load_us = 0;
    double compute_us = 0;
    double store_us = 0;
    bool overlaps = false;

    EACH (const struct site_stats, site, evidence->sites) {
        if (site->kind == SITE_COPY_IN)
            load_us += streaming_us(chip, evidence, site);
        else if (site->kind == SITE_COPY_OUT)
            store_us += streaming_us(chip, evidence, site);
        else if (site->kind == SITE_VECTOR)
            compute_us += computing_us(chip, evidence, site);
        else if (site->kind != SITE_HOST && site->kind != SITE_SYNC)
            compute_us += site->busy_us;
    }
    EACH (const struct buffer_stats, buffer, evidence->buffers)
        overlaps = overlaps || (buffer->slots > 1 && buffer_streams(evidence, buffer));
    return (struct work){load_us + compute_us + store_us, fmax(load_us, fmax(compute_us, store_us)),
                         overlaps};
}

double busiest_pipe_us(const struct chip *chip, const struct evidence *evidence)
{
    return fmax(work_of(chip, evidence).busiest_us,
                fmax(evidence->pipe_us[PIPE_SCALAR], evidence->pipe_us[PIPE_VECTOR]));
}

/* Stages that overlap still run in turn on the first and the last tile. */
static double work_us(const struct work *work, double turns)
{
    return work->overlaps ? work->busiest_us + (work->total_us - work->busiest_us) / turns
                          : work->total_us;
}

/* What the work and the latency do not explain is taken as a cost per tile. */
double core_us_with_larger_tiles(const struct chip *chip, const struct evidence *evidence,
                                 double growth)
{
    struct work work = work_of(chip, evidence);
    double turns = tile_turns(evidence);
    double best_us = evidence->core_us;

    if (turns < 2 || growth <= 1)
        return best_us;
    double turn_us =
        fmax(evidence->mean_core_us - core_latency_us(chip) - work_us(&work, turns), 0) / turns;
    for (int64_t fewer = (int64_t)ceil(turns / growth); (double)fewer < turns; fewer *= 2) {
        double saved_us = (turns - (double)fewer) * turn_us + work_us(&work, turns) -
                          work_us(&work, (double)fewer);
        best_us = fmin(best_us, evidence->core_us - saved_us);
    }
    return best_us;
}
