/* kernel<<<...>>>(...) launches, as text and in torch operators. */
#include "simulator/driver/launch_syntax.h"

#include "simulator/driver/tokens.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static int line_of_word(const char *text, const char *word)
{
    struct token token = {text, text, {NULL, 1}};

    do
        token_advance(&token);
    while (*token.start && !token_is(&token, word));
    return token.at.line;
}

static void what_only_looks_like_a_launch_is_left_alone(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "",
        "<<<",
        "<<<1>>>()",
        "><<<1>>>()",
        ")<<<1>>>()",
        "k<<<1, 2",
        "k<<<1>>>;",
        "puts(\"k<<<1>>>()\");",
        "friend Out &operator<<<T>(Out &, A<B<C<T>>>(*)());",
        "k<<<1; v<a<b<c>>>(x);",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(launch_syntax_rewrite(texts[i]));
}

static void the_whole_name_of_the_kernel_is_launched(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *before, *kernel;
    } rows[] = {
        {"", "k"},
        {"if (a < b) ", "k<A<int>, (1 > 2)>"},
        {"else ", "::outer::inner::k<3>"},
        {"case 1: ", "Family<T>::k"},
        {"if (a) ", "(k<T>)"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text =
            launch_syntax_rewrite(internf("%s%s<<<8>>>(x);", rows[i].before, rows[i].kernel));

        assert_true(g_str_has_prefix(text, internf("%s ::optim::Chevrons(\"k\"", rows[i].before)));
        assert_non_null(strstr(text, internf("{ %s(optim_arguments...); }", rows[i].kernel)));
        assert_true(g_str_has_suffix(text, "8)(x);"));
    }
}

static void every_line_keeps_its_number(void **state G_GNUC_UNUSED)
{
    const char *text = "k<\nint,\n# 40 \"a.asc\"\nfloat>\n<<<blocks,\nstream>>>(\nx);\nafter;";
    g_autofree char *rewritten = launch_syntax_rewrite(text);

    for (const char *const *word = (const char *[]){"blocks", "stream", "x", "after", NULL}; *word;
         word++)
        assert_int_equal(line_of_word(rewritten, *word), line_of_word(text, *word));
}

#define KERNELS                                                                                    \
    "#include \"kernel_operator.h\"\n"                                                             \
    "struct Line { int slope, start; };\n"                                                         \
    "template <typename T> __global__ __aicore__ void fill(__gm__ T *y, Line line, int at = 0)\n"  \
    "{ int block = AscendC::GetBlockIdx(); line.start += block * line.slope;\n"                    \
    "  for (int i = 0; i < 16; i++) y[16 * (at + block) + i] = line.start; }\n"

/* Every way to write one. Each block changes its own copy of the struct, and `calls` counts how
 * often an argument is evaluated. */
#define LAUNCHES                                                                                   \
    "void launch(void *y, void *stream) { int calls = 0;\n"                                        \
    "  fill<int><<<2>>>((int *)y, Line{10, ++calls});\n"                                           \
    "  fill<int><<<1, nullptr, stream>>>(y, {0, calls + 100}, 2);\n"                               \
    "  fill<<<1, 0>>>((int *)y, Line{0, 7}, 3); }\n"

#define OPERATOR                                                                                   \
    "at::Tensor run(const at::Tensor &x)\n"                                                        \
    "{ at::Tensor y = at::empty_like(x); launch(y.data_ptr(), nullptr); return y; }\n"             \
    "REGISTER(\"op(Tensor x) -> Tensor\", run)\n"

static void assert_launches(struct simulation *simulation)
{
    const struct outcome *outcome = SIMULATE(simulation, ARRAY(OPTIM_INT32, (int[64]){0}, 64));
    const int expected[] = {1, 11, 101, 7};

    assert_clean(outcome);
    assert_int_equal(outcome->evidence.launches, 3);
    for (int i = 0; i < 64; i++)
        assert_int_equal(((const int *)simulate_result(simulation, 0))[i], expected[i / 16]);
}

static void a_kernel_source_launches_for_the_host(void **state)
{
    g_autoptr(Simulation) simulation = simulation_of_sources(
        KERNELS LAUNCHES, "#include \"fixture.h\"\nvoid launch(void *, void *);\n" OPERATOR);

    simulation->compiler = *state;
    assert_launches(simulation_built(simulation));
}

static void a_host_source_launches_for_itself(void **state G_GNUC_UNUSED)
{
    if (!is_full_run())
        skip();

    g_autoptr(Simulation) simulation = simulate_sources(
        KERNELS, "#include \"../op_kernel/op.cpp\"\n#include \"fixture.h\"\n" LAUNCHES OPERATOR);

    assert_launches(simulation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_only_looks_like_a_launch_is_left_alone),
        cmocka_unit_test(the_whole_name_of_the_kernel_is_launched),
        cmocka_unit_test(every_line_keeps_its_number),
        WITH_EACH_COMPILER(a_kernel_source_launches_for_the_host),
        cmocka_unit_test(a_host_source_launches_for_itself),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
