// Two places to keep the maximum and the sum of a row: the scalar unit, or UB. Each has the same
// calls. A Take call finds the statistic of a whole row, and a Merge call adds a tile to it.
#pragma once

#include "softmax_streams.h"

constexpr float LOWEST_FLOAT = -3.402823466e38f;
// Behind the scratch: the result of a reduction, and four single blocks.
constexpr uint32_t STATISTICS_LENGTH = REPEAT_FLOATS + 4 * BLOCK_FLOATS;

// The scalar unit waits for every reduction, and can issue nothing meanwhile.
class ReadBack
{
public:
    __aicore__ inline ReadBack(const Tile &room, uint32_t scratchLength)
        : scratch_(room), result_(room[scratchLength])
    {
    }

    __aicore__ inline void BeginMax() { max_ = LOWEST_FLOAT; }
    __aicore__ inline void BeginSum() { sum_ = 0; }

    __aicore__ inline void TakeMax(const Tile &in, uint32_t count)
    {
        AscendC::ReduceMax(result_, in, scratch_, count, false);
        max_ = Result();
    }

    __aicore__ inline void MergeMax(const Tile &in, uint32_t count)
    {
        float before = max_;
        TakeMax(in, count);
        max_ = before > max_ ? before : max_;
    }

    __aicore__ inline void Exponentiate(const Tile &out, const Tile &in, uint32_t count)
    {
        AscendC::Adds(out, in, -max_, count);
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Exp(out, out, count);
        AscendC::PipeBarrier<PIPE_V>();
    }

    __aicore__ inline void TakeSum(const Tile &in, uint32_t count)
    {
        AscendC::ReduceSum(result_, in, scratch_, count);
        sum_ = Result();
    }

    // The form with repeats adds up a tree, which keeps a long tile's sum precise.
    __aicore__ inline void MergeSum(const Tile &in, uint32_t count)
    {
        AscendC::ReduceSum(result_, in, scratch_, static_cast<int32_t>(REPEAT_FLOATS),
                           count / REPEAT_FLOATS, REPEAT_BLOCKS);
        sum_ += Result();
    }

    __aicore__ inline void InvertSum() { sum_ = 1.0f / sum_; }

    __aicore__ inline void Scale(const Tile &out, const Tile &in, uint32_t count)
    {
        AscendC::Muls(out, in, sum_, count);
    }

private:
    __aicore__ inline float Result()
    {
        Handover<AscendC::HardEvent::V_S>(GetTPipePtr()->FetchEventID(AscendC::HardEvent::V_S));
        return result_.GetValue(0);
    }

    Tile scratch_, result_;
    float max_ = 0;
    float sum_ = 0;
};

// A statistic fills a block of UB, which vector calls read with strides of zero.
class KeptInUb
{
public:
    __aicore__ inline KeptInUb(const Tile &room, uint32_t scratchLength)
        : scratch_(room), result_(room[scratchLength]), max_(result_[REPEAT_FLOATS]),
          sum_(max_[BLOCK_FLOATS]), ones_(sum_[BLOCK_FLOATS]), rescale_(ones_[BLOCK_FLOATS])
    {
        Fill(ones_, 1.0f, BLOCK_FLOATS);
    }

    __aicore__ inline void BeginMax() { Fill(max_, LOWEST_FLOAT, BLOCK_FLOATS); }
    __aicore__ inline void BeginSum() { Fill(sum_, 0.0f, BLOCK_FLOATS); }

    // The maximum lasts only until the next reduction, unless KeepMax follows.
    __aicore__ inline void TakeMax(const Tile &in, uint32_t count)
    {
        uint32_t shape[] = {count / REPEAT_FLOATS, REPEAT_FLOATS};
        AscendC::ReduceMax<float, AscendC::Pattern::Reduce::RA>(
            result_, in, scratch_.ReinterpretCast<uint8_t>(), shape, true);
        AscendC::WholeReduceMax(scratch_, result_, static_cast<int32_t>(REPEAT_FLOATS), 1, 1, 1,
                                REPEAT_BLOCKS, AscendC::ReduceOrder::ORDER_ONLY_VALUE);
        SpreadResult();
        rowMax_ = result_;
    }

    __aicore__ inline void KeepMax()
    {
        AscendC::Adds(max_, result_, 0.0f, BLOCK_FLOATS);
        AscendC::PipeBarrier<PIPE_V>();
        rowMax_ = max_;
    }

