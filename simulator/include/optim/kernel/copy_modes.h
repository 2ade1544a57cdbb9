/* The state that copies obey, atomics and the padding value, and the filling of GM. */
#pragma once

#include "copy_abi.h"
#include "tensor.h"

#define OPTIM_ATOMIC(Name, intrinsic, operation)                                                   \
    inline void intrinsic(optim::Here at = optim::Here())                                          \
    {                                                                                              \
        optim_set_atomic(operation, at);                                                           \
    }                                                                                              \
    namespace AscendC                                                                              \
    {                                                                                              \
    template <class T>                                                                             \
    inline void Name(optim::Here at = optim::Here())                                               \
    {                                                                                              \
        optim_set_atomic(operation, at);                                                           \
        optim_set_atomic_type(optim::dtype_of<T>);                                                 \
    }                                                                                              \
    }
OPTIM_ATOMIC(SetAtomicAdd, set_atomic_add, OPTIM_ATOMIC_ADD)
OPTIM_ATOMIC(SetAtomicMax, set_atomic_max, OPTIM_ATOMIC_MAX)
OPTIM_ATOMIC(SetAtomicMin, set_atomic_min, OPTIM_ATOMIC_MIN)
#undef OPTIM_ATOMIC

#define OPTIM_ATOMIC_TYPE(intrinsic, dtype)                                                        \
    inline void intrinsic()                                                                        \
    {                                                                                              \
        optim_set_atomic_type(dtype);                                                              \
    }
OPTIM_ATOMIC_TYPE(set_atomic_s8, OPTIM_INT8)
OPTIM_ATOMIC_TYPE(set_atomic_s16, OPTIM_INT16)
OPTIM_ATOMIC_TYPE(set_atomic_s32, OPTIM_INT32)
OPTIM_ATOMIC_TYPE(set_atomic_f16, OPTIM_FLOAT16)
OPTIM_ATOMIC_TYPE(set_atomic_bf16, OPTIM_BFLOAT16)
OPTIM_ATOMIC_TYPE(set_atomic_f32, OPTIM_FLOAT32)
#undef OPTIM_ATOMIC_TYPE

inline void set_mov_pad_val(uint64_t bits)
{
    optim_set_padding(bits);
}

inline void set_atomic_none(optim::Here at = optim::Here())
{
    optim_set_atomic(OPTIM_ATOMIC_NONE, at);
}

namespace AscendC
{
/* The vendor's compiler takes any type here, so one that A2 lacks is a fault of the store. */
template <class T>
inline void SetAtomicType()
{
    optim_set_atomic_type(optim::dtype_of<T>);
}

inline void SetAtomicNone(optim::Here at = optim::Here())
{
    set_atomic_none(at);
}

inline void DisableDmaAtomic(optim::Here at = optim::Here())
{
    set_atomic_none(at);
}

template <class T, TPosition position = TPosition::VECIN>
inline void SetPadValue(T value)
{
    optim_set_padding(optim::to_bits(value));
}

template <class T>
inline void InitOutput(const GlobalTensor<T> &dst, uint32_t count, T value = 0,
                       optim::Here at = optim::Here())
{
    optim_fill_global(OPTIM_FILL_OUTPUT, &dst.view, count, optim::dtype_of<T>,
                      optim::to_bits(value), at);
}

template <class T>
inline void InitGlobalMemory(const GlobalTensor<T> &dst, uint64_t count, T value,
                             optim::Here at = optim::Here())
{
    optim_fill_global(OPTIM_FILL_MEMORY, &dst.view, count, optim::dtype_of<T>,
                      optim::to_bits(value), at);
}

template <class T>
inline void Fill(const GlobalTensor<T> &dst, uint64_t count, T value,
                 optim::Here at = optim::Here())
{
    optim_fill_global(OPTIM_FILL, &dst.view, count, optim::dtype_of<T>, optim::to_bits(value), at);
}
} // namespace AscendC
