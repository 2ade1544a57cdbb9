/* See simulate.h. */
#include "tests/support/simulate.h"

#include "base/files.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static void require(bool succeeded, GError *const *error)
{
    struct location at = succeeded ? (struct location){0} : error_location(*error);

    if (!succeeded)
        fail_msg("%s:%d: %s", at.file ? at.file : "", at.line, (*error)->message);
}

static GArray *sources_in(const char *root, const char *folder)
{
    g_autoptr(GArray) names = folder_list(path_join(root, folder));
    GArray *sources = NULL;

    EACH (const char *, name, names)
        if (g_str_has_suffix(*name, ".cpp"))
            strings_add(&sources, path_join(folder, *name));
    return sources;
}

static struct simulation *simulation_new(void)
{
    struct simulation *simulation = g_new0(struct simulation, 1);
    GError *error = NULL;

    simulation->scratch = folder_temporary(&error);
    require(simulation->scratch, &error);
    simulation->request = (struct run_request){.chip = chip_find(CHIP_DEFAULT, &error),
                                               .poison = 0xff,
                                               .keep_results = true,
                                               .timeout_s = 20};
    require(simulation->request.chip, &error);
    simulation->maps = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return simulation;
}

static void describe(struct simulation *simulation, const char *root)
{
    const char *tests = SOURCE_DIR "/tests";

    simulation->root = intern(root);
    simulation->recipe.name = intern("op");
    simulation->recipe.folder = intern(".");
    simulation->recipe.kernel.sources = sources_in(root, "op_kernel");
    simulation->recipe.host.sources = sources_in(root, "op_host");
    strings_add(&simulation->recipe.host.include_dirs, path_join(tests, "fixtures/driver/include"));
}

struct simulation *simulation_of_folder(const char *folder)
{
    struct simulation *simulation = simulation_new();

    describe(simulation, folder);
    return simulation;
}

struct simulation *simulation_of_sources(const char *kernel, const char *host)
{
    struct simulation *simulation = simulation_new();

    simulation->root = path_join(simulation->scratch, "project");
    simulation_write(simulation, "op_kernel/op.cpp", kernel);
    simulation_write(simulation, "op_host/op.cpp", host);
    describe(simulation, simulation->root);
    return simulation;
}

void simulation_write(const struct simulation *simulation, const char *file, const char *text)
{
    GError *error = NULL;

    assert_non_null(path_below(simulation->scratch, simulation->root));
    require(file_write_text(path_join(simulation->root, file), text, &error), &error);
}

bool simulation_build(struct simulation *simulation, GError **err)
{
    g_autoptr(Toolchain) toolchain = toolchain_open(simulation->compiler, err);
    struct build_request request = {.recipe = &simulation->recipe,
                                    .root = simulation->root,
                                    .fallback_root = simulation->fallback_root,
                                    .knobs = simulation->knobs,
                                    .jobs = 2};

    program_free(simulation->program);
    simulation->program = toolchain ? program_build(toolchain, &request, err) : NULL;
    return simulation->program != NULL;
}

struct simulation *simulation_built(struct simulation *simulation)
{
    GError *error = NULL;

    require(simulation_build(simulation, &error), &error);
    return simulation;
}

struct simulation *simulate_folder(const char *folder)
{
    return simulation_built(simulation_of_folder(folder));
}

struct simulation *simulate_sources(const char *kernel, const char *host)
{
    return simulation_built(simulation_of_sources(kernel, host));
}

void simulation_free(struct simulation *simulation)
{
    if (!simulation)
        return;
    g_ptr_array_unref(simulation->maps);
    record_list_free(&outcome_type, &simulation->outcomes);
    record_list_free(&call_type, &simulation->calls);
    record_clear(&recipe_type, &simulation->recipe);
    program_free(simulation->program);
    path_remove(simulation->scratch);
    g_free(simulation);
}

static struct value value_of(const struct argument *argument, size_t position, const char *path)
{
    struct value value = {.name =
                              argument->name ? intern(argument->name) : internf("arg%zu", position),
                          .kind = argument->kind,
                          .writable = argument->writable,
                          .string = intern(argument->string)};
    GError *error = NULL;

    for (size_t i = 0; i < argument->count; i++)
        APPEND(&value.integers, &argument->integers[i]);
    if (argument->kind == VALUE_FLOAT)
        APPEND(&value.reals, &argument->real);
    if (argument->kind == VALUE_TENSOR) {
        struct tensor tensor = {argument->dtype, g_steal_pointer(&value.integers), .path = path};

        require(
            file_write(path, argument->data ? argument->data : "", tensor_bytes(&tensor), &error),
            &error);
        APPEND(&value.tensors, &tensor);
    }
    return value;
}

static char *timing_text(const struct outcome *outcome)
{
    struct outcome part = {.status = outcome->status,
                           .evidence = outcome->evidence,
                           .instructions = outcome->instructions};
    g_autoptr(cJSON) json = record_to_json(&outcome_type, &part);

    return cJSON_PrintUnformatted(json);
}

