/* types.h in the processor's own instructions, which may run only if choice.h says so. */
#pragma once

#if defined(__x86_64__)
#include "base/simd/avx2.h"
#elif defined(__aarch64__)
#include "base/simd/neon.h"
#else
#include "base/simd/portable.h"
#endif
