/* The library's maths against the formulas on its pages, and its use of scratch. */
#include "base/random.h"
#include "tests/support/core_rig.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { COUNT = 333, BYTES = COUNT * 4 + 4, UB_BYTES = 192 << 10 };

static const double beta = 1.5;

/* clang-format off */
static double sigmoid(double x) { return 1 / (1 + exp(-x)); }
static double silu(double x) { return x * sigmoid(x); }
static double swish(double x) { return x * sigmoid(beta * x); }
static double gelu(double x) { return x / 2 * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * pow(x, 3)))); }
static double faster_gelu(double x) { return x * sigmoid(1.702 * x); }
static double faster_gelu_v2(double x)
{
    return x * (copysign(0.5 - 0.1444 * pow(fmin(fabs(0.7071 * x), 1.769) - 1.769, 2), x) + 0.5);
}

static const struct statement {
    double (*value)(double x);
    double lowest, highest;
    int instructions; /* for floats */
} statements[OPTIM_FUNCTION_COUNT] = {
    [OPTIM_FN_Sigmoid] = {sigmoid, -10, 10, 5},   [OPTIM_FN_Tanh] = {tanh, -12, 12, 7},
    [OPTIM_FN_Silu] = {silu, -10, 10, 4},         [OPTIM_FN_Swish] = {swish, -7, 7, 4},
    [OPTIM_FN_Erf] = {erf, -5, 5, 24},            [OPTIM_FN_Gelu] = {gelu, -8, 8, 13},
    [OPTIM_FN_FasterGelu] = {faster_gelu, -6, 6, 4},
    [OPTIM_FN_FasterGeluV2] = {faster_gelu_v2, -6, 6, 13},
    [OPTIM_FN_Log] = {log, 0.01, 50, 1},          [OPTIM_FN_Log2] = {log2, 0.01, 50, 2},
    [OPTIM_FN_Log10] = {log10, 0.01, 50, 2},      [OPTIM_FN_Sin] = {sin, -6e4, 6e4, 27},
    [OPTIM_FN_Cos] = {cos, -6e4, 6e4, 34},        [OPTIM_FN_Floor] = {floor, -600, 600, 1},
    [OPTIM_FN_Ceil] = {ceil, -600, 600, 1},       [OPTIM_FN_Round] = {rint, -600, 600, 1},
    [OPTIM_FN_Trunc] = {trunc, -600, 600, 1},
    /* The values of these are held to NumPy in tests/api. */
    [OPTIM_FN_Tan].instructions = 33,   [OPTIM_FN_Asin].instructions = 56,
    [OPTIM_FN_Acos].instructions = 58,  [OPTIM_FN_Atan].instructions = 73,
    [OPTIM_FN_Sinh].instructions = 6,   [OPTIM_FN_Cosh].instructions = 5,
    [OPTIM_FN_Asinh].instructions = 11, [OPTIM_FN_Acosh].instructions = 7,
    [OPTIM_FN_Atanh].instructions = 6,  [OPTIM_FN_Erfc].instructions = 39,
    [OPTIM_FN_Sign].instructions = 8,   [OPTIM_FN_Frac].instructions = 2,
};
/* clang-format on */

static double get(struct optim_local tensor, enum optim_dtype dtype, size_t index)
{
    double value;

    dtype_load(&value, (uint8_t *)rig_bytes(tensor) + index * dtype_size(dtype), dtype, 1);
    return value;
}

static void put(struct optim_local tensor, enum optim_dtype dtype, size_t index, double value)
{
    dtype_store((uint8_t *)rig_bytes(tensor) + index * dtype_size(dtype), &value, dtype, 1);
}

static void assert_near(double actual, double expected, double tolerance, double input)
{
    bool is_same = actual == expected || (isnan(actual) && isnan(expected));

    if (!is_same &&
        !(isfinite(expected) && fabs(actual - expected) <= tolerance * fmax(1, fabs(expected))))
        fail_msg("%g gives %.9g, not %.9g", input, actual, expected);
}

