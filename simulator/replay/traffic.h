/* What moving bytes costs: one core's pipe, and the memory system that all cores share. */
#pragma once

#include "simulator/replay/step.h"

/* Bytes, weighted by what they cost. */
struct traffic {
    double missed;
    double hit;
    double written;  /* into L2 */
    double bypassed; /* written past it */
};

/* `crowding` runs from 0, for a launch on one core, to 1 for one on all. */
struct cycles copy_cycles(const struct step_copy *copy, const struct chip *chip, double crowding);
struct traffic copy_traffic(const struct step_copy *copy, const struct chip *chip, double crowding);

static inline void traffic_add(struct traffic *sum, struct traffic more)
{
    sum->missed += more.missed;
    sum->hit += more.hit;
    sum->written += more.written;
    sum->bypassed += more.bypassed;
}

static inline struct traffic traffic_times(struct traffic traffic, double factor)
{
    return (struct traffic){traffic.missed * factor, traffic.hit * factor, traffic.written * factor,
                            traffic.bypassed * factor};
}

static inline double traffic_bytes(struct traffic traffic)
{
    return traffic.missed + traffic.hit + traffic.written + traffic.bypassed;
}

struct memory_time {
    double time_us;
    double hbm_bytes;
    double l2_bytes;
};

/* At the chip's bandwidth, in a call that has put `footprint_bytes` through L2. */
struct memory_time traffic_time(struct traffic traffic, uint64_t footprint_bytes,
                                const struct chip *chip);
