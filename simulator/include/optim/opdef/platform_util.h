/* Ops::Base: the facts of the chip, from any context. */
#pragma once

#include "log.h"

namespace Ops::Base
{
inline uint32_t GetAivCoreNum(const optim_node *)
{
    return uint32_t(optim_platform_facts().vector_cores);
}
inline uint32_t GetAicCoreNum(const optim_node *)
{
    return uint32_t(optim_platform_facts().cube_cores);
}
inline uint32_t GetUbSize(const optim_node *)
{
    return uint32_t(optim_platform_facts().ub_bytes);
}
inline uint32_t GetUbBlockSize(const optim_node *)
{
    return 32;
}
inline uint32_t GetVRegSize(const optim_node *)
{
    return 256;
}
inline uint32_t GetCacheLineSize(const optim_node *)
{
    return 256;
}
inline uint32_t GetWorkspaceSize(const optim_node *)
{
    return OPTIM_SYSTEM_WORKSPACE_BYTES;
}
} // namespace Ops::Base
