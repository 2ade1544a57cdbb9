/* Seeded random numbers that are the same on every machine (SplitMix64). */
#pragma once

#include <stdint.h>

struct random {
    uint64_t state;
};

/* The state goes up by a step for each number, and is mixed to give it. So many numbers can be made
 * at once, and `bits` may be a vector. */
#define RANDOM_STEP UINT64_C(0x9e3779b97f4a7c15)
#define RANDOM_MIX(bits)                                                                           \
    do {                                                                                           \
        (bits) = ((bits) ^ (bits) >> 30) * 0xbf58476d1ce4e5b9U;                                    \
        (bits) = ((bits) ^ (bits) >> 27) * 0x94d049bb133111ebU;                                    \
        (bits) ^= (bits) >> 31;                                                                    \
    } while (0)

static inline uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += RANDOM_STEP;

    RANDOM_MIX(bits);
    return bits;
}

/* A stream of its own for each pair. */
static inline struct random random_stream(uint64_t seed, uint64_t stream)
{
    struct random mixer = {seed};

    mixer.state = random_next(&mixer) ^ stream;
    return (struct random){random_next(&mixer)};
}

/* Uniform in [0, 1). */
static inline double random_unit(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* Uniform in [low, high]. */
static inline int64_t random_between(struct random *random, int64_t low, int64_t high)
{
    uint64_t count = (uint64_t)high - (uint64_t)low + 1;
    uint64_t bits = random_next(random);

    return (int64_t)((uint64_t)low + (count ? bits % count : bits));
}
