/* The scratch that the library's element-wise functions want, as CANN tells it to hosts on A2. */
#pragma once

#include "shapes.h"

namespace optim
{
constexpr uint32_t least_part = 256; /* bytes */

/* So much for each element, but no less than a floor. */
inline optim_sizes in_proportion(const ge::Shape &shape, uint32_t bytes_each, uint32_t least)
{
    uint32_t whole = product(shape) * bytes_each;

    return {whole > least ? whole : least, least};
}

/* Parts of the source's size. */
inline optim_sizes in_parts(const ge::Shape &shape, uint32_t size, uint32_t parts)
{
    return in_proportion(shape, parts * size, parts * least_part);
}

constexpr uint32_t by_type(uint32_t size, uint32_t for_floats, uint32_t for_halves)
{
    return size == sizeof(float) ? for_floats : for_halves;
}

constexpr uint32_t power_parts(bool has_scalar, bool is_integer, uint32_t size)
{
    return is_integer ? 6 + has_scalar : by_type(size, 4 + has_scalar, 14);
}
} // namespace optim

namespace AscendC
{
#define OPTIM_FACTORS(name, for_floats, for_halves)                                                \
    inline void Get##name##TmpBufferFactorSize(uint32_t size, uint32_t &parts, uint32_t &extra)    \
    {                                                                                              \
        parts = optim::by_type(size, for_floats, for_halves);                                      \
        extra = 0;                                                                                 \
    }

/* `sizes` is an expression in `shape`, `size` and `reuses`. */
#define OPTIM_SIZES(function, sizes)                                                               \
    inline void function([[maybe_unused]] OPTIM_A_SHAPE shape, [[maybe_unused]] uint32_t size,     \
                         [[maybe_unused]] bool reuses, OPTIM_ANSWERS)                              \
    {                                                                                              \
        optim::tell(sizes, most, least);                                                           \
    }

/* Reusing a source of floats saves `saved` parts. */
#define OPTIM_PARTS(name, for_floats, for_halves, saved)                                           \
    OPTIM_FACTORS(name, for_floats, for_halves)                                                    \
    OPTIM_SIZES(                                                                                   \
        Get##name##MaxMinTmpSize,                                                                  \
        optim::in_parts(shape, size,                                                               \
                        optim::by_type(size, for_floats - (reuses ? saved : 0), for_halves)))

/* clang-format off */
OPTIM_PARTS(Acos,    2,  6, 0)  OPTIM_PARTS(Acosh,   1,  2, 0)  OPTIM_PARTS(Asin,    2,  6, 0)
OPTIM_PARTS(Asinh,   3,  3, 0)  OPTIM_PARTS(Atan,    5, 12, 0)  OPTIM_PARTS(Atanh,   1,  4, 0)
OPTIM_PARTS(Axpy,    0,  4, 0)  OPTIM_PARTS(Ceil,    1,  2, 0)  OPTIM_PARTS(Cos,     3,  8, 1)
OPTIM_PARTS(Cosh,    2,  6, 0)  OPTIM_PARTS(Digamma, 7, 16, 1)  OPTIM_PARTS(Erf,     3,  8, 0)
OPTIM_PARTS(Erfc,    7, 16, 0)  OPTIM_PARTS(Floor,   0,  2, 0)  OPTIM_PARTS(Fmod,    1,  8, 0)
OPTIM_PARTS(Frac,    0,  4, 0)  OPTIM_PARTS(GeGLU,   0,  4, 0)  OPTIM_PARTS(Log,     0,  0, 0)
OPTIM_PARTS(Log10,   0,  0, 0)  OPTIM_PARTS(Sigmoid, 1,  1, 0)  OPTIM_PARTS(Sign,    3,  3, 0)
OPTIM_PARTS(Sin,     3,  8, 1)  OPTIM_PARTS(Sinh,    1,  4, 0)  OPTIM_PARTS(Tan,     4, 10, 0)
OPTIM_PARTS(Tanh,    1,  4, 0)  OPTIM_PARTS(Trunc,   1,  2, 0)  OPTIM_PARTS(Xor,     1,  1, 0)

OPTIM_FACTORS(Clamp, 1, 1)  OPTIM_FACTORS(Exp, 3, 8)     OPTIM_FACTORS(Lgamma, 8, 13)
OPTIM_FACTORS(Log2, 0, 2)   OPTIM_FACTORS(SwiGLU, 0, 6)  OPTIM_FACTORS(Mean, 1, 1)

OPTIM_SIZES(GetSiluTmpSize, optim_sizes{})
OPTIM_SIZES(GetSwishTmpSize, optim_sizes{})
OPTIM_SIZES(GetClampMaxMinTmpSize, optim::in_proportion(shape, 1, optim::by_type(size, 64, 128)))
OPTIM_SIZES(GetLog2MaxMinTmpSize, optim::in_parts(shape, sizeof(float), optim::by_type(size, 0, 1)))
OPTIM_SIZES(GetLgammaMaxMinTmpSize,
            optim::in_parts(shape, size, optim::by_type(size, 8 - reuses, 26)))
OPTIM_SIZES(GetReGluMaxMinTmpSize,
            optim::in_proportion(shape, optim::by_type(size, 0, 12), optim::by_type(size, 256, 1536)))
OPTIM_SIZES(GetDropOutMaxMinTmpSize, optim::in_parts(shape, sizeof(float), 2))

inline bool GetExpMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, bool reuses, OPTIM_ANSWERS)
/* clang-format on */
{
    optim::tell(optim::in_parts(shape, sizeof(float), optim::by_type(size, 3 - reuses, 4)), most,
                least);
    return true;
}

