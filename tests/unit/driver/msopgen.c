/* A msopgen kernel is built for the types and the tiling key of each call, as a card's is. */
#include "base/files.h"
#include "tests/support/simulate.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define KERNEL "op_kernel/op.cpp"
#define PARAMETERS "(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)"
#define ENTRY "extern \"C\" __global__ __aicore__ void probe" PARAMETERS "\n"

static const float reals[] = {1.5F, 2, 3};
static const int32_t integers[] = {40, 50};
#define REALS ARRAY(OPTIM_FLOAT32, reals, 3)
#define INTEGERS ARRAY(OPTIM_INT32, integers, 2)

static const char *fixture(const char *file)
{
    g_autoptr(GBytes) text =
        file_read(path_join(SOURCE_DIR "/tests/fixtures/driver/probe", file), NULL);

    return intern(g_bytes_get_data(text, NULL));
}

/* The fixture's host with this kernel, in which Show(y, ...) puts up to eight numbers into y. */
static struct simulation *probe_of(const char *kernel)
{
    struct simulation *probe = simulation_of_sources(internf("#include \"show.h\"\n%s\n", kernel),
                                                     fixture("op_host/probe.cpp"));

    simulation_write(probe, "op_kernel/keys.h", fixture("op_kernel/keys.h"));
    simulation_write(probe, "op_kernel/show.h",
                     "#include \"kernel_operator.h\"\n"
                     "template <class... T> __aicore__ inline void Show(GM_ADDR y, T... shown) {\n"
                     "  int64_t all[8] = {int64_t(shown)...};\n"
                     "  for (int i = 0; i < 8; i++) ((__gm__ int64_t *)y)[i] = all[i]; }\n");
    probe->recipe.layout = LAYOUT_OPDEF;
    probe->recipe.name = intern("Probe");
    return probe;
}

#define assert_shown(probe, ...)                                                                   \
    assert_memory_equal(simulate_result(probe, 0), ((const int64_t[8]){__VA_ARGS__}), 64)

static void assert_stopped(const struct simulation *probe, const struct outcome *outcome,
                           enum fault_kind kind, const char *marker, const char *words)
{
    const struct fault *fault = assert_fault(outcome, kind);

    assert_int_equal(outcome->status, CALL_ABORTED);
    assert_string_equal(fault->at.file, KERNEL);
    assert_int_equal(fault->at.line, simulate_line(probe, KERNEL, marker));
    if (!strstr(fault->message, words))
        fail_msg("%s", fault->message);
}

static void the_hosts_tiling_class_reaches_the_kernel_in_every_form(void **state)
{
    if (!is_full_run() && strcmp(*state, "g++") != 0)
        skip();

    g_autoptr(Simulation) probe = probe_of(
        ENTRY
        "{ GET_TILING_DATA(data, tiling)\n"
        "GET_TILING_DATA_MEMBER(ProbeTiling, steps, steps, tiling);\n"
        "GET_TILING_DATA_PTR_WITH_STRUCT(ProbeTiling, pointer, tiling);\n"
        "COPY_TILING_WITH_STRUCT(Inner, pointer->inner, inner);\n"
        "COPY_TILING_WITH_ARRAY(int16_t, 3, pointer->steps, copied);\n"
        "Show(y, data.length, data.steps[2], data.inner.small, data.scale * 2, steps[1],\n"
        "     inner->small, (*copied)[0], AscendC::GetUserWorkspace(workspace) == workspace); }");

    probe->compiler = *state;
    const struct outcome *outcome = SIMULATE(simulation_built(probe), REALS, INTEGER(0));
    assert_clean(outcome);
    assert_shown(probe, 3, -3, 500, 5, -2, 500, -1, 1);
    /* Only the stores of Show cost anything. */
    EACH (struct site_stats, site, outcome->evidence.sites)
        assert_string_equal(site->at.file, "op_kernel/show.h");
}

