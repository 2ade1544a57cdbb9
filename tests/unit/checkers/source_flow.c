/* Values are followed from host to kernel, and nothing is claimed that may be false. */
#include "checkers/source/flow.h"
#include "tests/support/sources.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { NONE = -999 };

static const struct syntax *asked(const struct source_model *model, size_t index)
{
    return syntax_argument(source_calls(model, "Ask").items[0], index);
}

static int64_t constant_of(const struct syntax *expression)
{
    int64_t value;

    return flow_constant(expression, &value) ? value : NONE;
}

static void facts_about_integers_are_exact_or_absent(void **state)
{
    (void)state;
    static const struct {
        const char *code;
        int64_t constant, bound;
        bool is_multiple_of_16;
    } rows[] = {
        {"Ask(TILE / sizeof(float) + 0x10);", 272, 272, true},
        {"Ask(2 * SUM);", 5, 5, false},
        {"Ask(Up(17, 16) + Up(1, 2));", 34, 34, false},
        {"uint8_t x = 257; Ask(x);", 1, 1, false},
        {"float x = 3; Ask(x / 2 * 2);", NONE, NONE, false},
        {"Ask(1 / 0 + (1L << 62) * 4);", NONE, NONE, false},
        {"int x = 3; x = 32; Ask(x); x = 5;", 32, 32, true},
        {"int x = 32; if (n) x = 48; Ask(x);", NONE, 48, true},
        {"int x = 32; while (n) { Ask(x); x = 5; }", NONE, 32, false},
        {"int x = 32; switch (n) { case 1: x = 5; case 2: Ask(x); }", NONE, 32, false},
        {"int x = 32; Bump(x); Ask(x);", NONE, NONE, false},
        {"int x = 32; int *p = &x; x = 16; *p = 1; Ask(x);", NONE, NONE, false},
        {"int x = 32; auto set = [&] { x = 1; }; x = 16; set(); Ask(x);", NONE, 16, false},
        {"int x = 32; x @= 1; Ask(x);", NONE, NONE, false},
        {"if (n) n = 32; Ask(n);", NONE, NONE, false},
        {"Ask((n + 15) / 16 * 16);", NONE, NONE, true},
        {"Ask((n + 7) / 8 * 8);", NONE, NONE, false},
        {"Ask(Up(n, 32) + (n & ~15) + (n >> 4 << 4) + (n - n % 16));", NONE, NONE, true},
        {"for (int i = 0; i < n; i += 32) Ask(i);", NONE, NONE, true},
        {"for (int i = 0; i < n; i += 8) Ask(i);", NONE, NONE, false},
        {"int x = 16; while (n) x /= 2; Ask(2 * x);", NONE, NONE, false},
        {"Ask(std::min<int>(n, 8) * 2);", NONE, 16, false},
        {"Ask(n > 8 ? 8 : n);", NONE, 8, false},
        {"Ask(n > 8 ? n : 8);", NONE, NONE, false},
        {"int x = n; if (x > 8) { x = 8; } Ask(x);", NONE, 8, false},
        {"int x = 160 * 0.9; Ask(x);", NONE, NONE, false},
        {"float share = n; Ask((int)(share * 16));", NONE, NONE, false},
        {"Ask((int)(n * 0.9) * 16);", NONE, NONE, true},
        {"static int x = 0; Ask(x); x++;", NONE, NONE, false},
        {"int x = 32; again: Ask(x); x = 5; goto again;", NONE, 32, false},
        {"int x = 32; auto bump = [](auto &v) { v++; }; bump(x); Ask(x);", NONE, NONE, false},
        {"int x = n; if (x < 8) x = 8; Ask(x);", NONE, NONE, false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(SourceModel) model =
            sources_parse("", internf("#define TILE (1 << 10)\n"
                                      "#define SUM 1 + 3\n"
                                      "int Up(int a, int b) { return (a + b - 1) / b * b; }\n"
                                      "void Bump(int &v) { v++; }\n"
                                      "void f(int n) { %s }\n",
                                      rows[i].code));
        int64_t bound = NONE;

        flow_upper_bound(asked(model, 0), &bound);
        if (constant_of(asked(model, 0)) != rows[i].constant || bound != rows[i].bound ||
            flow_is_multiple(asked(model, 0), 16) != rows[i].is_multiple_of_16)
            fail_msg("wrong facts for: %s", rows[i].code);
    }
}

/* Each row is a host and a kernel, in which a reader that missed something would answer 8. */
static void what_is_not_followed_leaves_a_value_unknown(void **state)
{
    (void)state;
#define BASE "struct B { int n = 8; void Set(int v) { Ask(n + v); } void Own() { Set(0); } };\n"
#define OPEN(code) BASE "template <class P> struct D : P { void f() { " code " } };"
#define EITHER(first, other) "\n#if ORIG_DTYPE_X == DT_FLOAT\n" first "\n#else\n" other "\n#endif\n"
    static const char *const rows[][2] = {
        {"", OPEN("this->n = 4;")},
        {"", OPEN("this->Set(4);")},
        {"", OPEN("(*this).n++;")},
        {"", BASE "template <class T> void f(T &t) { t.n = 4; }"},
        {"", BASE "using A = B; struct D : A { void f() { n = 4; } };"},
        {"", BASE "struct D : B { using A = B; void f() { A::Set(4); } };"},
        {"", BASE "void f(GM_ADDR t) { auto b = (B *)t; }"},
        {"",
         "template <class T> struct C { static const int N = 8; };\n"
         "template <> struct C<half> { static const int N = 4; }; void f() { Ask(C<half>::N); }"},
        {"", "template <int N> struct C { static void f() { Ask(N); } }; C<8> c;\n"
             "void g() { C<4>::f(); }"},
        {"", "namespace a { const int N = 8; } namespace b { const int N = 4; }\n"
             "using namespace b; void f() { Ask(N); }"},
        {"", "template <class T> void f() { Ask((T)17 / 2); } void g() { f<float>(); }"},
        {"", "void f(int n) { Ask(n); } void g() { f(8); Later(f); }"},
        {"", "int n; void f() { Ask(n); } void g() { n = 8; }"},
        {"", "void f() { int n = 8;" EITHER("", "n = 4;") "Ask(n); }"},
        {"", "void f(int n) { Ask(n); } void g() {" EITHER("f(8);", "f(4);") "}"},
        {"", EITHER("const int N = 8;", "const int N = 4;") "void f() { Ask(N); }"},
        {"", EITHER("#define N 8", "#define N 4") "void f() { Ask(N); }"},
        {"struct B { virtual int N() { return 8; } void f() { Ask(N()); } };\n"
         "struct D : B { int N() override { return 4; } };",
         ""},
        {"void f() { int n = 8; GetConstInt(context, 1, n); Ask(n); }", ""},
        {"struct Tiling { int n; }; void f(Tiling *t) { if (big) t->n = 8; }",
         "struct Tiling { int n; }; void f(Tiling *t) { Ask(t->n); }"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(SourceModel) model = sources_parse(rows[i][0], rows[i][1]);

        if (constant_of(asked(model, 0)) != NONE)
            fail_msg("a constant in: %s %s", rows[i][0], rows[i][1]);
    }
    g_autoptr(SourceModel) open = sources_parse("", OPEN("this->Own();"));

    assert_int_equal(constant_of(asked(open, 0)), 8);
    assert_int_equal(LENGTH(source_gaps(open)), 1);
}

static void every_style_of_launch_carries_values_to_the_kernel(void **state)
{
    (void)state;
    static const char *const launches[] = {"EXEC_KERNEL_CMD(run, cores, x, tile);",
                                           "ACLRT_LAUNCH_KERNEL(run)(cores, stream, x, tile);",
                                           "run<<<cores, nullptr, stream>>>(x, tile);"};

    for (size_t i = 0; i < G_N_ELEMENTS(launches); i++) {
        g_autoptr(SourceModel) model = sources_parse(
            internf("void op() { int cores = 8, tile = 2 * 64; %s }", launches[i]),
            "struct K { __aicore__ K(int t) : tile(t) {} __aicore__ void Run() { Ask(tile, "
            "AscendC::GetBlockNum()); } int tile; };\n"
            "extern \"C\" __global__ __aicore__ void run(GM_ADDR x, uint32_t t) { K "
            "k(t); k.Run(); }\n");
        const struct launch *launch = AT(source_launches(model), struct launch, 0);

        assert_int_equal(launch->style, i);
        assert_string_equal(launch->entry->name, "run");
        assert_int_equal(constant_of(asked(model, 0)), 128);
        assert_int_equal(constant_of(asked(model, 1)), 8);
        assert_string_equal(syntax_text(flow_origin(asked(model, 0))), "2 * 64");
        assert_true(syntax_is_kernel(asked(model, 0)));
        assert_false(syntax_is_kernel(launch->call));
    }
}

static void tiling_fields_carry_values_to_the_kernel(void **state)
{
    (void)state;
    const struct source_text texts[] = {
        {"op_host/op.cpp",
         "#include \"tiling.h\"\n"
         "void Tile(Context *context) {\n"
         "    OpData data; data.set_tile(TILE); context->SetBlockDim(data.get_tile() / 8);\n"
         "    PlainTiling plain; plain.rows = 3;\n"
         "}\n",
         true, false},
        {"op_host/tiling.h",
         "#define TILE 64\n"
         "BEGIN_TILING_DATA_DEF(OpData)\n"
         "TILING_DATA_FIELD_DEF(uint32_t, tile);\n"
         "END_TILING_DATA_DEF;\n"
         "struct PlainTiling { int rows; };\n",
         true, false},
        {"op_kernel/op.cpp",
         "struct KernelTiling { int rows; int unset = 0; };\n"
         "__global__ void run(GM_ADDR t, KernelTiling *twin) {\n"
         "    GET_TILING_DATA(data, t); Ask(data.tile, GetBlockNum(), twin->rows, twin->unset);\n"
         "}\n",
         false, true},
    };
    g_autoptr(SourceModel) model = source_model_parse(texts, G_N_ELEMENTS(texts));

    assert_int_equal(constant_of(asked(model, 0)), 64);
    assert_int_equal(constant_of(asked(model, 1)), 8);
    assert_int_equal(constant_of(asked(model, 2)), 3);
    assert_int_equal(constant_of(asked(model, 3)), NONE);
}

static void a_shared_helper_does_not_mix_up_its_callers(void **state)
{
    (void)state;
    g_autoptr(SourceModel) model =
        sources_parse("int Div(int a, int b) { return a / b; }\n"
                      "void Query(uint64_t &size) { platform->GetCoreMemSize(UB, size); }\n"
                      "void op(int n) {\n"
                      "    uint64_t ub = 0; Query(ub);\n"
                      "    Ask(Div(n, platform->GetCoreNumAiv()), Div(ub, 4));\n"
                      "}\n",
                      "");

    assert_non_null(flow_from_call(asked(model, 0), "GetCoreNum"));
    assert_null(flow_from_call(asked(model, 1), "GetCoreNum"));
    assert_non_null(flow_from_call(asked(model, 1), "GetCoreMemSize"));
    assert_true(flow_from_symbol(asked(model, 0), sources_find(model, SYNTAX_NAME, "n")->symbol));
    assert_false(flow_from_symbol(asked(model, 1), sources_find(model, SYNTAX_NAME, "n")->symbol));
}

static void whole_blocks_are_judged_for_each_dtype(void **state)
{
    (void)state;
    g_autoptr(SourceModel) model =
        sources_parse("", "template <typename T, int N> void f(LocalTensor<T> x, int n) { Ask(x, n "
                          "* (32 / sizeof(T)), n * 8, N); }\n"
                          "void g() { f<half, 16>(a, b); f<float, 48>(a, b); }\n");
    struct type tensor = syntax_type(asked(model, 0));

    assert_true(flow_bytes_are_multiple(asked(model, 1), tensor, 32));
    assert_false(flow_bytes_are_multiple(asked(model, 2), tensor, 32));
    assert_true(flow_bytes_are_multiple(asked(model, 3), tensor, 32));
}

static void a_loop_is_counted_only_if_its_body_leaves_the_counter_alone(void **state)
{
    (void)state;
    g_autoptr(SourceModel) model =
        sources_parse("", "void f(int n) { for (int i = 2; n >= i; i += 4) {} for (int j = 0; j < "
                          "n; ++j) { j++; } }\n");
    struct syntax_list loops = source_nodes(model, SYNTAX_FOR);
    struct counted_loop loop;

    assert_true(flow_counted_loop(loops.items[0], &loop));
    assert_int_equal(constant_of(loop.first), 2);
    assert_int_equal(constant_of(loop.step), 4);
    assert_true(loop.is_inclusive);
    assert_false(flow_counted_loop(loops.items[1], &loop));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facts_about_integers_are_exact_or_absent),
        cmocka_unit_test(what_is_not_followed_leaves_a_value_unknown),
        cmocka_unit_test(every_style_of_launch_carries_values_to_the_kernel),
        cmocka_unit_test(tiling_fields_carry_values_to_the_kernel),
        cmocka_unit_test(a_shared_helper_does_not_mix_up_its_callers),
        cmocka_unit_test(whole_blocks_are_judged_for_each_dtype),
        cmocka_unit_test(a_loop_is_counted_only_if_its_body_leaves_the_counter_alone),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