/* How far such a call got depends on the machine. */
static bool has_timed_out(const struct outcome *outcome)
{
    EACH (struct fault, fault, outcome->faults)
        if (fault->kind == FAULT_TIMEOUT)
            return true;
    return false;
}

bool assert_same_time_alone(const struct simulation *simulation, const struct call *calls,
                            size_t count, const struct outcome *full)
{
    g_autofree struct outcome *alone = g_new0(struct outcome, count);
    struct run_request request = simulation->request;
    GError *error = NULL;

    for (size_t i = 0; i < count; i++)
        if (has_timed_out(&full[i]))
            return false;
    request.timing.only = true;
    request.printed = NULL;
    request.folder = path_join(simulation->scratch, "alone");
    require(folder_create(request.folder, &error) &&
                program_run(simulation->program, &request, calls, count, alone, &error),
            &error);

    bool was_hollow = alone[0].is_timing_only;

    for (size_t i = 0; i < count; i++) {
        g_autofree char *expected = timing_text(&full[i]), *actual = timing_text(&alone[i]);

        assert_string_equal(actual, expected);
        record_clear(&outcome_type, &alone[i]);
    }
    return was_hollow;
}

bool simulate_time_alone(const struct simulation *simulation)
{
    return assert_same_time_alone(simulation, array_begin(simulation->calls),
                                  LENGTH(simulation->calls), array_begin(simulation->outcomes));
}

const struct outcome *simulate_calls(struct simulation *simulation,
                                     const struct argument *arguments, size_t arity, size_t calls)
{
    GArray *list = NULL;
    GError *error = NULL;

    g_ptr_array_set_size(simulation->maps, 0);
    record_list_free(&outcome_type, &simulation->outcomes);
    simulation->request.folder = path_join(simulation->scratch, "run");
    path_remove(simulation->request.folder);
    require(folder_create(simulation->request.folder, &error), &error);
    for (size_t first = 0; LENGTH(list) < calls; first += arity) {
        struct call call = {0};

        for (size_t i = 0; i < arity; i++) {
            struct value value = value_of(&arguments[first + i], i,
                                          internf("%s/input%zu", simulation->scratch, first + i));

            APPEND(&call.arguments, &value);
        }
        APPEND(&list, &call);
        APPEND(&simulation->outcomes, &(struct outcome){0});
    }
    require(program_run(simulation->program, &simulation->request, array_begin(list), calls,
                        array_begin(simulation->outcomes), &error),
            &error);
    record_list_free(&call_type, &simulation->calls);
    simulation->calls = list;
    if (is_full_run() && !simulation->request.timing.only &&
        simulation->recipe.layout != LAYOUT_PROGRAM)
        simulate_time_alone(simulation);
    return array_begin(simulation->outcomes);
}

static void print_outcome(const struct outcome *outcome)
{
    if (outcome->message)
        print_error("%s:%d: %s\n", outcome->at.file ? outcome->at.file : "", outcome->at.line,
                    outcome->message);
    EACH (struct fault, fault, outcome->faults)
        print_error("%s:%d: %s %s: %s\n", fault->at.file ? fault->at.file : "", fault->at.line,
                    fault_kind_names[fault->kind], severity_names[fault->severity], fault->message);
}

const struct tensor *simulate_tensor(const struct simulation *simulation, size_t index)
{
    const struct outcome *outcome =
        AT(simulation->outcomes, struct outcome, simulation->outcomes->len - 1);

    if (index >= LENGTH(outcome->results)) {
        print_outcome(outcome);
        fail_msg("the call has no result %zu", index);
        return NULL;
    }

    const struct value *value = AT(outcome->results, struct value, index);
    assert_int_equal(value->kind, VALUE_TENSOR);
    return AT(value->tensors, struct tensor, 0);
}

const void *simulate_result(struct simulation *simulation, size_t index)
{
    GError *error = NULL;
    GBytes *map = tensor_map(simulate_tensor(simulation, index), &error);

    require(map, &error);
    g_ptr_array_add(simulation->maps, map);
    return g_bytes_get_data(map, NULL);
}

void assert_clean(const struct outcome *outcome)
{
    if (outcome->status == CALL_FINISHED && !LENGTH(outcome->faults))
        return;
    print_outcome(outcome);
    fail_msg("the call did not finish without faults (status %d)", outcome->status);
}

const struct fault *assert_fault(const struct outcome *outcome, enum fault_kind kind)
{
    EACH (struct fault, fault, outcome->faults)
        if (fault->kind == kind)
            return fault;
    print_outcome(outcome);
    fail_msg("the call has no fault of kind %s", fault_kind_names[kind]);
    return NULL;
}

int simulate_line(const struct simulation *simulation, const char *file, const char *marker)
{
    GError *error = NULL;
    g_autoptr(GBytes) content = file_read(path_join(simulation->root, file), &error);

    require(content, &error);

    const char *text = g_bytes_get_data(content, NULL);
    const char *found = strstr(text, marker);
    int line = 1;

    assert_non_null(found);
    for (; text < found; text++)
        line += *text == '\n';
    return line;
}

bool is_full_run(void)
{
    const char *full = g_getenv("OPTIM_TEST_FULL");

    return full && *full;
}
