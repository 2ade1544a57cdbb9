// row_softmax: four algorithms, over the streams and the statistics of the two headers
#include "softmax_methods.h"
#include "softmax_statistics.h"

using namespace AscendC;

struct SoftmaxTask {
    GM_ADDR x;
    GM_ADDR y;
    int64_t rows;
    int64_t columns;
    uint32_t tileLength;
    uint32_t scratchLength;
};

template <typename Stream, typename Statistics>
class KernelSoftmax
{
public:
    __aicore__ inline KernelSoftmax(Stream &stream, const SoftmaxTask &task,
                                    uint32_t accumulatorLength = 0)
        : stream_(stream),
          accumulator_(stream.Reserve(accumulatorLength + task.scratchLength + STATISTICS_LENGTH)),
          statistics_(accumulator_[accumulatorLength], task.scratchLength), columns_(task.columns),
          tileLength_(task.tileLength)
    {
        Share share = ShareOfRows(task.rows);
        length_ = share.count * columns_;
        xGm_ = InGm<float>(task.x)[share.first * columns_];
        yGm_ = InGm<float>(task.y)[share.first * columns_];
    }

    // A row stays in UB, so it is loaded once and stored once.
    __aicore__ inline void Resident()
    {
        stream_.BeginPass(STORES);
        for (int64_t row = 0; row < length_; row += columns_) {
            Tile in = stream_.In(xGm_[row], tileLength_, STORES);
            Tile out = stream_.OutFor(in);
            statistics_.TakeMax(in, tileLength_);
            statistics_.Exponentiate(out, in, tileLength_);
            statistics_.TakeSum(out, tileLength_);
            statistics_.InvertSum();
            statistics_.Scale(out, out, tileLength_);
            stream_.Put(yGm_[row], in, out, tileLength_);
        }
        stream_.EndPass(STORES);
    }

    // The maximum; the exponentials, parked in y, and their sum; the scaling of y.
    __aicore__ inline void ThreePass()
    {
        for (int64_t row = 0; row < length_; row += columns_) {
            FindMax(row);
            ParkExponentials(row);
            ScaleParked(row);
        }
    }

    // The same passes, but tiles are combined place by place, and reduced once for each pass.
    __aicore__ inline void Accumulating()
    {
        for (int64_t row = 0; row < length_; row += columns_) {
            AccumulateMax(row);
            AccumulateExponentials(row);
            ScaleParked(row);
        }
    }

    // Both statistics in one pass, so nothing is parked, at the price of a second Exp.
    __aicore__ inline void Online()
    {
        for (int64_t row = 0; row < length_; row += columns_) {
            for (int64_t column = 0; column < columns_; column += tileLength_) {
                Tile in = stream_.In(xGm_[row + column], CountAt(column), ONLY_READS);
                statistics_.MergeOnline(in, CountAt(column), column == 0);
                stream_.Drop(in);
            }
            statistics_.InvertSum();
            for (int64_t column = 0; column < columns_; column += tileLength_) {
                uint32_t count = CountAt(column);
                Tile in = stream_.In(xGm_[row + column], count, STORES);
                statistics_.Exponentiate(in, in, count);
                statistics_.Scale(in, in, count);
                stream_.Put(yGm_[row + column], in, in, count);
            }
        }
    }

private:
    static constexpr bool STORES = true;
    static constexpr bool ONLY_READS = false;

    __aicore__ inline uint32_t CountAt(int64_t column)
    {
        return static_cast<uint32_t>(Least<int64_t>(tileLength_, columns_ - column));
    }

    __aicore__ inline void FindMax(int64_t row)
    {
        statistics_.BeginMax();
        stream_.BeginPass(ONLY_READS);
        for (int64_t column = 0; column < columns_; column += tileLength_) {
            Tile in = stream_.In(xGm_[row + column], CountAt(column), ONLY_READS);
            statistics_.MergeMax(in, CountAt(column));
            stream_.Drop(in);
        }
        stream_.EndPass(ONLY_READS);
    }

    __aicore__ inline void ParkExponentials(int64_t row)
    {
        statistics_.BeginSum();
        stream_.BeginPass(STORES);
        for (int64_t column = 0; column < columns_; column += tileLength_) {
            uint32_t count = CountAt(column);
            Tile in = stream_.In(xGm_[row + column], count, STORES);
            Tile out = stream_.OutFor(in);
            statistics_.Exponentiate(out, in, count);
            statistics_.MergeSum(out, count);
            stream_.Put(yGm_[row + column], in, out, count);
        }
        stream_.EndPass(STORES);
    }

