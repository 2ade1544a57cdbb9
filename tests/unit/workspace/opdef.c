/* Finding msopgen operators, and reading their OpDefs. */
#include "tests/support/opening.h"

static void put_opdef(const char *folder, const char *file, const char *type, const char *body)
{
    put_file(
        internf("%s/op_host/%s.cpp", folder, file),
        internf("constexpr float SLOPE = 2.5e-1f;\n"
                "static const std::vector<ge::DataType> reals = {ge::DT_BF16, ge::DT_FLOAT};\n"
                "class %s : public OpDef {\n  explicit %s(const char *n) : OpDef(n) { %s }\n};",
                type, type, body));
    put_file(internf("%s/op_kernel/%s.cpp", folder, file),
             internf("extern \"C\" __global__ __aicore__ void %s(GM_ADDR x) {}", file));
}

static const char *dtypes_of(const GArray *parameters, int index)
{
    g_autoptr(GArray) names = NULL;

    EACH (const enum optim_dtype, dtype, AT(parameters, struct parameter, index)->dtypes)
        strings_add(&names, *dtype == OPTIM_DTYPE_COUNT ? "?" : dtype_names[*dtype]);
    return strings_join(names, " ");
}

static void it_goes_by_its_folder_its_type_or_its_kernel(void **state)
{
    static const char *const names[] = {"Gen", "ReLUCustom", "relu_custom"};

    (void)state;
    put_opdef("Gen", "relu_custom", "ReLUCustom", "");
    put_file("Gen/test/relu_custom_reference.py", "");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        open_op(".", names[i]);
        assert_string_equal(op.name, "Gen");
        assert_int_equal(op.recipe.layout, LAYOUT_OPDEF);
        assert_string_equal(op.recipe.name, "ReLUCustom");
        assert_strings(op.recipe.kernel.sources, "op_kernel/relu_custom.cpp");
        assert_string_equal(op.reference_file, "test/relu_custom_reference.py");
        assert_true(op_check_callable(&op, NULL));
    }
}