/* Variant 1 has so small a temporary buffer that it takes several pieces; 2 and 3 set the flags. */
static void try_function(enum optim_function function, enum optim_dtype dtype, int variant)
{
    const struct statement *statement = &statements[function];
    struct optim_local y = rig_buffer(BYTES), x = rig_buffer(BYTES), scratch = rig_buffer(1024);
    struct optim_library call = {function,
                                 dtype,
                                 &y,
                                 {&x},
                                 .count = COUNT,
                                 .scratch = variant == 1 ? &scratch : NULL,
                                 .reuses_source = variant == 2,
                                 .high_precision = variant == 2,
                                 .high_performance = variant == 3};
    bool is_rough = variant == 3 && function >= OPTIM_FN_Gelu && function <= OPTIM_FN_FasterGeluV2;
    struct random random = {0};
    double inputs[COUNT];

    dtype_store(&call.scalar, &beta, dtype, 1);
    for (size_t i = 0; i < COUNT; i++) {
        double share = (double)random_between(&random, 0, 99999) / 99999;

        put(x, dtype, i, statement->lowest + share * (statement->highest - statement->lowest));
        inputs[i] = get(x, dtype, i);
    }
    put(y, dtype, COUNT, 77);
    optim_library(&call, HERE);
    for (size_t i = 0; i < COUNT; i++)
        assert_near(get(y, dtype, i), statement->value(inputs[i]),
                    is_rough                 ? 2e-2
                    : dtype == OPTIM_FLOAT16 ? 3e-3
                                             : 1e-6,
                    inputs[i]);
    assert_true(get(y, dtype, COUNT) == 77);
    optim_pipe_reset(HERE);
}

static void every_function_follows_its_formula(void)
{
    for (enum optim_function function = 0; function < OPTIM_FUNCTION_COUNT; function++)
        for (int variant = 0; variant < 4 && statements[function].value; variant++) {
            try_function(function, OPTIM_FLOAT32, variant);
            try_function(function, OPTIM_FLOAT16, variant);
        }
}

/* Each value is raised to each: with two tensors, and with a scalar on either side. */
static void try_powers(enum optim_dtype dtype, const double *values, size_t count, double tolerance)
{
    struct optim_local y = rig_buffer(BYTES), all = rig_buffer(BYTES), one = rig_buffer(BYTES);
    const struct optim_local *sources[][2] = {{&all, &one}, {&all, NULL}, {NULL, &all}};

    for (size_t turn = 0; turn < count * 3; turn++) {
        double value = values[turn / 3];
        struct optim_library call = {OPTIM_FN_Power,
                                     dtype,
                                     &y,
                                     {sources[turn % 3][0], sources[turn % 3][1]},
                                     .count = (int64_t)count};

        dtype_store(&call.scalar, &value, dtype, 1);
        for (size_t i = 0; i < count; i++) {
            put(all, dtype, i, values[i]);
            put(one, dtype, i, value);
        }
        optim_library(&call, HERE);
        for (size_t i = 0; i < count; i++) {
            double expected = call.from[0] ? pow(values[i], value) : pow(value, values[i]);

            if (dtype == OPTIM_INT32)
                expected = isinf(expected) ? 0 : trunc(expected);
            assert_near(get(y, dtype, i), expected, tolerance, values[i]);
        }
    }
}

static void power_follows_the_c_library(void)
{
    static const double reals[] = {0,  -0.0, 1,    -1,       2,         -2, 3,
                                   -3, 0.5,  -2.5, INFINITY, -INFINITY, NAN};
    static const double integers[] = {0, 1, -1, 2, -2, 3, -3, 7, 9};

    try_powers(OPTIM_FLOAT32, reals, G_N_ELEMENTS(reals), 1e-6);
    try_powers(OPTIM_FLOAT16, reals, G_N_ELEMENTS(reals), 1e-3);
    try_powers(OPTIM_INT32, integers, G_N_ELEMENTS(integers), 0);
}

