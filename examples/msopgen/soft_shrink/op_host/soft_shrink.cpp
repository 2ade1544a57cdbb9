// SoftShrink(x) = x - clamp(x, -limit, limit): its declaration, its shape and its tiling.
#include "register/op_def_registry.h"
#include "soft_shrink_tiling.h"

namespace optiling
{
constexpr uint32_t BLOCK_DIM = 8;
// Shares start on a 512 B boundary in either dtype.
constexpr int64_t SHARE_ALIGN = 256;

static ge::graphStatus Tile(gert::TilingContext *context)
{
    int64_t totalLength = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    int64_t blockLength = (totalLength + BLOCK_DIM - 1) / BLOCK_DIM;
    blockLength = (blockLength + SHARE_ALIGN - 1) / SHARE_ALIGN * SHARE_ALIGN;

    SoftShrinkTilingData tiling;
    tiling.set_totalLength(totalLength);
    tiling.set_blockLength(blockLength);
    tiling.set_limit(*context->GetAttrs()->GetFloat(0));

    gert::TilingData *raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(BLOCK_DIM);
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops
{
static ge::graphStatus SameShape(gert::InferShapeContext *context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class SoftShrink : public OpDef
{
public:
    explicit SoftShrink(const char *name) : OpDef(name)
    {
        this->Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Attr("limit").AttrType(OPTIONAL).Float(0.5);
        this->SetInferShape(SameShape);
        this->AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
    }
};

OP_ADD(SoftShrink);
} // namespace ops
