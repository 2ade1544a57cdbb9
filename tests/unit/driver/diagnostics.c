/* A build that fails says whose fault it is, and where, with either compiler. */
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

/* `top` stands on line 2 of its file and `body` on line 4. */
struct mistake {
    const char *top;
    const char *body;
    enum status status;
    const char *words;
};

static const char *kernel_with(const char *top, const char *body)
{
    return internf("#include \"kernel_operator.h\"\n%s\n"
                   "extern \"C\" __global__ __aicore__ void k(GM_ADDR x) {"
                   "AscendC::LocalTensor<float> t;\n%s\n}\n",
                   top, body);
}

static const char *host_with(const char *top, const char *body)
{
    return internf("#include <ATen/ATen.h>\n%s\nvoid op(at::Tensor x) {\n%s\n}\n", top, body);
}

static void expect_error(const char *compiler, bool in_kernel, const struct mistake *mistake)
{
    g_autoptr(Simulation) op = simulation_of_sources(
        in_kernel ? kernel_with(mistake->top, mistake->body) : kernel_with("", ""),
        in_kernel ? host_with("", "") : host_with(mistake->top, mistake->body));
    g_autoptr(GError) error = NULL;

    op->compiler = compiler;
    assert_false(simulation_build(op, &error));

    struct location at = error_location(error);
    if (error_status(error) != mistake->status || !strstr(error->message, mistake->words) ||
        g_strcmp0(at.file, in_kernel ? "op_kernel/op.cpp" : "op_host/op.cpp") != 0 ||
        at.line != (*mistake->body ? 4 : 2))
        fail_msg("'%s%s' gave status %d at %s:%d: %s", mistake->top, mistake->body,
                 error_status(error), at.file, at.line, error->message);
}

/* A failed build is never cached, so the quick run takes a sample, and with g++ only. */
static void expect_errors(const char *compiler, bool in_kernel, const struct mistake *mistakes,
                          size_t count)
{
    if (!is_full_run() && strcmp(compiler, "g++") != 0)
        skip();
    for (size_t i = 0; i < count; i += is_full_run() ? 1 : 3)
        expect_error(compiler, in_kernel, &mistakes[i]);
}

static void a_kernels_mistake_is_told_from_a_gap_in_the_simulator(void **state)
{
    static const struct mistake mistakes[] = {
        {"", "int n = lenght;", STATUS_BAD_INPUT, "lenght"},
        {"", "AscendC::Addd(t, t, t, 8);", STATUS_BAD_INPUT, "Addd"},
        {"", "Adds<float>(1, 2);", STATUS_BAD_INPUT, "Adds"},
        {"struct Mine {} mine;", "mine.Gather();", STATUS_BAD_INPUT, "Gather"},
        {"", "AscendC::LocalTensor<double> d; AscendC::Exp(d, d, 8);", STATUS_BAD_INPUT, "Exp"},
        {"#include \"mine.h\"", "", STATUS_BAD_INPUT, "mine.h"},
        {"int helper();", "*x = helper();", STATUS_BAD_INPUT, "link error: helper()"},
        {"", "AscendC::Conv2D<float>(t);", STATUS_UNSUPPORTED, "implement AscendC::Conv2D"},
        {"using namespace AscendC;", "Hccl<1> hccl;", STATUS_UNSUPPORTED, "implement Hccl"},
        {"", "AscendC::MicroAPI::MaskReg m;", STATUS_UNSUPPORTED, "AscendC::MicroAPI"},
        {"", "COPY_TILING_WITH_ARRAY(int, 2, x, y);", STATUS_UNSUPPORTED, "COPY_TILING_WITH_ARRAY"},
        {"", "ASCENDC_ASSERT(x); int n = ;", STATUS_BAD_INPUT, "expected"},
        {"", "GET_TILING_DATA(data, x);", STATUS_UNSUPPORTED, "GET_TILING_DATA"},
        {"", "if (TILING_KEY_IS(1)) {}", STATUS_UNSUPPORTED, "TILING_KEY_IS"},
        {"", "AscendC::LocalTensor<DTYPE_X> u;", STATUS_UNSUPPORTED, "DTYPE_X"},
        {"", "AscendC::Cast(t, t[(0, 8)],\n8);", STATUS_UNSUPPORTED, "Cast, with 3"},
        {"", "AscendC::Exp(t, t);", STATUS_BAD_INPUT, "if this builds for a card"},
        {"void Cast(int);", "Cast(1, 2, 3);", STATUS_BAD_INPUT, "compile error"},
        {"", "k<<<1, 0, 0>>>(x); aclmdlRIDestroy(x);", STATUS_UNSUPPORTED, "aclmdlRIDestroy"},
        {"", "t.ToFile(0);", STATUS_UNSUPPORTED, "AscendC::LocalTensor::ToFile"},
        {"", "vconv_f322f16(x, x, 1);", STATUS_UNSUPPORTED, "vconv_f322f16"},
        {"#include \"catlass/catlass.hpp\"", "", STATUS_UNSUPPORTED, "header catlass/catlass.hpp"},
        {"", "static_assert(sizeof x < 0, \"optim-unsupported: a b\");", STATUS_UNSUPPORTED,
         "t a b"},
    };

    expect_errors(*state, true, mistakes, G_N_ELEMENTS(mistakes));
}

