/* Builds a small operator for the simulator and calls it with arrays, for cmocka tests.
 *
 * An operator is always named "op". Its host file includes "fixture.h" (tests/fixtures/driver/
 * include/), which brings ATen, the platform header and two macros:
 *
 *     #include "aclrtlaunch_twice.h"
 *     #include "fixture.h"
 *     at::Tensor twice(const at::Tensor &x)
 *     {
 *         at::Tensor y = at::empty_like(x);
 *         LAUNCH(twice, 8, x, y, x.numel());
 *         return y;
 *     }
 *     REGISTER("op(Tensor x) -> Tensor", twice)
 *
 *     g_autoptr(Simulation) twice = simulate_folder(SOURCE_DIR "/tests/fixtures/twice");
 *     const struct outcome *outcome = SIMULATE(twice, ARRAY(OPTIM_FLOAT32, input, 4, 64));
 *     const float *output = simulate_result(twice, 0);
 *
 * A build takes some tenths of a second and a call a hundredth, so let one operator serve many
 * tests. Whatever goes wrong with the tools fails the test. $CXX chooses the compiler. */
#pragma once

#include "simulator/driver/driver.h"

struct simulation {
    /* A test may change these before a call. They start as the default chip, poison 0xff, results
     * kept and 20 seconds. */
    struct run_request request;
    struct recipe recipe;
    const char *compiler;      /* NULL for the default */
    const char *fallback_root; /* NULL for none */
    struct build_knobs knobs;
    const char *root;
    const char *scratch;
    struct program *program;
    GArray *calls;    /* struct call: the last ones */
    GArray *outcomes; /* struct outcome, of those */
    GPtrArray *maps;
};

/* From every .cpp file in `folder`/op_kernel and `folder`/op_host. Locations start with those. */
struct simulation *simulate_folder(const char *folder);
/* From two texts, as op_kernel/op.cpp and op_host/op.cpp. */
struct simulation *simulate_sources(const char *kernel, const char *host);
void simulation_free(struct simulation *simulation);
typedef struct simulation Simulation; /* for g_autoptr */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Simulation, simulation_free)

/* The same in steps, for a test that changes the recipe or expects the build to fail. */
struct simulation *simulation_of_folder(const char *folder);
struct simulation *simulation_of_sources(const char *kernel, const char *host);
bool simulation_build(struct simulation *simulation, GError **err);
struct simulation *simulation_built(struct simulation *simulation); /* fails the test instead */
/* Adds or replaces a file of an operator that was made from texts. */
void simulation_write(const struct simulation *simulation, const char *file, const char *text);

/* Whether the slow tests are wanted too: $OPTIM_TEST_FULL is set and not empty. */
bool is_full_run(void);

/* Two rows for a cmocka table. The test finds its compiler's name in `*state`. */
#define WITH_COMPILER(test, compiler)                                                              \
    {                                                                                              \
#test " with " compiler, test, NULL, NULL, compiler                                        \
    }
#define WITH_EACH_COMPILER(test) WITH_COMPILER(test, "g++"), WITH_COMPILER(test, "clang++")

struct argument {
    enum value_kind kind;
    const char *name; /* NULL for "arg0", "arg1", ... */
    bool writable;
    enum optim_dtype dtype;
    const void *data;
    const int64_t *integers; /* a shape, a list or one number */
    size_t count;
    double real;
    const char *string;
};

#define INTEGERS_(...)                                                                             \
    .integers = (const int64_t[]){__VA_ARGS__},                                                    \
    .count = sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t)
/* A tensor of `elements`, whose shape follows. INOUT is for a schema's Tensor(a!). */
#define ARRAY(type, elements, ...)                                                                 \
    ((struct argument){VALUE_TENSOR, .dtype = type, .data = elements, INTEGERS_(__VA_ARGS__)})
#define INOUT(type, elements, ...)                                                                 \
    ((struct argument){VALUE_TENSOR, .writable = true, .dtype = type, .data = elements,            \
                       INTEGERS_(__VA_ARGS__)})
#define INTEGER(value) ((struct argument){VALUE_INT, INTEGERS_(value)})
#define INTEGER_LIST(...) ((struct argument){VALUE_INT_LIST, INTEGERS_(__VA_ARGS__)})
#define BOOLEAN(value) ((struct argument){VALUE_BOOL, INTEGERS_(value)})
#define REAL(value) ((struct argument){VALUE_FLOAT, .real = value})
#define STRING(value) ((struct argument){VALUE_STRING, .string = value})
#define NOTHING ((struct argument){.kind = VALUE_NONE})

/* One call. The outcome, like the results, lives until the next call. */
#define SIMULATE(simulation, ...)                                                                  \
    simulate_calls(simulation, (const struct argument[]){__VA_ARGS__},                             \
                   sizeof((const struct argument[]){__VA_ARGS__}) / sizeof(struct argument), 1)
/* `calls` calls in one process, each taking the next `arity` arguments. As many outcomes. */
const struct outcome *simulate_calls(struct simulation *simulation,
                                     const struct argument *arguments, size_t arity, size_t calls);

/* Makes the calls again for their time alone, and fails unless they come to the same as in `full`.
 * Returns whether that needed no data. With $OPTIM_TEST_FULL, simulate_calls does it each time. */
bool assert_same_time_alone(const struct simulation *simulation, const struct call *calls,
                            size_t count, const struct outcome *full);
/* The same for the last calls. */
bool simulate_time_alone(const struct simulation *simulation);

/* Result `index` of the last call, which must be a tensor, and its elements. */
const struct tensor *simulate_tensor(const struct simulation *simulation, size_t index);
const void *simulate_result(struct simulation *simulation, size_t index);

/* Fails, and prints why, unless the call finished without any fault. */
void assert_clean(const struct outcome *outcome);
/* The outcome's first fault of this kind. Fails, and prints the others, if it has none. */
const struct fault *assert_fault(const struct outcome *outcome, enum fault_kind kind);
/* The first line of the operator's `file` that holds `marker`, to compare with a location. */
int simulate_line(const struct simulation *simulation, const char *file, const char *marker);
