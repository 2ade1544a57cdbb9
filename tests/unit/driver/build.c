/* Building operators: what runs is always the code that is on disk, wherever that is. */
#include "base/files.h"
#include "simulator/driver/program.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

/* An operator that returns VALUE, after `preamble`. */
#define KERNEL(preamble)                                                                           \
    "#include \"kernel_operator.h\"\n" preamble "\n"                                               \
    "extern \"C\" __global__ __aicore__ void tell(GM_ADDR y) { *(__gm__ int *)y = VALUE; }\n"
#define HOST(body)                                                                                 \
    "#include \"aclrtlaunch_tell.h\"\n#include \"fixture.h\"\n"                                    \
    "at::Tensor tell(const at::Tensor &x) { auto y = at::empty_like(x); " body " return y; }\n"
#define LAUNCHING_HOST HOST("LAUNCH(tell, 1, y);")
#define REGISTRATION "REGISTER(\"op(Tensor x) -> Tensor\", tell)\n"

static struct simulation *telling(const char *kernel)
{
    return simulation_of_sources(kernel, LAUNCHING_HOST REGISTRATION);
}

static int built_value(struct simulation *simulation)
{
    assert_clean(SIMULATE(simulation_built(simulation), ARRAY(OPTIM_INT32, &(int){0}, 1)));
    return *(const int *)simulate_result(simulation, 0);
}

static void an_edit_to_a_source_a_header_or_a_define_is_never_missed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = telling(KERNEL("#include \"outer.h\""));

    simulation_write(op, "op_kernel/outer.h", "# /* spelt oddly */ inc\\\nlude \"../inner.h\"");
    simulation_write(op, "inner.h", "#ifndef VALUE\n#define VALUE 1\n#endif");
    assert_int_equal(built_value(op), 1);

    const char *host = op->program->libraries[SIDE_HOST];
    simulation_write(op, "inner.h", "#ifndef VALUE\n#define VALUE 2\n#endif");
    assert_int_equal(built_value(op), 2);
    strings_add(&op->recipe.kernel.defines, "VALUE=3");
    assert_int_equal(built_value(op), 3);
    simulation_write(op, "op_kernel/op.cpp", KERNEL("#undef VALUE\n#define VALUE 4"));
    assert_int_equal(built_value(op), 4);
    assert_string_equal(op->program->libraries[SIDE_HOST], host);
}

static void a_new_header_that_hides_another_is_noticed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = telling(KERNEL("#include \"value.h\""));

    words_add(&op->recipe.kernel.include_dirs, "first", "second", NULL);
    simulation_write(op, "second/value.h", "#ifndef VALUE\n#define VALUE 1\n#endif");
    assert_int_equal(built_value(op), 1);
    simulation_write(op, "first/value.h", "#ifndef VALUE\n#define VALUE 2\n#endif");
    assert_int_equal(built_value(op), 2);
    /* Only the simulator's own headers include this one. */
    simulation_write(op, "second/stdint.h", "#define VALUE 3\n#include_next <stdint.h>");
    assert_int_equal(built_value(op), 3);
}

static void headers_named_by_macros_or_only_asked_about_are_noticed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = telling(
        KERNEL("#if __has_include(\"公共.h\")\n#define VALUE 2\n#else\n#define VALUE 1\n#endif"));

    assert_int_equal(built_value(op), 1);
    simulation_write(op, "op_kernel/公共.h", "#define VALUE 3");
    assert_int_equal(built_value(op), 2);
    simulation_write(op, "op_kernel/op.cpp", KERNEL("#define IT \"公共.h\"\n#include IT"));
    assert_int_equal(built_value(op), 3);
    simulation_write(op, "op_kernel/公共.h", "#define VALUE 4");
    assert_int_equal(built_value(op), 4);
}

static void a_damaged_library_is_built_again(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = simulation_built(telling(KERNEL("#define VALUE 77")));

    assert_int_equal(truncate(op->program->libraries[SIDE_KERNEL], 100), 0);
    assert_int_equal(built_value(op), 77);
}

