/* Finding operators, their recipes and their design notes. */
#include "tests/support/opening.h"
#include "workspace/tree.h"

static void an_operator_is_found_from_anywhere_in_or_above_its_project(void **state)
{
    static const char *const ways[][2] = {
        {"repo/kernels", "add"},
        {"repo", "add"},
        {".", "add"},
        {"repo/kernels/csrc/ops/mul/op_host", "add"},
        {".", "repo/kernels/csrc/ops/add/"},
        {"repo/kernels/csrc/ops/add/op_kernel", "."},
        {"repo/kernels/csrc", "csrc/ops/add"},
        {"repo/kernels/.optim/tree", "add"},
        {"repo/kernels", "csrc/ops/add/op_kernel/add.cpp"},
    };

    (void)state;
    put_operator("repo/kernels", "add");
    put_operator("repo/kernels", "mul");
    put_operator("repo/kernels/build", "add");
    put_operator("repo/kernels/.optim/tree", "add");
    put_operator("repo/kernels/samples/nested", "add");
    shell("git init -q repo");
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        open_op(ways[i][0], ways[i][1]);
        assert_string_equal(project.root, playground_path("repo/kernels"));
        assert_string_equal(op.name, "add");
        assert_string_equal(op.cases_file, "csrc/ops/add/test/add_perf_cases.jsonl");
        assert_null(op.reference_file);
        assert_strings(op.recipe.registration, "csrc/register_add.cpp");
        assert_true(op_check_callable(&op, NULL));
    }
}

