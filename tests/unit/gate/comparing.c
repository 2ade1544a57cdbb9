/* The comparison, with all its short cuts, gives what the standard says one element at a time. */
#include "base/random.h"
#include "base/simd/choice.h"
#include "orchestrator/gate/compare.h"
#include "tests/support/playground.h"

#include <math.h>
#include <stdio.h>

enum { ROUNDS = 400, MOST = 3000 };
#define T 0x1p-7

/* Every value is one that its tensor holds exactly. */
struct outputs {
    enum optim_dtype dtype, expected_dtype;
    size_t count;
    bool has_shadow;
    double actual[MOST], expected[MOST], shadow[MOST];
};

static double rounded(double value, enum optim_dtype dtype)
{
    double element;

    dtype_store(&element, &value, dtype, 1);
    dtype_load(&value, &element, dtype, 1);
    return value;
}

static double wanted(const struct outputs *x, size_t i)
{
    return dtype_is_float(x->dtype) ? rounded(x->expected[i], x->dtype) : x->expected[i];
}

static bool is_left_out(const struct outputs *x, size_t i)
{
    return x->has_shadow && x->shadow[i] != x->expected[i] &&
           !(isnan(x->shadow[i]) && isnan(x->expected[i]));
}

static double stated_floor(const struct outputs *x)
{
    double squares = 0, counted = 0;

    for (size_t i = 0; i < x->count; i++)
        if (!is_left_out(x, i) && isfinite(wanted(x, i))) {
            squares += wanted(x, i) * wanted(x, i);
            counted++;
        }
    return fmax(sqrt(squares / fmax(counted, 1)) / 16, dtype_smallest_normal(x->dtype));
}

static struct deviation stated_deviation(const struct outputs *x)
{
    struct deviation d = {0};
    double floor = stated_floor(x), dot = 0, actual_squares = 0, expected_squares = 0;

    for (size_t i = 0; i < x->count; i++) {
        double a = x->actual[i], e = wanted(x, i), gap = fabs(a - e);
        double error = gap / fmax(fabs(e), floor), relative = gap / (fabs(e) + 1e-7);
        bool is_exact = !dtype_is_float(x->dtype) || !isfinite(a) || !isfinite(e);

        d.left_out += is_left_out(x, i);
        if (is_left_out(x, i) || (isnan(a) && isnan(e)))
            continue;
        d.compared++;
        d.mismatch |= is_exact && a != e;
        if (!d.first_bad && (is_exact ? a != e : error >= 10 * T))
            d.first_bad = internf("element %zu is %.7g, not %.7g", i, a, e);
        if (is_exact)
            continue;
        d.mean_error += error;
        d.max_error = fmax(d.max_error, error);
        d.mere += relative;
        d.mare = fmax(d.mare, relative);
        d.mean_abs_error += gap;
        d.max_abs_error = fmax(d.max_abs_error, gap);
        dot += a * e;
        actual_squares += a * a;
        expected_squares += e * e;
    }
    d.mean_error /= (double)MAX(d.compared, 1);
    d.mere /= (double)MAX(d.compared, 1);
    d.mean_abs_error /= (double)MAX(d.compared, 1);
    d.cosine = dot / sqrt(actual_squares) / sqrt(expected_squares);
    return d;
}

/* Each kind of flaw is in none, a few or most of the elements, so that whole chunks go without. */
static double any_share(struct random *random)
{
    static const double shares[] = {0, 0, 0, 0.0005, 0.002, 0.7};

    return shares[random_next(random) % G_N_ELEMENTS(shares)];
}

static double any_special(struct random *random)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0, -0.0, 1e-7, 1e6};

    return specials[random_next(random) % G_N_ELEMENTS(specials)];
}

