/* Inputs and the figures of a comparison are the same whichever instructions the host has. What
 * they should be is stated in tests/unit/gate/. */
#include "orchestrator/gate/bulk.h"

#include "tests/support/agreement.h"

enum { MOST = 32 * BULK_GROUP, ROUNDS = 64 };

/* Of any size from 2^-20 to 2^20. */
static double any_number(struct random *random)
{
    double fraction = random_unit(random) - 0.5;

    return ldexp(fraction, (int)random_between(random, -20, 20));
}

static void random_bits_are_those_of_single_draws(struct random *random)
{
    uint64_t ours[MOST], plain[MOST];

    for (int round = 0; round < ROUNDS; round++) {
        size_t count = (size_t)random_between(random, 1, MOST);
        struct random copy = *random;

        bulk_best()->random_bits(ours, &copy, count);
        for (size_t i = 0; i < count; i++)
            plain[i] = random_next(random);
        assert_same(ours, plain, count * sizeof *ours, "%zu numbers", count);
        assert_same(&copy, random, sizeof copy, "the state after %zu numbers", count);
    }
}

static void the_same_bits_give_the_same_inputs(struct random *random)
{
    uint64_t bits[MOST];
    double ours[MOST], plain[MOST];

    for (int round = 0; round < ROUNDS; round++) {
        double low = any_number(random), width = fabs(any_number(random));
        struct bell bell = {width, low, round % 2};
        struct uniform uniform = {low, low + width, round % 2};

        bulk_portable.random_bits(bits, random, MOST);
        bits[0] = 0;
        bits[1] = UINT64_MAX;
        bulk_best()->bells(ours, bits, MOST, bell);
        bulk_portable.bells(plain, bits, MOST, bell);
        assert_same(ours, plain, sizeof ours, "a bell of %g around %g", width, low);
        bulk_best()->uniforms(ours, bits, MOST, uniform);
        bulk_portable.uniforms(plain, bits, MOST, uniform);
        assert_same(ours, plain, sizeof ours, "a range of %g from %g", width, low);
    }
}

static void the_same_outputs_give_the_same_figures(struct random *random)
{
    for (int round = 0; round < ROUNDS; round++) {
        size_t count = (size_t)random_between(random, 1, MOST);
        double actual[MOST] = {0}, expected[MOST] = {0};
        double floor = fabs(any_number(random));

        for (size_t i = 0; i < count; i++) {
            actual[i] = expected[i] = any_number(random);
            if (random_between(random, 0, round) == 0)
                actual[i] += any_number(random);
        }
        double squares[] = {bulk_best()->squares(actual, count),
                            bulk_portable.squares(actual, count)};
        struct error_sums sums[] = {bulk_best()->errors(actual, expected, count, floor),
                                    bulk_portable.errors(actual, expected, count, floor)};

        assert_same(&squares[0], &squares[1], sizeof *squares, "squares of %zu values", count);
        assert_same(&sums[0], &sums[1], sizeof *sums, "errors of %zu values", count);
    }
}

static void a_nan_or_an_infinity_in_any_place_shows_in_the_gap(struct random *random)
{
    static const double pairs[][2] = {
        {NAN, 1}, {1, NAN}, {NAN, NAN}, {INFINITY, 1}, {INFINITY, INFINITY}};

    (void)random;
    for (size_t k = 0; k < COUNT_OF(pairs); k++)
        for (size_t place = 0; place < BULK_GROUP; place++) {
            double actual[BULK_GROUP] = {0}, expected[BULK_GROUP] = {0};

            actual[place] = pairs[k][0];
            expected[place] = pairs[k][1];
            bool shows = !isfinite(bulk_best()->errors(actual, expected, BULK_GROUP, 1).gap);

            assert_same(&shows, &(bool){true}, sizeof shows, "pair %zu at %zu", k, place);
        }
}

int main(void)
{
    puts(bulk_best()->instruction_set);
    RUN(random_bits_are_those_of_single_draws);
    RUN(the_same_bits_give_the_same_inputs);
    RUN(the_same_outputs_give_the_same_figures);
    RUN(a_nan_or_an_infinity_in_any_place_shows_in_the_gap);
}
