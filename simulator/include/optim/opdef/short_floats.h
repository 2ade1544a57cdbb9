/* Ops::Base: 16-bit floats for tiling functions, which read them from tensors or pass their bits.
 */
#pragma once

#include "base/float16.h"

namespace Ops::Base
{
struct fp16_t {
    fp16_t() = default;
    fp16_t(uint16_t bits) : val(bits) {}
    template <class Number>
    fp16_t(Number number) : val(optim_float16_narrow(float(number)))
    {
    }
    operator float() const { return optim_float16_widen(val); }
    float toFloat() const { return *this; }

    uint16_t val = 0;
};

struct bfloat16 {
    bfloat16() = default;
    bfloat16(float number) : value(optim_bfloat16_narrow(number)) {}
    operator float() const { return optim_bfloat16_widen(value); }

    uint16_t value = 0;
};
} // namespace Ops::Base
