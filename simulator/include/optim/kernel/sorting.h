/* Sort32 and MrgSort. */
#pragma once

#include "vector.h"

namespace AscendC
{
struct MrgSort4Info {
    constexpr MrgSort4Info() {}
    constexpr MrgSort4Info(const uint16_t *lengths, bool stops, uint16_t valid, uint32_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(stops), validBit(valid), repeatTimes(repeats)
    {
    }

    uint16_t elementLengths[OPTIM_MERGED_LISTS] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    optim::Field<uint8_t> repeatTimes{1};
};

template <class T>
struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(OPTIM_TENSOR(T) a, OPTIM_TENSOR(T) b, OPTIM_TENSOR(T) c, OPTIM_TENSOR(T) d)
        : src1(a), src2(b), src3(c), src4(d)
    {
    }

    LocalTensor<T> src1, src2, src3, src4;
};

template <class T>
inline void Sort32(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) scores, OPTIM_TENSOR(uint32_t) indices,
                   int32_t repeats, OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(Sort32, REALS, T);
    const optim_sorting call = {"Sort32",     optim::dtype_of<T>, &dst.view,
                                &scores.view, &indices.view,      repeats};
    optim_sort_runs(&call, at);
}

template <class T>
inline void MrgSort(OPTIM_TENSOR(T) dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params,
                    OPTIM_HERE)
{
    OPTIM_CHECK_TYPE(MrgSort, REALS, T);
    const uint16_t *lengths = params.elementLengths;
    const optim_merging call = {"MrgSort",
                                optim::dtype_of<T>,
                                &dst.view,
                                {&src.src1.view, &src.src2.view, &src.src3.view, &src.src4.view},
                                {lengths[0], lengths[1], lengths[2], lengths[3]},
                                params.validBit,
                                params.ifExhaustedSuspension,
                                params.repeatTimes.asked};
    optim_merge(&call, at);
}

template <class T, bool isExhaustedSuspension = false>
inline void MrgSort(OPTIM_TENSOR(T) dst, const MrgSortSrcList<T> &src, const uint16_t *lengths,
                    uint32_t *taken, uint16_t valid, int32_t repeats, OPTIM_HERE)
{
    AscendC::MrgSort(dst, src, MrgSort4Info(lengths, isExhaustedSuspension, valid, repeats), at);
    if constexpr (isExhaustedSuspension) {
        uint64_t counts = optim_last_merge("MrgSort", at);

        for (int i = 0; i < OPTIM_MERGED_LISTS; i++)
            taken[i] = static_cast<uint16_t>(counts >> 16 * i);
    }
}

inline void GetMrgSortResult(uint16_t &a, uint16_t &b, uint16_t &c, uint16_t &d, OPTIM_HERE)
{
    uint64_t counts = optim_last_merge("GetMrgSortResult", at);

    a = static_cast<uint16_t>(counts);
    b = static_cast<uint16_t>(counts >> 16);
    c = static_cast<uint16_t>(counts >> 32);
    d = static_cast<uint16_t>(counts >> 48);
}
} // namespace AscendC
