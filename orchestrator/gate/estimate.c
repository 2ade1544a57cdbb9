#include "orchestrator/gate/estimate.h"

#include <math.h>

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* Several figures are read from one list, which may be long. */
static void sort(GArray *values)
{
    for (guint i = 1; i < values->len; i++)
        if (*AT(values, double, i - 1) > *AT(values, double, i)) {
            g_array_sort(values, by_value);
            return;
        }
}

double quantile(GArray *values, double share)
{
    if (LENGTH(values) == 0)
        return NAN;
    double place = share * (values->len - 1);

    sort(values);
    double below = *AT(values, double, (guint)floor(place));
    double above = *AT(values, double, (guint)ceil(place));

    return below + (above - below) * (place - floor(place));
}

/* The probability that |t| < sqrt(freedom) tan(angle): Abramowitz and Stegun, 26.7.3 and 26.7.4. */
static double student_within(double angle, int freedom)
{
    int odd = freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;

    for (int power = odd; power <= freedom - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return odd ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double student_limit(double confidence, int freedom)
{
    double low = 0, high = G_PI_2;

    while (high - low > 1e-9) {
        double middle = (low + high) / 2;

        if (student_within(middle, freedom) < confidence)
            low = middle;
        else
            high = middle;
    }
    return sqrt(freedom) * tan(high);
}

struct estimate estimate_trimmed(GArray *values)
{
    guint count = LENGTH(values), cut = count / 10, kept = count - 2 * cut;
    double sum = 0, squares = 0;

    if (count < 2)
        return (struct estimate){quantile(values, 0.5), NAN, 0};
    sort(values);
    double least = *AT(values, double, cut), most = *AT(values, double, count - 1 - cut);

    for (guint i = cut; i < count - cut; i++)
        sum += *AT(values, double, i);
    /* For the variance, what was cut off counts as the nearest value that was kept. */
    double clamped_mean = (sum + cut * (least + most)) / count;

    EACH (double, value, values)
        squares += pow(CLAMP(*value, least, most) - clamped_mean, 2);
    return (struct estimate){sum / kept, squares / kept / (kept - 1), kept - 1};
}

/* The square of a variance over its degrees of freedom, which is what adds up. */
static double unsteadiness(double variance, double freedom)
{
    return variance > 0 ? variance * variance / freedom : 0;
}

struct estimate estimate_add(struct estimate sum, double weight, struct estimate term)
{
    double added = weight * weight * term.variance, variance = sum.variance + added;
    double both = unsteadiness(sum.variance, sum.freedom) + unsteadiness(added, term.freedom);

    return (struct estimate){sum.value + weight * term.value, variance,
                             both > 0 ? variance * variance / both : term.freedom};
}

double estimate_margin(struct estimate estimate, double confidence)
{
    /* More would narrow the interval by under 0.2%, and only cost time. */
    const double ample_freedom = 1000;

    if (isnan(estimate.variance))
        return NAN;
    return sqrt(estimate.variance) *
           student_limit(confidence, (int)CLAMP(estimate.freedom, 1, ample_freedom));
}
