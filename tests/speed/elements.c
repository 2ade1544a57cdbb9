/* What the gate spends on each element of an 8192x8192 half tensor, with the processor's vector
 * instructions and without. Times are CPU times, and include writing and mapping the files. */
#include "base/files.h"
#include "base/simd/choice.h"
#include "orchestrator/gate/compare.h"
#include "orchestrator/gate/draw.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

enum { SIDE = 8192, TRIES = 3 };
static const double LEAST_GAIN = 1.5;

/* Inputs from the same seed are the same numbers, rounded to their dtypes. */
static struct tensor halves, doubles, other_halves;

static bool draw(const struct tensor *tensor, uint64_t seed)
{
    return tensor_draw(tensor, &(struct case_input){0}, FILL_RANDOM, (struct random){seed}, NULL);
}

static bool draw_halves(void)
{
    return draw(&halves, 1);
}

static bool compare_equal(void)
{
    struct deviation deviation;

    return tensors_compare(&halves, &doubles, NULL, 1, &deviation, NULL) && deviation.mare == 0;
}

static bool compare_unequal(void)
{
    struct deviation deviation;

    return tensors_compare(&other_halves, &doubles, NULL, INFINITY, &deviation, NULL) &&
           deviation.mare > 0;
}

static const struct {
    const char *name;
    bool (*run)(void);
} jobs[] = {
    {"Drawing an input", draw_halves},
    {"Comparing with a reference's doubles, all equal", compare_equal},
    {"The same, all different", compare_unequal},
};

/* The best of some tries; NaN if the job fails. */
static double ns_per_element(bool (*run)(void), bool is_native)
{
    double best = INFINITY;

    simd_is_native = is_native;
    for (int try = 0; try < TRIES; try++) {
        clock_t start = clock();

        if (!run())
            return NAN;
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return best * 1e9 / SIDE / SIDE;
}

static bool print_table(void)
{
    bool has_vectors = simd_is_native, is_met = true;

    printf("| 8192x8192 half | ns an element | Portable path | Gain (target %.1fx) "
           "|\n|---|---|---|---|\n",
           LEAST_GAIN);
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        double portable = ns_per_element(jobs[i].run, false);
        double best = ns_per_element(jobs[i].run, has_vectors);

        printf("| %s | %.2f | %.2f | %.1fx |\n", jobs[i].name, best, portable, portable / best);
        is_met &= portable / best >= (has_vectors ? LEAST_GAIN : 0);
    }
    return is_met;
}

int main(void)
{
    const char *folder = folder_temporary(NULL);
    g_autoptr(GArray) shape = NULL;

    if (!folder)
        return 1;
    APPEND(&shape, &(int64_t){SIDE});
    APPEND(&shape, &(int64_t){SIDE});
    halves = (struct tensor){OPTIM_FLOAT16, shape, path_join(folder, "halves"), false};
    doubles = (struct tensor){OPTIM_FLOAT64, shape, path_join(folder, "doubles"), false};
    other_halves = (struct tensor){OPTIM_FLOAT16, shape, path_join(folder, "others"), false};
    bool is_met = draw(&doubles, 1) && draw(&other_halves, 2) && print_table();

    path_remove(folder);
    return !is_met;
}
