/* A call for time alone comes to the evidence of a full one, and needs data only if that steers. */
#include "base/random.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { COUNT = 256, LARGE = 1 << 18, MOST_STEPS = 16, PLACES = 4 };

static int32_t input[LARGE];

/* See tests/fixtures/device/steered. */
struct steps {
    int64_t words[3 * MOST_STEPS];
    size_t count;
};

static int build(void **state)
{
    struct random random = random_stream(1, 0);

    for (int i = 0; i < LARGE; i++)
        input[i] = (int32_t)random_next(&random) | 3;
    *state = simulate_folder(SOURCE_DIR "/tests/fixtures/device/steered");
    return 0;
}

static int free_build(void **state)
{
    simulation_free(*state);
    return 0;
}

static void add_step(struct steps *steps, char code, int64_t to, int64_t from)
{
    steps->words[steps->count++] = (unsigned char)code;
    steps->words[steps->count++] = to;
    steps->words[steps->count++] = from;
}

/* From "I00 u00": a code and two digits each. */
static struct steps steps_of(const char *text)
{
    struct steps steps = {0};

    for (size_t i = 0; i < strlen(text); i += 4)
        add_step(&steps, text[i], text[i + 1] - '0', text[i + 2] - '0');
    return steps;
}

static struct argument list_of(const struct steps *steps)
{
    return (struct argument){VALUE_INT_LIST, .integers = steps->words, .count = steps->count};
}

static bool needs_data(struct simulation *simulation, struct steps steps)
{
    SIMULATE(simulation, ARRAY(OPTIM_INT32, input, COUNT), list_of(&steps));
    return !simulate_time_alone(simulation);
}

static void data_that_steers_nothing_is_not_needed(void **state)
{
    static const char *const programs[] = {
        "I00 A02 M20 R02 H20 B80 S00 X02",
        "c00 L00 S20",
        "T00 u00 p01",         /* tiling data */
        "I00 V05 E05 u01 p02", /* what the scalar unit wrote */
        "I00 S00 W05 k01 k40",
        "N00 T20 A02 S40 L64 u60", /* what is made of those */
        "T00 T20 e02 f00 l00 a00",
        "I20 N00 g02 m02", /* a table of offsets or bits */
    };

    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        if (needs_data(*state, steps_of(programs[i])))
            fail_msg("%s needs its data", programs[i]);
}

static void data_that_steers_is_never_made_up(void **state)
{
    static const char *const programs[] = {
        "i00",         "I00 u00", "I00 p00",     "I00 S00 k00", "c00 k00",
        "I00 g00",     "I00 m00", "I00 r00",     "u00",         "T00 I20 A02 u00",
        "I00 X00 k00", "x00",     "I00 V05 u00", "h00",         "o00",
        "!00",         "b00",     "s00",         "I00 e02",     "I00 f00",
        "I00 l00",     "I00 a00",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        if (!needs_data(*state, steps_of(programs[i])))
            fail_msg("%s does without its data", programs[i]);
}

static void any_steps_take_the_same_time(void **state)
{
    static const char moves[] = "IITTSSLPDAAMMNBRHXVWE", steers[] = "uupkmg";
    int programs = is_full_run() ? 1500 : 40, needy = 0;

    for (int i = 0; i < programs; i++) {
        struct random random = random_stream(2, i);
        struct steps steps = steps_of("T00 T22 T44");

        for (int64_t left = random_between(&random, 2, 8); left >= 0; left--) {
            const char *codes = left ? moves : steers;
            char code = codes[random_next(&random) % strlen(codes)];
            int64_t to = random_between(&random, 0, PLACES);

            add_step(&steps, code, to, random_between(&random, 0, PLACES));
        }
        needy += needs_data(*state, steps);
    }
    assert_in_range(needy, programs / 10, programs - programs / 4);
}

static void a_batch_falls_back_as_a_whole(void **state)
{
    struct steps plain = steps_of("I00"), steered = steps_of("i00");
    const struct argument x = ARRAY(OPTIM_INT32, input, COUNT);
    const struct argument arguments[] = {x, list_of(&plain), x, list_of(&steered)};

    simulate_calls(*state, arguments, 2, 2);
    assert_false(simulate_time_alone(*state));
}

static void a_store_into_a_large_input_is_found_and_spares_its_file(void **state)
{
    struct simulation *simulation = *state;
    struct steps steps = steps_of("I00 S00");

    add_step(&steps, 'x', LARGE / 16, 0);

    const struct outcome *outcome =
        SIMULATE(simulation, ARRAY(OPTIM_INT32, input, LARGE), list_of(&steps));
    const struct value *given =
        AT(AT(simulation->calls, struct call, 0)->arguments, struct value, 0);
    g_autoptr(GBytes) file = tensor_map(AT(given->tensors, struct tensor, 0), NULL);

    assert_non_null(strstr(assert_fault(outcome, FAULT_INPUT_MODIFIED)->message, "[131072]"));
    assert_memory_equal(simulate_result(simulation, 0), input, 16 * sizeof *input);
    assert_memory_equal(g_bytes_get_data(file, NULL), input, sizeof input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_that_steers_nothing_is_not_needed),
        cmocka_unit_test(data_that_steers_is_never_made_up),
        cmocka_unit_test(any_steps_take_the_same_time),
        cmocka_unit_test(a_batch_falls_back_as_a_whole),
        cmocka_unit_test(a_store_into_a_large_input_is_found_and_spares_its_file),
    };

    return cmocka_run_group_tests(tests, build, free_build);
}
