/* IMPL_OP and its kin, which register a host's functions apart from its OpDef. */
#pragma once

#include "context.h"
#include "kept.h"

#include <exception>

namespace optim
{
/* The runner is C, so nothing may be thrown at it. */
template <class Body>
bool succeeds(optim_site site, Body body)
{
    try {
        return body();
    } catch (const std::exception &error) {
        optim_host_log(site, "it threw: %s", error.what());
    } catch (...) {
        optim_host_log(site, "it threw an exception");
    }
    return false;
}

template <class Context>
bool invoke_step(const optim_callback *callback, optim_node *node)
{
    auto function = reinterpret_cast<ge::graphStatus (*)(Context *)>(callback->function);

    return succeeds(callback->site,
                    [=] { return function(static_cast<Context *>(node)) == ge::GRAPH_SUCCESS; });
}

template <class Info, class Context>
bool invoke_parse(const optim_callback *callback, optim_node *node)
{
    static Info info{};

    node->compile_info = &info;
    return invoke_step<Context>(callback, node);
}

template <class Context>
void define_step(const char *type, optim_step step, ge::graphStatus (*function)(Context *),
                 optim_site site, decltype(optim_callback::invoke) invoke = invoke_step<Context>)
{
    if (function)
        optim_define_step(type, step, {invoke, reinterpret_cast<void (*)()>(function), site});
}

/* For the initialiser of a static variable: has `body` run when the operator is first needed. */
inline bool define_later(const char *type, optim_step step, void (*body)(), optim_site site)
{
    auto invoke = [](const optim_callback *callback, optim_node *) {
        return succeeds(callback->site, [=] { return callback->function(), true; });
    };

    optim_define_step(type, step, {invoke, body, site});
    return true;
}
} // namespace optim

namespace gert
{
enum class TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2
{
    using Self = OpImplRegisterV2;

public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext *);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext *);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext *);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext *);
    using TilingParseFunc = ge::graphStatus (*)(TilingParseContext *);
    using KernelFunc = ge::graphStatus (*)(KernelContext *);

    explicit OpImplRegisterV2(const char *type) : type_(type) {}

    Self &InferShape(InferShapeKernelFunc function, optim::Here here = optim::Here())
    {
        optim::define_step(type_, OPTIM_STEP_INFER_SHAPE, function, here);
        return *this;
    }

    Self &InferDataType(InferDataTypeKernelFunc function, optim::Here here = optim::Here())
    {
        optim::define_step(type_, OPTIM_STEP_INFER_DTYPE, function, here);
        return *this;
    }

    Self &Tiling(TilingKernelFunc function, size_t /*largest_data*/ = 0,
                 optim::Here here = optim::Here())
    {
        optim::define_step(type_, OPTIM_STEP_TILE, function, here);
        return *this;
    }

    template <class Info, class Context>
    Self &TilingParse(ge::graphStatus (*function)(Context *), optim::Here here = optim::Here())
    {
        optim::define_step(type_, OPTIM_STEP_PARSE, function, here,
                           optim::invoke_parse<Info, Context>);
        return *this;
    }

    template <class Info>
    Self &TilingParse(std::nullptr_t)
    {
        return *this;
    }

    Self &InputsDataDependency(std::initializer_list<int32_t> ports)
    {
        for (int32_t port : ports)
            optim_define_host_read(type_, size_t(port));
        return *this;
    }

    Self &TilingInputsDataDependency(std::initializer_list<int32_t> ports,
                                     std::initializer_list<TilingPlacement> = {})
    {
        return InputsDataDependency(ports);
    }

    template <class T = int64_t>
    Self &PrivateAttr(const char * /*name*/, const T &value = T())
    {
        if constexpr (std::is_convertible_v<T, const char *>)
            optim_define_private_attribute(type_, optim::kept_string(value));
        else if constexpr (std::is_floating_point_v<T>)
            optim_define_private_attribute(type_, optim::kept(float(value)));
        else if constexpr (std::is_integral_v<T>)
            optim_define_private_attribute(type_, optim::kept(int64_t(value)));
        else
            optim_define_private_attribute(
                type_, optim::kept(optim::KeptList<typename T::value_type>(value)));
        return *this;
    }

    /* These matter only to graphs. */
    Self &InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
    Self &OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }
    Self &InferOutDataTypeSameWithFirstInput() { return *this; }
    Self &HostInputs(std::initializer_list<int32_t>) { return *this; }

private:
    const char *type_;
};
using OpImplRegister = OpImplRegisterV2;
using OpImplKernelRegistry = OpImplRegisterV2;
} // namespace gert

#define OPTIM_PASTE_EXPANDED(a, b) a##b
#define OPTIM_PASTE(a, b) OPTIM_PASTE_EXPANDED(a, b)
#define OPTIM_FRESH_NAME OPTIM_PASTE(optim_registered_, __COUNTER__)

#define IMPL_OP(type)                                                                              \
    static ::gert::OpImplRegisterV2 OPTIM_FRESH_NAME = ::gert::OpImplRegisterV2(#type)
#define IMPL_OP_OPTILING(type) IMPL_OP(type)
#define IMPL_OP_INFERSHAPE(type) IMPL_OP(type)
/* A copy of the tiling function for the card's own CPU, in graphs. */
#define DEVICE_IMPL_OP_OPTILING(type) IMPL_OP(type)

#ifndef ASCENDC_EXTERN_C
#define ASCENDC_EXTERN_C
#endif
