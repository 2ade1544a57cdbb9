/* The library's reductions of a matrix, its running sums, and its sorting. */
#pragma once

#include "../../kernel_tiling/kernel_tiling.h"
#include "library.h"
#include "library_rows_abi.h"

namespace optim
{
template <bool is_first_axis>
struct Axis {
    static constexpr bool is_down = is_first_axis;
};

template <class T>
inline optim_rows padded_rows(const uint32_t *shape)
{
    constexpr uint32_t lanes = 32 / sizeof(T);

    return {shape[0], shape[1], (shape[1] + lanes - 1) / lanes * lanes};
}
} // namespace optim

namespace AscendC
{
namespace Pattern::Reduce
{
struct AR : optim::Axis<false> {
};
struct RA : optim::Axis<true> {
};
} // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};

struct MeanParams {
    uint32_t outter = 1;
    uint32_t inner;
    uint32_t n;
};

/* A2 goes line by line, whichever is asked for. */
enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true;
    bool isReuseSource = false;
    bool outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};

struct CumSumInfo {
    uint32_t outter = 0;
    uint32_t inner = 0;
};

constexpr CumSumConfig defaultCumSumConfig = {.outputLastRow = true};

struct TopKInfo {
    int32_t outter = 1;
    int32_t inner;
    int32_t n;
};

#define OPTIM_FLOATS OPTIM_TYPE(FLOAT32)
#define OPTIM_FLOATS_TEXT "float"
#define OPTIM_TRUTHS (OPTIM_FLOATS | OPTIM_TYPE(UINT8))
#define OPTIM_TRUTHS_TEXT "uint8_t or float"
#define OPTIM_SIGNED_SHORTS OPTIM_TYPE(INT16)
#define OPTIM_SIGNED_SHORTS_TEXT "int16_t"

#define OPTIM_FOLD(name, types, room, ...)                                                         \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, types, T);                                                          \
        struct optim_reduction call = {.fold = OPTIM_FOLD_##name,                                  \
                                       .dtype = optim::dtype_of<T>,                                \
                                       .to = &dst.view,                                            \
                                       .from = &src.view,                                          \
                                       .scratch = room,                                            \
                                       __VA_ARGS__};                                               \
        optim_reduction(&call, at);                                                                \
    }

/* On A2 the rows are padded to blocks, whatever the last argument says. */
#define OPTIM_BY_PATTERN(name, types, room, ...)                                                   \
    template <class T, class Pattern, bool isReuseSource = false>                                  \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, __VA_ARGS__ const uint32_t shape[], \
                     bool, OPTIM_HERE)                                                             \
        OPTIM_FOLD(name, types, room, .rows = optim::padded_rows<T>(shape),                        \
                   .is_down = Pattern::is_down, .reuses_source = isReuseSource)
