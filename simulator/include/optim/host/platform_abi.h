/* The facts of the chip that only the platform classes ask for. C and C++. */
#pragma once

#include "abi.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The part of a workspace that belongs to the vendor's libraries. */
enum { OPTIM_SYSTEM_WORKSPACE_BYTES = 16 << 20 };

/* In the order of platform_ascendc::CoreMemType. */
enum optim_memory {
    OPTIM_MEMORY_L0_A,
    OPTIM_MEMORY_L0_B,
    OPTIM_MEMORY_L0_C,
    OPTIM_MEMORY_L1,
    OPTIM_MEMORY_L2,
    OPTIM_MEMORY_UB,
    OPTIM_MEMORY_HBM,
    OPTIM_MEMORY_FB,
    OPTIM_MEMORY_BT,
    OPTIM_MEMORY_COUNT,
};

int64_t optim_platform_memory(enum optim_memory memory); /* bytes; 0 if that is not known */
/* For a key that the simulator does not know it is NULL, and the call is unsupported. */
const char *optim_platform_value(const char *section, const char *key, struct optim_site site);

#ifdef __cplusplus
}
#endif
