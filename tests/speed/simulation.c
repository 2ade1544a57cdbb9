/* For scripts/benchmark: what simulating a large add costs against doing it, how that grows with
 * the elements, and how much memory the checks and the timing model take.
 *
 * Every time is CPU time, user and system, and the least of a few tries. The plain loop has its
 * inputs in memory, and writes to fresh huge pages, which it then frees. The simulator is timed
 * from the same point, when its kernel starts with the inputs in memory, until its process has
 * ended: so with fresh huge pages too, the checks of the results, and the saving of the outcome.
 * The whole process also starts, loads the operator and maps the inputs' files. */
#include "base/files.h"
#include "base/float16.h"
#include "tests/support/simulate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { ELEMENTS = 8192 * 8192, CORES = 48, TRIES = 5, HUGE_PAGE = 2 << 20 };
enum { TILE = 16384, SMALL_TILE = 128 }; /* elements: 32 KiB and 256 B */
/* About a tenth of ELEMENTS, and of the scalar kernel's, in the kernel's units. */
enum { TENTH = ELEMENTS / 1280 * 128, SCALAR_TENTH = 1 << 19 };

#if defined(__x86_64__)
__attribute__((target("avx2,f16c"))) static void add(uint16_t *z, const uint16_t *x,
                                                     const uint16_t *y)
{
    for (size_t i = 0; i < ELEMENTS; i += 8) {
        __m256 sum = _mm256_add_ps(_mm256_cvtph_ps(_mm_load_si128((const void *)(x + i))),
                                   _mm256_cvtph_ps(_mm_load_si128((const void *)(y + i))));

        _mm_store_si128((void *)(z + i), _mm256_cvtps_ph(sum, _MM_FROUND_TO_NEAREST_INT));
    }
}
#elif defined(__aarch64__)
static void add(uint16_t *z, const uint16_t *x, const uint16_t *y)
{
    for (size_t i = 0; i < ELEMENTS; i += 8) {
        float16x8_t a = vreinterpretq_f16_u16(vld1q_u16(x + i));
        float16x8_t b = vreinterpretq_f16_u16(vld1q_u16(y + i));
        float32x4_t low = vaddq_f32(vcvt_f32_f16(vget_low_f16(a)), vcvt_f32_f16(vget_low_f16(b)));
        float32x4_t high = vaddq_f32(vcvt_high_f32_f16(a), vcvt_high_f32_f16(b));

        vst1q_u16(z + i, vreinterpretq_u16_f16(vcvt_high_f16_f32(vcvt_f16_f32(low), high)));
    }
}
#else
static void add(uint16_t *z, const uint16_t *x, const uint16_t *y)
{
    for (size_t i = 0; i < ELEMENTS; i++)
        z[i] = optim_float16_narrow(optim_float16_widen(x[i]) + optim_float16_widen(y[i]));
}
#endif

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s failed\n", what);
    _exit(2);
}

