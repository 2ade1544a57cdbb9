/* The macros that define a host's tiling classes. An object holds its fields and nothing else, each
 * at its natural alignment and a nested class at 8 bytes, so its bytes are what the kernel gets. */
#pragma once

#include "op_impl.h"

#include <type_traits>

namespace optim
{
template <class T>
constexpr optim_dtype tiling_dtype()
{
    constexpr bool is_signed = std::is_signed_v<T>;

    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>,
                  "a tiling field is a number; nest a class with TILING_DATA_FIELD_DEF_STRUCT");
    if (std::is_same_v<T, bool>)
        return OPTIM_BOOL;
    if (std::is_floating_point_v<T>)
        return sizeof(T) == 4 ? OPTIM_FLOAT32 : OPTIM_FLOAT64;
    switch (sizeof(T)) {
    case 1:
        return is_signed ? OPTIM_INT8 : OPTIM_UINT8;
    case 2:
        return is_signed ? OPTIM_INT16 : OPTIM_UINT16;
    case 4:
        return is_signed ? OPTIM_INT32 : OPTIM_UINT32;
    default:
        return is_signed ? OPTIM_INT64 : OPTIM_UINT64;
    }
}

template <class Class>
constexpr optim_tiling_class tiling_class()
{
    return {Class::optim_name, sizeof(Class)};
}

/* Empty, and another type for each class, so that it never takes up room in one. */
template <class Class>
class TilingBase
{
public:
    size_t GetDataSize() const { return std::is_empty_v<Class> ? 0 : sizeof(Class); }

    void SaveToBuffer(void *buffer, size_t capacity, Here here = Here()) const
    {
        optim_tiling_save(buffer, capacity, this, GetDataSize(), here);
    }

protected:
    /* Describes a field while it is initialised, and yields its first value. */
    template <class T>
    T optim_field(const char *name, const T *field, size_t length = 0) const
    {
        size_t offset =
            size_t(reinterpret_cast<const char *>(field) - reinterpret_cast<const char *>(this));

        if constexpr (std::is_base_of_v<TilingBase<T>, T>)
            optim_define_tiling_field(tiling_class<Class>(),
                                      {name, offset, length, {}, tiling_class<T>()});
        else
            optim_define_tiling_field(tiling_class<Class>(),
                                      {name, offset, length, tiling_dtype<T>(), {}});
        return T();
    }
};
} // namespace optim

#define BEGIN_TILING_DATA_DEF(name)                                                                \
    class alignas(8) name : public ::optim::TilingBase<name>                                       \
    {                                                                                              \
    public:                                                                                        \
        static constexpr const char *optim_name = #name;

#define TILING_DATA_FIELD_DEF(type, field)                                                         \
    void set_##field(type optim_value)                                                             \
    {                                                                                              \
        field##_ = optim_value;                                                                    \
    }                                                                                              \
    type get_##field() const                                                                       \
    {                                                                                              \
        return field##_;                                                                           \
    }                                                                                              \
    type field##_ = this->optim_field(#field, &field##_);

#define TILING_DATA_FIELD_DEF_ARR(type, length, field)                                             \
    void set_##field(const type *optim_values)                                                     \
    {                                                                                              \
        __builtin_memmove(field##_, optim_values, sizeof field##_);                                \
    }                                                                                              \
    type *get_##field() const                                                                      \
    {                                                                                              \
        return const_cast<type *>(field##_);                                                       \
    }                                                                                              \
    type field##_[length] = {this->optim_field(#field, field##_, length)};

#define TILING_DATA_FIELD_DEF_STRUCT(type, field) type field = this->optim_field(#field, &field);

#define END_TILING_DATA_DEF                                                                        \
    }                                                                                              \
    ;

#define REGISTER_TILING_DATA_CLASS(owner, name)                                                    \
    static const bool OPTIM_FRESH_NAME =                                                           \
        (optim_define_tiling_class(#owner, ::optim::tiling_class<name>(), [] { name(); }), true);
