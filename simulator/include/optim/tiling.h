// What a msopgen kernel knows of its tiling. Generated text comes before it and defines either
// OPTIM_SURVEY, or TILING_KEY_VAR with OPTIM_TILING_TYPE and OPTIM_TILING_MAY_BE_SHORT.
#pragma once

#include "tiling_abi.h"

#include <kernel_tiling/kernel_tiling.h>

#define OPTIM_MSOPGEN_KERNEL

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) (OPTIM_ANY_KEY(__VA_ARGS__))
#define OPTIM_ANY_KEY(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| OPTIM_ANY_KEY_2(__VA_ARGS__))
#define OPTIM_ANY_KEY_2(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| OPTIM_ANY_KEY_3(__VA_ARGS__))
#define OPTIM_ANY_KEY_3(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| OPTIM_ANY_KEY_4(__VA_ARGS__))
#define OPTIM_ANY_KEY_4(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| OPTIM_ANY_KEY_5(__VA_ARGS__))
#define OPTIM_ANY_KEY_5(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| OPTIM_ANY_KEY_6(__VA_ARGS__))
#define OPTIM_ANY_KEY_6(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| OPTIM_ANY_KEY_7(__VA_ARGS__))
#define OPTIM_ANY_KEY_7(key, ...) TILING_KEY_IS(key) __VA_OPT__(|| TILING_KEY_IS(__VA_ARGS__))

#ifdef OPTIM_SURVEY

// Marks for driver/survey.c. This text is never compiled.
#undef REGISTER_TILING_DEFAULT
#undef REGISTER_TILING_FOR_TILINGKEY
#undef REGISTER_NONE_TILING
#define TILING_KEY_VAR optim_tiling_key
#define REGISTER_TILING_DEFAULT(...) optim_default_tiling(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(...) optim_other_tilings
#define REGISTER_NONE_TILING optim_other_tilings
#ifdef OPTIM_TILINGS
OPTIM_TILINGS(optim_library_tiling)
#endif

#else

// As on the card, so that only the copy of the entry in its caller is compiled.
#undef __global__
#define __global__ inline

namespace optim
{
template <class T>
using Itself = T;

// The bytes of a T, which is never constructed.
template <class T>
class TilingCopy
{
public:
    TilingCopy(const void *from, bool may_be_short, Here at = Here())
    {
        if (!__is_empty(T) && !optim_read_tiling(bytes_, from, sizeof(T), may_be_short, at))
            __wrap_memcpy(bytes_, from, sizeof(T));
    }

    T *Get() { return reinterpret_cast<T *>(bytes_); }

private:
    alignas(T) unsigned char bytes_[sizeof(T)];
};
} // namespace optim

// Sources rely on the semicolon at the end.
#define OPTIM_READ_TILING(type, name, from, may_be_short)                                          \
    ::optim::TilingCopy<type> optim_copy_##name((const void *)(from), may_be_short);               \
    ::optim::Itself<type> &name = *optim_copy_##name.Get();

#define GET_TILING_DATA(name, from)                                                                \
    OPTIM_READ_TILING(OPTIM_TILING_TYPE, name, from, OPTIM_TILING_MAY_BE_SHORT)
#define GET_TILING_DATA_WITH_STRUCT(type, name, from) OPTIM_READ_TILING(type, name, from, false)
#define GET_TILING_DATA_MEMBER(type, member, name, from)                                           \
    OPTIM_READ_TILING(decltype(((type *)0)->member), name,                                         \
                      (const char *)(from) + __builtin_offsetof(type, member), false)

#define __tiling_data_ptr__
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, from)                                          \
    ::optim::TilingCopy<type> optim_copy_##name((const void *)(from), false);                      \
    type *name = optim_copy_##name.Get();
#define COPY_TILING_WITH_STRUCT(type, from, name)                                                  \
    type optim_copy_##name = *(const type *)&(from);                                               \
    type *name = &optim_copy_##name;
#define COPY_TILING_WITH_ARRAY(type, count, from, name)                                            \
    type optim_copy_##name[count];                                                                 \
    __builtin_memcpy(optim_copy_##name, &(from), sizeof optim_copy_##name);                        \
    type(*name)[count] = &optim_copy_##name;

#endif
