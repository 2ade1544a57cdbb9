/* Families of Ascend C's calls, as names separated by spaces: for is_api_call() and the like. */
#pragma once

/* Cores meet, by way of flags that may be in GM. */
#define CORE_BARRIERS "SyncAll IBWait"
/* After one of these, GM may hold what another core wrote. */
#define CORE_WAITS CORE_BARRIERS " CrossCoreWaitFlag WaitEvent WaitPreBlock wait_flag_dev"
/* The other half of such a wait. */
#define CORE_SIGNALS "IBSet CrossCoreSetFlag NotifyEvent NotifyNextBlock"

/* They make the stores that follow atomic, and plain again. */
#define ATOMIC_MODES "SetAtomicAdd SetAtomicMax SetAtomicMin"
#define ATOMIC_ENDS "SetAtomicNone DisableDmaAtomic"

/* The library's element-wise routines whose count, if they are given one, comes last. */
#define COUNTED_ROUTINES                                                                           \
    "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Erf Erfc Gelu Log Log10 Log2 Power Sigmoid Silu "   \
    "Sin Sinh Tan Tanh"
/* All its vector routines. They take their scratch from the UB that no buffer has, unless they are
 * given some. */
#define LIBRARY_ROUTINES                                                                           \
    COUNTED_ROUTINES " AscendDequant AscendQuant BroadCast Broadcast ClampMax ClampMin CumSum "    \
                     "FasterGelu FasterGeluV2 Floor Fmod Frac GeGLU LayerNorm LogSoftMax Mean "    \
                     "RmsNorm Round Sign SoftMax SwiGLU Swish TopK Trunc Xor"
