/* Listing a project's operators, and opening what is no whole operator. */
#include "workspace/inventory.h"

#include "tests/support/playground.h"

#define KERNEL(name) "__global__ __aicore__ void " name "() {}\n"

static void put_project(void)
{
    put_operator(".", "add");
    put_file("csrc/pair/op_host/a.cpp", "void up() { EXEC_KERNEL_CMD(ka, 1); }\n");
    put_file("csrc/pair/op_host/b.cpp", "void down() { EXEC_KERNEL_CMD(kb, 1); }\n");
    put_file("csrc/pair/op_kernel/ka.cpp", KERNEL("ka"));
    put_file("csrc/pair/op_kernel/kb.cpp", KERNEL("kb"));
    put_file(
        "csrc/pair.cpp",
        "TORCH_LIBRARY(npu, m) { m.def(\"up() -> ()\", up); m.def(\"down() -> ()\", down); }\n");
    put_file("csrc/loose/one.cpp", "#include \"one.h\"\n" KERNEL("one"));
    put_file("csrc/loose/one.h", "");
    put_file("csrc/loose/two.cpp", KERNEL("two"));
    put_file("demo/main.asc", KERNEL("k") "int main() { k<<<1>>>(); }\n");
    put_file("cuda/k.cpp", "__global__ void k() {}\n");
    put_file("build/copy.cpp", KERNEL("copy"));
}

/* Its name and its kernel's files, with a star if it can only be read. */
static const char *opened(const char *path)
{
    struct project project;
    struct op op;
    const char *told = "refused";

    if (project_open_source(&project, &op, ".", path, NULL))
        told = internf("%s%s %s", op.name, op.is_source_only ? "*" : "",
                       strings_join(op.recipe.kernel.sources, " "));
    op_clear(&op);
    project_clear(&project);
    return told;
}

static void every_operator_is_listed_by_a_path_that_opens(void **state G_GNUC_UNUSED)
{
    put_project();
    g_autoptr(GArray) all = project_list_operators(".");
    g_autoptr(GArray) below = project_list_operators("csrc/loose");

    assert_strings(
        all, "csrc/loose/one.cpp csrc/loose/two.cpp csrc/ops/add csrc/pair/down csrc/pair/up demo");
    assert_strings(below, "one.cpp two.cpp");
    EACH (const char *, path, all)
        assert_string_not_equal(opened(*path), "refused");
    assert_null(project_list_operators("cuda"));
}

static void a_kernel_file_stands_for_its_operator_or_for_itself(void **state G_GNUC_UNUSED)
{
    put_project();
    assert_string_equal(opened("csrc/pair/op_kernel/kb.cpp"), "down csrc/pair/op_kernel/kb.cpp");
    assert_string_equal(opened("csrc/pair/up"), "up csrc/pair/op_kernel/ka.cpp");
    assert_string_equal(opened("csrc/loose/one.cpp"), "one* csrc/loose/one.cpp");
    assert_string_equal(opened("csrc/pair"),
                        "pair* csrc/pair/op_kernel/ka.cpp csrc/pair/op_kernel/kb.cpp");
    assert_string_equal(opened("cuda"), "refused");
    put_file("optim.yaml", "no_such_key: 1\n");
    assert_string_equal(opened("csrc/loose/one.cpp"), "refused");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(every_operator_is_listed_by_a_path_that_opens),
        PLAYGROUND_TEST(a_kernel_file_stands_for_its_operator_or_for_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
