// The ways to compute a softmax, as the host names them to the kernel.
#pragma once

#include <cstdint>

enum SoftmaxMethod : int64_t {
    // Separate input and output queues. The scalar unit reads each reduction back.
    RESIDENT_READ_BACK,
    THREE_PASS_READ_BACK,
    // From here on, reductions stay in UB.
    RESIDENT,
    THREE_PASS,
    // One queue, computed in place.
    RESIDENT_IN_PLACE,
    THREE_PASS_IN_PLACE,
    ACCUMULATING,
    ONLINE,
    // In place, with flags instead of a queue.
    RESIDENT_FLAGS,
    THREE_PASS_FLAGS,
};
