/* c10's containers: borrowed lists, and its names for standard types. */
#pragma once

#include "check.h"

namespace c10
{
using std::make_optional;
using std::nullopt;
using std::nullopt_t;
using std::optional;
using std::string_view;

template <class T, unsigned = 0>
using SmallVector = std::vector<T>;
using DimVector = std::vector<int64_t>;

template <class T>
class ArrayRef
{
public:
    using value_type = T;
    using iterator = const T *;
    using const_iterator = const T *;

    constexpr ArrayRef() = default;
    constexpr ArrayRef(const T &one) : ArrayRef(&one, 1) {}
    constexpr ArrayRef(const T *data, size_t size) : data_(data), size_(size) {}
    constexpr ArrayRef(const T *begin, const T *end) : ArrayRef(begin, size_t(end - begin)) {}
    constexpr ArrayRef(const std::initializer_list<T> &list) : ArrayRef(list.begin(), list.size())
    {
    }
    ArrayRef(const std::vector<T> &vector) : ArrayRef(vector.data(), vector.size()) {}
    template <size_t N>
    constexpr ArrayRef(const std::array<T, N> &array) : ArrayRef(array.data(), N)
    {
    }
    template <size_t N>
    constexpr ArrayRef(const T (&array)[N]) : ArrayRef(array, N)
    {
    }

    constexpr const T *data() const { return data_; }
    constexpr size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr const T *begin() const { return data_; }
    constexpr const T *end() const { return data_ + size_; }
    constexpr const T *cbegin() const { return begin(); }
    constexpr const T *cend() const { return end(); }
    constexpr auto rbegin() const { return std::make_reverse_iterator(end()); }
    constexpr auto rend() const { return std::make_reverse_iterator(begin()); }
    constexpr const T &operator[](size_t index) const { return data_[index]; }

    const T &at(size_t index, optim::Here here = optim::Here()) const
    {
        if (index >= size_)
            throw Error("an index is beyond the end of a list", here);
        return data_[index];
    }
    const T &front(optim::Here here = optim::Here()) const { return at(0, here); }
    const T &back(optim::Here here = optim::Here()) const { return at(size_ - 1, here); }
    ArrayRef slice(size_t start, size_t length, optim::Here here = optim::Here()) const
    {
        if (start > size_ || length > size_ - start)
            throw Error("a slice is beyond the end of a list", here);
        return ArrayRef(data_ + start, length);
    }
    ArrayRef slice(size_t start, optim::Here here = optim::Here()) const
    {
        return slice(start, size_ - start, here);
    }
    std::vector<T> vec() const { return std::vector<T>(begin(), end()); }
    bool equals(ArrayRef other) const
    {
        return size_ == other.size_ && std::equal(begin(), end(), other.begin());
    }

    friend bool operator==(ArrayRef a, ArrayRef b) { return a.equals(b); }
    friend bool operator!=(ArrayRef a, ArrayRef b) { return !a.equals(b); }
    friend std::ostream &operator<<(std::ostream &out, ArrayRef list)
    {
        out << '[';
        for (size_t i = 0; i < list.size(); i++)
            out << (i ? ", " : "") << list[i];
        return out << ']';
    }

private:
    const T *data_ = nullptr;
    size_t size_ = 0;
};

using IntArrayRef = ArrayRef<int64_t>;
using OptionalIntArrayRef = optional<IntArrayRef>;

template <class Integers>
int64_t multiply_integers(const Integers &integers)
{
    return std::accumulate(integers.begin(), integers.end(), int64_t{1}, std::multiplies<>());
}
} // namespace c10

namespace optim
{
inline optim_ints ints(c10::IntArrayRef list)
{
    return {list.data(), list.size()};
}
} // namespace optim
