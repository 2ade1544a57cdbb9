/* The facts behind the platform classes. Those that are not in the chip's file are the same on
 * every A2 chip; they come from CANN's platform_config files. */
#include "simulator/device/machine.h"
#include "simulator/include/optim/host/platform_abi.h"

#include <inttypes.h>
#include <string.h>

int64_t optim_platform_memory(enum optim_memory memory)
{
    const struct chip *chip = machine_settings()->chip;
    const int64_t bytes[OPTIM_MEMORY_COUNT] = {
        [OPTIM_MEMORY_L0_A] = 64 << 10,     [OPTIM_MEMORY_L0_B] = 64 << 10,
        [OPTIM_MEMORY_L0_C] = 128 << 10,    [OPTIM_MEMORY_L1] = 512 << 10,
        [OPTIM_MEMORY_L2] = chip->l2_bytes, [OPTIM_MEMORY_UB] = chip->ub_bytes,
        [OPTIM_MEMORY_FB] = 2 << 10,        [OPTIM_MEMORY_BT] = 1 << 10,
    };

    return (unsigned)memory < OPTIM_MEMORY_COUNT ? bytes[memory] : 0;
}

const char *optim_platform_value(const char *section, const char *key, struct optim_site site)
{
    const struct chip *chip = machine_settings()->chip;
    const char *name = internf("%s.%s", section, key);
    const struct {
        const char *name;
        const char *text;
        int64_t number;
    } values[] = {
        {"version.SoC_version", chip->name, 0},
        {"version.Short_SoC_version",
         g_str_has_prefix(chip->name, "Ascend910_93") ? "Ascend910_93" : "Ascend910B", 0},
        {"version.NpuArch", NULL, 2201},
        {"SoCInfo.ai_core_cnt", NULL, chip->cube_cores},
        {"SoCInfo.cube_core_cnt", NULL, chip->cube_cores},
        {"SoCInfo.vector_core_cnt", NULL, chip->vector_cores},
        {"SoCInfo.l2_size", NULL, chip->l2_bytes},
        {"AICoreSpec.ub_size", NULL, chip->ub_bytes},
        {"AICoreSpec.ubblock_size", NULL, CHIP_BLOCK_BYTES},
        {"AICoreSpec.l1_size", NULL, optim_platform_memory(OPTIM_MEMORY_L1)},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (strcmp(values[i].name, name) == 0)
            return values[i].text ? values[i].text : internf("%" PRId64, values[i].number);
    machine_unsupported(site, internf("GetPlatformRes of %s", name));
    return NULL;
}