static double seconds_of(int who)
{
    struct rusage usage;

    getrusage(who, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Forked processes do not get it, so that it does not count among the runner's memory. */
static uint16_t *fresh_tensor(void)
{
    uint16_t *tensor = aligned_alloc(HUGE_PAGE, ELEMENTS * sizeof *tensor);

    require(tensor, "allocating");
    madvise(tensor, ELEMENTS * sizeof *tensor, MADV_HUGEPAGE);
    madvise(tensor, ELEMENTS * sizeof *tensor, MADV_DONTFORK);
    return tensor;
}

static struct {
    struct simulation *simulation;
    uint16_t *inputs[2];
} bench;

static const char *input_path(int input, int64_t elements)
{
    return internf("%s/%d-%" G_GINT64_FORMAT, bench.simulation->scratch, input, elements);
}

static void make_inputs(void)
{
    const int64_t sizes[] = {ELEMENTS, TENTH, (int64_t)TENTH * 10, SCALAR_TENTH,
                             (int64_t)SCALAR_TENTH * 10};

    for (int input = 0; input < 2; input++) {
        uint16_t *halves = bench.inputs[input] = fresh_tensor();

        for (uint32_t i = 0; i < ELEMENTS; i++) /* from 1/8 to 32, of either sign */
            halves[i] = (uint16_t)((((i + input) * 2654435761U >> 16) & 0x9fff) + 0x3000);
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
            require(file_write(input_path(input, sizes[i]), halves, sizes[i] * 2, NULL),
                    "writing an input");
    }
}

static double loop_seconds(void)
{
    double before = seconds_of(RUSAGE_SELF);
    uint16_t *sums = fresh_tensor();

    add(sums, bench.inputs[0], bench.inputs[1]);
    __asm__ volatile("" : : "r"(sums) : "memory");
    free(sums);
    return seconds_of(RUSAGE_SELF) - before;
}

struct task {
    int64_t elements;
    int64_t blocks;
    int64_t tile;
    int64_t stride; /* of the scalar unit; 0 for tiles */
    bool is_timing_only;
    bool saves;
};

struct cost {
    double seconds;
    double call_seconds; /* once the inputs are ready */
    double mebibytes;    /* the runner's peak, less its tensors */
};

static struct call call_of(const struct task *task)
{
    const int64_t numbers[] = {task->blocks, task->tile, task->stride,
                               task->is_timing_only ? 0 : task->elements * 2};
    struct call call = {0};

    for (int i = 0; i < 2; i++) {
        struct tensor tensor = {OPTIM_FLOAT16, .path = input_path(i, task->elements)};
        struct value value = {.name = i ? "y" : "x", .kind = VALUE_TENSOR};

        APPEND(&tensor.shape, &task->elements);
        APPEND(&value.tensors, &tensor);
        APPEND(&call.arguments, &value);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct value value = {.name = "number", .kind = VALUE_INT};

        APPEND(&value.integers, &numbers[i]);
        APPEND(&call.arguments, &value);
    }
    return call;
}

/* In a process of its own, whose only child is the runner. */
static struct cost run_task(const struct task *task)
{
    struct run_request request = bench.simulation->request;
    struct call call = call_of(task);
    struct outcome outcome;
    struct rusage usage;

    request.timeout_s = 600;
    request.printed = g_string_new(NULL);
    request.keep_results = task->saves;
    request.timing.only = task->is_timing_only;
    request.folder = path_join(bench.simulation->scratch, "run");
    require(folder_create(request.folder, NULL) &&
                program_run(bench.simulation->program, &request, &call, 1, &outcome, NULL) &&
                outcome.status == CALL_FINISHED && !outcome.faults &&
                outcome.is_timing_only == task->is_timing_only,
            "the call");
    getrusage(RUSAGE_CHILDREN, &usage);
    return (struct cost){seconds_of(RUSAGE_CHILDREN),
                         seconds_of(RUSAGE_CHILDREN) -
                             g_ascii_strtod(request.printed->str, NULL) / CLOCKS_PER_SEC,
                         (double)usage.ru_maxrss / 1024 - (double)task->elements * 6 / (1 << 20)};
}

static struct cost cost_of(struct task task)
{
    struct cost cost;
    int ends[2];

    require(pipe(ends) == 0, "pipe");

    pid_t child = fork();

    if (child == 0) {
        cost = run_task(&task);
        _exit(write(ends[1], &cost, sizeof cost) != sizeof cost);
    }
    close(ends[1]);
    require(read(ends[0], &cost, sizeof cost) == sizeof cost, "a measurement");
    close(ends[0]);
    waitpid(child, NULL, 0);
    return cost;
}

static void keep_least(double *least, double seconds)
{
    *least = fmin(*least, seconds);
}

/* Returns whether it is within the target, or has none. */
static bool print_row(const char *name, const char *figures, double value, double target,
                      const char *unit)
{
    printf("| %s | %s | %.*f%s | %s |\n", name, figures, *unit == 'x' ? 2 : 0, value, unit,
           target > 0 ? internf("%g%s", target, unit) : "none");
    return target == 0 || value <= target;
}

static const char *two_times(double seconds, double other)
{
    return internf("%.1f ms against %.1f ms", seconds * 1e3, other * 1e3);
}

static void check_sums(void)
{
    g_autoptr(GBytes) saved = NULL;
    struct tensor result = {OPTIM_FLOAT16,
                            .path = path_join(bench.simulation->scratch, "run/0.0.0.bin")};
    uint16_t *sums = fresh_tensor();

    APPEND(&result.shape, &(int64_t){ELEMENTS});
    saved = tensor_map(&result, NULL);
    add(sums, bench.inputs[0], bench.inputs[1]);
    require(saved && memcmp(g_bytes_get_data(saved, NULL), sums, ELEMENTS * sizeof *sums) == 0,
            "comparing the simulator's sums with the loop's");
    record_clear(&tensor_type, &result);
    free(sums);
}

static bool print_ratio(const char *name, double seconds, double loop, double target)
{
    return print_row(internf("%s, against a plain loop", name), two_times(seconds, loop),
                     seconds / loop, target, "x");
}

static bool compare_with_loop(void)
{
    static const struct task tasks[] = {
        {ELEMENTS, CORES, .tile = TILE},
        {ELEMENTS, CORES, TILE, .is_timing_only = true},
        {ELEMENTS, CORES, TILE, .saves = true},
    };
    double loop = INFINITY, call[] = {INFINITY, INFINITY, INFINITY};
    double whole[] = {INFINITY, INFINITY, INFINITY};
    bool holds = true;

    for (int try = 0; try < TRIES; try++) {
        keep_least(&loop, loop_seconds());
        for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++) {
            struct cost cost = cost_of(tasks[i]);

            keep_least(&call[i], cost.call_seconds);
            keep_least(&whole[i], cost.seconds);
        }
    }
    check_sums();
    holds &= print_ratio("8192x8192 half add on 48 cores, all checks on", call[0], loop, 2);
    holds &= print_ratio("The same, timing only", call[1], loop, 0.5);
    print_ratio("The whole runner process, all checks on", whole[0], loop, 0);
    print_ratio("The whole runner process, timing only", whole[1], loop, 0);
    print_ratio("The whole runner process, saving the result", whole[2], loop, 0);
    return holds;
}

static bool compare_sizes(const char *name, struct task small)
{
    struct task large = small;
    double tenth = INFINITY, whole = INFINITY;

    large.elements *= 10;
    for (int try = 0; try < 3; try++) {
        keep_least(&tenth, cost_of(small).call_seconds);
        keep_least(&whole, cost_of(large).call_seconds);
    }
    return print_row(internf("Ten times the elements, %s", name), two_times(whole, tenth),
                     whole / tenth, 12, "x");
}

static bool check_memory(const char *name, struct task task)
{
    return print_row(internf("The runner's memory besides its tensors, %s", name), "8192x8192",
                     cost_of(task).mebibytes, 256, " MiB");
}

int main(void)
{
    g_autoptr(Simulation) simulation = simulate_folder(SOURCE_DIR "/tests/speed/simulation");
    bool holds = true;

    bench.simulation = simulation;
    make_inputs();
    puts("| Simulation | CPU time, or size | Figure | Target |\n|---|---|---|---|");
    fflush(stdout);
    holds &= compare_with_loop();
    holds &= compare_sizes("32 KiB tiles", (struct task){TENTH, CORES, .tile = TILE});
    holds &= compare_sizes("256 B tiles", (struct task){TENTH, CORES, .tile = SMALL_TILE});
    holds &= compare_sizes("scalar kernel", (struct task){SCALAR_TENTH, CORES, .stride = 1});
    holds &= check_memory("256 B tiles", (struct task){ELEMENTS, CORES, .tile = SMALL_TILE});
    holds &= check_memory("a scalar store to each 64 B, on one core",
                          (struct task){ELEMENTS, 1, .stride = 32});
    fflush(stdout);
    if (!holds)
        fputs("The simulator is over a target\n", stderr);
    return !holds;
}
