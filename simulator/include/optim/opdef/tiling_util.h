/* Ops::Base: what tiling functions share, and the base of tiling that is written as classes. */
#pragma once

#include "math_util.h"
#include "platform_util.h"

#include <memory>

namespace Ops::Base
{
/* Chips with vector registers came after A2. */
inline bool IsRegbaseSocVersion(const optim_node *)
{
    return false;
}

inline const gert::Shape &EnsureNotScalar(const gert::Shape &shape)
{
    static const gert::Shape one = {1};

    return shape.IsScalar() ? one : shape;
}

struct AiCoreParams {
    uint64_t ubSize, blockDim, numBlocks, aicNum, l1Size, l0aSize, l0bSize, l0cSize;
};

struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};

class TilingBaseClass
{
public:
    explicit TilingBaseClass(gert::TilingContext *context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    virtual void Reset(gert::TilingContext *context) { context_ = context; }

    /* GRAPH_PARAM_INVALID tells a registry to try its next class. */
    ge::graphStatus DoTiling()
    {
        ge::graphStatus status;

        if ((status = GetShapeAttrsInfo()) || (status = GetPlatformInfo()))
            return status;
        if (!IsCapable())
            return ge::GRAPH_PARAM_INVALID;
        if ((status = DoOpTiling()) || (status = DoLibApiTiling()) ||
            (status = GetWorkspaceSize()) || (status = PostTiling()))
            return status;
        return context_->SetTilingKey(GetTilingKey());
    }

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual void DumpTilingInfo() {}

    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores)
    {
        return platform_ascendc::PlatformAscendC(nullptr).CalcTschBlockDim(slices, cube_cores,
                                                                           vector_cores);
    }

    gert::TilingContext *context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0;
    uint32_t numBlocks_ = 0;
    uint64_t workspaceSize_ = 0;
    uint64_t tilingKey_ = 0;
    AiCoreParams aicoreParams_ = {};
};
} // namespace Ops::Base
