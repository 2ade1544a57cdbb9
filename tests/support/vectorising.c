#include "tests/support/vectorising.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

struct simulation *simulation_of(const struct draft *draft)
{
    g_autofree char *host = g_strconcat("#define EXEC_KERNEL_CMD LAUNCH\n", draft->host, NULL);

    return simulate_sources(draft->kernel, host);
}

/* Quarters, so that sums are exact in any order. */
void assert_same_results(struct simulation *both[2], int which, const int64_t shape[3], float odd)
{
    size_t length = (size_t)(shape[0] * shape[1]);
    g_autofree float *x = g_new(float, length);
    const float *results[2];

    for (size_t i = 0; i < length; i++)
        x[i] = i % 97 == 1 ? odd : (float)((int)(i * 37 % 29) - 14) / 4;
    for (int i = 0; i < 2; i++) {
        assert_clean(SIMULATE(both[i], ARRAY(OPTIM_FLOAT32, x, shape[0], shape[1]), INTEGER(which),
                              INTEGER(shape[2])));
        results[i] = simulate_result(both[i], 0);
    }
    for (size_t i = 0; i < length; i++)
        if (results[0][i] != results[1][i] && !(isnan(results[0][i]) && isnan(results[1][i])))
            fail_msg("loop %d on %d x %d with stride %d: element %zu is %g, and was %g", which,
                     (int)shape[0], (int)shape[1], (int)shape[2], i, results[1][i], results[0][i]);
}