static void a_tree_of_links_elsewhere_shares_the_cache(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = simulation_built(telling(KERNEL("#define VALUE 5")));
    struct program first = *op->program;
    const char *links = path_join(op->scratch, "别处 with spaces");

    assert_true(folder_create(links, NULL));
    assert_int_equal(symlink("../project/op_kernel", path_join(links, "op_kernel")), 0);
    assert_int_equal(symlink("../project/op_host", path_join(links, "op_host")), 0);
    op->fallback_root = op->root;
    op->root = links;
    assert_int_equal(built_value(op), 5);
    assert_string_equal(op->program->libraries[SIDE_KERNEL], first.libraries[SIDE_KERNEL]);
    assert_string_equal(op->program->libraries[SIDE_HOST], first.libraries[SIDE_HOST]);
}

static void faults_name_chinese_files_and_borrowed_headers_from_the_root(void **state)
{
    g_autoptr(Simulation) op = telling("");

    op->compiler = *state;
    op->fallback_root = path_join(op->scratch, "原 项目");
    assert_true(file_write_text(path_join(op->fallback_root, "公共/读.h"),
                                "\ninline int Read(GM_ADDR y) { return ((int *)y)[1000]; }", NULL));
    assert_true(folder_create(path_join(op->fallback_root, "内 核"), NULL));
    simulation_write(op, "内 核/算子.cpp",
                     KERNEL("#include \"../公共/读.h\"\n#define VALUE Read(y)"));
    *AT(op->recipe.kernel.sources, const char *, 0) = intern("内 核/算子.cpp");

    const struct fault *fault = assert_fault(
        SIMULATE(simulation_built(op), ARRAY(OPTIM_INT32, &(int){0}, 1)), FAULT_OUT_OF_BOUNDS);
    assert_string_equal(fault->at.file, "公共/读.h");
    assert_int_equal(fault->at.line, 2);
}

static void operators_that_are_registered_but_not_built_do_no_harm(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = simulation_of_sources(KERNEL("#define VALUE 5"), LAUNCHING_HOST);

    simulation_write(
        op, "register.cpp",
        "#include \"fixture.h\"\n"
        "at::Tensor tell(const at::Tensor &), other(const at::Tensor &);\n" REGISTRATION
        "TORCH_LIBRARY_IMPL(more, PrivateUse1, m) { m.impl(\"other\", other); }");
    strings_add(&op->recipe.registration, "register.cpp");
    assert_int_equal(built_value(op), 5);

    /* Calling one is an error, at its registration. */
    g_autoptr(GError) error = NULL;
    op->recipe.name = intern("other");
    assert_false(program_run(simulation_built(op)->program, &op->request, &(struct call){0}, 1,
                             &(struct outcome){0}, &error));
    assert_int_equal(error_status(error), STATUS_BAD_INPUT);
    assert_string_equal(error_location(error).file, "register.cpp");
    assert_int_equal(error_location(error).line, 4);
}

static void arguments_reach_the_kernel_as_the_vendors_stubs_pass_them(void **state)
{
    g_autoptr(Simulation) op = simulation_of_folder(SOURCE_DIR "/tests/fixtures/driver/arguments");
    const float expected[] = {-3, 0.5F, 7, 1.5F, 2, 11, 16 << 20, 32};

    op->compiler = *state;
    words_add(&op->recipe.kernel.defines, "HAVE_WORKSPACE", "HAVE_TILING", NULL);
    assert_clean(SIMULATE(simulation_built(op), ARRAY(OPTIM_FLOAT32, (float[8]){0}, 8)));
    assert_memory_equal(simulate_result(op, 0), expected, sizeof expected);
}

static void knobs_reach_host_and_kernel_and_tell_programs_apart(void **state)
{
    g_autoptr(Simulation) op = simulation_of_sources(
        KERNEL("const int VALUE = OPTIM_KNOB(0);"),
        HOST("LAUNCH(tell, 1, y); y = y.repeat({OPTIM_KNOB(1)});") REGISTRATION);
    const char *digests[2];

    op->compiler = *state;
    for (int i = 0; i < 2; i++) {
        op->knobs = (struct build_knobs){2, {40 + i, 2 + i}};
        assert_int_equal(built_value(op), 40 + i);
        assert_int_equal(shape_elements(simulate_tensor(op, 0)->shape), 2 + i);
        digests[i] = program_digest(op->program);
    }
    assert_string_not_equal(digests[0], digests[1]);
}

