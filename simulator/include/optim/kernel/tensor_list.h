/* Reads a dynamic input or output, which reaches a kernel as a table of 64-bit words:
 *
 *     the table's size up to the pointers, in bytes
 *     for each tensor: its index << 32 | its rank, then its sizes (one filler for rank 0)
 *     for each tensor: its address
 *
 * As on the card, every tensor is taken to have the rank of the first. */
#pragma once

#include "tensor.h"

namespace AscendC
{
template <class T>
class TensorDesc
{
public:
    void SetShapeAddr(uint64_t *room) { sizes = room; }
    uint64_t GetDim() const { return rank; }
    uint64_t GetIndex() const { return index; }
    uint64_t GetShape(uint32_t dimension) const { return sizes[dimension]; }
    T *GetDataPtr() const { return data; }

    /* On the card too, the size of this tensor is in bytes. */
    GlobalTensor<T> GetDataObj() const
    {
        GlobalTensor<T> tensor;
        uint64_t bytes = sizeof(T);

        for (uint32_t i = 0; i < rank; i++)
            bytes *= sizes[i];
        tensor.SetGlobalBuffer(data, bytes);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint32_t rank = 0;
    uint32_t index = 0;
    uint64_t *sizes = nullptr;
    T *data = nullptr;
};

class ListTensorDesc
{
public:
    ListTensorDesc() = default;

    ListTensorDesc(void *table, uint32_t = 0, uint32_t = 0, optim::Here at = optim::Here())
    {
        Init(table, 0, 0, at);
    }

    void Init(void *table, uint32_t = 0, uint32_t = 0, optim::Here at = optim::Here())
    {
        words.SetGlobalBuffer(static_cast<uint64_t *>(table));
        first_pointer = words.GetValue(0, at) / sizeof(uint64_t);
        rank = static_cast<uint32_t>(words.GetValue(1, at));
        count = static_cast<uint32_t>((first_pointer - 1) / entry_words());
    }

    uint32_t GetSize() const { return count; }

    template <class T>
    T *GetDataPtr(uint32_t index, optim::Here at = optim::Here()) const
    {
        return reinterpret_cast<T *>(words.GetValue(first_pointer + index, at));
    }

    template <class T>
    void GetDesc(TensorDesc<T> &desc, uint32_t index, optim::Here at = optim::Here()) const
    {
        desc.rank = rank;
        desc.index = index;
        desc.data = GetDataPtr<T>(index, at);
        for (uint32_t i = 0; i < rank; i++)
            desc.sizes[i] = words.GetValue(2 + index * entry_words() + i, at);
    }

private:
    uint32_t entry_words() const { return 1 + (rank ? rank : 1); }

    GlobalTensor<uint64_t> words;
    uint64_t first_pointer = 0;
    uint32_t rank = 0;
    uint32_t count = 0;
};
} // namespace AscendC
