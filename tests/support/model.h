/* For tests of the timing model's mechanisms, which hold whatever its constants are fitted to. */
#pragma once

#include "tests/support/stream.h"

#include <math.h>

#define MODEL(name) chip_constant(chip_find(CHIP_DEFAULT, NULL), MODEL_##name)
#define MHZ (chip_find(CHIP_DEFAULT, NULL)->clock_mhz)

#define assert_close(actual, expected)                                                             \
    do {                                                                                           \
        double found_ = (actual), wanted_ = (expected);                                            \
        if (!(fabs(found_ - wanted_) <= 1e-6 * fabs(wanted_)))                                     \
            fail_msg("%f is not %f", found_, wanted_);                                             \
    } while (0)

/* Ends the stream, and yields the cycles of its slowest core. */
static inline double end_cycles(void)
{
    return stream_end()->evidence.core_us * MHZ;
}

static inline double hbm_us(double bytes)
{
    return bytes / MODEL(HBM_GB_PER_S) / 1000;
}

static inline double l2_read_us(double bytes)
{
    return bytes / MODEL(L2_READ_BYTES_PER_CYCLE) / MHZ / chip_find(CHIP_DEFAULT, NULL)->cube_cores;
}
