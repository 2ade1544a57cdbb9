/* Printing, assertions and traps. None of them takes simulated time. */
#pragma once

#include "debug_abi.h"
#include "tensor.h"

/* Empty on the card, and so here. */
#define ASSERT(...)
#define ASCENDC_ASSERT(...)
#define ASCENDC_DEBUG_ASSERT(...)
#define KERNEL_LOG(...)
#define DEBUG_CODE(...)
#define TRACE_START(...)
#define TRACE_STOP(...)

#define ASSERT_MSG(condition, ...)                                                                 \
    (static_cast<bool>(condition)                                                                  \
         ? void()                                                                                  \
         : optim::fail(optim::Here(), #condition __VA_OPT__(, ) __VA_ARGS__))

/* This header may be compiled before NDEBUG is defined, so each use looks at what it expands to. */
#define OPTIM_SPELLING(name) #name
#define OPTIM_EXPANSION(name) OPTIM_SPELLING(name)
#undef assert
#define assert(...) (OPTIM_EXPANSION(NDEBUG)[0] == 'N' ? ASSERT_MSG(__VA_ARGS__) : void())
#define ascendc_assert(...) assert(__VA_ARGS__)

namespace optim
{
template <class T>
inline optim_printed printed(T value)
{
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
        return {OPTIM_UINT64, reinterpret_cast<uint64_t>(value)};
    else if constexpr (std::is_same_v<T, long double>)
        return printed(static_cast<double>(value));
    else if constexpr (is_number<T>)
        return {dtype_of<T>, to_bits(value)};
    else
        return printed(+value);
}

template <class... Values>
[[noreturn]] inline void fail(optim_site at, const char *condition, const char *format = "",
                              Values... values)
{
    optim_printed arguments[] = {printed(values)..., {}};

    optim_trap(condition, {format, arguments, sizeof...(values)}, at);
}

template <class T>
inline void dump(const optim_local *local, const optim_global *global, uint32_t label,
                 uint32_t count, const AscendC::ShapeInfo &shape, optim_site at)
{
    struct optim_dump call = {local, global, dtype_of<T>,
                              label, count,  shape.shapeDim ? shape.shape[shape.shapeDim - 1] : 0};

    optim_dump(&call, at);
}

namespace builtins
{
template <class... Values>
inline int printf(const char *format, Values... values)
{
    optim_printed arguments[] = {printed(values)..., {}};

    return optim_print({format, arguments, sizeof...(values)});
}

template <class... Values>
inline void PRINTF(const char *format, Values... values)
{
    printf(format, values...);
}

[[noreturn]] inline void trap(Here at = Here())
{
    fail(at, nullptr);
}
} // namespace builtins
} // namespace optim

namespace AscendC
{
using optim::builtins::PRINTF;
using optim::builtins::printf;

[[noreturn]] inline void Trap(optim::Here at = optim::Here())
{
    trap(at);
}

template <class T>
inline void DumpTensor(const LocalTensor<T> &tensor, uint32_t label, uint32_t count,
                       const ShapeInfo &shape = {}, optim::Here at = optim::Here())
{
    optim::dump<T>(&tensor.view, nullptr, label, count, shape, at);
}

template <class T>
inline void DumpTensor(const GlobalTensor<T> &tensor, uint32_t label, uint32_t count,
                       const ShapeInfo &shape = {}, optim::Here at = optim::Here())
{
    optim::dump<T>(nullptr, &tensor.view, label, count, shape, at);
}

template <class Tensor>
inline void DumpAccChkPoint(const Tensor &tensor, uint32_t label, uint32_t offset, uint32_t count,
                            optim::Here at = optim::Here())
{
    DumpTensor(tensor[offset], label, count, {}, at);
}

/* Marks for the card's profiler and its memory checker, neither of which runs here. */
inline void PrintTimeStamp(uint32_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void OOMCheckAddrRange(const void *, uint64_t) {}
} // namespace AscendC
