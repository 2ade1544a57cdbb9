/* Which code counts on Atlas A2, and what the reader owns up to not having read. */
#include "tests/support/playground.h"

#include "checkers/source/model.h"
#include "tests/support/sources.h"

#include <string.h>

#define ENTRY(body) "__global__ __aicore__ void k(GM_ADDR x) { " body " }\n"
#define DEVICE "__aicore__ inline void "
#define FUNCTOR                                                                                    \
    "struct A { " DEVICE "operator()(int n) { Mark(1); }\n" DEVICE                                 \
    "operator()(GlobalTensor<half> t, int n, int m = 0) { Mark(2); } };\n"

/* The arguments of the live calls of Mark(), which the samples put where it matters. */
static const char *marks_of(const struct source_model *model)
{
    struct syntax_list calls = source_calls(model, "Mark");
    g_autoptr(GArray) marks = NULL;

    for (size_t i = 0; i < calls.count; i++)
        strings_add(&marks, syntax_text(syntax_argument(calls.items[i], 0)));
    return marks ? strings_join(marks, " ") : "";
}

static void only_code_that_can_run_is_listed(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *host, *kernel, *marks;
    } samples[] = {
        {"", DEVICE "f() { Mark(1); }\n" DEVICE "g() { Mark(2); }\n" ENTRY("f();"), "1"},
        {"", DEVICE "without_any_entry() { Mark(1); }", "1"},
        {"",
         "struct A { " DEVICE "Run() { Mark(1); } " DEVICE "Old() { Mark(2); } };\n"
         "struct B { " DEVICE "Run() { Mark(3); } };\n" ENTRY("A a; a.Run();"),
         "1"},
        {"",
         "struct A { __aicore__ A() { Mark(1); } " DEVICE "Run() { Mark(2); } };\n"
         "template <class T> " DEVICE "go() { T t; t.Run(); }\n" ENTRY("go<A>();"),
         "1 2"},
        {"",
         "struct Base { " DEVICE
         "Step() { Mark(1); } };\nstruct A : Base {};\nusing Op = A;\n" ENTRY("Op op; op.Step();"),
         "1"},
        {"", "struct A { " DEVICE "Hook() { Mark(1); } };\n" ENTRY("Library<A> op; op.Start();"),
         "1"},
        {"",
         DEVICE
         "f() { Mark(1); }\n" ENTRY("if constexpr (__CCE_AICORE__ == 200) f(); else Mark(2);"),
         "2"},
        {"",
         "constexpr int MODE = 2;\n" ENTRY(
             "if (MODE == 1 && x) Mark(1); if (MODE == 1 || x) Mark(2);"),
         "2"},
        {"",
         "struct A { int on = 0; " DEVICE
         "Run() { if (on) Mark(1); } };\n" ENTRY("A a; Load(&a); a.Run();"),
         "1"},
        {"",
         ENTRY("\n#ifdef __DAV_C220_CUBE__\nMark(1);\n#elif "
               "defined(__DAV_C310__)\nMark(2);\n#else\nMark(3);\n#endif\n"),
         "1 3"},
        {"",
         "struct A { " DEVICE "Run() { Mark(1); } };\nstruct B { " DEVICE "Run() { Mark(2); } };\n"
         "#define RUN_B B b; b.Run()\n" ENTRY(
             "\n#if ORIG_DTYPE_X == DT_FLOAT\nA a; a.Run();\n#else\nRUN_B;\n#endif\n"),
         "1 2"},
        {"void tile() { bool old = soc() == SocVersion::ASCEND310P; if (old) Mark(1); else "
         "Mark(2);\n"
         "if (soc() == SocVersion::ASCEND910B) Mark(3); if (!IsRegbaseSocVersion(c)) Mark(4); else "
         "Mark(5); }",
         ENTRY(""), "2 3 4"},
        {"",
         "\xEF\xBB\xBF#define CALL(n) \\\r\n Mark(n)\r\n// \xD6\xD0\xCE\xC4\r\n" ENTRY(
             "CALL(1); /* \xB1\xED */"),
         "1"},
        {"",
         ENTRY("\n#if __CCE_AICORE__ == 220\nif (x) {\n#else\nif (!x) { Mark(1);\n#endif\nMark(2); "
               "}"),
         "2"},
        {"",
         "namespace A { struct A { " DEVICE "Process() { Mark(1); } }; }\nstruct B { " DEVICE
         "Process() { Mark(2); } };\n" ENTRY("A::A a; B b; a.Process();"),
         "1"},
        {"", FUNCTOR ENTRY("A a; a(1);"), "1"},
        {"", FUNCTOR ENTRY("A a; GlobalTensor<half> t; a(t, 1);"), "2"},
        {"", FUNCTOR ENTRY("A a; GlobalTensor<half> t; a(1); A{}(t, 1, 2);"), "1 2"},
        {"", FUNCTOR ENTRY("A a; Other b; int n = 2; a(1); b(n, n);"), "1"},
        {"", FUNCTOR ENTRY("A a; Library(a);"), "1 2"},
        {"",
         FUNCTOR "template <class... T> " DEVICE
                 "go(A a, T... all) { a(all...); }\n" ENTRY("go(A{}, x, 1);"),
         "1 2"},
        {"", ENTRY("CHECK(x, { Mark(1); }); (a->*f)(Mark(2));"), "1 2"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        g_autoptr(SourceModel) model = sources_parse(samples[i].host, samples[i].kernel);

        assert_string_equal(internf("%zu: %s", i, marks_of(model)),
                            internf("%zu: %s", i, samples[i].marks));
        assert_null(source_gaps(model));
        assert_null(source_other_chip(model).at.file);
    }
}

