#include "rewrites/buffering/pipe_times.h"

#include "checkers/facts/evidence.h"

/* The time of a site's bytes on its pipe, without any cost per instruction. */
static double streaming_us(const struct chip *chip, const struct evidence *evidence,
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

double busiest_pipe_us(const struct chip *chip, const struct evidence *evidence)
{
    double load_us = 0, store_us = 0;

    EACH (const struct site_stats, site, evidence->sites) {
        if (site->kind == SITE_COPY_IN)
            load_us += streaming_us(chip, evidence, site);
        else if (site->kind == SITE_COPY_OUT)
            store_us += streaming_us(chip, evidence, site);
    }
    return fmax(fmax(load_us, store_us),
                fmax(evidence->pipe_us[PIPE_VECTOR], evidence->pipe_us[PIPE_SCALAR]));
}
