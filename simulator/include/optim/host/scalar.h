/* Element types as torch names them, and single values. */
#pragma once

#include "check.h"
#include "short_float.h"

/* Each type that tensors can hold: torch's name and number for it, ours, and the C++ type. */
#define OPTIM_SCALAR_TYPES(X)                                                                      \
    X(Byte, 0, OPTIM_UINT8, uint8_t)                                                               \
    X(Char, 1, OPTIM_INT8, int8_t)                                                                 \
    X(Short, 2, OPTIM_INT16, int16_t)                                                              \
    X(Int, 3, OPTIM_INT32, int32_t)                                                                \
    X(Long, 4, OPTIM_INT64, int64_t)                                                               \
    X(Half, 5, OPTIM_FLOAT16, c10::Half)                                                           \
    X(Float, 6, OPTIM_FLOAT32, float)                                                              \
    X(Double, 7, OPTIM_FLOAT64, double)                                                            \
    X(Bool, 11, OPTIM_BOOL, bool)                                                                  \
    X(BFloat16, 15, OPTIM_BFLOAT16, c10::BFloat16)                                                 \
    X(UInt16, 27, OPTIM_UINT16, uint16_t)                                                          \
    X(UInt32, 28, OPTIM_UINT32, uint32_t)                                                          \
    X(UInt64, 29, OPTIM_UINT64, uint64_t)

/* Those that code may name, though no tensor here can hold them, with their sizes. */
#define OPTIM_FOREIGN_SCALAR_TYPES(X)                                                              \
    X(ComplexHalf, 8, 4)                                                                           \
    X(ComplexFloat, 9, 8)                                                                          \
    X(ComplexDouble, 10, 16)                                                                       \
    X(QInt8, 12, 1)                                                                                \
    X(QUInt8, 13, 1)                                                                               \
    X(QInt32, 14, 4)                                                                               \
    X(QUInt4x2, 16, 1)                                                                             \
    X(Float8_e5m2, 23, 1)                                                                          \
    X(Float8_e4m3fn, 24, 1)                                                                        \
    X(Undefined, 44, 0)

namespace c10
{
#define OPTIM_ENUMERATOR(name, number, ...) name = number,
enum class ScalarType : int8_t {
    OPTIM_SCALAR_TYPES(OPTIM_ENUMERATOR) OPTIM_FOREIGN_SCALAR_TYPES(OPTIM_ENUMERATOR)
};

#define OPTIM_CONSTANT(name, ...) inline constexpr ScalarType k##name = ScalarType::name;
OPTIM_SCALAR_TYPES(OPTIM_CONSTANT)
OPTIM_FOREIGN_SCALAR_TYPES(OPTIM_CONSTANT)

template <class T>
struct CppTypeToScalarType;
#define OPTIM_TRAIT(name, number, dtype, type)                                                     \
    template <>                                                                                    \
    struct CppTypeToScalarType<type> : std::integral_constant<ScalarType, k##name> {               \
    };
OPTIM_SCALAR_TYPES(OPTIM_TRAIT)
} // namespace c10

namespace optim
{
template <class T>
concept Integral = std::is_integral_v<T>;

struct TypeFacts {
    c10::ScalarType type;
    const char *name;
    optim_dtype dtype; /* OPTIM_DTYPE_COUNT if tensors cannot hold it */
    size_t size;
};

#define OPTIM_FACTS(name, number, dtype, type) {c10::k##name, #name, dtype, sizeof(type)},
#define OPTIM_FOREIGN_FACTS(name, number, size) {c10::k##name, #name, OPTIM_DTYPE_COUNT, size},
inline constexpr TypeFacts type_facts[] = {OPTIM_SCALAR_TYPES(OPTIM_FACTS)
                                               OPTIM_FOREIGN_SCALAR_TYPES(OPTIM_FOREIGN_FACTS)};

inline const TypeFacts &facts_of(c10::ScalarType type)
{
    const TypeFacts *facts = type_facts;

    while (facts->type != type && facts->type != c10::kUndefined)
        facts++;
    return *facts;
}

inline c10::ScalarType scalar_type_of(optim_dtype dtype)
{
    const TypeFacts *facts = type_facts;

    while (facts->dtype != dtype)
        facts++;
    return facts->type;
}

inline optim_dtype held_dtype(c10::ScalarType type, optim_site site)
{
    const TypeFacts &facts = facts_of(type);

    if (facts.dtype == OPTIM_DTYPE_COUNT)
        unsupported(site, std::string("tensors of at::k").append(facts.name).c_str());
    return facts.dtype;
}
} // namespace optim

