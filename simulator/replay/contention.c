/* Cores move their bytes at one pace, so those with fewer drop out first. Each stretch between two
 * such moments has a contention of its own.
 *
 * The stretches follow from bytes and not from the cores' times: else a core that idled or worked
 * in vain would make the launch shorter. */
#include "simulator/replay/contention.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

double contention_us(const struct chip *chip, double core_us, double memory_us, double *bytes,
                     int cores)
{
    double all = 0, time_us = 0;

    for (int i = 0; i < cores; i++)
        all += bytes[i];
    if (all == 0)
        return core_us;
    qsort(bytes, (size_t)cores, sizeof *bytes, ascending);
    for (int done = 0; done < cores; done++) {
        double each = bytes[done] - (done ? bytes[done - 1] : 0);

        if (each > 0)
            time_us += chip_contended_us(chip, core_us * each / bytes[cores - 1],
                                         memory_us * each * (cores - done) / all);
    }
    return time_us;
}