static void make_outputs(struct outputs *x, struct random *random)
{
    static const enum optim_dtype dtypes[] = {OPTIM_FLOAT16, OPTIM_BFLOAT16, OPTIM_FLOAT32,
                                              OPTIM_FLOAT64, OPTIM_INT32};
    double special = any_share(random), near = any_share(random), far = any_share(random);
    double lost = any_share(random), poisoned = any_share(random);

    x->dtype = dtypes[random_next(random) % G_N_ELEMENTS(dtypes)];
    x->expected_dtype =
        random_next(random) % 2 ? x->dtype : dtypes[random_next(random) % G_N_ELEMENTS(dtypes)];
    x->count = (size_t)random_between(random, 1, MOST);
    x->has_shadow = random_next(random) % 2;
    for (size_t i = 0; i < x->count; i++) {
        double value =
            random_unit(random) < special ? any_special(random) : 200 * random_unit(random) - 100;

        x->expected[i] = rounded(value, x->expected_dtype);
        x->shadow[i] = random_unit(random) < poisoned ? 112 : x->expected[i];
        value = x->expected[i] * (random_unit(random) < near ? 1 + T : 1);
        value += random_unit(random) < far ? 3 : 0;
        x->actual[i] = rounded(random_unit(random) < lost ? any_special(random) : value, x->dtype);
    }
}

static struct tensor put_tensor(const char *name, enum optim_dtype dtype, const double *values,
                                GArray *shape)
{
    struct tensor tensor = {.dtype = dtype, .shape = shape, .path = playground_path(name)};
    double elements[MOST];

    dtype_store(elements, values, dtype, (size_t)shape_elements(shape));
    remove(tensor.path);
    assert_true(g_file_set_contents_full(tensor.path, (char *)elements,
                                         (gssize)tensor_bytes(&tensor), G_FILE_SET_CONTENTS_NONE,
                                         0600, NULL));
    return tensor;
}

/* On the portable path, and on the processor's own. */
static void compare_both_ways(const struct outputs *x, struct deviation *found)
{
    g_autoptr(GArray) shape = NULL;
    bool was_native = simd_is_native;

    APPEND(&shape, &(int64_t){(int64_t)x->count});
    struct tensor actual = put_tensor("actual", x->dtype, x->actual, shape);
    struct tensor expected = put_tensor("expected", x->expected_dtype, x->expected, shape);
    struct tensor shadow = put_tensor("shadow", x->expected_dtype, x->shadow, shape);

    for (int path = 0; path < 2; path++) {
        simd_is_native = path && was_native;
        assert_true(tensors_compare(&actual, &expected, x->has_shadow ? &shadow : NULL, T,
                                    &found[path], NULL));
    }
}

/* Sums may be added in another order, and so differ by `slack`. */
static void assert_close(double found, double stated, double slack)
{
    if (!(fabs(found - stated) <= slack * fabs(stated) || (isnan(found) && isnan(stated))))
        fail_msg("%.17g is not %.17g", found, stated);
}

static void assert_deviation(const struct deviation *found, const struct deviation *stated,
                             double slack)
{
    assert_int_equal(found->compared, stated->compared);
    assert_int_equal(found->left_out, stated->left_out);
    assert_int_equal(found->mismatch, stated->mismatch);
    assert_ptr_equal(found->first_bad, stated->first_bad);
    assert_close(found->mare, stated->mare, 0);
    assert_close(found->max_abs_error, stated->max_abs_error, 0);
    assert_close(found->max_error, stated->max_error, slack);
    assert_close(found->mean_error, stated->mean_error, slack);
    assert_close(found->mere, stated->mere, slack);
    assert_close(found->mean_abs_error, stated->mean_abs_error, slack);
    assert_close(found->cosine, stated->cosine, 1000 * slack);
}

static void every_figure_is_that_of_the_standard_on_both_paths(void **state)
{
    g_autofree struct outputs *x = g_new(struct outputs, 1);
    struct random random = {6};
    int passes = 0, mismatches = 0;

    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        struct deviation found[2];

        make_outputs(x, &random);
        compare_both_ways(x, found);
        struct deviation stated = stated_deviation(x);

        assert_deviation(&found[0], &stated, 1e-12);
        assert_deviation(&found[1], &found[0], 0);
        passes += !stated.first_bad;
        mismatches += stated.mismatch;
    }
    assert_true(passes > ROUNDS / 8 && mismatches > ROUNDS / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(every_figure_is_that_of_the_standard_on_both_paths),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
