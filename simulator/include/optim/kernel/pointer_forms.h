/* The few of the compiler's intrinsics and of the vendor's internal functions that ordinary
 * operators call. Each is a public call with pointers in the place of tensors. */
#pragma once

#include "copy.h"
#include "reduction.h"
#include "transposition.h"
#include "vector.h"

namespace optim
{
template <class T>
inline AscendC::GlobalTensor<T> global_at(const void *pointer)
{
    AscendC::GlobalTensor<T> tensor;

    tensor.SetGlobalBuffer((T *)pointer);
    return tensor;
}
} // namespace optim

#define OPTIM_UB(pointer) AscendC::LocalTensor<T>(optim_local_at((uint64_t)pointer))
#define OPTIM_GM(pointer) optim::global_at<T>(pointer)

namespace AscendC
{
#define OPTIM_COPY_FORM(name, To, From)                                                            \
    template <class T>                                                                             \
    inline void name(T *dst, T *src, const DataCopyParams &params, OPTIM_HERE)                     \
    {                                                                                              \
        DataCopy(To(dst), From(src), params, at);                                                  \
    }
OPTIM_COPY_FORM(DataCopyGM2UBImpl, OPTIM_UB, OPTIM_GM)
OPTIM_COPY_FORM(DataCopyUB2GMImpl, OPTIM_GM, OPTIM_UB)
OPTIM_COPY_FORM(DataCopyUB2UBImpl, OPTIM_UB, OPTIM_UB)
#undef OPTIM_COPY_FORM

template <class T, class Params, class Padding>
inline void DataCopyPadGm2UBImpl(T *dst, T *src, const Params &params, const Padding &padding,
                                 OPTIM_HERE)
{
    DataCopyPad(OPTIM_UB(dst), OPTIM_GM(src), params, padding, at);
}

template <class T, class Params>
inline void DataCopyPadUB2GMImpl(T *dst, T *src, const Params &params, OPTIM_HERE)
{
    DataCopyPad(OPTIM_GM(dst), OPTIM_UB(src), params, at);
}

template <class T>
inline void DuplicateImpl(T *dst, T value, int32_t count, OPTIM_HERE)
{
    Duplicate(OPTIM_UB(dst), value, count, at);
}

template <class T>
inline void TransDataTo5HDImpl(T *const *dst, T *const *src, const TransDataTo5HDParams &params,
                               OPTIM_HERE)
{
    TransDataTo5HD<T>((const uint64_t *)dst, (const uint64_t *)src, params, at);
}

template <class T>
inline void TransDataTo5HDImpl(const uint64_t *dst, const uint64_t *src,
                               const TransDataTo5HDParams &params, OPTIM_HERE)
{
    TransDataTo5HD<T>(dst, src, params, at);
}
} // namespace AscendC

namespace optim::builtins
{
#define OPTIM_COPY_INTRINSIC(name, internal)                                                       \
    inline void name(void *dst, void *src, uint8_t, uint16_t rows, uint16_t blocks,                \
                     uint16_t src_gap, uint16_t dst_gap, OPTIM_HERE)                               \
    {                                                                                              \
        AscendC::internal((uint8_t *)dst, (uint8_t *)src, {rows, blocks, src_gap, dst_gap}, at);   \
    }
OPTIM_COPY_INTRINSIC(copy_gm_to_ubuf, DataCopyGM2UBImpl)
OPTIM_COPY_INTRINSIC(copy_ubuf_to_gm, DataCopyUB2GMImpl)
OPTIM_COPY_INTRINSIC(copy_ubuf_to_ubuf, DataCopyUB2UBImpl)
#undef OPTIM_COPY_INTRINSIC

inline void set_mask_count()
{
    AscendC::SetMaskCount();
}

inline void set_mask_norm()
{
    AscendC::SetMaskNorm();
}

inline void set_vector_mask(uint64_t high, uint64_t low)
{
    AscendC::SetVectorMask<half>(high, low);
}

inline int64_t get_acc_val(OPTIM_HERE)
{
    return optim_last_sum("get_acc_val", at);
}

inline int64_t get_max_min_cnt(OPTIM_HERE)
{
    return optim_last_extreme("get_max_min_cnt", at);
}

/* The vector intrinsics work under the core's mask. */
template <class T>
inline void vector_dup(T *dst, std::type_identity_t<T> value, uint8_t repeats,
                       uint16_t block_stride, uint16_t, uint16_t repeat_stride, uint16_t,
                       OPTIM_HERE)
{
    AscendC::Duplicate<T, false>(OPTIM_UB(dst), value, AscendC::MASK_PLACEHOLDER, repeats,
                                 block_stride, repeat_stride, at);
}

template <class T>
inline void vcadd(T *dst, T *src, uint8_t repeats, uint16_t dst_stride, uint16_t block_stride,
                  uint16_t repeat_stride, bool into_accumulator, OPTIM_HERE)
{
    if (into_accumulator)
        optim_refuse("vcadd into the accumulator", at);
    AscendC::RepeatReduceSum<T, false>(OPTIM_UB(dst), OPTIM_UB(src), repeats,
                                       AscendC::MASK_PLACEHOLDER, 0, block_stride, dst_stride,
                                       repeat_stride, at);
}
} // namespace optim::builtins

#undef OPTIM_UB
#undef OPTIM_GM
