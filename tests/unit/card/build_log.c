/* A failed build on a card is put down to the right party, at the user's own file and line. */
#include "card/install/build_log.h"

#include "tests/support/playground.h"

#include <string.h>

#define TREE "/tmp/far/1/project"
#define KERNEL "ops/add/op_kernel/add.cpp"
#define HOST "ops/add/op_host/add.cpp"
#define VENDOR "/opt/cann/tikcpp/kernel_operator.h"

static const struct row {
    const char *text;
    enum status status;
    const char *file;
    int line;
    const char *words;
} rows[] = {
    {"\033[1m" TREE "/" KERNEL ":12:5: \033[0;1;31merror: \033[0muse of undeclared 'x'\r\n" TREE
     "/" HOST ":3:1: error: later\n",
     STATUS_BAD_INPUT, KERNEL, 12, "use of undeclared 'x'"},
    {TREE "/ops/add/op_kernel/../op_host/add.cpp:7:10: fatal error: a.h: No such file\n",
     STATUS_BAD_INPUT, HOST, 7, "a.h"},
    {"../" HOST ":8: error: from another folder \xff\n", STATUS_BAD_INPUT, HOST, 8, "another"},
    {"[ERROR] " TREE "/build_out/op_kernel/binary/src/add.cpp:9:2: error: in a copy\n",
     STATUS_BAD_INPUT, KERNEL, 9, "in a copy"},
    {TREE "/build/add.cpp:9:2: error: of either\n", STATUS_BAD_INPUT, NULL, 0, "of either"},
    {"In file included from " TREE "/" KERNEL ":1:\n" VENDOR ":90:3: error: static assertion\n" TREE
     "/" KERNEL ":31:9: note: in instantiation of function template\n",
     STATUS_BAD_INPUT, KERNEL, 31, "static assertion"},
    {TREE "/" KERNEL ":2:1: warning: unused\n" TREE "/" HOST ":40:9:   required from here\n" VENDOR
          ":90:3: error: no match\n",
     STATUS_BAD_INPUT, HOST, 40, "no match"},
    {"arch: command not found\nld: add.o: undefined reference to `launch_add'\n", STATUS_BAD_INPUT,
     NULL, 0, "launch_add"},
    {"CMake Error at CMakeLists.txt:14 (add_library):\n  Cannot find source file:\n\n    b.cpp\n\n",
     STATUS_BAD_INPUT, "CMakeLists.txt", 14, "Cannot find source file: b.cpp"},
    {"one\n\nmake: *** [all] Error 2\n", STATUS_BAD_INPUT, NULL, 0,
     "it ended. Its last lines:\none\nmake"},

    {TREE "/" HOST ":50:1: fatal error: error writing to a.s: No space left on device\n",
     STATUS_ENVIRONMENT, NULL, 0, "Free some space"},
    {"c++: fatal error: Killed signal terminated program cc1plus\n", STATUS_ENVIRONMENT, NULL, 0,
     "memory"},
    {"build.sh: line 80: cmake: command not found\n", STATUS_ENVIRONMENT, NULL, 0, "cmake"},
    {"ModuleNotFoundError: No module named 'pybind11'\nCMake Error at CMakeLists.txt:2 (message):\n"
     "  failed to run python\n",
     STATUS_ENVIRONMENT, NULL, 0, "pybind11"},
    {"build.sh: line 54: /set_env.sh: No such file or directory\n", STATUS_ENVIRONMENT, NULL, 0,
     "--cann"},
};

static void each_failure_names_its_party_and_its_place(void **state)
{
    g_autoptr(GArray) files = NULL;

    (void)state;
    strings_add(&files, "CMakeLists.txt");
    strings_add(&files, HOST);
    strings_add(&files, KERNEL);
    for (const struct row *row = rows; row < rows + G_N_ELEMENTS(rows); row++) {
        GError *error = NULL;

        assert_false(
            build_log_fail(&(struct build_log){row->text, TREE, files}, "it ended", &error));
        assert_ptr_equal(error_location(error).file, intern(row->file));
        expect_error(&error, row->status, row->line, row->words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failure_names_its_party_and_its_place),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