static void each_call_gets_its_types_and_key_and_all_share_one_process(void **state)
{
    g_autoptr(Simulation) probe = simulation_built(probe_of(
        ENTRY "{ GET_TILING_DATA(data, tiling);\n"
              "if (TILING_KEY_IS(1)) Show(y, 1, data.calls, *(DTYPE_X *)x * 2, ORIG_DTYPE_X);\n"
              "else if constexpr (TILING_KEY_LIST(2, 9007199254740993))\n"
              "  Show(y, TILING_KEY_VAR, data.calls, *(DTYPE_X *)x, FORMAT_X == FORMAT_ND); }"));
    const struct argument calls[] = {REALS, INTEGER(1), INTEGERS, INTEGER(2), INTEGERS, INTEGER(1)};

    (void)state;
    /* The loop puts other commits into the tree that it built from. */
    simulation_write(probe, KERNEL, "another commit");
    simulation_write(probe, "op_kernel/show.h", "another commit");
    const struct outcome *outcomes = simulate_calls(probe, calls, 2, 3);
    for (int i = 0; i < 3; i++)
        assert_clean(&outcomes[i]);
    assert_shown(probe, 1, 3, 80, 3);
    assert_clean(SIMULATE(probe, INTEGERS, INTEGER(2)));
    assert_shown(probe, 2, 1, 40, 1);
    assert_clean(SIMULATE(probe, REALS, INTEGER(1)));
    assert_shown(probe, 1, 1, 3, 0);
}

static void a_key_that_the_kernel_never_tests_for_is_a_fault(void **state)
{
    g_autoptr(Simulation) probe =
        simulation_built(probe_of(ENTRY "{ if (TILING_KEY_IS(1)) Show(y, 1); else Show(y, 2); }"));

    (void)state;
    assert_stopped(probe, SIMULATE(probe, REALS, INTEGER(3)), FAULT_API_LIMIT, "__global__",
                   "set the tiling key 3, but the kernel tests only for 1");
    assert_non_null(
        strstr(assert_fault(SIMULATE(probe, REALS, INTEGER(100)), FAULT_API_LIMIT)->message,
               "another tiling key each time"));
    assert_clean(SIMULATE(probe, REALS, INTEGER(1)));

    simulation_write(probe, KERNEL, "#include \"show.h\"\n" ENTRY "{ Show(y, 1); }");
    assert_stopped(probe, SIMULATE(simulation_built(probe), REALS, INTEGER(1)), FAULT_API_LIMIT,
                   "__global__", "is built only for 0");
    assert_clean(SIMULATE(probe, REALS, INTEGER(0)));
}

/* As the vendor's samples have, for running the kernel without the framework. Some name
 * a kernel that does not exist. */
static void a_launch_beside_the_entry_does_no_harm(void **state)
{
    if (!is_full_run())
        skip();

    g_autoptr(Simulation) probe = simulation_built(probe_of(
        ENTRY
        "{ static const int64_t table[] = {7, ORIG_DTYPE_X}; Show(y, table[x != y]); }\n"
        "void probe_do(void *stream, GM_ADDR x) { stale<<<8, nullptr, stream>>>(x, x, x, x); }"));
    const struct argument calls[] = {REALS, INTEGER(0), INTEGERS, INTEGER(0)};

    (void)state;
    assert_clean(&simulate_calls(probe, calls, 2, 2)[1]);
    assert_shown(probe, 3);
}