/* A call on 256 floats at the start of a buffer. */
struct setting {
    enum optim_function function;
    uint32_t to_offset;
    uint32_t scratch_offset; /* 0 to borrow */
    uint32_t scratch_bytes;  /* also if it is borrowed */
};

static void call_with(void *argument)
{
    const struct setting *setting = argument;
    struct optim_local x =
        rig_buffer(UB_BYTES - 64 - (setting->scratch_offset ? 0 : setting->scratch_bytes));
    struct optim_local y = rig_at(x, setting->to_offset),
                       scratch = rig_at(x, setting->scratch_offset);

    scratch.bytes = setting->scratch_bytes;
    optim_library(&(struct optim_library){setting->function,
                                          OPTIM_FLOAT32,
                                          &y,
                                          {&x, NULL},
                                          .count = 256,
                                          .scratch = setting->scratch_offset ? &scratch : NULL},
                  HERE);
}

static int64_t instructions_of(struct setting setting)
{
    const struct outcome *outcome = rig_run(call_with, &setting, 1);

    assert_int_equal(LENGTH(outcome->faults), 0);
    assert_int_equal(LENGTH(outcome->evidence.sites), 1);
    return AT(outcome->evidence.sites, struct site_stats, 0)->calls;
}

static void a_call_costs_its_instructions_for_each_piece(void **state)
{
    (void)state;
    for (enum optim_function function = 0; function < OPTIM_FUNCTION_COUNT; function++)
        if (statements[function].instructions)
            assert_int_equal(instructions_of((struct setting){function, 1024, 0, 8192}),
                             statements[function].instructions);
    assert_int_equal(instructions_of((struct setting){OPTIM_FN_Tanh, 1024, 0, 256}), 4 * 7);
    assert_int_equal(instructions_of((struct setting){OPTIM_FN_Gelu, 0, 2048, 512}), 4 * 13);
    assert_int_equal(instructions_of((struct setting){OPTIM_FN_Silu, 1024, 0, 0}), 4);
}

static void misuse_is_reported(void **state)
{
    static const struct {
        struct setting setting;
        enum severity severity;
        const char *words;
    } cases[] = {
        {{OPTIM_FN_Tanh, 1024, 0, 96}, SEVERITY_ERROR, "leave it only 96 B"},
        {{OPTIM_FN_Erf, 1024, 2048, 352}, SEVERITY_ERROR, "needs 384 B"},
        {{OPTIM_FN_Sigmoid, 0, 0, 4096}, SEVERITY_WARNING, "the reference forbids"},
        {{OPTIM_FN_Silu, 0, 0, 4096}, SEVERITY_ERROR, "overlaps its source"},
        {{OPTIM_FN_Gelu, 512, 0, 4096}, SEVERITY_ERROR, "overlaps its source"},
        {{OPTIM_FN_Tanh, 1024, 2016, 1024}, SEVERITY_ERROR, "overlaps its destination"},
        {{OPTIM_FN_Tanh, 1024, 2052, 1024}, SEVERITY_ERROR, "temporary buffer 4 B past"},
        {{OPTIM_FN_Log, UB_BYTES - 5120, 0, 4096}, SEVERITY_ERROR, "of a UB buffer"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct outcome *outcome = rig_run(call_with, (void *)&cases[i].setting, 1);

        assert_int_equal(LENGTH(outcome->faults), 1);

        const struct fault *fault = AT(outcome->faults, struct fault, 0);

        if (fault->severity != cases[i].severity || !strstr(fault->message, cases[i].words))
            fail_msg("expected '%s' in: %s", cases[i].words, fault->message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(every_function_follows_its_formula),
        RIG_TEST(power_follows_the_c_library),
        cmocka_unit_test_teardown(a_call_costs_its_instructions_for_each_piece, rig_teardown),
        cmocka_unit_test_teardown(misuse_is_reported, rig_teardown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