static void a_hosts_mistake_is_told_from_a_gap_in_the_simulator(void **state)
{
    static const struct mistake mistakes[] = {
        {"", "x.nummel();", STATUS_BAD_INPUT, "nummel"},
        {"", "int n = mean;", STATUS_BAD_INPUT, "mean"},
        {"#include \"aclrtlaunch_other.h\"", "", STATUS_BAD_INPUT, "__global__ entry of that name"},
        {"int tiling(int);", "tiling(1);", STATUS_BAD_INPUT, "link error: tiling(int)"},
        {"", "at::zeros({1}, at::kHalf, {}, {}, false);", STATUS_UNSUPPORTED, "zeros, with 5"},
        {"", "BEGIN_TILING_DATA_DEF(Mine)", STATUS_UNSUPPORTED, "BEGIN_TILING_DATA_DEF"},
        {"", "x.bmm(x);", STATUS_UNSUPPORTED, "Tensor::bmm"},
        {"", "at::einsum(\"i->\", x);", STATUS_UNSUPPORTED, "at::einsum"},
        {"extern \"C\" int aclnnAdd();", "aclnnAdd();", STATUS_UNSUPPORTED, "aclnnAdd"},
    };

    expect_errors(*state, false, mistakes, G_N_ELEMENTS(mistakes));
}

static void what_only_clang_takes_is_built_unless_the_user_chose_gcc(void **state)
{
    if (!is_full_run())
        skip();

    static const char top[] = "struct S { template <int> int f() { return 1; }"
                              "template <> int f<2>() { return 2; } };";
    g_autoptr(Simulation) op =
        simulation_of_sources(kernel_with(top, "*x = S().f<2>();"), host_with("", ""));
    g_autoptr(GError) error = NULL;

    (void)state;
    g_unsetenv("CXX");
    simulation_built(op);
    expect_error("g++", true, &(struct mistake){top, "", STATUS_BAD_INPUT, "specialization"});

    /* Then the error that counts is not that of g++. */
    simulation_write(op, "op_kernel/op.cpp", kernel_with(top, "*x = lenght;"));
    assert_false(simulation_build(op, &error));
    assert_non_null(strstr(error->message, "lenght"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_EACH_COMPILER(a_kernels_mistake_is_told_from_a_gap_in_the_simulator),
        WITH_EACH_COMPILER(a_hosts_mistake_is_told_from_a_gap_in_the_simulator),
        cmocka_unit_test(what_only_clang_takes_is_built_unless_the_user_chose_gcc),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