namespace c10
{
inline const char *toString(ScalarType type)
{
    return optim::facts_of(type).name;
}

inline size_t elementSize(ScalarType type)
{
    return optim::facts_of(type).size;
}

inline bool isFloatingType(ScalarType type)
{
    return type == kHalf || type == kBFloat16 || type == kFloat || type == kDouble ||
           type == kFloat8_e5m2 || type == kFloat8_e4m3fn;
}

inline bool isIntegralType(ScalarType type, bool include_bool)
{
    if (type == kBool)
        return include_bool;
    return optim::facts_of(type).dtype != OPTIM_DTYPE_COUNT && !isFloatingType(type);
}

inline std::ostream &operator<<(std::ostream &out, ScalarType type)
{
    return out << toString(type);
}

class Scalar
{
public:
    Scalar() : Scalar(0) {}
    Scalar(bool truth) : raw{OPTIM_BOOL, {.truth = truth}} {}
    Scalar(double real) : raw{OPTIM_FLOAT64, {.real = real}} {}
    Scalar(Half real) : Scalar(double(real)) {}
    Scalar(BFloat16 real) : Scalar(double(real)) {}
    template <optim::Integral Integer>
    Scalar(Integer integer) : raw{OPTIM_INT64, {.integer = int64_t(integer)}}
    {
    }
    explicit Scalar(optim_scalar scalar) : raw(scalar) {}

    ScalarType type() const { return optim::scalar_type_of(raw.dtype); }
    bool isFloatingPoint() const { return raw.dtype == OPTIM_FLOAT64; }
    bool isBoolean() const { return raw.dtype == OPTIM_BOOL; }
    bool isIntegral(bool include_bool) const { return isIntegralType(type(), include_bool); }

    template <class T>
    T to() const
    {
        if (isFloatingPoint())
            return static_cast<T>(raw.as.real);
        return static_cast<T>(isBoolean() ? raw.as.truth : raw.as.integer);
    }
#define OPTIM_CONVERSION(name, number, dtype, type)                                                \
    type to##name() const                                                                          \
    {                                                                                              \
        return to<type>();                                                                         \
    }
    OPTIM_SCALAR_TYPES(OPTIM_CONVERSION)

    friend std::ostream &operator<<(std::ostream &out, const Scalar &scalar)
    {
        return scalar.isFloatingPoint() ? out << scalar.toDouble() : out << scalar.toLong();
    }

    optim_scalar raw;
};
} // namespace c10

namespace caffe2
{
/* What Tensor::dtype() returns. */
class TypeMeta
{
public:
    static TypeMeta fromScalarType(c10::ScalarType type) { return TypeMeta(type); }
    c10::ScalarType toScalarType() const { return type_; }
    size_t itemsize() const { return c10::elementSize(type_); }
    std::string_view name() const { return c10::toString(type_); }

#define OPTIM_COMPARISON(symbol)                                                                   \
    friend bool operator symbol(TypeMeta a, TypeMeta b)                                            \
    {                                                                                              \
        return a.type_ symbol b.type_;                                                             \
    }                                                                                              \
    friend bool operator symbol(TypeMeta a, c10::ScalarType b)                                     \
    {                                                                                              \
        return a.type_ symbol b;                                                                   \
    }                                                                                              \
    friend bool operator symbol(c10::ScalarType a, TypeMeta b)                                     \
    {                                                                                              \
        return a symbol b.type_;                                                                   \
    }
    OPTIM_COMPARISON(==)
    OPTIM_COMPARISON(!=)
#undef OPTIM_COMPARISON
    friend std::ostream &operator<<(std::ostream &out, TypeMeta meta)
    {
        return out << meta.type_;
    }

private:
    explicit TypeMeta(c10::ScalarType type) : type_(type) {}
    c10::ScalarType type_;
};
} // namespace caffe2

namespace c10
{
inline ScalarType typeMetaToScalarType(caffe2::TypeMeta meta)
{
    return meta.toScalarType();
}

inline caffe2::TypeMeta scalarTypeToTypeMeta(ScalarType type)
{
    return caffe2::TypeMeta::fromScalarType(type);
}
} // namespace c10
