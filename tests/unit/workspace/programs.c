/* Finding stand-alone programs, their sources, their options and their scripts. */
#include "tests/support/playground.h"

#include <string.h>

#define KERNEL "__global__ __aicore__ void k() {}\nvoid start() { k<<<1>>>(); }\n"
#define MAIN "int main() { start(); }\n"

static struct project project;
static struct op op;

/* The error's message, or NULL. */
static const char *open_program(const char *name)
{
    g_autoptr(GError) error = NULL;

    project_clear(&project);
    op_clear(&op);
    return project_open(&project, &op, ".", name, &error) ? NULL : intern(error->message);
}

static void cmake_says_which_sources_and_options_are_the_programs(void **state G_GNUC_UNUSED)
{
    put_file(
        "demo/CMakeLists.txt",
        "add_library(far STATIC lib/far.cpp)\n"
        "add_library(near STATIC lib/near.asc)\n"
        "add_library(unused STATIC unused.asc)\n"
        "target_link_libraries(near far m)\n"
        "target_compile_options(near PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-DA --cce-auto-sync=off>)\n"
        "add_executable(demo main.cpp)\n"
        "target_link_libraries(demo PRIVATE near)\n"
        "set(RUN_MODE cpu CACHE STRING \"\")\n"
        "if(RUN_MODE STREQUAL cpu)\n add_definitions(-DASCENDC_CPU_DEBUG)\nendif()\n");
    put_file("demo/main.cpp", "extern \"C\" __global__ __aicore__ void k();\n" MAIN);
    put_file("demo/lib/near.asc", KERNEL);
    put_file("demo/lib/far.cpp", "");
    put_file("demo/unused.asc", KERNEL);
    for (int by_file = 0; by_file < 2; by_file++) {
        assert_null(open_program(by_file ? "demo/lib/near.asc" : "demo"));
        assert_string_equal(op.name, "demo");
        assert_int_equal(op.recipe.layout, LAYOUT_PROGRAM);
        assert_strings(op.recipe.kernel.sources, "lib/near.asc");
        assert_strings(op.recipe.host.sources, "lib/far.cpp main.cpp");
        assert_strings(op.recipe.host.defines, "A");
        assert_true(op.recipe.auto_sync_off);
    }
}

static void of_several_programs_in_a_folder_one_must_be_named(void **state G_GNUC_UNUSED)
{
    put_file("demos/a.asc", KERNEL MAIN);
    put_file("demos/b.cpp", MAIN);
    put_file("demos/shared.cpp", KERNEL);
    assert_non_null(strstr(open_program("demos"), "name one of a.asc, b.cpp"));
    assert_null(open_program("demos/a.asc"));
    assert_string_equal(op.name, "a");
    assert_strings(op.recipe.kernel.sources, "a.asc");
    assert_null(open_program("demos/b.cpp"));
    assert_strings(op.recipe.kernel.sources, "shared.cpp");
    assert_strings(op.recipe.host.sources, "b.cpp");
}

static void a_program_needs_both_a_kernel_and_a_main(void **state G_GNUC_UNUSED)
{
    put_file("library/k.asc", KERNEL "// int main() {}\n");
    put_file("tool/main.cpp", MAIN);
    assert_non_null(strstr(open_program("library"), "no source in it has a main()"));
    assert_non_null(strstr(open_program("tool"), "there is no operator"));
}

static void the_readme_gives_what_cmake_leaves_open(void **state G_GNUC_UNUSED)
{
    put_file("demo/CMakeLists.txt", "set(SIZE 8 CACHE STRING \"\")\n"
                                    "add_executable(go demo.asc)\n"
                                    "add_definitions(-DN=${SIZE} -DWAY=${MODE})\n");
    put_file("demo/demo.asc", KERNEL MAIN);
    put_file("demo/scripts/gen_data.py", "");
    put_file("demo/scripts/verify_result.py", "");
    put_file("demo/README.md",
             "Install cmake first.\n"
             "  MODE=2\n  SIZE=64\n"
             "  cmake .. -DMODE=$MODE -DSIZE=$SIZE;make\n"
             "  python3 ../scripts/gen_data.py -n=${SIZE} --who $USER -m $MODE # c\n"
             "  ./go 'a b' 2>log\n"
             "  python3 ../scripts/verify_result.py out.bin && echo done\n");
    assert_null(open_program("demo"));
    assert_strings(op.recipe.kernel.defines, "N=8 WAY=2");
    assert_string_equal(op.plan.prepare.path, "scripts/gen_data.py");
    assert_strings(op.plan.prepare.arguments, "-n=8 -m 2");
    assert_strings(op.plan.check.arguments, "out.bin");
    assert_int_equal(LENGTH(op.plan.arguments), 1);
    assert_string_equal(op.plan.run_folder, "build");
}

static void settings_come_before_the_conventions(void **state G_GNUC_UNUSED)
{
    put_file("demo/demo.asc", KERNEL MAIN);
    put_file("demo/gen_golden.py", "p.add_argument('-caseNum')\np.add_argument('-other')\n");
    put_file("demo/check.py", "");
    put_file("optim.yaml", "operators: {demo: {defines: [CASE_NUM=4], check: []}}");
    assert_null(open_program("demo"));
    assert_strings(op.plan.prepare.arguments, "-caseNum=4");
    assert_null(op.plan.check.path);
    put_file("optim.yaml", "operators: {demo: {prepare: demo/check.py -x 1}}");
    assert_null(open_program("demo"));
    assert_string_equal(op.plan.prepare.path, "demo/check.py");
    assert_strings(op.plan.prepare.arguments, "-x 1");
    put_file("optim.yaml", "operators: {demo: {check: [check.py]}}");
    assert_non_null(strstr(open_program("demo"), "from the project root"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(cmake_says_which_sources_and_options_are_the_programs),
        PLAYGROUND_TEST(of_several_programs_in_a_folder_one_must_be_named),
        PLAYGROUND_TEST(a_program_needs_both_a_kernel_and_a_main),
        PLAYGROUND_TEST(the_readme_gives_what_cmake_leaves_open),
        PLAYGROUND_TEST(settings_come_before_the_conventions),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
