/* The SPM calls of a TPipe, which park tensors in the workspace when UB is short. Each is a copy
 * between the flags that order it against the other pipes. */
#pragma once

#include "copy.h"
#include "sync.h"

namespace optim
{
class Spill
{
public:
    template <class T>
    void InitSpmBuffer(const AscendC::GlobalTensor<T> &workspace, int32_t)
    {
        start = workspace.view.address;
    }

    /* `extent` is a count or a DataCopyParams. */
    template <class T, class Extent>
    void WriteSpmBuffer(const AscendC::LocalTensor<T> &tensor, const Extent &extent,
                        int32_t offset = 0, Here at = Here())
    {
        hand_over(OPTIM_PIPE_V, OPTIM_PIPE_MTE3, at);
        hand_over(OPTIM_PIPE_MTE2, OPTIM_PIPE_MTE3, at);
        DataCopy(parked<T>(offset), tensor, extent_of(tensor, extent), at);
        hand_over(OPTIM_PIPE_MTE3, OPTIM_PIPE_MTE2, at);
        hand_over(OPTIM_PIPE_MTE3, OPTIM_PIPE_V, at);
    }

    template <class T, class Extent>
    void ReadSpmBuffer(const AscendC::LocalTensor<T> &tensor, const Extent &extent,
                       int32_t offset = 0, Here at = Here())
    {
        hand_over(OPTIM_PIPE_V, OPTIM_PIPE_MTE2, at);
        DataCopy(tensor, parked<T>(offset), extent_of(tensor, extent), at);
        hand_over(OPTIM_PIPE_MTE2, OPTIM_PIPE_V, at);
        hand_over(OPTIM_PIPE_MTE2, OPTIM_PIPE_MTE3, at);
    }

private:
    static void hand_over(optim_pipe from, optim_pipe to, optim_site at)
    {
        int id = optim_fetch_event({from, to}, at);

        optim_set_flag({from, to}, id, at);
        optim_wait_flag({from, to}, id, at);
    }

    /* A count of 0 stands for the tensor's shape. */
    template <class Extent>
    static auto extent_of(const Shaped &tensor, const Extent &extent)
    {
        if constexpr (std::is_integral_v<Extent>)
            return static_cast<uint32_t>(extent ? extent : GetShapeSize(tensor.GetShapeInfo()));
        else
            return extent;
    }

    template <class T>
    AscendC::GlobalTensor<T> parked(int32_t offset) const
    {
        AscendC::GlobalTensor<T> tensor;

        tensor.SetGlobalBuffer(reinterpret_cast<T *>(start));
        return tensor[offset];
    }

    uint8_t *start = nullptr;
};
} // namespace optim
