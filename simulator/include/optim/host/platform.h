/* platform_ascendc and fe::PlatFormInfos: what host code may ask about the chip. */
#pragma once

#include "platform_abi.h"

#include <stdexcept>
#include <string>

enum class NpuArch : uint32_t {
    DAV_1001 = 1001,
    DAV_2002 = 2002,
    DAV_2102 = 2102,
    DAV_2201 = 2201,
    DAV_3002 = 3002,
    DAV_3003 = 3003,
    DAV_3004 = 3004,
    DAV_3101 = 3101,
    DAV_3102 = 3102,
    DAV_3113 = 3113,
    DAV_3505 = 3505,
    DAV_3510 = 3510,
    DAV_5102 = 5102,
    DAV_RESV = 0xFFFF,
};

namespace fe
{
enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

class PlatFormInfos
{
public:
    uint32_t GetCoreNum() const { return uint32_t(optim_platform_facts().vector_cores); }

    uint32_t GetCoreNumByType(const std::string &kind) const
    {
        return kind == "VectorCore" ? GetCoreNum() : uint32_t(optim_platform_facts().cube_cores);
    }

    void GetLocalMemSize(LocalMemType type, uint64_t &bytes, optim::Here here = optim::Here()) const
    {
        bytes = uint64_t(optim_platform_memory(optim_memory(type)));
        if (bytes)
            return;
        optim_unsupported(here, "the size of this kind of memory");
        throw std::runtime_error(optim_refusal());
    }

    /* A value of CANN's platform_config file for the chip. */
    bool GetPlatformRes(const std::string &section, const std::string &key, std::string &value,
                        optim::Here here = optim::Here()) const
    {
        const char *found = optim_platform_value(section.c_str(), key.c_str(), here);

        if (found)
            value = found;
        return found;
    }

    bool GetPlatformResWithLock(const std::string &section, const std::string &key,
                                std::string &value, optim::Here here = optim::Here()) const
    {
        return GetPlatformRes(section, key, value, here);
    }
};
} // namespace fe

namespace optim
{
inline fe::PlatFormInfos *platform_info()
{
    static fe::PlatFormInfos info;
    return &info;
}
} // namespace optim

namespace platform_ascendc
{
enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

/* Every A2 and A3 chip answers ASCEND910B; the rest are here to be compared with. */
enum class SocVersion {
    ASCEND910,
    ASCEND910B,
    ASCEND310P,
    ASCEND310B,
    ASCEND950,
    ASCEND910_95 = ASCEND950,
    ASCEND910_55,
    AS31XM1,
    ASCEND031,
    ASCEND035,
    ASCEND310,
    ASCEND610,
    ASCEND610Lite,
    ASCEND910_93,
    BS9SX1A,
    BS9SX2A,
    HI3796CV300CS,
    HI3796CV300ES,
    MC61AM21A,
    MC62,
    MC62CM12A = MC62,
    SD3403,
    KIRINX90,
    KIRIN9030,
    MC32DM11A,
    ASCEND350,
    RESERVED_VERSION = 99999,
};

class PlatformAscendC
{
public:
    explicit PlatformAscendC(fe::PlatFormInfos *) {}

    uint32_t GetCoreNumAic() const { return uint32_t(optim_platform_facts().cube_cores); }
    uint32_t GetCoreNumAiv() const { return uint32_t(optim_platform_facts().vector_cores); }
    uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
    /* The spare vector cores of a 310P, and the vector registers of later chips. */
    uint32_t GetCoreNumVector() const { return 0; }
    uint32_t GetVecRegLen() const { return 0; }
    SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
    NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }
    uint32_t GetLibApiWorkSpaceSize() const { return OPTIM_SYSTEM_WORKSPACE_BYTES; }

    void ReserveLocalMemory(ReservedSize size) { reserved_ub_bytes_ = 8192U << int(size); }

    void GetCoreMemSize(CoreMemType type, uint64_t &bytes, optim::Here here = optim::Here()) const
    {
        optim::platform_info()->GetLocalMemSize(fe::LocalMemType(type), bytes, here);
        if (type == CoreMemType::UB)
            bytes -= reserved_ub_bytes_;
    }

    /* A kernel that uses both kinds of core is launched in groups of one cube core and its vector
     * cores. */
    uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const
    {
        if (!cube_cores || cube_cores > vector_cores)
            return slices;

        uint32_t group = vector_cores / cube_cores;
        return (slices + group - 1) / group;
    }

    uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const
    {
        return CalcTschBlockDim(slices, cube_cores, vector_cores);
    }

private:
    uint32_t reserved_ub_bytes_ = 0;
};

class PlatformAscendCManager
{
public:
    static PlatformAscendC *GetInstance(const char * /*soc_version*/ = nullptr)
    {
        static PlatformAscendC platform(nullptr);
        return &platform;
    }
};
} // namespace platform_ascendc