    __aicore__ inline void ScaleParked(int64_t row)
    {
        statistics_.InvertSum();
        stream_.AwaitStores();
        stream_.BeginPass(STORES);
        for (int64_t column = 0; column < columns_; column += tileLength_) {
            uint32_t count = CountAt(column);
            Tile in = stream_.In(yGm_[row + column], count, STORES);
            Tile out = stream_.OutFor(in);
            statistics_.Scale(out, in, count);
            stream_.Put(yGm_[row + column], in, out, count);
        }
        stream_.EndPass(STORES);
    }

    __aicore__ inline void AccumulateMax(int64_t row)
    {
        Statistics::Fill(accumulator_, LOWEST_FLOAT, tileLength_);
        for (int64_t column = 0; column < columns_; column += tileLength_) {
            Tile in = stream_.In(xGm_[row + column], CountAt(column), ONLY_READS);
            Max(accumulator_, accumulator_, in, CountAt(column));
            PipeBarrier<PIPE_V>();
            stream_.Drop(in);
        }
        statistics_.TakeMax(accumulator_, tileLength_);
        statistics_.KeepMax();
    }

    __aicore__ inline void AccumulateExponentials(int64_t row)
    {
        Statistics::Fill(accumulator_, 0.0f, tileLength_);
        for (int64_t column = 0; column < columns_; column += tileLength_) {
            uint32_t count = CountAt(column);
            Tile in = stream_.In(xGm_[row + column], count, STORES);
            statistics_.Exponentiate(in, in, count);
            Add(accumulator_, accumulator_, in, count);
            PipeBarrier<PIPE_V>();
            stream_.Put(yGm_[row + column], in, in, count);
        }
        statistics_.TakeSum(accumulator_, tileLength_);
    }

    Stream &stream_;
    Tile accumulator_; // the statistics lie behind it
    Statistics statistics_;
    Floats xGm_, yGm_;
    int64_t columns_;
    int64_t length_;
    uint32_t tileLength_;
};

template <typename Statistics, typename Stream>
__aicore__ inline void RunPlain(Stream &stream, const SoftmaxTask &task, bool isResident)
{
    KernelSoftmax<Stream, Statistics> op(stream, task);
    if (isResident) {
        op.Resident();
    } else {
        op.ThreePass();
    }
}

__aicore__ inline void RunInPlace(BoundQueue &stream, const SoftmaxTask &task, int64_t method)
{
    if (method == ACCUMULATING) {
        KernelSoftmax<BoundQueue, KeptInUb>(stream, task, task.tileLength).Accumulating();
    } else if (method == ONLINE) {
        KernelSoftmax<BoundQueue, KeptInUb>(stream, task).Online();
    } else {
        RunPlain<KeptInUb>(stream, task, method == RESIDENT_IN_PLACE);
    }
}

extern "C" __global__ __aicore__ void row_softmax(GM_ADDR x, GM_ADDR y, int64_t method,
                                                  int64_t rows, int64_t columns, int64_t tileLength,
                                                  int64_t buffers, int64_t scratchLength)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    SoftmaxTask task{x,
                     y,
                     rows,
                     columns,
                     static_cast<uint32_t>(tileLength),
                     static_cast<uint32_t>(scratchLength)};
    if (method >= RESIDENT_FLAGS) {
        InitSocState();
        HandFlags stream(buffers, task.tileLength);
        RunPlain<KeptInUb>(stream, task, method == RESIDENT_FLAGS);
        PipeBarrier<PIPE_ALL>();
        return;
    }
    TPipe pipe;
    if (method >= RESIDENT_IN_PLACE) {
        BoundQueue stream(pipe, buffers, task.tileLength);
        RunInPlace(stream, task, method);
    } else if (method >= RESIDENT) {
        TwoQueues stream(pipe, buffers, task.tileLength);
        RunPlain<KeptInUb>(stream, task, method == RESIDENT);
    } else {
        TwoQueues stream(pipe, buffers, task.tileLength);
        RunPlain<ReadBack>(stream, task, method == RESIDENT_READ_BACK);
    }
}
