#include "base/simd/choice.h"

#include <stdlib.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

bool simd_is_native;

static bool has_native_instructions(void)
{
#ifdef __x86_64__
    unsigned unused;
    unsigned features = 0;

    __builtin_cpu_init();
    __get_cpuid(1, &unused, &unused, &features, &unused);
    return __builtin_cpu_supports("avx2") && (features & bit_F16C);
#else
    return true;
#endif
}

__attribute__((constructor)) static void choose_instructions(void)
{
    const char *portable = getenv("OPTIM_PORTABLE");

    simd_is_native = !(portable && strcmp(portable, "1") == 0) && has_native_instructions();
}