static void what_a_cards_build_would_leave_out_runs_with_a_warning(void **state)
{
    g_autoptr(Simulation) probe =
        simulation_built(probe_of("constexpr int FAST = 2;\n__global__ void renamed" PARAMETERS
                                  "\n{ Show(y, TILING_KEY_IS(1), TILING_KEY_IS(FAST)); }"));
    const struct argument calls[] = {REALS, INTEGER(1), REALS, INTEGER(2)};
    const struct outcome *outcomes = simulate_calls(probe, calls, 2, 2);

    (void)state;
    assert_shown(probe, 0, 1);
    assert_null(faults_first_error(outcomes[1].faults));
    assert_int_equal(LENGTH(outcomes[0].faults), 1);
    assert_non_null(
        strstr(assert_fault(&outcomes[0], FAULT_API_LIMIT)->message, "not find the entry renamed"));
    assert_int_equal(LENGTH(outcomes[1].faults), 2);
    assert_non_null(strstr(AT(outcomes[1].faults, struct fault, 1)->message, "tiling key 2"));
}

static void macros_may_name_a_header_and_put_a_dtypes_name_together(void **state)
{
    if (!is_full_run())
        skip();

    g_autoptr(Simulation) probe =
        probe_of("#define HEADER \"../common/join.h\"\n#include HEADER\n" ENTRY
                 "{\n#if JOIN(ORIG_DTYPE_, X) == DT_INT32\nShow(y, 1);\n"
                 "#else\nShow(y, 2);\n#endif\n}");

    (void)state;
    simulation_write(probe, "common/join.h", "#define JOIN(a, b) a##b\n");
    assert_clean(SIMULATE(simulation_built(probe), INTEGERS, INTEGER(0)));
    assert_shown(probe, 1);
}

static void a_variant_that_does_not_build_fails_only_its_own_calls(void **state)
{
    if (!is_full_run())
        skip();

    g_autoptr(Simulation) probe = probe_of(ENTRY "{ TILING_KEY_IS(1); TILING_KEY_IS(2);\n"
                                                 "#if ORIG_DTYPE_X == DT_INT32\n"
                                                 "lenght = 1;\n"
                                                 "#elif TILING_KEY_VAR == 2\n"
                                                 "AscendC::Conv2D<float>(x);\n"
                                                 "#endif\n"
                                                 "Show(y, 1); }");
    const struct argument calls[] = {INTEGERS, INTEGER(1), REALS, INTEGER(2), REALS, INTEGER(1)};

    (void)state;
    const struct outcome *outcomes = simulate_calls(simulation_built(probe), calls, 2, 3);
    assert_stopped(probe, &outcomes[0], FAULT_API_LIMIT, "lenght",
                   "tiling key 1 with x of int32_t: compile error");
    assert_int_equal(outcomes[1].status, CALL_UNSUPPORTED);
    assert_string_equal(outcomes[1].message, "AscendC::Conv2D");
    assert_int_equal(outcomes[1].at.line, simulate_line(probe, KERNEL, "Conv2D"));
    assert_clean(&outcomes[2]);
}

