/* Counting a kernel's arithmetic in its assembly. */
#include "simulator/driver/block_counts.h"

#include "simulator/driver/project_path.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#define FILES                                                                                      \
    "\t.file 1 \"" PROJECT_ALIAS "op_kernel/op.cpp\"\n\t.file 2 \"/usr/share/optim/tensor.h\"\n"
#define X86_BLOCK "\tcall\t__sanitizer_cov_trace_pc@PLT\n"
#define ARM_BLOCK "\tbl\t__sanitizer_cov_trace_pc\n"
#define IN_KERNEL "\t.loc 1 10 0\n"
#define IN_HEADER "\t.loc 2 10 0\n"

/* A stub is named for its operations, divisions and decisions. */
static void assert_has(const char *assembly, const char *wanted)
{
    g_autofree char *counting = block_counts_add(assembly);

    if (!strstr(counting, wanted) || strstr(counting, "__sanitizer_cov"))
        fail_msg("wanted\n%s\nand no hook in\n%s", wanted, counting);
}

static void the_same_work_counts_the_same_on_both_processors(void **state G_GNUC_UNUSED)
{
    assert_has(FILES IN_KERNEL X86_BLOCK "\tleal\t1(%rbx), %eax\n\tmulss\t%xmm1, %xmm0\n"
                                         "\tcvtsi2ssl\t%eax, %xmm1\n\tdivl\t%ecx\n"
                                         "\tucomiss\t%xmm1, %xmm0\n\tjp\t.L3\n\tjne\t.L3\n"
                                         "\tcmovg\t%eax, %edx\n\tjmp\t.L2\n",
               "\tcall\t.Lcounts_3_1_2\n");
    assert_has(FILES IN_KERNEL ARM_BLOCK "\tadd\tw0, w19, 1\n\tfmul\ts0, s0, s1\n\tscvtf\ts1, w0\n"
                                         "\tudiv\tw0, w0, w1\n\tfcmp\ts0, s1\n\tbne\t.L3\n"
                                         "\tcsel\tw2, w0, w2, gt\n\tb\t.L2\n",
               "\tbl\t.Lcounts_3_1_2\n");
}

static void work_for_the_simulator_is_not_the_kernels(void **state G_GNUC_UNUSED)
{
    assert_has(FILES IN_KERNEL X86_BLOCK "\tsubq\t$24, %rsp\n\tleaq\t72(%rbx), %rdi\n"
                                         "\taddq\t$8, %rdi\n\tcall\t__tsan_read4@PLT\n"
                                         "\txorl\t%eax, %eax\n\txorl\t%edx, %eax\n" IN_HEADER
                                         "\tshrq\t%rsi\n\tje\t.L4\n",
               "\tcall\t.Lcounts_1_0_0\n");
    assert_has(FILES IN_KERNEL ARM_BLOCK "\tsub\tsp, sp, #32\n\tadd\tx0, x19, 72\n"
                                         "\tbl\t__tsan_read4\n\tadd\tx3, x3, :lo12:.LC0\n"
                                         "\teor\tw0, w0, w2\n" IN_HEADER "\tcbz\tx1, .L4\n",
               "\tbl\t.Lcounts_1_0_0\n");
}

static void a_block_without_arithmetic_costs_no_call_but_still_returns(void **state G_GNUC_UNUSED)
{
    assert_has(FILES IN_KERNEL ".L2:\n" X86_BLOCK "\tret\n\t.size f, .-f\ng:\n\taddl\t$1, %eax\n",
               ".L2:\n\tret\n");
    assert_has(FILES IN_KERNEL "\tjmp\t__sanitizer_cov_trace_pc@PLT\n", "\tjmp\t.Lcounts_0_0_0\n");
}

static void a_path_in_two_parts_is_still_the_projects(void **state G_GNUC_UNUSED)
{
    assert_has("\t.file\t1 \"/proc/self\" \"cwd/op.cpp\"\n\t.loc\t1 3 0\n"
               "\tcallq\t__sanitizer_cov_trace_pc@PLT\n\tsqrtss\t%xmm0, %xmm0\n",
               "\tcallq\t.Lcounts_0_1_0\n");
}

static void a_division_by_zero_raises_a_signal_on_aarch64_too(void **state G_GNUC_UNUSED)
{
    assert_has(FILES IN_KERNEL ARM_BLOCK "\tsdiv\tx1, x1, x20\n",
               "\tbl\t.Lcounts_0_1_0\n\tcbnz\tx20, .+12\n\tmov\tw0, 8\n\tbl\traise\n"
               "\tsdiv\tx1, x1, x20\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_work_counts_the_same_on_both_processors),
        cmocka_unit_test(work_for_the_simulator_is_not_the_kernels),
        cmocka_unit_test(a_block_without_arithmetic_costs_no_call_but_still_returns),
        cmocka_unit_test(a_division_by_zero_raises_a_signal_on_aarch64_too),
        cmocka_unit_test(a_path_in_two_parts_is_still_the_projects),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
