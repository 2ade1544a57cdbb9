// Gives a case its operands, and saves its local tensors afterwards. See family.py.
#pragma once

#include "kernel_operator.h"

// `words` has one for each operand: a number's bits, or a local tensor's bytes. The host uploads
// it, so that it is there in a call for time alone. The local tensors' elements are in `before`,
// and go to the same places in `after`.
class Rig
{
public:
    Rig(GM_ADDR words, GM_ADDR before_address, GM_ADDR after_address, GM_ADDR *globals)
        : next_global(globals)
    {
        table.SetGlobalBuffer((__gm__ uint64_t *)words);
        before.SetGlobalBuffer(before_address);
        after.SetGlobalBuffer(after_address);
    }

    template <class T>
    __attribute__((noinline)) T Number()
    {
        uint64_t bits = table.GetValue(operands++);

        return *reinterpret_cast<T *>(&bits);
    }

    template <class T>
    __attribute__((noinline)) AscendC::GlobalTensor<T> Global()
    {
        AscendC::GlobalTensor<T> tensor;

        tensor.SetGlobalBuffer((__gm__ T *)*next_global++, Number<uint64_t>());
        return tensor;
    }

    template <class T>
    __attribute__((noinline)) AscendC::LocalTensor<T> Local()
    {
        return Load().template ReinterpretCast<T>();
    }

    __attribute__((noinline)) void Save()
    {
        if (!local_count || AscendC::GetBlockIdx() != 0)
            return;
        AscendC::PipeBarrier<PIPE_ALL>();
        for (uint32_t i = 0, offset = 0; i < local_count; offset += locals[i++].GetSize())
            AscendC::DataCopy(after[offset], locals[i], locals[i].GetSize());
    }

private:
    static constexpr uint32_t MAX_OPERANDS = 32;

    __attribute__((noinline)) AscendC::LocalTensor<uint8_t> Load()
    {
        uint32_t bytes = Number<uint32_t>();
        AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;

        GetTPipePtr()->InitBuffer(buffer, bytes);
        locals[local_count] = buffer.Get<uint8_t>();
        AscendC::DataCopy(locals[local_count], before[loaded], bytes);
        AscendC::PipeBarrier<PIPE_ALL>();
        loaded += bytes;
        return locals[local_count++];
    }

    AscendC::GlobalTensor<uint64_t> table;
    AscendC::GlobalTensor<uint8_t> before, after;
    AscendC::LocalTensor<uint8_t> locals[MAX_OPERANDS];
    GM_ADDR *next_global;
    uint32_t operands = 0, local_count = 0, loaded = 0;
};