inline void GetSwiGLUMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t size, OPTIM_ANSWERS, bool = false)
{
    optim::tell(optim::in_parts(shape, size, optim::by_type(size, 0, 6)), most, least);
}

inline void GetRoundMaxMinTmpSize(OPTIM_A_PLATFORM, OPTIM_A_SHAPE shape, uint32_t size, bool,
                                  OPTIM_ANSWERS)
{
    optim::tell(optim::in_parts(shape, size, optim::by_type(size, 0, 1)), most, least);
}

inline void GetRoundTmpBufferFactorSize(OPTIM_A_PLATFORM, uint32_t size, uint32_t &parts,
                                        uint32_t &extra)
{
    parts = optim::by_type(size, 0, 1);
    extra = 0;
}

inline void GetGeluMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t, OPTIM_ANSWERS)
{
    optim::tell(optim::in_parts(shape, sizeof(float), 3), most, least);
}

inline void GetPowerTmpBufferFactorSize(bool base_is_tensor, bool exponent_is_tensor,
                                        bool is_integer, uint32_t size, uint32_t &parts,
                                        uint32_t &extra)
{
    parts = optim::power_parts(!base_is_tensor || !exponent_is_tensor, is_integer, size);
    extra = is_integer ? 0 : optim::least_part;
}

/* The shape [1] stands for a scalar. */
inline void GetPowerMaxMinTmpSize(OPTIM_A_SHAPE base, OPTIM_A_SHAPE exponent, bool is_integer,
                                  uint32_t size, bool, OPTIM_ANSWERS)
{
    auto is_tensor = [](OPTIM_A_SHAPE shape) {
        return shape.GetDimNum() != 1 || shape.GetDim(0) != 1;
    };
    uint32_t parts, extra;

    GetPowerTmpBufferFactorSize(is_tensor(base), is_tensor(exponent), is_integer, size, parts,
                                extra);
    optim::tell(optim::in_proportion(is_tensor(base) ? base : exponent, parts * size,
                                     parts * optim::by_type(size, 256, 128)),
                most, least);
    most += extra;
    least += extra;
}

inline void GetAscendQuantMaxMinTmpSize(OPTIM_A_SHAPE shape, uint32_t, OPTIM_ANSWERS)
{
    optim::tell(optim::in_parts(shape, 1, 2), most, least);
    most = (most + 31) / 32 * 32;
}

inline void GetAscendQuantTmpBufferFactorSize(uint32_t &parts, uint32_t &extra)
{
    parts = 2;
    extra = 0;
}

inline void GetArangeMaxMinTmpSize(OPTIM_ANSWERS)
{
    most = least = 0;
}

inline void GetArithProgressionMaxMinTmpSize(OPTIM_ANSWERS)
{
    GetArangeMaxMinTmpSize(most, least);
}

/* Get...MaxTmpSize and Get...MinTmpSize, of a function that tells both. */
#define OPTIM_EACH_SIZE(name, parameters, ...)                                                     \
    inline uint32_t Get##name##MaxTmpSize parameters                                               \
    {                                                                                              \
        uint32_t most, least;                                                                      \
        Get##name##MaxMinTmpSize(__VA_ARGS__, most, least);                                        \
        return most;                                                                               \
    }                                                                                              \
    inline uint32_t Get##name##MinTmpSize parameters                                               \
    {                                                                                              \
        uint32_t most, least;                                                                      \
        Get##name##MaxMinTmpSize(__VA_ARGS__, most, least);                                        \
        return least;                                                                              \
    }

OPTIM_EACH_SIZE(Gelu, (OPTIM_A_SHAPE shape, uint32_t size), shape, size)
OPTIM_EACH_SIZE(DropOut, (OPTIM_A_SHAPE shape, uint32_t size, bool reuses), shape, size, reuses)
} // namespace AscendC