#define OPTIM_PATTERNS(name, ...)                                                                  \
    OPTIM_BY_PATTERN(name##Sum, FLOATS, __VA_ARGS__)                                               \
    OPTIM_BY_PATTERN(name##Mean, FLOATS, __VA_ARGS__)                                              \
    OPTIM_BY_PATTERN(name##Prod, FLOATS, __VA_ARGS__)                                              \
    OPTIM_BY_PATTERN(name##Max, REALS, __VA_ARGS__)                                                \
    OPTIM_BY_PATTERN(name##Min, REALS, __VA_ARGS__)                                                \
    OPTIM_BY_PATTERN(name##Any, TRUTHS, __VA_ARGS__)                                               \
    OPTIM_BY_PATTERN(name##All, TRUTHS, __VA_ARGS__)

#define OPTIM_ROW_SUMS(name, room, ...)                                                            \
    template <class T, int32_t = -1, bool = false, bool = false>                                   \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src,                                     \
                     __VA_ARGS__ const SumParams &params, OPTIM_HERE)                              \
        OPTIM_FOLD(name, REALS, room, .rows = {params.outter, params.n, params.inner})

#define OPTIM_ROW_MEANS(name, room, ...)                                                           \
    template <class T, class Sum = T, bool = false, bool = false, int32_t = -1>                    \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src,                                     \
                     __VA_ARGS__ const MeanParams &params, OPTIM_HERE)                             \
        OPTIM_FOLD(name, REALS, room, .rows = {params.outter, params.n, params.inner},             \
                   .widens = sizeof(Sum) > sizeof(T))

#define OPTIM_RUNNING_SUMS(name, room, ...)                                                        \
    template <class T, const CumSumConfig &config = defaultCumSumConfig>                           \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) last_row, OPTIM_TENSOR(T) src,           \
                     __VA_ARGS__ const CumSumInfo &info, OPTIM_HERE)                               \
        OPTIM_FOLD(name, REALS, room, .rows = {info.outter, info.inner, info.inner},               \
                   .is_down = !config.isLastAxis,                                                  \
                   .other = config.outputLastRow ? &last_row.view : nullptr)

#define OPTIM_XOR_SUM(name, room, ...)                                                             \
    template <class T, bool isReuseSource = false>                                                 \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T) other,              \
                     __VA_ARGS__ uint32_t count, OPTIM_HERE)                                       \
        OPTIM_FOLD(name, SIGNED_SHORTS, room, .rows = {1, count, count},                           \
                   .reuses_source = isReuseSource, .other = &other.view)

#define OPTIM_RANK(name, entry, ...)                                                               \
    {                                                                                              \
        OPTIM_CHECK_TYPE(name, REALS, T);                                                          \
        optim_ranking call = {.dtype = optim::dtype_of<T>, .to = &dst.view, __VA_ARGS__};          \
        entry(&call, at);                                                                          \
    }

#define OPTIM_TOP_K(name, room, ...)                                                               \
    template <class T, bool hasIndices = false, bool hasFinished = false, bool = false,            \
              TopKMode mode = TopKMode::TOPK_NORMAL>                                               \
    inline void name(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(int32_t) dst_indices, OPTIM_TENSOR(T) src,  \
                     OPTIM_TENSOR(int32_t) indices, OPTIM_TENSOR(bool) finished,                   \
                     __VA_ARGS__ int32_t k, const TopkTiling &, const TopKInfo &info,              \
                     bool is_largest = true, OPTIM_HERE)                                           \
        OPTIM_RANK(name, optim_top_k, .to_indices = &dst_indices.view, .from = &src.view,          \
                   .from_indices = hasIndices ? &indices.view : nullptr, .scratch = room,          \
                   .rows = {uint32_t(info.outter), uint32_t(info.n), uint32_t(info.inner)},        \
                   .k = k, .is_largest = is_largest, .is_small = mode == TopKMode::TOPK_NSMALL,    \
                   .finished = hasFinished ? &finished.view : nullptr)

/* clang-format off */
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_PATTERNS, Reduce)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_ROW_SUMS, Sum)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_ROW_MEANS, Mean)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_RUNNING_SUMS, CumSum)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_XOR_SUM, ReduceXorSum)
OPTIM_WITH_AND_WITHOUT_SCRATCH(OPTIM_TOP_K, TopK)

template <class T, bool isFullSort>
inline void Sort(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(T) src, OPTIM_TENSOR(uint32_t) indices,
                 OPTIM_TENSOR(T) scratch, int32_t repeats, OPTIM_HERE)
    OPTIM_RANK(Sort, optim_library_sort, .from = &src.view, .from_indices = &indices.view,
               .scratch = &scratch.view, .repeats = repeats, .is_full = isFullSort)

template <class T>
inline void Extract(OPTIM_TENSOR(T) dst, OPTIM_TENSOR(uint32_t) indices, OPTIM_TENSOR(T) sorted,
                    int32_t repeats, OPTIM_HERE)
    OPTIM_RANK(Extract, optim_library_extract, .to_indices = &indices.view, .from = &sorted.view,
               .repeats = repeats)

/* A2 sorts the values as they lie, so the result is the source itself. */
template <class T>
inline void Concat(LocalTensor<T> &result, OPTIM_TENSOR(T) src, OPTIM_TENSOR(T), int32_t)
/* clang-format on */
{
    OPTIM_CHECK_TYPE(Concat, REALS, T);
    result = src;
}

/* In elements of T; a sorted record has 8 bytes. */
template <class T>
inline uint32_t GetSortLen(uint32_t count)
{
    return count * (8 / sizeof(T));
}

template <class T>
inline uint32_t GetSortOffset(uint32_t index)
{
    return GetSortLen<T>(index);
}
} // namespace AscendC
