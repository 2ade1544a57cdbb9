/* Namespace gert: the contexts of a host's functions. All are views of one struct optim_node.
 *
 * A plain index counts the tensors that the call has, so an optional input that is left out moves
 * those after it. The Optional, Required and Dynamic forms count the OpDef's ports. */
#pragma once

#include "../host/platform.h"
#include "values.h"

namespace optim
{
/* The ways to name an input, for a class that turns a tensor, or NULL, into its result. */
#define OPTIM_INPUT_GETTERS(Result, What, convert)                                                 \
    Result GetInput##What(size_t index) const                                                      \
    {                                                                                              \
        return convert(optim_operand_at(&inputs, index));                                          \
    }                                                                                              \
    Result GetDynamicInput##What(size_t port, size_t instance) const                               \
    {                                                                                              \
        return convert(optim_operand_of(&inputs, port, instance));                                 \
    }                                                                                              \
    Result GetOptionalInput##What(size_t port) const                                               \
    {                                                                                              \
        return GetDynamicInput##What(port, 0);                                                     \
    }                                                                                              \
    Result GetRequiredInput##What(size_t port) const                                               \
    {                                                                                              \
        return GetDynamicInput##What(port, 0);                                                     \
    }

inline gert::Tensor *as_tensor(optim_operand *operand)
{
    return static_cast<gert::Tensor *>(operand);
}

inline gert::StorageShape *shapes_of(optim_operand *operand)
{
    return operand ? static_cast<gert::StorageShape *>(&operand->shapes) : nullptr;
}

inline gert::Shape *shape_of(optim_operand *operand)
{
    return operand ? &shapes_of(operand)->MutableOriginShape() : nullptr;
}

inline ge::DataType type_of_operand(optim_operand *operand)
{
    return operand ? ge::DataType(operand->dtype) : ge::DT_UNDEFINED;
}

inline const gert::AnchorInstanceInfo *instances_of(const optim_operands &operands, size_t port)
{
    return port < operands.port_count
               ? static_cast<const gert::AnchorInstanceInfo *>(&operands.ports[port])
               : nullptr;
}
} // namespace optim

namespace gert
{
class ComputeNodeInfo : public optim_node
{
public:
    const char *GetNodeType() const { return type; }
    const char *GetNodeName() const { return type; }
    size_t GetInputsNum() const { return inputs.count; }
    size_t GetOutputsNum() const { return outputs.count; }
    size_t GetIrInputsNum() const { return inputs.port_count; }
    size_t GetIrOutputsNum() const { return outputs.port_count; }
    const RuntimeAttrs *GetAttrs() const { return static_cast<const RuntimeAttrs *>(&attributes); }

    const AnchorInstanceInfo *GetInputInstanceInfo(size_t port) const
    {
        return optim::instances_of(inputs, port);
    }
    const AnchorInstanceInfo *GetOutputInstanceInfo(size_t port) const
    {
        return optim::instances_of(outputs, port);
    }
    const CompileTimeTensorDesc *GetInputTdInfo(size_t index) const
    {
        return optim::as_tensor(optim_operand_at(&inputs, index));
    }
    const CompileTimeTensorDesc *GetOutputTdInfo(size_t index) const
    {
        return optim::as_tensor(optim_operand_at(&outputs, index));
    }
};

class ExtendedKernelContext : public ComputeNodeInfo
{
public:
    const ComputeNodeInfo *GetComputeNodeInfo() const { return this; }
    size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
    const AnchorInstanceInfo *GetIrInputInstanceInfo(size_t port) const
    {
        return GetInputInstanceInfo(port);
    }
    const AnchorInstanceInfo *GetIrOutputInstanceInfo(size_t port) const
    {
        return GetOutputInstanceInfo(port);
    }
    const CompileTimeTensorDesc *GetOutputDesc(size_t index) const
    {
        return GetOutputTdInfo(index);
    }
    OPTIM_INPUT_GETTERS(const CompileTimeTensorDesc *, Desc, optim::as_tensor)
};
using KernelContext = ExtendedKernelContext;

class InferShapeContext : public ExtendedKernelContext
{
public:
    OPTIM_INPUT_GETTERS(const Shape *, Shape, optim::shape_of)
    OPTIM_INPUT_GETTERS(const Tensor *, Tensor, optim::as_tensor)
    Shape *GetOutputShape(size_t index)
    {
        return optim::shape_of(optim_operand_at(&outputs, index));
    }
};

class InferDataTypeContext : public ExtendedKernelContext
{
public:
    OPTIM_INPUT_GETTERS(ge::DataType, DataType, optim::type_of_operand)