static void host_code_may_use_cpp20_and_any_header_that_torch_brings(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = simulation_of_sources(
        KERNEL("#define VALUE 5"),
        HOST("std::map<int, int> cores{{5, 1}}; if (cores.contains(5)) LAUNCH(tell, 1, y);")
            REGISTRATION);

    op->compiler = "g++";
    assert_int_equal(built_value(op), 5);
}

static void an_edit_that_only_one_dialect_reads_is_never_missed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op = simulation_of_sources(
        KERNEL("#define VALUE 5"), "#define IT \"copies.h\"\n#include IT\n" HOST(
                                       "LAUNCH(tell, 1, y); y = y.repeat({COPIES});") REGISTRATION);

    op->compiler = "g++";
    for (int copies = 2; copies <= 3; copies++) {
        simulation_write(op, "op_host/copies.h",
                         internf("#if __cplusplus < 202002L\n#define COPIES %d\n"
                                 "#else\n#define COPIES 1\n#endif",
                                 copies));
        assert_int_equal(built_value(op), 5);

        int64_t made = shape_elements(simulate_tensor(op, 0)->shape);
        assert_true(made == copies || made == 1);
    }
}

static void a_kernel_may_call_the_c_library(void **state G_GNUC_UNUSED)
{
    g_autoptr(Simulation) op =
        telling(KERNEL("extern \"C\" int atoi(const char *);\n#define VALUE atoi(\"5\")"));

    assert_int_equal(built_value(op), 5);
}

static void a_missing_compiler_says_what_to_install(void **state G_GNUC_UNUSED)
{
    static const char *const compilers[] = {"/nowhere/c++", "false", "true"};

    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autoptr(GError) error = NULL;

        assert_null(toolchain_open(compilers[i], &error));
        assert_int_equal(error_status(error), STATUS_ENVIRONMENT);
        assert_non_null(strstr(error->message, "apt install g++"));
    }
}

/* Builds with a compiler that first runs the shell command `before`, except when it is probed. */
static GError *error_of_odd_compiler(const char *before, double timeout_s)
{
    g_autoptr(Simulation) op = telling(KERNEL("#define VALUE 5"));
    const char *script = path_join(op->scratch, "compiler");
    struct build_request request = {&op->recipe, op->root, .jobs = 1, .timeout_s = timeout_s};
    GError *error = NULL;

    assert_true(
        file_write_text(script, internf("[ \"$3\" = -v ] || %s\nexec c++ \"$@\"\n", before), NULL));

    g_autoptr(Toolchain) toolchain = toolchain_open(internf("sh '%s'", script), NULL);
    assert_non_null(toolchain);
    assert_null(program_build(toolchain, &request, &error));
    assert_int_equal(error_status(error), STATUS_ENVIRONMENT);
    return error;
}

static void a_compiler_that_hangs_is_stopped(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = error_of_odd_compiler("sleep 60", 0.1);

    assert_non_null(strstr(error->message, "did not finish"));
}

static void a_source_edited_during_the_build_is_not_cached(void **state G_GNUC_UNUSED)
{
    g_autoptr(GError) error = error_of_odd_compiler("echo >> op_kernel/op.cpp", 0);

    assert_non_null(strstr(error->message, "changed while"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_to_a_source_a_header_or_a_define_is_never_missed),
        cmocka_unit_test(a_new_header_that_hides_another_is_noticed),
        cmocka_unit_test(headers_named_by_macros_or_only_asked_about_are_noticed),
        cmocka_unit_test(a_damaged_library_is_built_again),
        cmocka_unit_test(a_tree_of_links_elsewhere_shares_the_cache),
        WITH_EACH_COMPILER(faults_name_chinese_files_and_borrowed_headers_from_the_root),
        cmocka_unit_test(operators_that_are_registered_but_not_built_do_no_harm),
        WITH_EACH_COMPILER(arguments_reach_the_kernel_as_the_vendors_stubs_pass_them),
        WITH_EACH_COMPILER(knobs_reach_host_and_kernel_and_tell_programs_apart),
        cmocka_unit_test(host_code_may_use_cpp20_and_any_header_that_torch_brings),
        cmocka_unit_test(an_edit_that_only_one_dialect_reads_is_never_missed),
        cmocka_unit_test(a_kernel_may_call_the_c_library),
        cmocka_unit_test(a_missing_compiler_says_what_to_install),
        cmocka_unit_test(a_compiler_that_hangs_is_stopped),
        cmocka_unit_test(a_source_edited_during_the_build_is_not_cached),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