static void each_operator_of_a_project_gets_its_own_files_and_options(void **state)
{
    GError *error = NULL;

    (void)state;
    put_opdef("Gen", "add_custom", "AddCustom", "");
    put_opdef("Gen", "mul_custom", "MulCustom", "");
    put_file("Gen/op_kernel/CMakeLists.txt",
             "add_ops_compile_options(ALL OPTIONS -DBOTH)\n"
             "add_ops_compile_options(MulCustom OPTIONS --cce-auto-sync=off)\n");
    assert_false(try_open(".", "Gen", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "AddCustom, MulCustom");
    open_op(".", "MulCustom");
    assert_string_equal(op.name, "mul_custom");
    assert_strings(op.recipe.host.sources, "op_host/mul_custom.cpp");
    assert_true(op.recipe.auto_sync_off);
    open_op(".", "add_custom");
    assert_strings(op.recipe.kernel.sources, "op_kernel/add_custom.cpp");
    assert_strings(op.recipe.kernel.defines, "BOTH");
    assert_false(op.recipe.auto_sync_off);
}

static void an_operator_of_a_library_gets_what_is_shared_and_nothing_of_other_chips(void **state)
{
    (void)state;
    put_file("CMakeLists.txt",
             "project(ops)\nset(COMMON ${CMAKE_CURRENT_SOURCE_DIR}/src/common)\n");
    put_file("src/common/inc/log/say.h", "#include \"src/math/limits.h\"\n");
    put_file("src/math/limits.h", "");
    put_file("src/common/split.cpp", "#include \"log/say.h\"\n");
    put_opdef("src/math/abs", "abs", "Abs", "");
    put_file("src/math/abs/CMakeLists.txt", "target_sources(tiling PRIVATE ${COMMON}/split.cpp)\n");
    put_file("src/math/abs/op_host/arch22/tiling.cpp", "");
    put_file("src/math/abs/op_host/arch35/tiling.cpp", "");
    put_file("src/math/abs/op_host/aclnn_abs.cpp", "#include \"opdev/op_dfx.h\"\n");
    put_file("src/math/abs/op_kernel/abs_apt.cpp", "__global__ __aicore__ void abs(GM_ADDR x) {}");
    put_file("src/math/abs/op_kernel/a_arch35/abs.cpp",
             "__global__ __aicore__ void abs(GM_ADDR x) {}");
    open_op(".", "abs");
    assert_string_equal(project.root, playground_path("."));
    assert_strings(op.recipe.host.sources, "src/common/split.cpp src/math/abs/op_host/abs.cpp "
                                           "src/math/abs/op_host/arch22/tiling.cpp");
    assert_true(strings_contain(op.recipe.host.include_dirs, "src/common/inc"));
    assert_true(strings_contain(op.recipe.host.include_dirs, "."));
    assert_strings(op.recipe.kernel.sources, "src/math/abs/op_kernel/abs.cpp");
}

static void a_source_that_cmake_passes_over_is_left_out(void **state)
{
    (void)state;
    put_opdef(".", "f", "F", "");
    put_file("op_host/tiling.cpp", "int Tile(gert::TilingContext *context);");
    put_file("op_host/legacy.cc", "");
    open_op(".", "F");
    assert_strings(op.recipe.host.sources, "op_host/f.cpp op_host/legacy.cc op_host/tiling.cpp");
    put_file("CMakeLists.txt", "target_sources(optiling PRIVATE op_host/tiling.cpp)");
    open_op(".", "F");
    assert_strings(op.recipe.host.sources, "op_host/f.cpp op_host/tiling.cpp");
}

static void a_source_that_the_link_needs_is_found(void **state)
{
    (void)state;
    put_file("CMakeLists.txt", "project(ops)");
    put_file("common/inc/tiling/split.h", "int Split(int length);\nint Unused(void);");
    put_file("common/src/tiling/split.cpp", "int Split(int length) { return 1; }");
    put_opdef("abs", "abs", "AbsDef", "");
    shell("echo 'using Abs = AbsDef;' >> abs/op_host/abs.cpp");
    put_file("abs/op_host/tiling.cpp", "#include \"tiling/split.h\"\nint Newer(int);\n"
                                       "int Tile() { return Split(Newer(c->Size())); }");
    put_file("abs/op_host/a_arch35.cpp", "int Newer(int) { return 0; }");
    put_file("abs/op_host/b_arch35.cpp", "static int Size() { return 0; }");
    open_op(".", "Abs");
    assert_string_equal(op.schema.name, "Abs");
    assert_strings(op.recipe.host.sources, "abs/op_host/a_arch35.cpp abs/op_host/abs.cpp "
                                           "abs/op_host/tiling.cpp common/src/tiling/split.cpp");
}

static void the_schema_has_inputs_then_attributes_with_their_defaults(void **state)
{
    (void)state;
    put_opdef(".", "f", "F",
              "this->Attr(\"slope\").AttrType(OPTIONAL).Float(SLOPE);\n"
              "this->Input(\"x\").ParamType(REQUIRED).DataType(reals);\n"
              "// this->Input(\"old\");\n"
              "Input(\"more\").ParamType(DYNAMIC).DataType({ge::DT_INT4, ge::DT_INT32});\n"
              "this->Input(\"bias\").ParamType(OPTIONAL).Follow(\"x\");\n"
              "this->Output(\"x\").DataType(reals);\n"
              "this->Attr(\"axes\").ListInt({-1, 2}); this->Attr(\"k\").Int();\n"
              "this->Attr(\"to\").AttrType(OPTIONAL).Int(ge::DT_INT8);\n"
              "this->Attr(\"mode\").String(\"mean\"); this->Attr(\"keep\").Bool(true);");
    open_op(".", "F");
    assert_string_equal(op.schema.text,
                        "F(Tensor! x, Tensor[] more, Tensor? bias, float slope=2.5e-1, "
                        "int[] axes=[-1, 2], int k, int? to=None, str mode=\"mean\", "
                        "bool keep=True) -> (Tensor x)");
    assert_int_equal(op.schema.at.line, 3);
    assert_string_equal(dtypes_of(op.schema.parameters, 1), "? int32");
    assert_string_equal(dtypes_of(op.schema.parameters, 2), "bfloat16 float32");
    assert_string_equal(dtypes_of(op.schema.outputs, 0), "bfloat16 float32");
}

static void the_chips_own_configuration_wins_and_type_lists_combine(void **state)
{
    (void)state;
    put_opdef(".", "f", "F",
              "this->Input(\"x\").DataType({ge::DT_INT8});\n"
              "this->Input(\"index\").DataTypeList({ge::DT_INT32, ge::DT_INT64});\n"
              "OpAICoreConfig other; other.Input(\"x\").DataType({ge::DT_BOOL});\n"
              "OpAICoreConfig own; own.Input(\"x\").DataType(reals);\n"
              "own.ExtendCfgInfo(\"opFile.value\", \"fast\");\n"
              "this->AICore().AddConfig(\"ascend310p\", other).AddConfig(\"ascend910b\", own);");
    put_file("op_kernel/fast.cpp", "");
    open_op(".", "F");
    assert_int_equal(LENGTH(op.schema.parameters), 2);
    assert_string_equal(dtypes_of(op.schema.parameters, 0), "bfloat16 float32 bfloat16 float32");
    assert_string_equal(dtypes_of(op.schema.parameters, 1), "int32 int32 int64 int64");
    assert_strings(op.recipe.kernel.sources, "op_kernel/fast.cpp");
}

static void an_opdef_that_cannot_be_read_or_has_no_kernel_says_so(void **state)
{
    GError *error = NULL;

    (void)state;
    put_opdef("Gen", "f", "F", "");
    put_file("Gen/op_host/f.cpp", "UNARY_OPERATOR(F)\nOP_ADD(F);");
    open_op(".", "Gen");
    assert_false(op_check_callable(&op, &error));
    expect_error(&error, STATUS_UNSUPPORTED, 0, "that a macro writes");
    put_file("Gen/op_kernel/f.cpp", "void helper() {}");
    assert_false(try_open(".", "Gen", &error));
    expect_error(&error, STATUS_BAD_INPUT, 0, "no source in op_kernel has the kernel");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PLAYGROUND_TEST(it_goes_by_its_folder_its_type_or_its_kernel),
        PLAYGROUND_TEST(each_operator_of_a_project_gets_its_own_files_and_options),
        PLAYGROUND_TEST(an_operator_of_a_library_gets_what_is_shared_and_nothing_of_other_chips),
        PLAYGROUND_TEST(a_source_that_cmake_passes_over_is_left_out),
        PLAYGROUND_TEST(a_source_that_the_link_needs_is_found),
        PLAYGROUND_TEST(the_schema_has_inputs_then_attributes_with_their_defaults),
        PLAYGROUND_TEST(the_chips_own_configuration_wins_and_type_lists_combine),
        PLAYGROUND_TEST(an_opdef_that_cannot_be_read_or_has_no_kernel_says_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