static void a_header_of_another_chip_does_not_stand_in_for_its_namesake(void **state G_GNUC_UNUSED)
{
    const struct source_text texts[] = {
        {"op_kernel/k.cpp",
         "#if __NPU_ARCH__ == 3510\n#include \"arch35/k.h\"\n#else\n#include "
         "\"k.h\"\n#endif\n" ENTRY("f();"),
         .is_kernel = true},
        {"op_kernel/arch35/k.h", DEVICE "f() { Mark(1); }", .is_kernel = true},
        {"op_kernel/k.h", DEVICE "f() { Mark(2); } " DEVICE "g() {}", .is_kernel = true},
    };
    g_autoptr(SourceModel) model = source_model_parse(texts, G_N_ELEMENTS(texts));

    assert_string_equal(marks_of(model), "2");
    assert_false(source_is_live(source_file_at(model, 1), 0));
    assert_true(source_is_live(source_file_at(model, 2), 0));
    assert_false(source_is_live(source_file_at(model, 2), strlen(texts[2].text) - 1));
}

static void dead_code_gives_no_values(void **state G_GNUC_UNUSED)
{
    g_autoptr(SourceModel) model = sources_parse(
        "", DEVICE "f(int n) { Mark(n); }\n" DEVICE "g() { for (;;) f(1); }\n" ENTRY("f(2);"));
    const struct syntax *use = sources_find(model, SYNTAX_NAME, "n");

    assert_int_equal(use->symbol->definitions->len, 1);
    assert_string_equal(syntax_text(AT(use->symbol->definitions, struct definition, 0)->value),
                        "2");
    assert_null(syntax_repeating_loop(use));
}

static void an_operator_for_another_chip_is_told(void **state G_GNUC_UNUSED)
{
    g_autoptr(SourceModel) configured =
        sources_parse("void f() { c.AddConfig(\"ascend310p\"); }", ENTRY(""));
    g_autoptr(SourceModel) both = sources_parse(
        "void f() { c.AddConfig(\"ascend310p\").AddConfig(\"ascend910b\"); }", ENTRY(""));
    g_autoptr(SourceModel) newer = sources_parse("", "\n" ENTRY("RegTensor<float> r;"));

    assert_non_null(strstr(source_other_chip(configured).why.in[LANGUAGE_EN], "ascend310p"));
    assert_null(source_other_chip(both).at.file);
    assert_int_equal(source_other_chip(newer).at.line, 2);
}

static void what_is_not_read_has_a_place_and_a_reason(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *kernel;
        int line;
        const char *words;
    } samples[] = {
        {ENTRY("\nint a = = 1;"), 2, "int a = = 1;"},
        {"\n#if 0\n" ENTRY(""), 2, "no #endif"},
        {ENTRY("") "#else\n", 2, "#else has no #if"},
        {"\n" ENTRY("if (x) {"), 2, "never closed"},
        {ENTRY("") "/* open", 1, "comment"},
        {"// one\rvoid f() {}\r", 1, "CR alone"},
        {"\n" ENTRY("Elsewhere op; op.Process();"), 2, "Elsewhere"},
        {"struct A : Elsewhere { " DEVICE "Run() {} };\n" ENTRY("A a; a.Run();"), 1, "Elsewhere"},
        {"MAKE_KERNEL(k);\n", 1, "no __global__"},
    };
    struct recipe recipe = {.folder = "."};

    strings_add(&recipe.kernel.sources, "k.cpp");
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        put_file("k.cpp", samples[i].kernel);
        g_autoptr(SourceModel) model = source_model_load(".", &recipe, NULL);
        const struct source_gap *gap = array_begin(source_gaps(model));

        assert_non_null(gap);
        assert_true(gap->is_kernel);
        assert_int_equal(gap->at.line, samples[i].line);
        assert_non_null(strstr(gap->why.in[LANGUAGE_EN], samples[i].words));
    }
    record_clear(&recipe_type, &recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_code_that_can_run_is_listed),
        cmocka_unit_test(a_header_of_another_chip_does_not_stand_in_for_its_namesake),
        cmocka_unit_test(dead_code_gives_no_values),
        cmocka_unit_test(an_operator_for_another_chip_is_told),
        PLAYGROUND_TEST(what_is_not_read_has_a_place_and_a_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
