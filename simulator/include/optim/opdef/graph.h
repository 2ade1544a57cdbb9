/* Namespace ge: statuses, element types, formats and plain shapes. */
#pragma once

#include "abi.h"
#include "type_list.h"

#include <string>
#include <vector>

namespace ge
{
using char_t = char;
using float32_t = float;
using float64_t = double;

using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
#ifndef SUCCESS
constexpr Status SUCCESS = GRAPH_SUCCESS;
#endif

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
inline const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

#define OPTIM_GRAPH_TYPE(name, number, bits) DT_##name = number,
enum DataType : int { OPTIM_GRAPH_TYPES(OPTIM_GRAPH_TYPE) DT_MAX };
#undef OPTIM_GRAPH_TYPE

#define OPTIM_GRAPH_FORMAT(name, number) FORMAT_##name = number,
enum Format : int { OPTIM_GRAPH_FORMATS(OPTIM_GRAPH_FORMAT) FORMAT_END, FORMAT_MAX = 0xff };
#undef OPTIM_GRAPH_FORMAT

enum UnknowShapeOpType {
    DEPEND_IN_SHAPE = 1,
    DEPEND_CONST_VALUE,
    DEPEND_SHAPE_RANGE,
    DEPEND_COMPUTE
};

/* The size of a type that is not whole bytes is told as this plus its bits. */
constexpr int32_t kDataTypeSizeBitOffset = 1000;

inline int GetSizeByDataType(DataType dtype)
{
    int bits = optim_graph_type_bits(dtype);

    if (!bits)
        return -1;
    return bits % 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

inline int64_t GetSizeInBytes(int64_t elements, DataType dtype)
{
    int bits = optim_graph_type_bits(dtype);

    return elements < 0 || !bits ? -1 : (elements * bits + 7) / 8;
}

inline int32_t GetPrimaryFormat(int32_t format)
{
    return format & 0xff;
}
inline int32_t GetSubFormat(int32_t format)
{
    return format >> 8 & 0xffff;
}
inline bool HasSubFormat(int32_t format)
{
    return GetSubFormat(format) != 0;
}
inline const char *GetFormatName(Format format)
{
    return optim_graph_format_name(format);
}

class AscendString
{
public:
    AscendString(const char *text = nullptr) : text_(text ? text : "") {}
    AscendString(const char *text, size_t length) : text_(text, length) {}
    const char *GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    bool operator==(const AscendString &other) const { return text_ == other.text_; }
    bool operator!=(const AscendString &other) const { return text_ != other.text_; }
    bool operator<(const AscendString &other) const { return text_ < other.text_; }

private:
    std::string text_;
};

class TypeUtils
{
public:
    static bool GetDataTypeLength(DataType dtype, uint32_t &bytes)
    {
        int size = GetSizeByDataType(dtype);

        if (size > 0)
            bytes = uint32_t(size);
        return size > 0;
    }
    static std::string DataTypeToSerialString(DataType dtype)
    {
        return optim_graph_type_name(dtype);
    }
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
    static AscendString DataTypeToAscendString(DataType dtype)
    {
        return optim_graph_type_name(dtype);
    }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
};

class Shape
{
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t> &sizes) : sizes_(sizes) {}

    size_t GetDimNum() const { return sizes_.size(); }
    int64_t GetDim(size_t dim) const { return dim < sizes_.size() ? sizes_[dim] : 0; }
    std::vector<int64_t> GetDims() const { return sizes_; }

    graphStatus SetDim(size_t dim, int64_t size)
    {
        if (dim >= sizes_.size())
            return GRAPH_FAILED;
        sizes_[dim] = size;
        return GRAPH_SUCCESS;
    }

    /* Unlike gert::Shape, it counts no element in a shape without dimensions. */
    int64_t GetShapeSize() const
    {
        int64_t elements = !sizes_.empty();

        for (int64_t size : sizes_) {
            if (size < 0)
                return UNKNOWN_DIM;
            elements *= size;
        }
        return elements;
    }

private:
    std::vector<int64_t> sizes_;
};

/* Only the graph compiler makes one, for functions that a single call never reaches. */
class Operator;
} // namespace ge