static void a_mistake_in_every_variant_fails_the_build(void **state)
{
    if (!is_full_run())
        skip();

    static const char *const kernels[][2] = {
        {ENTRY "{ GET_TILING_DATA(data, tiling); Show(y, data.lenght); }", "lenght"},
        {"void probe" PARAMETERS " {}", "no __global__ function here is named after Probe"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_autoptr(Simulation) probe = probe_of(kernels[i][0]);
        g_autoptr(GError) error = NULL;

        assert_false(simulation_build(probe, &error));
        assert_int_equal(error_status(error), STATUS_BAD_INPUT);
        assert_string_equal(error_location(error).file, KERNEL);
        assert_non_null(strstr(error->message, kernels[i][1]));
    }
}

static void a_template_entry_gets_the_arguments_that_the_host_encoded(void **state)
{
    g_autoptr(Simulation) probe = simulation_built(
        probe_of("#include \"keys.h\"\n#include \"keys.h\"\n"
                 "namespace mine { struct Head { uint8_t calls; int64_t length; }; }\n"
                 "template <class T, int tile, bool is_odd> __global__ void probe" PARAMETERS "\n"
                 "{ REGISTER_TILING_DEFAULT(mine::Head); GET_TILING_DATA(data, tiling);\n"
                 "static_assert(std::is_same_v<T, DTYPE_X>);\n"
                 "Show(y, *(T *)x * 2, tile, is_odd, data.length); }"));

    (void)state;
    assert_clean(SIMULATE(probe, REALS, INTEGER(-20)));
    assert_shown(probe, 3, 20, 0, 3);
    assert_clean(SIMULATE(probe, INTEGERS, INTEGER(-9)));
    assert_shown(probe, 80, 9, 1, 2);
    assert_stopped(probe, SIMULATE(probe, REALS, INTEGER(-64)), FAULT_API_LIMIT, "__global__",
                   "no template arguments that ASCENDC_TPL_SEL selects");
    assert_stopped(probe, SIMULATE(probe, REALS, INTEGER(-6)), FAULT_API_LIMIT, "__global__",
                   "the tiling key 18446744073709551615");
}

static void reading_more_tiling_data_than_the_host_wrote_is_a_fault(void **state)
{
    g_autoptr(Simulation) probe = simulation_built(probe_of(
        "struct Long { int64_t numbers[6]; };\n" ENTRY "{ GET_TILING_DATA(usual, tiling);\n"
        "if (TILING_KEY_IS(1)) { GET_TILING_DATA_WITH_STRUCT(Long, data, tiling); Show(y, 1); }\n"
        "if (TILING_KEY_IS(7)) {\n"
        "  GET_TILING_DATA_WITH_STRUCT(ShortTiling, data, tiling); Show(y, data.only); } }"));

    (void)state;
    assert_stopped(probe, SIMULATE(probe, REALS, INTEGER(1)), FAULT_OUT_OF_BOUNDS, "(Long,",
                   "reads 48 B of tiling data, but the host (op_host/op.cpp:");
    assert_clean(SIMULATE(probe, REALS, INTEGER(7)));
    assert_shown(probe, 77);
}

static void an_entry_that_does_not_match_the_opdef_is_a_fault(void **state)
{
    g_autoptr(Simulation) probe = simulation_built(
        probe_of("__global__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) { Show(y, 1); }"));

    (void)state;
    assert_stopped(probe, SIMULATE(probe, REALS, INTEGER(0)), FAULT_API_LIMIT, "__global__",
                   "probe takes 3 parameters, but is called with 4");
}

static void host_sources_may_each_have_a_headers_function(void **state)
{
    if (!is_full_run())
        skip();

    g_autoptr(Simulation) probe = probe_of(ENTRY "{ Show(y, 1); }");

    (void)state;
    for (int i = 0; i < 2; i++) {
        simulation_write(probe, internf("op_host/%d.cpp", i), "int Twice(int n) { return 2 * n; }");
        strings_add(&probe->recipe.host.sources, internf("op_host/%d.cpp", i));
    }
    assert_clean(SIMULATE(simulation_built(probe), REALS, INTEGER(0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_EACH_COMPILER(the_hosts_tiling_class_reaches_the_kernel_in_every_form),
        cmocka_unit_test(each_call_gets_its_types_and_key_and_all_share_one_process),
        cmocka_unit_test(a_key_that_the_kernel_never_tests_for_is_a_fault),
        cmocka_unit_test(a_launch_beside_the_entry_does_no_harm),
        cmocka_unit_test(what_a_cards_build_would_leave_out_runs_with_a_warning),
        cmocka_unit_test(macros_may_name_a_header_and_put_a_dtypes_name_together),
        cmocka_unit_test(a_variant_that_does_not_build_fails_only_its_own_calls),
        cmocka_unit_test(a_mistake_in_every_variant_fails_the_build),
        cmocka_unit_test(a_template_entry_gets_the_arguments_that_the_host_encoded),
        cmocka_unit_test(reading_more_tiling_data_than_the_host_wrote_is_a_fault),
        cmocka_unit_test(an_entry_that_does_not_match_the_opdef_is_a_fault),
        cmocka_unit_test(host_sources_may_each_have_a_headers_function),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
