// Three ways to pass tiles through UB. Each has the same calls:
//
//   In, then Drop              for a tile that is only read
//   In, OutFor, then Put       for one that is stored
//   BeginPass, EndPass         around the tiles of a pass
//   AwaitStores                before loading what an earlier pass stored
//   Reserve                    for the rest of UB
#pragma once

#include "../../../utils/kernel_common.h"

using Tile = AscendC::LocalTensor<float>;
using Floats = AscendC::GlobalTensor<float>;

class PipedStream
{
public:
    __aicore__ inline explicit PipedStream(AscendC::TPipe &pipe) : pipe_(pipe) {}

    __aicore__ inline Tile Reserve(uint32_t length)
    {
        pipe_.InitBuffer(rest_, length * sizeof(float));
        return rest_.Get<float>();
    }

    __aicore__ inline void BeginPass(bool) {}
    __aicore__ inline void EndPass(bool) {}

    __aicore__ inline void AwaitStores()
    {
        Handover<AscendC::HardEvent::MTE3_MTE2>(pipe_.FetchEventID(AscendC::HardEvent::MTE3_MTE2));
    }

private:
    AscendC::TPipe &pipe_;
    AscendC::TBuf<AscendC::TPosition::VECCALC> rest_;
};

// An input queue and an output queue.
class TwoQueues : public PipedStream
{
public:
    __aicore__ inline TwoQueues(AscendC::TPipe &pipe, uint8_t buffers, uint32_t tileLength)
        : PipedStream(pipe)
    {
        pipe.InitBuffer(inQueue_, buffers, tileLength * sizeof(float));
        pipe.InitBuffer(outQueue_, buffers, tileLength * sizeof(float));
    }

    __aicore__ inline Tile In(const Floats &from, uint32_t count, bool)
    {
        Tile in = inQueue_.AllocTensor<float>();
        Load(in, from, count);
        inQueue_.EnQue(in);
        return inQueue_.DeQue<float>();
    }

    __aicore__ inline void Drop(Tile &in) { inQueue_.FreeTensor(in); }
    __aicore__ inline Tile OutFor(const Tile &) { return outQueue_.AllocTensor<float>(); }

    __aicore__ inline void Put(const Floats &to, Tile &in, Tile &out, uint32_t count)
    {
        inQueue_.FreeTensor(in);
        outQueue_.EnQue(out);
        out = outQueue_.DeQue<float>();
        Store(to, out, count);
        outQueue_.FreeTensor(out);
    }

private:
    AscendC::TQue<AscendC::TPosition::VECIN, 1> inQueue_;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
};

// One queue, whose buffer is loaded, computed in place and stored.
class BoundQueue : public PipedStream
{
public:
    __aicore__ inline BoundQueue(AscendC::TPipe &pipe, uint8_t buffers, uint32_t tileLength)
        : PipedStream(pipe)
    {
        pipe.InitBuffer(queue_, buffers, tileLength * sizeof(float));
    }

    __aicore__ inline Tile In(const Floats &from, uint32_t count, bool)
    {
        Tile in = queue_.AllocTensor<float>();
        Load(in, from, count);
        queue_.EnQue<AscendC::TPosition::GM, AscendC::TPosition::VECIN, float>(in);
        return queue_.DeQue<AscendC::TPosition::GM, AscendC::TPosition::VECIN, float>();
    }

    // The next load waits only for the store pipe, so that has to wait for the vector unit.
    __aicore__ inline void Drop(Tile &in)
    {
        Tile done = ToStorePipe(in);
        queue_.FreeTensor(done);
    }

    __aicore__ inline Tile OutFor(const Tile &in) { return in; }

    __aicore__ inline void Put(const Floats &to, Tile &, Tile &out, uint32_t count)
    {
        Tile done = ToStorePipe(out);
        Store(to, done, count);
        queue_.FreeTensor(done);
    }

private:
    __aicore__ inline Tile ToStorePipe(const Tile &tile)
    {
        queue_.EnQue<AscendC::TPosition::VECOUT, AscendC::TPosition::GM, float>(tile);
        return queue_.DeQue<AscendC::TPosition::VECOUT, AscendC::TPosition::GM, float>();
    }

    AscendC::TQueBind<AscendC::TPosition::VECIN, AscendC::TPosition::VECOUT, 1> queue_;
};

// In place too, but without a TPipe. Buffer i has event i, and every pass ends with all drained.
class HandFlags
{
public:
    __aicore__ inline HandFlags(uint8_t buffers, uint32_t tileLength)
        : buffers_(buffers), tileLength_(tileLength)
    {
        tiles_ = Reserve(buffers * tileLength);
    }

    __aicore__ inline Tile Reserve(uint32_t length) { return ub_.Alloc<float>(length); }

    __aicore__ inline void BeginPass(bool stores)
    {
        for (int32_t i = 0; i < buffers_; i++) {
            Release(i, stores);
        }
    }

    __aicore__ inline void EndPass(bool stores)
    {
        for (int32_t i = 0; i < buffers_; i++) {
            Acquire(i, stores);
        }
    }

    // EndPass has done so.
    __aicore__ inline void AwaitStores() {}

    __aicore__ inline Tile In(const Floats &from, uint32_t count, bool stores)
    {
        turn_ = buffers_ - 1 - turn_;
        Tile in = tiles_[turn_ * tileLength_];
        Acquire(turn_, stores);
        Load(in, from, count);
        Handover<AscendC::HardEvent::MTE2_V>(turn_);
        return in;
    }

    __aicore__ inline void Drop(Tile &) { Release(turn_, false); }
    __aicore__ inline Tile OutFor(const Tile &in) { return in; }

    __aicore__ inline void Put(const Floats &to, Tile &, Tile &out, uint32_t count)
    {
        Handover<AscendC::HardEvent::V_MTE3>(turn_);
        Store(to, out, count);
        Release(turn_, true);
    }

private:
    // A buffer's last user is the store pipe if the pass stores, and else the vector unit.
    __aicore__ inline void Release(int32_t buffer, bool stores)
    {
        if (stores) {
            AscendC::SetFlag<AscendC::HardEvent::MTE3_MTE2>(buffer);
        } else {
            AscendC::SetFlag<AscendC::HardEvent::V_MTE2>(buffer);
        }
    }

    __aicore__ inline void Acquire(int32_t buffer, bool stores)
    {
        if (stores) {
            AscendC::WaitFlag<AscendC::HardEvent::MTE3_MTE2>(buffer);
        } else {
            AscendC::WaitFlag<AscendC::HardEvent::V_MTE2>(buffer);
        }
    }

    AscendC::LocalMemAllocator<AscendC::Hardware::UB> ub_;
    Tile tiles_;
    int32_t buffers_;
    uint32_t tileLength_;
    int32_t turn_ = 0;
};
