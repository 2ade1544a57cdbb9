// Loads tiles of a float16 matrix as fast as the load pipe takes them: all to one place in UB, with
// nothing between the copies. Nothing reads them.
#pragma once

#include "kernel_common.h"

// In elements. The host checks the same limit.
constexpr uint32_t MAX_TILE_LENGTH = 64 * 1024;

class TileReader
{
public:
    __aicore__ inline void Init(GM_ADDR x, int64_t rows, int64_t columns, int64_t tileColumns)
    {
        columns_ = columns;
        tileColumns_ = tileColumns;
        xGm_.SetGlobalBuffer((__gm__ half *)x, rows * columns);
        tile_ = AscendC::LocalTensor<half>(AscendC::TPosition::VECIN, 0, MAX_TILE_LENGTH);
    }

    __aicore__ inline void BypassL2()
    {
        xGm_.SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
    }

    // One copy for each tile of a band of rows, from left to right, with a burst for each row.
    __aicore__ inline void ReadBand(Share rows, Share columns)
    {
        int64_t end = columns.first + columns.count;
        for (int64_t column = columns.first; column < end; column += tileColumns_) {
            int64_t width = Least(tileColumns_, end - column);
            AscendC::DataCopyExtParams bursts{
                static_cast<uint16_t>(rows.count), static_cast<uint32_t>(width * sizeof(half)),
                static_cast<uint32_t>((columns_ - width) * sizeof(half)), 0, 0};
            AscendC::DataCopyPad(tile_, xGm_[rows.first * columns_ + column], bursts,
                                 AscendC::DataCopyPadExtParams<half>{false, 0, 0, 0});
        }
    }

    // So that the operator has a result: the first core passes on the first element.
    __aicore__ inline void EchoFirst(GM_ADDR first)
    {
        if (AscendC::GetBlockIdx() != 0) {
            return;
        }
        AscendC::LocalTensor<half> block(AscendC::TPosition::VECOUT, MAX_TILE_LENGTH * sizeof(half),
                                         16);
        Load(block, xGm_, 1);
        Handover<AscendC::HardEvent::MTE2_MTE3>(EVENT_ID0);
        Store(InGm<half>(first), block, 1);
    }

private:
    AscendC::GlobalTensor<half> xGm_;
    AscendC::LocalTensor<half> tile_;
    int64_t columns_;
    int64_t tileColumns_;
};
