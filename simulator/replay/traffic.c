#include "simulator/replay/traffic.h"

#define MODEL(name) (chip->model[MODEL_##name].value)

struct cycles copy_cycles(const struct step_copy *copy, const struct chip *chip, double crowding)
{
    double slowdown = copy->is_atomic ? 1 + MODEL(ATOMIC_STORE_PENALTY) : 1;
    struct cycles cycles = {.least = MODEL(COPY_LEAST_CYCLES) * slowdown};

    if (copy->written) {
        cycles.work = copy->written / MODEL(STORE_BYTES_PER_CYCLE);
        cycles.latency = MODEL(STORE_LATENCY_CYCLES);
    } else {
        cycles.work = copy->missed / MODEL(LOAD_MISS_BYTES_PER_CYCLE) +
                      copy->hit / MODEL(LOAD_HIT_BYTES_PER_CYCLE);
        cycles.latency = MODEL(COPY_LATENCY_CYCLES);
    }
    if (copy->missed || copy->bypasses_l2)
        cycles.latency += MODEL(MISS_LATENCY_CYCLES) + MODEL(MISS_QUEUE_CYCLES) * crowding;
    cycles.work = MAX(cycles.work, copy->bursts * MODEL(BURST_LEAST_CYCLES)) * slowdown;
    return cycles;
}

struct traffic copy_traffic(const struct step_copy *copy, const struct chip *chip, double crowding)
{
    double bytes = (double)copy->missed + copy->hit + copy->written;
    double weight = 1;

    if (copy->contested)
        weight += MODEL(SAME_ADDRESS_PENALTY) * crowding * copy->contested / bytes;
    if (!copy->bypasses_l2)
        return (struct traffic){copy->missed * weight, copy->hit * weight, copy->written * weight,
                                0};

    /* No cache gathers short bursts into whole accesses of HBM. */
    bytes = MAX(bytes, copy->bursts * MODEL(HBM_ACCESS_BYTES)) * weight;
    return copy->written ? (struct traffic){.bypassed = bytes} : (struct traffic){.missed = bytes};
}

/* Loads are served in order, so their times add up, and HBM serves one direction at a time. Stores
 * have a way of their own into L2. */
struct memory_time traffic_time(struct traffic traffic, uint64_t footprint_bytes,
                                const struct chip *chip)
{
    double excess = (double)footprint_bytes / (MODEL(L2_WRITE_KEEP) * (double)chip->l2_bytes) - 1;
    double spilled = traffic.written * CLAMP(excess, 0, 1);
    double hbm_bytes = traffic.missed + traffic.bypassed + spilled;
    double port_cycles_per_us = chip->cube_cores * chip->clock_mhz;
    double read_us = hbm_bytes / MODEL(HBM_GB_PER_S) / 1000 +
                     traffic.hit / MODEL(L2_READ_BYTES_PER_CYCLE) / port_cycles_per_us;
    double write_us = traffic.written / MODEL(L2_WRITE_BYTES_PER_CYCLE) / port_cycles_per_us;

    return (struct memory_time){MAX(read_us, write_us), hbm_bytes,
                                traffic.hit + traffic.written - spilled};
}
