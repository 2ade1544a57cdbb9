/* For scripts/benchmark: how fast scalar kernels run through the runner, with every check on. Times
 * are CPU times of a whole call. */
#include "tests/support/simulate.h"

#include <stdio.h>
#include <sys/resource.h>

enum { SIDE = 2048, ROUNDS = 8, TRIES = 3, TARGET_MILLIONS = 30 };

static const char *const patterns[] = {
    "`GetValue` and `SetValue` on GM, in sequence", "The same, reading down columns",
    "The same, as a convolution", "The same on UB", "Pointers to GM, in sequence"};

static double children_seconds(void)
{
    struct rusage usage;

    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double millions_a_second(Simulation *simulation, int pattern)
{
    static float x[SIDE][SIDE];
    double before = children_seconds();
    const struct outcome *outcome = SIMULATE(simulation, ARRAY(OPTIM_FLOAT32, x, SIDE, SIDE),
                                             INTEGER(pattern), INTEGER(ROUNDS));

    assert_clean(outcome);
    return (double)outcome->instructions / (children_seconds() - before) / 1e6;
}

int main(void)
{
    g_autoptr(Simulation) simulation = simulate_folder(SOURCE_DIR "/tests/speed/scalars");
    int status = 0;

    simulation->request.timeout_s = 600;
    simulation->request.keep_results = false;
    puts("| Scalar kernel | Million accesses a second |\n|---|---|");
    for (int pattern = 0; pattern < (int)G_N_ELEMENTS(patterns); pattern++) {
        double best = 0;

        for (int try = 0; try < TRIES && best < TARGET_MILLIONS; try++) {
            double rate = millions_a_second(simulation, pattern);

            best = MAX(best, rate);
        }
        printf("| %s | %.0f |\n", patterns[pattern], best);
        status |= best < TARGET_MILLIONS;
    }
    fflush(stdout);
    if (status)
        fprintf(stderr, "A scalar kernel is under the target of %d million\n", TARGET_MILLIONS);
    return status;
}