    ge::DataType GetOutputDataType(size_t index) const
    {
        return optim::type_of_operand(optim_operand_at(&outputs, index));
    }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype)
    {
        if (index >= outputs.count)
            return ge::GRAPH_FAILED;
        outputs.items[index].dtype = dtype;
        return ge::GRAPH_SUCCESS;
    }
};

/* Ranges serve graphs whose shapes are not yet known. A call has its shapes, so it has no range. */
class InferShapeRangeContext : public ExtendedKernelContext
{
    template <class T>
    static Range<T> *no_range(optim_operand *)
    {
        return nullptr;
    }

public:
    OPTIM_INPUT_GETTERS(const ShapeRange *, ShapeRange, no_range<Shape>)
    OPTIM_INPUT_GETTERS(const TensorRange *, TensorRange, no_range<Tensor>)
    ShapeRange *GetOutputShapeRange(size_t) { return nullptr; }
};

class TilingParseContext : public ExtendedKernelContext
{
public:
    fe::PlatFormInfos *GetPlatformInfo() const { return optim::platform_info(); }
    /* Only the compiler of TBE operators puts anything there. */
    const char *GetCompiledJson() const { return "{}"; }

    template <class T>
    T *GetCompiledInfo() const
    {
        return static_cast<T *>(compile_info);
    }
};

class TilingContext : public ExtendedKernelContext
{
public:
    OPTIM_INPUT_GETTERS(const StorageShape *, Shape, optim::shapes_of)
    OPTIM_INPUT_GETTERS(const Tensor *, Tensor, optim::as_tensor)

    const StorageShape *GetOutputShape(size_t index) const
    {
        return optim::shapes_of(optim_operand_at(&outputs, index));
    }

    fe::PlatFormInfos *GetPlatformInfo() const { return optim::platform_info(); }
    /* CANN's default: the caller has not asked for results that repeat to the bit. */
    int32_t GetDeterministic() const { return 0; }
    int32_t GetDeterministicLevel() const { return 0; }

    template <class T = void>
    const T *GetCompileInfo() const
    {
        return static_cast<const T *>(compile_info);
    }

    uint64_t GetTilingKey() const { return tiling.key; }
    ge::graphStatus SetTilingKey(uint64_t key) { return set(tiling.key, key); }
    bool NeedAtomic() const { return tiling.needs_atomic; }
    ge::graphStatus SetNeedAtomic(bool needed) { return set(tiling.needs_atomic, needed); }
    uint32_t GetScheduleMode() const { return tiling.schedule_mode; }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return set(tiling.schedule_mode, mode); }
    /* These divide UB, or count AI CPU blocks, on later chips only. */
    ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetDynUBufSize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetAicpuBlockDim(uint32_t) { return ge::GRAPH_SUCCESS; }

    uint32_t GetBlockDim() const { return tiling.block_dim; }
    uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
    ge::graphStatus SetBlockDim(uint32_t blocks, optim::Here here = optim::Here())
    {
        tiling.block_dim_at = here;
        return set(tiling.block_dim, blocks);
    }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks, optim::Here here = optim::Here())
    {
        return SetBlockDim(blocks, here);
    }

    size_t GetWorkspaceNum() const { return tiling.workspace_count; }
    size_t *GetWorkspaceSizes(size_t count, optim::Here here = optim::Here())
    {
        if (count > OPTIM_WORKSPACE_LIMIT)
            return nullptr;
        tiling.workspace_count = count;
        tiling.workspace_at = here;
        return tiling.workspace_bytes;
    }

    TilingData *GetRawTilingData() { return static_cast<TilingData *>(&tiling.buffer); }

    template <class T>
    T *GetTilingData(optim::Here here = optim::Here())
    {
        GetRawTilingData()->SetDataSize(sizeof(T), here);
        return sizeof(T) <= tiling.buffer.capacity ? static_cast<T *>(tiling.buffer.data) : nullptr;
    }

private:
    template <class T>
    static ge::graphStatus set(T &setting, T value)
    {
        setting = value;
        return ge::GRAPH_SUCCESS;
    }
};
} // namespace gert

#undef OPTIM_INPUT_GETTERS
