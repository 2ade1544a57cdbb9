/* Lgamma and Digamma. The card fits a formula to each of several ranges, works them all out, and
 * selects. Those instructions are charged by their number; the values are the true ones, rounded.
 */
#include "simulator/device/library/recipes.h"

#include <math.h>

struct effort {
    int simple, divisions, logarithms;
};

static void run(const struct piece *p, struct effort effort, double (*function)(double))
{
    piece_charge(p, OPTIM_OP_Ln, effort.logarithms, p->count);
    piece_charge(p, OPTIM_OP_Div, effort.divisions, p->count);
    piece_charge(p, OPTIM_OP_Mul, effort.simple, p->count);
    piece_map(p, function);
}

void recipe_log_gamma(const struct piece *p)
{
    static const struct effort of_floats = {205, 1, 4}, of_halves = {96, 5, 13};

    run(p, p->call->dtype == OPTIM_FLOAT32 ? of_floats : of_halves, lgamma);
}

/* By reflection, by steps up to 10, and there by the asymptotic series. */
static double digamma(double x)
{
    double sum = 0;

    if (x == 0)
        return copysign(INFINITY, -x);
    if (x < 0) {
        if (x == floor(x))
            return NAN;
        sum = -M_PI / tan(M_PI * (x - floor(x)));
        x = 1 - x;
    }
    while (x < 10)
        sum -= 1 / x++;

    double z = 1 / (x * x);

    return sum + log(x) - 0.5 / x - z * (1.0 / 12 - z * (1.0 / 120 - z * (1.0 / 252 - z / 240)));
}

void recipe_digamma(const struct piece *p)
{
    static const struct effort of_floats = {145, 16, 2}, of_halves = {122, 10, 2};

    run(p, p->call->dtype == OPTIM_FLOAT32 ? of_floats : of_halves, digamma);
}