    __aicore__ inline void MergeMax(const Tile &in, uint32_t count)
    {
        TakeMax(in, count);
        AscendC::Max(max_, max_, result_, BLOCK_FLOATS);
        AscendC::PipeBarrier<PIPE_V>();
        rowMax_ = max_;
    }

    __aicore__ inline void Exponentiate(const Tile &out, const Tile &in, uint32_t count)
    {
        BeginCounted(count);
        AscendC::Sub<float, false>(out, in, rowMax_, AscendC::MASK_PLACEHOLDER, 1, OneBlock());
        EndCounted();
        AscendC::Exp(out, out, count);
        AscendC::PipeBarrier<PIPE_V>();
    }

    __aicore__ inline void TakeSum(const Tile &in, uint32_t count)
    {
        uint32_t shape[] = {count / REPEAT_FLOATS, REPEAT_FLOATS};
        AscendC::ReduceSum<float, AscendC::Pattern::Reduce::RA>(
            result_, in, scratch_.ReinterpretCast<uint8_t>(), shape, true);
        AscendC::WholeReduceSum(scratch_, result_, static_cast<int32_t>(REPEAT_FLOATS), 1, 1, 1,
                                REPEAT_BLOCKS);
        SpreadResult();
        rowSum_ = result_;
    }

    __aicore__ inline void MergeSum(const Tile &in, uint32_t count)
    {
        TakeSum(in, count);
        AscendC::Add(sum_, sum_, result_, BLOCK_FLOATS);
        AscendC::PipeBarrier<PIPE_V>();
        rowSum_ = sum_;
    }

    // Adds a tile to both statistics at once, and spoils it. A larger maximum shrinks the sum so
    // far.
    __aicore__ inline void MergeOnline(const Tile &tile, uint32_t count, bool isFirst)
    {
        TakeMax(tile, count);
        if (!isFirst) {
            AscendC::Max(result_, result_, max_, BLOCK_FLOATS);
            AscendC::PipeBarrier<PIPE_V>();
            Exponentiate(rescale_, max_, BLOCK_FLOATS);
        }
        KeepMax();
        Exponentiate(tile, tile, count);
        TakeSum(tile, count);
        if (isFirst) {
            AscendC::Adds(sum_, result_, 0.0f, BLOCK_FLOATS);
        } else {
            AscendC::FusedMulAdd(sum_, rescale_, result_, BLOCK_FLOATS);
        }
        AscendC::PipeBarrier<PIPE_V>();
        rowSum_ = sum_;
    }

    __aicore__ inline void InvertSum()
    {
        AscendC::Div(sum_, ones_, rowSum_, BLOCK_FLOATS);
        AscendC::PipeBarrier<PIPE_V>();
    }

    __aicore__ inline void Scale(const Tile &out, const Tile &in, uint32_t count)
    {
        BeginCounted(count);
        AscendC::Mul<float, false>(out, in, sum_, AscendC::MASK_PLACEHOLDER, 1, OneBlock());
        EndCounted();
    }

    __aicore__ static inline void Fill(const Tile &tile, float value, uint32_t count)
    {
        AscendC::Duplicate(tile, value, count);
        AscendC::PipeBarrier<PIPE_V>();
    }

private:
    // From the first element of the scratch to the whole first block of the result.
    __aicore__ inline void SpreadResult()
    {
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::Brcb(result_, scratch_, 1, {1, REPEAT_BLOCKS});
        AscendC::PipeBarrier<PIPE_V>();
    }

    __aicore__ static inline AscendC::BinaryRepeatParams OneBlock()
    {
        return {1, 1, 0, REPEAT_BLOCKS, REPEAT_BLOCKS, 0};
    }

    // A tile may have more repeats than a call can name, so the mask counts the elements.
    __aicore__ static inline void BeginCounted(uint32_t count)
    {
        AscendC::SetMaskCount();
        AscendC::SetVectorMask<float, AscendC::MaskMode::COUNTER>(0, count);
    }

    __aicore__ static inline void EndCounted()
    {
        AscendC::SetMaskNorm();
        AscendC::ResetMask();
        AscendC::PipeBarrier<PIPE_V>();
    }

    Tile scratch_, result_, max_, sum_, ones_, rescale_;
    Tile rowMax_, rowSum_; // where each statistic is now
};
