/* The chip as aclnn wrappers ask for it, which some hosts borrow. */
#pragma once

#include "optim/host/platform.h"

namespace op
{
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND910_93,
    ASCEND950,
    ASCEND310,
    ASCEND310P,
    ASCEND310B
};

struct PlatformInfo {
    SocVersion GetSocVersion() const
    {
        std::string family = optim_platform_value("version", "Short_SoC_version", {});

        return family == "Ascend910_93" ? SocVersion::ASCEND910_93 : SocVersion::ASCEND910B;
    }
    NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }
};

inline const PlatformInfo &GetCurrentPlatformInfo()
{
    static const PlatformInfo info;
    return info;
}
} // namespace op