static void a_wrong_or_ambiguous_name_says_what_there_is(void **state)
{
    GError *error = NULL;

    (void)state;
    assert_false(try_open(".", "softmax", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "op_host/ and op_kernel/");
    put_operator("a", "softmax");
    put_operator("b", "softmax");
    assert_false(try_open("a", "sofmax", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "did you mean softmax?");
    assert_false(try_open("a", "conv", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "are softmax");
    assert_false(try_open(".", "softmax", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "a/csrc/ops/softmax, b/csrc/ops/softmax");
}

static void the_schema_is_matched_through_the_function_that_it_binds(void **state)
{
    (void)state;
    put_file("csrc/inv/op_host/host.cpp",
             "#define API \\\n  extern\nnamespace a::b {\nstruct S { int empty() { return 0; } };\n"
             "API auto sweep(at::Tensor x) -> at::Tensor { return x; }\n}\n");
    put_file("csrc/inv/op_kernel/k.cpp", "");
    put_file("csrc/inv/test/invert_reference.py", "");
    put_file("csrc/bind.cpp",
             "static at::Tensor wrap(at::Tensor x) { return a::b::sweep(x); }\n"
             "TORCH_LIBRARY(npu, m) {\n// m.def(\"invert(int old) -> ()\");\n"
             "#if 0\n m.def(\"invert(int older) -> ()\");\n#endif\n"
             "m.def(\n\"invert(Tensor x, \" /* ) */\n \"  str s=\\\"a\\\") -> Tensor\");\n"
             "m.def(\"other(Tensor x) -> Tensor\");\n"
             "m.impl(\"other\", [](at::Tensor x) { return at::empty(x.empty()); });\n"
             "m.impl(\"invert\", TORCH_FN(wrap));\n}\n");
    put_file("csrc/meta.cpp", "TORCH_LIBRARY_IMPL(npu, Meta, m) { m.impl(\"invert\", &shape); }");
    for (int by_schema = 0; by_schema < 2; by_schema++) {
        open_op(".", by_schema ? "invert" : "inv");
        assert_string_equal(op.name, "inv");
        assert_string_equal(op.recipe.name, "invert");
        assert_string_equal(op.schema.text, "invert(Tensor x, str s=\"a\") -> Tensor");
        assert_int_equal(op.schema.at.line, 8);
        assert_strings(op.recipe.registration, "csrc/bind.cpp");
        assert_string_equal(op.reference_file, "csrc/inv/test/invert_reference.py");
    }
}

static void an_operator_may_register_itself_and_stand_alone(void **state)
{
    (void)state;
    put_file("mine/op_kernel/k.cpp", "");
    put_file("mine/op_host/h.cpp",
             "void run(at::Tensor x) {}\n"
             "TORCH_LIBRARY(npu, m) { m.def(\"go(Tensor! x) -> ()\", &run); }");
    open_op("mine", "go");
    assert_string_equal(op.name, "mine");
    assert_string_equal(op.recipe.folder, ".");
    assert_strings(op.recipe.host.sources, "op_host/h.cpp");
    assert_int_equal(LENGTH(op.recipe.registration), 0);
    assert_string_equal(op.schema.name, "go");
}

static void each_operator_of_a_shared_folder_gets_only_its_own_files(void **state)
{
    GError *error = NULL;

    (void)state;
    put_file("csrc/pair/op_host/up.cpp",
             "#include \"aclrtlaunch_up_half.h\"\nvoid up() { Plan(); }");
    put_file("csrc/pair/op_host/down.cpp", "void down() { EXEC_KERNEL_CMD(down_kernel); }");
    put_file("csrc/pair/op_host/tiling/plan.cpp", "int Plan() { return 1; }");
    put_file("csrc/pair/op_kernel/a.cpp", "#include \"a.h\"\n#define D(T) \\\n"
                                          " __global__ __aicore__ void up_##T(GM_ADDR x) {}\n");
    put_file("csrc/pair/op_kernel/a.h", "");
    put_file("csrc/pair/op_kernel/b.cpp", "__global__ __aicore__ void down_kernel() {}");
    put_file("csrc/register.cpp", "TORCH_LIBRARY(npu, m) { m.def(\"up() -> ()\", up);"
                                  " m.def(\"down() -> ()\", down); }");
    assert_false(try_open(".", "pair", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "name one of up, down");
    open_op(".", "up");
    assert_string_equal(op.name, "up");
    assert_strings(op.recipe.host.sources,
                   "csrc/pair/op_host/tiling/plan.cpp csrc/pair/op_host/up.cpp");
    assert_strings(op.recipe.kernel.sources, "csrc/pair/op_kernel/a.cpp");
    assert_strings(op.recipe.kernel.headers, "csrc/pair/op_kernel/a.h");
    put_file("optim.yaml", "operators: {pair: {schema: down}}");
    open_op(".", "pair");
    assert_strings(op.recipe.host.sources, "csrc/pair/op_host/down.cpp");
    assert_strings(op.recipe.kernel.sources, "csrc/pair/op_kernel/b.cpp");
    assert_int_equal(LENGTH(op.recipe.kernel.headers), 0);
}

static void the_recipe_follows_cmake_and_then_the_settings(void **state)
{
    g_autoptr(GArray) changes = NULL;
    struct recipe copy;

    (void)state;
    put_operator("p", "add");
    shell("cd p; mkdir -p csrc/utils shared extra; cd csrc/ops/add/op_kernel; cp add.cpp "
          "add_old.cpp");
    put_file("p/CMakeLists.txt",
             "option(FAST \"\" ON)\noption(SLOW \"\" OFF)\nset(BASE ${PROJECT_SOURCE_DIR}/csrc)\n"
             "if(SLOW OR DEFINED ENV{HOME})\n add_compile_definitions(NO)\n"
             "elseif(NOT (SLOW) AND FAST)\n add_compile_definitions(YES _GLIBCXX_USE_CXX11_ABI=0)\n"
             "else()\n add_definitions(-DNEITHER)\nendif()\nadd_subdirectory(csrc)\n");
    put_file(
        "p/csrc/CMakeLists.txt",
        "#[[\nadd_definitions(-DCOMMENT)\n]]\nFILE(GLOB HOST ops/*/op_host/*.cpp)\n"
        "add_library(host SHARED ${HOST})\ntarget_compile_definitions(host PRIVATE H=1)\n"
        "function(kernel name)\n ascendc_library(${name} STATIC ${ARGN})\nendfunction()\n"
        "foreach(op mul add)\n list(APPEND K ${BASE}/ops/${op}/op_kernel/${op}.cpp)\nendforeach()\n"
        "kernel(other ops/sub/op_kernel/sub.cpp)\nascendc_compile_definitions(other PRIVATE -DX)\n"
        "kernel(ws ${K})\nascendc_compile_definitions(ws PRIVATE -DHAVE_WORKSPACE # -DNOT\n "
        "-DH=1)\n"
        "ascendc_compile_options(ws PRIVATE --cce-auto-sync=off)\n"
        "ascendc_include_directories(ws PRIVATE ../shared ${TORCH_DIR}/include)\n");
    put_file("p/optim.yaml", "operators: {add: {include_dirs: [extra], defines: [H=2]}}");
    open_op("p", "add");
    assert_strings(op.recipe.host.defines, "YES H=2");
    assert_strings(op.recipe.kernel.defines, "HAVE_WORKSPACE YES H=2");
    assert_strings(op.recipe.kernel.sources, "csrc/ops/add/op_kernel/add.cpp");
    assert_strings(
        op.recipe.kernel.include_dirs,
        "extra csrc/ops/add/op_kernel shared csrc/ops/add/op_host csrc/ops/add csrc/utils csrc");
    assert_true(op.recipe.auto_sync_off);

    g_autoptr(GBytes) content = g_bytes_new_static("\n", 1);
    struct file_change change = {"csrc/ops/add/op_host/more.cpp", content};
    APPEND(&changes, &change);
    assert_true(tree_overlay("overlay", "p", op.recipe.folder, changes, NULL));
    assert_true(op_recipe_in(&project, &op, "overlay", &copy, NULL));
    assert_strings(copy.host.sources, "csrc/ops/add/op_host/add.cpp csrc/ops/add/op_host/more.cpp");
    assert_strings(copy.kernel.defines, "HAVE_WORKSPACE YES H=2");
    assert_strings(copy.registration, "csrc/register_add.cpp");
    record_clear(&recipe_type, &copy);
}

static void settings_that_lead_nowhere_are_refused(void **state)
{
    static const char *const bad[][2] = {
        {"sofmax: {defines: [A]}", "did you mean softmax?"},
        {"softmax: {schema: other}", "no m.def"},
        {"softmax: {reference: none.py}", "none.py, which is not there"},
    };
    GError *error = NULL;

    (void)state;
    put_operator(".", "softmax");
    put_operator(".", "softmin");
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        put_file("optim.yaml", internf("operators:\n  softmin: {}\n  %s\n", bad[i][0]));
        assert_false(try_open(".", "softmax", &error));
        expect_error(&error, STATUS_BAD_INPUT, 3, bad[i][1]);
    }
}

static void what_cannot_be_called_can_still_be_read(void **state)
{
    GError *error = NULL;

    (void)state;
    put_operator("p", "add");
    path_remove("p/csrc/register_add.cpp");
    open_op("p", "add");
    assert_null(op.schema.name);
    assert_false(op_check_callable(&op, &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "not registered");
}

static void design_notes_are_read_in_chinese(void **state)
{
    (void)state;
    put_operator(".", "add");
    put_file("csrc/ops/add/design.md",
             "# 设计\r\n**算子类型**：按行归约（非逐元素）\r\n```\r\n# 核间切分\r\n```\r\n"
             "### 3.2 Block级Tiling（核间切分）\r\n**要点**:\r\n1. "
             "每个核处理若干整行。余数给前面的核。\r\n"
             "### 其他\r\n- **UB级Tiling**: 每次一行\r\n\r\n取 `BUFFER_NUM = 2`\r\n\r\n"
             "| Buffer名称 | 大小(字节) | 用途 | 数量 | 总大小 |\r\n|--|--|--|--|--|\r\n"
             "| `rows` | n * 2 | 输入 | BUFFER_NUM | 4n |\r\n| wide (仅fp16) | n * 4 | 中间值 | 1 "
             "| 4n |\r\n"
             "| **总计** | - | - | - | 8n |\r\n");
    for (int in_gbk = 0; in_gbk < 2; in_gbk++) {
        open_op(".", "add");
        assert_string_equal(op.design.operator_type, "row");
        assert_string_equal(op.design.core_tiling, "每个核处理若干整行。");
        assert_string_equal(op.design.ub_tiling, "每次一行");
        assert_int_equal(LENGTH(op.design.buffers), 2);

        const struct planned_buffer *buffers = array_begin(op.design.buffers);
        assert_string_equal(buffers[0].name, "rows");
        assert_string_equal(buffers[0].size, "n * 2");
        assert_int_equal(buffers[0].slots, 2);
        assert_int_equal(buffers[0].line, 16);
        assert_string_equal(buffers[1].name, "wide");

        g_autofree char *gbk =
            g_convert(file_text(op.design.file), -1, "GBK", "UTF-8", NULL, NULL, NULL);
        if (gbk)
            put_file(op.design.file, gbk);
    }
}

static void design_notes_are_read_in_english_and_never_guessed(void **state)
{
    (void)state;
    put_operator(".", "add");
    put_file("csrc/ops/add/design.md", "## Operator type\nElement-wise.\n## Inter-core split\n"
                                       "Equal shares of 0.5 KiB. The last is shorter.\n");
    open_op(".", "add");
    assert_string_equal(op.design.operator_type, "elementwise");
    assert_string_equal(op.design.core_tiling, "Equal shares of 0.5 KiB.");
    assert_null(op.design.ub_tiling);
    put_file("csrc/ops/add/design.md", "Operator type: elementwise / reduction / other\n");
    open_op(".", "add");
    assert_null(op.design.operator_type);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(an_operator_is_found_from_anywhere_in_or_above_its_project),
        PLAYGROUND_TEST(a_wrong_or_ambiguous_name_says_what_there_is),
        PLAYGROUND_TEST(the_schema_is_matched_through_the_function_that_it_binds),
        PLAYGROUND_TEST(an_operator_may_register_itself_and_stand_alone),
        PLAYGROUND_TEST(each_operator_of_a_shared_folder_gets_only_its_own_files),
        PLAYGROUND_TEST(the_recipe_follows_cmake_and_then_the_settings),
        PLAYGROUND_TEST(settings_that_lead_nowhere_are_refused),
        PLAYGROUND_TEST(what_cannot_be_called_can_still_be_read),
        PLAYGROUND_TEST(design_notes_are_read_in_chinese),
        PLAYGROUND_TEST(design_notes_are_read_in_english_and_never_guessed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
